"""Which look each cell of a result gets."""

from collections.abc import Callable, Collection, Mapping

from gridproof.core.jobs.odds import Odds
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.playing.deals import MINE, Deal
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import Sight
from gridproof.regions.report import Capture
from gridproof.render.pictures.looks import LOOKS, Look, heat
from gridproof.support.rectangles import Cell

Painter = Callable[[Cell], Look]

_VERDICTS = {"S": "safe", "M": "mined", "?": "undecided", "~": "unresolved"}
_CHECKED_FLAGS = {"S": "wrong", "M": "right", "?": "doubt", "~": "doubt"}
_CAPTURES = {"XX": "X", "OO": "spared", "OX": "captured"}  # by a cell's symbol before and after


def given(position: Position) -> Painter:
    return lambda cell: LOOKS[position.rows[cell[0]][cell[1]]]


def with_unused(painter: Painter, sight: Sight) -> Painter:
    """The numbers on an open edge are shown, though only as safe cells did they count."""
    unused = {cell for cell in sight.on_open_edges().difference(sight.doubtful) if sight[cell].isdigit()}
    return lambda cell: LOOKS["unused"]._replace(text=f"({sight[cell]})") if cell in unused else painter(cell)


def proved(verdicts: Verdicts, odds: Odds | None = None) -> Painter:
    chances = odds.grid.tolist() if odds and odds.grid is not None else None

    def look(cell: Cell) -> Look:
        mark, verdict = verdicts.position.rows[cell[0]][cell[1]], verdicts.rows[cell[0]][cell[1]]
        if odds and chances and mark == "H" and verdict in "?~":
            return heat(chances[cell[0]][cell[1]], odds.exact)
        return LOOKS[(_CHECKED_FLAGS if mark == "F" else _VERDICTS).get(verdict, mark)]

    return look


def at_step(verdicts: Verdicts, known: Mapping[Cell, bool], new: Mapping[Cell, bool]) -> Painter:
    """The board when `new` has just been settled, after `known`. Both are true for a mine."""
    trusted = verdicts.options.flags == "trust"

    def look(cell: Cell) -> Look:
        mark = verdicts.position.rows[cell[0]][cell[1]]
        if cell in new:
            return LOOKS["mined" if new[cell] else "safe"]
        if cell in known:
            return LOOKS["M" if known[cell] else "S"]
        return LOOKS["H" if mark == "F" and not trusted else mark]

    return look


def in_layout(position: Position, mines: Collection[Cell]) -> Painter:
    def look(cell: Cell) -> Look:
        mark = position.rows[cell[0]][cell[1]]
        return LOOKS["laid" if cell in mines else mark if mark.isdigit() else "empty"]

    return look


def dealt(deal: Deal) -> Painter:
    return lambda cell: LOOKS["laid" if (number := deal.number(cell)) == MINE else str(number)]


def in_game(game: Game) -> Painter:
    """The mines are shown only once the game is lost."""

    def look(cell: Cell) -> Look:
        mark = game.position.rows[cell[0]][cell[1]]
        if game.deal and game.hit and (cell in game.deal.mines) != (mark == "F"):
            mark = "wrong" if mark == "F" else "laid"
        return LOOKS["hit" if cell == game.hit else mark]

    return look


def captured(capture: Capture) -> Painter:
    return lambda cell: LOOKS[_CAPTURES[capture.before[cell[0]][cell[1]] + capture.rows[cell[0]][cell[1]]]]
