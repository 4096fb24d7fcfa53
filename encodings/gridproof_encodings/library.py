"""The encoders that PySAT and pindakaas provide. No other module calls them."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import TypeVar

import pycard
from pysat.card import CardEnc, EncType, ITotalizer

from gridproof_encodings.formula import Formula

_T = TypeVar("_T")
_SMALL = 16  # literals. Clues have few shapes, so each is encoded once and then renamed.


def pysat_at_most(name: str, formula: Formula, literals: list[int], bound: int) -> None:
    """Add "at most `bound`" in the encoding that PySAT's `EncType` calls `name`."""
    if len(literals) <= _SMALL:
        formula.include(_small(_pysat, name, len(literals), bound), literals)
    else:
        encoded = _pysat(name, literals, bound, formula.variables)
        formula.clauses += encoded.clauses
        formula.variables = encoded.variables


def pindakaas_at_most(name: str, formula: Formula, literals: list[int], bound: int) -> None:
    """Add "at most `bound`" in the encoding that pindakaas's `Encoder` calls `name`."""
    size = len(literals)
    small = size <= _SMALL
    template = _small(_pindakaas, name, size, bound) if small else _pindakaas(name, range(size), bound, size)
    formula.include(template, literals)


@cache
def _small(
    encode: Callable[[str, Sequence[int], int, int], Formula], name: str, size: int, bound: int
) -> Formula:
    return encode(name, list(range(1, size + 1)), bound, size)


def _pysat(name: str, literals: Sequence[int], bound: int, variables: int) -> Formula:
    kind = getattr(EncType, name)
    # Without top_id the auxiliaries would reuse variables of other constraints; and nv can be below it.
    encoded = _interruptibly(lambda: CardEnc.atmost(literals, bound, top_id=variables, encoding=kind))
    return Formula(max(variables, encoded.nv), encoded.clauses)


def _pindakaas(name: str, literals: Sequence[int], bound: int, variables: int) -> Formula:
    """Always over the variables from 1, as the library numbers them itself."""
    import pindakaas

    cnf = pindakaas.CNF()
    terms = list(cnf.new_vars(len(literals)))
    while len(terms) > 1:  # in pairs, since each addition copies its terms
        terms = [sum(terms[at + 1 : at + 2], terms[at]) for at in range(0, len(terms), 2)]
    cnf.add_encoding(terms[0] <= bound, getattr(pindakaas.Encoder, name))
    clauses = [list(map(int, clause)) for clause in cnf.clauses()]
    return Formula(max(variables, max(map(abs, chain.from_iterable(clauses)))), clauses)


def count_in_unary(formula: Formula, literals: Sequence[int]) -> list[int]:
    """Add a totalizer over one or more literals, and return its outputs.

    Output `i` is forced true when more than `i` of the literals are. It is never forced false, so the
    outputs can bound the count from above only.
    """
    template, outputs = _totalizer(len(literals))
    names = formula.include(template, literals)
    return [names[output] for output in outputs]


@cache
def _totalizer(size: int) -> tuple[Formula, list[int]]:
    """A totalizer over the variables 1 to `size`, and its outputs."""
    with _interruptibly(lambda: ITotalizer(list(range(1, size + 1)), ubound=size, top_id=size)) as tree:
        return Formula(max(size, tree.top_id), list(tree.cnf.clauses)), list(tree.rhs)


def _interruptibly(encode: Callable[[], _T]) -> _T:
    """PySAT's encoders catch Ctrl-C and raise an error of their own."""
    try:
        return encode()
    except pycard.error as error:
        if "interrupt" in str(error):
            raise KeyboardInterrupt from None
        raise
