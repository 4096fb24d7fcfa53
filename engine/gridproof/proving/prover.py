"""The stages of a proof, in order: local rules, the solver on the clues, and the total."""

from functools import partial

from gridproof.budget import Deadline, Unfinished
from gridproof.position import Position
from gridproof.proving.clues import solve_clues
from gridproof.proving.options import Options, resolve
from gridproof.proving.part import Backend
from gridproof.proving.sat import SatProblem
from gridproof.proving.total import Total
from gridproof.proving.verdicts import SettledBy, Verdicts
from gridproof.rules import read_clues
from gridproof.sheet import Sheet
from gridproof_encodings import FormulaTooLarge

# Small components share a solver, as one call then tries a cell in each; but a model costs time in the
# number of variables. Backtracking without learning would multiply their search trees, so CSP takes one.
_BATCH_CELLS = {"sat": 400, "csp": 0}


def prove(
    position: Position,
    *,
    flags: str = "trust",
    backend: str = "sat",
    solver: str | None = None,
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    count: str = "lazy",
    presolve: bool = True,
    counter: bool = True,
    time_limit: float | None = None,
) -> Verdicts:
    """Prove each hidden cell safe or mined, or show that it can go either way.

    The options are those of `gridproof prove`. All but `flags` and `time_limit` change only the way to the
    verdicts. Raises `Inconsistent` if no layout of mines fits, and `OptionError` for a wrong option.

    >>> verdicts = prove(Position.from_rows(["1HH", "HHH"], mines=1))
    >>> verdicts.rows
    ('.?S', '??S')
    >>> sorted(verdicts.safe), verdicts.uses_count
    ([(0, 2), (1, 2)], True)
    """
    options = resolve(
        flags, backend, solver, encoding, clue_encoding, total_encoding, count, presolve, counter, time_limit
    )
    return prove_with(position, options)


def prove_with(position: Position, options: Options) -> Verdicts:
    """`prove`, with options that are already resolved."""
    return prove_sheet(Sheet(position, options.flags), options, Deadline(options.time_limit))


def prove_sheet(sheet: Sheet, options: Options, deadline: Deadline) -> Verdicts:
    """Prove a fresh sheet, leaving the verdicts marked on it."""
    position = sheet.position
    backend = _backend(options, deadline)
    unknown = [sheet.unknown()]  # before each stage
    total, message = None, None
    try:
        frontier = read_clues(sheet, options.presolve)
        unknown.append(sheet.unknown())
        solved = solve_clues(sheet, frontier, backend, _BATCH_CELLS[options.backend])
        if position.mines is not None:
            unknown.append(sheet.unknown())
            total = Total(sheet, frontier, backend, deadline)
            if options.count == "full":
                total.apply_in_full()
            else:
                total.apply_lazily(solved, options.counter)
    except (Unfinished, FormulaTooLarge) as reason:
        message = str(reason)
    except MemoryError:
        message = "memory ran out"
    unknown += [sheet.unknown()] * 3
    return Verdicts(
        position,
        sheet.verdicts("?" if message is None else "~"),
        message,
        True if message is None or (total and total.met) else None,
        SettledBy(unknown[0] - unknown[1], unknown[1] - unknown[2], unknown[2] - unknown[3]),
        sheet.trusted_flags,
        options,
    )


def _backend(options: Options, deadline: Deadline) -> Backend:
    if options.backend == "sat":
        return partial(SatProblem, options=options, deadline=deadline)
    from gridproof.proving.csp import CspProblem  # the library is slow to import

    return partial(CspProblem, deadline=deadline)
