"""After a run has gone wrong: which encoding is at fault, and one small constraint on which it fails."""

from collections.abc import Collection
from contextlib import closing, suppress
from random import Random

from gridproof.core.jobs.notations import opb
from gridproof.core.proving.meter import Requirement
from gridproof.core.proving.options import DEFAULT_SOLVER
from gridproof.core.proving.solvers import Solver
from gridproof.render.records import Record
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof_bench.lab.runs import WRONG, StudyRun
from gridproof_encodings import Formula, find_encoding
from gridproof_encodings.catalogue import BUILT_IN

_SAMPLES = 12
_SECONDS = 30


def blamed(requirements: Collection[Requirement], surely_wrong: bool, run: StudyRun) -> Record:
    """The fields for the record. If no single constraint is seen to fail, the example is the whole board."""
    suspects = sorted(each for each in requirements if each.encoding not in BUILT_IN)
    deadline = Deadline(_SECONDS)
    with suppress(Unfinished):
        for requirement in suspects:
            if (true := _misjudged(requirement, deadline)) is not None:
                return _example(*_shrunk(requirement, true, deadline))
    if not (suspects and surely_wrong):
        return {}
    names = ", ".join(sorted({ascii(each.encoding) for each in suspects}))
    return {
        "counterexample": opb(*run.instance.problem().plain(), [f"the run with {names} is wrong on this"])
    }


def _misjudged(requirement: Requirement, deadline: Deadline) -> list[int] | None:
    """The true variables of an assignment that the encoding gets wrong, sought next to the bounds."""
    name, size, low, high = requirement
    variables, rng = [*range(1, size + 1)], Random(0)
    find_encoding(name).between(formula := Formula(size), variables, low, high)
    with closing(Solver(DEFAULT_SOLVER, deadline)) as solver:
        solver.add(formula)
        for count in sorted({low - 1, low, high, high + 1}.intersection(range(size + 1))):
            ends = variables[:count], variables[size - count :]
            for true in map(set, (*ends, *(rng.sample(variables, count) for _ in range(_SAMPLES)))):
                model = solver.solve([each if each in true else -each for each in variables])
                if (model is not None) != (low <= count <= high):
                    return sorted(true)
    return None


def _shrunk(requirement: Requirement, true: list[int], deadline: Deadline) -> tuple[Requirement, list[int]]:
    """Take away false literals, or true ones, in ever smaller steps while it still fails."""
    step = requirement.size
    with suppress(Unfinished):
        while step:
            name, size, low, high = requirement
            for less in (0, step) if step < size else ():
                smaller = Requirement(name, size - step, max(low - less, 0), min(high - less, size - step))
                if smaller.low <= smaller.high and (found := _misjudged(smaller, deadline)) is not None:
                    requirement, true = smaller, found
                    break
            else:
                step //= 2
    return requirement, true


def _example(requirement: Requirement, true: list[int]) -> Record:
    name, size, low, high = requirement
    bound = f"exactly {low}" if low == high else f"from {low} to {high}"
    verb = "refuses" if low <= len(true) <= high else "admits"
    message = f"the encoding {name} is wrong: for {bound} of {size} literals, it {verb} {len(true)} true"
    values = [([each], int(each in true), int(each in true)) for each in range(1, size + 1)]
    text = opb(size, [([*range(1, size + 1)], low, high), *values], [ascii(message)[1:-1]])
    return {"status": WRONG, "message": message, "counterexample": text}
