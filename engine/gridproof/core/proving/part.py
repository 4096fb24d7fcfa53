"""A part of a system as a constraint problem, and what a back end must offer to solve one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from math import inf
from random import Random
from typing import NamedTuple, Protocol

from gridproof.core.components_kernel import Components
from gridproof.core.marking import Sum
from gridproof.core.rules_kernel import Frontier

Layout = bytes
"""One byte for each cell of a part: 1 for a mine."""

WIDE = 12
"""A constraint on more cells than this is wide: it has too many subsets to list, or for a solver to try."""


class Part(NamedTuple):
    """Unknown cells and all the constraints on them. Variable `v` is true if `cells[v - 1]` is a mine."""

    cells: list[int]
    clues: list[Sum]
    """For each constraint, its variables and the bounds on how many of them are mines."""

    def ordered(self, literals: Iterable[int], order: str) -> list[int]:
        """Literals that come by `component`, in that order, by `row` (auxiliaries last) or `shuffled`."""
        result = list(literals)
        if order == "row":
            result.sort(key=lambda each: self.cells[abs(each) - 1] if abs(each) <= len(self.cells) else inf)
        elif order == "shuffled":
            Random(0).shuffle(result)
        return result

    def packed(self) -> tuple[int, list[int]]:
        """Mines and variables such that every layout has those mines plus its mines among those variables.

        Exact constraints that share no cell hold a known number of mines between them. So only the cells
        outside such a packing have to be counted. Large constraints go first, to leave few cells.
        """
        covered: set[int] = set()
        mines = 0
        for variables, low, high in sorted(self.clues, key=lambda clue: -len(clue[0])):
            if low == high and covered.isdisjoint(variables):
                covered.update(variables)
                mines += low
        return mines, [variable for variable in range(1, len(self.cells) + 1) if variable not in covered]


def parts_of(frontier: Frontier, batch: int = 0) -> list[Part]:
    """The frontier's components. Small ones are put together until a part has `batch` cells."""
    return [Part(cells, clues) for cells, clues, _ in Components(frontier).split(batch, 0)]


def twins(scopes: Sequence[Collection[int]]) -> list[list[int]]:
    """Groups of variables that are in just the same constraints, if any constraint is wide.

    The variables of a group can trade values. So a solver may as well put a group's mines first, and that
    spares it from refuting each arrangement of them in turn.
    """
    if max(map(len, scopes), default=0) <= WIDE:
        return []
    within, groups = defaultdict(list), defaultdict(list)
    for index, variables in enumerate(scopes):
        for variable in variables:
            within[variable].append(index)
    for variable, indices in within.items():
        groups[tuple(indices)].append(variable)
    return [group for group in groups.values() if len(group) > 1]


def mines_first(groups: list[list[int]]) -> list[list[int]]:
    """The clauses that put the mines of each group of `twins` first."""
    return [[one, -other] for group in groups for one, other in pairwise(group)]


def encoding_for(size: int, chosen: str, for_total: str) -> str:
    """The direct encoding grows exponentially, so a wide constraint takes the total's in its place."""
    return for_total if chosen == "direct" and size > WIDE else chosen


class LayoutSearch(Protocol):
    """Finds layouts of one part, under fixed bounds on its mines."""

    def find(self, literal: int | None = None) -> Layout | None:
        """A layout, in which `literal` holds if one is given, or None if there is none."""

    def prefer(self, literals: list[int]) -> None:
        """A hint: the next layout should make many of these true."""

    def close(self) -> None:
        """Release the solver."""


class PartProblem(Protocol):
    """One part in the hands of a back end. It holds no solver between searches."""

    def search(self, low: int | None = None, high: int | None = None) -> LayoutSearch:
        """Start a search among the layouts with at least `low` and at most `high` mines."""

    def search_exactly(self, mines: int) -> LayoutSearch:
        """Start a search with "exactly `mines`" as one plain constraint over all the cells."""

    def extreme(self, most: bool) -> Layout:
        """A layout with the fewest mines, or the most. Some layout must be known to exist."""


Backend = Callable[[Part], PartProblem]
