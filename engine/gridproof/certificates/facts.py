"""Inequalities that know how they follow. Only those that a verdict needs are ever written down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(slots=True, eq=False)
class Fact:
    """The `weights` of the true literals add up to the `degree` or more. Each weight is above 0.

    Its `rule` is one of VeriPB's; or it is a `premise`, an `axiom` (a literal is at least 0) or `supposed`.
    """

    weights: dict[int, int]
    degree: int
    rule: str = "premise"
    parents: Sequence["Fact"] = ()
    factors: Sequence[int] = ()
    divisor: int = 1

    @property
    def slack(self) -> int:
        return sum(self.weights.values()) - self.degree

    def __str__(self) -> str:
        terms = [f"{weight} {_word(literal)} " for literal, weight in self.weights.items()]
        return f"{''.join(terms)}>= {self.degree}"


def at_least(degree: int, literals: Iterable[int], rule: str, parents: Sequence[Fact] = ()) -> Fact:
    return Fact(dict.fromkeys(literals, 1), degree, rule, parents)


def axiom(literal: int) -> Fact:
    return Fact({literal: 1}, 0, "axiom")


def added(terms: Sequence[tuple[Fact, int]], divisor: int = 1) -> Fact:
    """The sum of the facts, each times its factor, and then divided and rounded up.

    >>> print(added([(at_least(1, [1, 2], "premise"), 1), (at_least(2, [-1, -2, -3], "premise"), 1)]))
    1 ~x3 >= 1
    """
    weights: dict[int, int] = {}
    degree = 0
    for fact, factor in terms:
        degree += factor * fact.degree
        for literal, weight in fact.weights.items():
            weights[literal] = weights.get(literal, 0) + factor * weight
    for literal in [each for each in weights if each > 0 and -each in weights]:
        degree -= (both := min(weights[literal], weights[-literal]))
        weights[literal] -= both
        weights[-literal] -= both
    weights = {literal: -(-weight // divisor) for literal, weight in weights.items() if weight}
    parents, factors = [fact for fact, _ in terms], [factor for _, factor in terms]
    return Fact(weights, -(-degree // divisor), "pol", parents, factors, divisor)


class Script:
    """A proof in VeriPB's format, and the premises that it cites, as OPB."""

    def __init__(self) -> None:
        self.formula: list[str] = []
        self.proof: list[str] = []
        self._labels: dict[Fact, str] = {}
        self._numbers: dict[Fact, int] = {}

    def derive(self, goal: Fact) -> None:
        """Write it down, after all that it rests on.

        The parents of a `pbc` are the facts that its subproof uses, what it supposes, and the contradiction.
        """
        stack = [goal]
        while stack:
            fact = stack[-1]
            parents = fact.parents[:-2] if fact.rule == "pbc" else fact.parents
            if self._has(fact):
                stack.pop()
            elif missing := [each for each in parents if not self._has(each)]:
                stack += missing
            else:
                self._write(stack.pop())

    def _has(self, fact: Fact) -> bool:
        return fact in self._numbers or fact in self._labels or fact.rule == "axiom"

    def _write(self, fact: Fact) -> None:
        if fact.rule == "premise":
            self._labels[fact] = f"@x{len(self._labels) + 1}"
            self.formula.append(f"{self._labels[fact]} {fact} ;\n")
            return
        if fact.rule == "pbc":
            self._note(fact.parents[-2], f"pbc {fact} : subproof")
            self.derive(fact.parents[-1])
            return self._note(fact, "qed : -1;")
        words = list(map(self._cited, fact.parents))
        if fact.rule == "rup":
            return self._note(fact, f"rup {fact} : {' '.join(word for word, _ in groupby(words))};")
        first, *rest = (
            word if factor == 1 else f"{word} {factor} *"
            for word, factor in zip(words, fact.factors, strict=True)
        )
        division = f" {fact.divisor} d" if fact.divisor > 1 else ""
        self._note(fact, f"pol {first}{''.join(f' {term} +' for term in rest)}{division};")

    def _note(self, fact: Fact, line: str) -> None:
        self._numbers[fact] = len(self.proof)
        self.proof.append(line + "\n")

    def _cited(self, fact: Fact) -> str:
        if fact.rule == "axiom":
            return _word(*fact.weights)
        return self._labels.get(fact) or str(self._numbers[fact] - len(self.proof))


def _word(literal: int) -> str:
    return f"x{literal}" if literal > 0 else f"~x{-literal}"
