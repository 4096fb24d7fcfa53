"""Proofs by adding constraints up, for the counting arguments that a SAT solver is slow to find.

Give each constraint a whole weight, and add them all. That makes one constraint, in which each cell has a
coefficient. Its left side is least when just the cells with a negative coefficient are mines, and the gap
from there to its right side is the slack. A cell whose coefficient is larger than the slack cannot take its
other value. With a slack below zero, there is no layout at all.

A linear program (HiGHS) suggests the weights. It works in floating point, so its answer is only a suggestion:
the weights are rounded, and the argument is made in integers.
"""

import sys
from collections.abc import Sequence
from math import isfinite

from gridproof.core.proving.highs import linear_program, solve
from gridproof.core.proving.part import Layout, Part
from gridproof.support.deadlines import Deadline

_SCALE = 720720 << 10  # a multiple of 1 to 16, which keeps simple fractions exact
_IMPORT_SECONDS = 1.0


def refuted_by_weights(part: Part, weights: Sequence[int]) -> list[int] | None:
    """The literals that the weighted sum of the part's constraints rules out; None if it rules out all.

    >>> refuted_by_weights(Part([0, 0, 0], [([1, 2], 1, 1), ([1, 2, 3], 1, 1)]), [-1, 1])
    [3]
    """
    coefficients, slack = [0] * (len(part.cells) + 1), 0
    for (variables, low, high), weight in zip(part.clues, weights, strict=True):
        slack += weight * (high if weight > 0 else low)
        for variable in variables:
            coefficients[variable] += weight
    slack -= sum(each for each in coefficients if each < 0)
    if slack < 0:
        return None
    return [
        variable if each > 0 else -variable for variable, each in enumerate(coefficients) if abs(each) > slack
    ]


def relaxed(part: Part, near: list[int], deadline: Deadline) -> "Relaxation | None":
    """None if HiGHS has yet to be imported and time is short, since nothing can interrupt an import."""
    in_time = "highspy" in sys.modules or deadline.seconds_left() > _IMPORT_SECONDS
    return Relaxation(part, near, deadline) if in_time else None


class Relaxation:
    """A part whose cells may hold any fraction of a mine. Its solutions stay close to the `near` literals."""

    def __init__(self, part: Part, near: list[int], deadline: Deadline) -> None:
        self._part, self._deadline = part, deadline
        self._highs = linear_program([(each < 0) - (each > 0) for each in near], part.clues)

    def ask(self, literal: int | None) -> tuple[Layout | None, list[int] | None]:
        """A rounded solution in which the literal holds, or else what `refuted_by_weights` finds."""
        highs = self._highs
        if literal:
            highs.changeColBounds(abs(literal) - 1, literal > 0, literal > 0)
        layout, ray, status = None, [], solve(highs, self._deadline)
        if status == "kOptimal":
            layout = bytes(value > 0.5 for value in highs.getSolution().col_value)
        elif status == "kInfeasible" and highs.getDualRayExist()[1]:
            ray = highs.getDualRay()[2].tolist()
        if literal:
            highs.changeColBounds(abs(literal) - 1, 0, 1)
        if not (largest := max(map(abs, ray), default=0)) or not all(map(isfinite, ray)):
            return layout, []
        return None, refuted_by_weights(self._part, [round(-each / largest * _SCALE) for each in ray])
