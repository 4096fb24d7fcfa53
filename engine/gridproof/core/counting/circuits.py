"""The components of one system at a time, each turned into a circuit and counted by its mines.

`count` takes a marking through the `Counter`, and adds what that leaves out: careful plans, more memory, and
circuits that are remembered.
"""

from operator import sub
from typing import Any, NamedTuple

from gridproof.core.counting.annealing_kernel import Tree
from gridproof.core.counting.circuits_kernel import Counter
from gridproof.core.counting.ordering_kernel import Ordering
from gridproof.core.marking import Clash, Marking
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Check

# Up to this size, joining the boxes in turn costs less than finding a better order would.
_SWEEP_BOXES, _SWEEP_SLOTS = 60, 7
# The work that a plan may take, for each step of the count. An order then takes at most about as long as the
# effort allows, and annealing a third as long as the count would. Past the most work, there is little hope.
_ORDERING_WORK, _ANNEALING_WORK, _MOST_WORK = 10, 3, 150_000_000
# A small effort goes without annealing, whose estimates are far too high where constraints overlap much.
_PLAIN_STEPS = 500_000
_SWEEPS, _SPARE_SLOTS = (4, 16, 64, 256, 1024, 4096), 4
# A plan that keeps more constraints open at once is hopeless, unless boxes are few or each is in very many.
_WIDEST, _WIDEST_A_LINK = 64, 8
_FIRST_MEGABYTES, _GROWTH = 16, 6  # memory is reserved in steps, as it is needed


class Effort(NamedTuple):
    """How hard to try: the most boxes in a component that is attempted, and the most pairs of rows for it."""

    boxes: int
    steps: int


QUICK = Effort(400, 300_000)
FULL = Effort(1 << 30, 1 << 60)


class Circuits:
    """The kernels' memory, for markings of up to so many `cells` and numbers in their constraints (`size`).

    It is used again from one marking to the next. With `remember`, circuits outlive their marking, and a
    component of the same shape takes one over.
    """

    def __init__(self, cells: int, size: int, megabytes: float, remember: bool = False) -> None:
        self.cells, self.size, self.megabytes = cells, size, megabytes
        self.counter = counter = Counter(cells, size)
        self.frontier, self.boxes, self.plan = counter.frontier, counter.boxes, counter.plan
        self.totals = counter.totals
        self.tables: Any
        self.polynomials: Any
        self._reserve(min(megabytes, _FIRST_MEGABYTES))
        self.reused = 0
        self.free = self.left = 0
        """The unknown cells that are in no component; and, given a total, the mines in all unknown cells."""
        self._known: dict[tuple[int, ...], int] | None = {} if remember else None
        self._planned: dict[tuple[int, ...], list[tuple[int, int]]] = {}  # for a count that starts again

    def count(self, marking: Marking, check: Check, effort: Effort) -> bool:
        """Apply the local rules to the marking, and count its components into `totals`. Raises `Clash`.

        Returns False as soon as one takes more than the effort or the memory.
        """
        self.marking, self._planned = marking, {}
        return self._count(marking, check, effort)

    def _count(self, marking: Marking, check: Check, effort: Effort) -> bool:
        read_clues(marking, True, self.frontier)
        counter = self.counter
        if self._known is None or counter.used(self.tables.nodes) > self.megabytes * 1e6 / 2:
            self.tables.nodes = 0
            self._known = self._known and {}
        counter.start()
        self.free = self.frontier.unknown - self.boxes.touched
        self.left = (marking.mines or 0) - self.frontier.mines
        firsts = memoryview(self.boxes.first_box)[: counter.components + 1]
        if self.boxes.boxes > effort.boxes and max(map(sub, firsts[1:], firsts)) > effort.boxes:
            return False
        known = self._known
        for component in range(counter.components):
            if known is not None and (shape := self.boxes.shape(component)) in known:
                counter.take(known[shape])
                self.reused += 1
            elif counter.sweep(_SWEEP_BOXES, _SWEEP_SLOTS, effort.steps, check) or self._count_with_care(
                effort, check
            ):
                if known is not None:
                    known[shape] = counter.roots[component]
            elif counter.short and self._bytes < int(self.megabytes * 1e6):
                self._reserve(min(self.megabytes, _GROWTH * self._bytes / 1e6))
                self._known = self._known and {}
                return self._count(marking, check, effort)
            elif counter.impossible:
                raise Clash("group", cells=self.boxes.cells_of(component))
            else:
                return False
        return True

    @property
    def roots(self) -> memoryview:
        """The last node of each component's circuit."""
        return memoryview(self.counter.roots)[: self.counter.components]

    def box_range(self, component: int) -> range:
        return range(self.boxes.first_box[component], self.boxes.first_box[component + 1])

    def box_cells(self, box: int) -> list[int]:
        return list(self.boxes.cells[self.boxes.first_cell[box] : self.boxes.first_cell[box + 1]])

    def _reserve(self, megabytes: float) -> None:
        self._bytes = int(megabytes * 1e6)
        self.tables = self.polynomials = None  # so that the old ones go first
        self.counter.reserve(self._bytes)
        self.tables, self.polynomials = self.counter.tables, self.counter.polynomials

    def _count_with_care(self, effort: Effort, check: Check) -> bool:
        counter = self.counter
        if counter.impossible or counter.short:
            return False
        slots = self._plan_with_care(counter.counted, effort, check)
        return slots >= 0 and counter.build(slots, effort.steps, check)

    def _plan_with_care(self, component: int, effort: Effort, check: Check) -> int:
        boxes, plan, own = self.boxes, self.plan, self.box_range(component)
        if len(own) > effort.boxes:
            return -1
        starts = memoryview(boxes.first_link)[own.start : own.stop + 1]
        clues = boxes.first_clue[component + 1] - boxes.first_clue[component]
        if (degree := max(map(sub, starts[1:], starts))) > _WIDEST:  # any order is wide, and slow to find
            return int(plan.sweep(component, effort.boxes, clues))
        widest = clues if len(own) <= _WIDEST else max(_WIDEST, _WIDEST_A_LINK * degree)
        if (shape := boxes.shape(component)) not in self._planned:
            ordering = Ordering(boxes, component, widest, _ORDERING_WORK * effort.steps)
            if not ordering.find(check):
                return -1
            if (slots := plan.follow(component, joins := ordering.joins(ordering.order), widest)) < 0:
                return -1
            tree = Tree(boxes, component, plan, slots + _SPARE_SLOTS)
            least = tree.cost()
            for sweeps in _SWEEPS:
                if tree.work > min(_ANNEALING_WORK * min(least, effort.steps - _PLAIN_STEPS), _MOST_WORK):
                    break
                tree.anneal(sweeps, check)
                if tree.cost() < least and plan.follow(component, better := tree.joins(), clues) >= 0:
                    least, joins = tree.cost(), better
            self._planned[shape] = joins
        return int(plan.follow(component, self._planned[shape], clues))
