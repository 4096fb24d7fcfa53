"""`explain`, and the explanation of a position."""

from dataclasses import dataclass, field, replace
from typing import Any, overload

from gridproof.core.jobs.chances import PROVING_SHARE
from gridproof.core.jobs.explanation import SystemExplanation, explained
from gridproof.core.jobs.options import DEFAULT_MEGABYTES, CountOptions, resolve_counting
from gridproof.core.proving.options import Options, resolve
from gridproof.core.system import System
from gridproof.minesweeper.position import Position, marking_of
from gridproof.minesweeper.verdicts import Verdicts, prove_with
from gridproof.support.deadlines import Deadline
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell

_GIVEN = {
    "F": "is flagged, and flags are taken on trust",
    "M": "is given as a mine",
    "S": "is given as safe",
}
_FLAGGED = {"M": " So its flag is right.", "S": " So its flag is wrong.", "?": " Its flag is only a guess."}


@dataclass(frozen=True)
class Explanation(SystemExplanation, Drawable):
    """The reasons for all verdicts of a position, or for one cell."""

    verdicts: Verdicts = field(repr=False)
    cell: Cell | None


@overload
def explain(position: Position, cell: Cell | None = None, **options: Any) -> Explanation: ...
@overload
def explain(position: System, cell: Any = None, **options: Any) -> SystemExplanation: ...
def explain(
    position: Position | System,
    cell: Any = None,
    *,
    density: float | None = None,
    memory_limit: float = DEFAULT_MEGABYTES,
    **options: Any,
) -> SystemExplanation:
    """The steps from a position or a system to every verdict, easiest first; or those that `cell` needs.

    The options are those of `probabilities`. Raises `Inconsistent` if no layout fits.

    >>> [step.text for step in explain(Position.from_rows(["1H1H"]), (0, 3)).steps]
    ['The 1 at (0, 0) needs 1 mine, with only 1 cell left for it. So (0, 1) is a mine.',
     'The 1 at (0, 2) already has its mine, at (0, 1). So (0, 3) is safe.']
    """
    return explain_with(position, cell, resolve(**options), resolve_counting(density, False, memory_limit))


def explain_with(
    position: Position | System, cell: Any, proving: Options, counting: CountOptions
) -> SystemExplanation:
    """`explain`, with options that are already resolved."""
    deadline = Deadline(proving.time_limit)
    for_proof = (
        deadline if cell is None else deadline.part(PROVING_SHARE)
    )  # one cell needs only its own verdict
    if cell is not None:
        marking = marking_of(position, proving.flags)
        cell = marking.cell(marking.find(cell))
    if isinstance(position, System):
        return explained(
            SystemExplanation(prove_with(position, proving, for_proof), cell), counting, deadline
        )
    verdicts = prove_with(position, proving, for_proof)
    if cell is not None and verdicts.rows[cell[0]][cell[1]] in "F.":
        given = _GIVEN.get(position.rows[cell[0]][cell[1]], "is already open")
        return Explanation(verdicts, cell, text=f"{cell} {given}.")
    result = explained(Explanation(verdicts, cell), counting, deadline)
    if cell is None or result.text is None:
        return result
    flagged = position.rows[cell[0]][cell[1]] == "F" and _FLAGGED.get(verdicts.rows[cell[0]][cell[1]])
    return replace(result, text=verdicts._qualified(result.text + (flagged or "")))
