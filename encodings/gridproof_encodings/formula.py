"""The formula that encodings write to. It owns the variables, so no two constraints share an auxiliary."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(slots=True)
class Formula:
    """Clauses and native at-most constraints over the variables 1 to `variables`, as DIMACS literals."""

    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)
    at_mosts: list[tuple[list[int], int]] = field(default_factory=list)

    def new_variable(self) -> int:
        """An auxiliary variable that nothing else uses."""
        self.variables += 1
        return self.variables

    def include(self, template: "Formula", literals: Sequence[int]) -> list[int]:
        """Add the template's clauses, with the literals for its first variables and new ones for the rest.

        Returns what each of its literals became, as a list that is indexed by the literal.
        """
        extra = template.variables - len(literals)
        names = [0, *literals, *range(self.variables + 1, self.variables + 1 + extra)]
        names += [-name for name in names[:0:-1]]
        self.variables += extra
        self.clauses += [[names[literal] for literal in clause] for clause in template.clauses]
        return names
