"""The answer boxes, held against `check` on every exercise and then used as a student would."""

import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from bayesbook.exercises.reading import load_sheet
from bayesbook.exercises.solving import solve
from bayeslib.checks.authoring import Expectation
from bayeslib.checks.verdicts import judge

ROOT = Path(__file__).parents[2]
PAGES = sorted(ROOT.glob("_build/html/chapters/*/exercises.html"))
DIE = "chapters/02-hypothesis-space/exercises.html"
JUDGE = "([texts, key]) => texts.map((text) => judgeTyped(text, key))"


@pytest.fixture(scope="module")
def judge_typed(browser):
    page = browser.new_page()
    for name in ("typed.js", "verdict.js"):
        page.add_script_tag(path=ROOT / "bayesbook/site/static" / name)
    return lambda texts, key: page.evaluate(JUDGE, [texts, key])


def changed(value, change):
    if isinstance(value, tuple | frozenset):
        return tuple(changed(item, change) for item in value)
    return value if isinstance(value, str | bool) else change(value)


def assert_agreement(expected, key, judge_typed):
    (right,) = expected.results
    factors = (1, 1.003, 0.994, 1.015, 1.3, -1, 0, 100)
    answers = [changed(right, lambda x, by=by: x * by) for by in factors]
    answers += [changed(right, lambda x: round(x, 3)), changed(right, lambda x: float(f"{x:.3g}"))]
    answers += [changed(wrong, lambda x: x) for (wrong,) in expected.wrong_results.values()]
    texts = [json.dumps(answer).replace("Infinity", "inf") for answer in answers]
    for answer, verdict in zip(answers, judge_typed(texts, key), strict=True):
        truth = judge(answer, expected.key(), None, None)
        assert verdict["message"] == truth.message, (expected.name, answer)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.parent.name)
def test_every_value_has_a_box_that_agrees_with_check(page, judge_typed):
    article = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").article
    keys = {box.code.text: box["data-key"] for box in article.select("form.answer")}
    sheet = load_sheet(ROOT / "chapters" / page.parent.name / "solutions.ipynb")
    sheet.exercises = [exercise for exercise in sheet.exercises if exercise.having("test")]
    parts = [part for each in solve(sheet) for part in each.expectations.values()]
    values = [part for part in parts if part.cases is None and not part.measure]
    values = [part for part in values if "dict" not in part.key().forms[0]]
    assert list(keys) == [part.name for part in values] != []
    for part in values:
        assert_agreement(part, keys[part.name], judge_typed)
    assert not re.search("Binder|(?:first|folded|set-up) (?:code )?cell", article.text)


@pytest.mark.parametrize(
    "answer",
    [1e-30, -2.5e15, 0.0, 10**13, True, [[1, 0.5], [0, 2e-5]], {3, 20}, "it's θ", [0.1] * 30],
)
def test_rarer_values_agree_with_check(answer, judge_typed):
    expected = Expectation("x", answer, points=1)
    text = answer if isinstance(answer, str) else str(answer)
    assert judge_typed([text], expected.key().encode())[0]["finding"] == "PASSED"
    if not isinstance(answer, str):
        assert_agreement(expected, expected.key().encode(), judge_typed)


@pytest.mark.parametrize(
    ("answer", "finding", "texts"),
    [
        (0.4, "PASSED", ["6/15", "0,4", " .4 ", "40%", "p = 4e-1", "1 − 0,6", "sqrt(0.16)"]),
        (0.4, "PASSED", ["2^-1 × 0.8", "0.8 * 2**-1", "-2^2 / -10", "exp(log(0.4))", "1/5/(1/2)"]),
        (0.4, "PASSED", ["≈ 0.4", "0.4.", "2(0.2)", "2 x 0,2", "40(0.1)²", "4 × 10⁻¹", "2√0.04"]),
        (3, "PASSED", ["log2(8)", "log10(1000)", "(1 + 2)(2 - 1)", "3."]),
        ([0.25, 3], "PASSED", ["0.25 and 3", "1/4 (1 + 2)"]),
        (0.4, "UNREADABLE", ["0.4)", "(0.4", "2 *", "prior", "<b>", "0/0", "constructor"]),
        (0.4, "WRONG_FORM", ["0.4 0.4"]),
        (0.4, "UNANSWERED", ["", "  "]),
        (1250, "PASSED", ["1,250", "1250.0"]),
        ([0.25, 3], "PASSED", ["0.25, 3", "[1/4,3]", "0,25; 3", "0,25 3", "0,25, 3", "(.25, 3,)"]),
        ([1, 2], "PASSED", ["1,2", "1 2"]),
        ("Powers of 2", "PASSED", ["powers  of 2", "“Powers of 2”"]),
        (["no", "a b"], "PASSED", ["No, a b", "['no', 'a b']"]),
        ({"b", "a"}, "PASSED", ["a b", "{b, a, a}"]),
        (False, "PASSED", ["no", "False"]),
    ],
)
def test_what_students_type(answer, finding, texts, judge_typed):
    verdicts = judge_typed(texts, Expectation("x", answer, points=1).key().encode())
    assert [verdict["finding"] for verdict in verdicts] == [finding] * len(texts)


def test_an_answer_is_checked_remembered_and_cleared_from_disk(visit, site):
    page = visit((site / DIE).as_uri())
    box, solved = page.get_by_role("textbox", name="p_few_faces"), page.locator("section.solved")
    for text, reply in [
        ("0,2", "That is the prior"),
        ("0.2/6^4 / (0.2/6^4 + 0.8/10^4)", "Correct"),
    ]:
        box.fill(text)
        box.press("Enter")
        expect(page.locator("#which-die output")).to_contain_text(reply)
    page.reload()
    expect(solved).to_have_id("which-die")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my answers").click()
    page.reload()
    expect(box).to_be_empty()
    assert solved.count() == 0 and page.errors == []
