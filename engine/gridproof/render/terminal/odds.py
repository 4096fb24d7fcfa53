"""The view of `analyze`: a heat map."""

from gridproof.minesweeper.analysis import Analysis
from gridproof.minesweeper.playing.advice import Advice
from gridproof.render import kinds, summaries
from gridproof.render.terminal import verdicts as proved
from gridproof.render.terminal.screen import (
    LISTED_CELLS,
    Glyph,
    Screen,
    duration,
    listed,
    painted,
)
from gridproof.render.terminal.steps import show_steps
from gridproof.support.english import counted, percent, whole_percent
from gridproof.support.rectangles import Cell

# Backgrounds from pale green to red, for chances below each bound. Most chances are below one half.
_HEAT = ((0.05, 157), (0.12, 193), (0.2, 229), (0.3, 222), (0.45, 215), (0.65, 209), (1.0, 203))
_LISTED_LEVELS = 3


def show(screen: Screen, name: str, analysis: Analysis, seconds: float, reasons: bool = False) -> None:
    _show_odds(screen, name, analysis, seconds)
    verdicts = analysis.verdicts
    if reasons:
        screen.say()
        show_steps(screen, verdicts, analysis.steps, whole=True)
    elif (first := analysis.first_reasons).steps:
        screen.say(
            "\nWhat to open or flag now, and why:" if verdicts.safe else "\nWhat to flag now, and why:",
            "bold",
        )
        if first.skipped:
            screen.prose(f"After {counted(first.skipped, 'earlier step')}, which explain --cell shows:")
        screen.say()
        show_steps(screen, verdicts, first.steps, first.earlier)
        told = [step.safe + step.mined for step in first.steps]
        if (verdicts.safe | verdicts.mined).difference(
            *told, verdicts.flags.proved if verdicts.flags else ()
        ):
            screen.prose("For the other verdicts, add --reasons, or use gridproof explain --cell ROW,COLUMN.")
    if guess := analysis.guess:
        lowest = "the safest guess" if analysis.odds.exact else "the safest guess by estimate"
        safe = "proved safe so far" if verdicts.message else "safe"
        nothing = "Nothing else" if any("S" in row for row in verdicts.position.rows) else "Nothing"
        screen.say(f"\n{nothing} is {safe}; {lowest} is {guess.cell}, at {percent(guess.chance)}.", "bold")
        screen.prose(guess.text)
        if advice := analysis.advice:
            _show_advice(screen, advice)


def _show_odds(screen: Screen, name: str, analysis: Analysis, seconds: float) -> None:
    verdicts, odds, grid = analysis.verdicts, analysis.odds, analysis.odds.grid
    if grid is None:
        proved.show(screen, name, verdicts, seconds)
        screen.say(f"There are no odds: {odds.missing}.")
        return
    proved.show_heading(screen, name, verdicts.position)
    sign, plain = "%" if screen.fits(4) else "", painted(kinds.proved(verdicts), proved.GLYPHS)

    def glyph(cell: Cell) -> Glyph:
        return _heat(grid[cell], sign) if verdicts.rows[cell[0]][cell[1]] in "?~" else plain(cell)

    guesses = odds._safest(_LISTED_LEVELS, LISTED_CELLS)
    screen.board(glyph, verdicts.safe or (guesses[0][1] if guesses else ()), 3 + len(sign))
    meaning = f"{'' if sign else '% '}{'chance' if odds.exact else 'ESTIMATED chance'} of a mine"
    others = proved.legend(verdicts, without=("undecided", "unresolved", "doubt"))
    screen.legend([*others, _heat(0.25, sign)._replace(meaning=meaning)])
    proved.show_summary(screen, verdicts)
    if guesses:
        screen.say(
            ("Safest of the rest" if verdicts.safe else "Safest") + (":" if odds.exact else ", by estimate:")
        )
    for chance, cells, number in guesses:
        detail = f" = {odds.fractions[cells[0]]}" if odds.fractions else ""
        if odds.margins is not None:
            detail = f" {summaries.margin(odds.margins[cells[0]])}"
        screen.say(f"  {percent(chance):>6}{detail}  {listed(cells, number)}")
    (screen.say if odds.exact else screen.prose)(f"{summaries.layouts(odds)}, in {duration(seconds)}.")
    if verdicts.uses_count:
        screen.say(summaries.by_total(verdicts))
    proved.show_caveats(screen, verdicts)


def _heat(chance: float, sign: str) -> Glyph:
    """Always two characters, so that it is not taken for a clue, and never 0 or 100."""
    colour = next(colour for bound, colour in _HEAT if chance < bound)
    return Glyph(whole_percent(chance).zfill(2) + sign, f"color(16) on color({colour})")


def _show_advice(screen: Screen, advice: Advice) -> None:
    screen.say(f"\nRecommended move: {advice.moves[0]}", "bold")
    screen.prose(advice.text)
    if advice.options[1:]:
        screen.say("Runners-up:")
    for option in advice.options[1:]:
        line = f"  {option.cell}: {percent(option.chance)} a mine"
        if option.win_chance is not None:
            line += f", wins {percent(option.win_chance)}"
        if option.outlook is not None:
            line += f", survives two moves about {percent(option.outlook)}"
        screen.say(line)
