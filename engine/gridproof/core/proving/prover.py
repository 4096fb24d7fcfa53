"""The stages of a proof, in order: the local rules, the solver on the constraints, and the total."""

from functools import partial

from gridproof.core.components_kernel import Components
from gridproof.core.marking import UNKNOWN, Marking
from gridproof.core.proving.clues import Solved, solve_clues
from gridproof.core.proving.forecast import prove_by_forecast
from gridproof.core.proving.options import Options, resolve
from gridproof.core.proving.part import Backend
from gridproof.core.proving.sat import SatProblem
from gridproof.core.proving.total import Total
from gridproof.core.proving.verdicts import SettledBy
from gridproof.core.proving.windows import Windows
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline, Stop, Unfinished, out_of_memory
from gridproof_encodings import FormulaTooLarge

# Small components share a solver, so that one call tries a cell in each. But a model costs time in proportion
# to the variables. The CSP back end takes one component at a time, as its search trees would multiply.
_BATCH_CELLS = {"sat": 400, "csp": 0}
_WIDE_CELLS = 120  # a component with more is worth a walk


def prove_marking(
    marking: Marking, options: Options, deadline: Deadline
) -> tuple[SettledBy, bool | None, Unfinished | None]:
    """Mark the cells that can be proved safe or mined. Raises `Clash`.

    Returns how they were settled, whether a layout is known to fit, and why the work stopped short if it did.
    In that case, the cells that were shown to go either way are marked `?`.
    """
    if options.counter and not marking.shadows and (settled := prove_by_forecast(marking, options, deadline)):
        return settled, True, None
    backend = _backend(options, deadline)
    size = len(marking.marks) - marking.shadows
    own_unknown = partial(marking.marks.count, b"H", 0, size)
    unknown = [own_unknown()]  # before each stage
    solved: list[Solved] = []
    windows, total, stopped = None, None, None
    try:
        frontier = read_clues(marking, options.presolve)
        unknown.append(own_unknown())
        if (
            options.counter
            and marking.unknown() > _WIDE_CELLS
            and Components(frontier).largest() > _WIDE_CELLS
        ):
            windows = Windows(marking, frontier, options, deadline)
            finished = windows.settle()
        else:
            solve_clues(marking, frontier, backend, _BATCH_CELLS[options.backend], solved)
            finished = marking.mines is None
        if not finished:
            unknown.append(own_unknown())
            total = Total(marking, frontier, backend, deadline)
            if windows:
                total.apply_after_walk(windows.layout, windows.undecided())
            elif options.count == "full":
                total.apply_in_full()
            else:
                total.apply_lazily(solved, options.counter)
    except Unfinished as reason:
        stopped = reason
    except FormulaTooLarge as reason:
        stopped = Unfinished(str(reason), Stop.SIZE)
    except MemoryError:
        stopped = out_of_memory()
    unknown += [own_unknown()] * 3
    settled_by = SettledBy(unknown[0] - unknown[1], unknown[1] - unknown[2], unknown[2] - unknown[3])
    if stopped is None:
        return settled_by, True, None
    undecided = total.undecided if total else windows.undecided() if windows else set()
    if marking.mines is None:
        undecided.update(at for each in solved for at in each.part.cells if marking.marks[at] == UNKNOWN)
    for at in undecided:
        marking.marks[at] = ord("?")
    met = (total and total.met) or (windows and windows.met)
    return settled_by, True if met else None, Unfinished(str(stopped), stopped.stop)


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
