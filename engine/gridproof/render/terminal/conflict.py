"""The view of an inconsistent board."""

from gridproof.minesweeper.position import Position
from gridproof.render import kinds
from gridproof.render.summaries import NO_LAYOUT, NOT_MINIMAL
from gridproof.render.terminal.screen import Glyph, Screen, painted
from gridproof.render.terminal.steps import CELL_WIDTH, CITED, GLYPHS, cited
from gridproof.render.terminal.verdicts import show_heading
from gridproof.support.errors import Conflict

_GLYPHS = GLYPHS | {"F": Glyph("F ", "red")}
_SUSPECT = Glyph("<F>", "bold bright_white on magenta", "flag that may be wrong")


def show(screen: Screen, name: str, position: Position, conflict: Conflict) -> None:
    show_heading(screen, name, position)
    blamed = cited(position, conflict.clues) | dict.fromkeys(conflict.flags, _SUSPECT)
    screen.board(painted(kinds.given(position), _GLYPHS, blamed), conflict.clues, CELL_WIDTH)
    flags = [_SUSPECT] if conflict.flags else []
    screen.legend([CITED._replace(meaning="clue in the conflict"), *flags, GLYPHS["H"]])
    screen.say(NO_LAYOUT, "bold")
    screen.prose(conflict.text)
    if not conflict.minimal:
        screen.say(NOT_MINIMAL)
