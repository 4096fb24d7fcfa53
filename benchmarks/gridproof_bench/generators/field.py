"""Random mines, and the puzzle that shows some of their clues."""

from collections.abc import Collection
from itertools import product
from random import Random

from gridproof.support.rectangles import Cell, with_marks
from gridproof_bench.puzzle import Puzzle, neighbours

EXPERT_DENSITY = 99 / 480
"""The share of cells that are mined on an expert board: 8,250 at 200x200."""


def laid(
    rng: Random, height: int, width: int, density: float, clear: Collection[Cell] | None = None
) -> frozenset[Cell]:
    """Mines placed uniformly at random, except in the top left corner, where games start.

    Given `clear`, those cells are spared instead, and `density` is the share of the others that are mined.
    """
    cells = list(product(range(height), range(width)))
    room = cells if clear is None else [cell for cell in cells if cell not in clear]
    return frozenset(rng.sample(cells[1:] if clear is None else room, round(density * len(room))))


def showing(
    shown: Collection[Cell], mines: frozenset[Cell], height: int, width: int, torus: bool = False
) -> Puzzle:
    """The puzzle in which just these safe cells are open.

    >>> showing({(0, 0)}, laid(Random(0), 1, 3, density=2 / 3), 1, 3).rows
    ('1HH',)
    """
    clues = {cell: str(len(mines.intersection(neighbours(cell, height, width, torus)))) for cell in shown}
    return Puzzle(tuple(with_marks(["H" * width] * height, clues)), mines, torus)
