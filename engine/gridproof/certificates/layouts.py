"""A chain of layouts in which each undecided cell changes at least once.

The prover's walk flips many cells between one layout and the next. A solver takes the cells that it misses:
in whole components, whose mines the others then make up for, or in windows of a large one. *Free* cells,
which are in no constraint, take up whatever the others leave of the total.
"""

from collections.abc import Sequence
from contextlib import closing
from itertools import compress, count
from random import Random

from gridproof.core.components_kernel import Components
from gridproof.core.counting.circuits import Effort
from gridproof.core.counting.draws import draw_layouts
from gridproof.core.counting.weighing import weigh
from gridproof.core.jobs.counter import lent
from gridproof.core.marking import MINE, SAFE, Marking
from gridproof.core.proving.options import resolve
from gridproof.core.proving.part import Layout, Part, parts_of
from gridproof.core.proving.sat import SatProblem, SatSearch
from gridproof.core.proving.walking_kernel import WitnessWalk
from gridproof.core.proving.windows import GAVE_UP, Windows, within_budget
from gridproof.core.rules import read_clues
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof.support.rectangles_kernel import places_marked

_STEPS, _CONFLICTS, _WINDOW, _WHOLE, _GROWTH = 20, 300, 100, 1500, 3  # the first budgets and sizes
_BOXES, _PAIRS = 2000, 1_000_000  # the counter's first effort
_WORTH_MORE = 0.08  # the walk goes on while it gets this share of the cells that it tries
_PATIENCE = 2000  # tries for one move towards the total
_AMPLE = 20  # with so many free cells mined and so many safe, no part need make room for another
_LAST_RESORT = 3  # from this level on, a cell gets a whole new layout


class Chain:
    """For a marking that has its verdicts. Cells are places in it. Its methods raise `Unfinished`."""

    def __init__(self, marking: Marking, deadline: Deadline) -> None:
        self.first = _some_layout(marking, deadline)
        """All the mines of the first layout."""
        self.changes: list[list[int]] = []
        self.wanted: set[int] = set()
        """The cells that have yet to change."""
        self._marking, self._deadline, self._options = marking, deadline, resolve()
        self._frontier = read_clues(marking, presolve=True)
        self._parts, self._components = parts_of(self._frontier), Components(self._frontier)
        self._bound = bytearray(len(marking.marks))  # marks in which only the cells of the parts are unknown
        for cell in (cell for part in self._parts for cell in part.cells):
            self._bound[cell] = marking.marks[cell]
        self._unturned = [cell for cell in marking.places("H") if not self._bound[cell]]  # free cells
        self._now = bytearray(len(marking.marks))  # the latest layout of the parts
        self._free: tuple[list[int], list[int]] = [], []  # and of the free cells: the safe, and the mined
        for cell in self.first:
            self._now[cell] = bool(self._bound[cell])
        mines = set(self.first)
        for cell in self._unturned:
            self._free[cell in mines].append(cell)
        self._counts: dict[int, dict[int, Layout]] = {}  # for some parts, a layout for each number of mines

    def cover(self, wanted: set[int]) -> None:
        self.wanted = wanted
        self._turn_free_cells()
        for level in count():
            loose = self._by_walk(level)
            self._by_parts(level)
            if loose and any(len(part.cells) > _WHOLE * _GROWTH**level for part in self._parts):
                self._by_walk(level, windows=True)
            while self.wanted and level >= _LAST_RESORT:
                self._afresh(min(self.wanted))
            if not self.wanted:
                return

    def _room(self) -> range:
        """The changes in the mines of the parts that the free cells can make up for."""
        far = len(self._now) if self._marking.mines is None else 0
        return range(-len(self._free[0]) - far, len(self._free[1]) + far + 1)

    def _step(self, cells: list[int]) -> None:
        """Go on to the layout in which these cells of the parts have changed."""
        more = 0
        for cell in cells:
            self._now[cell] ^= 1
            more += 2 * self._now[cell] - 1
        moved = [self._free[more > 0].pop() for _ in range(0 if self._marking.mines is None else abs(more))]
        self._free[more <= 0].extend(moved)
        self._note(cells + moved)
        self._turn_free_cells()

    def _note(self, change: list[int]) -> None:
        self.changes += [change] * bool(change)
        self.wanted.difference_update(change)

    def _turn_free_cells(self) -> None:
        """Once they have a mine and a safe cell, each can change by trading places."""
        few, many = sorted(self._free, key=len)
        if self._marking.mines is None:
            self._note(self._unturned)
        elif self._unturned and few:
            for start in range(0, len(many), len(few)):
                size = min(len(few), len(many) - start)
                few[:size], many[start : start + size] = many[start : start + size], few[:size]
                self._note(few[:size] + many[start : start + size])
        else:
            return
        self._unturned = []

    def _by_walk(self, level: int, windows: bool = False) -> bool:
        """Returns whether the walk could keep to the total."""
        if not self.wanted:
            return True
        walk = WitnessWalk(self._frontier, len(self._now), 0, level, self._deadline.check)
        (layout := memoryview(walk.layout))[:] = self._now
        walk.read(self._frontier, self._bound)
        steps, most = _STEPS * _GROWTH**level, len(self.wanted)
        for _ in range(1 if windows else 3):
            while cells := [cell for cell in self.wanted if self._bound[cell]][:most]:
                self._deadline.check()
                room, before, wanted = self._room(), walk.mines, len(self.wanted)
                for cell in cells:
                    if layout[cell] == self._now[cell]:
                        walk.put([cell], bytes([1 - layout[cell]]), cell, min(steps, 1 << 20))
                    if windows and layout[cell] == self._now[cell]:
                        self._in_window(walk, cell, level)
                walk.total = before + max(room[0], min(walk.mines - before, room[-1]))
                if not walk.balance(len(layout), min(_PATIENCE, 10 * len(layout))):
                    return False
                self._step(_differences(layout, self._now))
                if (gain := wanted - len(self.wanted)) < _WORTH_MORE * min(len(cells), 100):
                    break
                most = 100 + 20 * gain
            steps, most = steps * _GROWTH, len(self.wanted)
        return True

    def _in_window(self, walk: WitnessWalk, cell: int, level: int) -> None:
        """First with the window's rim held as it is. Then with the rim free, for the walk to mend."""
        (cells, clues, _), rim, _ = self._components.window([cell], _WINDOW << level)
        literals = [v if walk.layout[at] else -v for v, at in enumerate(cells, start=1)]
        with closing(SatProblem(Part(cells, clues), self._options, self._deadline).search()) as search:
            for held in [literals[v - 1] for v in rim], []:
                search.prefer(literals)
                found = _found(search, -literals[cells.index(cell)], level, held)
                if found and walk.put(cells, found, cell, _STEPS * _GROWTH ** min(level + 2, 8)):
                    return

    def _by_parts(self, level: int) -> None:
        """A part may have as many mines as the free cells and the other parts are known to make up for."""
        parts = {i: part for i, part in enumerate(self._parts) if len(part.cells) <= _WHOLE * _GROWTH**level}
        cramped = self._marking.mines is not None and min(map(len, self._free)) < _AMPLE * _GROWTH**level
        if self.wanted and cramped and len(self._parts) + len(self._unturned) > 1:
            scarce = -1 if len(self._free[1]) <= len(self._free[0]) else 1
            for index in parts:
                for way in (scarce, -scarce)[: 1 + bool(level)]:
                    self._reach(index, way, level)
        start, room = {index: self._mines(index) for index in parts}, self._room()
        down = {index: start[index] - min(counts) for index, counts in self._counts.items()}
        up = {index: max(counts) - start[index] for index, counts in self._counts.items()}
        least, most = room[0] - sum(up.values()), room[-1] + sum(down.values())
        for index, part in parts.items():
            if not self.wanted.isdisjoint(part.cells):
                low, high = least + up.get(index, 0), most - down.get(index, 0)
                self._in_part(index, start[index] + low, start[index] + high, level)

    def _mines(self, index: int) -> int:
        return sum([self._now[cell] for cell in self._parts[index].cells])

    def _reach(self, index: int, way: int, level: int) -> None:
        """Look for a layout of a part with fewer mines than any so far, or with more."""
        part = self._parts[index]
        counts = self._counts.get(index) or {self._mines(index): bytes([self._now[at] for at in part.cells])}
        low, high = (0, min(counts) - 1) if way < 0 else (max(counts) + 1, len(part.cells))
        if low <= high:
            with closing(SatProblem(part, self._options, self._deadline).search(low, high)) as search:
                if found := _found(search, None, level):
                    self._counts[index] = counts | {found.count(1): found}
                    if self._unturned:  # the free cells have yet to turn
                        self._move(index, found)

    def _in_part(self, index: int, low: int, high: int, level: int) -> None:
        part, now = self._parts[index], self._now
        problem = SatProblem(part, self._options, self._deadline)
        with closing(problem.search(max(low, 0) or None, high if high < len(part.cells) else None)) as search:
            for variable, cell in enumerate(part.cells, start=1):
                if cell in self.wanted:
                    search.prefer(
                        [v if now[at] != (at in self.wanted) else -v for v, at in enumerate(part.cells, 1)]
                    )
                    if found := _found(search, -variable if now[cell] else variable, level):
                        self._move(index, found)

    def _move(self, index: int, layout: Layout) -> None:
        """Give a part this layout, if others can make up the total. Those that moved last are tried first."""
        room, moves = self._room(), {index: layout}
        more = layout.count(1) - (before := self._mines(index))
        for other in reversed(self._counts):
            if more in room:
                break
            if other != index:
                counts, base = self._counts[other], more - self._mines(other)
                best = min(counts, key=lambda n: max(room[0] - base - n, base + n - room[-1], 0))
                if abs(base + best) < abs(more) or base + best in room:
                    moves[other], more = counts[best], base + best
        if more not in room:
            return
        if layout.count(1) != before:
            old = bytes([self._now[at] for at in self._parts[index].cells])
            self._counts[index] = self._counts.pop(index, {}) | {before: old, layout.count(1): layout}
        cells = (zip(self._parts[each].cells, new, strict=True) for each, new in moves.items())
        self._step([cell for pairs in cells for cell, value in pairs if value != self._now[cell]])

    def _afresh(self, cell: int) -> None:
        supposed = self._marking.fork()
        supposed.marks[cell] = SAFE if cell in self.first else MINE
        mines = set(_some_layout(supposed, self._deadline))
        bound = places_marked(self._bound, b"H")
        self._step([at for at in bound if self._now[at] != (at in mines)])
        if cell in self.wanted:
            raise Unfinished("a layout that was found does not change its cell")


def _differences(one: memoryview, other: bytearray) -> list[int]:
    changed = int.from_bytes(one) ^ int.from_bytes(other)
    return places_marked(bytearray(changed.to_bytes(len(other))), b"\1")


def _found(search: SatSearch, literal: int | None, level: int, held: Sequence[int] = ()) -> Layout | None:
    layout = within_budget(search, literal, _CONFLICTS * _GROWTH ** (level + 1), held)
    return None if layout is GAVE_UP else layout


def _some_layout(marking: Marking, deadline: Deadline) -> list[int]:
    """All its mines. If the walk misses the total, the counter and the solver take turns."""
    marking, options = marking.fork(), resolve()
    (windows := Windows(marking, frontier := read_clues(marking, True), options, deadline)).find_layout()
    if windows.met:
        return places_marked(windows.layout, b"\1")
    for level in count():
        effort = Effort(_BOXES * _GROWTH**level, _PAIRS * _GROWTH**level)
        with lent(marking, options.memory_limit) as circuits:
            if circuits.count(marking.fork(), deadline.check, effort):
                weigh(circuits, None, deadline.check)
                return draw_layouts(circuits, None, 1, Random(0), deadline.check)[0]
        (part,) = parts_of(frontier, len(marking.marks))
        free, left = sorted(set(marking.places("H")).difference(part.cells)), marking.left()
        if len(part.cells) <= _WHOLE * _GROWTH**level:
            problem = SatProblem(part, options, deadline)
            with closing(problem.search(max(left - len(free), 0), left)) as search:
                if found := _found(search, None, level + 2):
                    return [*marking.places("FM"), *compress(part.cells, found), *free[: left - sum(found)]]
    raise AssertionError
