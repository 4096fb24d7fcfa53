"""What reading yields: an `Entry` for callers, and on the way there a `Table` of cells."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from msgspec import Struct

from gridproof.core.system import System
from gridproof.minesweeper.sight import Sight
from gridproof.support.english import counted
from gridproof.support.errors import BoardError
from gridproof.support.limits import check_size
from gridproof.support.rectangles import Cell

T = TypeVar("T")
Line = tuple[int, str]
"""A line's number, counted from 1, and its text."""


@dataclass(frozen=True)
class Entry(Generic[T]):
    """One board of a source, or the reason why it could not be read.

    `id` and `meta` are JSON values. `notes` say which reading was taken where there was a choice.
    """

    id: Any
    meta: Any = None
    board: T | None = None
    error: str | None = None
    notes: tuple[str, ...] = ()
    _result: Mapping[str, Any] | None = field(default=None, repr=False)
    """For `verify`: the record of an answer in which the board stood."""

    @property
    def doubtful(self) -> tuple[Cell, ...] | None:
        """The cells whose reading is unsure. None unless the board comes from a picture."""
        sight: Sight | None = getattr(self.board, "sight", None)
        return sight.doubtful if sight else None


class Unread(Struct, Generic[T]):  # quicker than a named tuple or a partial to pickle
    """A board that is cut out of its source but not yet parsed, so that a worker can do that. It pickles."""

    reader: Callable[..., Entry[T]]
    arguments: tuple[Any, ...]
    size: int

    def read(self) -> Entry[T]:
        return self.reader(*self.arguments)

    @staticmethod
    def of(entry: Entry[T], size: int = 0) -> "Unread[T]":
        return Unread(copy, (entry,), size)


@dataclass
class Table:
    """Cells as a file spells them, with what else the file said.

    A row is a string of one-character cells or a list of longer ones. `fixed` says that the cells are in the
    engine's own alphabet already; `lines` gives each row's line; `labels` holds any `id` and `meta`.
    `fields` are those that stand beside the board in an object. `sight` is what a picture showed.

    The rest is for the judge. `rivals` are other ways to cut the same text, and `otherwise` is the refusal if
    none can be read. `choices` say what sets this way apart, and `oddity` how rare that is. A `last_resort`
    counts only if no other way can be read. With `blank_zeros`, an empty cell can only be a zero.
    """

    rows: Sequence[Sequence[str]]
    mines: object = None
    fixed: bool = False
    lines: Sequence[int] | None = None
    notes: list[str] = field(default_factory=list)
    labels: dict[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] | None = None
    sight: Sight | None = None
    rivals: Sequence["Table"] = ()
    choices: tuple[str, ...] = ()
    oddity: int = 0
    last_resort: bool = False
    blank_zeros: bool = False
    otherwise: BoardError | None = None
    system: Callable[[int | None], System] | None = None
    """In place of rows: what reads a system, given any total that overrides its own."""


def check_promise(source: str, rows: Sequence[Sequence[str]], height: int | None, width: int | None) -> None:
    """Refuse a board of another size than some part of its file says."""
    check_size(height or 0, width or 0)
    for said, size, noun in ((height, len(rows), "row"), (width, len(rows[0]) if rows else 0, "column")):
        if said not in (None, size):
            raise BoardError(f"{source} promises {counted(said or 0, noun)}, but the board has {size:,}")


def several_boards(evidence: str) -> BoardError:
    """The error for a source with more boards than the one that was expected."""
    return BoardError(f"there seem to be several boards here ({evidence}); give each a file of its own")
