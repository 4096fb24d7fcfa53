"""A game that has been played: its mines, and what the player saw before each move."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gridproof.minesweeper.board import Board
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.position import Position
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, block

Action = Literal["click", "chord", "flag"]
Input = tuple[Action, Cell]
"""What a player does. It may change nothing, as a chord with too few flags does."""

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
    result: Literal["won", "lost"] | None


def replayed(
    deal: Deal,
    inputs: Iterable[Input],
    start: Position | None = None,
    *,
    flags_hold: bool = False,
    questions: bool = False,
) -> Replay:
    """Play until the game ends. The cells must be on the board.

    With `flags_hold`, a zero does not open a flagged cell. With `questions`, a flag turns into a question
    mark before it goes.
    """
    board = Board((start or deal.size.blank()).rows, len(deal.mines))
    moments: list[Moment] = []
    asked: set[Cell] = set()
    for action, cell in inputs:
        if action == "flag":
            if cell in asked:
                asked.remove(cell)
            elif board[cell] in "HF":
                asked.update([cell] if questions and board[cell] == "F" else [])
                board.mark([cell], "HF"[board[cell] == "H"])
            continue
        if not (cells := opened_by(board, action, cell)):
            continue
        moments.append(Moment(action, cell, cells, board.rows()))
        check_moves(deal.height * deal.width, len(moments))
        if not deal.mines.isdisjoint(cells):
            return Replay(deal, tuple(moments), "lost")
        places = list(map(board.index, cells))
        while places:
            around = board.around_zeros(board.open(places, deal._number))
            places = [at for at in around if not (flags_hold and board.marks[at] == ord("F"))]
        if board.marks.count(b"H") + board.marks.count(b"F") == len(deal.mines):
            return Replay(deal, tuple(moments), "won")
    return Replay(deal, tuple(moments), None)


def opened_by(board: Board, action: Action, cell: Cell) -> tuple[Cell, ...]:
    """A click opens a hidden cell. A chord opens those around a clue that has as many flags as it shows."""
    if action == "click":
        return (cell,) if board[cell] == "H" else ()
    around = block(cell, board.height, board.width)
    full = board[cell] == str(sum(board[each] == "F" for each in around))
    return tuple(each for each in around if full and board[each] == "H")


def check_moves(cells: int, moves: int) -> None:
    if cells * moves > MOST_SEEN:
        raise BoardError(f"the game is too long to review: its cells times its moves exceed {MOST_SEEN:,}")
