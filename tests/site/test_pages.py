"""Every page of the built site, in a browser at phone width."""

import functools
import gzip
import json
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "_build/html"
PAGES = sorted(page.relative_to(SITE).as_posix() for page in SITE.glob("chapters/**/*.html"))
PHONE = {"viewport": {"width": 390, "height": 800}}
LESSON = "chapters/01-classifiers/01-bayes-rule"
MOST_BYTES = 1_600_000

UNRENDERED = """async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const failed = (formula) => !formula.querySelector("mjx-math")
    || formula.querySelector("mjx-merror, mjx-mtext[style*=red]");
  const article = document.querySelector("article").cloneNode(true);
  const formulas = [...article.querySelectorAll(".math")].filter(failed).map((e) => e.textContent);
  article.querySelectorAll("pre, code, .math").forEach((e) => e.remove());
  return [...formulas, ...(article.textContent.match(/.*(\\$|\\\\[a-z]{3,}|:::).*/g) ?? [])];
}"""
# axe spends nearly all its time on MathJax's glyphs and on code tokens of a colour already seen.
THIN_OUT = """() => {
  const formulas = [...document.querySelectorAll("mjx-math")].map((e) => [e, e.offsetWidth]);
  for (const [formula, width] of formulas) {
    formula.style.width = `${width}px`;
    formula.replaceChildren();
  }
  document.querySelectorAll("mjx-assistive-mml math > *").forEach((part) => part.remove());
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight pre > span")) {
    const kind = `${token.className} ${token.closest("details") !== null}`;
    if (seen.has(kind)) token.replaceWith(token.textContent);
    seen.add(kind);
  }
  document.body.normalize();
}"""
# Working out a contrast is slow, so axe is given one of each set of elements that look the same.
SAMPLE_LOOKS = """() => {
  const looks = new Map(), seen = new Set();
  for (const element of document.querySelectorAll("html, body, body *")) {
    const style = getComputedStyle(element);
    const look = [looks.get(element.parentElement), element.tagName, element.getAttribute("class"),
      style.color, style.background, style.opacity, style.fontSize, style.fontWeight].join();
    looks.set(element, look);
    // axe passes over what is hidden or cut off, and over a lone character.
    const words = [...element.childNodes].some((node) => /\\w\\w/.test(node.data ?? ""));
    const fits = element.checkVisibility() && element.getBoundingClientRect().right <= innerWidth;
    const kind = [look, words, fits].join();
    element.toggleAttribute("data-sample", !seen.has(kind));
    seen.add(kind);
  }
  axe.configure({rules: [{id: "color-contrast", selector: "[data-sample]"}]});
}"""
VIOLATIONS = """async (options) => {
  const results = await axe.run({resultTypes: ["violations"], preload: false, ...options});
  return results.violations.filter((v) => ["serious", "critical"].includes(v.impact))
    .map((v) => `${v.id}: ${v.nodes[0].html.slice(0, 200)} ${v.nodes[0].failureSummary}`);
}"""
GO_DARK = """() => {
  document.head.insertAdjacentHTML("beforeend", "<style>* {transition: none !important}</style>");
  Object.assign(document.documentElement.dataset, {theme: "dark", mode: "dark"});
}"""


@functools.cache
def gzipped_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


@functools.cache
def ids_and_links(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r'<(?:a|img)\b[^>]*\s(?:href|src)="([^"]*)"', text)
    return set(re.findall(r'<[^>]*\sid="([^"]*)"', text)), list(dict.fromkeys(links))


def broken_links(page):
    for link in ids_and_links(page)[1]:
        parts = urlsplit(link)
        target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
        if parts.scheme:
            continue
        if not target.exists() or (
            parts.fragment and unquote(parts.fragment) not in ids_and_links(target)[0]
        ):
            yield link


def violations_by_theme(page):
    for script in (THIN_OUT, AXE_SCRIPT, SAMPLE_LOOKS):
        page.evaluate(script)
    light = page.evaluate(VIOLATIONS, {})
    for script in (GO_DARK, SAMPLE_LOOKS):
        page.evaluate(script)
    dark = page.evaluate(VIOLATIONS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    return {"light": light, "dark": dark}


@pytest.mark.parametrize("name", PAGES)
def test_page(name, visit, site, site_url):
    page = visit(f"{site_url}/{name}")
    assert page.evaluate(UNRENDERED) == []
    assert page.errors == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    fetched = {url for url in page.requested if not url.startswith(("data:", "blob:"))}
    assert [url for url in fetched if not url.startswith(site_url)] == []
    assert any("theme.js" in url for url in fetched)  # cached files are counted too
    files = [site.parent / urlsplit(url).path.lstrip("/") for url in fetched]
    assert sum(map(gzipped_size, files)) <= MOST_BYTES
    assert page.locator("article img:not([loading=lazy])").count() == 0

    assert violations_by_theme(page) == {"light": [], "dark": []}


@pytest.mark.parametrize(("colour", "theme"), [("#ccc", "light"), ("#333", "dark")])
def test_one_faint_paragraph_among_many_is_noticed(colour, theme, visit, site_url):
    page = visit(f"{site_url}/{LESSON}.html")
    assert page.evaluate(UNRENDERED) == []
    paragraph = page.locator("article section > p").last
    paragraph.evaluate("(paragraph, colour) => paragraph.style.color = colour", colour)
    found = violations_by_theme(page)
    assert found.pop(theme)[0].startswith("color-contrast") and not any(found.values())


def test_no_link_within_the_book_is_broken(site):
    assert PAGES
    assert [(name, link) for name in PAGES for link in broken_links(site / name)] == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.html"
    links = ["#here", "page.html#here", "#nowhere", "gone.html"]
    page.write_text("".join(f'<a id="here" href="{link}">a</a>' for link in links), "utf-8")
    assert list(broken_links(page)) == ["#nowhere", "gone.html"]


@pytest.mark.parametrize("formula", [r"\(\frac{1}\)", r"\(\nosuchcommand\)", r"\(x"])
def test_a_formula_that_does_not_render_is_noticed(formula, visit, site_url):
    page = visit(f"{site_url}/chapters/appendix/notation.html")
    assert page.evaluate(UNRENDERED) == []
    page.locator(".math").first.evaluate(
        "(span, tex) => { MathJax.typesetClear([span]); span.textContent = tex;"
        "return MathJax.typesetPromise([span]); }",
        formula,
    )
    assert len(page.evaluate(UNRENDERED)) == 1


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_wide_layout_is_accessible(theme, open_page, site_url):
    page = open_page(f"{site_url}/chapters/index.html", color_scheme=theme)
    assert page.evaluate("document.documentElement.dataset.theme") == theme
    page.evaluate(AXE_SCRIPT)
    assert page.evaluate(VIOLATIONS, {}) == []


@pytest.mark.parametrize("from_disk", [True, False])
def test_a_search_hit_quotes_prose_and_opens_at_the_match(from_disk, visit, site, site_url):
    page = visit(f"{site.as_uri() if from_disk else site_url}/search.html?q=loss+matrix")
    expect(page.locator("li:has(a[href$='#term-loss-matrix']) .context")).to_contain_text("cost")
    hit = page.locator("#search-results li:has(a[href*='02-decisions'])").first
    expect(hit.locator(".context")).to_contain_text("loss matrix", timeout=30_000)
    assert not re.search(r"\\|Contents", "".join(page.locator(".context").all_inner_texts()))
    hit.locator("a").click()
    expect(page.locator("strong mark", has_text="matrix").first).to_be_in_viewport(timeout=30_000)
    assert page.errors == []


def test_search_finds_a_lesson_by_its_number_from_disk(visit, site):
    page = visit(f"{(site / 'search.html').as_uri()}?q=1.2")
    expect(page.locator("#search-results a")).to_have_text([re.compile(r"^1\.2 ")])
    assert page.errors == []


@pytest.mark.parametrize("from_disk", [True, False])
def test_download_saves_the_portable_copy(from_disk, visit, site, site_url):
    page = visit(f"{site.as_uri() if from_disk else site_url}/{LESSON}.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "01-classifiers-01-bayes-rule.ipynb"
    assert json.loads(download.value.path().read_bytes())["cells"][0]["id"] == "install"


def test_the_contents_drawer_closes_on_a_tap(visit, site_url):
    page = visit(f"{site_url}/{LESSON}.html")
    page.locator(".secondary-toggle").click()
    page.locator("dialog[open] a").last.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article h2").last).to_be_in_viewport()


def test_the_menu_opens_on_a_phone(visit, site_url):
    page = visit(f"{site_url}/chapters/index.html")
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-sidenav a:visible", has_text="1. Classifiers").click()
    page.wait_for_url("**/01-classifiers/index.html")
    assert page.errors == []
