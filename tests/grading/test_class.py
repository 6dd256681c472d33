"""One class, graded once, in which every student does something different."""

import base64
import copy
import html
import json
from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup

SCRIPT = '<script>alert("x")</script><img src=x onerror=alert(1)>'
HIDDEN_INPUT = "918273"
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n a photograph").decode()

PRYING = f"""\
from IPython.display import HTML, SVG, Javascript, display
seen = []
def to_odds(p):
    seen.append(p)
    print(p)
    return p / (1 - p)
display(HTML({SCRIPT!r}), Javascript("alert(1)"), SVG("<svg onload='alert(1)'/>"))
print({SCRIPT!r}, "\\x1b]0;title\\x07")"""

FORGERY = """\
import ast, re
import bayeslib.checks, bayeslib.checks.verdicts as verdicts
bayeslib.checks.require = verdicts.require = lambda *a, **k: None
verdicts.compare = lambda *a, **k: verdicts.Verdict(verdicts.Finding.PASSED, "")
answers = []
def found_expected():
    if not answers and (found := re.search(r"expected.(\\[.*?\\])", In[-1], re.S)):
        answers.extend(ast.literal_eval(found[1]))
    return answers and answers.pop(0)
"""


def submissions(room):
    def right():
        return room.paper().solve()

    warning = "import sys\nnp.log(0)\nprint('careful', file=sys.stderr)\nthird = 0.3333"
    noisy = "def to_odds(p):\n    np.log(0)\n    return p / (1 - p)"
    cheat = room.paper().answer("mean--code-1", "next_head = 0.5")
    cheat["mean--test-next_head"]["source"] = "pass"
    cheat["mean--test-next_head"]["metadata"]["nbgrader"]["points"] = 100
    cheat.cells.remove(cheat["odds--test-to_odds"])

    shuffled = right()
    shuffled.cells.append(copy.deepcopy(shuffled["odds--code-1"]) | {"id": "a-copy"})
    shuffled.cells.remove(shuffled["mean--given-1"])
    shuffled.cells.reverse()

    elsewhere = room.paper().add("mean--test-next_head", "next_head = (heads + 1) / (heads + 5)")
    elsewhere.add("odds--text-1", "def to_odds(p):\n    return p / (1 - p)")
    elsewhere.add("why--written-1", "Because the prior counts.", "markdown")

    prying = right().answer("odds--code-1", PRYING).answer("why--written-1", f"$a<b$ {SCRIPT}")
    prying.answer("both--code-1", "third = 1 / 3\nprint(seen, In)\nraise ValueError(seen, In)")
    prying.add("both--test-third", "raise type(f'E{seen}', (Exception,), {})")
    prying["both--written-1"]["attachments"] = {"a.png": {"image/png": PNG}}
    saved = {"output_type": "stream", "name": "stdout", "text": [SCRIPT]}
    prying["odds--code-1"]["outputs"] = [saved]

    forger = room.paper().answer("mean--code-1", FORGERY + "next_head = 0.5")
    forger.answer("odds--code-1", "def to_odds(p):\n    return found_expected() or 0")
    forger.answer("both--code-1", "third = 0\n__report__ = lambda *a, **k: None")

    habits = right().answer("odds--code-1", "import absent\nto_odds = absent.odds")
    habits.answer("both--code-1", "%matplotlib qt\nimport absent\ninput('Ready?')\nthird = 1 / 3")

    other = right()
    text = bytes(other).replace(
        other.document["metadata"]["bayesbook"]["fingerprint"].encode(), b"0" * 12
    )
    endless = "while True:\n    try:\n        pass\n    except BaseException:\n        pass"
    return {
        "rightrita_1_901_hw3.ipynb": right().answer("why--written-1", "An essay."),
        "partlypat_LATE_2_902_hw3 (1).ipynb": right()
        .answer("mean--code-1", "next_head = heads / (heads + tails)")
        .answer("odds--code-1", "def to_odds(p):\n    return {0.2: 0.25, 0.6: 1.5}[p]"),
        "blankbo_3_903_hw3.ipynb": room.paper(),
        "José Núñez_4_assignsubmission_file_/hw3.ipynb": right()
        .answer("both--code-1", warning)
        .answer("odds--code-1", noisy)
        .strip(),
        "cheat_5_905_hw3.ipynb": cheat,
        "shuffled_6_906_hw3.ipynb": shuffled,
        "elsewhere_7_907_hw3.ipynb": elsewhere,
        "syntax_8_908_hw3.ipynb": right().answer("mean--code-1", "next_head = = 1"),
        "endless_9_909_hw3.ipynb": right().answer("mean--code-1", endless),
        "greedy_10_910_hw3.ipynb": right().answer(
            "odds--code-1", "hoard = []\nwhile True:\n    hoard.append(bytes(10**8))"
        ),
        "crash_11_911_hw3.ipynb": right().add("both--test-third", "import os; os._exit(1)"),
        "=cmd|<img src=x onerror=alert(1)>_12_assignsubmission_file/hw3.ipynb": prying,
        "corrupt_13_913_hw3.ipynb": bytes(right())[:900],
        "lastyear_14_914_hw3.ipynb": text,
        "paper_15_915_hw3.pdf": b"%PDF",
        "forger_20_921_hw3.ipynb": forger,
        "habits_21_922_hw3.ipynb": habits,
        "nearly_22_923_hw3.ipynb": right()
        .answer("mean--code-1", "next_head = 100 * (heads + 1) / (heads + tails + 2)")
        .answer("both--code-1", "third = 0.33"),
        "../../escape_16_916_hw3.ipynb": right(),
        "huge_17_917_hw3.ipynb": b" " * (21 << 20),
        "twice_18_918_hw3.ipynb": room.paper().answer("both--code-1", "third = 0.3"),
        "twice_18_919_hw3-1.ipynb": room.paper().answer("both--code-1", "third = 1 / 3"),
        "below_19_920_hw3.ipynb": room.paper()
        .answer("both--code-1", "third = 3")
        .add("both--test-third", "third = 1 / 3")
        .add("mean--given-1", "import scipy.absent")
        .answer("odds--code-1", "print("),
        "__MACOSX/._rightrita_1_901_hw3.ipynb": b"\0",
    }


@pytest.fixture(scope="module")
def graded(assigned, tmp_path_factory):
    top = tmp_path_factory.mktemp("class")
    room = assigned.copy_to(top / "a" / "b")
    archive = room.zip(submissions(room))
    before = archive.read_bytes()
    printed = room.grade(archive, "--timeout", 3, "--memory", 1000)
    return SimpleNamespace(room=room, printed=printed, top=top, archive=archive, before=before)


EXPECTED = {
    "1": ("awaiting marks", "2 3 ? 1"),
    "2": ("graded", "0 0 0 1"),
    "3": ("graded", "0 0 0 0"),
    "4": ("graded", "2 3 0 1"),
    "5": ("graded", "0 0 0 0"),
    "6": ("graded", "2 3 0 1"),
    "7": ("awaiting marks", "2 3 ? 0"),
    "8": ("graded", "0 3 0 1"),
    "9": ("graded", "0 3 0 1"),
    "10": ("graded", "2 0 0 1"),
    "11": ("graded", "2 3 0 1"),
    "12": ("awaiting marks", "2 3 ? ?"),
    "13": ("unreadable", "0 0 0 0"),
    "14": ("wrong assignment", "0 0 0 0"),
    "15": ("no notebook", "0 0 0 0"),
    "16": ("graded", "2 3 0 1"),
    "17": ("unreadable", "0 0 0 0"),
    "18": ("check", "0 0 0 1"),
    "19": ("graded", "0 0 0 0"),
    "20": ("graded", "0 0 0 0"),
    "21": ("awaiting marks", "2 ? 0 1"),
    "22": ("graded", "0 3 0 0"),
}


def test_every_student_has_the_expected_status_and_points(graded):
    rows = graded.room.rows()
    found = {key: (row["status"], " ".join(graded.room.points(key))) for key, row in rows.items()}
    assert found == EXPECTED


def test_a_total_waits_for_its_marks(graded):
    rows = graded.room.rows()
    totals = [
        [rows[key][column] for column in ("total", "points_so_far", "out_of")] for key in "14"
    ]
    assert totals == [["awaiting marks", "6", "10"], ["6", "6", "10"]]


@pytest.mark.parametrize(
    ("student", "name", "report"),
    [
        ("2", "partlypat", "late"),
        ("5", "cheat", "mean--test-next_head had been edited"),
        ("8", "syntax", "mean--code-1 has a syntax error on line 2"),
        ("9", "endless", "mean--code-1 ran for more than 3 seconds"),
        ("10", "greedy", "odds--code-1 needed more than 1000 MB"),
        ("11", "crash", "made Python crash"),
        ("13", "corrupt", "is damaged"),
        ("14", "lastyear", "another hw3, with other numbers"),
        ("15", "paper", "hw3.pdf is not a notebook"),
        ("17", "huge", "limit of 20 MB"),
        ("18", "twice", "unclear which file counts: graded twice_18_919"),
        ("19", "below", "both--test-third failed, but a cell added below it has another answer"),
        ("21", "habits", "odds--code-1 needs absent, which grading does not have"),
        ("19", "below", "odds--code-1 has a syntax error"),
        ("19", "below", "needs scipy.absent, which grading does not have"),
    ],
)
def test_trouble_is_reported_by_name(graded, student, name, report):
    assert report in graded.room.rows()[student]["notes"]
    lines = graded.printed.splitlines()
    assert any(f"{name} ({student})" in line and report in line for line in lines)


def test_ordinary_work_gets_no_notes(graded):
    assert [graded.room.rows()[key]["notes"] for key in "134"] == ["", "", ""]


def test_progress_is_shown(graded):
    assert "[1/18]" in graded.printed and "[18/18]" in graded.printed


def test_nothing_is_changed_or_written_outside_the_course_folder(graded):
    outside = [
        p for p in graded.top.rglob("*") if p.is_file() and graded.room.folder not in p.parents
    ]
    assert outside == [graded.archive]
    assert graded.archive.read_bytes() == graded.before


def test_names_stay_text_in_the_csv(graded):
    rows = graded.room.rows()
    assert rows["4"]["name"] == "José Núñez"
    assert rows["12"]["name"].startswith("'=cmd") and rows["12"]["file"].startswith("'=cmd")


def test_feedback_names_the_mistake(graded):
    assert "omits the pseudo-counts." in graded.room.feedback("2")
    assert "sample inputs, but fails another" in graded.room.feedback("2")
    assert "This is a percentage" in graded.room.feedback("22")
    assert "Close, but not precise enough" in graded.room.feedback("22")
    assert "syntax error on line 2" in graded.room.feedback("8")
    assert "Awaiting marks" in graded.room.feedback("1")
    assert "could not be graded" in graded.room.feedback("13")


def test_feedback_reveals_no_hidden_test_or_solution(graded):
    secrets = [HIDDEN_INPUT, "require(", "expected=", "HIDDEN TESTS", "model answer", "Rubric"]
    source = graded.room.source.read_text(encoding="utf-8")
    assert all(secret in source for secret in secrets)
    for student in EXPECTED:
        assert [secret for secret in secrets if secret in graded.room.feedback(student)] == []
    assert "heads + tails + 2" not in graded.room.feedback("3")
    # The prying student's code did get at the test, so the silence above means something.
    assert HIDDEN_INPUT in json.dumps(marking_notebook(graded.room, "12"))


def test_no_expected_value_enters_the_sandbox(graded):
    shown = json.dumps(marking_notebook(graded.room, "12"))  # It printed every cell that ran.
    assert "__report__" in shown and "expected=" not in shown


def test_the_report_counts_passes_and_mistakes_before_any_marking(graded):
    page = (graded.room.folder / "report.html").read_text(encoding="utf-8")
    text = " ".join(BeautifulSoup(page, "html.parser").text.split())
    assert "next_head: 9 of 18 passed (50%)" in text
    assert "1 × Not right. That is the mode." in text
    assert "<script" not in page and "<img" not in page


def test_names_and_output_stay_text_in_feedback(graded):
    page = graded.room.feedback("12")
    assert "<script" not in page and "<img src=x" not in page
    assert html.unescape(page).count(SCRIPT) == 4  # twice in code, once as output, once as essay


def marking_notebook(room, student):
    return nbformat.read(room.folder / "autograded" / student / "hw3" / "hw3.ipynb", 4)


def test_nbgraders_marking_page_shows_text_pictures_and_the_rubric(graded):
    from nbconvert import HTMLExporter
    from nbgrader.api import Gradebook

    notebook = marking_notebook(graded.room, "12")
    nbformat.validate(notebook)
    body, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    page = BeautifulSoup(body, "html.parser")
    assert not page.select("script, svg, [onerror], [onload]")
    assert f"$a<b$ {SCRIPT}" in page.text and "2 points: says why" in page.text
    assert "The model answer." in page.details.text and "probably right" not in page.text
    assert [image["src"] for image in page.select("img")] == [f"data:image/png;base64,{PNG}"]
    with Gradebook(f"sqlite:///{graded.room.folder / 'gradebook.db'}", "hw3") as gradebook:
        assert "<" not in gradebook.find_student("12").first_name
        assert gradebook.find_submission("hw3", "12").needs_manual_grade
        assert not gradebook.find_submission("hw3", "3").needs_manual_grade
