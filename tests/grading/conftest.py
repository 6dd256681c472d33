"""A small assignment, and ways to answer it and to grade it."""

import contextlib
import csv
import functools
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import nbgrader.api
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayesbook.__main__ import main
from bayesbook.grading import batch

ANSWER = {"tags": ["answer"]}
# Long enough for the check to wrap it, at a hyphen.
MODE = "That is the mode. It takes the counts as they are, and omits the pseudo-counts."
RUBRIC = "\n\n**Rubric**\n\n- 2 points: says why."


def private_notebook():
    """Four exercises, worth 2, 3, 2 and 1 + 2 points."""

    def heading(name, kind, points):
        facts = f"`{name}` · core · {kind} · {points} points · 5 minutes"
        hint = ":::{dropdown} Hint\nThink of pseudo-counts.\n:::"
        return new_markdown_cell(f"## About {name}\n\n{facts}\n\nA question on {name}.\n\n{hint}")

    def worked():
        return new_markdown_cell("**Solution.** The worked solution.")

    return new_notebook(
        cells=[
            new_markdown_cell("# Solutions: a quiz"),
            new_code_cell("import numpy as np\n\nfrom bayeslib.checks import expect, vary"),
            heading("mean", "calculate", 2),
            new_code_cell("heads, tails = vary(7, range(8, 12)), 3"),
            new_code_cell("next_head = (heads + 1) / (heads + tails + 2)", metadata=ANSWER),
            new_code_cell(
                'expect("next_head", next_head, points=2,\n'
                f"       wrong={{{MODE!r}: heads / (heads + tails)}})"
            ),
            worked(),
            heading("odds", "implement", 3),
            new_code_cell("def to_odds(p):\n    return p / (1 - p)", metadata=ANSWER),
            new_code_cell(
                'expect("to_odds", to_odds, points=3, cases=[(0.2,), (0.6,)],\n'
                "       hidden_cases=[(0.918273,)])"
            ),
            worked(),
            heading("why", "interpret", 2),
            new_markdown_cell("The model answer." + RUBRIC, metadata=ANSWER),
            worked(),
            heading("both", "derive", 3),
            new_code_cell("third = 1 / 3", metadata=ANSWER),
            new_code_cell('expect("third", third, points=1)'),
            new_markdown_cell("Another model answer." + RUBRIC, metadata=ANSWER),
            worked(),
        ]
    )


class Paper:
    """A student's copy of the handout."""

    def __init__(self, path):
        self.document = json.loads(path.read_bytes())
        self.cells = self.document["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell.get("id") == cell_id)

    def answer(self, cell_id, text):
        marker = self[cell_id]["source"].partition("\n")[0]
        self[cell_id]["source"] = f"{marker}\n{text}"
        return self

    def add(self, after, text, kind="code"):
        cell = new_code_cell(text) if kind == "code" else new_markdown_cell(text)
        self.cells.insert(self.cells.index(self[after]) + 1, cell)
        return self

    def solve(self):
        self.answer("mean--code-1", "next_head = (heads + 1) / (heads + tails + 2)")
        self.answer("odds--code-1", "def to_odds(p):\n    return p / (1 - p)")
        return self.answer("both--code-1", "third = 1 / 3")

    def strip(self):
        """As the least careful editor would save it: no ids, and no metadata."""
        for cell in self.cells:
            del cell["id"]
            cell["metadata"] = {}
        self.document.update(metadata={"colab": {"provenance": []}}, nbformat_minor=0)
        return self

    def __bytes__(self):
        return json.dumps(self.document, ensure_ascii=False).encode()


class Classroom:
    """An assignment's folder, as its instructor uses it."""

    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "source" / folder.name / f"{folder.name}.ipynb"

    def paper(self):
        return Paper(self.folder / f"{self.folder.name}.ipynb")

    def copy_to(self, parent):
        return Classroom(Path(shutil.copytree(self.folder, parent / self.folder.name)))

    def zip(self, files, name="submissions.zip"):
        path = self.folder.parent / name
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in files.items():
                archive.writestr(member, bytes(content))
        return path

    def grade(self, *arguments):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main(["grade", str(self.folder), *map(str, arguments)])
        return printed.getvalue()

    def table(self, name):
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def rows(self):
        return {row["student_id"]: row for row in self.table("grades.csv")}

    def points(self, student):
        row = self.rows()[student]
        return [
            row[name].replace("awaiting marks", "?") for name in ("mean", "odds", "why", "both")
        ]

    def feedback(self, student):
        return (self.folder / self.rows()[student]["feedback_page"]).read_text(encoding="utf-8")

    def edit_source(self, pattern, replacement):
        notebook = nbformat.read(self.source, 4)
        for cell in notebook.cells:
            cell.source = re.sub(pattern, replacement, cell.source)
        nbformat.write(notebook, self.source)

    def mark(self, student, part, score, comment=None):
        """Write to the gradebook what nbgrader's marking page writes."""
        name = self.folder.name
        with nbgrader.api.Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}", name) as gradebook:
            grade = gradebook.find_grade(part, name, name, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(part, name, name, student).manual_comment = comment
            gradebook.db.commit()


@pytest.fixture(scope="session", autouse=True)
def each_notebook_runs_once():
    """Starting Python takes most of the time, and many tests grade the same few notebooks."""
    outcomes, run_cells = {}, batch.run_cells

    def remembered(sources, launcher, limits, halt):
        key = (*sources, launcher.command[0], limits)
        if key not in outcomes:
            outcomes[key] = run_cells(sources, launcher, limits, halt)
        return outcomes[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "run_cells", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def alembic_runs_once():
    """nbgrader starts it for every new gradebook, only to learn the number of its own schema."""
    version = functools.cache(nbgrader.api.get_alembic_version)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nbgrader.api, "get_alembic_version", version)
        yield


@pytest.fixture(scope="session")
def open_classroom():
    return Classroom


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    """The assignment before any grading. Copy it to grade it."""
    folder = tmp_path_factory.mktemp("assigned")
    nbformat.write(private_notebook(), folder / "quiz.ipynb")
    with contextlib.redirect_stdout(io.StringIO()):
        main(["assign", str(folder / "quiz.ipynb"), "--out", str(folder / "hw3"), "--seed", "1"])
    return Classroom(folder / "hw3")


@pytest.fixture
def room(assigned, tmp_path):
    return assigned.copy_to(tmp_path)
