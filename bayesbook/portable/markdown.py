"""Rewrite the MyST that docs/lessons.md allows as Markdown that any notebook editor shows."""

import html
import re
from collections.abc import Callable

from bayesbook.myst import DIRECTIVE, EQUATION, REFERENCE

# Code comes first in each pattern, so that what looks like markup inside it is left alone.
CODE = r"(?<!\{eq\})(?P<ticks>`+).+?(?P=ticks)"
LINK = r"(?<!!)\[(?P<words>[^\[\]]*)\]\((?![a-z]+:)(?P<target>[^)\s]+)\)"
INLINE = re.compile(
    "|".join([REFERENCE.pattern, CODE, EQUATION.pattern, r"\$[^$\n]+\$", LINK]), re.DOTALL
)
# JupyterLab's MyST extension hides the browser's arrow, so a fold brings one of its own instead.
SUMMARY = '<summary style="display: block; cursor: pointer">▸ {}</summary>'


def equation_numbers(text: str) -> dict[str, int]:
    labels = [match["label"] for match in INLINE.finditer(text) if match["label"]]
    return {label: number for number, label in enumerate(labels, start=1)}


def plain_markdown(text: str, numbers: dict[str, int], address_of: Callable[[str], str]) -> str:
    def inline(match: re.Match[str]) -> str:
        if match["tex"]:  # on one line, so that it can stand in a quotation
            tag = rf" \tag{{{numbers[match['label']]}}}" if match["label"] else ""
            return f"$${' '.join(match['tex'].split())}{tag}$$"
        if match["cited"]:
            return f"({numbers.get(match['cited'], match['cited'])})"
        if match["target"]:
            address = address_of(match["target"])
            return f"[{match['words']}]({address})" if address else match["words"]
        return match[0]

    return DIRECTIVE.sub(_plain_directive, INLINE.sub(inline, text))


def _plain_directive(match: re.Match[str]) -> str:
    title = match["title"] or match["kind"].capitalize()
    body = DIRECTIVE.sub(_plain_directive, match["body"]).strip()
    if match["kind"] == "dropdown":
        return f"<details>{SUMMARY.format(html.escape(title, False))}\n\n{body}\n\n</details>\n"
    return "".join(f"> {line}\n" for line in f"**{title}**\n\n{body}".split("\n"))
