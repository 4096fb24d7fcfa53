"""What reading yields: an `Entry` for callers, and on the way there a `Table` of cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from gridproof.minesweeper.sight import Sight
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell

T = TypeVar("T")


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
    _readings: Callable[[], Iterator[tuple[str, T]]] | None = field(default=None, repr=False, compare=False)
    """If its symbols were guessed: the board as read and in other readings, each after its `symbols`."""

    @property
    def doubtful(self) -> tuple[Cell, ...] | None:
        """The cells whose reading is unsure. None unless the board comes from a picture."""
        sight: Sight | None = getattr(self.board, "sight", None)
        return sight and sight.doubtful


class Unread(NamedTuple, Generic[T]):
    """A board that is cut out of its source but not yet parsed, so that a worker can do that. It pickles."""

    read: Callable[[], Entry[T]]
    size: int

    @staticmethod
    def of(entry: Entry[T], size: int = 0) -> "Unread[T]":
        return Unread(partial(_same, entry), size)


def _same(entry: Entry[T]) -> Entry[T]:
    return entry


@dataclass
class Table:
    """Cells as a file spells them, with what else the file said.

    A row is a string of one-character cells or a list of longer ones. `fixed` says that the cells are in the
    engine's own alphabet already; `lines` gives each row's line; `labels` holds any `id` and `meta`.
    `fields` are those that stand beside the board in an object. `sight` is what a picture showed.
    """

    rows: Sequence[Sequence[str]]
    mines: object = None
    fixed: bool = False
    lines: Sequence[int] | None = None
    notes: list[str] = field(default_factory=list)
    labels: dict[str, Any] = field(default_factory=dict)
    fields: Mapping[str, Any] | None = None
    sight: Sight | None = None


def several_boards(evidence: str) -> BoardError:
    """The error for a source with more boards than the one that was expected."""
    return BoardError(
        f"there are several boards here ({evidence}); give each its own file, "
        "or read them as a batch of JSON Lines"
    )
