"""The table of jobs, which the commands, the batch functions and the page all read. Jobs pickle."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import blake2b
from pkgutil import resolve_name
from typing import Any, NamedTuple

from gridproof.core.jobs import functions
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import Options, resolve
from gridproof.core.system import System
from gridproof.formats import Entry
from gridproof.formats.moves import Tried
from gridproof.minesweeper.position import Position
from gridproof.render import records
from gridproof.render.outcome import Outcome, attempt
from gridproof.render.records import Record
from gridproof.support.deadlines import Unfinished


class Recipe(NamedTuple):
    function: str
    """It takes a board and the options, and is imported on use."""
    fields: Callable[[Outcome[Any, Any], Record], Record]
    """The fields of its record beyond the common ones, given the options."""
    own: tuple[str, ...] = ()
    """The function's options that are not those of `resolve`."""
    summed: str | None = None
    """The field of its record whose values a batch counts up."""


JOBS = {
    "prove": Recipe("gridproof.core.jobs.functions:prove", records.prove_fields),
    "analyze": Recipe("gridproof.minesweeper.analysis:analyze", records.analyze_fields, ("strategy",)),
    "explain": Recipe("gridproof.batch.jobs:_explained", records.explain_fields, ("cell",)),
    "sample": Recipe("gridproof.batch.jobs:_sampled", records.sample_fields, ("samples", "seed")),
    "grade": Recipe("gridproof.batch.jobs:_graded", records.grade_fields, summed="grade"),
    "review": Recipe("gridproof.batch.jobs:_reviewed", records.review_fields, ("time_limit_a_move",)),
    "verify": Recipe("gridproof.certificates.verifying:verify", records.verify_fields, ("folder",)),
    "capture": Recipe("gridproof.regions.report:capture", records.capture_fields, ("method",)),
}
_EXTRAS = "reasons", "advice", "certificate"  # options that ask for more in a record than the function gives


@dataclass(frozen=True)
class Job:
    """A job of the table, with its options. Making one raises `OptionError` for a wrong option."""

    name: str
    choices: Record

    def __post_init__(self) -> None:
        self.options, self.run  # noqa: B018
        if "strategy" in self.choices:
            resolve_name("gridproof.minesweeper.playing.players:player_for")(self.choices["strategy"])

    @cached_property
    def options(self) -> Record:
        """Those that shape the answer, as they are used."""
        used = {name: value for name, value in vars(self._resolved).items() if name in self.choices}
        return used | {
            name: value for name, value in self.choices.items() if name in self._others - {"folder"}
        }

    @cached_property
    def run(self) -> Callable[..., Any]:
        if self.name == "prove":  # so quick that to check the options for each board would show
            return partial(_proved, self._resolved)
        passed = {name: value for name, value in self.choices.items() if name not in _EXTRAS}
        return partial(resolve_name(JOBS[self.name].function), **passed)

    @property
    def summed(self) -> str | None:
        return JOBS[self.name].summed

    @property
    def winds_down(self) -> bool:
        """Whether it heeds a deadline, and so can give a partial answer after Ctrl-C."""
        return "time_limit" in self.options

    @property
    def patience(self) -> float | None:
        """How long a worker may spend on a board. A conflict or a certificate get the limit again."""
        return (limit := self._resolved.time_limit) and 3 * limit + 20

    @property
    def _others(self) -> set[str]:
        return {*JOBS[self.name].own, *_EXTRAS}

    @cached_property
    def _resolved(self) -> Options:
        return resolve(**{name: value for name, value in self.choices.items() if name not in self._others})

    @cached_property
    def _has_extras(self) -> bool:
        return any(self.choices.get(each) is True for each in _EXTRAS)

    def outcome(self, entry: Entry[Any]) -> Outcome[Any, Any]:
        run = partial(self.run, record=entry._result) if entry._result else self.run
        return attempt(entry, run, self._extras if self._has_extras else None)

    def fields(self, outcome: Outcome[Any, Any]) -> Record:
        return JOBS[self.name].fields(outcome, self.options)

    def record(self, outcome: Outcome[Any, Any]) -> Record:
        record = records.common_fields(outcome, self.options, self.digest(outcome.entry))
        record.update(JOBS[self.name].fields(outcome, self.options))
        return record

    def _extras(self, outcome: Outcome[Any, Any]) -> Outcome[Any, Any]:
        """Work out the lazy parts here, so that they are timed, and a fault in one costs only this board."""
        result, wanted = outcome.result, self.choices.get
        if self.name == "prove":
            from gridproof.certificates.writing import certify_verdicts

            assert outcome.entry.board
            certificate = certify_verdicts(outcome.entry.board, result, self._resolved)
            return replace(outcome, certificate=certificate).cut_short(certificate.message, certificate.stop)
        if result and wanted("advice"):
            result.advice  # noqa: B018
        if result and wanted("reasons"):
            steps = result.explanation if self.name == "analyze" else result.reasons
            return outcome.cut_short(getattr(steps, "message", None), getattr(steps, "stop", None))
        return outcome

    def digest(self, entry: Entry[Any]) -> str:
        """Stands for the command and the entry. Stored results are resumed by it, so it must stay."""
        board = entry.board
        if isinstance(board, Tried):
            cells = json.dumps([board.rows, board.mines, board.move])
        elif isinstance(board, Position):  # as `json` writes them, in a third of the time
            rows = '", "'.join(board.rows)
            cells = f'[["{rows}"], {_as_json(board.mines)}]'
        elif isinstance(board, System):
            cells = repr((board.cells, board._names, board.mines, blake2b(board._sums).hexdigest()))
        elif isinstance(board, list | None):
            cells = json.dumps(board and list(map("".join, board)))
        else:
            cells = json.dumps([sorted(board.deal.mines), board.moments])
        cells += json.dumps(entry._result) if entry._result else ""
        text = f'["{self.name}", {_as_json(entry.id)}, {_as_json(entry.meta)}, {cells}]'
        return blake2b(text.encode(errors="backslashreplace"), digest_size=8).hexdigest()


def _as_json(value: Any) -> str:
    """As `json.dumps`, which is slow to start on anything but a string."""
    return "null" if value is None else str(value) if type(value) is int else json.dumps(value)


def _proved(options: Options, subject: Position | System) -> Any:
    return Inquiry(subject, options).verdicts()


def _explained(subject: Position | System, cell: Any = None, **options: Any) -> Any:
    """A command gives a cell as text, so that may stand for a number."""
    if isinstance(subject, System) and isinstance(cell, str) and cell not in subject._numbers:
        cell = next((each for each in subject.cells if str(each) == cell), cell)
    return functions.explain(subject, cell, **options)


def _sampled(subject: Position | System, **options: Any) -> records.Samples:
    """A limit that runs out gives no layouts and a message."""
    caveats = subject._caveats(options["flags"])
    try:
        return records.Samples(subject, caveats, functions.sample(subject, **options))
    except Unfinished as reason:
        return records.Samples(subject, caveats, [], f"{reason}, so there are no samples", reason.stop)


def _graded(position: Tried, **options: Any) -> Any:
    from gridproof.minesweeper.playing.grading import grade

    return grade(position, position.move, **options)


def _reviewed(replay: Any, time_limit_a_move: float | None) -> Any:
    from gridproof.minesweeper.playing.reviews import review_replay

    return review_replay(replay, resolve(time_limit=time_limit_a_move))
