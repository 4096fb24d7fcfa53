"""The deductions that lead to the verdicts, the easiest that is at hand each time.

That is one clue, then two, then the smallest minimal set that is found, and the total only when the clues
show nothing more. Each fact of a deduction needs all of its clues, so any part of it is minimal too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from gridproof.core.explaining.clues import Facts, cells_of, one_clue_rule, two_clue_rule
from gridproof.core.explaining.cores import minimal_core
from gridproof.core.explaining.knowledge import Deduction, Knowledge
from gridproof.core.explaining.tallies import Tallies
from gridproof.support.deadlines import Deadline, Unfinished

_FEWEST = 3  # clues in a reason, once the rules are spent
_WORK_A_STEP = 100_000  # after this, the smallest reason so far is taken
_MOST_TO_SHRINK = 1000  # open clues. With more, each step with the total would cite hundreds.


def deduce(
    start: Knowledge, goals: Facts, uses_count: bool, tallies: Tallies, deadline: Deadline, focus: int | None
) -> Iterator[Deduction]:
    """Deductions until the verdicts in `goals` are reached, or the one at `focus`. Raises `Unfinished`."""
    search = _Search(start, goals, uses_count, tallies, deadline, focus)
    while search.pending if focus is None else focus in search.pending:
        deadline.check()
        deduction = search.from_one() or search.from_two() or search.from_several() or search.from_total()
        yield deduction
        search.accept(deduction)


class _Search:
    def __init__(
        self,
        start: Knowledge,
        goals: Facts,
        uses_count: bool,
        tallies: Tallies,
        deadline: Deadline,
        focus: int | None,
    ) -> None:
        self._known = start.fork()
        self._tallies, self._deadline, self._focus = tallies, deadline, focus
        self.pending = dict(goals)
        self._singles = sorted(self._known.places_around(self.pending))  # a heap, like `_pairs`
        self._unpaired = set(self._singles)
        self._pairs: list[tuple[int, int, int]] = []
        # What the clues show without the total; None when that has to be proved afresh.
        self._provable: Facts | None = None if uses_count else dict(self.pending)
        self._reasons: dict[int, tuple[int, ...]] = {}
        self._unasked = sorted(self.pending)  # a heap of the cells that may have no reason
        self._by_length: list[tuple[int, int]] = []  # and one of those that may have one
        self._spare: set[int] = set()  # the cells whose reasons may cite more than they need
        self._work = 0
        self._cited_for: defaultdict[int, list[int]] = defaultdict(list)

    def accept(self, deduction: Deduction) -> None:
        for cell, mined in deduction.facts.items():
            if self.pending.pop(cell, None) != mined:
                raise Unfinished(f"a step for {self._known.words.cell(cell)} is not borne out by the prover")
            self._reasons.pop(cell, None)
            if self._provable:
                self._provable.pop(cell, None)
        for at in self._known.settle(deduction.facts):
            heappush(self._singles, at)
            self._unpaired.add(at)
            for cell in self._cited_for.pop(at, ()):
                if self._reasons.pop(cell, None) is not None:
                    heappush(self._unasked, cell)
        if deduction.uses_count:
            self._provable = None

    def from_one(self) -> Deduction | None:
        while self._singles:
            at = heappop(self._singles)
            if facts := one_clue_rule(self._known.clue(at)):
                return Deduction((at,), facts)
        return None

    def from_two(self) -> Deduction | None:
        clue = self._known.clue
        for one in map(clue, self._unpaired):
            for other in map(clue, self._known.places_around(one.cells)):
                for more, less in ((one, other), (other, one)):
                    if two_clue_rule(more, less):
                        heappush(self._pairs, (len(more.cells | less.cells), more.at, less.at))
        self._unpaired.clear()
        while self._pairs:
            _, first, second = heappop(self._pairs)
            if facts := two_clue_rule(clue(first), clue(second)):
                return Deduction((first, second), facts)
        return None

    def from_several(self) -> Deduction | None:
        if self._provable is None:
            proved = self._known.proved_by_clues(self._deadline)
            self._provable = {cell: mined for cell, mined in proved.items() if cell in self.pending}
            self._unasked = sorted(self._provable)
        cells: Iterable[int] = self._candidates()
        if self._focus is not None and self._focus in self._provable:
            near = cells_of([self._known.clue(at) for at in self._reason(self._focus)])
            cells = [self._focus, *sorted(near & self._provable.keys())]
        best, self._work = None, 0
        for cell in cells:
            if best is None or len(self._reason(cell)) < len(self._reason(best)):
                best = cell
            if len(self._reason(best)) <= _FEWEST or self._work > _WORK_A_STEP:
                break
        if best is None:
            return None
        return Deduction(self._reason(best), {best: self._provable[best]}, False, best not in self._spare)

    def from_total(self) -> Deduction:
        known, clues = self._known, self._known.open_clues()
        if self._tallies.work <= 0 or len(clues) > _MOST_TO_SHRINK:
            return Deduction(tuple(clue.at for clue in clues), dict(self.pending), True, not clues)
        # A cell that touches few clues may well lie outside those that account for the total.
        cell = min(self.pending, key=lambda cell: (len(known.places_around([cell])), cell))
        mined = self.pending[cell]
        places, minimal = self._tallies.shrink(clues, {cell: not mined}, known.left, known.unknown)
        # Cells that touch just the same of these clues are interchangeable, so they share the verdict.
        cited = set(places)
        own = known.part_in(cited, cell)
        alike = [other for other in self.pending if known.part_in(cited, other) == own]
        return Deduction(tuple(places), dict.fromkeys(alike, mined), True, minimal)

    def _candidates(self) -> Iterator[int]:
        """The cell with the shortest reason that still stands, and then those that have none."""
        while self._by_length:
            length, cell = self._by_length[0]
            if cell in self._reasons and len(self._reasons[cell]) == length:
                yield cell
                break
            heappop(self._by_length)
        while self._unasked:
            if (cell := heappop(self._unasked)) in self.pending:
                yield cell

    def _reason(self, cell: int) -> tuple[int, ...]:
        if cell not in self._reasons:
            core = minimal_core(self._known.near_cell(cell), {cell: not self.pending[cell]}, self._deadline)
            if core is None:
                raise Unfinished(f"no reason was found for the verdict on {self._known.words.cell(cell)}")
            self._reasons[cell], self._work = (
                tuple(sorted(clue.at for clue in core.clues)),
                self._work + core.work,
            )
            heappush(self._by_length, (len(core.clues), cell))
            (self._spare.discard if core.minimal else self._spare.add)(cell)
            for clue in core.clues:
                self._cited_for[clue.at].append(cell)
        return self._reasons[cell]
