"""The view of `explain`."""

from gridproof.core.jobs.explanation import Explanation
from gridproof.core.jobs.witnesses import Witnesses
from gridproof.minesweeper.position import Position
from gridproof.render.terminal import verdicts as proved
from gridproof.render.terminal.samples import LEGEND, layout_glyph
from gridproof.render.terminal.screen import Glyph, Screen, duration
from gridproof.render.terminal.steps import show_steps
from gridproof.support.english import counted
from gridproof.support.rectangles import Cell


def show(screen: Screen, name: str, explanation: Explanation, seconds: float) -> None:
    verdicts, steps, cell = explanation.verdicts, explanation.steps, explanation.cell
    size = proved.show_heading(screen, name, verdicts.position)
    if cell is None:
        focus = min(verdicts.safe or verdicts.mined, default=(0, 0))
        screen.board(size, lambda row, column: proved.glyph(verdicts, row, column), 2, focus)
        screen.legend(proved.legend(verdicts))
    else:
        screen.say()
    show_steps(screen, verdicts, steps, whole=cell is None)
    if cell and explanation.witnesses:
        _show_witnesses(screen, verdicts.position, cell, explanation.witnesses)
    if explanation.text:
        screen.prose(explanation.text)
    if cell is None:
        proved.show_summary(screen, verdicts)
    if steps:
        screen.say(f"That took {counted(len(steps), 'step')}, found in {duration(seconds)}.")
    if not all(step.minimal for step in steps):
        screen.say("Some steps may cite more clues than they need.")
    proved.show_caveats(screen, verdicts, explanation.text)


def _show_witnesses(screen: Screen, position: Position, cell: Cell, witnesses: Witnesses) -> None:
    for words, layout in (("safe", witnesses.safe), ("a mine", witnesses.mined)):

        def glyph(row: int, column: int, layout: frozenset[Cell] = layout) -> Glyph:
            text, style = layout_glyph(position, layout, row, column)
            differs = ((row, column) in witnesses.safe) != ((row, column) in witnesses.mined)
            return (f">{text}", f"{style} reverse") if differs else (text, style)

        screen.say(f"A layout in which {cell} is {words}:", "bold")
        screen.board((position.height, position.width), glyph, 2, cell)
    screen.legend([*LEGEND, ((">", "reverse"), "differs between the two")])
