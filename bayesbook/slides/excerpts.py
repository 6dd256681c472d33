"""The labelled equations, figures and quick checks that an outline takes from the lessons."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from bayesbook.myst import DIRECTIVE, EQUATION
from bayesbook.notebook_files import insert_outputs, read_notebook

MARKER = re.compile(r"^\{\{ *(\S+) +(\S+) *\}\} *$", re.MULTILINE)
PAUSE = re.compile(r"^\{\{ *pause *\}\} *$", re.MULTILINE)
NAMES = {"figure": "Figure", "check": "Quick check"}


class LabelError(SphinxError):
    category = "An outline's label is wrong"


@dataclass(frozen=True)
class Excerpt:
    lesson: str
    content: str  # an equation's TeX, a quick check's MyST or a figure's HTML
    published: bool


Excerpts = dict[tuple[str, str], Excerpt]  # by kind and label


def _labelled(cell: NotebookNode) -> Iterator[tuple[str, str, str]]:
    label = cell.metadata.get("label")
    if cell.cell_type == "markdown":
        yield from (("equation", name, tex) for tex, name in EQUATION.findall(cell.source) if name)
        checks = (box for box in DIRECTIVE.finditer(cell.source) if "quick-check" in box["options"])
        if label and (check := next(checks, None)):
            yield "check", label, check["body"]
    elif label:
        shown = (output.get("data", {}).get("text/html", "") for output in cell.outputs)
        yield "figure", label, next((html for html in shown if "book-figure" in html), "")


def excerpts_in(app: Sphinx) -> Excerpts:
    """Omitted lessons are read too, so that their labels are not taken for misspelt ones."""
    found: Excerpts = {}
    for path in sorted(Path(app.srcdir).glob("chapters/[0-9]*/[0-9]*.ipynb")):
        lesson = path.relative_to(app.srcdir).with_suffix("").as_posix()
        folder = app.env.notebook_runs.get(lesson)  # type: ignore[attr-defined]
        notebook = read_notebook(path)
        if folder:
            insert_outputs(notebook, folder / "executed.ipynb")
        for cell in notebook.cells:
            for kind, label, content in _labelled(cell):
                if twin := found.get((kind, label)):
                    raise LabelError(f"{lesson} and {twin.lesson} both label a {kind} {label!r}.")
                found[kind, label] = Excerpt(lesson, content, published=bool(folder))
    return found


def look_up(kind: str, label: str, outline: str, excerpts: Excerpts) -> Excerpt:
    excerpt = excerpts.get((kind, label))
    if excerpt is None or (excerpt.published and not excerpt.content):
        near = difflib.get_close_matches(f"{kind} {label}", map(" ".join, excerpts), n=1)
        hint = f" The nearest is {{{{ {near[0]} }}}}." if near and not excerpt else ""
        raise LabelError(f"{outline}: no lesson has the {kind} {label!r}.{hint}")
    return excerpt


def quote_in_outline(text: str, outline: str, excerpts: Excerpts) -> str:
    """The outline as a page of the book, with its equations written out and links to the rest."""

    def quote(marker: re.Match[str]) -> str:
        excerpt = look_up(marker[1], marker[2], outline, excerpts)
        if marker[1] == "equation":
            return f"$${excerpt.content}$$"
        return f"{NAMES[marker[1]]} from [](/{excerpt.lesson}.ipynb)." if excerpt.published else ""

    return MARKER.sub(quote, PAUSE.sub("", text))
