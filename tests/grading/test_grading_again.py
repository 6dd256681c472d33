"""Marks, late files, corrected tests and interruptions."""

import contextlib
import itertools
import json
import sqlite3
from pathlib import Path

import nbformat
import pytest
from sqlalchemy.orm import Session

from bayesbook.grading import batch
from bayesbook.grading.storage.files import only_run

ANA, BEN = "ana_1_901_hw3.ipynb", "ben_2_902_hw3.ipynb"


def anas(room, essay="My reasons."):
    return room.paper().solve().answer("why--written-1", essay)


@pytest.fixture(scope="module")
def marked(assigned, tmp_path_factory):
    room = assigned.copy_to(tmp_path_factory.mktemp("marked"))
    room.grade(room.zip({ANA: anas(room), BEN: room.paper().answer("both--code-1", "third = 0.3")}))
    room.mark("1", "why--written-1", 1.5, "Good, <b>but</b> brief.")
    return room


@pytest.fixture
def room(marked, tmp_path):
    return marked.copy_to(tmp_path)


@pytest.fixture
def first_zip(marked):
    return marked.folder.parent / "submissions.zip"


def test_marks_reach_the_csv_and_feedback_without_running_anything(room, first_zip):
    printed = room.grade(first_zip)
    assert "Running" not in printed
    assert "ana (1): why: awaiting marks -> 1.5" in printed
    assert (room.rows()["1"]["status"], room.rows()["1"]["total"]) == ("graded", "7.5")
    assert "Good, &lt;b&gt;but&lt;/b&gt; brief." in room.feedback("1")
    assert "Scores that changed" not in room.grade()


def test_a_mark_lasts_as_long_as_its_answer(room, first_zip, tmp_path):
    other_code = anas(room).answer("mean--code-1", "next_head = 0").strip()
    room.grade(room.zip({"ana_LATE_1_903_hw3.ipynb": other_code}))
    assert room.points("1") == ["0", "3", "1.5", "1"]

    printed = room.grade(room.zip({"ana_LATE_1_904_hw3.ipynb": anas(room, "Better reasons.")}))
    assert "why--written-1 has changed" in printed
    assert room.points("1") == ["2", "3", "?", "1"]
    assert "brief" not in room.feedback("1")

    assert "kept ana_LATE_1_904" in room.grade(first_zip)
    assert room.points("1") == ["2", "3", "?", "1"]

    (tmp_path / "hw3.ipynb").write_bytes(bytes(anas(room)))
    room.grade(tmp_path / "hw3.ipynb", "--student", 1)
    assert room.points("1") == ["2", "3", "1.5", "1"]
    assert room.rows()["1"]["name"] == "ana"


def test_a_late_file_is_added_alone(room, tmp_path):
    late = tmp_path / "cy_LATE_3_905_hw3.ipynb"
    late.write_bytes(bytes(room.paper().solve()))
    assert "1 of 3 submissions" in room.grade(late)
    assert {key: row["total"] for key, row in room.rows().items()} == {
        "1": "7.5",
        "2": "0",
        "3": "6",
    }


def test_a_broken_resubmission_leaves_the_earlier_one(room):
    room.grade(room.zip({"ana_1_906_hw3.ipynb": b"{"}))
    assert room.points("1") == ["2", "3", "1.5", "1"]
    assert room.rows()["1"]["status"] == "check"


def test_a_file_of_unknown_owner_is_graded_and_can_be_claimed(room, tmp_path):
    stray = tmp_path / "hw3 (1).ipynb"
    stray.write_bytes(bytes(anas(room, "Whose?")))
    assert "unclear whose" in room.grade(stray)
    (unknown,) = room.rows().keys() - {"1", "2"}
    room.mark(unknown, "why--written-1", 2)
    room.grade(stray, "--student", 2)
    room.grade(stray)
    assert {key: row["total"] for key, row in room.rows().items()} == {"1": "7.5", "2": "8"}


def test_a_corrected_test_is_used_and_the_changes_are_listed(room):
    room.grade()
    room.edit_source(r'(?s)require\(\s*"third".*?\n\)', "assert abs(third - 1 / 3) < 0.05")
    changed = room.grade().split("Scores that changed:\n")[1].split("\n\n")[0]
    assert changed == "  ben (2): both: 0 -> 1"
    assert room.points("1") == ["2", "3", "1.5", "1"]


def test_points_can_be_corrected_and_a_blank_still_scores_nothing(room):
    room.edit_source(r'(?s)require\(\s*"next_head".*?\n\)', "pass")
    notebook = nbformat.read(room.source, 4)
    next(c for c in notebook.cells if c.id == "mean--test-next_head").metadata.nbgrader.points = 5
    nbformat.write(notebook, room.source)
    room.grade()
    assert [room.rows()[key]["mean"] for key in "12"] == ["5", "0"]
    assert room.rows()["1"]["out_of"] == "13"


def test_a_slip_in_a_correction_changes_no_score(room):
    before = room.rows()
    room.edit_source(r"\nrequire\(", "\nreqiure(")
    with pytest.raises(SystemExit, match="mean--test-next_head .* raised NameError"):
        room.grade()
    assert room.rows() == before


def test_removing_a_graded_cell_is_refused(room):
    notebook = nbformat.read(room.source, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.id != "both--test-third"]
    nbformat.write(notebook, room.source)
    with pytest.raises(SystemExit, match="give it 0 points"):
        room.grade()


def loosen(room):
    room.edit_source("rtol=0.005", "rtol=0.2")


class Killed(BaseException):
    pass


def killed_at(write, room, arguments):
    """Grade, but die just before the given write. Returns whether the run got that far."""
    count = itertools.count()

    def mortal(step):
        def call(*args, **options):
            if next(count) >= write:
                raise Killed
            return step(*args, **options)

        return call

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
        for owner, name in [(Path, "replace"), (Path, "unlink"), (Session, "commit")]:
            patch.setattr(owner, name, mortal(getattr(owner, name)))
        room.grade(*arguments)
        return False
    return True


@pytest.mark.parametrize("change", ["test", "essay"])
def test_a_kill_at_any_write_loses_and_misplaces_no_mark(marked, tmp_path, change):
    for write in itertools.count():
        room = marked.copy_to(tmp_path / str(write))
        if change == "test":
            loosen(room)
        new_essay = [room.zip({"ana_1_907_hw3.ipynb": anas(room, "New.")})] * (change == "essay")
        if not killed_at(write, room, new_essay):
            break
        room.mark("1", "both--written-1", 0.5)  # Marking goes on before the next run.
        room.grade(*new_essay)
        if new_essay:
            assert room.points("1") == ["2", "3", "?", "1.5"], write
            room.grade(room.zip({"hw3.ipynb": anas(room)}), "--student", 1)
        assert room.points("1") == ["2", "3", "1.5", "1.5"], write
        assert "brief" in room.feedback("1")
    assert write > 10


def test_marks_given_after_a_run_met_a_locked_gradebook_are_kept(room):
    loosen(room)
    with contextlib.closing(sqlite3.connect(room.folder / "gradebook.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(SystemExit, match="locked"):
            room.grade()
    room.mark("1", "why--written-1", 2)
    room.grade()
    assert room.points("1") == ["2", "3", "2", "1"]


def test_a_mark_saved_while_a_regrade_runs_is_kept(room, monkeypatch):
    def assess_while_marking(*arguments):
        room.mark("1", "why--written-1", 0.5)
        return assess(*arguments)

    assess = batch.assess
    monkeypatch.setattr(batch, "assess", assess_while_marking)
    loosen(room)
    room.grade()
    assert room.points("1") == ["2", "3", "0.5", "1"]


def test_an_edited_grades_file_is_kept(room):
    assert "kept as" not in room.grade()
    path = room.folder / "grades.csv"
    edited = path.read_bytes().replace(b"7.5", b"9")
    path.write_bytes(edited)
    assert "kept as grades-kept-1.csv" in room.grade()
    assert (room.folder / "grades-kept-1.csv").read_bytes() == edited
    assert "kept as" not in room.grade()


def test_a_later_blank_handout_does_not_replace_work(room):
    assert "largely blank" in room.grade(room.zip({"ana_1_908_hw3.ipynb": room.paper()}))
    assert (room.points("1"), room.rows()["1"]["status"]) == (["2", "3", "1.5", "1"], "check")


def test_an_overruled_test_is_noted_beside_its_corrected_score(room):
    room.mark("2", "both--test-third", 0.5)
    loosen(room)
    assert "both--test-third has 0.5 by hand, where its test gives 1" in room.grade()


def test_a_change_is_listed_while_its_exercise_awaits_marks(room):
    waiting = room.paper().answer("both--code-1", "third = 0.3").answer("both--written-1", "Hm.")
    room.grade(room.zip({"ben_2_909_hw3.ipynb": waiting}))
    loosen(room)
    assert "ben (2): both--test-third: 0 -> 1" in room.grade()


def test_a_file_beside_the_notebook_is_kept_and_blank_answers_await_marks(room):
    room.grade(room.zip({ANA: anas(room), "ana_1_910_page 2.pdf": b"%PDF my derivation"}))
    (kept,) = (room.folder / "received" / "1" / "attached").iterdir()
    assert kept.read_bytes() == b"%PDF my derivation" and kept.name in room.rows()["1"]["notes"]
    assert room.points("1") == ["2", "3", "1.5", "?"]
    assert room.rows()["1"]["status"] == "awaiting marks"


def test_a_pdf_alone_is_marked_through_the_blank_handout(room):
    room.grade(room.zip({"cy_3_910_hw3.pdf": b"%PDF"}))
    assert room.rows()["3"]["status"] == "no notebook"
    room.grade(room.folder / "hw3.ipynb", "--student", 3)
    assert room.points("3") == ["?"] * 4


def test_a_calculation_on_paper_awaits_marks_and_a_wrong_one_in_the_notebook_does_not(room):
    paper = room.paper().solve().answer("mean--code-1", "next_head = ...  # see the photo")
    paper.answer("odds--code-1", "def to_odds(p):\n    return p")
    room.grade(room.zip({"cy.ipynb": paper, "cy_page 2.jpg": b"a photo"}))
    assert (room.points("cy"), len(room.rows())) == (["?", "0", "?", "?"], 3)


def test_a_full_disk_is_not_taken_for_another_run(room, monkeypatch):
    class Full(sqlite3.Connection):
        def execute(self, statement):
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error

    monkeypatch.setattr(sqlite3, "connect", Full)
    with pytest.raises(SystemExit, match="disk is full"):
        room.grade()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("cy_3_911_hw3.ipynb", "di_3_912_hw3.ipynb"),
        ("Copy_of_hw.ipynb", "Copy_of_hw.ipynb"),
        ("bayes.ipynb", "bayes.ipynb"),
    ],
)
def test_one_student_never_replaces_another(room, first, second):
    for _ in range(2):
        room.grade(room.zip({first: room.paper().solve()}))
        room.grade(room.zip({second: anas(room)}))
    new = [row for key, row in room.rows().items() if key not in "12"]
    assert sorted(row["why"] for row in new) == ["0", "awaiting marks"]
    assert "check" in [row["status"] for row in new]


def test_differing_notebooks_in_a_folder_that_may_be_a_class_get_a_row_each(room):
    files = {"STAT/hw3.ipynb": room.paper().solve(), "STAT/hw3 (1).ipynb": anas(room)}
    room.grade(room.zip(files))
    assert [row["status"] for key, row in room.rows().items() if key not in "12"] == ["check"] * 2


def test_a_class_folder_can_be_graded_again_with_a_new_version_in_it(room):
    files = {"cy.ipynb": room.paper().solve(), "di.ipynb": room.paper().solve()}
    room.grade(room.zip(files))
    room.grade(room.zip(files | {"di.ipynb": anas(room)}))
    assert (len(room.rows()), room.points("di")) == (4, ["2", "3", "?", "1"])


def test_a_damaged_gradebook_is_named(room):
    (room.folder / "gradebook.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SystemExit, match="gradebook .* cannot be used"):
        room.grade()


def test_two_runs_at_once_are_refused(room):
    with only_run(room.folder), pytest.raises(SystemExit, match="being graded already"):
        room.grade()


@pytest.mark.parametrize("name", ["assignment.json", "limits.json", "received/1/record.json"])
def test_a_newer_format_is_refused(room, name):
    path = room.folder / name
    path.write_bytes(json.dumps(json.loads(path.read_bytes()) | {"format": 3}).encode())
    with pytest.raises(SystemExit, match="is in format 3"):
        room.grade()
