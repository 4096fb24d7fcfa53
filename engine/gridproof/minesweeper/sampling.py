"""Layouts drawn at random."""

from dataclasses import dataclass
from random import Random
from typing import Any

from gridproof.core.jobs.counter import can_weigh, draw
from gridproof.core.jobs.options import DEFAULT_MEGABYTES, resolve_counting
from gridproof.core.marking import Clash
from gridproof.core.proving.options import resolve
from gridproof.core.system import System
from gridproof.minesweeper.conflicts import inconsistent
from gridproof.minesweeper.odds import total_or_density
from gridproof.minesweeper.position import Position, marking_of
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Deadline, Partial, Stop, Unfinished
from gridproof.support.errors import BoardError, OptionError, plain_seed
from gridproof.support.rectangles import Cell


@dataclass(frozen=True)
class Samples(Partial):
    """The result of sampling one board of a batch."""

    position: Position
    flags: str
    layouts: list[frozenset[Cell]]
    message: str | None = None
    stop: Stop | None = None


def sample_in_batch(position: Position, samples: int, flags: str, **options: Any) -> Samples:
    """`sample`, but a limit that runs out gives no layouts and a message."""
    try:
        return Samples(position, flags, sample(position, samples, flags=flags, **options))
    except Unfinished as reason:
        return Samples(position, flags, [], f"{reason}, so there are no samples", reason.stop)


def sample(
    position: Position | System,
    samples: int = 1,
    *,
    seed: int | None = None,
    density: float | None = None,
    memory_limit: float = DEFAULT_MEGABYTES,
    **options: Any,
) -> list[frozenset[Any]]:
    """Draw layouts that fit a position or a system, independently and each with the same probability.

    A layout is the set of all its mines, given ones included. The same seed gives the same layouts.
    Without a total they are weighted by `density`. The other options are those of `probabilities`, but
    nothing is estimated: past a limit this raises `Unfinished`.

    >>> layouts = sample(Position.from_rows(["H1HH"], mines=2), 50, seed=1)
    >>> sorted(sorted(layout) for layout in set(layouts))
    [[(0, 0), (0, 3)], [(0, 2), (0, 3)]]
    """
    proving, counting = resolve(**options), resolve_counting(density, False, memory_limit)
    if samples < 0:
        raise OptionError(f"{argument('samples')} cannot be negative, as {samples} is")
    marking, deadline = marking_of(position, proving.flags), Deadline(proving.time_limit)
    if not can_weigh(marking, counting):
        raise BoardError(f"sampling needs {total_or_density()}")
    try:
        layouts = draw(marking, counting, deadline, samples, Random(plain_seed(seed)))
    except Clash as clash:
        raise inconsistent(clash, position, proving) from None
    cells = {at: marking.cell(at) for at in marking.places("HF")}
    return [frozenset(map(cells.__getitem__, layout)) for layout in layouts]
