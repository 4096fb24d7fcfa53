"""Where an undecided cell's chance comes from, in words."""

from dataclasses import dataclass
from math import fsum
from typing import Any

from gridproof.core.counting.circuits import Circuits
from gridproof.core.counting.fractions import count_exactly
from gridproof.core.counting.weighing import Weighed
from gridproof.core.jobs.counter import count_or_fail
from gridproof.core.marking import Marking
from gridproof.core.proving.options import Options
from gridproof.support.deadlines import Deadline
from gridproof.support.english import counted, joined, percent, sentence

_MOST_CELLS = 60  # of a component whose layouts are listed; with more, the numbers say nothing to a reader
_MOST_COUNTS = 5


@dataclass(frozen=True)
class Guess:
    """An undecided cell, its chance of being a mine, and the reason for that chance."""

    cell: Any
    chance: float
    text: str


def trace_chance(marking: Marking, at: int, counting: Options, deadline: Deadline) -> Guess:
    """For a marking with its verdicts on it, and a total or a density. Raises `Unfinished`."""

    def finish(circuits: Circuits, weighed: Weighed) -> Guess:
        if marking.shadows:  # which the sums below would count
            chance = circuits.boxes.chances(weighed.free_chance)[at]
            return Guess(marking.cell(at), chance, f"Over all layouts, it is a mine in {percent(chance)}.")
        for component in range(len(circuits.roots)):
            for box in circuits.box_range(component):
                if at in circuits.box_cells(box):
                    text = _near_clues(circuits, component, box, cell, counting.density, deadline)
                    return Guess(marking.cell(at), circuits.boxes.chance[box], text)
        return Guess(
            marking.cell(at), weighed.free_chance, _away_from_clues(circuits, weighed, cell, counting.density)
        )

    cell = marking.cell_name(at)
    return count_or_fail(marking, counting, deadline, finish)


def _away_from_clues(circuits: Circuits, weighed: Weighed, cell: str, density: float | None) -> str:
    chance, marking, noun = percent(weighed.free_chance), circuits.marking, circuits.marking.noun
    if marking.mines is None:
        basis = "the density, " if density else ""
        return f"No {noun} touches {cell}, so its chance of a mine is {basis}{chance}."
    free, left = circuits.free, circuits.left
    text = (
        f"No {noun} touches {cell}. {counted(left, 'mine')} {'is' if left == 1 else 'are'} still to be found"
    )
    share = weighed.free_chance * free
    if circuits.roots:
        text += f", and the cells next to {noun}s hold {_figure(left - share)} on average"
    return (
        f"{text}. That leaves {_figure(share)} for the {counted(free, 'cell')} away from {noun}s, which "
        f"are all alike: {_figure(share)} / {free:,} = {chance}."
    )


def _near_clues(
    circuits: Circuits, component: int, box: int, cell: str, density: float | None, deadline: Deadline
) -> str:
    boxes, totals, marking = circuits.boxes, circuits.totals, circuits.marking
    chance, size = percent(boxes.chance[box]), len(circuits.boxes.cells_of(component))
    clues = boxes.first_clue[component + 1] - boxes.first_clue[component]
    tied = f"tied together by {counted(clues, marking.noun)}"
    text = sentence(f"{cell} is one of {size:,} undecided cells that are {tied}")
    basis = f"the ways to place the other mines on the rest of the {marking.whole}"
    if marking.mines is None:
        basis = "the density" if density else "their number"
    if size > _MOST_CELLS:
        weighted = f", each weighted by {basis}" if density or marking.mines is not None else ""
        return f"{text} Over all their layouts{weighted}, it is a mine in {chance}."
    counts = count_exactly(circuits, component, deadline.check)
    mines, alike = counts.mines[box - boxes.first_box[component]], len(circuits.box_cells(box))
    masses = list(totals.mass[totals.first_count[component] : totals.first_count[component + 1]])
    weights = [mass / fsum(masses) for mass in masses]
    live = [index for index, mass in enumerate(masses) if mass]
    if len(live) == 1:
        (only,) = live
        share = sentence(f"{cell} is a mine in {mines[only] // alike:,} of those: {chance}")
        return (
            f"{text} They hold {counted(counts.least + only, 'mine')}, in one of {counts.layouts[only]:,} "
            f"equally likely ways. {share}"
        )
    shown = sorted(sorted(live, key=weights.__getitem__)[-_MOST_COUNTS:])
    ways = [
        f"{counted(counts.least + index, 'mine')} in {counted(counts.layouts[index], 'way')} "
        f"({mines[index] // alike or 'none'} with a mine on {'it' if index != shown[0] else cell})"
        for index in shown
    ]
    terms = [
        f"{percent(weights[index])} x {mines[index] // alike}/{counts.layouts[index]}" for index in shown
    ]
    rarer = " + a little from rarer counts" if len(live) > len(shown) else ""
    likely = joined([percent(weights[index]) for index in shown], _MOST_COUNTS, "")
    return (
        f"{text} They can hold {', or '.join(ways)}. "
        f"{sentence(f'weighted by {basis}, these counts have chances of {likely}')} "
        f"That makes {' + '.join(terms)}{rarer} = {chance}."
    )


def _figure(number: float) -> str:
    return f"{number:.2g}" if 0 < number < 0.1 else f"{abs(number):,.2f}".rstrip("0").rstrip(".")
