"""Running one job on one board of a batch, so that a bad board costs only itself."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar

from gridproof.core.totals import fitting
from gridproof.formats import Entry
from gridproof.support.deadlines import Stop, out_of_memory
from gridproof.support.errors import BoardError, Conflict, Inconsistent

if TYPE_CHECKING:
    from gridproof.certificates.writing import Certificate


class Result(Protocol):
    @property
    def status(self) -> str: ...

    @property
    def message(self) -> str | None: ...

    @property
    def stop(self) -> Stop | None: ...


B = TypeVar("B")
R = TypeVar("R", bound=Result)


@dataclass(slots=True)
class Outcome(Generic[B, R]):
    """What became of a board."""

    entry: Entry[B]
    status: str
    message: str | None
    result: R | None = None
    seconds: float = 0.0
    conflict: Conflict | None = None
    certificate: "Certificate | None" = None
    stop: Stop | None = None

    def cut_short(self, why: str | None, stop: Stop | None) -> Self:
        """The outcome, given why some further work on it fell short, if it did."""
        if why is None or why == self.message:
            return self
        status = "partial" if self.status == "ok" else self.status
        message = f"{self.message}; {why}" if self.message else why
        return replace(self, status=status, message=message, stop=self.stop or stop)


def attempt(
    entry: Entry[B], job: Callable[[B], R], then: Callable[[Outcome[B, R]], Outcome[B, R]] | None = None
) -> Outcome[B, R]:
    """Run the job on the entry's board, if it has one, and `then` on the outcome."""
    if entry.board is None:
        return Outcome(entry, "error", entry.error or "there is no board")
    started = perf_counter()
    try:
        try:
            result = job(entry.board)
            outcome = Outcome(
                entry, result.status, result.message, result, perf_counter() - started, stop=result.stop
            )
        except Inconsistent as error:
            conflict = error.conflict
            message = f"{error}; {fitting(conflict.totals)}" if conflict.totals else str(error)
            outcome = Outcome(entry, "inconsistent", message, None, perf_counter() - started, conflict)
        return replace(then(outcome), seconds=perf_counter() - started) if then else outcome
    except BoardError as error:
        message = str(error)
    except MemoryError:
        return Outcome(entry, "error", str(out_of_memory()), None, perf_counter() - started, stop=Stop.MEMORY)
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
    return Outcome(entry, "error", message, None, perf_counter() - started)
