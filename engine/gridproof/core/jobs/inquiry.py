"""The work in progress on one position or system. Every job is a step on it, and builds on those before.

Most boards are settled by one count. So the solvers, the explainer and the estimator are imported on use.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import log
from random import Random
from typing import Any

from gridproof.core.counting.cache import QUICK_MEGABYTES, Cache
from gridproof.core.counting.circuits import Circuits
from gridproof.core.counting.weighing import Weighed
from gridproof.core.jobs import counter
from gridproof.core.jobs.odds import Odds, total_or_density
from gridproof.core.marking import Clash, Marking
from gridproof.core.proving.forecast import forced, settle
from gridproof.core.proving.options import Options, names_solver
from gridproof.core.proving.verdicts import SettledBy, Verdicts
from gridproof.core.subject import Counted, Subject
from gridproof.support.arguments import argument
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof.support.errors import BoardError, Conflict, Inconsistent
from gridproof.support.limits import MAX_CELLS

PROVING_SHARE = 0.5
"""Of a time limit, what a proof may take if probabilities or reasons are to follow."""
_COUNTING_SHARE = 0.75  # of the time that is left; the rest is kept for an estimate
_ESTIMATE_SHARE = 0.93  # which needs a moment to sum up
_LOG_10 = log(10)
_AS_VERDICTS = bytes.maketrans(b"012345678H", b".........?")


class Inquiry:
    """A subject, its options, its time limit, and what is known so far. Steps raise `Inconsistent`."""

    def __init__(
        self, subject: Subject, options: Options, deadline: Deadline | None = None, cache: Cache | None = None
    ) -> None:
        if not isinstance(subject, Subject):
            raise TypeError(
                f"expected a Position or a System, not {type(subject).__name__}; make one with "
                "Position.from_rows, gridproof.parse or gridproof.load"
            )
        self.subject, self.options, self._cache = subject, options, cache
        self.deadline = deadline or Deadline(options.time_limit)
        self._verdicts: Verdicts | None = None

    def marking(self) -> Marking:
        """A new one, with the verdicts on it if they are known."""
        if self._verdicts:
            return self._verdicts._marking()
        return self.subject._marking(self.options.flags, self.options.density is not None)

    def verdicts(self, share: float = 1, afresh: bool = False) -> Verdicts:
        """The proof takes this share of the time that is left or, `afresh`, the whole limit again."""
        if self._verdicts is None:
            subject, options = self.subject, self.options
            deadline = Deadline(options.time_limit) if afresh else self.deadline
            deadline = deadline.part(share) if share < 1 else deadline
            if _counts_first(options):
                self._verdicts = subject._if_quick(options.flags, deadline, partial(self._proved, deadline))
            self._verdicts = self._verdicts or self._proved_in_stages(deadline)
        return self._verdicts

    def odds(self, prove: bool = False) -> Odds:
        """Counted where the limits allow, and otherwise estimated. With `prove`, the verdicts come too."""
        try:
            odds = self._verdicts is None and self._at_once(prove)
            odds = odds or (
                self._verdicts is None and not prove and self._quickly(self.marking(), self.deadline)
            )
            return odds or self._after_proof()
        except Clash as clash:
            raise self._inconsistent(clash) from None

    def samples(self, number: int, random: Random) -> list[frozenset[Any]]:
        """Raises `Unfinished`."""
        if not counter.can_weigh(marking := self.marking(), self.options):
            raise BoardError(f"sampling needs {total_or_density()}")
        try:
            layouts = counter.draw(marking, self.options, self.deadline, number, random)
        except Clash as clash:
            raise self._inconsistent(clash) from None
        cells = {at: marking.cell(at) for at in marking.own().places("HF")}
        return [frozenset(cells[at] for at in layout if at in cells) for layout in layouts]

    def _proved(self, deadline: Deadline, counted: Counted) -> Verdicts | None:
        """None if no layout fits."""
        frontier = counted.counter.frontier
        by_rules = counted.unknown - frontier.unknown
        try:
            alone, by_total = forced(counted.counter, self.subject.mines, deadline.check)
        except Clash:
            return None
        if alone or by_total:
            settle(frontier, alone | by_total)
        settled_by = SettledBy(by_rules, len(alone), len(by_total))
        return Verdicts(self.subject, self.options, counted.rows(_AS_VERDICTS), settled_by)

    def _proved_in_stages(self, deadline: Deadline) -> Verdicts:
        from gridproof.core.proving.prover import prove_marking

        try:
            settled, consistent, stopped = prove_marking(marking := self.marking(), self.options, deadline)
        except Clash as clash:
            raise self._inconsistent(clash) from None
        verdicts = Verdicts(self.subject, self.options, marking.verdicts("~" if stopped else "?"), settled)
        return (
            replace(verdicts, consistent=consistent, message=str(stopped), stop=stopped.stop)
            if stopped
            else verdicts
        )

    def _at_once(self, prove: bool) -> Odds | None:
        """The odds of an ordinary position with a total, and perhaps its verdicts, from a single count."""
        mines, options, deadline = self.subject.mines, self.options, self.deadline
        special = (
            self._cache or options.fractions or options.estimate or (prove and not _counts_first(options))
        )
        if mines is None or mines > MAX_CELLS or special or options.memory_limit < QUICK_MEGABYTES:
            return None

        def finish(counted: Counted) -> Odds | None:
            totals = counted.counter.totals
            if not counted.counter.share_total(mines, deadline.check):
                return None
            odds = self._exact(counted, Weighed(totals.free_chance, totals.log_layouts()))
            self._verdicts = self._proved(deadline, counted) if prove else None
            return None if prove and not self._verdicts else odds

        return self.subject._if_quick(options.flags, deadline, finish)

    def _quickly(self, marking: Marking, deadline: Deadline) -> Odds | None:
        options = self.options
        if options.fractions or options.estimate or not counter.can_weigh(marking, options):
            return None
        return counter.try_quickly(marking, options, self._cache, deadline, self._exact)

    def _after_proof(self) -> Odds:
        options, weighable = self.options, counter.can_weigh(self.marking(), self.options)
        verdicts = self.verdicts(PROVING_SHARE if weighable else 1)
        message, stop = verdicts.message, verdicts.stop
        if weighable and not (stop or options.estimate):
            try:
                return self._count(self.deadline.part(_COUNTING_SHARE))
            except Unfinished as reason:
                message, stop = str(reason), reason.stop
        if not weighable or options.estimate is None:
            return Odds(self.subject, self, None, message=message, stop=stop)
        from gridproof.core.jobs.estimating import estimate  # NumPy is slow to import

        density = counter.density_for(marking := self.marking(), options)
        found = estimate(marking, density, options.seed, self.deadline.part(_ESTIMATE_SHARE))
        grid, margins = map(self.subject._grid, found)
        message = message and f"{message}, so the probabilities are estimates"
        return Odds(self.subject, self, grid, message=message, stop=stop, _margins=margins)

    def _count(self, deadline: Deadline) -> Odds:
        if odds := self._quickly(marking := self.marking(), deadline):
            return odds
        with counter.lent(marking, self.options.memory_limit, self._cache) as circuits:
            odds = self._exact(circuits, counter.count_fully(circuits, marking, self.options, deadline))
            if not self.options.fractions:
                return odds
            from gridproof.core.counting.fractions import exact_odds

            try:
                layouts, fractions = exact_odds(
                    circuits, counter.density_for(marking, self.options), deadline.check
                )
            except Unfinished as reason:
                message = f"the probabilities are counted, but there are no fractions: {reason}"
                return replace(odds, message=message, stop=reason.stop)
        size = len(marking.marks) - marking.shadows
        return replace(
            odds,
            layouts=layouts,
            fractions={marking.cell(at): each for at, each in fractions.items() if at < size},
        )

    def _exact(self, counted: Circuits | Counted, weighed: Weighed) -> Odds:
        """The counter must have set the chances of its boxes."""
        grid = self.subject._grid(counted.counter.boxes.chances(weighed.free_chance))
        return Odds(self.subject, self, grid, True, max(weighed.log_layouts / _LOG_10, 0.0))

    def _inconsistent(self, clash: Clash) -> Inconsistent:
        """The error for a subject that no layout fits. It can name its conflict."""
        from gridproof.core.explaining.conflicts import cause_of

        subject, options = self.subject, self.options
        message = f"no layout of mines fits: {cause_of(clash, marking := self.marking().unproved())}"
        if trusted := options.flags == "trust" and bool(subject._flags()):
            message += f" (flags were taken as mines; if one may be wrong, use {argument('flags', 'check')})"
        error = Inconsistent(marking.worded(message))
        error._find = partial(_conflict, subject, options, trusted)
        return error


def _counts_first(options: Options) -> bool:
    return options.counter and not names_solver(options)


def _conflict(subject: Subject, options: Options, trusted: bool) -> Conflict:
    """The search gets a time limit of its own."""
    from gridproof.core.explaining.conflicts import find_conflict
    from gridproof.core.proving.prover import proved_in_full

    conflict = find_conflict(subject._marking(options.flags), deadline := Deadline(options.time_limit))
    with suppress(Clash, Unfinished):  # it may fail even without the flags
        return (
            subject._blamed(conflict, proved_in_full(subject._marking(), deadline)) if trusted else conflict
        )
    return conflict
