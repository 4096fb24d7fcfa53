"""The stages of a proof, in order: the local rules, the solver on the constraints, and the total."""

from functools import partial

from gridproof.core.marking import UNKNOWN, Marking
from gridproof.core.proving.clues import Solved, solve_clues
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.part import Backend
from gridproof.core.proving.sat import SatProblem
from gridproof.core.proving.scheduler import Scheduler
from gridproof.core.proving.total import Total
from gridproof.core.proving.verdicts import SettledBy
from gridproof.core.rules import read_clues
from gridproof.core.rules_kernel import Frontier
from gridproof.support.deadlines import Deadline, Stop, Unfinished, out_of_memory
from gridproof_encodings import FormulaTooLarge

# Small components share a solver, so that one call tries a cell in each. But a model costs time in proportion
# to the variables. The CSP back end takes one component at a time, as its search trees would multiply.
_BATCH_CELLS = {"sat": 400, "csp": 0}


def prove_marking(
    marking: Marking, options: Options, deadline: Deadline
) -> tuple[SettledBy, bool | None, Unfinished | None]:
    """Mark the cells that can be proved safe or mined. Raises `Clash`.

    Returns how they were settled, whether a layout is known to fit, and why the work stopped short if it did.
    In that case, the cells that were shown to go either way are marked `?`.
    """
    own_unknown = partial(marking.marks.count, b"H", 0, len(marking.marks) - marking.shadows)
    unknown = [own_unknown()]  # before each stage
    stages, stopped = None, None
    try:
        frontier = read_clues(marking, options.presolve)
        unknown.append(own_unknown())
        stages = (Scheduler if options.counter else SolverAlone)(marking, frontier, options, deadline)
        stages.settle_constraints()
        unknown.append(own_unknown())
        stages.settle_total()
    except Unfinished as reason:
        stopped = Unfinished(str(reason), reason.stop)
    except FormulaTooLarge as reason:
        stopped = Unfinished(str(reason), Stop.SIZE)
    except MemoryError:
        stopped = out_of_memory()
    unknown += [own_unknown()] * 3
    settled_by = SettledBy(unknown[0] - unknown[1], unknown[1] - unknown[2], unknown[2] - unknown[3])
    for at in stages.undecided() if stopped and stages else ():
        marking.marks[at] = ord("?")
    return settled_by, not stopped or (stages and stages.met) or None, stopped


class SolverAlone:
    """The same stages with no method but the back end, as research wants it."""

    def __init__(self, marking: Marking, frontier: Frontier, options: Options, deadline: Deadline) -> None:
        self._marking, self._frontier, self._options, self._deadline = marking, frontier, options, deadline
        self._backend, self._solved = _backend(options, deadline), list[Solved]()
        self._total: Total | None = None

    @property
    def met(self) -> bool:
        return bool(self._total and self._total.met)

    def undecided(self) -> set[int]:
        if self._marking.mines is not None:
            return self._total.undecided if self._total else set()
        return {at for each in self._solved for at in each.part.cells if self._marking.marks[at] == UNKNOWN}

    def settle_constraints(self) -> None:
        batch = _BATCH_CELLS[self._options.backend]
        solve_clues(self._marking, self._frontier, self._backend, batch, self._solved)

    def settle_total(self) -> None:
        if self._marking.mines is not None:
            self._total = Total(self._marking, self._frontier, self._backend, self._deadline)
            self._total.apply_in_full() if self._options.count == "full" else self._total.apply_lazily(
                self._solved
            )


def proved_in_full(marking: Marking, deadline: Deadline) -> Marking:
    """The marking, with all that the default options prove. Raises `Clash` or `Unfinished`."""
    if stopped := prove_marking(marking, resolve(), deadline)[2]:
        raise stopped
    return marking


def _backend(options: Options, deadline: Deadline) -> Backend:
    if options.backend == "sat":
        return partial(SatProblem, options=options, deadline=deadline)
    from gridproof.core.proving.csp import CspProblem  # the library is slow to import

    return partial(CspProblem, deadline=deadline)
