"""Everything that can be said of a position."""

from dataclasses import dataclass
from typing import Any, Literal

from gridproof.analysis.odds import Odds
from gridproof.analysis.options import DEFAULT_MEGABYTES, CountOptions, resolve_counting
from gridproof.analysis.probabilities import prove_and_count
from gridproof.budget import Deadline
from gridproof.counting.cache import Cache
from gridproof.position import Position
from gridproof.proving.options import Options, resolve
from gridproof.proving.verdicts import Verdicts


@dataclass(frozen=True)
class Analysis:
    """The verdicts and the odds of one position."""

    verdicts: Verdicts
    odds: Odds

    @property
    def message(self) -> str | None:
        """Why the result falls short, if it does."""
        return self.odds.message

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
    **options: Any,
) -> Analysis:
    """Prove the position, then count it. The options are those of `probabilities`.

    >>> analysis = analyze(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> analysis.verdicts.rows, analysis.odds.grid.round(2)[1].tolist()
    (('.?S', '??S'), [0.33, 0.33, 0.0])
    """
    return analyze_with(
        position, resolve(**options), resolve_counting(density, fractions, memory_limit), cache
    )


def analyze_with(
    position: Position, proving: Options, counting: CountOptions, cache: Cache | None = None
) -> Analysis:
    """`analyze`, with options that are already resolved."""
    odds = prove_and_count(position, proving, counting, cache, Deadline(proving.time_limit))
    return Analysis(odds.verdicts, odds)
