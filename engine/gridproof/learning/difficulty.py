"""The size of the hardest reason that a key needs: its clues, with the total counted as one.

What is known never takes a reason away. So where no reason of one or two clues is left, no other order would
have left one. Larger reasons come from the explainer: none of their clues is spare, but fewer others may do.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations

from gridproof.core.explaining.steps import facts_of
from gridproof.core.jobs.explanation import easiest_step
from gridproof.core.jobs.functions import prove
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Deadline
from gridproof.support.rectangles import Cell, block


def difficulty_of(verdicts: Verdicts, deadline: Deadline) -> int:
    """Of complete verdicts on clues, hidden cells and a total. 0 if nothing is proved. Raises `Unfinished`.

    >>> difficulty_of(prove(Position(["1HH", "HHH"], mines=1)), Deadline(None))
    2
    """
    position, width = verdicts.position, verdicts.position.width
    marks, around = "".join(position.rows), _blocks(position.height, width)
    unknown = sum(1 << at for at, mark in enumerate(marks) if mark == "H")
    sums = [(around[at], int(mark)) for at, mark in enumerate(marks) if mark != "H" and around[at] & unknown]
    sums.append((unknown, position.mines))
    mined = _bits(verdicts.mined, width)
    goal, hardest = mined | _bits(verdicts.safe, width), 0
    while goal & unknown:
        known = mined & ~unknown
        left = {
            cells & unknown: need - (cells & known).bit_count() for cells, need in sums if cells & unknown
        }
        size, settled = _by_few(left)
        if not settled:
            shown = [
                m if m != "H" or unknown >> at & 1 else "SM"[known >> at & 1] for at, m in enumerate(marks)
            ]
            rows = ("".join(shown[at : at + width]) for at in range(0, len(marks), width))
            (rest := prove(Position(rows, position.mines), time_limit=deadline.seconds))._require_all()
            step = easiest_step(rest, deadline)
            size, settled = len(step.clues) + step.uses_count, _bits(facts_of(step), width)
        hardest, unknown = max(hardest, size), unknown & ~settled
    return hardest


def _by_few(sums: dict[int, int]) -> tuple[int, int]:
    """The cells that single sums settle or else pairs, after that size. A set of cells is a bit for each."""
    settled = 0
    for cells, need in sums.items():
        if need in (0, cells.bit_count()):
            settled |= cells
    if settled:
        return 1, settled
    for (more, most), (less, least) in permutations(sums.items(), 2):
        if more & less and most - least == (more & ~less).bit_count():
            settled |= more ^ less
    return 2, settled


def _bits(cells: Iterable[Cell], width: int) -> int:
    return sum(1 << row * width + column for row, column in cells)


@lru_cache(maxsize=2)
def _blocks(height: int, width: int) -> list[int]:
    return [_bits(block(divmod(at, width), height, width), width) for at in range(height * width)]
