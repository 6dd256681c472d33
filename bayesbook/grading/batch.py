"""One run of ``grade``: take in what is new, run what is out of date, and publish everything."""

import argparse
import contextlib
import functools
import io
import sqlite3
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace
from pathlib import Path

import psutil
from sqlalchemy.exc import DatabaseError

from bayesbook import UserError
from bayesbook.grading.course import Course, Part, digest, load_course, read_versioned
from bayesbook.grading.intake.choosing import Intake
from bayesbook.grading.intake.claims import settle_claims
from bayesbook.grading.intake.roster import Roster, read_roster
from bayesbook.grading.publishing.results import AWAITING
from bayesbook.grading.publishing.summary import publish
from bayesbook.grading.rebuilding.matching import Work
from bayesbook.grading.running import sandbox
from bayesbook.grading.running.execution import run_cells
from bayesbook.grading.running.hidden_tests import runnable
from bayesbook.grading.running.sandbox import Launcher, Limits
from bayesbook.grading.scoring.points import Outcomes, assess
from bayesbook.grading.scoring.rehearsal import (
    changed_calls,
    faults,
    models_have_changed,
    rejections,
)
from bayesbook.grading.storage.files import only_run, write_whole
from bayesbook.grading.storage.gradebook import Book
from bayesbook.grading.storage.marking import marking_notebook
from bayesbook.grading.storage.records import Record, Records, write_versioned


def grade(args: argparse.Namespace) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)  # for any name, any terminal
    if args.student is not None and args.submissions is None:
        raise UserError("--student needs the student's notebook as the submissions.")
    course = load_course(args.folder)

    @functools.cache
    def launcher() -> Launcher:
        private = filter(None, [args.folder, args.submissions, args.roster])
        return sandbox.unprotected() if args.no_sandbox else sandbox.sandboxed(private)

    if args.submissions:
        launcher()  # Refuse before anything is taken in. Taking in marks alone needs no sandbox.
    try:
        with only_run(course.folder), contextlib.closing(Book(course)) as book:
            _grade(course, book, launcher, args)
    except (sqlite3.Error, DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise UserError(f"The gradebook in {course.folder} cannot be used: {cause}.") from error


def _grade(
    course: Course, book: Book, launcher: Callable[[], Launcher], args: argparse.Namespace
) -> None:
    roster, records = _remembered_roster(course, args.roster), Records(course)
    book.finish_storing(records)
    batch = Batch(course, records, book, launcher, _remembered_limits(course, args))
    intake = Intake(course, records, roster)
    if args.submissions:
        intake.take_in(args.submissions, args.student)
    if not records.by_id:
        raise UserError("There is nothing to grade. Name a zip or a folder of notebooks.")
    if models_have_changed(course) and (obstacles := batch.edition_obstacles()):
        if (stored := Records(course)).by_id:  # As they were before the intake.
            publish(course, stored, book, roster, [])
        raise UserError(
            f"Marks were taken in, but no submission was, and no score was changed: {course.name} "
            f"was set with edition {course.edition} of the book, and in this one {obstacles[0]}.\n"
            f"For late work or a corrected test, grade this folder with edition {course.edition}."
        )
    records.save_all()
    book.register()
    remarks = intake.remarks + settle_claims(intake, book) + batch.run_outdated()
    publish(course, records, book, roster, remarks)


def _remembered_roster(course: Course, given: Path | None) -> Roster | None:
    path = course.folder / "roster.csv"
    if given:
        read_roster(given)  # A faulty one must not replace the one that is kept.
        write_whole(path, given.read_bytes())
    return read_roster(path) if path.exists() else None


def _remembered_limits(course: Course, args: argparse.Namespace) -> Limits:
    """The limits stay with the folder, so that late work is held to the same ones."""
    path = course.folder / "limits.json"
    old = Limits(**read_versioned(path)[1]) if path.exists() else Limits()
    limits = replace(
        old, seconds=args.timeout or old.seconds, megabytes=args.memory or old.megabytes
    )
    write_versioned(path, course.format, asdict(limits))
    return limits


class Batch:
    """Runs the submissions whose file, tests or limits have changed, and stores their scores."""

    def __init__(
        self,
        course: Course,
        records: Records,
        book: Book,
        launcher: Callable[[], Launcher],
        limits: Limits,
    ):
        self.course, self.records, self.book = course, records, book
        self.launcher, self.limits = launcher, limits
        self.halt = threading.Event()

    @functools.cached_property
    def rehearsal(self) -> Outcomes:
        """The instructor's own notebook, which gives the expected values and shows up slips."""
        print("Running the solutions")
        cells = [(p.id, p, p.source) for p in self.course.parts if p.node.cell_type == "code"]
        return self._run_cells(cells, rehearsal=True)

    def edition_obstacles(self) -> list[str]:
        """Why this edition cannot be trusted to give the scores that the folder's own would."""
        if not (outdated := self._outdated()):
            return []
        found = faults(self.course, self.rehearsal) + rejections(self.course, self.rehearsal)
        return found + [
            f"{name}, which {record.student} calls, has changed"
            for record in outdated
            for name in changed_calls(self.course, self.records.work(record))
        ]

    def run_outdated(self) -> list[str]:
        """Returns remarks for the instructor."""
        if not (outdated := self._outdated()):
            return []
        if found := faults(self.course, self.rehearsal):
            raise UserError(
                f"No scores were changed, because {found[0]}.\n"
                "Correct the cell, or raise --timeout or --memory. It can use the installed "
                "packages and bayeslib's data, but no other file and no network."
            )
        remarks = rejections(self.course, self.rehearsal)
        print(f"Running {len(outdated)} of {len(self.records.by_id)} submissions")
        room = psutil.virtual_memory().available // (self.limits.megabytes << 20)
        pool = ThreadPoolExecutor(max(1, min(_cores(), room)))
        try:
            jobs = {pool.submit(self._run, record): record for record in outdated}
            for count, job in enumerate(as_completed(jobs), start=1):
                record = jobs.pop(job)
                remarks += self._store(record, *job.result())
                scores = self.book.scores(record.student)
                print(
                    f"[{count}/{len(outdated)}] {record.student}: "
                    f"{scores.so_far:g} of {self.course.out_of:g}"
                    + (f", {scores.awaited} {AWAITING}" if scores.awaited else "")
                )
        finally:
            self.halt.set()
            pool.shutdown(cancel_futures=True)
        return remarks

    def _conditions(self, record: Record) -> str:
        # The folder's edition and not ours, so that an upgrade alone runs nothing again.
        facts = [record.copy, self.course.version, asdict(self.limits), self.course.edition]
        return digest(facts + [path.name for path in self.records.attached(record)])

    def _outdated(self) -> list[Record]:
        return [
            record
            for record in self.records
            if record.copy
            and (
                record.graded_with != self._conditions(record) or not self.book.has(record.student)
            )
        ]

    def _run_cells(
        self, cells: Sequence[tuple[str, Part | None, str]], rehearsal: bool = False
    ) -> Outcomes:
        sources = {
            key: runnable(part, rehearsal) if part and part.role == "test" else source
            for key, part, source in cells
        }
        outcomes = run_cells(list(sources.values()), self.launcher(), self.limits, self.halt)
        return dict(zip(sources, outcomes, strict=True))

    def _run(self, record: Record) -> tuple[Work, Outcomes]:
        work = self.records.work(record)
        cells = [(p.id, p.part, p.cell.source) for p in work.pieces if p.cell.is_code]
        return work, self._run_cells(cells)

    def _store(self, record: Record, work: Work, outcomes: Outcomes) -> list[str]:
        found = assess(work, outcomes, self.rehearsal)
        answers = {
            part.id: work.answer_digest(part)
            for part in self.course.parts
            if part.is_answer or part.role == "test"
        }
        set_aside = self.book.store(record, self.records, answers, found.points)
        notebook = marking_notebook(self.course, work, outcomes, found, record.doubts)
        write_whole(self.book.marking_path(record.student), notebook)
        record.verdicts, record.notes = found.verdicts, found.notes
        record.graded_with = self._conditions(record)
        self.records.save(record)
        return [
            f"{record.student}: {part_id} has changed, so its mark and comment were set aside"
            for part_id in set_aside
        ]


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if sys.platform == "linux" else psutil.cpu_count() or 1
