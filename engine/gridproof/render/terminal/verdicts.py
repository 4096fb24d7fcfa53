"""The view of `prove`."""

from collections.abc import Collection
from itertools import starmap

from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.render import kinds, summaries
from gridproof.render.terminal.screen import ZERO, Glyph, Screen, duration, listed, painted

_GIVEN_MINE = Glyph("F", "red", "given as a mine")
GLYPHS = {
    "safe": Glyph("S", "bold black on bright_green", "safe"),
    "mined": Glyph("M", "bold bright_white on red", "mined"),
    "undecided": Glyph("?", "yellow", "can go either way"),
    "unresolved": Glyph("~", "bold magenta", "unresolved"),
    "F": _GIVEN_MINE,
    "M": _GIVEN_MINE,
    "right": Glyph("F", "bold green", "flag, confirmed"),
    "doubt": Glyph("f", "yellow", "flag, unproved"),
    "wrong": Glyph("X", "bold bright_white on magenta", "wrong flag, safe"),
    "S": Glyph("-", "dim", "given as safe"),
    "0": ZERO,
}


def show(screen: Screen, name: str, verdicts: Verdicts, seconds: float) -> None:
    show_heading(screen, name, verdicts.position)
    show_board(screen, verdicts)
    show_summary(screen, verdicts)
    presolve, solver, total = verdicts.settled_by
    screen.say(
        f"Settled {presolve:,} by local rules, {solver:,} by the solver and {total:,} with the total, "
        f"in {duration(seconds)}."
    )
    show_caveats(screen, verdicts)


def show_heading(screen: Screen, name: str, position: Position) -> None:
    screen.heading(name, position.height, position.width, summaries.total(position))


def show_board(screen: Screen, verdicts: Verdicts) -> None:
    screen.board(painted(kinds.proved(verdicts), GLYPHS), verdicts.safe or verdicts.mined)
    screen.legend(legend(verdicts))


def legend(verdicts: Verdicts, without: Collection[str] = ()) -> list[Glyph]:
    """The glyphs for safe and mined, and for the other kinds of cell that the board has."""
    given, found = "".join(verdicts.position.rows), "".join(verdicts.rows)
    used = {"safe", "mined", *starmap(kinds.of_verdict, set(zip(given, found, strict=True)))} - set(without)
    undecided = GLYPHS["undecided"]._replace(meaning=summaries.undecided(verdicts.position))
    glyphs = GLYPHS | {"undecided": undecided}
    return list(dict.fromkeys(glyph for kind, glyph in glyphs.items() if kind in used))


def show_summary(screen: Screen, verdicts: Verdicts) -> None:
    screen.say(summaries.tally(verdicts), "bold")
    confirmed = verdicts.flags.proved if verdicts.flags else frozenset()
    mined = "Mined, and not flagged" if confirmed else "Mined"
    for title, cells in (("Safe", verdicts.safe), (mined, verdicts.mined - confirmed)):
        if cells:
            screen.say(f"{title} (row,column): {listed(cells)}")
    if (flags := verdicts.flags) and any(flags):
        screen.say(summaries.flag_report(flags))
        for title, cells in (("Wrong", flags.wrong), ("Unproved", flags.unproved)):
            if cells:
                screen.say(f"{title} flags: {listed(cells)}")


def show_caveats(screen: Screen, verdicts: Verdicts, said: str | None = None) -> None:
    """What the verdicts rest on, unless that was `said` already."""
    for caveat in verdicts.caveats:
        if caveat not in (said or ""):
            screen.prose(caveat)
    if summaries.lacks_total(verdicts):
        screen.say("With the total (--mines N), more verdicts may follow.")
    if verdicts.consistent is None:
        screen.say(summaries.MAY_NOT_FIT)
