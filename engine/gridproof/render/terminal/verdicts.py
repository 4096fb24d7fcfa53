"""The view of `prove`."""

from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.render import summaries
from gridproof.render.terminal.screen import Glyph, Screen, duration, listed

_LEGEND: dict[str, tuple[Glyph, str]] = {
    "S": (("S", "bold black on bright_green"), "safe"),
    "M": (("M", "bold bright_white on red"), "mined"),
    "?": (("?", "yellow"), "can go either way"),
    "~": (("~", "bold magenta"), "unresolved"),
    "F": (("F", "red"), "given as a mine"),
    "+": (("F", "bold green"), "flag, confirmed"),
    "f": (("f", "yellow"), "flag, unproved"),
    "X": (("X", "bold bright_white on magenta"), "wrong flag, safe"),
    "-": (("-", "dim"), "given as safe"),
    "0": ((".", "dim"), "open, no mine near"),
}
_OF_FLAGS = {"F": "F", "M": "+", "S": "X", "?": "f", "~": "f"}


def show(screen: Screen, name: str, verdicts: Verdicts, seconds: float) -> None:
    size = show_heading(screen, name, verdicts.position)
    focus = min(verdicts.safe or verdicts.mined, default=(0, 0))
    screen.board(size, lambda row, column: glyph(verdicts, row, column), 2, focus)
    screen.legend(legend(verdicts))
    show_summary(screen, verdicts)
    presolve, solver, total = verdicts.settled_by
    screen.say(
        f"Settled {presolve:,} by local rules, {solver:,} by the solver and {total:,} with the total, "
        f"in {duration(seconds)}."
    )
    show_caveats(screen, verdicts)


def show_heading(screen: Screen, name: str, position: Position) -> tuple[int, int]:
    """Name the board, and return its size."""
    screen.heading(name, position.height, position.width, summaries.total(position))
    return position.height, position.width


def glyph(verdicts: Verdicts, row: int, column: int) -> Glyph:
    given, mark = verdicts.position.rows[row][column], verdicts.rows[row][column]
    if mark == ".":
        mark = "-" if given == "S" else given
    elif given == "F":
        mark = _OF_FLAGS[mark]
    return _LEGEND[mark][0] if mark in _LEGEND else (mark, "none")


def legend(verdicts: Verdicts, without: str = "") -> list[tuple[Glyph, str]]:
    """The entries for safe and mined, and for the other marks that the board has."""
    given, found = "".join(verdicts.position.rows), "".join(verdicts.rows)
    marks = {"S", "M", *(mark for mark in "?~F" if mark in found), *("0" if "0" in given else "")}
    if "S" in given:
        marks.add("-")
    marks.update(mark for mark, cells in zip("+Xf", verdicts.flags or (), strict=False) if cells)
    entries = _LEGEND | {"?": (_LEGEND["?"][0], summaries.undecided(verdicts.position))}
    return [entry for mark, entry in entries.items() if mark in marks and mark not in without]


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
