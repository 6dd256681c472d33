"""A graded folder from each released format still opens, whole. Never regenerate these archives.

Edition 1.0.1 wrote those in format 1. In format-1-changed.zip, `withdrawn` loads data that the book
no longer has (it holds none of them), and `default` has an answer that depends on the default
classifier. Edition 2.0.0 wrote format-2.zip, in which `tails` has such an answer.
"""

import json
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(open_classroom, tmp_path):
    for name in ("format-1.zip", "format-1-changed.zip", "format-2.zip"):
        shutil.unpack_archive(Path(__file__).with_name(name), tmp_path)
    return lambda name: open_classroom(tmp_path / name)


def still_has(room, rows):
    return all(row.items() <= room.rows()[student].items() for student, row in rows.items())


def test_format_1_keeps_its_marks_and_grades_a_late_file(stored):
    room = stored("hw3")
    before = room.rows()
    mode = room.paper().solve().answer("mean--code-1", "next_head = heads / (heads + tails)")

    assert "Running 1 of 3" in room.grade(room.zip({"cho_3_903_hw3.ipynb": mode}))
    assert room.points("3") == ["0", "3", "0", "1"] and "That is the mode." in room.feedback("3")
    room.grade("--timeout", 21)  # Everyone runs again.

    assert still_has(room, before) and before["1"]["total"] == "7.5"
    assert "Good, but brief." in room.feedback("1")


@pytest.mark.parametrize(
    ("name", "essay", "total"),
    [
        ("withdrawn", "robot-streaks--written-1", "5"),
        ("default", "why--written-1", "awaiting marks"),
    ],
)
def test_what_only_the_first_edition_can_run_keeps_its_scores_and_takes_marks(
    stored, name, essay, total
):
    room = stored(name)
    before = room.rows()
    fields = json.loads((room.folder / "received/1/record.json").read_bytes()).keys()
    assert "Running" not in room.grade()
    assert still_has(room, before) and "Good, but brief." in room.feedback("1")

    late = room.zip({"ana_1_903_hw.ipynb": room.paper().add(essay, "1"), "cy_3_904_hw.ipynb": b"{"})
    room.edit_source("rtol=0.005", "rtol=0.01")
    for arguments in ([late], []):
        with pytest.raises(SystemExit, match=r"(?s)no score was changed.*with edition 1\.0\.1"):
            room.grade(*arguments)
        assert still_has(room, before) and room.rows().keys() == before.keys()

    room.mark("2", essay, 1, "Say more.")
    with pytest.raises(SystemExit, match="Marks were taken in"):
        room.grade()
    row = room.rows()["2"]
    assert float(row["points_so_far"]) == float(before["2"]["points_so_far"]) + 1
    assert row["total"] == total and "Say more." in room.feedback("2")
    # The first edition refuses a newer format, and any field that it does not know.
    record = json.loads((room.folder / "received/1/record.json").read_bytes())
    assert (record["format"], record.keys()) == (1, fields)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("bl.BayesClassifier()", "BayesClassifier"),
        ("bl.BayesClassifier(bl.Gaussian())", "Gaussian"),
        ("from bayeslib.datasets import kerrich_coin\nkerrich_coin()", "kerrich_coin"),
    ],
)
def test_a_students_own_use_of_what_changed_is_left_to_the_first_edition(stored, code, name):
    room = stored("hw3")
    late = room.paper().solve().add("both--code-1", f"import bayeslib as bl\n{code}")
    with pytest.raises(SystemExit, match=rf"(?s){name}, which cho \(3\) calls.*edition 1\.0"):
        room.grade(room.zip({"cho_3_903_hw3.ipynb": late}))
    assert "3" not in room.rows()


def test_format_2_keeps_its_marks_and_grades_a_late_file(stored):
    room = stored("hw4")
    before = room.rows()
    room.grade(room.zip({"cho_3_903_hw.ipynb": room.paper().solve()}), "--timeout", 21)
    assert room.points("3") == ["2", "3", "0", "1"]
    assert still_has(room, before) and before["1"]["total"] == "7.5"
    assert "Good, but brief." in room.feedback("1")


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("tails", "", "itself fails both--test-third"),
        ("hw4", "import bayeslib as bl\nbl.BayesClassifier()", "BayesClassifier, which cho"),
    ],
)
def test_what_rests_on_the_lighter_tails_of_edition_2_0_is_left_to_it(stored, name, code, cause):
    room = stored(name)
    before, late = room.rows(), room.paper().solve().add("both--code-1", code)
    with pytest.raises(SystemExit, match=rf"(?s){cause}.*with edition 2\.0\.0"):
        room.grade(room.zip({"cho_3_903_hw.ipynb": late}))
    assert room.rows() == before and "Good, but brief." in room.feedback("1")
