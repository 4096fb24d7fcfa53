"""The ingredients of a guess, and the strategies that are made of them. Budgets count work, never time."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Strategy:
    """How to guess. With nothing switched on, it takes the safest cell."""

    depth: int = 0
    """Moves to look ahead: one for all candidates, the rest for close calls. With any, dead cells wait."""
    coin_flips: bool = False
    """Take unavoidable 50/50s at once."""
    influence: bool = False
    """Favour a guess that breaks up a 50/50 in the making."""
    search: int = 0
    """Search exactly when the board, or a sealed region, has no more layouts than this."""


_DEFAULT = Strategy(depth=2, coin_flips=True, influence=True, search=1000)
STRATEGIES = {"safest": Strategy(), "default": _DEFAULT, "strongest": replace(_DEFAULT, depth=3, search=5000)}
