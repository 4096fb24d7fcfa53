"""The result of a proof."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from gridproof.core.marking import Marking
from gridproof.core.proving.options import Options
from gridproof.core.subject import Subject
from gridproof.support.deadlines import Partial, Stop
from gridproof.support.labels import Labelled
from gridproof.support.notebooks import Drawable


class SettledBy(NamedTuple):
    """How many verdicts came from the local rules, from the solver on the clues alone, and from the total."""

    presolve: int
    solver: int
    total: int


class FlagReport(NamedTuple):
    """The flags that are proved to be on mines, proved to be on safe cells, and neither."""

    proved: frozenset[Any]
    wrong: frozenset[Any]
    unproved: frozenset[Any]


_NO_FLAGS = FlagReport(frozenset(), frozenset(), frozenset())


class Finding(Drawable, Partial):
    """A result about a position or a system, which is its `position` and its `system` alike."""

    _subject: Subject

    @property
    def position(self) -> Any:
        return self._subject

    system = position


@dataclass(frozen=True, init=False)
class Verdicts(Labelled, Finding):
    """What is known of each cell. A system has a single row, in the order of its cells."""

    _subject: Subject = field(repr=False)
    options: Options = field(repr=False)
    rows: tuple[str, ...]
    """`S` safe, `M` mined, `?` can go either way, `~` unresolved, `F` taken as a mine, `.` open."""
    settled_by: SettledBy
    consistent: bool | None = True
    """True if some layout fits. None if the work stopped first: the verdicts then hold only if one does."""
    message: str | None = None
    """Why the work stopped short, if it did. `stop` says the same to a program."""
    stop: Stop | None = None

    def __init__(
        self, _subject: Subject, options: Options, rows: tuple[str, ...], settled_by: SettledBy, **others: Any
    ) -> None:
        """A frozen class would set its fields one by one, which takes a tenth of an ordinary proof."""
        self.__dict__.update(others, _subject=_subject, options=options, rows=rows, settled_by=settled_by)

    @property
    def uses_count(self) -> bool:
        """Whether any verdict rests on the total."""
        return self.settled_by.total > 0

    @cached_property
    def safe(self) -> frozenset[Any]:
        """The cells that hold a mine in no layout."""
        return frozenset(self._cells("S"))

    @cached_property
    def mined(self) -> frozenset[Any]:
        """The cells that hold a mine in every layout, apart from those that were given as mines."""
        return frozenset(self._cells("M"))

    @cached_property
    def undecided(self) -> frozenset[Any]:
        """The cells that hold a mine in some layouts and not in others."""
        return frozenset(self._cells("?"))

    @cached_property
    def unresolved(self) -> frozenset[Any]:
        """The cells of which nothing was shown before the work stopped."""
        return frozenset(self._cells("~"))

    @property
    def trusted_flags(self) -> int:
        """How many flags were taken as mines. The verdicts rest on them."""
        return len(self._subject._flags()) if self.options.flags == "trust" else 0

    @property
    def flags(self) -> FlagReport | None:
        """What became of each flag. None if they were trusted."""
        if self.options.flags == "trust":
            return None
        if not (cells := self._subject._flags()):
            return _NO_FLAGS
        flags = frozenset(cells)
        return FlagReport(flags & self.mined, flags & self.safe, flags - self.mined - self.safe)

    @property
    def caveats(self) -> list[str]:
        """What the answer rests on or leaves out, in sentences: trusted flags, or a picture read in part."""
        return self._subject._caveats(self.options.flags)

    def _qualified(self, text: str) -> str:
        return " ".join([text, *self.caveats])

    def _cells(self, mark: str) -> list[Any]:
        return self._subject._cells(self.rows, mark)

    def _marking(self) -> Marking:
        """A new marking with the verdicts on it."""
        marking = self._subject._marking(self.options.flags, self.options.density is not None)
        marking.mark_proved(self.rows)
        return marking


SystemVerdicts = Verdicts
