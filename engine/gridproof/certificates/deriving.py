"""Derivations of verdicts that are already known. It does not matter how the prover found them.

The verdicts that need no total come first, each from the constraints around its cell. What remains falls
into components. If the total is near the fewest mines possible, each component gets a proved least number of
mines. Taking those of all the others from the total leaves each component a cap of its own, and the rest is
local again. Near the most mines, safe cells are counted instead. The last resort is a search on everything.

Each search is tried plain and then led by a linear program, and the budgets grow in turn.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

from gridproof.certificates.facts import Fact, added, at_least, axiom
from gridproof.certificates.learning import Learner
from gridproof.certificates.linear import Program, whole
from gridproof.certificates.remainders import cuts
from gridproof.support.deadlines import Deadline, Unfinished

_CONFLICTS, _CUTS, _WINDOW, _GROWTH = 150, 10, 300, 3  # the first budgets; a window is counted in facts
_BATCH = 300  # cells, for which one linear program gives the bounds
_AGAINST = "a layout goes against what the prover found"


class _Component(NamedTuple):
    cells: list[int]
    facts: list[Fact]
    terms: Sequence[tuple[Fact, int]] = ()
    """Its facts with factors, whose sum comes nearest to a bound on `scale` times its mines."""
    scale: int = 1

    def under(self, cap: Fact, deadline: Deadline) -> Learner:
        """Beside the cap, the learner gets what the terms leave of it. That propagates far better."""
        return Learner([*self.facts, cap, added([(cap, self.scale), *self.terms])], deadline)

    def floor(self, total: Fact) -> Fact:
        """The least that it takes of the total: the sum of the terms, with every weight made equal."""
        weights, terms = added(self.terms).weights, list(self.terms)
        for literal in (-cell if cell in total.weights else cell for cell in self.cells):
            if lack := self.scale - weights.get(literal, 0) + weights.get(-literal, 0):
                terms.append((axiom(literal if lack > 0 else -literal), abs(lack)))
        return added(terms, self.scale)


class Deriver:
    """A goal is a literal to prove, or 0 for a contradiction. The `learner` holds what has been derived."""

    def __init__(self, clues: list[Fact], cells: list[int], deadline: Deadline) -> None:
        self.learner, self._cells, self._deadline = Learner(clues, deadline), cells, deadline

    def without_total(self, goals: list[int]) -> None:
        for level in count():
            if self._attempt(self.learner, goals, level):
                raise Unfinished(_AGAINST)
            if not (goals := _open(self.learner, goals)):
                return

    def refute(self, suspects: Sequence[int]) -> None:
        """Show that the constraints have no layout. The fault is likeliest near the `suspects`."""
        parts = [part.cells for part in self._components([*suspects, *self._cells])]
        for level in count():
            parts = [cells for cells in parts if self._search(self.learner, cells, 0, level) is not False]
            if self.learner.contradiction:
                return
            if not parts:
                raise Unfinished(_AGAINST)

    def with_total(self, totals: dict[int, Fact], goals: list[int], layout: set[int] | None) -> None:
        """`totals[1]` limits the mines and `totals[-1]` the safe cells. A `layout` spares some searches."""
        for level in count():
            for side in range(1 + bool(level)):
                if goals := _open(self.learner, goals):
                    self._by_caps(*self._sides(totals)[side], goals, layout, level)
            if not (goals := _open(self.learner, goals)):
                return
            parts = [part.facts for part in self._components(self._cells)]
            sides = [self.learner.reduced(totals[sign]) for sign in (-1, 1)]
            small = [facts for facts in parts if len(facts) <= _WINDOW * _GROWTH**level]
            joint = Learner([*cuts(sides, small, self._deadline), *chain(*parts), *sides], self._deadline)
            if self._attempt(joint, goals, level, self._cells):
                raise Unfinished(_AGAINST)
            self._take(joint)

    def _attempt(self, learner: Learner, goals: list[int], level: int, cells: Sequence[int] = ()) -> bool:
        """Try the goals, and say whether one turned out not to follow. Too many failures end the turn."""
        failures, false = 0, False
        for goal in () if level else goals:  # the easy ones make the others easier
            if goal and _open(learner, [goal]):
                learner.search([abs(goal)], goal, _CONFLICTS // 20)
        for goal in goals:
            if _open(learner, [goal]):
                found = self._search(learner, [abs(goal)] if goal else list(cells), goal, level)
                false |= found is False
                failures += found is None
                if cells and failures > 2 + level:
                    break
        return false

    def _search(self, learner: Learner, start: list[int], goal: int, level: int) -> bool | None:
        effort = _GROWTH**level
        if (found := learner.search(start, goal, _CONFLICTS * effort)) is not None:
            return found
        near = islice(learner.around(start), _WINDOW * effort**2)
        program = Program([fact for fact, _ in near], self._deadline)
        calls = iter(range(8 * _CUTS * effort))
        return learner.search(
            start,
            goal,
            _CUTS * effort,
            lambda: 0 if next(calls, None) is None else program.judge(learner.true),
        )

    def _take(self, other: Learner) -> None:
        self.learner.add([other.contradiction] if other.contradiction else other.findings)

    def _components(self, cells: Sequence[int]) -> list[_Component]:
        """Of the open cells, without the total. The cells that are in no constraint come last, as one."""
        learner, parts, free = self.learner, [], []
        met = set(map(abs, learner.known))
        for cell in cells:
            if cell not in met:
                found = list(learner.around([cell]))
                part = _Component(
                    [v for _, new in found for v in new], [learner.reduced(f) for f, _ in found]
                )
                met.update(part.cells, [cell])
                parts.append(part) if found else free.append(cell)
        return parts + [_Component(free, [])] * bool(free)

    def _sides(self, totals: dict[int, Fact]) -> list[tuple[Fact, list[_Component]]]:
        """Each side of the total, the tighter first, with the components and their terms for it."""
        parts, facts, size = self._components(self._cells), [], 0
        totals = {sign: self.learner.reduced(total) for sign, total in totals.items()}
        spare = {sign: float(total.slack) for sign, total in totals.items()}
        duals: dict[int, dict[Fact, float]] = {sign: {} for sign in totals}
        for part in (bound := [each for each in parts if each.facts]):
            facts += part.facts
            size += len(part.cells)
            if size >= _BATCH or part is bound[-1]:
                program = Program(facts, self._deadline)
                for sign in totals:
                    least, factors = program.duals(sign)
                    spare[sign] -= max(least + size * (sign < 0), 0)
                    duals[sign] |= factors
                facts, size = [], 0
        return [
            (totals[sign], [_Component(*part[:2], *whole(part.facts, duals[sign])) for part in parts])
            for sign in sorted(totals, key=spare.__getitem__)
        ]

    def _by_caps(
        self, total: Fact, parts: list[_Component], goals: list[int], layout: set[int] | None, level: int
    ) -> None:
        floors = [part.floor(total) for part in parts]
        spare = total.slack - sum(floor.degree for floor in floors)
        for index, part in enumerate(parts):
            most = len(layout.intersection(floors[index].weights)) if layout else len(part.cells)
            while spare >= 0 and part.facts and floors[index].degree < most:
                if not (higher := self._raised(part, floors[index], level)):
                    break
                floors[index], spare = higher, spare - 1
        if spare < 0:
            return self.learner.add([added([(fact, 1) for fact in (total, *floors)])])
        wanted = {abs(goal): goal for goal in goals}
        for part, cap in zip(parts, _caps(total, floors), strict=True):
            if own := [wanted[cell] for cell in part.cells if cell in wanted]:
                self._attempt(
                    local := part.under(cap, self._deadline), own if part.facts else [], level, part.cells
                )
                self._take(local)

    def _raised(self, part: _Component, floor: Fact, level: int) -> Fact | None:
        """The floor with one more, if that can be shown by supposing the opposite."""
        supposed = at_least(floor.slack, [-each for each in floor.weights], "supposed")
        self._search(local := part.under(supposed, self._deadline), part.cells, 0, level + 1)
        if not local.contradiction:
            return None
        return at_least(floor.degree + 1, floor.weights, "pbc", [*part.facts, supposed, local.contradiction])


def _open(learner: Learner, goals: list[int]) -> list[int]:
    return [] if learner.contradiction else [goal for goal in goals if goal not in learner.known]


def _caps(total: Fact, floors: list[Fact]) -> Iterator[Fact]:
    """For each floor, the total plus all the others. Halving keeps the long total out of nearly every sum."""
    if len(floors) <= 1:
        yield from [total] * len(floors)
        return
    one, other = floors[: len(floors) // 2], floors[len(floors) // 2 :]
    for own, rest in (one, other), (other, one):
        yield from _caps(added([(fact, 1) for fact in (total, *rest)]), own)
