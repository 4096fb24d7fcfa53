"""The first two stages: what the clues prove without the total."""

from contextlib import closing
from typing import NamedTuple

from gridproof.contradictions import group_clash
from gridproof.kernels.frontier import Frontier
from gridproof.proving.backbone import checked, refute, unseen
from gridproof.proving.part import Backend, Layout, Part
from gridproof.sheet import Sheet


class Solved(NamedTuple):
    """A part whose backbone is settled, with layouts that show both values of each of its other cells."""

    part: Part
    layouts: list[Layout]
    undecided: int
    mined: int
    """How many of its cells are undecided, and how many were proved to be mines."""


def solve_clues(sheet: Sheet, frontier: Frontier, backend: Backend, batch: int) -> list[Solved]:
    """Settle the backbone of the clues, taking components about `batch` cells at a time."""
    solved = []
    for cells, clues in frontier.split(batch):
        part = Part(cells, clues)
        refuted: list[int] = []
        with closing(backend(part).search()) as search:
            first = search.find()
            if first is None:
                raise group_clash(sheet, _culprit(part, frontier, backend))
            layouts = [checked(first, part)]
            try:
                refute(search, part, unseen(part, layouts), refuted, layouts.append)
            finally:
                frontier.settle(cells, refuted)
        mined = sum(literal < 0 for literal in refuted)
        solved.append(Solved(part, layouts, len(cells) - len(refuted), mined))
    return solved


def _culprit(part: Part, frontier: Frontier, backend: Backend) -> list[int]:
    """The cells of a component that has no layout, out of a part that has none."""
    within = set(part.cells)
    for cells, clues in frontier.split(0):
        if cells[0] in within:
            with closing(backend(Part(cells, clues)).search()) as search:
                if search.find() is None:
                    return cells
    return part.cells
