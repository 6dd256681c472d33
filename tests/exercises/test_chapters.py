"""What must hold of every chapter's exercises. Run one chapter with `-k 03-conjugacy`."""

import ast
import functools
import io
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
import pytest

from bayesbook.exercises import assignment, code, student, student_copy
from bayesbook.exercises.reading import load_sheet
from bayesbook.exercises.solving import execute, is_numeric, solve, workspace
from bayeslib import Beta
from bayeslib.checks import require
from bayeslib.checks.keys import Key
from bayeslib.checks.trials import try_answer
from bayeslib.checks.values import flatten
from bayeslib.checks.verdicts import Finding, all_cases, judge

SOLUTIONS = sorted((Path(__file__).parents[2] / "chapters").glob("*/solutions.ipynb"))


@pytest.fixture(scope="module", params=SOLUTIONS, ids=lambda path: path.parent.name)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def sheet(path):
    return load_sheet(path)


@pytest.fixture(scope="module")
def published(sheet):
    return solve(sheet)


@pytest.fixture
def solved_once(published, monkeypatch):
    """Some solutions take seconds, so the published numbers are not worked through again."""
    for module in (assignment, student):
        monkeypatch.setattr(module, "solve", lambda sheet: published)


@pytest.fixture(scope="module")
def parts(published):
    return [part for solved in published for part in solved.expectations.values()]


@pytest.fixture(scope="module")
def stored(path):
    return nbformat.read(path.with_name("exercises.ipynb"), as_version=4)


def verdict(part, answer):
    return judge(answer, part.key(), all_cases(part.cases, part.hidden_cases), part.measure)


def test_ids_are_unique_in_the_book_and_differ_from_chapter_names():
    ids = [exercise.id for path in SOLUTIONS for exercise in load_sheet(path).exercises]
    ids += [path.parent.name.partition("-")[2] for path in SOLUTIONS]
    assert SOLUTIONS
    assert [name for name, count in Counter(ids).items() if count > 1] == []


def test_the_chapter_has_the_full_range(sheet):
    assert len(sheet.exercises) >= 8
    assert sum(bool(exercise.having("test")) for exercise in sheet.exercises) >= 5
    assert {exercise.level for exercise in sheet.exercises} == {"warm-up", "core", "challenge"}
    kinds = {"derive", "implement", "interpret", "find the mistake", "open problem"}
    assert kinds <= {exercise.kind for exercise in sheet.exercises}


def test_each_exercise_has_a_hint_and_a_worked_solution(sheet):
    for exercise in sheet.exercises:
        texts = [block.source for block in exercise.having("text")]
        assert any("<details><summary>Hint" in text for text in texts), exercise.id
        assert exercise.worked, exercise.id
        for block in exercise.having("test"):
            assert "hide-input" in block.cell.metadata.get("tags", []), block.id


def test_what_students_see_needs_neither_myst_nor_the_book(stored):
    for cell in stored.cells:
        if cell.cell_type == "markdown":
            for markup in (":::", "```{", "{eq}", "$$ (", ".ipynb)", ".md)"):
                assert markup not in cell.source, cell.id


@pytest.mark.usefixtures("solved_once")
def test_the_student_copy_is_not_stale(path, stored):
    def essence(notebook):
        return [(c.id, c.cell_type, c.source, c.metadata.get("tags")) for c in notebook.cells]

    fresh = student_copy(nbformat.read(path, as_version=4))
    assert essence(stored) == essence(fresh), "run: python -m bayesbook refresh"


def test_the_untouched_copy_says_not_answered_yet(stored, parts):
    # nbval runs the notebook and holds it to these outputs.
    said = [cell.outputs[0].text for cell in stored.cells if "--test-" in cell.id]
    assert said == [f"{part.name}: not answered yet.\n" for part in parts]


def test_the_student_copy_passes_once_the_solutions_are_typed_in(sheet, stored, parts):
    typed = {block.id: block.source for one in sheet.exercises for block in one.having("code")}
    with workspace() as namespace, redirect_stdout(io.StringIO()) as output:
        for cell in stored.cells:
            if cell.cell_type == "code":
                execute(typed.get(cell.id, cell.source), namespace)
    lines = output.getvalue().splitlines()
    assert [part.name for part in parts if f"{part.name}: correct." not in lines] == []


def test_the_student_copy_holds_no_solution(sheet, stored):
    text = "\n".join(cell.source for cell in stored.cells)
    for exercise in sheet.exercises:
        private = [*exercise.worked, *(block.cell for block in exercise.having("written"))]
        for cell in private:
            assert cell.source not in text, exercise.id
    for cell in stored.cells:
        if "--code-" in cell.id:
            for statement in code.parse(cell.source).body:
                last = statement.body[-1] if isinstance(statement, ast.FunctionDef) else statement
                assert last.value.value is ..., cell.id


def test_rounded_answers_pass(parts):
    for part in parts:
        answer = part.results[0]
        if part.cases is None and not part.measure and part.rtol >= 0.005:
            if isinstance(answer, float):
                assert verdict(part, float(f"{answer:.3g}")).passed, part.name
            assert verdict(part, answer).passed, part.name


def test_each_known_mistake_fails_and_is_named(parts):
    for part in parts:
        assert part.wrong, f"{part.name} needs at least one known wrong answer"
        for message, answer in part.wrong.items():
            assert verdict(part, answer).mistake == message, part.name


def test_functions_are_tried_on_several_inputs_and_some_hidden_ones(parts):
    for part in parts:
        if part.cases is not None:
            assert len(part.cases) >= 3 and part.hidden_cases, part.name
            assert len({str(flatten(result)) for result in part.results}) > 1, part.name


def test_implementing_is_not_passed_by_calling_the_library(published):
    def borrowing(function, *arguments):
        Beta(1, 1).mean()
        return function(*arguments)

    for solved in published:
        functions = [part for part in solved.expectations.values() if part.cases is not None]
        if solved.exercise.kind == "implement":
            assert any(part.forbid for part in functions), solved.exercise.id
        for part in functions:
            if "bayeslib" in part.forbid:
                wrapped = functools.partial(borrowing, part.answer)
                assert verdict(part, wrapped).finding is Finding.BORROWED, part.name
            if part.library:
                unguarded = Key.of(part.results, {}, part.rtol, forbid=())
                assert judge(part.library, unguarded, part.cases, part.measure).passed, part.name
                assert verdict(part, part.library).finding is Finding.BORROWED, part.name


@pytest.mark.usefixtures("solved_once")
def test_a_new_assignment_fails_the_published_numbers_and_the_known_mistakes(sheet, parts):
    # Building it also runs its hidden tests on the solutions and on a blank.
    new_set = assignment.build_assignment("hw", [sheet], seed=1, remedy="")
    assert new_set.unchanged == [], "use vary on numbers that these depend on"
    new_parts = [part for solved in new_set.solved for part in solved.expectations.values()]
    for old, new in zip(parts, new_parts, strict=True):
        for answer in [*new.wrong.values(), *([old.answer] if is_numeric(old) else [])]:
            results = [trial.outcome for trial in try_answer(answer, new.cases, new.measure)]
            with pytest.raises(AssertionError):
                for result, right in zip(results, new.results, strict=True):
                    require(new.name, result, expected=right, rtol=new.rtol)
