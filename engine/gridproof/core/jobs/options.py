"""The choices that shape a count."""

from dataclasses import dataclass
from functools import lru_cache

from gridproof.support.arguments import argument
from gridproof.support.errors import OptionError, plain_seed

DEFAULT_MEGABYTES = 700
_MOST_MEGABYTES = 30_000  # the kernels index with 32 bits


@dataclass(frozen=True)
class CountOptions:
    density: float | None
    fractions: bool
    memory_limit: float
    estimate: bool | None = False
    """True skips the exact count. False estimates only if that fails, and None not even then."""
    seed: int = 0
    """Of an estimate."""


@lru_cache(maxsize=64)
def resolve_counting(
    density: float | None = None,
    fractions: bool = False,
    memory_limit: float = DEFAULT_MEGABYTES,
    estimate: bool = False,
    seed: int = 0,
) -> CountOptions:
    """Check the options of `probabilities`. Raises `OptionError` with the reason."""
    if density is not None and not 0 < density < 1:
        raise OptionError(
            f"{argument('density')} must lie between 0 and 1, such as 0.2 for 20%, not {density}"
        )
    if not 0 < memory_limit <= _MOST_MEGABYTES:
        raise OptionError(
            f"{argument('memory_limit')} must be above 0 and at most "
            f"{_MOST_MEGABYTES:,} MB, not {memory_limit}"
        )
    if estimate and fractions:
        raise OptionError(
            f"{argument('fractions')} needs the exact count, which {argument('estimate')} skips"
        )
    if not isinstance(seed := plain_seed(seed), int):
        raise OptionError(f"{argument('seed')} must be a whole number, not {seed!r}")
    return CountOptions(
        None if density is None else float(density), bool(fractions), memory_limit, bool(estimate), seed
    )
