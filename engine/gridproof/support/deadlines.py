"""Time limits, and the ways in which work can end without an answer."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from enum import StrEnum
from math import inf
from time import perf_counter  # on Windows, monotonic moves in steps of 16 ms
from typing import Literal

Check = Callable[[], object]
"""Long loops call one now and then. It raises `Unfinished` to stop them."""


class Stop(StrEnum):
    """Why a job stopped short. A result has it as `stop`, beside a `message` for people."""

    TIME = "time"
    """The time limit ran out."""
    MEMORY = "memory"
    """The memory limit was reached, or memory ran out."""
    SIZE = "size"
    """The input is too large for the method, whatever the limits."""
    EFFORT = "effort"
    """A fixed number of tries, or of a solver's conflicts, was used up."""
    FAULT = "fault"
    """A solver or a worker failed, or its answer did not pass a check."""
    INTERRUPT = "interrupt"
    """The user of a command pressed Ctrl-C."""


class Unfinished(Exception):
    """Work stopped short, and what it was about stays unresolved. `stop` says why."""

    def __init__(self, message: str = "", stop: Stop = Stop.FAULT) -> None:
        super().__init__(message)
        self.stop = stop


class Partial:
    """A result that may fall short of what was asked."""

    message: str | None
    stop: Stop | None

    @property
    def status(self) -> Literal["ok", "partial"]:
        return "ok" if self.message is None else "partial"

    def _require_all(self) -> None:
        """Raise `Unfinished` if it does fall short."""
        if self.message is not None:
            raise Unfinished(self.message, self.stop or Stop.FAULT)


def out_of_memory() -> Unfinished:
    """What a `MemoryError` is reported as."""
    return Unfinished("memory ran out", Stop.MEMORY)


class _Interruption:
    """Ctrl-C in a command ends every deadline, so that the work stops in good order with what it has."""

    def __init__(self) -> None:
        self.happened = False
        self.pass_on: Callable[[], object] | None = None
        """Set while work is under way that heeds deadlines. It tells other processes, if they do the work."""

    @contextmanager
    def heeded(self) -> Iterator[None]:
        """For the main thread. Outside such work, and the second time, Ctrl-C raises as usual."""

        def handle(*_: object) -> None:
            if self.happened or not self.pass_on:
                raise KeyboardInterrupt
            self.happened = True
            self.pass_on()

        if (
            signal.getsignal(signal.SIGINT) is not signal.default_int_handler
        ):  # it is ignored, or is another's
            yield
            return
        signal.signal(signal.SIGINT, handle)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            self.happened = False


interruption = _Interruption()


class Deadline:
    """A time limit that starts now, or none. Between one `with` block and the next, it stands still."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds
        self._left = inf if seconds is None else seconds
        self._end = perf_counter() + self._left

    def __enter__(self) -> None:
        self._end = perf_counter() + self._left

    def __exit__(self, *_: object) -> None:
        self._left = self._end - perf_counter()

    def part(self, share: float) -> "Deadline":
        """A deadline after this share of the time that is left."""
        if self.seconds is None:
            return self
        earlier = copy(self)
        earlier._end -= (1 - share) * self.seconds_left()
        return earlier

    def seconds_left(self) -> float:
        return 0 if interruption.happened else max(0, self._end - perf_counter())

    def passed(self) -> bool:
        return perf_counter() > self._end or interruption.happened

    def check(self) -> None:
        """Raise `Unfinished` if the limit has passed."""
        if interruption.happened:
            raise Unfinished("Ctrl-C stopped the work", Stop.INTERRUPT)
        if perf_counter() > self._end:
            raise Unfinished(f"the time limit of {self.seconds:g} s ran out", Stop.TIME)
