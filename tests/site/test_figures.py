"""Interactive figures in the static site, opened from a folder with no server."""

import itertools
import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

LESSON = "chapters/01-classifiers/01-bayes-rule.html"


def frames_requested(page):
    return {url.rpartition("/")[2] for url in page.requested if "/explore-" in url}


def test_every_setting_of_every_figure_has_a_frame(site):
    checked = 0
    for page in site.glob("chapters/**/*.html"):
        html = page.read_text(encoding="utf-8")
        figures = "".join(re.findall(r"(?s)<figure\b.*?</figure>", html))  # pages are slow to parse
        for figure in BeautifulSoup(figures, "html.parser").select(".explore"):
            sizes = [
                len(json.loads(control.input.get("data-texts", "[]")) or control("input"))
                for control in figure.select(".explore-control")
            ]
            expected = {"-".join(map(str, at)) for at in itertools.product(*map(range, sizes))}
            assert {
                file.stem for file in (page.parent / figure.img["src"]).parent.iterdir()
            } == expected
            checked += 1
    assert checked


def test_keyboard_moves_a_slider_and_frames_come_only_when_wanted(open_page, site):
    page = open_page((site / LESSON).as_uri(), device_scale_factor=2)
    assert len(frames_requested(page)) <= 1
    slider, image = page.get_by_role("slider", name="Prevalence"), page.locator(".explore img")
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "2%")
    expect(image).to_have_attribute("src", re.compile("/1-1-2.webp"))
    assert image.evaluate("i => i.decode().then(() => i.naturalWidth / i.clientWidth)") > 1.8
    assert len(frames_requested(page)) < 20
    assert page.errors == []


def test_touch_moves_a_slider_and_picks_a_choice(open_page, site):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    page = open_page((site / "chapters/index.html").as_uri(), **phone)
    slider = page.get_by_role("slider").first
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 18})
    page.get_by_label("level").tap()
    expect(page.locator(".explore img")).to_have_attribute("src", re.compile("/4-0-0.webp"))


def test_a_late_or_missing_frame_is_announced_over_the_old_one(visit, site_url):
    page, held = visit(f"{site_url}/{LESSON}"), []
    image, status = (
        page.locator(".explore img").first,
        page.locator(".explore .explore-status").first,
    )
    image.scroll_into_view_if_needed()
    image.evaluate("(image) => image.decode()")
    before = image.get_attribute("src")
    page.route("**/1-1-2.webp", lambda route: held.append(route))
    page.get_by_role("slider", name="Prevalence").press("ArrowRight")
    expect(status).to_have_text("Loading…")
    expect(image).to_have_css("opacity", "0.3")
    held[0].abort()
    expect(status).to_contain_text("offline")
    assert image.get_attribute("src") == before
    page.unroute("**/1-1-2.webp")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(image).to_have_attribute("src", re.compile("/1-1-2.webp"))
    expect(status).to_be_empty()


def test_a_still_that_is_out_of_reach_says_so_and_comes_back(open_page, site_url):
    page = open_page("about:blank")
    page.route("**/still-*.webp", lambda route: route.abort())
    page.goto(f"{site_url}/{LESSON}")
    figure = page.locator(".book-figure:not(.explore)").last
    figure.scroll_into_view_if_needed()
    expect(figure.get_by_role("status")).to_contain_text("offline")
    expect(figure.locator("img")).to_have_css("opacity", "0")
    page.unroute("**/still-*.webp")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(figure.get_by_role("status")).to_be_empty()
    assert figure.locator("img").evaluate("(image) => image.naturalWidth") > 0


def test_without_javascript_there_is_a_captioned_still(open_page, site):
    page = open_page((site / LESSON).as_uri(), java_script_enabled=False)
    expect(page.locator(".explore-controls")).to_be_hidden()
    expect(page.locator(".explore img")).to_be_visible()
    expect(page.locator(".explore figcaption")).to_be_visible()
    expect(page.locator(".explore figcaption")).to_contain_text("Prevalence: 1%")


@pytest.mark.parametrize(
    ("media", "shown"), [("print", "figcaption"), ("screen", ".explore-controls")]
)
def test_print_swaps_the_controls_for_a_caption(media, shown, open_page, site):
    page = open_page((site / LESSON).as_uri())
    page.emulate_media(media=media)
    expect(page.locator(f".explore {shown}")).to_be_visible()
    expect(page.locator(".explore :is(figcaption, .explore-controls):visible")).to_have_count(1)
