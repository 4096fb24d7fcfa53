"""The view of `grade`: the board around a move, and what could be known of it."""

from gridproof.minesweeper.playing.grading import Grade
from gridproof.render.terminal import verdicts as proved
from gridproof.render.terminal.screen import Glyph, Screen
from gridproof.render.terminal.steps import show_steps
from gridproof.support.english import counted

MOVE: Glyph = ("@", "bold black on bright_yellow")


def show(screen: Screen, name: str, graded: Grade, seconds: float, reasons: bool = False) -> None:
    proved.show_heading(screen, name, graded._verdicts.position)
    show_board(screen, graded)
    screen.prose(graded.text)
    if reasons:
        show_reasons(screen, graded)
    proved.show_caveats(screen, graded._verdicts, graded.text)


def show_board(screen: Screen, graded: Grade) -> None:
    verdicts = graded._verdicts

    def glyph(row: int, column: int) -> Glyph:
        return MOVE if (row, column) == graded.cell else proved.glyph(verdicts, row, column)

    screen.board((verdicts.position.height, verdicts.position.width), glyph, 2, graded.cell, hint=False)
    screen.legend([(MOVE, "the move"), *proved.legend(verdicts)])


def show_reasons(screen: Screen, graded: Grade) -> None:
    if (reasons := graded.reasons).steps:
        after = f", after {counted(reasons.skipped, 'earlier step')}" if reasons.skipped else ""
        screen.say(f"\n{'What was provable instead' if graded.grade == 'needless' else 'Why'}{after}:\n")
        show_steps(screen, graded._verdicts, reasons.steps, reasons.earlier)
