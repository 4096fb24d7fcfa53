"""The view of `capture`."""

from gridproof.regions.report import Capture
from gridproof.render import kinds
from gridproof.render.summaries import captures
from gridproof.render.terminal.screen import Glyph, Screen, duration, painted

_GLYPHS = {
    "captured": Glyph("*", "bold bright_white on red", "captured, now X"),
    "spared": Glyph("O", "bold green", "spared: reaches the border"),
    "X": Glyph("X", "dim", "was X already"),
}


def show(screen: Screen, name: str, result: Capture, seconds: float) -> None:
    size = len(result.rows), len(result.rows[0]) if result.rows else 0
    screen.heading(name, *size)
    if all(size):
        screen.board(painted(kinds.captured(result), _GLYPHS))
        screen.legend(_GLYPHS.values())
    screen.say(f"{captures(result)}, in {duration(seconds)}.", "bold")
