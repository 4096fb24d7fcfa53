"""The numbers of mines that a group of cells can hold, by dynamic programming and without a solver.

Cells are decided one at a time. A state is what each equation still needs, so partial layouts that
leave the same needs merge. A set of counts is an integer, with bit k set if k mines are possible.
"""

from collections.abc import Sequence

from gridproof.support.rectangles import Cell
from gridproof_bench.reference.clues import LARGEST_GROUP, Findings
from gridproof_bench.reference.equations import Equation, by_cell, cells_of
from gridproof_bench.reference.order import narrow_order

MAX_STATES = 2_000_000
"""Over all the steps of one sweep."""

_HOPELESS_STATES = 50_000_000
"""A sweep is not begun if its upper bound on the states, which is a loose one, is above this."""
_NEED_BITS = 4
_Move = tuple[int, int, int]
"""A state, 1 if the next cell is mined and 0 if not, and the state that follows."""


class TooWide(Exception):
    """The group's equations are too entangled to sweep."""

    def __str__(self) -> str:
        return f"a group of {self.args[0]:,} cells is too entangled to count its mines"


class Sweep:
    """All the layouts of some cells that satisfy some equations.

    >>> a, b, c = (0, 0), (0, 1), (0, 2)
    >>> sweep = Sweep([a, b, c], [Equation((a, b), 1), Equation((b, c), 1)])
    >>> members(sweep.counts), sweep.layout(1)
    ([1, 2], {(0, 1)})
    """

    def __init__(self, cells: Sequence[Cell], equations: Sequence[Equation]) -> None:
        self._cells = cells
        self._moves: list[list[_Move]] = []
        start = sum(equation.mines << _NEED_BITS * index for index, equation in enumerate(equations))
        self._reached = [{start: 1}]
        touching, left, states = by_cell(equations), [len(equation.cells) for equation in equations], 0
        for cell in cells:
            for index in touching[cell]:
                left[index] -= 1
            self._advance([(_NEED_BITS * index, left[index]) for index in touching[cell]])
            states += len(self._reached[-1])
            if states > MAX_STATES:
                raise TooWide(len(cells))
        self.counts = self._reached[-1].get(0, 0)

    def _advance(self, fields: list[tuple[int, int]]) -> None:
        """Decide one cell. `fields` has, for each of its equations, the place in a state and cells left."""
        one_each = sum(1 << place for place, _ in fields)
        moves: list[_Move] = []
        reached: dict[int, int] = {}
        for state, counts in self._reached[-1].items():
            needs = [((state >> place) & (2**_NEED_BITS - 1), left) for place, left in fields]
            for mine in (0, 1):
                if all(0 <= need - mine <= left for need, left in needs):
                    after = state - mine * one_each
                    moves.append((state, mine, after))
                    reached[after] = reached.get(after, 0) | counts << mine
        self._moves.append(moves)
        self._reached.append(reached)

    def values(self, allowed: int) -> dict[Cell, set[int]]:
        """The values, 1 for a mine, that each cell takes in layouts with an allowed count."""
        values: dict[Cell, set[int]] = {cell: set() for cell in self._cells}
        wanted = {0: allowed}  # for each state, the counts so far from which an allowed one can be reached
        for step in reversed(range(len(self._cells))):
            earlier: dict[int, int] = {}
            for state, mine, after in self._moves[step]:
                if counts := self._reached[step][state] & wanted.get(after, 0) >> mine:
                    values[self._cells[step]].add(mine)
                    earlier[state] = earlier.get(state, 0) | counts
            wanted = earlier
        return values

    def layout(self, count: int) -> set[Cell]:
        """The mines of one layout with this count, which must be possible."""
        mines, goal = set(), 0
        for step in reversed(range(len(self._cells))):
            goal, mine = next(
                (state, mine)
                for state, mine, after in self._moves[step]
                if after == goal and self._reached[step][state] << mine >> count & 1
            )
            if mine:
                mines.add(self._cells[step])
                count -= 1
        return mines


def members(counts: int) -> list[int]:
    """
    >>> members(0b10110)
    [1, 2, 4]
    """
    return [count for count in range(counts.bit_length()) if counts >> count & 1]


def sweeps(analysis: Findings) -> list[Sweep]:
    """Independent sweeps that cover every cell that the clues do not force. Raises `TooWide`."""
    orders = []
    for group in analysis.groups:
        if len(group) > LARGEST_GROUP or not (order := narrow_order(group, _HOPELESS_STATES)):
            raise TooWide(len(cells_of(group)))
        orders.append(order)
    return [Sweep(analysis.untouched, []), *map(Sweep, orders, analysis.groups)]
