"""A game that has been played: its mines, and what the player saw before each move."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf, nan
from typing import NamedTuple

from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Action, Ending, Input, Minefield
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell

MOST_SEEN = 50_000_000
"""The cells of a board, times its moves."""


class Moment(NamedTuple):
    """A move that opens at least one hidden cell."""

    action: Action
    cell: Cell
    cells: tuple[Cell, ...]
    """Those that it opens itself, and not by way of a zero."""
    seen: tuple[str, ...]
    """The rows before it, with the player's flags."""


@dataclass(frozen=True)
class Replay:
    deal: Deal
    moments: tuple[Moment, ...]
    result: Ending
    end: tuple[str, ...]
    """The rows after the last move."""
    clicks: int
    duration: float | None


def replayed(
    field: Minefield,
    inputs: Iterable[Input],
    *,
    questions: bool = False,
    clock: Callable[[], float] | None = None,
) -> Replay:
    """Play until the game ends. The cells must be on the board.

    With `questions`, a flag turns into a question mark before it goes. A `clock` gives the time of
    the input that was taken last.
    """
    moments: list[Moment] = []
    asked: set[Cell] = set()
    clicks, times = 0, []
    for action, cell in inputs:
        clicks += 1
        if action == "flag" and cell in asked:
            asked.remove(cell)
            continue
        if action == "flag" and questions and field.board[cell] == "F":
            asked.add(cell)
        if cells := field.targets(action, cell):
            moments.append(Moment(action, cell, cells, field.board.rows()))
            check_moves(field.deal.height * field.deal.width, len(moments))
            times.append(clock() if clock else nan)
        field.play(action, cell)
        if field.result:
            break
    duration = lasting(times[-1] - times[0]) if times else None
    return Replay(field.deal, tuple(moments), field.result, field.board.rows(), clicks, duration)


def lasting(seconds: float) -> float | None:
    """To the millisecond, as programs keep it. None for what cannot be the length of a game."""
    return round(seconds, 3) if 0 <= seconds < inf else None


def check_moves(cells: int, moves: int) -> None:
    if cells * moves > MOST_SEEN:
        raise BoardError(f"the game is too long to review: its cells times its moves exceed {MOST_SEEN:,}")
