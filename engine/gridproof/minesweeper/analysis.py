"""`analyze`: everything that can be said of a position."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from gridproof.core.counting.cache import Cache
from gridproof.core.explaining.steps import Step
from gridproof.core.jobs.explanation import Reasons, explained, first_steps
from gridproof.core.jobs.options import DEFAULT_MEGABYTES, CountOptions, resolve_counting
from gridproof.core.jobs.origins import Guess, trace_chance
from gridproof.core.proving.options import Options, resolve
from gridproof.minesweeper.explanation import Explanation
from gridproof.minesweeper.odds import Odds, prove_and_count
from gridproof.minesweeper.playing.advice import SHOWN, Advice
from gridproof.minesweeper.playing.moves import advise_verdicts
from gridproof.minesweeper.playing.players import Player, player_for
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.verdicts import Verdicts
from gridproof.support.deadlines import Allowance, Stop, Unfinished
from gridproof.support.english import percent
from gridproof.support.labels import Labelled
from gridproof.support.notebooks import Drawable

_FEW = 4  # reasons
_REASONS_SHARE = 0.5  # of the time that is left, since advice may follow


@dataclass(frozen=True)
class Analysis(Labelled, Drawable):
    """The verdicts and the odds of one position. The rest is worked out when it is first read.

    A time limit covers all of that work together.
    """

    verdicts: Verdicts
    odds: Odds
    _counting: CountOptions = field(repr=False)
    _strategy: Player | str = field(repr=False)
    _time: Allowance = field(repr=False, compare=False)

    @cached_property
    def explanation(self) -> Explanation:
        """What `explain` says of the position."""
        with self._time.running() as deadline:
            return explained(Explanation(self.verdicts, None), self._counting, deadline)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps to every verdict."""
        return self.explanation.steps

    @cached_property
    def first_reasons(self) -> Reasons:
        """The last few steps to the first safe cell or, if none is safe, the first few to unflagged mines."""
        with self._time.running() as deadline:
            flagged = self.verdicts.flags.proved if self.verdicts.flags else ()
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
                with self._time.running() as deadline:
                    sheet = self.verdicts._marking()
                    text = trace_chance(
                        sheet, sheet.index(cell), self._counting, deadline.part(_REASONS_SHARE)
                    ).text
            except Unfinished as reason:
                text = f"Its chance of {percent(chance)} was not traced: {reason}."
        return Guess(cell, chance, text)

    @cached_property
    def advice(self) -> Advice | None:
        """What to open now, and why. None if that takes a guess, and there are no odds."""
        player = player_for(self._strategy)
        with self._time.running() as deadline:
            return advise_verdicts(
                self.verdicts, self._counting, player, "classic", SHOWN, deadline, self.odds
            )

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
    position: Position,
    *,
    density: float | None = None,
    fractions: bool = False,
    memory_limit: float = DEFAULT_MEGABYTES,
    cache: Cache | None = None,
    strategy: Player | str = "default",
    estimate: bool = False,
    seed: int = 0,
    **options: Any,
) -> Analysis:
    """Prove the position, then count it. The options are those of `probabilities` and `next_moves`.

    >>> analysis = analyze(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> analysis.verdicts.rows, analysis.odds.grid.round(2)[1].tolist()
    (('.?S', '??S'), [0.33, 0.33, 0.0])
    """
    return analyze_with(
        position,
        resolve(**options),
        resolve_counting(density, fractions, memory_limit, estimate, seed),
        cache,
        strategy,
    )


def analyze_with(
    position: Position,
    proving: Options,
    counting: CountOptions,
    cache: Cache | None = None,
    strategy: Player | str = "default",
) -> Analysis:
    """`analyze`, with options that are already resolved."""
    player_for(strategy)  # a wrong one is refused at once
    with (time := Allowance(proving.time_limit)).running() as deadline:
        odds = prove_and_count(position, proving, counting, cache, deadline)
    return Analysis(odds.verdicts, odds, counting, strategy, time)
