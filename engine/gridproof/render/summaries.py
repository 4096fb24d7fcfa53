"""Results in a few sentences, for the terminal, the pictures and the web page."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import TYPE_CHECKING, Any

from gridproof.core.jobs.functions import prove
from gridproof.core.proving.verdicts import FlagReport, Verdicts
from gridproof.core.totals import fitting
from gridproof.minesweeper.position import Position
from gridproof.support.english import counted, percent, sentence
from gridproof.support.errors import Conflict

if TYPE_CHECKING:  # they import NumPy
    from gridproof.core.jobs.odds import Odds
    from gridproof.minesweeper.playing.figures import Figures
    from gridproof.minesweeper.playing.reviews import Review
    from gridproof.regions.report import Capture

_SECONDS_FOR_TOTAL = 5
_GRADES = {
    "first": "first click",
    "safe": "safe move",
    "guess": "guess",
    "unresolved": "unresolved move",
    "needless": "needless guess",
    "mine": "proved mine",
}
NO_LAYOUT = "No layout of mines fits."
NOT_MINIMAL = "Fewer clues may do: the search for them was cut short."
MAY_NOT_FIT = "No layout was found before the work stopped, so the verdicts hold only if one fits."


def dimensions(height: int, width: int, *more: str) -> str:
    return ", ".join((counted(height, "row"), counted(width, "column"), *more))


def total(position: Position) -> str:
    return "no total of mines" if position.mines is None else counted(position.mines, "mine")


def undecided(position: Position) -> str:
    """What a cell without a verdict is called. The part of a picture that was left out might settle it."""
    partly = (sight := getattr(position, "sight", None)) and not sight.complete
    return "undecided by what could be read" if partly else "can go either way"


def tally(verdicts: Verdicts) -> str:
    marks = "".join(verdicts.rows)
    kinds = {"S": "safe", "M": "mined", "?": undecided(verdicts.position), "~": "unresolved"}
    shown = "SM?" if not verdicts.message else "SM?~" if "?" in marks else "SM~"
    return ", ".join(f"{marks.count(mark):,} {kinds[mark]}" for mark in shown) + "."


def margin(size: float) -> str:
    """An estimate's margin in percentage points, rounded up.

    >>> margin(0.01234), margin(1e-6)
    ('+/- 1.3', '+/- 0.1')
    """
    return f"+/- {ceil(1000 * size) / 10:g}"


def layouts(odds: "Odds") -> str:
    if odds.log10_layouts is None:
        sizes = () if odds._margins is None else odds._margins[odds._margins > 0].tolist()
        if not sizes:
            return "Estimated, not counted"
        mean, most = margin(sum(sizes) / len(sizes)), margin(max(sizes))
        return f"Estimated, not counted. The 95% margins are {mean} points on average, and {most} at most"
    if odds.layouts is not None or odds.log10_layouts < 9:
        return f"Counted {counted(odds.layouts or round(10**odds.log10_layouts), 'layout')}"
    power, rest = divmod(odds.log10_layouts, 1)
    return f"Counted all layouts, about {min(10**rest, 9.99):.2f} x 10^{power:.0f}"


def flag_report(flags: FlagReport) -> str:
    return "Flags: {:,} confirmed, {:,} wrong, {:,} unproved.".format(*map(len, flags))


def by_total(verdicts: Verdicts) -> str:
    return f"{counted(verdicts.settled_by.total, 'verdict')} took the total of mines."


def loss_of_total(position: Position) -> str | None:
    """What to say of a position that is written without its total, if some verdict may rest on that."""
    verdicts = None if position.mines is None else prove(position, time_limit=_SECONDS_FOR_TOTAL)
    if not (verdicts and (verdicts.uses_count or verdicts.message)):
        return None
    need = "is needed" if verdicts.uses_count else "may be needed"
    return f"the total of {total(position)} {need}, but puzz.link cannot hold it; pass it on with the address"


def grades(counts: Mapping[Any, int]) -> str:
    """
    >>> grades({"mine": 1, "safe": 1200})
    '1,200 safe moves, 1 proved mine'
    """
    return ", ".join(counted(number, _GRADES[grade]) for grade, number in Counter(counts).most_common())


def review_summary(review: "Review") -> list[str]:
    marks = Counter(move.graded.grade for move in review.moves)
    lines = [review.ending, f"{counted(len(review.moves), 'move')}: {grades(marks) or 'none'}."]
    if risks := [move.graded for move in review.moves if move.risk]:
        about = "" if all(each.exact for each in risks) else "about "
        taken = f"all {len(risks):,} risky moves" if risks[1:] else "the one risky move"
        lines.append(f"The chance of surviving {taken} was {about}{percent(review.survival)}.")
    if advised := [move.advised for move in review.moves if move.advised]:
        same = sum(each.same for each in advised)
        lines.append(f"Forced guesses that gridproof would make too: {same:,} of {len(advised):,}.")
    return lines + _figures(review.figures) + ([sentence(review.message)] if review.message else [])


def _figures(figures: "Figures") -> list[str]:
    if figures.efficiency is None:
        return [f"3BV: {figures.bbbv:,}."]
    speed = ". No time was recorded, so there is no 3BV/s."
    if figures.bbbv_per_second is not None:
        speed = f" in {figures.duration:,.2f} s, which is {figures.bbbv_per_second:.2f} 3BV/s."
    caveat = " Wasted clicks may not have been recorded." if figures.duration is None else ""
    return [
        f"3BV: {figures.bbbv_solved:,} of {figures.bbbv:,} solved{speed}",
        f"Efficiency: {figures.efficiency:.0%}, with {counted(figures.clicks, 'click')}.{caveat}",
    ]


def captures(capture: "Capture") -> str:
    return f"Captured {counted(capture.captured, 'cell')} and spared {capture.spared:,}"


def conflict_summary(conflict: Conflict) -> list[str]:
    """The totals that would fit come first, since the reason can be long."""
    remedy = [sentence(fitting(conflict.totals))] if conflict.totals else []
    reason = conflict.text.removesuffix("".join(remedy)).rstrip()
    return [NO_LAYOUT, *remedy, reason, *([] if conflict.minimal else [NOT_MINIMAL])]


def lacks_total(verdicts: Verdicts) -> bool:
    """Whether a total might settle more. It would not be used on a part of a board."""
    position = verdicts.position
    usable = not (position.sight and position.sight.open_edges)
    return usable and position.mines is None and "?" in "".join(verdicts.rows)


def summary(verdicts: Verdicts, odds: "Odds | None" = None) -> list[str]:
    """The tally, then what the result rests on or lacks."""
    lines = [tally(verdicts)]
    if verdicts.flags and any(verdicts.flags):
        lines.append(flag_report(verdicts.flags))
    if odds and odds.grid is not None:
        lines.append(f"{layouts(odds)}.")
    if message := (odds or verdicts).message:
        lines.append(sentence(message))
    if verdicts.uses_count:
        lines.append(by_total(verdicts))
    lines += verdicts.caveats
    if lacks_total(verdicts):
        chances = "there would be chances, and " if odds and odds.grid is None else ""
        lines.append(f"With the total of mines, {chances}more verdicts might follow.")
    if verdicts.consistent is None:
        lines.append(MAY_NOT_FIT)
    return lines
