"""Time limits, and the ways in which work can end without an answer."""

from math import inf
from time import monotonic


class Unfinished(Exception):
    """Work stopped short. What it was about stays unresolved; the message says why."""


class OutOfTime(Unfinished):
    """The time limit ran out."""


class Deadline:
    """A time limit that starts now, or none."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._end = inf if seconds is None else monotonic() + seconds

    def check(self) -> None:
        """Raise `OutOfTime` if the limit has passed."""
        if monotonic() > self._end:
            raise OutOfTime(f"the time limit of {self._seconds:g} s ran out")
