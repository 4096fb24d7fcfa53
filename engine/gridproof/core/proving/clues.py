"""The second stage: what the solver proves from the constraints, without the total.

Each model costs time in proportion to the size of its component, and a large component needs many models.
So a large one is first solved a tile at a time, where a tile is some constraints that lie close together.
What some constraints prove holds under all of them, and those cells usually break the component up.
"""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from gridproof.core.marking import Clash, Marking, Sum
from gridproof.core.proving.backbone import checked, refute, unseen
from gridproof.core.proving.part import Backend, Layout, Part, parts_of
from gridproof.core.rules import connected
from gridproof.core.rules_kernel import Frontier

LARGE_CELLS = 1500
TILE_CLUES = 300


class Solved(NamedTuple):
    """A part whose backbone is settled, with layouts that show both values of each of its other cells."""

    part: Part
    layouts: list[Layout]
    undecided: int
    mined: int
    """How many of its cells are undecided, and how many were proved to be mines."""


def solve_clues(
    marking: Marking, frontier: Frontier, backend: Backend, batch: int, solved: list[Solved]
) -> None:
    """Settle the backbone, about `batch` cells at a time. Each part joins `solved` when it is done."""
    parts = parts_of(frontier, batch)
    for direction in (1, -1):  # the second time from the other end, so that the tiles have other borders
        if large := [part for part in parts if len(part.cells) > LARGE_CELLS]:
            for part in large:
                for tile in _tiles(part.cells, part.clues[::direction], batch):
                    _solve(tile, marking, frontier, backend)
            frontier.read(marking.marks, marking.constraints)
            if frontier.clash >= 0:
                raise Clash("rules", frontier.clash)
            parts = parts_of(frontier, batch)
    for part in sorted(parts, key=lambda part: len(part.cells) > LARGE_CELLS):
        solved.append(_solve(part, marking, frontier, backend))


def _solve(part: Part, marking: Marking, frontier: Frontier, backend: Backend) -> Solved:
    refuted: list[int] = []
    with closing(backend(part).search()) as search:
        first = search.find()
        if first is None:
            raise Clash("group", cells=_culprit(part, parts_of(frontier), backend))
        layouts = [checked(first, part)]
        try:
            refute(search, part, unseen(part, layouts), refuted, layouts.append)
        finally:
            frontier.settle(part.cells, refuted)
    return Solved(part, layouts, len(part.cells) - len(refuted), sum(literal < 0 for literal in refuted))


def _tiles(cells: list[int], clues: list[Sum], batch: int) -> Iterator[Part]:
    """Each constraint is in one tile, and neighbouring tiles share cells."""
    for group in connected([variables for variables, _, _ in clues], TILE_CLUES, batch):
        names: dict[int, int] = {}
        renamed = [
            ([names.setdefault(each, len(names) + 1) for each in own], low, high)
            for own, low, high in map(clues.__getitem__, group)
        ]
        yield Part([cells[variable - 1] for variable in names], renamed)


def _culprit(part: Part, components: list[Part], backend: Backend) -> list[int]:
    """Out of a part that has no layout, the cells of a component that has none, if it holds one whole."""
    within = set(part.cells)
    for component in components:
        if len(component.cells) < len(within) and within.issuperset(component.cells):
            with closing(backend(component).search()) as search:
                if search.find() is None:
                    return component.cells
    return part.cells
