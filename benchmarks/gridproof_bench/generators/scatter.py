"""Positions whose clues are scattered at random, which ties far more cells together than play does."""

from itertools import product
from random import Random

from gridproof_bench.generators.field import EXPERT_DENSITY, laid, showing
from gridproof_bench.puzzle import Puzzle
from gridproof_bench.reference.clues import analyse
from gridproof_bench.reference.sweep import members, sweeps

TIGHT_SHOWN = 0.42


def scattered(
    rng: Random, size: int, shown: float, density: float = EXPERT_DENSITY, torus: bool = False
) -> Puzzle:
    """A square board with the share `density` of its cells mined, and `shown` of the safe ones open.

    >>> "".join(scattered(Random(0), 10, shown=0.5, density=0.2).rows).count("H")
    60
    """
    mines = laid(rng, size, size, density)
    safe = [cell for cell in product(range(size), range(size)) if cell not in mines]
    return showing(rng.sample(safe, round(shown * len(safe))), mines, size, size, torus)


def tight(rng: Random, size: int, greatest: bool, off_by_one: bool) -> Puzzle:
    """Scattered clues with the least or the greatest total that they allow, or one step inside it.

    On a board so small that no layout is one step inside, the total stays at the extreme.

    >>> least, next_up = (tight(Random(0), 12, False, off).position for off in (False, True))
    >>> least.rows == next_up.rows, next_up.mines - least.mines
    (True, 1)
    """
    puzzle = scattered(rng, size, TIGHT_SHOWN)
    analysis = analyse(puzzle)
    layout = {cell for cell, mine in analysis.forced.items() if mine}
    for part in sweeps(analysis):
        counts = sorted(members(part.counts), reverse=greatest)
        count = counts[0]
        if off_by_one and len(counts) > 1 and abs(counts[1] - count) == 1:
            count, off_by_one = counts[1], False
        layout |= part.layout(count)
    return Puzzle(puzzle.rows, frozenset(layout))
