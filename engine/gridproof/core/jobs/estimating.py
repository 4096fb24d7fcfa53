"""Estimated probabilities, by counting one window at a time: block Gibbs sampling.

Start from one layout. Take a window, hold everything outside it, and count the window exactly, together with
the free cells and under the total. That gives each of its cells a chance. Then draw the window's mines anew
from that count, and go on to the next. The layout soon becomes a fair sample, and from then on each window's
chances are right on average. They vary least far from the window's rim, so those weigh the most.

A pass covers every cell, and the estimate is the mean of the passes. How much they differ gives the margins.

A window cannot change what its rim holds in place, such as which way the mines alternate round a long ring.
The passes then agree, and are all wrong. Two things guard against that. The work is shared among chains of
passes that start from unrelated layouts, and what differs between the chains is never averaged away. And one
pass counts each window with its rim let loose: if that moves a cell far more than the passes ever did,
something holds it in place, and its chance is unknown.
"""

from contextlib import suppress
from functools import reduce
from itertools import chain
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from gridproof.core.components_kernel import Components
from gridproof.core.count_sets import add, runs, span
from gridproof.core.counting.cache import QUICK_MEGABYTES, Loan
from gridproof.core.counting.circuits import Circuits, Effort
from gridproof.core.counting.draws import Drawer
from gridproof.core.counting.weighing import weigh
from gridproof.core.marking import GIVEN_MINE, MINE, SAFE, UNKNOWN, Marking, Sum, packed
from gridproof.core.proving.options import resolve
from gridproof.core.proving.part import parts_of
from gridproof.core.proving.windows import Windows
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline, Unfinished

MEGABYTES = QUICK_MEGABYTES
"""What an estimate takes for counting, whatever the memory limit."""

_WORK = 420_000  # for an estimate, in cells of windows. It is not time, so that a seed gives one result.
_STEPS_A_CELL = 40  # so many of the counter's edges count as one cell
_CHAINS = 4  # fewer, if the work is not enough for so many of a useful length
_LEAST_PASSES, _USEFUL_PASSES, _MOST_PASSES = 3, 8, 50  # in a chain
_LARGEST, _SMALLEST = 150, 4  # constraints in a window
_EFFORT = Effort(1000, 60_000)
_COVERED = 0.4  # the weight that a cell has to get in a pass
_OFF_THE_ENDS = 1e-6  # an estimate stays this far from 0 and from 1
_LEAST_MARGIN = 0.001

_Floats = NDArray[np.float64]


def estimate(
    marking: Marking, density: float | None, seed: int, deadline: Deadline
) -> tuple[_Floats, _Floats]:
    """For each cell of the marking, its chance of a mine and the half-width of its 95% interval.

    A cell that the time did not reach gets the mean chance, with a margin that covers everything.
    """
    marks = np.frombuffer(marking.marks, np.uint8)
    unknown = marks == UNKNOWN
    chains: list[list[_Floats]] = []
    loose, random, work = np.full(len(marks), np.nan), Random(seed), 0
    with suppress(Unfinished, MemoryError):
        while len(chains) < _CHAINS and work < _WORK:
            chains.append([])
            sampler = _Sampler(marking.fork(), density, random, deadline)
            work += sampler.run(chains[-1], _WORK - work, None if work else loose)
    left = min(max(marking.left(), 0), marking.unknown()) if density is None else None
    mean = density or (left or 0) / max(marking.unknown(), 1)
    passes = [[each[unknown] for each in chain] for chain in chains if chain]
    chances, margins = _summed_up(passes, loose[unknown], np.full(marking.unknown(), mean))
    for _ in range(8 if left is not None else 0):  # what is missing goes to the cells that are least sure
        share = chances * (1 - chances) * margins
        chances = (chances + (left - chances.sum()) * share / (share.sum() or 1)).clip(
            _OFF_THE_ENDS, 1 - _OFF_THE_ENDS
        )
    known = np.select([np.isin(marks, (MINE, GIVEN_MINE)), marks == SAFE], [1.0, 0.0], np.nan)
    result = known, known * 0
    result[0][unknown], result[1][unknown] = chances, np.minimum(margins, np.maximum(chances, 1 - chances))
    return result


def _summed_up(chains: list[list[_Floats]], loose: _Floats, fallback: _Floats) -> tuple[_Floats, _Floats]:
    """A chain's first pass began from a layout that was no fair sample, so it only stands in for others."""
    size = len(fallback) or 1
    kept = [
        np.ma.masked_invalid(np.reshape(each[1 + len(each) // 10 :], (-1, size))) for each in chains or [[]]
    ]
    values = np.ma.masked_invalid(np.concatenate([each.data for each in kept]))
    number = values.count(axis=0)
    first = np.where(np.isnan(chains[0][0]), fallback, chains[0][0]) if chains else fallback
    chances = np.where(number, values.sum(axis=0).filled(0) / np.maximum(number, 1), first)
    numbers = np.array([each.count(axis=0) for each in kept])
    means = np.array([each.sum(axis=0).filled(0) for each in kept]) / np.maximum(numbers, 1)
    between = (numbers * (means - chances) ** 2).sum(axis=0)
    squares = sum(((each - mean) ** 2).sum(axis=0).filled(0) for each, mean in zip(kept, means, strict=True))
    started = (numbers > 0).sum(axis=0)
    within = squares / np.maximum(number - started, 1)
    spread = np.sqrt((squares + between) / np.maximum(number - 1, 1))
    # A few passes can agree by chance, and each starts where the last one ended. So the spread of all cells
    # is added to a cell's own, and the passes count as fewer than they are.
    usual = np.sqrt(np.mean(spread**2)) if len(spread) else 0
    margins = (2.4 * spread + usual / 2) / np.sqrt(np.maximum(number, 1)) + _LEAST_MARGIN
    # Chains that differ by far more than their passes do have not mixed, and nothing says how to weigh them.
    apart = between > 10 * (started - 1) * (within + (usual / 2) ** 2) + _LEAST_MARGIN**2
    margins += apart * np.where(numbers, abs(means - chances), 0).max(axis=0, initial=0)
    held = ~(abs(chances - loose) <= 4 * spread + usual + _LEAST_MARGIN)  # or no loose window has reached it
    known = (number > started) & (chances > 0) & (chances < 1) & ~held
    return chances.clip(_OFF_THE_ENDS, 1 - _OFF_THE_ENDS), np.where(known, margins, 1)


class _Sampler:
    """One chain."""

    def __init__(self, marking: Marking, density: float | None, random: Random, deadline: Deadline) -> None:
        self._marking, self._density, self._deadline = marking, density, deadline
        self._random = random
        frontier = read_clues(marking, presolve=True)
        windows = Windows(marking, frontier, resolve(), deadline, self._random.getrandbits(32))
        windows.find_layout()
        self._layout = np.frombuffer(windows.layout, np.uint8)
        self._components = Components(frontier)
        self._cells = [at for part in parts_of(frontier, len(marking.marks)) for at in part.cells]
        self._free = sorted(set(marking.places("H")).difference(self._cells))
        self._outside = 0 if marking.mines is None else marking.left() - int(self._layout[self._cells].sum())
        """The mines that the total leaves for the free cells. They may be too many or too few at first."""
        self._size, self._work = float(_LARGEST), 0

    def run(self, passes: list[_Floats], work: int, loose: _Floats | None) -> int:
        """Append each pass: a chance for each cell, or NaN. One that is cut short is appended too.

        It takes its share of the `work` that is left, and returns how much that was. After the first fair
        pass it fills in `loose`, if that is given.
        """
        with Loan(self._marking, MEGABYTES) as circuits:
            while self._goes_on(len(passes), work):
                fair = self._density is not None or 0 <= self._outside <= len(self._free)
                if not fair:
                    passes.clear()
                passes.append(np.full(len(self._layout), np.nan))
                self._pass(circuits, passes[-1], hold=True)
                if fair and loose is not None:
                    size = self._size
                    self._pass(circuits, loose, hold=False)
                    self._size, loose = size, None
                if not fair and self._work > work:
                    break
        return self._work

    def _pass(self, circuits: Circuits, chances: _Floats, hold: bool) -> None:
        sums, weights = self._layout.astype(np.float64), np.ones(len(self._layout))
        sums[self._cells] = weights[self._cells] = 0
        free: list[float] = []
        try:
            self._cover(circuits, sums, weights, free, hold)
        finally:
            chances[:] = sums / np.where(weights, weights, np.nan)
            chances[self._free] = fmean(free) if free else np.nan

    def _goes_on(self, passes: int, work: int) -> bool:
        if passes < _LEAST_PASSES or passes >= _MOST_PASSES or self._work >= work:
            return passes < _LEAST_PASSES
        room_for_another = work - self._work > _USEFUL_PASSES * self._work / passes
        return passes < _USEFUL_PASSES or self._work < _WORK / _CHAINS or not room_for_another

    def _cover(
        self, circuits: Circuits, sums: _Floats, weights: _Floats, free: list[float], hold: bool
    ) -> None:
        self._random.shuffle(self._cells)
        weight_of = weights.data
        centres = (at for at in self._cells if weight_of[at] < _COVERED)
        for centre in chain(centres, [] if self._cells else [0]):
            while True:
                self._deadline.check()
                others = (
                    self._cells[self._random.randrange(len(self._cells))] for _ in self._cells[:_LARGEST]
                )
                window = self._components.window(chain([centre], centres, others), int(self._size))
                (cells, clues, _), rim, whole = window
                counted = self._count(circuits, cells, clues, rim if hold else None)
                if counted or self._size <= _SMALLEST:
                    break
                self._size = max(self._size * 0.8, _SMALLEST)
            self._size = min(self._size * 1.01, _LARGEST)
            if counted:
                cut = len(cells) - whole
                weight = np.concatenate(
                    [np.ones(whole), (np.arange(cut, 0, -1) / cut) ** 2 if rim else np.ones(cut)]
                )
                weight[np.array(rim, int) - 1] = 0
                sums[cells] += weight * counted[0]
                weights[cells] += weight
                free.append(counted[1])

    def _count(
        self, circuits: Circuits, cells: list[int], clues: list[Sum], rim: list[int] | None
    ) -> tuple[_Floats, float] | None:
        """A window's chances and a free cell's, if it can be counted. With a `rim` held, it is drawn anew."""
        before, marks = self._layout[cells], bytearray(b"." + b"H" * len(cells))
        for variable in rim or ():
            marks[variable] = MINE if before[variable - 1] else SAFE
        window = Marking(marks, packed(clues), self._outside + int(before.sum()))
        counted = circuits.count(window, self._deadline.check, _EFFORT)
        self._work += len(cells) + circuits.tables.first_edge[circuits.tables.nodes] // _STEPS_A_CELL
        if not counted:
            self._work += _EFFORT.steps // _STEPS_A_CELL
            return None
        loose = circuits.boxes.free_cells()
        circuits.free += len(self._free)
        if self._density is None and not 0 <= self._outside <= len(self._free):
            circuits.left = _nearest_total(circuits)
        weighed = weigh(circuits, self._density, self._deadline.check)
        chances = np.frombuffer(circuits.boxes.chances(weighed.free_chance))[1:]
        if rim is None:
            return chances, weighed.free_chance
        drawer = Drawer(circuits, self._density, self._random)
        counts = drawer.counts()
        spare, room = (counts.pop(), circuits.free) if self._density is None else (self._density, 1)
        after = np.frombuffer(marks, np.uint8) == MINE
        after[drawer.cells(counts)] = True
        for variable in loose:
            after[variable] = self._random.random() < spare / room
            if self._density is None:
                spare, room = spare - after[variable], room - 1
        self._layout[cells] = after[1:]
        self._outside += int(before.sum()) - int(after.sum())
        return chances, weighed.free_chance


def _nearest_total(circuits: Circuits) -> int:
    """Of the numbers of mines that the counted window can hold, the nearest to what is left for it."""
    counts = reduce(
        add, map(circuits.counter.possible_counts, range(len(circuits.roots))), span(0, circuits.free)
    )
    nearest = (min(max(circuits.left, run[0]), run[-1]) for run in runs(counts))
    return min(nearest, key=lambda mines: abs(mines - circuits.left))
