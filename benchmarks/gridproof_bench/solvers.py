"""General solvers as contenders, used as a researcher would use them.

OR-Tools and highspy each bring their own HiGHS, and the two may clash in one process. So CP-SAT is
only ever run through `measure`, in a process that does not run the engine.
"""

from collections.abc import Iterator
from itertools import combinations
from math import log10

from gridproof import Position
from gridproof.support.rectangles import Cell
from gridproof_bench.contenders import Contender, Marks
from gridproof_bench.puzzle import cells_with
from gridproof_bench.reference.equations import Equation, load_solver, read_equations

_Sum = tuple[list[int], int]
"""Variables, counted from 1, and how many of them are true."""


def _sums(position: Position) -> tuple[list[Cell], list[_Sum]]:
    """The hidden cells, and the clues over their variables."""
    cells = cells_with(position.rows, "H")
    variables = {cell: variable for variable, cell in enumerate(cells, start=1)}
    return cells, [
        ([variables[cell] for cell in each], mines) for each, mines in read_equations(position.rows)
    ]


def _clauses(sums: list[_Sum]) -> Iterator[list[int]]:
    """The binomial encoding, which adds no variables and so keeps the number of models.

    >>> list(_clauses([([1, 2], 1)]))
    [[-1, -2], [1, 2]]
    """
    for variables, mines in sums:
        yield from ([-each for each in some] for some in combinations(variables, mines + 1))
        yield from map(list, combinations(variables, len(variables) - mines + 1))


def _textbook(position: Position) -> Marks:
    """One solver holds every clue and the total, and is asked twice about each hidden cell."""
    cells, equations = cells_with(position.rows, "H"), read_equations(position.rows)
    if position.mines is not None:
        equations.append(Equation(tuple(cells), position.mines))
    marks = {}
    with load_solver(cells, equations) as solver:
        for variable, cell in enumerate(cells, start=1):
            may_be_mined, may_be_safe = solver.solve([variable]), solver.solve([-variable])
            marks[cell] = "?" if may_be_mined and may_be_safe else "M" if may_be_mined else "S"
    return marks


def _cadical(position: Position) -> Marks:
    """One incremental solver, asked about each cell that no model so far has shown both ways."""
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    cells, sums = _sums(position)
    variables = list(range(1, len(cells) + 1))
    marks = dict.fromkeys(cells, "?")
    with Cadical195(bootstrap_with=_clauses(sums)) as solver:
        solver.add_clause([len(cells) + 1])  # so that models cover even the cells that are in no clause
        if position.mines is not None and cells:
            total = CardEnc.equals(variables, position.mines, len(cells) + 1, encoding=EncType.totalizer)
            solver.append_formula(total.clauses)
        solver.solve()
        candidates = set(solver.get_model()[: len(cells)])
        while candidates:
            literal = candidates.pop()
            if solver.solve([-literal]):
                candidates.intersection_update(solver.get_model())
            else:
                marks[cells[abs(literal) - 1]] = "M" if literal > 0 else "S"
                solver.add_clause([literal])
    return marks


def _cp_sat(position: Position) -> Marks:
    """CP-SAT starts afresh at each call, so it is asked for any cell to differ, not about each in turn."""
    from ortools.sat.python import cp_model

    cells, sums = _sums(position)
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    solver.parameters.num_workers = 1
    mined = [model.new_bool_var("") for _ in cells]
    for variables, mines in sums:
        model.add(sum(mined[each - 1] for each in variables) == mines)
    if position.mines is not None:
        model.add(sum(mined) == position.mines)
    candidates: dict[int, bool] | None = None
    while candidates != {} and (status := solver.solve(model)) == cp_model.OPTIMAL:
        layout = dict(enumerate(map(solver.boolean_value, mined)))
        candidates = layout if candidates is None else dict(candidates.items() & layout.items())
        model.add_bool_or([~mined[at] if mine else mined[at] for at, mine in candidates.items()])
        model.clear_hints()
        for at, mine in candidates.items():
            model.add_hint(mined[at], not mine)
    if candidates is None or status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {solver.status_name(status)}")
    return dict.fromkeys(cells, "?") | {cells[at]: "M" if mine else "S" for at, mine in candidates.items()}


def _ganak(position: Position) -> float:
    """The log10 of the number of layouts that fit the clues, whatever their total."""
    from pyganak import Counter

    cells, sums = _sums(position)
    counter = Counter()
    counter.new_vars(len(cells))
    counter.add_clauses(list(_clauses(sums)))
    return log10(counter.count())


TEXTBOOK = Contender("textbook", _textbook)
CADICAL = Contender("cadical", _cadical)
CP_SAT = Contender("cp-sat", _cp_sat, needs="ortools")
GANAK = Contender("ganak", _ganak, needs="pyganak")
