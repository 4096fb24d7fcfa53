"""What a proof costs the solver, for studies. Nothing is measured unless `metered` asks for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from time import perf_counter
from typing import NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class Meter:
    """Sums over all the solvers that were started."""

    variables: int = 0
    clauses: int = 0
    at_mosts: int = 0
    calls: int = 0
    conflicts: int = 0
    decisions: int = 0
    propagations: int = 0
    encoding_seconds: float = 0.0
    """Making formulas, and loading them into solvers."""
    solving_seconds: float = 0.0


class Requirement(NamedTuple):
    """What an encoding was asked for: from `low` to `high` of so many literals."""

    encoding: str
    size: int
    low: int
    high: int


RUNNING: ContextVar[Meter | None] = ContextVar("meter", default=None)
REQUIREMENTS: ContextVar[set[Requirement] | None] = ContextVar("requirements", default=None)
"""A study sets it, to learn what was encoded."""


@contextmanager
def metered() -> Iterator[Meter]:
    token = RUNNING.set(meter := Meter())
    try:
        yield meter
    finally:
        RUNNING.reset(token)


def encoding(function: Callable[P, R]) -> Callable[P, R]:
    """Count the function's time as encoding."""

    @wraps(function)
    def timed(*arguments: P.args, **keywords: P.kwargs) -> R:
        started = perf_counter()
        try:
            return function(*arguments, **keywords)
        finally:
            if meter := RUNNING.get():
                meter.encoding_seconds += perf_counter() - started

    return timed
