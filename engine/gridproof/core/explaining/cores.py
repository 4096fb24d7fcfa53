"""Minimal sets of clues that cannot be met, from unsatisfiable cores over one selector a clue.

Clues are offered nearest first, a few more each time, and dropped farthest first. So a reason stays near
its cell, and its cost does not grow with the board. What the solver cannot answer soon goes to the scheduler.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from gridproof.core.explaining.clues import Clue, Facts, cells_of, marking_of
from gridproof.core.marking import Clash
from gridproof.core.proving.options import DEFAULT_SOLVER, resolve
from gridproof.core.proving.part import mines_first, twins
from gridproof.core.proving.scheduler import Scheduler
from gridproof.core.proving.solvers import Solver, TooHard
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline
from gridproof_encodings import Formula

_FIRST_OFFER, _GROWTH = 12, 3
_CONFLICTS = 1000  # for one question, before the scheduler gets it
_HARD = 20  # a question for the scheduler counts as so many
WORK = 300_000
"""For making one set minimal, in cells of the clues that are asked about."""


class Core(NamedTuple):
    """Clues that cannot be met. `minimal` says whether each is shown to be needed."""

    clues: list[Clue]
    minimal: bool
    work: int


def minimal_core(
    nearest: Iterable[Clue], supposed: Facts, deadline: Deadline, most: int = WORK
) -> Core | None:
    """Clues that fail under the supposition, as few as `most` work finds. None if all can be met."""
    rest = (clue.given(supposed) for clue in nearest)
    clues, work = list(islice(rest, _FIRST_OFFER)), 0
    while True:
        with closing(_Questions(clues, deadline, work)) as questions:
            if core := questions.failing(list(range(1, len(clues) + 1))):
                while questions.work < most and (shorter := questions.failing(list(range(1, core[-1])))):
                    core = shorter
                break
        if not (more := list(islice(rest, (_GROWTH - 1) * len(clues)))):
            return None
        clues, work = clues + more, questions.work
    return _shrink([clues[selector - 1] for selector in core], deadline, questions.work, most)


def can_be_met(clues: Sequence[Clue], deadline: Deadline) -> bool:
    with closing(_Questions(clues, deadline)) as questions:
        return not questions.failing(list(range(1, len(clues) + 1)))


def _shrink(clues: list[Clue], deadline: Deadline, work: int, most: int) -> Core:
    needed: list[int] = []
    untried = list(range(1, len(clues) + 1))
    with closing(_Questions(clues, deadline, work)) as questions:
        while untried and questions.work < most:
            selector = untried.pop()
            if core := set(questions.failing(needed + untried)):
                untried = [each for each in untried if each in core]
            else:
                needed.append(selector)
    return Core([clues[selector - 1] for selector in sorted(needed + untried)], not untried, questions.work)


class _Questions:
    """A solver in which variable `i` switches on clue `i`, counted from 1. It keeps an account of `work`."""

    def __init__(self, clues: Sequence[Clue], deadline: Deadline, work: int = 0) -> None:
        self._clues, self._deadline, self.work = clues, deadline, work
        variables = {
            cell: number for number, cell in enumerate(sorted(cells_of(clues)), start=len(clues) + 1)
        }
        scopes = [clue.literals(variables.__getitem__) for clue in clues]
        groups = [] if any(clue.negated for clue in clues) else twins(scopes)
        formula = Formula(len(clues) + len(variables), mines_first(groups))
        for selector, (clue, own) in enumerate(zip(clues, scopes, strict=True), start=1):
            for literals, most in (own, clue.high), ([-each for each in own], len(own) - clue.low):
                if most < 0:
                    formula.clauses.append([-selector])
                elif most < len(own):  # the selector counts for all the room that the bound takes away
                    formula.at_mosts.append((literals + [selector] * (len(own) - most), len(own)))
        self._size, self._solver = sum(map(len, scopes)), Solver(DEFAULT_SOLVER, deadline)
        self.close = self._solver.close
        self._solver.add(formula)

    def failing(self, selectors: list[int]) -> list[int]:
        """Some of these clues that cannot be met, in order. None at all if they can."""
        self.work += self._size
        with suppress(TooHard):
            met = self._solver.solve(selectors, _CONFLICTS) is not None
            return [] if met else sorted(self._solver.core())
        self.work += _HARD * self._size
        marking = marking_of([self._clues[selector - 1] for selector in selectors])
        try:
            Scheduler(marking, read_clues(marking, presolve=True), resolve(), self._deadline).find_layout()
        except Clash:
            return sorted(selectors)
        return []
