"""`analyze`: everything that can be said of a position or a system."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from gridproof.core.counting.cache import Cache
from gridproof.core.explaining.steps import Step
from gridproof.core.jobs.explanation import Explanation, Reasons, explained, first_steps
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.odds import Odds
from gridproof.core.jobs.origins import Guess, trace_chance
from gridproof.core.proving.options import resolve
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.subject import Subject
from gridproof.minesweeper.playing.advice import SHOWN, Advice
from gridproof.minesweeper.playing.moves import advice_on
from gridproof.minesweeper.playing.players import Player, player_for
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Stop, Unfinished
from gridproof.support.english import percent
from gridproof.support.labels import Labelled
from gridproof.support.notebooks import Drawable

_FEW = 4  # reasons
_REASONS_SHARE = 0.5  # of the time that is left, since advice may follow


@dataclass(frozen=True)
class Analysis(Labelled, Drawable):
    """The verdicts and the odds of a position or a system. The rest is worked out when it is first read.

    A time limit covers all of that work together.
    """

    verdicts: Verdicts
    odds: Odds
    _inquiry: Inquiry = field(repr=False, compare=False)
    _strategy: Player | str = field(repr=False)

    @cached_property
    def explanation(self) -> Explanation:
        """What `explain` says."""
        with self._inquiry.deadline:
            return explained(self._inquiry)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps to every verdict."""
        return self.explanation.steps

    @cached_property
    def first_reasons(self) -> Reasons:
        """The last few steps to the first safe cell or, if none is safe, the first few to unflagged mines."""
        flagged = self.verdicts.flags.proved if self.verdicts.flags else ()
        with (deadline := self._inquiry.deadline):
            return first_steps(self.verdicts, _FEW, deadline.part(_REASONS_SHARE), marked=flagged)

    @cached_property
    def guess(self) -> Guess | None:
        """If nothing is safe: a cell with the lowest chance of a mine, and where that chance comes from."""
        if self.verdicts.safe or not (levels := self.odds._safest(1, 1)):
            return None
        chance, (cell,), _ = levels[0]
        text = f"Its chance of {percent(chance)} is an estimate."
        if self.odds.exact:
            try:
                with (deadline := self._inquiry.deadline):
                    marking, options = self._inquiry.marking(), self._inquiry.options
                    traced = trace_chance(marking, marking.find(cell), options, deadline.part(_REASONS_SHARE))
                    text = marking.worded(traced.text)
            except Unfinished as reason:
                text = f"Its chance of {percent(chance)} was not traced: {reason}."
        return Guess(cell, chance, text)

    @cached_property
    def advice(self) -> Advice | None:
        """What to open now, and why. None for a system, or if that takes a guess and there are no odds."""
        if not isinstance(self._inquiry.subject, Position):
            return None
        with self._inquiry.deadline:
            return advice_on(self._inquiry, player_for(self._strategy), "classic", SHOWN, self.odds)

    @property
    def message(self) -> str | None:
        """Why the result falls short, if it does."""
        return self.odds.message

    @property
    def stop(self) -> Stop | None:
        return self.odds.stop

    @property
    def status(self) -> Literal["ok", "partial"]:
        return self.odds.status


def analyze(
    position: Subject, *, cache: Cache | None = None, strategy: Player | str = "default", **options: Any
) -> Analysis:
    """Prove a position or a system, then count it. The options are those of `probabilities` and `next_moves`.

    >>> analysis = analyze(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> analysis.verdicts.rows, analysis.odds.grid.round(2)[1].tolist()
    (('.?S', '??S'), [0.33, 0.33, 0.0])
    """
    player_for(strategy)  # a wrong one is refused at once
    with (inquiry := Inquiry(position, resolve(**options), None, cache)).deadline:
        odds = inquiry.odds(prove=True)
    return Analysis(inquiry.verdicts(), odds, inquiry, strategy)
