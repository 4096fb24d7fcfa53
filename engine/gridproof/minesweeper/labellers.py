"""Labellers that last from one call to the next, since making one costs more than many boards do."""

from collections.abc import Callable
from typing import TypeVar

from gridproof.core.counting.cache import Pool
from gridproof.core.counting.feasible import quick_megabytes
from gridproof.minesweeper.labelling_kernel import Labeller
from gridproof.minesweeper.sheet import GIVEN
from gridproof.support.deadlines import Deadline, Unfinished

T = TypeVar("T")

_ROOM = 4096  # places, in those that are kept
_KEPT = Pool[Labeller]()


def if_quick(
    rows: tuple[str, ...], flags: str, deadline: Deadline, finish: Callable[[Labeller], T]
) -> T | None:
    """What `finish` makes of a labeller that has counted the rows. None if that is not quick to do."""
    if deadline.passed():
        return None
    labeller = _KEPT.take(bool, _made)
    try:
        counted = labeller.shape(len(rows), len(rows[0])) and labeller.count(
            rows, GIVEN[flags], deadline.check
        )
        result = finish(labeller) if counted else None
    except Unfinished:
        return None
    _KEPT.give_back(labeller)
    return result


def with_labeller(height: int, width: int, use: Callable[[Labeller], object]) -> None:
    """Lend one for boards of any size."""
    room = (height + 5) * (width + 5)
    (labeller := _KEPT.take(bool, _made) if room <= _ROOM else _made(room)).shape(height, width)
    use(labeller)
    if room <= _ROOM:
        _KEPT.give_back(labeller)


def _made(room: int = _ROOM) -> Labeller:
    return Labeller(room, int(quick_megabytes(room) * 1e6))
