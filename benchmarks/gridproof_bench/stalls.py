"""The hunt for stalls: small random boards and systems, each proved under the limit and checked by Exact."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor
from random import Random
from time import process_time

from gridproof import Constraint, Inconsistent, Not, System, Unfinished, prove
from gridproof_bench.contenders import EXACT, by_exact, for_exact
from gridproof_bench.figures import Figure
from gridproof_bench.generators.patterns import PATTERNS, patterned
from gridproof_bench.generators.systems import SYSTEMS

SECONDS = 2
_FAMILIES = (*PATTERNS, *SYSTEMS)
_TOTALS = "none", "own", "near least", "near greatest", "between"


def drawn(seed: int, number: int, largest: int) -> tuple[str, System]:
    """The families come in turn. A board has a side of up to `largest`, and a system half of that."""
    rng, family = Random(f"stalls {seed} {number}"), _FAMILIES[number % len(_FAMILIES)]
    if family in SYSTEMS:
        system = SYSTEMS[family](rng, side := rng.randint(3, max(3, largest // 2)))
        name = f"{family}, side {side}"
    else:
        side, density = rng.randint(min(8, largest), largest), rng.uniform(0.15, 0.55)
        total, all_sites = rng.choice(_TOTALS), rng.random() < 0.5
        system = _with_total(rng, patterned(rng, side, family, density, all_sites).position.system(), total)
        name = f"{family}, side {side}, density {density:.2f}, total {total}"
    if system.mines is None and rng.random() < 0.3:
        system, name = _with_signs(rng, system), f"{name}, random signs"
    return f"case {number}: {name} ({len(system.cells):,} cells)", system


def _with_total(rng: Random, system: System, kind: str) -> System:
    """The ends are those of the linear program, so a total near one may be out of reach."""
    from scipy.optimize import linprog

    total = None if kind == "none" else system.mines
    if kind not in ("none", "own") and system.constraints and system.cells:
        scopes = (set(each.cells) for each in system.constraints)
        matrix = [[cell in scope for cell in system.cells] for scope in scopes]
        sums, size = [each.low for each in system.constraints], len(system.cells)
        low, high = (linprog([sign] * size, A_eq=matrix, b_eq=sums, bounds=(0, 1)).fun for sign in (1, -1))
        least, most, spare = ceil(low - 1e-6), floor(1e-6 - high), rng.choice((-1, 0, 0, 1, 2, 4, 8))
        between = rng.randint(least, most)
        total = {"near least": least + spare, "near greatest": most - spare, "between": between}[kind]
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


def stall_figures(seed: int, cases: int, size: int) -> Iterator[Figure]:
    """Hunt for small boards and systems that take over 2 s, and check the answers by Exact."""
    import highspy  # noqa: F401  (off the clock)

    missed = wrong = checked = 0
    for number in range(cases):
        (name, system), started = drawn(seed, number, size), process_time()
        try:
            verdicts = prove(system, time_limit=SECONDS)
        except Inconsistent:
            verdicts = None
        if verdicts and verdicts.status != "ok":
            missed, took = missed + 1, process_time() - started
            yield Figure(f"{name}, unresolved after {took:.1f} s", "cells", len(verdicts.unresolved))
        elif EXACT.installed:
            with suppress(Unfinished):
                if by_exact(for_exact(system), SECONDS) != (verdicts and (verdicts.safe, verdicts.mined)):
                    wrong += 1
                    yield Figure(f"{name} differs from Exact", "cases", 1)
                checked += 1
    yield Figure(f"not settled in {SECONDS} s, of {cases:,}", "cases", missed, "at most", 0)
    name = f"different from Exact, of the {checked:,} that it settled too"
    yield Figure(name, "cases", wrong, "at most", 0)
