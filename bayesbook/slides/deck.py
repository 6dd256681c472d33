"""Turn a lecture outline into the HTML of a deck."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

import jinja2
from bs4 import BeautifulSoup

from bayesbook.myst import DIRECTIVE, REFERENCE
from bayesbook.slides.excerpts import MARKER, PAUSE, Excerpts, look_up
from bayesbook.typeset import typeset

CITATION = re.compile(f"(?i:equation )?{REFERENCE.pattern}")
TEMPLATE = jinja2.Template(
    Path(__file__).with_name("deck.html").read_text(encoding="utf-8"), autoescape=True
)


def _poll(check: str) -> str:
    """A quick check whose answers all appear on one click."""
    options = [
        f'<li class="{"right" if why.strip().startswith("Yes") else "wrong"}">{html.escape(option)}'
        f'<div class="fragment" data-fragment-index="0">{typeset(why)}</div></li>'
        for option, why in (fold.group("title", "body") for fold in DIRECTIVE.finditer(check))
    ]
    question = typeset(DIRECTIVE.sub("", check))
    return f'{question}<ol class="poll" type="A">{"".join(options)}</ol>'


def _slide(text: str, outline: str, excerpts: Excerpts) -> dict[str, str] | None:
    """A slide's body and notes, or None if it shows something from an omitted lesson."""

    def formula(reference: re.Match[str]) -> str:
        tex = look_up("equation", reference["cited"], outline, excerpts).content
        return f"${' '.join(tex.split()).rstrip('.,')}$"

    text = PAUSE.sub("\n<hr>\n", text)
    soup = typeset(MARKER.sub(r'\n<div data-kind="\1" data-label="\2"></div>\n', text))
    notes = "".join(quote.extract().decode_contents() for quote in soup.select("blockquote"))
    for step in soup.select("ol > li, :is(ol, hr) ~ :not(ol, hr)"):
        step["class"] = " ".join([*step.get_attribute_list("class"), "fragment"])
    for place in soup.select("[data-kind]"):
        kind = str(place["data-kind"])
        excerpt = look_up(kind, str(place["data-label"]), outline, excerpts)
        if not excerpt.published:
            return None
        if kind == "equation":
            content = str(typeset(f"$${excerpt.content}$$"))
        elif kind == "check":
            content = _poll(CITATION.sub(formula, excerpt.content))
        else:  # a slide lies one folder higher than a lesson, and must have its picture to print
            content = excerpt.content.replace('loading="lazy" src="../', 'src="')
        place.append(BeautifulSoup(content, "html.parser"))
    # Each lesson numbers its controls from 1.
    prefix = "-".join(label for _, label in MARKER.findall(text))
    body = re.sub(r'="explore-(?=\d)', f'="{prefix}-', str(soup))
    return {"body": body, "notes": notes}


def _slides(parts: list[str], outline: str, excerpts: Excerpts) -> Iterator[dict[str, str]]:
    for part in parts:
        opening, *texts = re.split(r"(?m)^### ", part)
        name, _, remarks = opening.partition("\n")
        slides = [slide for text in texts if (slide := _slide(f"## {text}", outline, excerpts))]
        for position, slide in enumerate(slides, start=1):
            where = f"**{name.strip()}**, slide {position} of {len(slides)}\n"
            yield {**slide, "part": str(typeset(where + (remarks if position == 1 else "")))}


def deck_html(text: str, outline: str, excerpts: Excerpts) -> str:
    """`text` is the Markdown of the page `outline`: parts under ``##``, slides under ``###``."""
    opening, *parts = re.split(r"(?m)^## ", text)
    title, _, notes = opening.strip().lstrip("# ").partition("\n")
    slides = list(_slides(parts, outline, excerpts))
    return TEMPLATE.render(title=title, notes=typeset(notes), slides=slides, outline=outline)
