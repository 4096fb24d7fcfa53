"""The view of `sample`."""

from gridproof.render import kinds
from gridproof.render.records import Samples
from gridproof.render.terminal.screen import ZERO, Glyph, Screen, painted

LEGEND = Glyph("*", "bold bright_white on red", "mine"), Glyph("-", "green", "hidden, no mine")
GLYPHS = {"laid": LEGEND[0], "empty": LEGEND[1], "0": ZERO}


def show(screen: Screen, name: str, samples: Samples, seconds: float) -> None:
    position, layouts = samples.position, samples.layouts
    for number, layout in enumerate(layouts, start=1):
        screen.heading(name, position.height, position.width, f"layout {number:,} of {len(layouts):,}")
        screen.board(painted(kinds.in_layout(position, layout), GLYPHS))
    screen.legend(LEGEND)
    for caveat in samples.caveats:
        screen.prose(caveat)
