"""A total that the walk cannot reach or cannot keep, because it is near the least or the greatest possible.

All components are then one problem, with a bound on their mines. A linear bound on it rules out the values
that cost more mines than the total can spare, which is most of what the total forces. The solver finds the
layouts that show the other values, and refutes the rest. Free cells are all alike, so one stands for them.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import count

from gridproof.core.marking import Clash, Marking
from gridproof.core.proving.backbone import WrongLayout, checked
from gridproof.core.proving.bounds import relaxed
from gridproof.core.proving.layouts_kernel import fits
from gridproof.core.proving.options import Options
from gridproof.core.proving.part import Layout, Part, parts_of
from gridproof.core.proving.sat import SatProblem
from gridproof.core.proving.windows import GAVE_UP, within_budget
from gridproof.core.rules_kernel import Frontier
from gridproof.core.totals import total_clash
from gridproof.support.deadlines import Deadline

_FIRST_CONFLICTS, _FIRST_PROGRAMS, _GROWTH = 10_000, 10, 4


class TightTotal:
    """For a marking whose constraints are settled. The `undecided` cells already have a layout each way."""

    def __init__(
        self, marking: Marking, frontier: Frontier, undecided: set[int], options: Options, deadline: Deadline
    ) -> None:
        self._marking, self._frontier, self._options, self._deadline = marking, frontier, options, deadline
        self._seen = {(at, mined) for at in undecided for mined in (False, True)}
        self.met = bool(undecided)
        """Whether some layout is known to have the total."""
        self._read()

    def undecided(self) -> set[int]:
        return {at for at, mined in self._seen if mined and (at, False) in self._seen}

    def slices(self) -> Iterator[None]:
        """It pauses after each round of slices, and ends when every cell is answered."""
        for level in count():
            for method, effort in (self._by_bounds, _FIRST_PROGRAMS), (self._by_solver, _FIRST_CONFLICTS):
                refuted: set[int] = set()
                try:
                    method(effort * _GROWTH**level, refuted)
                except WrongLayout:
                    refuted.clear()
                    raise
                finally:
                    self._settle(sorted(refuted))
                if self.met and not self._open():
                    return
            yield

    def _read(self) -> None:
        """Take up the marking as it now stands."""
        marking = self._marking
        (joint,) = parts_of(self._frontier, len(marking.marks)) or [Part([], [])]
        self._free, left = sorted(set(marking.places("H")).difference(joint.cells)), marking.left()
        if not 0 <= left <= marking.unknown():
            raise total_clash([], marking.unknown(), left)
        self._part = Part(joint.cells + self._free[:1], joint.clues)
        self._counts = range(max(left - len(self._free[1:]), 0), min(left, len(self._part.cells)) + 1)
        self.met |= not joint.cells

    def _open(self) -> list[int]:
        """The literals that no layout has shown yet."""
        literals = (sign * variable for variable in range(1, len(self._part.cells) + 1) for sign in (1, -1))
        return [each for each in literals if self._is_open(each, set())]

    def _is_open(self, literal: int | None, refuted: set[int]) -> bool:
        """None asks for any layout."""
        if literal is None:
            return not self.met
        return literal not in refuted and (self._part.cells[abs(literal) - 1], literal > 0) not in self._seen

    def _witness(self, layout: Layout) -> None:
        self.met = True
        self._seen.update(zip(self._part.cells, map(bool, layout), strict=True))
        if self._free:
            self._seen.update((at, bool(layout[-1])) for at in self._free)

    def _settle(self, refuted: list[int]) -> None:
        if len(set(map(abs, refuted))) < len(refuted):
            raise Clash("gap")
        if self._free and (free := next((each for each in refuted if abs(each) == len(self._part.cells)), 0)):
            self._frontier.settle(
                self._free, [number if free > 0 else -number for number in range(1, len(self._free) + 1)]
            )
        self._frontier.settle(self._part.cells, refuted)
        self._frontier.presolve()
        if self._frontier.clash >= 0:
            raise Clash("gap")
        self._read()

    def _by_bounds(self, programs: int, refuted: set[int]) -> None:
        """So many linear programs that refute nothing, and any number that do."""
        part, size = self._part, len(self._part.cells)
        bounded = Part(
            part.cells, [*part.clues, (list(range(1, size + 1)), self._counts[0], self._counts[-1])]
        )
        if not size or not (relaxation := relaxed(bounded, [0] * size, self._deadline)):
            return
        for literal in None, *self._open():
            if programs and self._is_open(literal, refuted):
                layout, more = relaxation.ask(literal)
                if more is None:
                    raise Clash("gap")
                refuted.update(more)
                if layout and fits(layout, bounded.clues):
                    self._witness(layout)
                programs -= literal not in refuted

    def _by_solver(self, conflicts: int, refuted: set[int]) -> None:
        """Until one question takes more than so many conflicts."""
        problem = SatProblem(self._part, self._options, self._deadline)
        with closing(problem.search(self._counts[0] or None, self._counts[-1])) as search:
            search.prefer(wanted := self._open())
            for literal in None, *wanted:
                if not self._is_open(literal, refuted):
                    continue
                if (layout := within_budget(search, literal, conflicts)) is GAVE_UP:
                    return
                if layout is not None:
                    self._witness(checked(layout, self._part, self._counts))
                    if self._is_open(literal, refuted):
                        raise WrongLayout
                    search.prefer(wanted := [each for each in wanted if self._is_open(each, refuted)])
                elif literal is None:
                    raise Clash("gap")
                else:
                    refuted.add(literal)
