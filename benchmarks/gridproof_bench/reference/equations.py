"""Clues as equations over hidden cells, and a SAT solver that holds them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pysat.solvers import Minicard

from gridproof.support.rectangles import Cell
from gridproof_bench.puzzle import cells_with, neighbours


class Equation(NamedTuple):
    """Exactly `mines` of the cells are mined."""

    cells: tuple[Cell, ...]
    mines: int


def read_equations(rows: Sequence[str], torus: bool = False) -> list[Equation]:
    """One equation for each clue that says anything.

    >>> read_equations(["01H"])
    [Equation(cells=((0, 2),), mines=1)]
    """
    equations = []
    for row, column in cells_with(rows, "012345678"):
        around = neighbours((row, column), len(rows), len(rows[0]), torus)
        hidden = tuple((r, c) for r, c in around if rows[r][c] == "H")
        equations.append(Equation(hidden, int(rows[row][column])))
    return [equation for equation in equations if equation.cells or equation.mines]


def cells_of(equations: Iterable[Equation]) -> list[Cell]:
    """The cells that the equations mention, in reading order."""
    return sorted({cell for equation in equations for cell in equation.cells})


def by_cell(equations: Sequence[Equation]) -> defaultdict[Cell, list[int]]:
    """For each cell, the indices of the equations that mention it."""
    found = defaultdict(list)
    for index, equation in enumerate(equations):
        for cell in equation.cells:
            found[cell].append(index)
    return found


def substitute(equations: Iterable[Equation], known: Mapping[Cell, bool]) -> list[Equation]:
    """What is left of the equations once the known cells, True for a mine, are filled in."""
    return [
        Equation(left, mines - sum(known.get(cell, False) for cell in cells))
        for cells, mines in equations
        if (left := tuple(cell for cell in cells if cell not in known))
    ]


def split(equations: Sequence[Equation]) -> list[list[Equation]]:
    """Groups of equations such that no two groups share a cell."""
    touching, seen, groups = by_cell(equations), set(), []
    for first in range(len(equations)):
        if first in seen:
            continue
        seen.add(first)
        group = [first]
        for index in group:
            fresh = {other for cell in equations[index].cells for other in touching[cell]} - seen
            seen |= fresh
            group.extend(sorted(fresh))
        groups.append([equations[index] for index in group])
    return groups


def load_solver(cells: Sequence[Cell], equations: Iterable[Equation]) -> Any:
    """A solver in which variable `i + 1` says that `cells[i]` is mined. Use it as a context manager."""
    variables = {cell: variable for variable, cell in enumerate(cells, start=1)}
    solver = Minicard()
    for equation in equations:
        literals = [variables[cell] for cell in equation.cells]
        solver.add_atmost(literals, equation.mines)
        solver.add_atmost([-literal for literal in literals], len(literals) - equation.mines)
    return solver


def fits(equations: Iterable[Equation], layout: Collection[Cell]) -> bool:
    """Whether mines on exactly these cells satisfy every equation."""
    return all(sum(cell in layout for cell in cells) == mines for cells, mines in equations)
