from itertools import product

import pytest
from pysat.solvers import Minicard

from gridproof_encodings import ENCODINGS, Formula, FormulaTooLarge, count_in_unary


def solver_for(formula):
    solver = Minicard(bootstrap_with=formula.clauses)
    for literals, bound in formula.at_mosts:
        solver.add_atmost(literals, bound)
    return solver


def assignments(literals):
    """Every assignment, with how many of the literals it makes true."""
    for signs in product((1, -1), repeat=len(literals)):
        yield [sign * literal for sign, literal in zip(signs, literals, strict=True)], signs.count(1)


@pytest.mark.parametrize("name", ENCODINGS)
@pytest.mark.parametrize("size", range(9))
def test_every_bound_admits_just_the_assignments_within_it(name, size):
    literals = [variable if variable % 3 else -variable for variable in range(2, size + 2)]
    bounds = [(k, k) for k in range(-1, size + 2)] + [(0, size // 2), (size // 2, size + 1), (1, size - 1)]
    for low, high in bounds:
        formula = Formula(size + 2)
        ENCODINGS[name].between(formula, literals, low, high)
        with solver_for(formula) as solver:
            for assumptions, true in assignments(literals):
                # The variables on either side belong to others: an encoding must leave them free.
                for others in ([1, size + 2], [-1, -size - 2]):
                    assert solver.solve(assumptions + others) == (low <= true <= high)


@pytest.mark.parametrize("size", range(1, 7))
def test_a_unary_count_bounds_from_above(size):
    literals = [-variable for variable in range(3, size + 3)]
    formula = Formula(size + 2)
    outputs = count_in_unary(formula, literals)
    assert len(outputs) == size
    with solver_for(formula) as solver:
        for assumptions, true in assignments(literals):
            assert [solver.solve([*assumptions, -output]) for output in outputs] == [
                true <= bound for bound in range(size)
            ]


def test_a_huge_constraint_is_refused_before_it_is_built():
    formula = Formula(40_000)
    with pytest.raises(FormulaTooLarge):
        ENCODINGS["direct"].exactly(formula, range(1, 40_001), 8_000)
    assert not formula.clauses
