"""Positions whose clues lie on a regular pattern, which ties most of the board into one wide group."""

from collections.abc import Callable
from random import Random

from gridproof_bench.generators.field import laid, showing
from gridproof_bench.puzzle import Puzzle

PATTERNS: dict[str, Callable[[int, int], bool]] = {
    "lattice": lambda row, column: row % 2 == 1 and column % 2 == 1,
    "bricks": lambda row, column: row % 2 == 0 and column % 2 == row // 2 % 2,
    "checker": lambda row, column: (row + column) % 2 == 0,
    "stripes": lambda row, column: row % 2 == 1,
    "diagonals": lambda row, column: (row + column) % 3 == 0,
}
"""Whether a cell is a site of the pattern: a place where a clue may be."""


def patterned(rng: Random, size: int, pattern: str, density: float, all_sites: bool = False) -> Puzzle:
    """A square board on which every safe site of the pattern is open.

    With `all_sites`, no site is mined, and `density` is the share of the other cells that are.

    >>> patterned(Random(0), 4, "bricks", density=1, all_sites=True).rows
    ('3H5H', 'HHHH', 'H8H5', 'HHHH')
    """
    sites = {(r, c) for r in range(size) for c in range(size) if PATTERNS[pattern](r, c)}
    mines = laid(rng, size, size, density, clear=sites if all_sites else None)
    return showing(sites - mines, mines, size, size)
