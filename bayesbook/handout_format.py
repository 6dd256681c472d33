"""The marks by which a handout's cells are known, written and read back here and nowhere else.

Students hold handouts, and instructors hold folders, so every spelling here must stay readable.
"""

import re
import textwrap

from bayeslib.checks.keys import Key

PLACEHOLDER = "YOUR ANSWER HERE"  # What nbgrader leaves in a written answer's place.
RUBRIC = re.compile(r"^[*#_ ]*rubric\b", re.I | re.M)
SOLUTION, HIDDEN_TESTS = "SOLUTION", "HIDDEN TESTS"  # nbgrader's private regions

_ANSWER_LINE = re.compile(r"\A[\s#*]*Answer: ([\w-]+--[\w-]+)")
_FINGERPRINT = re.compile(r"Assignment `([\w-]+)`[^`]{1,30}`([0-9a-f]{12})`")
_KEY = re.compile(r'key="""(.*?)"""', re.DOTALL)
_PRIVATE = re.compile(rf"\n### BEGIN ({SOLUTION}|{HIDDEN_TESTS})\n(.*)\n### END \1", re.DOTALL)


def cell_id(exercise: str, role: str, label: object) -> str:
    """A test's label is the name that it checks. Other cells are numbered.

    >>> test = cell_id("next-toss", "test", "p_heads")
    >>> test, exercise_of(test), role_of(test), checked_name(test)
    ('next-toss--test-p_heads', 'next-toss', 'test', 'p_heads')
    """
    return f"{exercise}--{role}-{label}"


def exercise_of(cell_id: str) -> str:
    """Empty for a cell that was added by hand."""
    return cell_id.partition("--")[0] if "--" in cell_id else ""


def role_of(cell_id: str) -> str:
    """Empty for a cell that was added by hand."""
    return cell_id.partition("--")[2].partition("-")[0]


def checked_name(cell_id: str) -> str:
    """Empty unless the cell is a check."""
    return cell_id.partition("--test-")[2]


def answer_line(cell_id: str) -> str:
    """Starts an answer cell, and outlasts an editor that drops ids and metadata."""
    return f"Answer: {cell_id}"


def answered_id(source: str) -> str:
    found = _ANSWER_LINE.match(source)
    return found[1] if found else ""


def own_words(source: str) -> str:
    """An answer without what the handout had put in its cell."""
    return _ANSWER_LINE.sub("", source).replace(PLACEHOLDER, "").strip()


def private(region: str, text: str) -> str:
    return f"\n### BEGIN {region}\n{text}\n### END {region}"


def private_text(source: str) -> str:
    found = _PRIVATE.search(source)
    return found[2] if found else ""


def without_private(source: str, stub: str = "") -> str:
    return _PRIVATE.sub(stub, source)


def fingerprint_line(name: str, fingerprint: str) -> str:
    return f"Assignment `{name}` · fingerprint `{fingerprint}`"


def fingerprint_metadata(name: str, fingerprint: str) -> dict[str, dict[str, str]]:
    return {"bayesbook": {"assignment": name, "fingerprint": fingerprint}}


def fingerprints(sources: list[str], metadata: object) -> dict[str, str]:
    """The name of each assignment that a notebook claims to be, by fingerprint."""
    claims = {mark: name for source in sources for name, mark in _FINGERPRINT.findall(source)}
    match metadata:
        case {"bayesbook": {"assignment": str(name), "fingerprint": str(mark)}}:
            claims[mark] = name
    return claims


def key_argument(key: Key) -> str:
    lines = textwrap.wrap(key.encode(), 92, break_on_hyphens=False)
    return "\n    ".join(['key="""', *lines, '"""'])


def key_in(source: str) -> Key | None:
    """The key of a check cell."""
    found = _KEY.search(source)
    return Key.decode(found[1]) if found else None
