"""An exercise as it stands on paper: words, given values, and parts with points."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesbook import UserError
from bayesbook.exercises import code
from bayesbook.exercises.reading import PAPER, Block, Exercise, Sheet, is_tagged_paper
from bayesbook.exercises.solving import Namespace, Solved, execute, workspace
from bayesbook.handout_format import cell_id, exercise_of
from bayesbook.typeset import typeset

MOST_VALUES = 40  # in one given list or table


def suits_paper(exercise: Exercise) -> bool:
    return is_tagged_paper(exercise.blocks[0].cell)


def require_paper(sheets: list[Sheet]) -> None:
    exercises = [exercise for sheet in sheets for exercise in sheet.exercises]
    if refused := [exercise.id for exercise in exercises if not suits_paper(exercise)]:
        suited = ", ".join(exercise.id for exercise in exercises if suits_paper(exercise))
        raise UserError(
            f"these need a computer: {', '.join(refused)}. "
            + (f"These suit paper: {suited}. " if suited else "")
            + f"If a pencil and a calculator will do for one, tag its first cell '{PAPER}'."
        )


def written_out(value: Any, figures: int = 12) -> str:
    """A value in plain text. Raises TypeError for one that nobody could work with by hand."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, float):
        return f"{value:.{figures}g}"
    if isinstance(value, dict):
        items = (f"{written_out(key)}: {written_out(v, figures)}" for key, v in value.items())
        return f"({'; '.join(items)})"
    if isinstance(value, list | tuple | range | set | frozenset) and len(value) <= MOST_VALUES:
        ordered = sorted(value) if isinstance(value, set | frozenset) else value
        return f"({', '.join(written_out(each, figures) for each in ordered)})"
    raise TypeError


def _given(block: Block, namespace: Namespace, used_in: str | None = None) -> dict[str, Any]:
    """A cell's values (or just those that `used_in` names), with the comments beside them."""
    execute(block.source, namespace)
    rows = []
    for name, statement in code.definitions(block.source).items():
        if used_in is None or f"`{name}`" in used_in:
            lines = block.source.splitlines()[statement.lineno - 1 : statement.end_lineno]
            remark = " ".join(re.findall(r"  # (.*)", "\n".join(lines)))
            try:
                rows.append((name, written_out(namespace[name]), remark))
            except TypeError:
                raise UserError(
                    f"{block.id} needs a computer: {name} is not a number, a word, or a list of "
                    f"up to {MOST_VALUES} of them."
                ) from None
    return {"role": "given", "rows": rows}


def _prose(block: Block) -> str:
    text = block.source
    for name, picture in block.cell.get("attachments", {}).items():
        kind, data = next(iter(picture.items()))
        text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(data.split())}")
    soup = typeset(text)
    for hint in soup.select("details"):
        hint.extract()
    if block.id == cell_id(exercise_of(block.id), "text", 1):  # paper has its own heading
        soup.select("h2")[0].extract()
        soup.select("p")[0].extract()
    return str(soup)


def _items(sheet: Sheet, solved: Solved) -> Iterator[dict[str, Any]]:
    wording = " ".join(block.source for block in solved.exercise.having("text"))
    with workspace() as namespace:
        shared = [_given(b, namespace, wording) for b in sheet.setup if b.role == "given"]
        for position, block in enumerate(solved.exercise.blocks):
            if block.role == "given":
                yield _given(block, namespace)
            elif block.role == "code":
                execute(block.source, namespace)
                yield {"role": "code", "source": block.source}
            elif block.role == "test":
                expected = solved.expectations[block.name]
                if expected.cases is not None:
                    raise UserError(f"{block.id} needs a computer: its answer is a function.")
                yield {
                    "role": "test",
                    "name": block.name,
                    "points": expected.points,
                    "answer": written_out(expected.results[0], 5),
                    "mistakes": {
                        message: written_out(results[0], 5)
                        for message, results in expected.wrong_results.items()
                    },
                }
            else:
                yield {"role": block.role, "html": _prose(block), "points": block.points}
            if position == 0:
                yield from shared


def question(sheet: Sheet, solved: Solved) -> dict[str, Any]:
    exercise = solved.exercise
    items = list(_items(sheet, solved))
    return {"title": exercise.title, "points": exercise.points, "items": items}
