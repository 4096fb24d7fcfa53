"""HiGHS, which solves linear programs. No other module of the engine imports it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, repeat
from typing import Any

from gridproof.core.marking import Sum
from gridproof.support.deadlines import Deadline

_LOOK_SECONDS = 0.05


def linear_program(
    costs: Sequence[int], sums: Sequence[Sum], weights: Sequence[int] = (), **options: Any
) -> Any:
    """The least cost of variables from 0 to 1 under the sums, which may have negative literals.

    If there are `weights`, there is one for each literal of each sum in turn.
    """
    import highspy  # slow to import

    highs, size = highspy.Highs(), len(costs)
    highs.silent()
    for option, value in dict(options, threads=1, presolve="off").items():  # presolve would hide the duals
        highs.setOptionValue(option, value)
    highs.addCols(size, *arrays(costs, [0] * size, [1] * size), 0, *arrays([], [], []))
    members = [each for literals, _, _ in sums for each in literals]
    columns, terms = [abs(each) - 1 for each in members], zip(members, weights or repeat(1), strict=False)
    factors = [weight if each > 0 else -weight for each, weight in terms]
    starts = [0, *accumulate(len(literals) for literals, _, _ in sums)]
    negated = [sum([-f for f in factors[start:end] if f < 0]) for start, end in pairwise(starts)]
    low = [each[1] - less for each, less in zip(sums, negated, strict=True)]
    high = [each[2] - less for each, less in zip(sums, negated, strict=True)]
    highs.addRows(len(sums), *arrays(low, high), len(members), *arrays(starts[:-1], columns, factors))
    highs.HandleUserInterrupt = True
    return highs


def arrays(*lists: Sequence[float]) -> list[Any]:
    """HiGHS would convert lists itself, but it turns a Ctrl-C during that into a `TypeError`."""
    import numpy as np  # slow to import

    return [np.array(each) for each in lists]


def solve(highs: Any, deadline: Deadline) -> str | None:
    """The name of the status that it ends with, or None if it fails. Raises `Unfinished`."""
    from concurrent.futures import ThreadPoolExecutor, wait  # slow to import

    deadline.check()
    # HiGHS fixes its number of threads once for each calling thread, which the user's own code may share.
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(highs.run)
            while wait([running], _LOOK_SECONDS).not_done:
                deadline.check()
        except BaseException:
            highs.cancelSolve()
            raise
    return None if running.result().name == "kError" else highs.getModelStatus().name
