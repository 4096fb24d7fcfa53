"""The formula that encodings write to. It owns the variables, so no two constraints share an auxiliary."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Formula:
    """Clauses and native at-most constraints over the variables 1 to `variables`, as DIMACS literals."""

    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)
    at_mosts: list[tuple[list[int], int]] = field(default_factory=list)
