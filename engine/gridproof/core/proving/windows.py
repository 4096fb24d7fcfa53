"""Wide components, settled a window at a time around one layout.

A solver that holds a whole wide component pays for all of it with every answer, though nearly every cell is
decided by what lies near it. So first a walk finds one layout that has the total. Then each cell gets either
a witness of its other value, or a proof that there is none:

- The walk flips the cell and mends the layout around it.
- The local rules may refute the flipped value.
- A window is the constraints nearest to a cell. With its rim held as the layout has it, a solver's model is a
  witness. With the rim left free, a refusal is a proof, since more constraints can only rule out more.
- Where the solver gives up on a window, a linear bound and the counter are tried on it.

These take turns, each time with more effort, so the easiest cells come first and no method keeps another
waiting. In the end a window is a whole component and the solver has no budget, so every cell gets its answer.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from math import inf

from gridproof.core.components_kernel import Components
from gridproof.core.counting.feasible import refuted_by_count
from gridproof.core.marking import UNKNOWN, Clash, Marking
from gridproof.core.proving.backbone import WrongLayout, checked
from gridproof.core.proving.bounds import relaxed
from gridproof.core.proving.layouts_kernel import completed, unmet
from gridproof.core.proving.options import Options
from gridproof.core.proving.part import Layout, Part, parts_of
from gridproof.core.proving.sat import SatProblem, SatSearch
from gridproof.core.proving.solvers import TooHard
from gridproof.core.proving.walking_kernel import WitnessWalk
from gridproof.core.rules_kernel import Frontier
from gridproof.core.totals import total_clash
from gridproof.support.deadlines import Deadline

_MEND_STEPS, _STALLS = 20_000, 12  # the search for a layout turns to windows after so many calls gain nothing
_SHIFTS_PER_CHECK, _CELLS_PER_CHECK = 200, 100
_FIRST_SIZE, _FIRST_CONFLICTS, _FIRST_STEPS = 100, 100, 150  # constraints in a window, and budgets for a cell
_LEAST_PATIENCE, _MOST_PATIENCE = 600, 20_000  # tries for one move towards the total
_NEAR = 0.15  # of the range of totals that a packing allows. So near an end, the walk soon gives up.
_FIRST_PAIRS = 30_000  # of rows, for the counter on one window
_WORTH_MORE = 0.08  # the walk goes on to more steps if it answered this share of the open cells
_LEVELS_FOR_TOTAL = 3  # after these, a cell that only the total holds back is left to the last stage


class Windows:
    """The search for one marking. The proofs do not use the total, and the witnesses all have it."""

    def __init__(
        self, marking: Marking, frontier: Frontier, options: Options, deadline: Deadline, seed: int = 0
    ) -> None:
        self._marking, self._frontier, self._options, self._deadline = marking, frontier, options, deadline
        self._components = Components(frontier)
        unknown = marking.unknown()
        density = 0.5 if marking.mines is None else max(0, min(marking.left(), unknown)) / max(unknown, 1)
        self._walk = WitnessWalk(frontier, len(marking.marks), density, seed, deadline.check)
        self._size = _FIRST_SIZE
        self.layout = bytearray()
        """After `find_layout`: for each cell, 1 if it is a mine. It is checked against the constraints."""
        self.met = False
        """Whether it has the total too."""
        self.finished = False
        """Whether each cell that is not proved has a witness with the total."""

    def find_layout(self) -> None:
        """Raises `Clash` if the constraints cannot be met."""
        for _ in self.slices_for_layout():
            pass

    def slices_for_layout(self) -> Iterator[None]:
        self._walk.read(self._frontier, self._marking.marks)
        fewest, stalls = inf, 0
        while not self._walk.mend(min(_MEND_STEPS, 20 * len(self._marking.marks))):
            self._deadline.check()
            stalls = 0 if self._walk.faults < fewest and stalls < _STALLS else stalls + 1
            fewest = min(fewest, self._walk.faults)
            if stalls >= _STALLS:
                self._mend_in_windows(stalls - _STALLS)
                yield from [None] * (stalls > _STALLS + 1 and self._walk.faults > 0)
        balanced = self._marking.mines is None or self._balance()
        self.layout, self.met = self._checked(), balanced
        self._read()
        self._walk.start()

    def slices(self) -> Iterator[None]:
        """Prove what the constraints force. It pauses after each slice of effort."""
        yield from self.slices_for_layout()
        if self._flip(_FIRST_STEPS // 9) < _WORTH_MORE:  # cells are tied to others far away, as in a circuit
            self._size *= 32
        self._probe()
        for level in count():
            for steps in (_FIRST_STEPS * 3**level * times // 3 for times in (1, 3, 3, 9, 9, 27, 27, 54)):
                if self._flip(steps) < _WORTH_MORE:
                    break
            cells = self._walk.open_cells()
            if not cells or (level >= _LEVELS_FOR_TOTAL and not any(self._walk.unseen[at] for at in cells)):
                break
            self._ask(cells, level)
            yield from [None] * bool(self._walk.open_cells())
        self.finished = self.met and not cells

    def undecided(self) -> set[int]:
        """The cells that have a witness each way."""
        return set(self._marking.places("H")).difference(self._walk.open_cells()) if self.met else set()

    def _balance(self) -> bool:
        """Walk to the total if that can be done. Raises `Clash` if it is plainly out of reach."""
        left, unknown = self._marking.left(), self._marking.unknown()
        if 0 <= left <= unknown and self._walk_to(left, min(2 * unknown, _LEAST_PATIENCE)):
            return True
        parts = parts_of(self._frontier, len(self._marking.marks))
        known, rest = parts[0].packed() if parts else (0, [])
        free = unknown - sum(len(part.cells) for part in parts)
        if not known <= left <= known + len(rest) + free:
            raise total_clash([1 << known], len(rest) + free, left)
        near_an_end = not _NEAR < (left - known) / max(len(rest) + free, 1) < 1 - _NEAR
        return not near_an_end and self._walk_to(left, min(20 * unknown, _MOST_PATIENCE))

    def _walk_to(self, mines: int, patience: int) -> bool:
        self._walk.total = mines
        while self._walk.mines != mines:
            self._deadline.check()
            if not self._walk.balance(_SHIFTS_PER_CHECK, patience):
                return False
        return True

    def _read(self) -> None:
        self._walk.read(self._frontier, self._marking.marks)
        self._walk.total = self._marking.left() if self.met and self._marking.mines is not None else -1

    def _checked(self) -> bytearray:
        """The walk's layout, held against the constraints as they were given and against its own count."""
        marking, walk = self._marking, self._walk
        layout: bytearray | None = completed(marking.marks, marking.constraints, walk.layout)
        if layout is None or layout.count(1) != marking.known_mines() + walk.mines:
            raise WrongLayout
        return layout

    def _window(self, cell: int, level: int) -> tuple[Part, list[int], list[int]]:
        """A window, the layout there as literals, and those of them that are on its rim."""
        size = min(self._size << level, 1 << 30)
        (cells, clues, _), rim, _ = self._components.window([cell], size)
        layout = memoryview(self._walk.layout)
        literals = [variable if layout[at] else -variable for variable, at in enumerate(cells, start=1)]
        return Part(cells, clues), literals, [literals[variable - 1] for variable in rim]

    def _mend_in_windows(self, level: int) -> None:
        done: set[int] = set()
        for cell in self._walk.faulty_cells():
            if cell in done or not self._walk.faults:
                continue
            part, literals, _ = self._window(cell, level)
            done.update(part.cells)
            with closing(SatProblem(part, self._options, self._deadline).search()) as search:
                search.prefer(literals)
                layout = within_budget(search, None, _FIRST_CONFLICTS * 3**level)
            if layout is None or (
                layout is GAVE_UP and self._ask_others(part, [None], literals, level) is None
            ):
                raise Clash("group", cells=part.cells)
            if layout is not GAVE_UP:
                self._walk.put(part.cells, layout, -1, _MEND_STEPS // 10)

    def _flip(self, steps: int) -> float:
        """Returns the share of the open cells that got a witness."""
        cells = self._walk.open_cells()
        for start in range(0, len(cells), _CELLS_PER_CHECK):
            self._deadline.check()
            self._walk.flip_each(cells[start : start + _CELLS_PER_CHECK], min(steps, 1 << 30))
        self._checked()
        return 1 - len(self._walk.open_cells()) / len(cells) if cells else 0

    def _probe(self) -> None:
        cells = self._walk.open_cells()
        self._frontier.presolve()
        for start in range(0, len(cells), _CELLS_PER_CHECK):
            self._deadline.check()
            self._frontier.probe(cells[start : start + _CELLS_PER_CHECK], self._walk.layout)
        self._read()

    def _ask(self, cells: list[int], level: int) -> None:
        """Ask about each cell in a window that has it well inside."""
        marks, unseen, asked = self._marking.marks, memoryview(self._walk.unseen), set[int]()
        for cell in cells:
            if cell in asked or marks[cell] != UNKNOWN or not unseen[cell]:
                continue
            part, literals, rim = self._window(cell, level)
            near = max(len(part.cells) * 3 // (6 + level), len(part.clues[0][0]))  # which has the cell
            inside = part.cells[:near] if rim else part.cells
            wanted = [-literals[index] for index, at in enumerate(inside) if unseen[at] and at not in asked]
            asked.update(inside)
            self._frontier.settle(part.cells, self._refuted(part, wanted, literals, rim, level))
        self._frontier.presolve()
        self._read()

    def _refuted(
        self, part: Part, wanted: list[int], literals: list[int], rim: list[int], level: int
    ) -> list[int]:
        """The wanted literals that are shown to hold in no layout. Others get a witness if they can."""
        walk, refuted, hard, conflicts = self._walk, [], [], _FIRST_CONFLICTS * 3**level
        with closing(SatProblem(part, self._options, self._deadline).search()) as search:
            for literal in wanted:
                if not walk.unseen[at := part.cells[abs(literal) - 1]]:
                    continue
                search.prefer(literals)
                layout = within_budget(search, literal, conflicts, rim) if rim else None
                if layout is None or layout is GAVE_UP:
                    layout = within_budget(search, literal, conflicts)
                if layout is None:
                    refuted.append(literal)
                elif layout is GAVE_UP:
                    hard.append(literal)
                elif not rim and unmet([literal], checked(layout, part)):
                    raise WrongLayout
                elif walk.put(part.cells, layout, at, _FIRST_STEPS):
                    walk.witness(at)
        return refuted + (self._ask_others(part, hard, literals, level) or []) if hard else refuted

    def _ask_others(
        self, part: Part, hard: Sequence[int | None], literals: list[int], level: int
    ) -> list[int] | None:
        """Put what the solver gave up on to a linear bound, then to the counter. None if nothing fits."""
        walk, refuted, hard = self._walk, set[int](), list(hard)
        if not level:
            return []
        if relaxation := relaxed(part, literals, self._deadline):
            for literal in hard.copy():
                at = part.cells[abs(literal) - 1] if literal else -1
                if literal not in refuted:
                    layout, more = relaxation.ask(literal)
                    if more is None:
                        return None
                    refuted.update(more)
                    if layout and walk.put(part.cells, layout, at, _FIRST_STEPS * 3**level) and literal:
                        walk.witness(at)
                if literal in refuted or (literal and not walk.unseen[at]):
                    hard.remove(literal)
        more = refuted_by_count(part.clues, _FIRST_PAIRS * 3**level, self._deadline.check) if hard else []
        return None if more is None else [*refuted, *more]


GAVE_UP = Layout(b"?")


def within_budget(
    search: SatSearch, literal: int | None, conflicts: int, held: Sequence[int] = ()
) -> Layout | None:
    try:
        return search.find(literal, conflicts, held)
    except TooHard:
        return GAVE_UP
