"""The view of `explain`."""

from gridproof.core.jobs.explanation import Explanation
from gridproof.core.jobs.witnesses import Witnesses
from gridproof.minesweeper.position import Position
from gridproof.render import kinds
from gridproof.render.terminal import verdicts as proved
from gridproof.render.terminal.samples import GLYPHS, LEGEND
from gridproof.render.terminal.screen import Glyph, Screen, duration, painted
from gridproof.render.terminal.steps import show_steps
from gridproof.support.english import counted
from gridproof.support.rectangles import Cell


def show(screen: Screen, name: str, explanation: Explanation, seconds: float) -> None:
    verdicts, steps, cell = explanation.verdicts, explanation.steps, explanation.cell
    proved.show_heading(screen, name, verdicts.position)
    if cell is None:
        proved.show_board(screen, verdicts)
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
        plain = painted(kind_of := kinds.in_layout(position, layout), GLYPHS)
        changed = {each: plain(each) for each in witnesses.safe ^ witnesses.mined}
        marked = {each: Glyph(f">{text}", f"{style} reverse") for each, (text, style, _) in changed.items()}
        screen.say(f"A layout in which {cell} is {words}:", "bold")
        screen.board(painted(kind_of, GLYPHS, marked), [cell])
    screen.legend([*LEGEND, Glyph(">", "reverse", "differs between the two")])
