"""Cardinality constraints as clauses. This package knows nothing of boards.

>>> formula = Formula(variables=3)
>>> ENCODINGS["direct"].exactly(formula, [1, 2, 3], 1)
>>> formula.clauses
[[-1, -2], [-1, -3], [-2, -3], [1, 2, 3]]
"""

from gridproof_encodings.catalogue import ENCODINGS
from gridproof_encodings.checks import FaultyEncoding, check_encoding, propagation
from gridproof_encodings.encoding import Encoding, FormulaTooLarge
from gridproof_encodings.formula import Formula
from gridproof_encodings.library import count_in_unary
from gridproof_encodings.plugins import UnknownEncoding, find_encoding

__all__ = [
    "ENCODINGS",
    "Encoding",
    "FaultyEncoding",
    "Formula",
    "FormulaTooLarge",
    "UnknownEncoding",
    "check_encoding",
    "count_in_unary",
    "find_encoding",
    "propagation",
]
