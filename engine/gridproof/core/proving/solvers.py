"""PySAT's solvers behind one safe interface. No other module of the engine touches them.

A search runs in slices of a few conflicts, growing while they stay short. Between slices Python sees
Ctrl-C and the deadline, which works with every solver, also those that take no interrupt.
"""

from collections.abc import Callable
from contextvars import ContextVar
from itertools import islice
from math import inf
from time import perf_counter

import pysolvers
from pysat import solvers

from gridproof.core.proving.meter import RUNNING
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof_encodings import Formula
from gridproof_encodings.library import free, without_signal_handler

SOLVERS = {
    "minicard": solvers.Minicard,
    "gluecard3": solvers.Gluecard3,
    "gluecard4": solvers.Gluecard4,
    "minisat22": solvers.Minisat22,
    "minisatgh": solvers.MinisatGH,
    "glucose3": solvers.Glucose3,
    "glucose4": solvers.Glucose4,
    "glucose42": solvers.Glucose42,
    "cadical153": solvers.Cadical153,
    "cadical195": solvers.Cadical195,
    "cadical300": solvers.Cadical300,
    "maplesat": solvers.Maplesat,
    "maplecm": solvers.MapleCM,
    "maplechrono": solvers.MapleChrono,
    "mergesat3": solvers.Mergesat3,
}
NATIVE_SOLVERS = ("minicard", "gluecard3", "gluecard4")
REFUSED_SOLVERS = {
    **dict.fromkeys(("kissat", "kissat404"), "it ignores assumptions, so its verdicts would be wrong"),
    "lingeling": "it takes no budget, so a time limit could not stop it",
}

_FIRST_SLICE = 500  # conflicts
_SLICE_SECONDS = 0.1
_CLAUSES_PER_CHECK = 50_000


class TooHard(Unfinished):
    """A question took more conflicts than it was given."""


class Solver:
    """An incremental solver for a formula that may grow. Call `close` when done."""

    def __init__(self, name: str, deadline: Deadline) -> None:
        self._name = name
        self._solver = SOLVERS[name]()
        self._deadline = deadline
        self._slice = _FIRST_SLICE
        self._meter, self._variables = RUNNING.get(), 0
        if name == "maplesat":
            self._solver.add_clause([1, -1])  # it crashes on a formula without variables

    def close(self) -> None:
        if meter := self._meter:
            statistics = self._solver.accum_stats()
            meter.conflicts += statistics["conflicts"]
            meter.decisions += statistics["decisions"]
            meter.propagations += statistics["propagations"]
        free(self._solver)

    def add(self, formula: Formula) -> None:
        if meter := self._meter:
            meter.variables += max(0, formula.variables - self._variables)
            meter.clauses += len(formula.clauses)
            meter.at_mosts += len(formula.at_mosts)
            self._variables = max(self._variables, formula.variables)
        add_clause = self._solver.add_clause
        clauses = iter(formula.clauses)
        for _ in range(0, len(formula.clauses), _CLAUSES_PER_CHECK):
            self._deadline.check()
            for clause in islice(clauses, _CLAUSES_PER_CHECK):
                add_clause(clause)
        for literals, bound in formula.at_mosts:
            self._solver.add_atmost(literals, bound)

    def fix(self, literal: int) -> None:
        self._solver.add_clause([literal])

    def prefer(self, literals: list[int]) -> None:
        """Try these values first."""
        self._solver.set_phases(literals)

    def solve(self, assumptions: list[int], conflicts: float = inf) -> list[int] | None:
        """A model in which the assumptions hold, or None if there is none. Raises `Unfinished`."""
        while conflicts > 0:
            self._deadline.check()
            started = perf_counter()
            self._solver.conf_budget(budget := int(min(self._slice, conflicts)))
            conflicts -= budget
            try:
                with without_signal_handler():  # expect_interrupt releases the GIL, except in CaDiCaL
                    found = self._solver.solve_limited(assumptions, expect_interrupt=True)
            except pysolvers.error as error:
                raise Unfinished(f"the solver {self._name} failed: {error}") from error
            if meter := self._meter:
                meter.solving_seconds += perf_counter() - started
                meter.calls += found is not None
            if found is not None:
                return (self._solver.get_model() or []) if found else None
            if budget == self._slice and perf_counter() - started < _SLICE_SECONDS:
                self._slice *= 2
        raise TooHard("the solver's budget of conflicts ran out", Stop.EFFORT)

    def core(self) -> list[int]:
        """The assumptions to blame for the last call's failure; none if the formula is at fault."""
        return self._solver.get_core() or []


NEW_SOLVER: ContextVar[Callable[[str, Deadline], Solver]] = ContextVar("new solver", default=Solver)
"""What a proof makes its solvers with. A study sets it, to shuffle what they are given."""
