"""A job over sources of boards, with its results going to files."""

import os
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import Any

from msgspec import Struct

from gridproof.batch.jobs import Job
from gridproof.batch.store import Store, check_same
from gridproof.batch.table import Spreadsheet, row_of
from gridproof.formats.entry import Unread
from gridproof.formats.links import is_link
from gridproof.formats.sources import Reader, unread
from gridproof.render.outcome import Outcome
from gridproof.render.records import Record
from gridproof.render.window import Window
from gridproof.support.deadlines import Stop, interruption
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, is_own, writing_to
from gridproof.support.json_text import encoded
from gridproof.support.workers.runner import Work, Workers


@dataclass(frozen=True)
class Files:
    """Where results go: JSON Lines, a CSV summary, certificates and pictures. None is read as input."""

    output: str | None = None
    csv: str | None = None
    certificates: str | None = None
    picture: str | None = None
    view: Window | None = None
    """The part of a board that its picture shows."""
    resume: bool = False
    guard: Guard = field(default_factory=Guard)


class Answer(Struct):  # quicker than a named tuple to make and to pickle
    """What comes back for a board. Of `line`, `row` and `outcome`, only those that were asked for."""

    id: Any
    status: str
    message: str | None
    notes: tuple[str, ...]
    line: str
    row: list[Any]
    outcome: Outcome[Any, Any] | None
    certificate: Any
    summed: Any
    passed: bool
    """Whether it is `ok`, or is a result that `verify` found to be right."""
    cut_off: bool
    """Whether Ctrl-C stopped the work on it. It then has its `outcome`."""


@dataclass(frozen=True)
class _Answerer:
    """It parses and formats as well, so that a parent of workers has little left to do."""

    job: Job
    line: bool
    row: bool
    outcome: bool

    def work(self) -> Work[Unread[Any], Answer]:
        job, stages = self.job, (self.job.outcome, self._answer)
        return Work(Unread.read, self.lost, attrgetter("size"), job.patience, stages, job.winds_down)

    def lost(self, item: Unread[Any], reason: str) -> Answer:
        return self._answer(Outcome(item.read(), "error", reason, stop=Stop.FAULT))

    def _answer(self, outcome: Outcome[Any, Any]) -> Answer:
        job, entry, cut_off = self.job, outcome.entry, outcome.stop is Stop.INTERRUPT
        record = job.record(outcome) if self.line or self.row or job.summed else {}
        return Answer(
            entry.id,
            outcome.status,
            outcome.message,
            entry.notes,
            encoded(record) if self.line else "",
            row_of(record, job.name) if self.row else [],
            outcome if self.outcome or cut_off else None,
            outcome.certificate,
            record.get(job.summed or ""),
            outcome.status == "ok" or bool(entry._result and outcome.status != "error"),
            cut_off,
        )


class Batch:
    def __init__(
        self, job: Job, sources: Sequence[str], kind: Reader[Any], files: Files, workers: Workers
    ) -> None:
        self._job, self._sources, self._kind, self._files, self._workers = job, sources, kind, files, workers
        self.statuses: Counter[str] = Counter()
        """Of all boards so far, those of an earlier run included."""
        self.summed: Counter[Any] = Counter()
        """Of the same boards, the values of the field that the job sums up."""
        self.resumed = self.failed = 0
        self.tabulated = bool(files.output or files.csv)
        """Whether a file gets a line for each board."""
        self.time_limit, self.winds_down = (
            job.options.get("time_limit"),
            job.winds_down and not workers.scheduler,
        )
        places = files.output, files.csv, files.certificates, files.picture
        written = [os.path.realpath(path) for path in places if path]
        self._written = frozenset(written)
        if files.resume and (files.guard.overwrite or not files.output):
            raise OptionError("--resume needs the --output to go on with, and cannot go with --overwrite")
        files_in = {os.path.realpath(source) for source in sources}
        if len(self._written) < len(written) or self._written & files_in:
            raise OptionError("each place for results must differ from the others and from the inputs")
        earlier = [path for path in (files.output, files.csv) if path and os.path.isfile(path)]
        for source in sources if files.guard.overwrite and earlier else ():  # a slip must not cost those
            if not (source == "-" or os.path.exists(source) or is_link(source)):
                raise OptionError(f"there is no {source}, so {earlier[0]} is left as it is")

    def count_boards(self) -> int | None:
        """By reading the sources through; None if one of them can be read only once."""
        if not all(
            source != "-" and (os.path.isfile(source) or os.path.isdir(source)) for source in self._sources
        ):
            return None
        return sum(1 for _ in self._boards())

    def answers(self, lines: bool, outcomes: bool) -> Generator[list[Answer], None, None]:
        """Answer the boards that are still open, some at a time. Answers are in the files before they come.

        The exception is a board that Ctrl-C cut short: it is the last, and stays open for a resumed run.
        """
        job, files, boards = self._job, self._files, self._boards()
        gallery = None
        if files.picture:
            from gridproof.batch.gallery import Gallery  # it imports NumPy

            gallery = Gallery(files.picture, files.view, files.guard, files.resume)
            boards = gallery.checked(boards)
        with ExitStack() as stack:
            store, table = self._open(stack, boards)

            @cache
            def start() -> None:
                """Only now, with the input read and the workers reached, is anything replaced."""
                if store:
                    store.start()
                if table:
                    table.start(store.records() if store else ())

            @cache
            def packer() -> Any:
                from gridproof.certificates.packs import Packer

                return Packer(stack, str(files.certificates), files.guard)

            answerer = _Answerer(job, lines or bool(store), bool(table), outcomes or bool(gallery))
            for chunk in stack.enter_context(closing(self._workers.chunks(answerer.work(), boards))):
                if interruption.happened:
                    yield [each for each in chunk if each.cut_off][:1]
                    raise KeyboardInterrupt
                start()
                for number, answer in enumerate(chunk, start=self.statuses.total() + 1):
                    if answer.certificate:
                        packer().add(answer.certificate.stored)
                    if gallery and answer.outcome and (note := gallery.write(number, answer.outcome)):
                        answer.notes += (note,)
                if store:
                    store.write(*[answer.line for answer in chunk])
                if table:
                    for answer in chunk:
                        table.write(answer.row)
                self.statuses.update([answer.status for answer in chunk])
                self.summed.update([answer.summed for answer in chunk])
                self.failed += [answer.passed for answer in chunk].count(False)
                yield chunk
            start()

    def _boards(self) -> Iterator[Unread[Any]]:
        return (item for source in self._sources for item in unread(source, self._kind, self._written))

    def _open(
        self, stack: ExitStack, boards: Iterator[Unread[Any]]
    ) -> tuple[Store | None, Spreadsheet | None]:
        """Check the files, and take the boards that they have answered. No file is changed yet."""
        job, files, store, table = self._job, self._files, None, None
        if files.csv:
            files.guard.check(files.csv, ours=files.resume and is_own(files.csv, "table"))
        if files.certificates:
            with writing_to(f"the folder {files.certificates}"):
                os.makedirs(files.certificates, exist_ok=True)
        if files.output:
            store = Store(stack, files.output, files.resume, files.guard)
            for number, record in enumerate(store.records(), start=1):
                if fault := self._fault_of(record, next(boards, None)):
                    raise store.refusal(
                        f"its line {number:,}, with the id {encoded(record['id'])[:200]}, {fault}"
                    )
                check_same(files.output, record["options"], job.options)
                self.statuses[record["status"]] += 1
                self.summed[record.get(job.summed or "")] += 1
                self.resumed += 1
                self.failed += record["status"] != "ok" and not record.get("record_shown")
        if files.csv:
            table = Spreadsheet(stack, files.csv, job.name, files.guard, ours=self.resumed > 0)
        return store, table

    def _fault_of(self, record: Record, board: Unread[Any] | None) -> str | None:
        """Why a stored record does not stand for this board as it is now."""
        if board is None:
            return "comes after the last board of this input"
        if record["digest"] != self._job.digest(entry := board.read()):
            return (
                "is from another input or another command, or other options or versions read it differently"
            )
        if (folder := self._files.certificates) and entry.board:
            from gridproof.certificates.verifying import stands

            if not stands(record, entry.board, folder, entry._result):
                return f"does not agree with its certificate, as that now is in {folder}"
        return None
