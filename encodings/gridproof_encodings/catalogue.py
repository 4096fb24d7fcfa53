"""The built-in encodings. Each estimate is the encoding's known growth, fitted to the library's output."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations
from math import comb, log2, sqrt
from types import MappingProxyType

from gridproof_encodings.encoding import Encoding
from gridproof_encodings.formula import Formula
from gridproof_encodings.library import pindakaas_at_most, pysat_at_most


def _direct(formula: Formula, literals: list[int], bound: int) -> None:
    """Forbid each set of `bound + 1` literals."""
    formula.clauses += map(list, combinations([-literal for literal in literals], bound + 1))


def _direct_size(size: int, bound: int) -> float:
    # A binomial's lower index can be capped: at 32 it is already far past any limit.
    return comb(size, min(bound + 1, size - bound - 1, 32))


def _native(formula: Formula, literals: list[int], bound: int) -> None:
    formula.at_mosts.append((literals, bound))


def _from_pysat(name: str, estimate: Callable[[int, int], float]) -> Encoding:
    return Encoding(name, partial(pysat_at_most, name), estimate)


ENCODINGS: Mapping[str, Encoding] = MappingProxyType(
    {
        encoding.name: encoding
        for encoding in (
            Encoding("direct", _direct, _direct_size),
            _from_pysat("seqcounter", lambda n, k: 2 * k * (n - k)),
            _from_pysat("sortnetwrk", lambda n, k: n * log2(n) ** 2),
            _from_pysat("cardnetwrk", lambda n, k: n * log2(2 * k) ** 2),
            _from_pysat("totalizer", lambda n, k: n * n / 2),
            _from_pysat("mtotalizer", lambda n, k: 2 * n * sqrt(n)),
            _from_pysat("kmtotalizer", lambda n, k: 2 * n * sqrt(k)),
            Encoding("adder", partial(pindakaas_at_most, "ADDER"), lambda n, k: 14 * n),
            Encoding("bdd", partial(pindakaas_at_most, "DECISION_DIAGRAM"), lambda n, k: 3 * k * (n - k)),
            Encoding("native", _native, lambda n, k: 1, native=True),
        )
    }
)
