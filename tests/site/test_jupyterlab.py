"""The notebooks in a real JupyterLab, with the MyST extension and without."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHAPTER = ROOT / "chapters/01-classifiers"
RAW_MARKUP = [":::", "$$", "{eq}", "\\mid", "<details", "<!--", "**", "Unknown Directive"]
KERNEL_IS_IDLE = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    " && jupyterapp.shell.currentWidget.sessionContext.isReady"
)
TALL = {"width": 1100, "height": 9000}  # JupyterLab draws only the cells in view


@pytest.fixture(scope="module")
def lab_url(tmp_path_factory, browser, site):
    """The address of a file in a JupyterLab that shares no settings with the user's own."""
    home = tmp_path_factory.mktemp("lab")
    shutil.copytree(CHAPTER, home / "chapter")
    shutil.copy(site / "portable/01-classifiers/01-bayes-rule.ipynb", home / "chapter/copy.ipynb")
    shutil.copytree(ROOT / "lab-settings", home / "settings/overrides.d")
    command = [
        sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0",
        "--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly", f"--LabApp.app_settings_dir={home / 'settings'}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    server = subprocess.Popen(command, cwd=home / "chapter", env={**os.environ, **folders})
    try:
        deadline = time.monotonic() + 120
        while not list(home.glob("RUNTIME/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(home.glob("RUNTIME/jpserver-*.json")).read_text(encoding="utf-8"))
        yield lambda name: f"{info['url']}doc/tree/{name}?token={info['token']}&reset"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def page(new_tab):
    new_tab.set_viewport_size(TALL)
    return new_tab


def raw_markup(page):
    texts = page.locator(".jp-MarkdownCell .myst").all_inner_texts()
    assert texts
    return [markup for markup in RAW_MARKUP if markup in "\n".join(texts)]


def test_a_lesson_renders_runs_and_redraws(page, lab_url):
    page.goto(lab_url("01-bayes-rule.ipynb"))
    page.wait_for_function(KERNEL_IS_IDLE)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator(".jp-RenderedImage img")).to_have_count(2, timeout=90_000)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    assert raw_markup(page) == []

    image = page.locator(".widget-html img")
    before = image.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(image).not_to_have_attribute("src", before, timeout=60_000)
    elsewhere = [
        url for url in page.requested if not url.startswith(("http://127.0.0.1", "blob:", "data:"))
    ]
    assert elsewhere == []


def test_the_exercises_render_with_their_hints_folded(page, lab_url):
    page.goto(lab_url("exercises.ipynb"))
    page.locator(".myst details").first.wait_for()
    assert page.locator(".myst details[open]").count() == 0
    expect(page.locator(".myst summary").first).to_have_text("Hint (click to open)")
    assert "\\" not in "".join(page.locator(".myst details").all_text_contents())
    assert raw_markup(page) == []


def test_a_markdown_page_opens_as_a_page(page, lab_url):
    page.goto(lab_url("index.md"))
    expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Classifiers", timeout=90_000)


def test_a_portable_fold_looks_as_if_it_opens_under_myst(page, lab_url):
    page.goto(lab_url("copy.ipynb"))
    option = page.locator(".myst summary").first
    expect(option).to_contain_text("▸", timeout=90_000)
    expect(option).to_have_css("cursor", "pointer")


def test_a_portable_copy_needs_no_myst(page, lab_url):
    page.route("**/extensions/jupyterlab-myst/**", lambda route: route.abort())
    page.goto(lab_url("copy.ipynb"))
    texts = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
    expect(texts.last).to_contain_text("What to remember", timeout=90_000)
    page.wait_for_function("!document.querySelector('.jp-Notebook').innerText.includes('$$')")
    assert page.locator(".myst").count() == 0
    assert [each for each in RAW_MARKUP if each in "".join(texts.all_inner_texts())] == []
    assert texts.locator("mjx-mlabeledtr").count() and not texts.locator("mjx-merror").count()
    answer = texts.locator("blockquote details").first
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()
