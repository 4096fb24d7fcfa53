"""What the runner needs of a set of workers."""

from collections.abc import Callable
from typing import Any, Protocol

from gridproof.support.deadlines import Unfinished


class WorkerLost(Unfinished):
    """The worker of a task died or was stopped. The message says how."""


class Ticket(Protocol):
    def done(self) -> bool: ...


class WorkerPool(Protocol):
    latency: float
    """What it costs to send a task, in multiples of the cost for a local process."""

    def width(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Callable[[], Any], patience: float | None) -> Ticket: ...

    def result(self, ticket: Any) -> Any:
        """Wait for the task. Raises what it raised, or `WorkerLost`."""

    def isolate(self) -> bool:
        """Whether a task can be lost through another's fault. If so, wait until no task is under way."""

    def close(self) -> None:
        """Give up all tasks at once."""
