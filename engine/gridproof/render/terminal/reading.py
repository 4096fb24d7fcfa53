"""The view of a board as it was read from a picture, which stands before the answer about it."""

from gridproof.formats import Entry
from gridproof.formats.screenshots.notes import doubt
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import Sight
from gridproof.render.terminal.screen import Glyph, Screen
from gridproof.render.window import Window
from gridproof.support.arguments import argument

_GLYPHS: dict[str, Glyph] = {"H": ("H", "dim"), "F": ("F", "red"), "0": (".", "dim")}
_DOUBT, _OPEN = "bold black on yellow", "magenta"


def show(name: str, entry: Entry[Position]) -> None:
    """All of the board, whatever part of the answer was asked for."""
    assert entry.board
    sight = entry.board.sight
    assert sight
    size, doubtful, cut = (entry.board.height, entry.board.width), set(sight.doubtful), sight.on_open_edges()

    def glyph(row: int, column: int) -> Glyph:
        text, style = _GLYPHS.get(sight[row, column], (sight[row, column], "none"))
        if (row, column) in doubtful:
            return f"!{text}", _DOUBT
        return (f":{text}", _OPEN) if (row, column) in cut else (text, style)

    screen = Screen(Window(range(size[0]), range(size[1])))
    screen.heading(name, *size, "as read from the picture")
    screen.board(size, glyph, 2, (0, 0))
    legend = [(_GLYPHS["H"], "hidden"), (_GLYPHS["F"], "flag"), (_GLYPHS["0"], "open, no mine near")]
    legend += [(("!", _DOUBT), "before a doubtful cell")] * bool(doubtful)
    screen.legend(legend + [((":", _OPEN), "along an edge where the board may go on")] * bool(cut))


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
