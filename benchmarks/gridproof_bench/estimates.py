"""How far the estimated probabilities are from the exact ones, where both can be had."""

import time
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import NDArray

import gridproof
from gridproof_bench.cases import Case, cases
from gridproof_bench.figures import Bound, Figure

_Grid = NDArray[np.float64]

_BOARDS = ("game, 60% played", "scattered, 30% shown", "dense 40%, 40% shown", "tight, least + 1")
"""The boards that are estimated besides the wide ones."""
_EXACT_SECONDS = 60
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Accuracy:
    """Absolute errors over the undecided cells next to a clue. None if there is nothing to compare."""

    board: str
    size: int
    cells: int = 0
    mean_error: float | None = None
    error_99: float | None = None
    """99% of the cells are within this."""
    worst_error: float | None = None
    passed: bool = True
    covered: float | None = None
    """The share of the cells whose margin holds the exact chance."""
    mean_margin: float | None = None
    sum_error: float | None = None
    """How far the sum of all the estimates is from the total."""
    wall_ms: float | None = None
    message: str | None = None


TARGETS: dict[str, tuple[Bound, float]] = {
    "mean_error": ("at most", 0.01),
    "error_99": ("at most", 0.08),
    "covered": ("at least", 0.9),
    "mean_margin": ("at most", 0.05),
    "sum_error": ("at most", 0.5),
    "wall_ms": ("at most", 5000),
}
"""By the field of `Accuracy` that each is for."""


def estimate_cases(size: int) -> list[Case]:
    """
    >>> len(estimate_cases(200))
    10
    """
    counted = (case for case in cases(size) if case.job.name == "probabilities")
    return [case for case in counted if case.board in _BOARDS or case.board.startswith("wide")]


def run_accuracy(case: Case, seed: int) -> Accuracy:
    position = case.generate(Random(f"{seed} {case.board}"), case.size).position
    probabilities = gridproof.probabilities  # is imported here, off the clock
    start = time.perf_counter()
    estimated = probabilities(position, estimate=True, seed=0)
    accuracy = Accuracy(case.board, case.size, wall_ms=1000 * (time.perf_counter() - start))
    exact = probabilities(position, time_limit=_EXACT_SECONDS)
    if estimated.grid is None or exact.grid is None or not exact.exact:
        return replace(accuracy, passed=False, message="no exact answer to compare with")
    margins = 0 * estimated.grid if estimated.margins is None else estimated.margins
    return graded(compared(accuracy, exact.grid, estimated.grid, margins))


def compared(accuracy: Accuracy, exact: _Grid, estimated: _Grid, margins: _Grid) -> Accuracy:
    """Fill in the figures from three grids, which are NaN on open cells."""
    accuracy = replace(accuracy, sum_error=float(abs((estimated - exact)[~np.isnan(exact)].sum())))
    clues = np.pad(np.isnan(exact), 1)
    touched = np.lib.stride_tricks.sliding_window_view(clues, (3, 3)).any(axis=(2, 3))
    chosen = touched & (exact > 0) & (exact < 1)
    errors = abs(estimated - exact)[chosen]
    if not errors.size:
        return accuracy
    return replace(
        accuracy,
        cells=errors.size,
        mean_error=float(errors.mean()),
        error_99=float(np.quantile(errors, 0.99)),
        worst_error=float(errors.max()),
        covered=float((errors <= margins[chosen] + _ROUNDING).mean()),
        mean_margin=float(margins[chosen].mean()),
    )


def graded(accuracy: Accuracy) -> Accuracy:
    """
    >>> graded(Accuracy("board", 9, mean_error=0.001, covered=0.8)).message
    'misses the target for covered'
    """
    missed = [
        field
        for field, target in TARGETS.items()
        if (value := getattr(accuracy, field)) is not None and not Figure(field, "", value, *target).passed
    ]
    if not missed:
        return accuracy
    return replace(accuracy, passed=False, message=f"misses the target for {', '.join(missed)}")
