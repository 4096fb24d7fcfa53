"""What the jobs take: a `System`, or something that becomes one on the way in and views it on the way out."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from gridproof.core.marking import Marking
from gridproof.support.deadlines import Deadline
from gridproof.support.errors import Conflict

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")


class Counted(Protocol):
    """A subject that a kernel has taken straight to its count. It had so many `unknown` cells."""

    counter: Any
    unknown: int

    def rows(self, table: bytes) -> tuple[str, ...]:
        """Its marks, translated by the table."""


class Subject:
    """Results hold their cells in rows: a board's own, or for a system a single row of all its cells."""

    mines: int | None

    def _marking(self, flags: str = "check", weighed: bool = False) -> Marking:
        """A new one. If it is `weighed`, the number of mines matters even without a total."""
        raise NotImplementedError

    def _cells(self, rows: Sequence[str], mark: str) -> list[Any]:
        """The cells that have this mark in rows of verdicts, in order."""
        raise NotImplementedError

    def _cell(self, index: int) -> Any:
        """The cell at a place in the rows, if they were joined."""
        raise NotImplementedError

    def _grid(self, by_place: Any) -> "NDArray[np.float64]":
        """From a number for each place of a marking."""
        raise NotImplementedError

    def _if_quick(self, flags: str, deadline: Deadline, finish: Callable[[Counted], T]) -> T | None:
        """What `finish` makes of the count, if there is a shortcut to that."""
        return None

    def _flags(self) -> list[Any]:
        """The cells that someone believes to be mines."""
        return []

    def _caveats(self, flags: str) -> list[str]:
        """Sentences that must go with every answer."""
        return []

    def _given(self, cell: Any) -> str:
        """What was given of a cell that is not hidden."""
        raise NotImplementedError

    def _blamed(self, conflict: Conflict, without_flags: Marking) -> Conflict:
        """A conflict under trusted flags, with those that may be at fault."""
        return conflict
