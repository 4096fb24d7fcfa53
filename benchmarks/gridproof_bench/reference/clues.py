"""What the clues force, ignoring the total.

The hidden layout is one model, so each cell needs one question: can it differ from that layout?
It is put to windows, which are some of the clues. If the cell can differ while everything outside the
window is held at the layout, it can. If it cannot even with everything outside left free, it is forced.
The windows grow, and the last ones are whole groups. A question that takes too long is dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, product
from operator import ne
from typing import NamedTuple

from gridproof.support.rectangles import Cell
from gridproof_bench.puzzle import Puzzle, cells_with
from gridproof_bench.reference.equations import (
    Equation,
    cells_of,
    fits,
    load_solver,
    read_equations,
    split,
    substitute,
)

TILE = 12
MARGINS = (4, 9)
LARGEST_GROUP = 1000
"""A group with more equations is not taken as a whole."""
CONFLICTS = 1000
"""For one question."""
_DROPPED = 3
"""A window is given up after this many dropped questions."""

Change = frozenset[Cell]
"""Cells that can all be flipped at once in the hidden layout, with every clue still met."""
_Window = tuple[list[Equation], list[Cell]]
"""Some equations, and the cells to ask about."""


@dataclass(frozen=True)
class Findings:
    """A cell next to a clue that is neither forced nor in a change was too hard to decide."""

    forced: dict[Cell, bool]
    """True for a mine."""
    changes: list[Change]
    untouched: list[Cell]
    """The cells next to no clue."""
    groups: list[list[Equation]]
    """The equations over the cells that are not in `forced`, in independent groups."""


def analyse(puzzle: Puzzle) -> Findings:
    """Sort the hidden cells by what the clues say of them.

    >>> analyse(Puzzle(("1HH",), frozenset({(0, 1)})))
    Findings(forced={(0, 1): True}, changes=[], untouched=[(0, 2)], groups=[])
    """
    equations, hidden = read_equations(puzzle.rows, puzzle.torus), cells_with(puzzle.rows, "H")
    if not fits(equations, puzzle.layout) or not puzzle.layout.issubset(hidden):
        raise ValueError("the hidden layout does not fit the position")
    waiting = set(cells_of(equations))
    untouched = [cell for cell in hidden if cell not in waiting]
    forced: dict[Cell, bool] = {}
    changes: list[Change] = []
    for margin in (*MARGINS, None):
        mentions = Counter(cell for equation in equations for cell in equation.cells)
        for window, cells in _groups(equations) if margin is None else _tiles(equations, margin):
            if waiting.isdisjoint(cells):
                continue
            inside = Counter(cell for equation in window for cell in equation.cells)
            rim = [cell for cell, count in inside.items() if count < mentions[cell]]
            known = [cell for cell in inside if cell in forced]
            found = _probe(window, puzzle.layout, known + rim, [cell for cell in cells if cell in waiting])
            changes += found.changes
            waiting.difference_update(*found.changes)
            if rim and found.stuck:
                found = _probe(window, puzzle.layout, known, found.stuck)
            forced |= {cell: cell in puzzle.layout for cell in found.stuck}
            waiting.difference_update(found.stuck)
        equations = substitute(equations, forced)
    return Findings(forced, changes, untouched, split(equations))


def _tiles(equations: Sequence[Equation], margin: int) -> Iterator[_Window]:
    """For each tile, the equations that start within the margin of it, and its own cells."""
    windows = defaultdict(list)
    for equation in equations:
        spans = (range((at - margin) // TILE, (at + margin) // TILE + 1) for at in equation.cells[0])
        for tile in product(*spans):
            windows[tile].append(equation)
    for tile, window in windows.items():
        yield window, [(r, c) for r, c in cells_of(window) if (r // TILE, c // TILE) == tile]


def _groups(equations: Sequence[Equation]) -> Iterator[_Window]:
    return ((group, cells_of(group)) for group in split(equations) if len(group) <= LARGEST_GROUP)


class _Found(NamedTuple):
    changes: list[Change]
    """Each keeps the window's equations true."""
    stuck: list[Cell]
    """The cells that no such change can flip."""


def _probe(window: list[Equation], layout: Collection[Cell], held: list[Cell], asked: list[Cell]) -> _Found:
    """Try to flip each asked cell, under the window's equations and with the held cells as in the layout."""
    cells = cells_of(window)
    literals = {cell: at if cell in layout else -at for at, cell in enumerate(cells, start=1)}
    hidden, found, dropped = list(literals.values()), _Found([], []), 0
    flipped: set[Cell] = set()
    with load_solver(cells, window) as solver:
        solver.append_formula([[literals[cell]] for cell in held])
        for cell in asked:
            if cell in flipped:
                continue
            solver.set_phases(hidden)  # keeps the change small
            solver.conf_budget(CONFLICTS)
            # With `expect_interrupt`, PySAT leaves Ctrl-C to Python.
            possible = solver.solve_limited([-literals[cell]], expect_interrupt=True)
            if possible:
                change = frozenset(compress(cells, map(ne, solver.get_model(), hidden)))
                found.changes.append(change)
                flipped |= change
            elif possible is not None:
                found.stuck.append(cell)
                solver.add_clause([literals[cell]])
            elif (dropped := dropped + 1) == _DROPPED:
                break
    return found
