"""How far the estimated probabilities are from the exact ones, where both can be had."""

from dataclasses import dataclass
from random import Random

import gridproof
from gridproof_bench.cases import Case

_NO_MEMORY = 1e-6  # MB: too little to count any component, so that all of them are estimated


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


def run_accuracy(case: Case, seed: int) -> Accuracy:
    import numpy as np

    position = case.generate(Random(f"{seed} {case.board}"), case.size).position
    exact = gridproof.probabilities(position)
    estimated = gridproof.probabilities(position, memory_limit=_NO_MEMORY)
    if exact.grid is None or estimated.grid is None or estimated.exact or not exact.exact:
        return Accuracy(case.board, case.size)
    clues = np.pad(np.isnan(exact.grid), 1)
    touched = np.lib.stride_tricks.sliding_window_view(clues, (3, 3)).any(axis=(2, 3))
    errors = abs(estimated.grid - exact.grid)[touched & (exact.grid > 0) & (exact.grid < 1)]
    if not errors.size:
        return Accuracy(case.board, case.size)
    mean, high, worst = map(float, (errors.mean(), np.quantile(errors, 0.99), errors.max()))
    return Accuracy(case.board, case.size, errors.size, mean, high, worst)
