"""The choices that shape a proof or a count, checked and with their defaults filled in."""

import os
from dataclasses import dataclass
from functools import lru_cache

from gridproof.core.proving.solvers import NATIVE_SOLVERS, REFUSED_SOLVERS, SOLVERS
from gridproof.support.arguments import argument
from gridproof.support.errors import OptionError, check_choice, plain_seed
from gridproof_encodings import FaultyEncoding, UnknownEncoding, find_encoding

FLAG_MODES = ("check", "trust")
BACKENDS = ("sat", "csp")
COUNT_MODES = ("lazy", "full")
ORDERS = ("component", "row", "shuffled")
TOTAL_FORMS = ("residual", "plain")
DEFAULT_MEGABYTES = 700
_MOST_MEGABYTES = 30_000  # the kernels index with 32 bits
# In PySAT's build for Windows, Minicard sorts its clauses with Glucose's function of the same name,
# which reads outside them and can crash.
DEFAULT_SOLVER = "gluecard4" if os.name == "nt" else "minicard"
DEFAULT_TOTAL_ENCODING = "kmtotalizer"  # as docs/study.md finds
_USUAL = DEFAULT_SOLVER, "native", DEFAULT_TOTAL_ENCODING


@dataclass(frozen=True)
class Options:
    """The options as used. The solver, encodings, order and total's form are None for the CSP back end."""

    flags: str
    backend: str
    solver: str | None
    clue_encoding: str | None
    total_encoding: str | None
    count: str
    presolve: bool
    counter: bool
    """Whether the counter, and the walk and windows on a wide component, may spare the solver work."""
    time_limit: float | None
    order: str | None
    """Of the literals in a bound on the number of mines."""
    total_form: str | None
    """Whether clues are subtracted from such a bound."""
    density: float | None
    fractions: bool
    memory_limit: float
    estimate: bool | None
    """True skips the exact count. False estimates only if that fails, and None not even then."""
    seed: int
    """Of an estimate."""


def names_solver(options: Options) -> bool:
    """Whether the options for the solver are not the usual ones."""
    return (options.solver, options.clue_encoding, options.total_encoding) != _USUAL


@lru_cache(maxsize=64)
def resolve(
    flags: str = "check",
    backend: str = "sat",
    solver: str | None = None,
    encoding: str | None = None,
    clue_encoding: str | None = None,
    total_encoding: str | None = None,
    count: str = "lazy",
    presolve: bool = True,
    counter: bool = True,
    time_limit: float | None = None,
    order: str | None = None,
    total_form: str | None = None,
    density: float | None = None,
    fractions: bool = False,
    memory_limit: float = DEFAULT_MEGABYTES,
    estimate: bool | None = False,
    seed: int = 0,
) -> Options:
    """Check the options of a job. Raises `OptionError` with the reason."""
    check_choice("flags", flags, FLAG_MODES)
    check_choice("backend", backend, BACKENDS)
    check_choice("count", count, COUNT_MODES)
    if time_limit is not None and not time_limit > 0:
        raise OptionError(f"{argument('time_limit')} must be a positive number of seconds, not {time_limit}")
    clue_encoding, total_encoding = clue_encoding or encoding, total_encoding or encoding
    if backend == "sat":
        solver = solver or DEFAULT_SOLVER
        clue_encoding = clue_encoding or ("native" if solver in NATIVE_SOLVERS else "direct")
        total_encoding = total_encoding or DEFAULT_TOTAL_ENCODING
        check_choice("order", order := order or ORDERS[0], ORDERS)
        check_choice("total_form", total_form := total_form or TOTAL_FORMS[0], TOTAL_FORMS)
        _check_pairing(solver, clue_encoding)
        _check_pairing(solver, total_encoding)
    elif solver or clue_encoding or total_encoding or order or total_form:
        raise OptionError(
            f"{argument('backend', 'csp')} takes no {argument('solver')}, {argument('encoding')}, "
            f"{argument('order')} or {argument('total_form')}: they belong to the sat back end"
        )
    counter = bool(counter and presolve) and backend == "sat" and count == "lazy"
    return Options(
        flags,
        backend,
        solver,
        clue_encoding,
        total_encoding,
        count,
        bool(presolve),
        counter,
        None if time_limit == float("inf") else time_limit,
        order,
        total_form,
        *_counting(density, bool(fractions), memory_limit, estimate, plain_seed(seed)),
    )


def _counting(
    density: float | None, fractions: bool, memory_limit: float, estimate: bool | None, seed: int
) -> tuple[float | None, bool, float, bool | None, int]:
    if density is not None and not 0 < density < 1:
        raise OptionError(
            f"{argument('density')} must lie between 0 and 1, such as 0.2 for 20%, not {density}"
        )
    if not 0 < memory_limit <= _MOST_MEGABYTES:
        limit = f"above 0 and at most {_MOST_MEGABYTES:,} MB"
        raise OptionError(f"{argument('memory_limit')} must be {limit}, not {memory_limit}")
    if estimate and fractions:
        raise OptionError(
            f"{argument('fractions')} needs the exact count, which {argument('estimate')} skips"
        )
    if not isinstance(seed, int):
        raise OptionError(f"{argument('seed')} must be a whole number, not {seed!r}")
    return density and float(density), fractions, memory_limit, estimate and bool(estimate), seed


def _check_pairing(solver: str, encoding: str) -> None:
    if solver in REFUSED_SOLVERS:
        raise OptionError(f"the solver {solver} cannot be used: {REFUSED_SOLVERS[solver]}")
    check_choice("solver", solver, SOLVERS)
    try:
        native = find_encoding(encoding).native
    except (UnknownEncoding, FaultyEncoding) as error:
        raise OptionError(str(error)) from error
    if native and solver not in NATIVE_SOLVERS:
        raise OptionError(
            f"the {encoding} encoding needs a solver with at-most constraints "
            f"({', '.join(NATIVE_SOLVERS)}), and {solver} has none"
        )
