"""The view of `grade`: the board around a move, and what could be known of it."""

from gridproof.minesweeper.playing.grading import Grade
from gridproof.render import kinds
from gridproof.render.terminal import verdicts as proved
from gridproof.render.terminal.screen import Glyph, Screen, painted
from gridproof.render.terminal.steps import show_steps
from gridproof.support.english import counted

_MOVE = Glyph("@", "bold black on bright_yellow", "the move")


def show(screen: Screen, name: str, graded: Grade, seconds: float, reasons: bool = False) -> None:
    proved.show_heading(screen, name, graded._verdicts.position)
    show_board(screen, graded)
    screen.prose(graded.text)
    if reasons:
        show_reasons(screen, graded)
    proved.show_caveats(screen, graded._verdicts, graded.text)


def show_board(screen: Screen, graded: Grade) -> None:
    glyph = painted(kinds.proved(graded._verdicts), proved.GLYPHS, {graded.cell: _MOVE})
    screen.board(glyph, [graded.cell], hint=False)
    screen.legend([_MOVE, *proved.legend(graded._verdicts)])


def show_reasons(screen: Screen, graded: Grade) -> None:
    if (reasons := graded.reasons).steps:
        after = f", after {counted(reasons.skipped, 'earlier step')}" if reasons.skipped else ""
        screen.say(f"\n{'What was provable instead' if graded.grade == 'needless' else 'Why'}{after}:\n")
        show_steps(screen, graded._verdicts, reasons.steps, reasons.earlier)
