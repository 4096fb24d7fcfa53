"""The view of one game: a line for each turn, and the board at each guess and at the end."""

from gridproof.minesweeper.playing.commentary import Turn
from gridproof.minesweeper.playing.deals import Deal
from gridproof.render import kinds
from gridproof.render.terminal.screen import ZERO, Glyph, Screen, painted
from gridproof.support.english import counted

_HIDDEN = Glyph("#", "yellow", "hidden")
_GUESS = Glyph("G", "bold black on bright_yellow", "guess")
_MINE = Glyph("*", "red", "mine")
_HIT = Glyph("X", "bold bright_white on magenta", "mine that was hit")
_GLYPHS = {"H": _HIDDEN, "0": ZERO}


def show(screen: Screen, deal: Deal, number: int, turn: Turn, guesses: int) -> None:
    if turn.kind == "opening":
        screen.heading("A game", deal.height, deal.width, counted(len(deal.mines), "mine"))
        screen.legend([_HIDDEN, _GUESS, _MINE, _HIT])
    if turn.kind == "guess":
        glyph = painted(kinds.given(turn.before), _GLYPHS, {turn.cells[0]: _GUESS})
        screen.board(glyph, turn.cells, hint=False)
    screen.prose(f"{number}. {turn.text}")
    if turn.kind == "guess":
        shown = "a mine" if turn.result == "lost" else f"safe, and shows {deal.number(turn.cells[0])}"
        screen.say(f"It is {shown}.", "bold")
    if turn.result:
        mines = dict.fromkeys(deal.mines, _MINE) | dict.fromkeys(deal.mines.intersection(turn.cells), _HIT)
        screen.board(painted(kinds.given(turn.after), _GLYPHS, mines), turn.cells, hint=False)
        screen.say(f"{turn.result.capitalize()}, after {counted(guesses, 'guess')}.", "bold")
