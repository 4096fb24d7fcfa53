"""The hunt for stalls: small random boards and systems, each proved under the limit and checked by Exact."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, floor
from random import Random
from time import process_time

from gridproof import Constraint, Inconsistent, Not, System, prove
from gridproof_bench.contenders import EXACT, by_exact, linear_rows
from gridproof_bench.figures import Figure
from gridproof_bench.generators.patterns import PATTERNS, patterned
from gridproof_bench.generators.systems import SYSTEMS

SECONDS = 2
_FAMILIES = (*PATTERNS, *SYSTEMS)
_TOTALS = "none", "own", "near least", "near greatest", "between"


@dataclass(frozen=True)
class Drawn:
    name: str
    system: System


def drawn(seed: int, number: int, largest: int) -> Drawn:
    """The families come in turn. A board has a side of up to `largest`, and a system half of that."""
    rng, family = Random(f"stalls {seed} {number}"), _FAMILIES[number % len(_FAMILIES)]
    if family in SYSTEMS:
        system = SYSTEMS[family](rng, side := rng.randint(3, max(3, largest // 2)))
        name = f"{family}, side {side}"
    else:
        side, density, total = (
            rng.randint(min(8, largest), largest),
            rng.uniform(0.15, 0.55),
            rng.choice(_TOTALS),
        )
        system = _with_total(
            rng, patterned(rng, side, family, density, rng.random() < 0.5).position.system(), total
        )
        name = f"{family}, side {side}, density {density:.2f}, total {total}"
    if system.mines is None and rng.random() < 0.3:
        system, name = _with_signs(rng, system), f"{name}, random signs"
    return Drawn(f"case {number}: {name} ({len(system.cells):,} cells)", system)


def _with_total(rng: Random, system: System, kind: str) -> System:
    """The ends are those of the linear program, so a total near one may be out of reach."""
    from scipy.optimize import linprog

    total = None if kind == "none" else system.mines
    if kind not in ("none", "own") and system.constraints and system.cells:
        matrix = [
            [cell in scope for cell in system.cells]
            for scope in (set(each.cells) for each in system.constraints)
        ]
        sums, size = [each.low for each in system.constraints], len(system.cells)
        least, most = (
            sign * linprog([sign] * size, A_eq=matrix, b_eq=sums, bounds=(0, 1)).fun for sign in (1, -1)
        )
        least, most, spare = ceil(least - 1e-6), floor(most + 1e-6), rng.choice((-1, 0, 0, 1, 2, 4, 8))
        total = {"near least": least + spare, "near greatest": most - spare}.get(
            kind, rng.randint(least, most)
        )
    return System(system.cells, system.constraints, total and max(total, 0))


def _with_signs(rng: Random, system: System) -> System:
    """The same problem, with half of the cells standing for their negation."""
    turned = {cell: Not(cell) for cell in system.cells if rng.random() < 0.5}
    turned |= {negated: cell for cell, negated in turned.items()}
    constraints = (
        Constraint(tuple(turned.get(at, at) for at in each.cells), each.low, each.high)
        for each in system.constraints
    )
    return System(system.cells, constraints)


def stall_figures(seed: int, cases: int, largest: int) -> Iterator[Figure]:
    """A figure for each case that misses the limit or is answered wrongly, and then the sums."""
    import highspy  # noqa: F401  (off the clock)

    missed = wrong = checked = 0
    for number in range(cases):
        case, started = drawn(seed, number, largest), process_time()
        try:
            verdicts = prove(case.system, time_limit=SECONDS)
        except Inconsistent:
            verdicts = None
        if verdicts and verdicts.status != "ok":
            missed += 1
            yield Figure(
                f"{case.name}, unresolved after {process_time() - started:.1f} s",
                "cells",
                len(verdicts.unresolved),
            )
        elif EXACT.installed:
            with suppress(TimeoutError):
                differs = by_exact(linear_rows(case.system), SECONDS) != (
                    verdicts and (verdicts.safe, verdicts.mined)
                )
                wrong, checked = wrong + differs, checked + 1
                yield from [Figure(f"{case.name} differs from Exact", "cases", 1)] * differs
    yield Figure(f"not settled in {SECONDS} s, of {cases:,}", "cases", missed, "at most", 0)
    yield Figure(
        f"different from Exact, of the {checked:,} that it settled too", "cases", wrong, "at most", 0
    )
