"""The pseudo-Boolean solver Exact: a peer, the check in the hunt for stalls, and a solver for studies."""

from collections.abc import Iterable

from gridproof import Stop, Unfinished
from gridproof.core.marking import Sum

Row = tuple[list[tuple[int, str]], int, int]
"""Terms, each a factor and a variable's name, and the bounds on their sum."""


def linear_rows(sums: Iterable[Sum]) -> list[Row]:
    """
    >>> linear_rows([([1, -2], 1, 2)])
    [([(1, '1'), (-1, '2')], 0, 1)]
    """
    rows = []
    for literals, low, high in sums:
        terms = [(1 if each > 0 else -1, str(abs(each))) for each in literals]
        negated = sum(each < 0 for each in literals)
        rows.append((terms, low - negated, high - negated))
    return rows


def ask_exact(
    variables: int, rows: list[Row], seconds: float, backbone: bool, figures: dict[str, int] | None = None
) -> list[int] | None:
    """A model, or None. With `backbone`, it has only the literals that hold in every one.

    The solver's work is noted in `figures`. Raises `Unfinished` after so many seconds, unless that is 0.
    """
    from exact import Exact

    solver, names = Exact([("verbosity", "0")]), [*map(str, range(1, variables + 1))]
    for name in names:
        solver.addVariable(name)
    for terms, low, high in rows:
        solver.addConstraint(terms, True, low, True, high)
    if backbone:
        state, ranges = solver.propagate(names, seconds)
    else:
        state = solver.runFull(False, seconds)
        ranges = [(each, each) for each in solver.getLastSolutionFor(names)] if state == "SAT" else []
    if state not in ("SAT", "UNSAT"):
        raise Unfinished(f"the time limit of {seconds:g} s ran out", Stop.TIME)
    if figures is not None:
        counts = dict(solver.getStats())
        figures |= {key: int(counts[key]) for key in ("conflicts", "decisions", "propagations")}
    model = [number if low else -number for number, (low, high) in enumerate(ranges, start=1) if low == high]
    return model if state == "SAT" else None
