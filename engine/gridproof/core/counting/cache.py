"""Memory for the counting kernels that lasts from one call to the next, which is what makes a call cheap."""

from collections.abc import Callable
from typing import Generic, TypeVar

from gridproof.core.counting.circuits import Circuits
from gridproof.core.marking import Clash, Marking

T = TypeVar("T")

QUICK_MEGABYTES = 16
"""Enough for a count that is quick, on a system of ordinary size."""

_LEAST_CELLS, _LEAST_SIZE = 4096, 16384


class Pool(Generic[T]):
    """Kernels that are kept for the next call. Each belongs to whoever takes it, so threads never meet."""

    def __init__(self) -> None:
        self.idle: list[T] = []

    def take(self, suits: Callable[[T], object], make: Callable[[], T]) -> T:
        """An idle one if that suits, or else a new one."""
        try:
            kept = self.idle.pop()
        except IndexError:
            return make()
        return kept if suits(kept) else make()

    def give_back(self, kernel: T) -> None:
        """Not after an exception, which may have left it halfway."""
        self.idle.append(kernel)


class Cache(Pool[Circuits]):
    """Lets a series of calls count each shape of component only once.

    Pass the same one for positions that are alike, such as those of a look-ahead or of one game. It never
    changes an answer. It empties itself when its memory limit is half used.
    """

    @property
    def reused(self) -> int:
        """How many components were found in the cache, since it last had to grow."""
        return sum(circuits.reused for circuits in self.idle)


_SMALL = Pool[Circuits]()  # for calls without a cache: small, and remembering nothing


def is_small(marking: Marking) -> bool:
    """Whether the memory that is kept between calls has room for it."""
    return len(marking.marks) <= _LEAST_CELLS and len(marking.constraints) <= _LEAST_SIZE


class Loan:
    """Circuits for one `with` block alone, so that threads do not meet. They have room for the marking."""

    def __init__(self, marking: Marking, megabytes: float, cache: Cache | None = None) -> None:
        cells, size = len(marking.marks), len(marking.constraints)
        small = is_small(marking) and megabytes <= QUICK_MEGABYTES
        self._pool = cache or (_SMALL if small else Pool())
        self._circuits = self._pool.take(
            lambda kept: kept.cells >= cells and kept.size >= size and kept.megabytes == megabytes,
            lambda: Circuits(
                max(cells, _LEAST_CELLS), max(size, _LEAST_SIZE) * (2 if cache else 1), megabytes, bool(cache)
            ),
        )

    def __enter__(self) -> Circuits:
        return self._circuits

    def __exit__(self, kind: object, *_: object) -> None:
        if kind in (None, Clash):
            self._pool.give_back(self._circuits)
