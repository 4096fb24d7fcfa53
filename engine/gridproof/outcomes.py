"""Running one job on one board of a batch, so that a bad board costs only itself."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Generic, Protocol, TypeVar

from gridproof.errors import BoardError, Inconsistent
from gridproof.formats import Entry


class Result(Protocol):
    @property
    def message(self) -> str | None:
        """Why the work stopped short, if it did."""


B = TypeVar("B")
R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Outcome(Generic[B, R]):
    """What became of a board. There is a result when the status is `ok` or `partial`."""

    entry: Entry[B]
    status: str
    message: str | None
    result: R | None
    seconds: float


def attempt(entry: Entry[B], job: Callable[[B], R]) -> Outcome[B, R]:
    """Run the job on the entry's board, if it has one."""
    if entry.board is None:
        return Outcome(entry, "error", entry.error, None, 0.0)
    started = perf_counter()
    try:
        result = job(entry.board)
    except BoardError as error:
        status = "inconsistent" if isinstance(error, Inconsistent) else "error"
        return Outcome(entry, status, str(error), None, perf_counter() - started)
    status = "ok" if result.message is None else "partial"
    return Outcome(entry, status, result.message, result, perf_counter() - started)
