"""Fit the exercises and their solutions to a page that has no kernel."""

import itertools
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from bayesbook.exercises import code
from bayesbook.exercises.reading import is_tagged_paper, read_sheet
from bayesbook.exercises.student import HOW_TO_ANSWER
from bayesbook.handout_format import checked_name, exercise_of, key_in, role_of
from bayesbook.site.folded import needed_code

PARTS: Any = jinja2.Template(
    Path(__file__).with_name("practice.html").read_text(encoding="utf-8"),
    autoescape=True,
    trim_blocks=True,
).module


def exercises_for_web(notebook: NotebookNode, has_solutions: bool, has_guide: bool) -> None:
    """Put a box in place of each check that the browser can make, and drop what needs a kernel."""
    cells = []
    for exercise, group in itertools.groupby(notebook.cells, lambda cell: exercise_of(cell.id)):
        own = list(group)
        boxes = {cell.id: box for cell in own if (box := _box(cell))}
        for cell in own:
            if cell.id in boxes:
                cells.append(new_markdown_cell(boxes[cell.id]))
            elif _is_shown(cell):
                cells.append(cell)
            if cell.cell_type == "code":
                cell.source = code.replace_import(cell.source, "")
            cell.source = cell.source.replace(" (click to open)</summary>", "</summary>")
        if exercise == "opening":
            own[0].source = own[0].source.partition(HOW_TO_ANSWER)[0]
            cells.append(new_markdown_cell(str(PARTS.instructions(has_guide))))
        elif exercise not in ("setup", ""):
            is_paper = is_tagged_paper(own[0])
            lacks_box = any(checked_name(cell.id) and cell.id not in boxes for cell in own)
            roles = {role_of(cell.id) for cell in own}
            needs_code = lacks_box or (not is_paper and "code" in roles)
            ending = PARTS.ending(
                exercise, needs_code, "written" in roles, has_solutions, has_guide
            )
            cells.append(new_markdown_cell(str(ending)))
    notebook.cells = cells


def _is_shown(cell: NotebookNode) -> bool:
    if role_of(cell.id) == "code":
        return "def " in cell.source  # a function's signature is part of the question
    return role_of(cell.id) not in ("test", "written")


def _box(cell: NotebookNode) -> str:
    name = checked_name(cell.id)
    if not name or not (key := key_in(cell.source)):
        return ""
    runs_python = len(code.calls(cell.source, "check")[0].keywords) > 1  # cases, or a measure
    if runs_python or "dict" in key.forms[0]:
        return ""
    return str(PARTS.box(name, key.forms[0], key.encode()))


def solutions_for_web(notebook: NotebookNode) -> None:
    """Take out what is there for `assign`, and give each exercise an address."""
    needed = dict(zip(map(id, notebook.cells), needed_code(notebook.cells), strict=True))
    for exercise in read_sheet(notebook).exercises:
        heading = exercise.blocks[0].cell
        heading.source = f"(solution-{exercise.id})=\n{heading.source}"
        for test in exercise.having("test"):
            test.cell.source = needed[id(test.cell)]
            if not test.cell.source:
                test.cell.metadata["tags"] = ["remove-input"]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            plain = code.replace_vary(cell.source, lambda published, _others: published)
            cell.source = code.replace_import(plain, "")
