"""Run a case against the limits on time and memory, and grade it."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal

from gridproof_bench.cases import Case
from gridproof_bench.measure import Failed, TimedOut, measure
from gridproof_bench.reference.sweep import TooWide

LIMIT_MS = 2000
_SECONDS_OVER = 10
"""How long past its time a run may go before it is stopped."""
_SHARE_TOLD = 0.9
"""A contender that is told the limit is told this share of it, so that it can answer in time."""

Grade = Literal["ok", "miss", "wrong", "error"]


@dataclass(frozen=True)
class CaseResult:
    """One case. What could not be measured is None."""

    job: str
    board: str
    size: int
    limit_ms: float
    limit_mb: float
    grade: Grade = "error"
    message: str | None = None
    wall_ms: float | None = None
    cpu_ms: float | None = None
    peak_mb: float | None = None
    checked: int | None = None
    cells: int | None = None
    unresolved: int | None = None

    @property
    def passed(self) -> bool:
        return self.grade == "ok"


def run_case(case: Case, seed: int, limit_ms: float = LIMIT_MS) -> CaseResult:
    """Generate the board, time the job in a fresh process, and check its answer."""
    contender, limit_ms = case.job.contender, limit_ms * case.job.time_factor
    if case.job.told_the_limit:
        seconds = _SHARE_TOLD * max(limit_ms, 1) / 1000
        contender = replace(contender, run=partial(contender.run, time_limit=seconds))
    result = CaseResult(case.job.name, case.board, case.size, limit_ms, case.job.limit_mb)
    try:
        board = case.generate(Random(f"{seed} {case.board}"), case.size)
    except TooWide as error:
        return replace(result, message=f"no board was generated, as {error}; try another seed")
    try:
        timeout = limit_ms / 1000 + _SECONDS_OVER
        run = measure(contender, [case.job.visible(board)], timeout)
    except Failed as error:
        return replace(result, grade="miss" if isinstance(error, TimedOut) else "error", message=str(error))
    check = case.job.check(board, run.answers[0])
    grade, message = grade_cost(run.wall_ms[0], run.peak_mb, limit_ms, case.job.limit_mb)
    return replace(
        result,
        grade="wrong" if check.fault else "miss" if check.shortfall else grade,
        message=check.fault or check.shortfall or message,
        wall_ms=run.wall_ms[0],
        cpu_ms=run.cpu_ms[0],
        peak_mb=run.peak_mb,
        checked=check.checked,
        cells=check.cells,
        unresolved=check.unresolved,
    )


def grade_cost(
    wall_ms: float, peak_mb: float | None, limit_ms: float, limit_mb: float
) -> tuple[Grade, str | None]:
    """The grade of a right answer, with the reason if it is not "ok".

    >>> grade_cost(3000, 80, limit_ms=2000, limit_mb=500)
    ('miss', 'over 2,000 ms')
    """
    if peak_mb is not None and peak_mb > limit_mb:
        return "miss", f"over {limit_mb:,.0f} MB"
    return ("ok", None) if wall_ms <= limit_ms else ("miss", f"over {limit_ms:,.0f} ms")
