"""Probabilities: counted where the budgets allow, and otherwise estimated."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import log
from typing import Any, NamedTuple

from gridproof.core.counting.cache import Cache
from gridproof.core.counting.circuits import Circuits
from gridproof.core.counting.circuits_kernel import Counter
from gridproof.core.counting.fractions import exact_odds
from gridproof.core.counting.weighing import Weighed
from gridproof.core.jobs.counter import can_weigh, count_fully, density_for, lent, try_quickly
from gridproof.core.jobs.estimating import estimate
from gridproof.core.jobs.options import CountOptions
from gridproof.core.marking import Marking
from gridproof.core.proving.options import Options
from gridproof.core.proving.prover import prove_system
from gridproof.core.proving.verdicts import Findings, SystemVerdicts
from gridproof.core.system import System
from gridproof.support.deadlines import Deadline, Partial, Stop, Unfinished

_LOG_10 = log(10)
PROVING_SHARE = 0.5
"""Of a time limit, what a proof may take if probabilities or reasons are to follow."""
_COUNTING_SHARE = 0.75  # of the time that is left; the rest is kept for an estimate
_ESTIMATE_SHARE = 0.93  # which needs a moment to sum up


class Chances(NamedTuple):
    """The chance of a mine for each cell of a marking. The other fields are as in `Odds`."""

    by_cell: Any
    exact: bool
    log10_layouts: float | None
    message: str | None = None
    stop: Stop | None = None
    layouts: int | None = None
    fractions: dict[Any, Fraction] | None = None
    margins: Any = None


@dataclass(frozen=True, eq=False)
class SystemOdds(Partial):
    """Each cell's chance of being a mine. The fields are as in `Odds`."""

    system: System
    chances: Mapping[Any, float] = field(repr=False)
    exact: bool
    log10_layouts: float | None
    message: str | None
    stop: Stop | None
    layouts: int | None
    fractions: Mapping[Any, Fraction] | None = field(repr=False)
    margins: Mapping[Any, float] | None = field(repr=False)
    _options: Options = field(repr=False)
    _proved: SystemVerdicts | None = field(repr=False)

    @cached_property
    def verdicts(self) -> SystemVerdicts:
        """What `prove` says of the system."""
        return self._proved or prove_system(self.system, self._options, Deadline(self._options.time_limit))


def quick_chances(
    marking: Marking, options: CountOptions, cache: Cache | None, deadline: Deadline
) -> Chances | None:
    """None unless they are quick to count. Raises `Clash`."""
    if options.fractions or options.estimate or not can_weigh(marking, options):
        return None
    return try_quickly(marking, options, cache, deadline, _counted)


def chances_after(
    verdicts: Findings[Any], options: CountOptions, cache: Cache | None, deadline: Deadline
) -> Chances:
    """The chances once a proof has been tried. If that was cut short, this may raise `Clash`."""
    marking = verdicts._marking()
    if not can_weigh(marking, options):
        return Chances(None, False, None, verdicts.message, verdicts.stop)
    reason = Unfinished(str(verdicts.message), verdicts.stop) if verdicts.stop else None
    if not reason and not options.estimate:
        try:
            return _count(marking.fork(), options, cache, deadline.part(_COUNTING_SHARE))
        except Unfinished as error:
            reason = Unfinished(str(error), error.stop)  # without the traceback, which holds the tables
    if reason and options.estimate is None:
        return Chances(None, False, None, str(reason), reason.stop)
    by_cell, margins = estimate(
        marking, density_for(marking, options), options.seed, deadline.part(_ESTIMATE_SHARE)
    )
    if reason is None:
        return Chances(by_cell, False, None, margins=margins)
    message = f"{reason}, so the probabilities are estimates"
    return Chances(by_cell, False, None, message, reason.stop, margins=margins)


def _count(marking: Marking, options: CountOptions, cache: Cache | None, deadline: Deadline) -> Chances:
    if chances := quick_chances(marking, options, cache, deadline):
        return chances
    with lent(marking, options.memory_limit, cache) as circuits:
        chances = _counted(circuits, count_fully(circuits, marking, options, deadline))
        return _with_fractions(chances, circuits, options, deadline) if options.fractions else chances


def _counted(circuits: Circuits, weighed: Weighed) -> Chances:
    return exact_chances(circuits.counter, *weighed)


def exact_chances(counter: Counter, free_chance: float, log_layouts: float) -> Chances:
    """The counter must have set the chances of its boxes."""
    return Chances(counter.boxes.chances(free_chance), True, max(log_layouts / _LOG_10, 0.0))


def _with_fractions(
    chances: Chances, circuits: Circuits, options: CountOptions, deadline: Deadline
) -> Chances:
    marking = circuits.marking
    try:
        layouts, fractions = exact_odds(circuits, density_for(marking, options), deadline.check)
    except Unfinished as reason:
        message = f"the probabilities are counted, but there are no fractions: {reason}"
        return chances._replace(message=message, stop=reason.stop)
    return chances._replace(
        layouts=layouts, fractions={marking.cell(at): each for at, each in fractions.items()}
    )
