"""Minimal sets of clues that cannot be met, from unsatisfiable cores over one selector a clue.

Clues are offered nearest first, a few more each time, and dropped farthest first. So a reason stays near
its cell, and its cost does not grow with the board.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice

from gridproof.core.explaining.clues import Clue, Facts, cells_of
from gridproof.core.proving.part import encoding_for, mines_first, twins
from gridproof.core.proving.solvers import Solver
from gridproof.support.deadlines import Deadline
from gridproof_encodings import ENCODINGS, Formula

_SOLVER = "minisat22"
_FIRST_OFFER, _GROWTH = 12, 3


def minimal_core(nearest: Iterable[Clue], supposed: Facts, deadline: Deadline) -> list[Clue] | None:
    """Clues that fail under the supposition, none of which can be left out; None if all can be met."""
    rest = (clue.given(supposed) for clue in nearest)
    clues = list(islice(rest, _FIRST_OFFER))
    while (core := _core(clues, deadline)) is None:
        more = list(islice(rest, (_GROWTH - 1) * len(clues)))
        if not more:
            return None
        clues += more
    return _shrink(core, deadline)


def can_be_met(clues: Sequence[Clue], deadline: Deadline) -> bool:
    with closing(_load(clues, deadline)) as solver:
        return solver.solve(list(range(1, len(clues) + 1))) is not None


def _core(clues: list[Clue], deadline: Deadline) -> list[Clue] | None:
    """Clues to blame, from the shortest start of the list that fails."""
    with closing(_load(clues, deadline)) as solver:
        if solver.solve(list(range(1, len(clues) + 1))) is not None:
            return None
        core = sorted(solver.core())
        while solver.solve(list(range(1, core[-1]))) is None:
            core = sorted(solver.core())
    return [clues[selector - 1] for selector in core]


def _shrink(clues: list[Clue], deadline: Deadline) -> list[Clue]:
    needed: list[int] = []
    untried = list(range(1, len(clues) + 1))
    with closing(_load(clues, deadline)) as solver:
        while untried:
            selector = untried.pop()
            if solver.solve(needed + untried) is None:
                core = set(solver.core())
                untried = [each for each in untried if each in core]
            else:
                needed.append(selector)
    return [clues[selector - 1] for selector in reversed(needed)]


def _load(clues: Sequence[Clue], deadline: Deadline) -> Solver:
    """A solver in which variable `i` switches on clue `i`, counted from 1."""
    variables = {cell: number for number, cell in enumerate(sorted(cells_of(clues)), start=len(clues) + 1)}
    scopes = [clue.literals(variables.__getitem__) for clue in clues]
    groups = [] if any(clue.negated for clue in clues) else twins(scopes)
    formula = Formula(len(clues) + len(variables), mines_first(groups))
    for selector, (clue, own) in enumerate(zip(clues, scopes, strict=True), start=1):
        formula.include(_switched(len(own), clue.low, clue.high), [*own, selector])
    solver = Solver(_SOLVER, deadline)
    solver.add(formula)
    return solver


@lru_cache(maxsize=256)
def _switched(size: int, low: int, high: int) -> Formula:
    """From `low` to `high` of the variables 1 to `size` are true, if the variable after them is."""
    formula = Formula(size + 1)
    ENCODINGS[encoding_for(size, "direct", "kmtotalizer")].between(formula, range(1, size + 1), low, high)
    return Formula(formula.variables, [[-size - 1, *clause] for clause in formula.clauses])
