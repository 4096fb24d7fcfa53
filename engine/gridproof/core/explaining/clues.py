"""Constraints as an explanation sees them, with what is known taken out; and what one or two of them show."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from gridproof.core.marking import MINE, Marking, packed
from gridproof.core.negation_kernel import with_shadows
from gridproof.core.rules import connected
from gridproof.core.rules_kernel import one_rule, spare_room

Facts = dict[int, bool]
"""For some cells, whether each is a mine."""


class Clue(NamedTuple):
    """The constraint with the label `at` still takes from `low` to `high` mines among the unknown `cells`."""

    at: int
    cells: frozenset[int]
    low: int
    high: int
    found: int
    """How many of its cells are known to count."""
    negated: frozenset[int] = frozenset()
    """The cells, known or not, that count if they are safe."""

    def given(self, facts: Mapping[int, bool]) -> "Clue":
        known = [cell for cell in self.cells if cell in facts]
        if not known:
            return self
        more = sum(facts[cell] != (cell in self.negated) for cell in known)
        cells = self.cells.difference(known)
        return Clue(self.at, cells, self.low - more, self.high - more, self.found + more, self.negated)

    def without(self, cell: int, mined: bool) -> "Clue":
        """As it was before the cell was settled."""
        less = mined != (cell in self.negated)
        return Clue(
            self.at, self.cells | {cell}, self.low + less, self.high + less, self.found - less, self.negated
        )

    def literals(self, number: Callable[[int], int]) -> list[int]:
        """Its unknown cells as a solver's literals, in order."""
        return [-number(cell) if cell in self.negated else number(cell) for cell in sorted(self.cells)]

    @property
    def impossible(self) -> bool:
        return bool(one_rule(self.low, self.high, len(self.cells)) < 0)

    @property
    def exact(self) -> bool:
        return self.low == self.high


def one_clue_rule(clue: Clue) -> Facts:
    """All that a clue shows alone."""
    mark = one_rule(clue.low, clue.high, len(clue.cells))
    return {cell: (mark == MINE) != (cell in clue.negated) for cell in clue.cells} if mark > 0 else {}


def two_clues_clash(more: Clue, less: Clue) -> bool:
    """Whether `more` cannot have its mines without giving `less` too many."""
    plain = not (more.negated or less.negated)
    return plain and bool(spare_room(more.low, less.high, len(more.cells - less.cells)) < 0)


def two_clue_rule(more: Clue, less: Clue) -> Facts:
    """With both orders of the two, all that they show when neither shows anything alone.

    It is not applied to a constraint with a negated cell.
    """
    own = more.cells - less.cells
    if (
        more.negated
        or less.negated
        or spare_room(more.low, less.high, len(own))
        or len(own) == len(more.cells)
    ):
        return {}
    return dict.fromkeys(own, True) | dict.fromkeys(less.cells - more.cells, False)


def cells_of(clues: Collection[Clue]) -> set[int]:
    return set().union(*(clue.cells for clue in clues))


def groups_of(clues: Collection[Clue]) -> list[list[Clue]]:
    """The clues in groups that share no cell with one another, all in the order of their labels."""
    ordered = sorted(clues)
    groups = [
        [ordered[index] for index in sorted(group)] for group in connected(clue.cells for clue in ordered)
    ]
    return sorted(groups + [[clue] for clue in ordered if not clue.cells])


def packing(clues: Collection[Clue], of_mines: bool) -> list[Clue]:
    """Clues that share no cell, chosen greedily to account for many mines, or for many safe cells."""

    def worth(clue: Clue) -> int:
        return 0 if clue.negated else clue.low if of_mines else len(clue.cells) - clue.high

    def pack(ordered: list[Clue]) -> list[Clue]:
        chosen, covered = [], set[int]()
        for clue in ordered:
            if worth(clue) > 0 and covered.isdisjoint(clue.cells):
                chosen.append(clue)
                covered |= clue.cells
        return chosen

    best = []
    for group in groups_of(clues):
        orders = (
            sorted(group, key=lambda clue: -worth(clue) / max(len(clue.cells), 1)),
            sorted(group, key=lambda clue: (-worth(clue), len(clue.cells))),
            group,
            group[::-1],
        )
        best += max(map(pack, orders), key=lambda chosen: sum(map(worth, chosen)))
    return best


def short_of_mines(packings: list[list[Clue]], left: int, unknown: int) -> bool:
    """From a packing of mines and one of safe cells: whether mines seem to be the scarcer of the two."""
    mines = sum(clue.low for clue in packings[0])
    safe = sum(len(clue.cells) - clue.high for clue in packings[1])
    return left - mines <= unknown - left - safe


def marking_of(clues: Collection[Clue]) -> Marking:
    """A system of just these clues, in which their cells have new numbers."""
    numbers = {
        cell: at
        for at, cell in enumerate(dict.fromkeys(cell for clue in clues for cell in sorted(clue.cells)))
    }
    sums = (
        (
            [~numbers[cell] if cell in clue.negated else numbers[cell] for cell in clue.cells],
            clue.low,
            clue.high,
        )
        for clue in clues
    )
    constraints, behind = with_shadows(len(numbers), packed(sums), weighed=True)
    marking = Marking(bytearray(b"H" * (len(numbers) + len(behind))), constraints, None)
    marking.shadows = len(behind)
    return marking
