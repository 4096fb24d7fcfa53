"""What a reader knows at some point of an explanation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import NamedTuple

from gridproof.core.explaining.clues import Clue, Facts, cells_of
from gridproof.core.explaining.phrases import Words
from gridproof.core.marking import MINE, SAFE, UNKNOWN, Marking, Sum
from gridproof.core.proving.prover import proved_in_full
from gridproof.support.deadlines import Check, Deadline


class Deduction(NamedTuple):
    """The `facts` follow from the clues with these labels, from earlier facts and perhaps from the total."""

    clues: tuple[int, ...]
    facts: Facts
    uses_count: bool = False
    minimal: bool = True


class Knowledge:
    """A marking on which facts can be settled and taken back, with its constraints as they then stand.

    It holds only the user's own cells and constraints.
    """

    def __init__(self, marking: Marking, check: Check = lambda: None) -> None:
        self._whole, marking = marking, marking.own()
        self.marking, self.words = marking.fork(), Words(marking)
        self.total, self.mines, self.unknown = marking.mines, marking.known_mines(), marking.unknown()
        self._given: dict[int, Sum] = {}
        self._labels: defaultdict[int, list[int]] = defaultdict(list)  # of the constraints on each cell
        for label, given in marking.sums():
            check()
            self._given[label] = given
            for cell in given[0]:
                self._labels[max(cell, ~cell)].append(label)
        self._clues: dict[int, Clue] = {}

    def fork(self) -> "Knowledge":
        """A copy that learns by itself."""
        twin = copy(self)
        twin.marking, twin._clues = self.marking.fork(), self._clues.copy()
        return twin

    @property
    def left(self) -> int:
        """The mines among the unknown cells."""
        assert self.total is not None
        return self.total - self.mines

    def without_total(self) -> Marking:
        """What is known, as a new marking for the prover."""
        whole = self._whole.without_total().unproved()
        whole.marks[: len(self.marking.marks)] = self.marking.marks
        return whole

    def proved_by_clues(self, deadline: Deadline) -> Facts:
        """All that is known or follows without the total. Raises `Unfinished`."""
        return proved_facts(proved_in_full(self.without_total(), deadline))

    def counted_by(self, label: int) -> Facts:
        """The cells of a constraint that are known to count for it: mines, and safe negated cells."""
        marks = self.marking.marks
        literals = self._given[label][0]
        return {
            max(at, ~at): at >= 0
            for at in literals
            if (marks[at] in b"FM" if at >= 0 else marks[~at] == SAFE)
        }

    def part_in(self, labels: set[int], cell: int) -> set[tuple[int, bool]]:
        """Which of these constraints have the cell, and how. Cells that agree in that are interchangeable."""
        return {(at, cell in self.clue(at).negated) for at in labels & self.places_around([cell])}

    def places_around(self, cells: Iterable[int]) -> set[int]:
        """The labels of the constraints on these cells."""
        return {label for cell in cells for label in self._labels.get(cell, ())}

    def clue(self, label: int) -> Clue:
        if label not in self._clues:
            (literals, low, high), marks = self._given[label], self.marking.marks
            negated = frozenset([~at for at in literals if at < 0])
            unknown = frozenset([cell for at in literals if marks[cell := max(at, ~at)] == UNKNOWN])
            found = len(self.counted_by(label))
            self._clues[label] = Clue(label, unknown, low - found, high - found, found, negated)
        return self._clues[label]

    def open_clues(self) -> list[Clue]:
        """The constraints that have unknown cells, in order."""
        return [clue for clue in map(self.clue, self._given) if clue.cells]

    def open_clue(self, label: int) -> Clue | None:
        """The constraint with this label, if there is one and it has unknown cells."""
        return clue if label in self._given and (clue := self.clue(label)).cells else None

    def near_cell(self, cell: int) -> Iterator[Clue]:
        """The constraints that are connected to a cell through unknown cells, the nearest first."""
        return self._outward(self.places_around([cell]), cell)

    def near_clue(self, label: int) -> Iterator[Clue]:
        """The same from a constraint, which comes first."""
        return self._outward({label}, label)

    def settle(self, facts: Mapping[int, bool]) -> set[int]:
        """Take the facts in, and return the labels of the constraints that they change."""
        for cell, mined in facts.items():
            self.marking.marks[cell] = MINE if mined else SAFE
        self.mines += sum(facts.values())
        self.unknown -= len(facts)
        return self._changed(facts)

    def forget(self, cell: int) -> None:
        """Make a settled cell unknown again."""
        self.mines -= self.marking.marks[cell] == MINE
        self.unknown += 1
        self.marking.marks[cell] = UNKNOWN
        self._changed([cell])

    def _outward(self, ring: set[int], origin: int) -> Iterator[Clue]:
        seen, distance = set(ring), self.marking.distance
        while ring:
            clues = [self.clue(at) for at in sorted(ring, key=lambda at: (distance(origin, at), at))]
            yield from clues
            ring = self.places_around(cells_of(clues)) - seen
            seen |= ring

    def _changed(self, cells: Iterable[int]) -> set[int]:
        labels = self.places_around(cells)
        for label in labels:
            self._clues.pop(label, None)
        return labels


def proved_facts(marking: Marking) -> Facts:
    own = marking.own()
    return {cell: own.marks[cell] == MINE for cell in own.places("MS")}
