"""The way to a counted system: at once if that is quick, or else after the prover has fixed the backbone.

Fixed cells are the same in every layout, so fixing them changes no count. But it breaks large components
into narrow ones, which is what makes scattered clues countable at all.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TypeVar

from gridproof.core.counting.cache import QUICK_MEGABYTES, Cache, Loan
from gridproof.core.counting.circuits import FULL, QUICK, Circuits
from gridproof.core.counting.draws import draw_layouts
from gridproof.core.counting.weighing import Weighed, weigh
from gridproof.core.marking import Marking
from gridproof.core.proving.options import Options
from gridproof.support.deadlines import Deadline, Stop, Unfinished, out_of_memory

T = TypeVar("T")


def density_for(marking: Marking, options: Options) -> float | None:
    """The density, if it applies: a total goes before it."""
    return options.density or marking.density if marking.mines is None else None


def can_weigh(marking: Marking, options: Options) -> bool:
    """Whether there is a total or a density, without which layouts have no probabilities."""
    return marking.mines is not None or density_for(marking, options) is not None


def try_quickly(
    marking: Marking,
    options: Options,
    cache: Cache | None,
    deadline: Deadline,
    finish: Callable[[Circuits, Weighed], T],
) -> T | None:
    """What `finish` makes of the counted marking, or None if it is not quick to count. Raises `Clash`.

    The cells that the local rules settle are left marked.
    """
    megabytes = options.memory_limit if cache else min(options.memory_limit, QUICK_MEGABYTES)
    try:
        with Loan(marking, megabytes, cache) as circuits:
            if circuits.count(marking, deadline.check, QUICK):
                return finish(circuits, weigh(circuits, density_for(marking, options), deadline.check))
    except (Unfinished, MemoryError):
        pass
    return None


@contextmanager
def lent(marking: Marking, megabytes: float, cache: Cache | None = None) -> Iterator[Circuits]:
    """A `Loan` for a count that may be large. If memory runs out within it, that raises `Unfinished`."""
    try:
        with Loan(marking, megabytes, cache) as circuits:
            yield circuits
    except MemoryError:
        raise out_of_memory() from None


def count_fully(circuits: Circuits, marking: Marking, options: Options, deadline: Deadline) -> Weighed:
    """Raises `Unfinished`."""
    if not circuits.count(marking, deadline.check, FULL):
        limit = f"the memory limit of {circuits.megabytes:g} MB"
        raise Unfinished(f"an exact count needs more than {limit}", Stop.MEMORY)
    return weigh(circuits, density_for(marking, options), deadline.check)


def count_or_fail(
    marking: Marking, options: Options, deadline: Deadline, finish: Callable[[Circuits, Weighed], T]
) -> T:
    """What `finish` makes of the counted marking. Nothing is estimated: this raises `Unfinished`."""
    if (result := try_quickly(marking := marking.fork(), options, None, deadline, finish)) is not None:
        return result
    from gridproof.core.proving.prover import proved_in_full  # a quick count needs no solver

    proved_in_full(marking, deadline)
    with lent(marking, options.memory_limit) as circuits:
        return finish(circuits, count_fully(circuits, marking, options, deadline))


def draw(
    marking: Marking, options: Options, deadline: Deadline, samples: int, random: Random
) -> list[list[int]]:
    """The mines of layouts that are drawn independently. Raises `Clash` or `Unfinished`."""

    def finish(circuits: Circuits, _: object) -> list[list[int]]:
        return draw_layouts(circuits, density_for(marking, options), samples, random, deadline.check)

    return count_or_fail(marking, options, deadline, finish)
