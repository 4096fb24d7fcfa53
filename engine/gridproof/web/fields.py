"""The fields of each request. Nothing here takes a path, or the name of a file to import."""

from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from gridproof.minesweeper.playing.minefield import Action
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import EDGES, Edge, Sight
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.rectangles import check_rectangle, checked_cell

T = TypeVar("T")

MOST_CELLS = 250_000


class Rows(Struct, kw_only=True):
    rows: list[str]

    def __post_init__(self) -> None:
        check_rows(self.rows)


class BoardRequest(Rows, kw_only=True):
    """A position, or a board of regions. The engine checks the total and the flags.

    The rows of a picture are those that were seen, whatever is `doubtful` or lies along `open_edges`.
    """

    mines: Any = None
    flags: str | None = None
    doubtful: tuple[tuple[int, int], ...] = ()
    open_edges: tuple[Edge, ...] = ()

    def position(self) -> Position:
        """Only what is beyond doubt."""
        seen = Position(self.rows, self.mines)
        doubtful = {checked_cell(cell, seen.height, seen.width) for cell in self.doubtful}
        edges = tuple(edge for edge in EDGES if edge in self.open_edges)
        sight = Sight(seen.rows, tuple(sorted(doubtful)), edges)
        return seen if sight.complete else Position.from_sight(sight, seen.mines)

    def flag_mode(self) -> str:
        return self.flags or "check"


class CellRequest(BoardRequest):
    cell: Any = None


class Download(BoardRequest):
    format: str
    kind: str | None = None


class GameState(Rows):
    mines: int
    seed: int
    rule: Literal["classic", "modern"]
    no_guess: bool
    layout: list[str] | None = None
    hit: Any = None
    difficulty: str | None = None
    moves: list[tuple[Action, tuple[int, int]]] = msgspec.field(default_factory=list)


class PlayRequest(Struct):
    """`start` takes a `board` and the four fields after it. Every other action takes a `game`."""

    action: Literal["start", "open", "flag", "hint", "step", "sweep", "save"]
    game: GameState | None = None
    cell: Any = None
    board: str | None = None
    seed: int | None = None
    rule: str | None = None
    no_guess: bool | None = None
    difficulty: str | None = None


def decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise OptionError(str(error)) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise OptionError("the request must be a JSON object") from None


def check_rows(rows: list[str]) -> None:
    check_rectangle(rows)
    check_fits(len(rows), len(rows[0]) if rows else 0)


def check_fits(height: int, width: int) -> None:
    """Refuse a board that the page cannot show."""
    if height * width > MOST_CELLS:
        raise BoardError(
            f"the board has {height * width:,} cells; the page takes {MOST_CELLS:,}, and the command more"
        )
