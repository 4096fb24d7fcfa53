"""A small clause-learning solver over weighted inequalities, which gives the reasons for all that it learns.

The library's solvers log no reasons, take no weights, and answer for a whole formula. This one starts at the
cell in question and works outwards, so an answer costs what its neighbourhood costs.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Any

from gridproof.certificates.facts import Fact, added, at_least, axiom
from gridproof.support.deadlines import Deadline

Guide = Callable[[], Fact | int]
"""Before each decision, it gives a fact that the assignment breaks, or a literal to try, or 0."""

_SHORT = 8  # literals. A longer list of them is cut up, so that citing one literal costs little.
_GROWTH = 1.05  # each conflict counts so much more than the one before
_RESTART = _GROWTH**100


class Learner:
    def __init__(self, facts: Iterable[Fact], deadline: Deadline) -> None:
        self.known: dict[int, Fact] = {}
        """The literals that are proved, each with a short fact that says so."""
        self.findings: list[Fact] = []
        """Facts that state all of those literals between them."""
        self.contradiction: Fact | None = None
        self.true: dict[int, tuple[int, int, Any]] = {}
        """The assignment: each literal with its place in the trail, its level and its reason."""
        self._trail: list[int] = []
        self._levels: list[int] = []  # where each starts in the trail
        self._rows: defaultdict[int, list[tuple[list[Any], int]]] = defaultdict(list)  # that a literal harms
        self._pending: deque[list[Any]] = deque()  # a row is a slack, the greatest weight and the fact
        self._watches: defaultdict[int, list[tuple[list[int], Fact]]] = defaultdict(list)
        self._phases: set[int] = set()
        self._activity: dict[int, float] = {}
        self._heap: list[tuple[float, int]] = []
        self._head, self._bump, self._deadline = 0, 1.0, deadline
        self.add(facts)

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.degree > 0:
                row: list[Any] = [fact.slack, max(fact.weights.values(), default=0), fact]
                for literal, weight in fact.weights.items():
                    self._rows[-literal].append((row, weight))
                    row[0] -= weight * (-literal in self.true)
                if row[0] < row[1]:
                    self._pending.append(row)
        if not self.contradiction and (broken := self._propagate()):
            self._learn(broken)

    def reduced(self, fact: Fact) -> Fact:
        """The fact without the cells that are proved."""
        terms = [(fact, 1)]
        for literal, weight in fact.weights.items():
            if literal in self.known:
                terms.append((axiom(-literal), weight))
            elif (group := self.known.get(-literal)) is not None:
                if len(group.weights) > 1:
                    group = self.known[-literal] = at_least(1, [-literal], "rup", [group])
                terms.append((group, weight))
        return added(terms) if len(terms) > 1 else fact

    def around(self, start: Iterable[int]) -> Iterator[tuple[Fact, list[int]]]:
        """The facts that are joined to these cells, nearest first, each with the open cells that it adds."""
        queue, met, cells, known = deque(start), set(), set(), self.known
        while queue:
            cell = queue.popleft()
            for (_, _, fact), _ in self._rows[cell] + self._rows[-cell]:
                if fact not in met:
                    met.add(fact)
                    if sum([weight for each, weight in fact.weights.items() if each in known]) < fact.degree:
                        new = [
                            v for v in map(abs, fact.weights) if not (v in cells or v in known or -v in known)
                        ]
                        cells.update(new)
                        queue += new
                        yield fact, new

    def search(self, start: list[int], goal: int, conflicts: int, guide: Guide | None = None) -> bool | None:
        """Try to prove the `goal`, or with 0 a contradiction, from what is joined to the `start` cells.

        Returns True if it did, False if there is a layout against it, and None if the conflicts ran out.
        After an exception, what is proved stands, but there can be no further search.
        """
        found = self._search(start, goal, conflicts, guide)
        self._back_to(0)
        return found

    def _search(self, start: list[int], goal: int, conflicts: int, guide: Guide | None) -> bool | None:
        self._activity, self._heap, self._bump = {}, [], 1.0
        order = (cell for _, cells in self.around(start) for cell in cells)
        while True:
            self._deadline.check()
            broken = self._propagate()
            if self.contradiction or (not broken and goal in self.known):
                return True
            if not broken and (conflicts <= 0 or -goal in self.known):
                return None if conflicts <= 0 else False
            choice = broken or (-goal if goal and not self._levels else guide() if guide else 0)
            if isinstance(choice, Fact):
                self._learn(choice)
                conflicts -= 1
            elif self._bump > _RESTART:
                self._restart()
            elif choice := choice or self._choose(order):
                self._levels.append(len(self._trail))
                self._assign(choice, None)
            else:
                return False

    def _restart(self) -> None:
        self._back_to(0)
        self._activity = {cell: each / self._bump for cell, each in self._activity.items()}
        self._heap, self._bump = sorted((-each, cell) for cell, each in self._activity.items()), 1.0

    def _choose(self, order: Iterator[int]) -> int:
        """The cell that was most in conflicts, or else the nearest that has not been tried."""
        while cell := heappop(self._heap)[1] if self._heap else next(order, 0):
            self._activity.setdefault(cell, 0)
            if cell not in self.true and -cell not in self.true:
                return cell if cell in self._phases else -cell
        return 0

    def _assign(self, literal: int, reason: Fact | None) -> None:
        self.true[literal] = len(self._trail), len(self._levels), reason
        self._trail.append(literal)
        for row, weight in self._rows[literal]:
            row[0] -= weight
            if row[0] < row[1]:
                self._pending.append(row)

    def _force(self, literals: list[int], reason: Fact) -> None:
        if not self._levels:
            if reason.slack or reason.rule != "rup":
                units = [self.known[-each] for each in reason.weights if -each in self.known]
                reason = at_least(len(literals), literals, "rup", [*dict.fromkeys(units), reason])
            self.findings.append(reason)
            self._know(literals, reason)
        for literal in literals:
            self._assign(literal, reason)

    def _know(self, literals: list[int], fact: Fact) -> None:
        if len(literals) <= _SHORT:
            return self.known.update(dict.fromkeys(literals, fact))
        for half in literals[::2], literals[1::2]:
            self._know(half, at_least(len(half), half, "rup", [fact]))

    def _propagate(self) -> Fact | None:
        """Returns a fact that is broken, if it comes to one."""
        true, trail, pending = self.true, self._trail, self._pending
        while pending or self._head < len(trail):
            if pending:
                slack, _, fact = pending.popleft()
                if slack < 0:
                    return fact  # type: ignore[no-any-return]
                terms = fact.weights.items()
                if forced := [
                    x for x, weight in terms if weight > slack and x not in true and -x not in true
                ]:
                    self._force(forced, fact)
            else:
                self._head += 1
                if -trail[self._head - 1] in self._watches and (fact := self._visit(-trail[self._head - 1])):
                    return fact
        return None

    def _visit(self, false: int) -> Fact | None:
        """A learned clause is watched by its first two literals."""
        true, watches, broken = self.true, self._watches, None
        waiting, watches[false] = watches[false], []
        for watch in waiting:
            clause, keeper = watch[0], false
            if clause[0] == false:
                clause[0], clause[1] = clause[1], false
            if not broken and clause[0] not in true:
                for index in range(2, len(clause)):
                    if -clause[index] not in true:
                        keeper = clause[1] = clause[index]
                        clause[index] = false
                        break
                else:
                    if -clause[0] in true:
                        broken = watch[1]
                    else:
                        self._force(clause[:1], watch[1])
            watches[keeper].append(watch)
        return broken

    def _back_to(self, level: int) -> None:
        if level < len(self._levels):
            self._head = self._levels[level]
            for literal in self._trail[self._head :]:
                del self.true[literal]
                for row, weight in self._rows[literal]:
                    row[0] += weight
                self._phases.add(literal)
                self._phases.discard(-literal)
                if (cell := abs(literal)) in self._activity:
                    heappush(self._heap, (-self._activity[cell], cell))
            del self._trail[self._head :], self._levels[level:]
            self._pending.clear()

    def _causes(self, fact: Fact, forced: int = 0) -> list[int]:
        """The earliest true literals that suffice for the fact to force this one, or to be broken."""
        true, causes = self.true, []
        need = fact.slack - fact.weights.get(forced, 0)
        for _, literal in sorted([(true[-each][0], -each) for each in fact.weights if -each in true]):
            if need < 0:
                break
            need -= fact.weights[-literal]
            causes.append(literal)
        return causes

    def _learn(self, broken: Fact) -> None:
        """Learn the clause of the first unique implication point, and go back to where it propagates."""
        true, causes = self.true, self._causes(broken)
        level = true[causes[-1]][1] if causes else 0
        seen, units, reasons, clause = set(), [], [broken], []
        latest: list[tuple[int, int]] = []  # a heap of the causes on that level
        while True:
            for literal in causes:
                if literal not in seen:
                    seen.add(literal)
                    place, own, _ = true[literal]
                    if not own:
                        units.append(self.known[literal])
                        continue
                    self._activity[abs(literal)] = self._activity.get(abs(literal), 0) + self._bump
                    heappush(latest, (-place, literal)) if own == level else clause.append(-literal)
            if len(latest) <= 1:
                break
            literal = heappop(latest)[1]
            reasons.append(true[literal][2])
            causes = self._causes(reasons[-1], literal)
        clause = [-each for _, each in latest] + sorted(clause, key=lambda each: -true[-each][0])
        learned = at_least(1, clause, "rup", [*dict.fromkeys(units), *reversed(reasons)])
        self._bump *= _GROWTH
        self._back_to(true[-clause[1]][1] if len(clause) > 1 else 0)
        if not clause:
            self.contradiction = learned
            return
        watch = clause, learned
        for literal in clause[:2] if len(clause) > 1 else ():
            self._watches[literal].append(watch)
        self._force(clause[:1], learned)
