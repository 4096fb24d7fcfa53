"""Layouts drawn at random."""

from random import Random
from typing import Any, NamedTuple

from gridproof.analysis.counter import count_fully, density_for, try_quickly
from gridproof.analysis.options import DEFAULT_MEGABYTES, resolve_counting
from gridproof.budget import Deadline, Unfinished
from gridproof.counting.cache import borrow
from gridproof.counting.circuits import Circuits
from gridproof.counting.draws import draw_layouts
from gridproof.errors import BoardError, OptionError
from gridproof.position import Position
from gridproof.proving.options import resolve
from gridproof.proving.prover import prove_sheet
from gridproof.shape import Cell
from gridproof.sheet import Sheet


class Samples(NamedTuple):
    """The result of sampling one board of a batch."""

    position: Position
    layouts: list[frozenset[Cell]]
    message: str | None


def sample_in_batch(position: Position, samples: int, **options: Any) -> Samples:
    """`sample`, but a limit that runs out gives no layouts and a message."""
    try:
        return Samples(position, sample(position, samples, **options), None)
    except Unfinished as reason:
        return Samples(position, [], f"{reason}, so there are no samples")


def sample(
    position: Position,
    samples: int = 1,
    *,
    seed: int | None = None,
    density: float | None = None,
    memory_limit: float = DEFAULT_MEGABYTES,
    **options: Any,
) -> list[frozenset[Cell]]:
    """Draw layouts that fit the position, independently and each with the same probability.

    A layout is the set of all its mines, flagged ones included. The same seed gives the same layouts.
    Without a total they are weighted by `density`. The other options are those of `probabilities`, but
    nothing is estimated: past a limit this raises `Unfinished`.

    >>> layouts = sample(Position.from_rows(["H1HH"], mines=2), 50, seed=1)
    >>> sorted(sorted(layout) for layout in set(layouts))
    [[(0, 0), (0, 3)], [(0, 2), (0, 3)]]
    """
    proving, counting = resolve(**options), resolve_counting(density, False, memory_limit)
    if samples < 0:
        raise OptionError(f"the number of samples cannot be negative, as {samples} is")
    sheet, deadline = Sheet(position, proving.flags), Deadline(proving.time_limit)
    if position.mines is None and density is None:
        raise BoardError("sampling needs the total of mines (--mines N) or their density (--density P)")

    def finish(circuits: Circuits, _: object) -> list[frozenset[Cell]]:
        return draw_layouts(circuits, density_for(sheet, counting), samples, Random(seed), deadline.check)

    layouts = try_quickly(sheet, counting, None, deadline, finish)
    if layouts is not None:
        return layouts
    sheet = Sheet(position, proving.flags)
    if message := prove_sheet(sheet, proving, deadline).message:
        raise Unfinished(message)
    circuits = borrow(None, len(sheet.marks), memory_limit, quick=False)
    circuits.load(sheet)
    return finish(circuits, count_fully(circuits, counting, deadline))
