"""The Sphinx extension, on a small book made for the purpose."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import numpy
import pypdf
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayesbook.exercises import student_copy
from bayesbook.notebook_files import KERNEL
from bayesbook.site import execution

ROOT = Path(__file__).parents[2]
FORK = {"GITHUB_REPOSITORY": "teacher/course", "GITHUB_SHA": "abc123", "GITHUB_REF_TYPE": "branch"}
FORK["PORTABLE_BRANCH"] = "copies"
FRONT = "# Front\n\n<!-- downloads -->\n\n[Answers](01-one/solutions.ipynb), [more](two/index.md)."
OUTLINE = "appendix/outlines/01-one"
TWO_FIGURES = """
import bayeslib as bl
for _ in range(2):
    bl.explore(
        lambda fig, n, kind: None, alt="An empty frame that stays so at any setting.", height=1,
        n=bl.Slider("n <b>", [1, 2]), kind=bl.Choice("Kind", ["a", "b"]),
    )
print(getattr(bl, "EDITED", "original library"))
"""


def write_notebook(path, prose, code, *more):
    cells = [new_markdown_cell(prose), new_code_cell(code), *more]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


def folded(code):
    return new_code_cell(code, metadata={"tags": ["hide-input"]})


def make_book(root):
    one = root / "chapters/01-one"
    write_notebook(root / "chapters/index.ipynb", FRONT, TWO_FIGURES)
    write_notebook(
        one / "01-lesson.ipynb",
        "# Lesson\n\n$$ x = 41 $$ (answer)",
        "print(open('word.txt').read())",
        *map(folded, ["inner = 2", "def helper():\n    return inner\nonly_draws = 1"]),
        new_code_cell("helper()"),
    )
    (one / "word.txt").write_text("first word", encoding="utf-8")
    write_notebook(
        one / "solutions.ipynb",
        "# Solutions: Answers",
        "from bayeslib.checks import expect, vary",
        new_markdown_cell("## Half\n\n`half` · core · calculate · 1 point · 1 minute"),
        new_code_cell("whole = vary(3, [5, 7])"),
        new_code_cell("half = whole / 2", metadata={"tags": ["answer"]}),
        folded('slip = 2 * whole\nexpect("half", half, points=1, wrong={"That is twice.": slip})'),
        new_markdown_cell("**Worked solution.** xylophone"),
        new_code_cell("print(slip)"),
    )
    nbformat.write(student_copy(nbformat.read(one / "solutions.ipynb", 4)), one / "exercises.ipynb")
    texts = {"two/index": "# Two\n\nzeppelin $\\theta$", "appendix/credits": "# Credits"}
    texts["appendix/credits"] += "\n\n```{glossary}\nquokka\n  A term.\n```"
    texts[OUTLINE] = "# Lecture\n\n## Part\n\n### Zeppelin\n\n{{ equation answer }}\n"
    for name, text in texts.items():
        (root / "chapters" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / f"chapters/{name}.md").write_text(text, encoding="utf-8")
    names = ["01-one/01-lesson", "01-one/exercises", "01-one/solutions", "appendix/credits"]
    chapters = [{"file": f"chapters/{name}"} for name in names]
    chapters.append({"file": "chapters/two/index", "sections": [{"file": f"chapters/{OUTLINE}"}]})
    toc = {"format": "jb-book", "root": "chapters/index", "parts": [{"chapters": chapters}]}
    (root / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    shutil.copytree(ROOT / "bayeslib", root / "bayeslib")
    for name in ("pyproject.toml", "LICENSE.md"):
        shutil.copy(ROOT / name, root)
    return root


def build(root, environment=None, **settings):
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    config["sphinx"]["config"].update({"show_solutions": True, "omit": [], **settings})
    (root / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GITHUB_", "PORTABLE_"))
    }
    return subprocess.run(
        [Path(sys.executable).with_name("jupyter-book"), "build", root, "-W", "-n", "--keep-going"],
        env={**inherited, "PYTHONPATH": f"{root}{os.pathsep}{ROOT}", **(environment or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def site_file(root, name):
    return (root / "_build/html" / name).read_text(encoding="utf-8")


def files_holding(root, word):
    site = root / "_build/html"
    contents = {file.name: file.read_bytes() for file in site.rglob("*") if file.is_file()}
    with zipfile.ZipFile(next(site.glob("*.zip"))) as archive:
        contents |= {name: archive.read(name) for name in archive.namelist()}
    return {name for name, content in contents.items() if word in content}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = make_book(tmp_path_factory.mktemp("book"))
    result = build(root, FORK)
    assert result.returncode == 0, result.stdout
    return root


@pytest.fixture
def book(built, tmp_path):
    return shutil.copytree(built, tmp_path / "book")


def test_a_fork_launches_links_and_installs_itself(built):
    front, copy = site_file(built, "chapters/index.html"), site_file(built, "portable/index.ipynb")
    assert "mybinder.org/v2/gh/teacher/course/abc123?urlpath=lab/tree/chapters/index.ipynb" in front
    assert "colab.research.google.com/github/teacher/course/blob/copies/index.ipynb" in front
    assert "[more](https://teacher.github.io/course/chapters/two/index.html)" in copy
    assert "https://github.com/teacher/course/archive/abc123.zip" in copy


def test_a_solution_shows_plain_values_and_what_each_mistake_gives(built):
    page = BeautifulSoup(site_file(built, "chapters/01-one/solutions.html"), "html.parser")
    assert "whole = 3" in page.article.text and "6: That is twice." in page.article.text
    assert "slip = " in page.article.text and not re.search("vary|expect", page.article.text)
    assert "solutions.html#solution-half" in site_file(built, "chapters/01-one/exercises.html")
    assert page.select("#solution-half")


def test_what_is_hidden_or_omitted_leaves_no_trace(book):
    assert {"searchindex.js", "solutions.html"} <= files_holding(book, b"xylophon")
    assert "x = 41" in site_file(book, "slides/01-one.html")
    (book / "_build/html/bayesian-classification-solutions.pdf").write_bytes(b"xylophone")
    write_notebook(book / "hw3/source/hw3.ipynb", "# Private\n\nxylophone", "print(1)")
    (book / "newcomer-1.dist-info").mkdir()
    (book / "newcomer-1.dist-info/METADATA").write_text("Name: newcomer\nVersion: 1\n", "utf-8")
    result = build(book, show_solutions=False, omit=["two/index", "appendix/credits"])
    assert result.returncode == 0, result.stdout
    assert files_holding(book, b"xylophon") == files_holding(book, b"eppelin") == set()
    assert "running chapters/" not in result.stdout  # although a package was added
    assert not re.search("mybinder|colab", site_file(book, "chapters/index.html"))
    exercises = site_file(book, "chapters/01-one/exercises.html")
    assert "data-key" in exercises and "solutions.html" not in exercises

    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    archive = book / "_build/html/bayesian-classification.zip"
    subprocess.run([*pip, "--target", book / "installed", archive], check=True)
    assert list(book.glob("installed/*.dist-info/**/credits.md"))


def test_a_changed_data_file_or_package_is_never_stale(book):
    (book / "chapters/01-one/word.txt").write_text("second word", encoding="utf-8")
    assert build(book, FORK).returncode == 0
    assert "second word" in site_file(book, "chapters/01-one/01-lesson.html")
    run = next(book.glob("_build/runs/*"))
    (run / execution.PACKAGES).write_text(f"numpy=={numpy.__version__}", encoding="utf-8")
    assert execution._is_fresh(run)
    (run / execution.PACKAGES).write_text("numpy==0.1", encoding="utf-8")
    assert not execution._is_fresh(run)


def test_search_keeps_the_glossarys_terms_when_the_book_is_built_again(built):
    assert build(built, FORK).returncode == 0
    assert "term-quokka" in site_file(built, "searchindex.js")


def test_a_change_to_the_library_is_never_stale(book):
    assert "original library" in site_file(book, "chapters/index.html")
    with (book / "bayeslib/__init__.py").open("a", encoding="utf-8") as file:
        file.write("EDITED = 'a new ' + 'result'\n")
    assert build(book, omit=["01-one"]).returncode == 0
    assert "a new result" in site_file(book, "chapters/index.html")
    assert not (book / "_build/html/slides").exists()


@pytest.mark.parametrize(
    ("prose", "code", "complaint"),
    [
        ("", "1 / 0", "ZeroDivisionError"),
        ("", "import matplotlib.pyplot as plt; plt.plot([1]); plt.show()", "lacks alt text"),
        ("$$ x $$ (answer)\n\n[gone](gone.ipynb)", None, "target not found"),
        ("$$ x $$ (answers)", None, "no lesson has the equation 'answer'"),
    ],
)
def test_a_fault_fails_the_build(book, prose, code, complaint):
    lesson = nbformat.read(path := book / "chapters/01-one/01-lesson.ipynb", 4)
    lesson.cells[0].source = f"# Lesson\n\n{prose}"
    lesson.cells[1].source = code or lesson.cells[1].source
    nbformat.write(lesson, path)
    result = build(book, FORK)
    assert result.returncode != 0
    assert complaint in result.stdout


def test_two_figures_on_a_page_are_independent(built, open_page):
    page = open_page((built / "_build/html/chapters/index.html").as_uri())
    page.get_by_role("slider", name="n <b>").first.press("ArrowRight")
    page.get_by_role("radio", name="b", exact=True).last.check()
    page.locator(".explore img[src$='0-1.webp']").wait_for()
    sources = page.locator(".explore img").evaluate_all("all => all.map((image) => image.src)")
    assert [source.split("/")[-2:] for source in sources] == [
        ["explore-1", "1-0.webp"],
        ["explore-2", "0-1.webp"],
    ]
    assert page.locator(".explore :checked").count() == 2


def test_the_pdf_has_numbered_contents_and_the_solutions_have_their_own(book, browser):
    subprocess.run([sys.executable, "-m", "bayesbook", "pdf"], cwd=book, check=True)
    (_cover, contents, *pages), solutions = (
        [page.extract_text() for page in pypdf.PdfReader(book / f"_build/html/{name}.pdf").pages]
        for name in ("bayesian-classification", "bayesian-classification-solutions")
    )
    assert re.findall(r"(\w+) (\d)\b", contents)[:2] == [("Front", "3"), ("Lesson", "4")]
    front, lesson, exercises, _credits, two, _outline = pages
    assert "Kind: a" in front and "θ" in two and "theta" not in two
    assert "def helper" in lesson and "inner = 2" in lesson and "only_draws" not in lesson
    assert "web edition" in exercises and not re.search("Enter|Binder|Check|Solution", exercises)
    assert "xylophone" in solutions[2] and "xylophone" not in "".join(pages)
    assert site_file(book, "chapters/index.html").count('.pdf"') == 2
