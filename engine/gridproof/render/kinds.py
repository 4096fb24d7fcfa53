"""Which kind of cell stands where in a result. Pictures have a look for each kind, and the terminal a glyph.

A cell of which nothing more is said goes by its own letter or digit.
"""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.support.rectangles import Cell

if TYPE_CHECKING:  # it imports NumPy
    from gridproof.minesweeper.playing.game import Game
    from gridproof.regions.report import Capture

Kinds = Callable[[Cell], str]

_VERDICTS = {"S": "safe", "M": "mined", "?": "undecided", "~": "unresolved"}
_CHECKED_FLAGS = {"S": "wrong", "M": "right", "?": "doubt", "~": "doubt"}
_CAPTURES = {"XX": "X", "OO": "spared", "OX": "captured"}  # by a cell's symbol before and after


def given(position: Position) -> Kinds:
    return lambda cell: position.rows[cell[0]][cell[1]]


def of_verdict(mark: str, verdict: str) -> str:
    return (_CHECKED_FLAGS if mark == "F" else _VERDICTS).get(verdict, mark)


def proved(verdicts: Verdicts) -> Kinds:
    return lambda cell: of_verdict(verdicts.position.rows[cell[0]][cell[1]], verdicts.rows[cell[0]][cell[1]])


def at_step(verdicts: Verdicts, known: Mapping[Cell, bool], new: Mapping[Cell, bool]) -> Kinds:
    """The board when `new` has just been settled, after `known`. Both are true for a mine."""
    trusted = verdicts.options.flags == "trust"

    def kind(cell: Cell) -> str:
        if cell in new:
            return "mined" if new[cell] else "safe"
        if cell in known:
            return "M" if known[cell] else "S"
        mark: str = verdicts.position.rows[cell[0]][cell[1]]
        return "H" if mark == "F" and not trusted else mark

    return kind


def in_layout(position: Position, mines: Collection[Cell]) -> Kinds:
    mark = given(position)
    return lambda cell: "laid" if cell in mines else mark(cell) if mark(cell).isdigit() else "empty"


def in_game(game: "Game") -> Kinds:
    """The mines are shown only once the game is lost."""

    def kind(cell: Cell) -> str:
        mark = game.position.rows[cell[0]][cell[1]]
        if game.deal and game.hit and (cell in game.deal.mines) != (mark == "F"):
            mark = "wrong" if mark == "F" else "laid"
        return "hit" if cell == game.hit else mark

    return kind


def captured(capture: "Capture") -> Kinds:
    return lambda cell: _CAPTURES[capture.before[cell[0]][cell[1]] + capture.rows[cell[0]][cell[1]]]
