"""What the folder remembers between runs: each student's record, and a copy of their file."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bayesbook import FORMAT, UserError
from bayesbook.grading.course import read_versioned
from bayesbook.grading.owners import Student


@dataclass
class Record:
    student: Student

    # What was handed in
    file: str = ""  # its path in the zip or folder
    copy: str = ""  # the digest that names our copy; empty if nothing could be graded
    problem: str = ""  # then, the reason in a word or two
    doubts: list[str] = field(default_factory=list)
    deliveries: list[list[str]] = field(default_factory=list)  # digests of each set of files seen
    formerly: list[str] = field(default_factory=list)  # ids that it had while its owner was unknown

    # What grading found
    graded_with: str = ""
    notes: list[str] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)  # by cell; fit to show the student
    answers: dict[str, str] = field(default_factory=dict)  # by part: the digest that marks rest on
    marks: dict[str, dict[str, Any]] = field(default_factory=dict)  # by "part digest"
    published: dict[str, float | None] = field(default_factory=dict)  # by exercise, as in the CSV


def write_whole(path: Path, content: bytes) -> None:
    """Write so that an interruption leaves the old file or the new one, never a part."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def write_versioned(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **content}, indent=1).encode())


class Records:
    """Kept in ``received``, because nbgrader would run anything in ``submitted`` unsandboxed."""

    def __init__(self, course_folder: Path):
        self.folder = course_folder / "received"
        self.by_id: dict[str, Record] = {}
        for path in sorted(self.folder.glob("*/record.json")):
            stored = read_versioned(path)
            record = Record(Student(**stored.pop("student")), **stored)
            self.by_id[record.student.id] = record

    def __iter__(self) -> Iterator[Record]:
        """By name."""
        return iter(sorted(self.by_id.values(), key=lambda record: str(record.student).casefold()))

    def save(self, record: Record) -> None:
        write_versioned(self.folder / record.student.key / "record.json", asdict(record))
        self.by_id[record.student.id] = record

    def forget(self, record: Record) -> None:
        (self.folder / record.student.key / "record.json").unlink()
        del self.by_id[record.student.id]

    def copy_path(self, record: Record) -> Path:
        return self.folder / record.student.key / f"{record.copy}.ipynb"


@contextlib.contextmanager
def only_run(course_folder: Path) -> Iterator[None]:
    """Keep a second run out. SQLite's lock works on every system, and ends with the process."""
    with contextlib.closing(sqlite3.connect(course_folder / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise UserError(
                f"{course_folder} is being graded already. Wait for that run."
            ) from None
        yield
