"""The encoders that PySAT provides. No other module calls them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import pycard
from pysat.card import CardEnc, EncType, ITotalizer

from gridproof_encodings.formula import Formula

_T = TypeVar("_T")


def pysat_at_most(name: str, formula: Formula, literals: list[int], bound: int) -> None:
    """Add "at most `bound`" in the encoding that PySAT's `EncType` calls `name`."""
    kind = getattr(EncType, name)
    # Without top_id the auxiliaries would reuse variables of other constraints.
    encoded = _interruptibly(lambda: CardEnc.atmost(literals, bound, top_id=formula.variables, encoding=kind))
    formula.clauses += encoded.clauses
    formula.variables = max(formula.variables, encoded.nv)  # nv can be below top_id


def count_in_unary(formula: Formula, literals: Sequence[int]) -> list[int]:
    """Add a totalizer over one or more literals, and return its outputs.

    Output `i` is forced true when more than `i` of the literals are. It is never forced false, so the
    outputs can bound the count from above only.
    """
    size = len(literals)
    clauses, outputs, variables = _totalizer(size)
    names = [0, *literals, *range(formula.variables + 1, formula.variables + 1 + variables - size)]
    formula.variables += variables - size
    formula.clauses += ([names[each] if each > 0 else -names[-each] for each in clause] for clause in clauses)
    return [names[output] for output in outputs]


@cache
def _totalizer(size: int) -> tuple[list[list[int]], list[int], int]:
    """The clauses, outputs and number of variables of a totalizer over the variables 1 to `size`."""
    with _interruptibly(lambda: ITotalizer(list(range(1, size + 1)), ubound=size, top_id=size)) as tree:
        return list(tree.cnf.clauses), list(tree.rhs), max(size, tree.top_id)


def _interruptibly(encode: Callable[[], _T]) -> _T:
    """PySAT's encoders catch Ctrl-C and raise an error of their own."""
    try:
        return encode()
    except pycard.error as error:
        if "interrupt" in str(error):
            raise KeyboardInterrupt from None
        raise
