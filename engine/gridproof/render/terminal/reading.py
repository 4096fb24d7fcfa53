"""The view of a board as it was read from a picture, which stands before the answer about it."""

from gridproof.formats import Entry
from gridproof.formats.screenshots.notes import doubt
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import Sight
from gridproof.render.terminal.screen import ZERO, Glyph, Screen, painted
from gridproof.render.window import Window
from gridproof.support.arguments import argument

_GLYPHS = {"H": Glyph("H", "dim", "hidden"), "F": Glyph("F", "red", "flag"), "0": ZERO}
_DOUBT = Glyph("!", "bold black on yellow", "before a doubtful cell")
_OPEN = Glyph(":", "magenta", "along an edge where the board may go on")


def show(name: str, entry: Entry[Position]) -> None:
    """All of the board, whatever part of the answer was asked for."""
    assert entry.board
    sight = entry.board.sight
    assert sight
    plain = painted(sight.__getitem__, _GLYPHS)
    signs = dict.fromkeys(cut := sight.on_open_edges(), _OPEN) | dict.fromkeys(sight.doubtful, _DOUBT)
    signed = {cell: Glyph(sign.text + plain(cell).text, sign.style) for cell, sign in signs.items()}
    screen = Screen(Window.parse("all"))
    screen.heading(name, entry.board.height, entry.board.width, "as read from the picture")
    screen.board(painted(sight.__getitem__, _GLYPHS, signed))
    screen.legend([*_GLYPHS.values(), *[_DOUBT] * bool(sight.doubtful), *[_OPEN] * bool(cut)])


def show_doubt(screen: Screen, entry: Entry[Position]) -> None:
    """For after the answer: what was left out of it, and how to put that in."""
    sight: Sight | None = getattr(entry.board, "sight", None)
    if sight is None:
        return
    if sight.doubtful:
        cell = "{},{}".format(*sight.doubtful[0])
        screen.prose(
            f"Check the board: {doubt(sight.doubtful)}. If ({cell}) is as it was read, add "
            f"{argument('confirm', cell)}. If it shows a 2, say, add {argument('confirm', f'{cell}=2')}."
        )
    if sight.open_edges:
        screen.prose(f"If the board ends at each marked edge, add {argument('whole', True)}.")
