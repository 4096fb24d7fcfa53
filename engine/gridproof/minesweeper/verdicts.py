"""`prove`, and its verdicts on a position."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, TypedDict, Unpack, overload

from gridproof.core.marking import Clash
from gridproof.core.proving.forecast import prove_counted
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.prover import prove_marking, prove_system
from gridproof.core.proving.verdicts import Findings, SettledBy, SystemVerdicts
from gridproof.core.system import System
from gridproof.minesweeper.board import Board
from gridproof.minesweeper.caveats import caveats
from gridproof.minesweeper.conflicts import inconsistent
from gridproof.minesweeper.labellers import if_quick
from gridproof.minesweeper.labelling_kernel import Labeller
from gridproof.minesweeper.position import Position, check_position
from gridproof.minesweeper.sheet import VERDICTS, Sheet
from gridproof.minesweeper.sheet_kernel import copy_proved
from gridproof.support.deadlines import Deadline, Stop
from gridproof.support.labels import Labelled
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell
from gridproof.support.rectangles_kernel import cells_marked


class FlagReport(NamedTuple):
    """The flags that are proved to be on mines, proved to be on safe cells, and neither."""

    proved: frozenset[Cell]
    wrong: frozenset[Cell]
    unproved: frozenset[Cell]


@dataclass(frozen=True)
class Verdicts(Labelled, Drawable, Findings[Cell]):
    """What is known of each cell of a position."""

    position: Position = field(repr=False)
    rows: tuple[str, ...]
    """`S` safe, `M` mined, `?` can go either way, `~` unresolved, `F` taken as a mine, `.` open."""
    message: str | None
    """Why the work stopped short, if it did. `stop` says the same to a program."""
    consistent: bool | None
    """True if some layout fits. None if the work stopped first: the verdicts then hold only if one does."""
    settled_by: SettledBy
    trusted_flags: int
    """How many flags were taken as mines. The verdicts rest on them."""
    options: Options = field(repr=False)
    stop: Stop | None = None

    @cached_property
    def flags(self) -> FlagReport | None:
        """What became of each flag. None if they were trusted."""
        if self.options.flags != "check":
            return None
        if not (flags := frozenset(cells_marked(self.position.rows, "F"))):
            return FlagReport(flags, flags, flags)
        return FlagReport(flags & self.mined, flags & self.safe, flags - self.mined - self.safe)

    @property
    def caveats(self) -> list[str]:
        """What the answer rests on or leaves out, in sentences: trusted flags, or a picture read in part."""
        return caveats(self.position, self.options.flags)

    def _qualified(self, text: str) -> str:
        return " ".join([text, *self.caveats])

    def _marked(self, mark: str) -> frozenset[Cell]:
        return frozenset(cells_marked(self.rows, mark))

    def _marking(self) -> Sheet:
        sheet = self.position._sheet(self.options.flags)
        copy_proved(Board(self.rows, None).marks, sheet.marks)
        return sheet


class _Choices(TypedDict, total=False):
    flags: str
    backend: str
    solver: str | None
    encoding: str | None
    clue_encoding: str | None
    total_encoding: str | None
    order: str | None
    count: str
    presolve: bool
    counter: bool
    time_limit: float | None


@overload
def prove(position: Position, **options: Unpack[_Choices]) -> Verdicts: ...
@overload
def prove(position: System, **options: Unpack[_Choices]) -> SystemVerdicts: ...
def prove(
    position: Position | System,
    *,
    flags: str = "check",
    backend: str = "sat",
    solver: str | None = None,
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    order: str | None = None,
    count: str = "lazy",
    presolve: bool = True,
    counter: bool = True,
    time_limit: float | None = None,
) -> Verdicts | SystemVerdicts:
    """Prove each hidden cell of a position or a system safe or mined, or show that it can go either way.

    The options are those of `gridproof prove`. All but `flags` and `time_limit` change only the way to the
    verdicts. Raises `Inconsistent` if no layout of mines fits, and `OptionError` for a wrong option.

    >>> verdicts = prove(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> verdicts.rows
    ('.?S', '??S')
    >>> sorted(verdicts.safe), verdicts.uses_count
    ([(0, 2), (1, 2)], True)
    """
    options = resolve(
        flags,
        backend,
        solver,
        encoding,
        clue_encoding,
        total_encoding,
        count,
        presolve,
        counter,
        time_limit,
        order,
    )
    return prove_with(position, options)


@overload
def prove_with(subject: Position, options: Options, deadline: Deadline | None = None) -> Verdicts: ...
@overload
def prove_with(subject: System, options: Options, deadline: Deadline | None = None) -> SystemVerdicts: ...
def prove_with(
    subject: Position | System, options: Options, deadline: Deadline | None = None
) -> Verdicts | SystemVerdicts:
    """`prove`, with options that are already resolved. A longer job passes its own deadline."""
    deadline = deadline or Deadline(options.time_limit)
    try:
        if isinstance(subject, System):
            return prove_system(subject, options, deadline)
        if verdicts := _by_forecast(check_position(subject), options, deadline):
            return verdicts
        proof = prove_marking(sheet := subject._sheet(options.flags), options, deadline)
    except Clash as clash:
        raise inconsistent(clash, subject, options) from None
    rows, flags = sheet.verdicts(proof.rest), sheet.trusted_flags
    return Verdicts(
        subject, rows, proof.message, proof.consistent, proof.settled_by, flags, options, proof.stop
    )


def _by_forecast(position: Position, options: Options, deadline: Deadline) -> Verdicts | None:
    """What `prove_marking` tries first, but with a kernel that goes straight from the rows to their count."""
    if not options.counter:
        return None
    return if_quick(position, options.flags, deadline, partial(proved_from, position, options, deadline))


def proved_from(
    position: Position, options: Options, deadline: Deadline, counted: Labeller
) -> Verdicts | None:
    """The verdicts of a position that has been counted. None if they take more than the ordinary."""
    if not (settled := prove_counted(counted.counter, counted.unknown, position.mines, options, deadline)):
        return None
    return Verdicts(position, counted.rows(VERDICTS["?"]), None, True, settled, counted.flags, options)
