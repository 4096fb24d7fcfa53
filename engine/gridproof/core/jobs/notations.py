"""Formulas as the text that other solvers read: DIMACS, OPB and KNF. The notes become comments."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from gridproof.core.marking import Sum
from gridproof_encodings import Formula


def dimacs(formula: Formula, notes: Sequence[str]) -> str:
    header = f"p cnf {formula.variables} {len(formula.clauses)}"
    lines = (" ".join(map(str, (*clause, 0))) for clause in formula.clauses)
    return "\n".join([*(f"c {note}" for note in notes), header, *lines, ""])


def opb(variables: int, sums: list[Sum], notes: Sequence[str], classic: bool = False) -> str:
    """The format has `=` and `>=`, so "at most" is written with negative terms, and so is a negated cell.
    A literal that is repeated becomes one term, with a weight.

    The header is that of the pseudo-Boolean competition of 2024. Its `intsize` is the number of bits that
    hold the sum of the sizes of all the numbers in any one constraint. The `classic` header lacks the last
    two fields: RoundingSat needs them to log a proof, and clasp 3.3 refuses them.

    >>> print(opb(3, [([1, 2, 3], 2, 2), ([1, 2], 0, 1)], []), end="")
    * #variable= 3 #constraint= 2 #equal= 1 intsize= 3
    +1 x1 +1 x2 +1 x3 = 2 ;
    -1 x1 -1 x2 >= -1 ;
    """
    rows = []
    for terms, low, high in sums:
        if low == high or low > 0:
            rows.append((1, terms, "=" if low == high else ">=", low))
        if low < high < len(terms):
            rows.append((-1, terms, ">=", -high))
    equal = sum(relation == "=" for _, _, relation, _ in rows)
    bits = max(
        (len(terms) + abs(bound) + sum(each < 0 for each in terms) for _, terms, _, bound in rows), default=1
    ).bit_length()
    header = f"* #variable= {variables} #constraint= {len(rows)}"
    header += "" if classic else f" #equal= {equal} intsize= {bits}"
    lines = (
        " ".join(
            f"{factor * (times if each > 0 else -times):+} x{abs(each)}"
            for each, times in Counter(terms).items()
        )
        + f" {relation} {bound - factor * sum(each < 0 for each in terms)} ;"
        for factor, terms, relation, bound in rows
    )
    return "\n".join([header, *(f"* {note}" for note in notes), *lines, ""])


def knf(variables: int, sums: list[Sum], notes: Sequence[str]) -> str:
    """A line `k BOUND LITERALS 0` says "at least"; with a bound of 1 it is a plain clause."""
    lines = []
    for terms, low, high in sums:
        for literals, least in ((terms, low), ([-each for each in terms], len(terms) - high)):
            if least:
                lines.append(" ".join(map(str, (*(("k", least) if least > 1 else ()), *literals, 0))))
    return "\n".join([*(f"c {note}" for note in notes), f"p knf {variables} {len(lines)}", *lines, ""])


SUM_WRITERS: dict[str, Callable[[int, list[Sum], Sequence[str]], str]] = {
    "opb": opb,
    "opb-classic": partial(opb, classic=True),
    "knf": knf,
}
