"""Square boards for Surrounded Regions, as rows of "X" and "O"."""

from collections.abc import Callable
from random import Random

_RANDOM_OPEN = 0.59
"""The percolation threshold of the square grid, where regions come in all sizes."""


def _spiral(rng: Random, size: int, row: int, column: int) -> bool:
    """Every second ring is open. Each is cut just below its top left corner and joined to the next there."""
    ring = min(row, column, size - 1 - row, size - 1 - column)
    at_cut = row == column + 1 and column == ring
    return (ring % 2 == 0) != at_cut


SHAPES: dict[str, Callable[[Random, int, int, int], bool]] = {
    "random": lambda rng, size, row, column: rng.random() < _RANDOM_OPEN,
    "all-O": lambda rng, size, row, column: True,
    "checkerboard": lambda rng, size, row, column: (row + column) % 2 == 0,
    "spiral": _spiral,
    "stripes": lambda rng, size, row, column: column % 2 == 0,
}
"""Whether a cell is "O", by the name of the shape."""


def region_board(rng: Random, size: int, shape: str) -> tuple[str, ...]:
    """
    >>> print(*region_board(Random(0), 7, "spiral"), sep="\\n")
    OOOOOOO
    XXXXXXO
    OOOOOXO
    OXXXOXO
    OXOOOXO
    OXXXXXO
    OOOOOOO
    """
    is_open = SHAPES[shape]
    return tuple("".join("XO"[is_open(rng, size, r, c)] for c in range(size)) for r in range(size))
