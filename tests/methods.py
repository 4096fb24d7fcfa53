"""The scheduler with some of its methods taken away, so that the others have to do the work."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from gridproof.core.proving import scheduler, tight
from gridproof.minesweeper import position

_METHODS = {
    "shortcut": (position, "if_quick"),
    "counter": (scheduler.Scheduler, "_counted"),
    "solver": (scheduler.Scheduler, "_solved"),
    "bounds": (tight.TightTotal, "_by_bounds"),
}


@contextmanager
def without(*names):
    with ExitStack() as stack:
        for name in ("shortcut", *names):
            stack.enter_context(patch.object(*_METHODS[name], lambda *_: None))
        yield
