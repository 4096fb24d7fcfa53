"""Verdicts from a count: a cell is safe if no layout has a mine there. The kernels keep a zero exact."""

from gridproof.core.counting.cache import Loan
from gridproof.core.counting.circuits import Effort
from gridproof.core.counting.circuits_kernel import Counter
from gridproof.core.marking import MINE, UNKNOWN, Marking
from gridproof.core.rules_kernel import Frontier
from gridproof.core.totals import share_out, total_clash
from gridproof.support.deadlines import Check

Forced = dict[int, bool]
"""For some cells, whether each is a mine."""


def forced_by_count(
    marking: Marking, effort: Effort, megabytes: float, check: Check
) -> tuple[Forced, Forced] | None:
    """As `forced`, for a marking. None if it takes more than the effort or the memory."""
    check()
    with Loan(copy := marking.fork(), megabytes) as circuits:
        if not circuits.count(copy, check, effort):
            return None
        alone, by_total = forced(circuits.counter, marking.mines, check)
    if copy.marks != marking.marks:  # the rules had more to find
        alone |= {at: copy.marks[at] == MINE for at in copy.places("MS") if marking.marks[at] == UNKNOWN}
    return alone, by_total


def forced(counter: Counter, mines: int | None, check: Check) -> tuple[Forced, Forced]:
    """The cells that the constraints force, and those that it takes the total to force. Raises `Clash`."""
    forecast = counter.forecast(mines, check) if 0 <= (mines or 0) < 1 << 30 else None
    if forecast is None:
        assert mines is not None
        return _by_sets_of_counts(counter, mines, check)
    alone, by_total = forecast
    if by_total is not None and (chance := counter.totals.free_chance) in (0, 1):
        by_total |= dict.fromkeys(counter.boxes.free_cells(), chance == 1)
    return alone, by_total or {}


def _by_sets_of_counts(counter: Counter, mines: int, check: Check) -> tuple[Forced, Forced]:
    """For a total that floats cannot weigh. It only matters which counts are possible, so integers do."""
    frontier, boxes, totals = counter.frontier, counter.boxes, counter.totals
    choices = [counter.possible_counts(component) for component in range(counter.components)]
    free, left = frontier.unknown - boxes.touched, mines - frontier.mines
    if not (shares := share_out(choices, free, left)).feasible:
        raise total_clash(choices, free, left)
    counter.share_evenly(check)
    alone = boxes.certain()
    for component, (own, allowed) in enumerate(zip(choices, shares.allowed, strict=True)):
        start, counts = totals.first_count[component], (own & allowed) >> totals.least[component]
        for index in range(totals.first_count[component + 1] - start):
            totals.mass[start + index] = counts >> index & 1
    counter.share(check)
    by_total = {at: mined for at, mined in boxes.certain().items() if at not in alone}
    if not (shares.free_mine and shares.free_safe):
        by_total |= dict.fromkeys(boxes.free_cells(), shares.free_mine)
    return alone, by_total


def settle(frontier: Frontier, cells: Forced) -> None:
    frontier.settle(
        list(cells), [-number if mined else number for number, mined in enumerate(cells.values(), 1)]
    )
