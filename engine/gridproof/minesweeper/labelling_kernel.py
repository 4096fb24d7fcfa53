# mypy: allow-untyped-decorators, no-warn-return-any
"""Take a board from its cells to its counts in one go, without Python and so without the GIL.

A label is read off a count: a cell is safe if no layout has a mine there. The counting kernels keep it exact
whether a count is zero. A board that takes more than the ordinary is handed back to the caller.
"""

from collections.abc import Callable
from typing import TypeAlias

import cython

from gridproof.core.counting.circuits_kernel import Counter
from gridproof.core.rules_kernel import GIVEN_MINE, MINE, SAFE, UNKNOWN, Bytes, Ints
from gridproof.minesweeper.board import MOST_NUMBERS, padding
from gridproof.minesweeper.sheet_kernel import mark_plain_mines, pack_clues
from gridproof.support.kernels import zeros

Codes: TypeAlias = cython.typedef(cython.schar[::1])  # type: ignore[valid-type]
Singles: TypeAlias = cython.typedef(cython.float[::1])  # type: ignore[valid-type]

OK = cython.declare(cython.int, 0)
HANDED_BACK = cython.declare(cython.int, 1)
INCONSISTENT = cython.declare(cython.int, 2)
ERROR = cython.declare(cython.int, 3)

IS_SAFE = cython.declare(cython.schar, 0)
IS_MINE = cython.declare(cython.schar, 1)
UNDECIDED = cython.declare(cython.schar, 2)
UNRESOLVED = cython.declare(cython.schar, 3)
OPEN = cython.declare(cython.schar, -1)

BLANK = cython.declare(cython.uchar, 32)
NAN = cython.declare(cython.float, float("nan"))
LEAST_CHANCE = cython.declare(cython.double, 2.0**-126)  # these two are the nearest to 0 and 1 in 32 bits
GREATEST_CHANCE = cython.declare(cython.double, 1 - 2.0**-24)

# A sweep may be wider here than in `Circuits`, since a careful plan would mean handing the board back.
MOST_BOXES = cython.declare(cython.int, 120)
WIDEST = cython.declare(cython.int, 16)
MOST_STEPS = cython.declare(cython.longlong, 50_000)


@cython.final
@cython.cclass
class Labeller:
    """A sheet and a counter for one thread, with room for so many places and bytes of circuits."""

    room = cython.declare(cython.Py_ssize_t, visibility="readonly")
    counter = cython.declare(Counter, visibility="readonly")
    unknown = cython.declare(cython.int, visibility="readonly")  # the cells that `count` was given as hidden
    block: Bytes  # the next three are parts of it
    marks: Bytes
    wanted: Bytes
    sums: Bytes
    places: Ints
    numbers: Ints
    verdict_of: Codes  # by mark
    chance_of: Singles
    height: cython.Py_ssize_t
    width: cython.Py_ssize_t
    start: cython.Py_ssize_t
    stride: cython.Py_ssize_t

    def __init__(self, room: int, size: int) -> None:
        self.room, self.height, self.width = room, 0, 0
        self.counter = Counter(room, MOST_NUMBERS * room)
        self.counter.reserve(size)
        self.block, self.places = zeros("B", 3 * room), zeros("i", room)
        self.numbers = zeros("i", MOST_NUMBERS * room)
        self.verdict_of, self.chance_of = zeros("b", 256), zeros("f", 256)
        mark: cython.int
        for mark in range(256):
            self.verdict_of[mark], self.chance_of[mark] = OPEN if mark else UNRESOLVED, NAN

    def shape(self, height: cython.Py_ssize_t, width: cython.Py_ssize_t) -> bool:
        """Get ready for boards of this size, if there is room for them."""
        if (height, width) != (self.height, self.width):
            start, stride = padding(width)
            size: cython.Py_ssize_t = 2 * start + height * stride - (stride - width)
            if size > self.room:
                return False
            self.height, self.width, self.start, self.stride = height, width, start, stride
            self.marks = self.block[:size]
            self.wanted = self.block[size : 2 * size]
            self.sums = self.block[2 * size : 3 * size]
            at: cython.Py_ssize_t
            for at in range(3 * size):
                self.block[at] = BLANK * (at < size)
        return True

    def label(
        self,
        cells: Bytes,
        totals: Ints,
        verdicts: Codes,
        chances: Singles,
        status: Bytes,
        stop: Bytes,
        check: Callable[[], object],
    ) -> None:
        """Label the boards in `cells` until `stop[0]` is set. A cell of 0 is invalid, as is a total below 0.

        There is a total for each board, or for none.
        """
        size: cython.Py_ssize_t = self.height * self.width
        board: cython.Py_ssize_t
        with cython.nogil:
            for board in range(len(status)):
                if stop[0]:
                    break
                mines: cython.int = totals[board] if len(totals) else -1
                outcome: cython.int = ERROR
                if self._take(cells, board * size) and (mines >= 0 or not len(totals)):
                    outcome = self._count(check)
                if outcome == OK and mines < 0:
                    self.counter.share_evenly(check)
                elif outcome == OK and not self.counter.share_total(mines, check):
                    outcome = HANDED_BACK
                status[board] = outcome
                self._write(verdicts, chances, board * size, outcome == OK, mines >= 0)

    def count(self, rows: tuple[str, ...], mark_of: bytes, check: Callable[[], object]) -> bool:
        """Count one position, whose rows must be valid. False if it is not ordinary, or not consistent."""
        marks: Bytes = self.marks
        unknown: cython.int = 0
        row: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for row in range(self.height):
            text: bytes = rows[row].encode("ascii")
            place: cython.Py_ssize_t = self.start + row * self.stride
            for at in range(self.width):
                given: cython.uchar = text[at]
                mark: cython.uchar = mark_of[given]
                marks[place + at] = mark
                unknown += mark == UNKNOWN
        self.unknown = unknown
        return self._count(check) == OK

    def rows(self, table: bytes) -> tuple[str, ...]:
        """The marks as rows, translated by the table."""
        marks: Bytes = self.marks
        result: bytearray = bytearray(len(marks))
        translated: Bytes = result
        at: cython.Py_ssize_t
        for at in range(len(marks)):
            translated[at] = table[marks[at]]
        text: str = result.decode("ascii")
        return tuple(
            [text[at : at + self.width] for at in range(self.start, len(marks) - self.start, self.stride)]
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _take(self, cells: Bytes, first: cython.Py_ssize_t) -> cython.bint:
        """Put a board on the sheet, and say whether its cells are valid."""
        marks: Bytes = self.marks
        width: cython.Py_ssize_t = self.width
        row: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for row in range(self.height):
            place: cython.Py_ssize_t = self.start + row * self.stride
            for at in range(width):
                marks[place + at] = cells[first + row * width + at]
        least: cython.uchar = 1
        for at in range(len(marks)):
            least = min(least, marks[at])
        return least

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _count(self, check: Callable[[], object]) -> cython.int:
        """Apply the rules, and count each component by its mines."""
        clues: cython.Py_ssize_t = mark_plain_mines(
            self.marks, self.stride, self.wanted, self.sums, self.places
        )
        end: cython.Py_ssize_t = pack_clues(self.marks, self.stride, self.places, clues, self.numbers)
        self.counter.frontier.read(self.marks, self.numbers[:end])
        self.counter.frontier.presolve()
        if self.counter.frontier.clash >= 0:
            return INCONSISTENT
        self.counter.tables.nodes = 0
        self.counter.start()
        while self.counter.counted < self.counter.components:
            if not self.counter.sweep(MOST_BOXES, WIDEST, MOST_STEPS, check):
                return INCONSISTENT if self.counter.impossible else HANDED_BACK
        return OK

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _write(
        self,
        verdicts: Codes,
        chances: Singles,
        first: cython.Py_ssize_t,
        counted: cython.bint,
        weighed: cython.bint,
    ) -> cython.void:
        """Without a count, each cell that is not open is unresolved."""
        self._choose(SAFE, 0 if counted else NAN, weighed)
        self._choose(MINE, 1 if counted else NAN, weighed)
        self._choose(GIVEN_MINE, 1 if counted else NAN, weighed)
        self._choose(
            UNKNOWN, (self.counter.totals.free_chance if weighed else 0.5) if counted else NAN, weighed
        )
        marks: Bytes = self.marks
        verdict_of: Codes = self.verdict_of
        chance_of: Singles = self.chance_of
        width: cython.Py_ssize_t = self.width
        row: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for row in range(self.height):
            place: cython.Py_ssize_t = self.start + row * self.stride
            for at in range(width):
                mark: cython.uchar = marks[place + at]
                verdicts[first + row * width + at] = verdict_of[mark]
                chances[first + row * width + at] = chance_of[mark]
        box: cython.int
        for box in range(self.counter.boxes.boxes if counted else 0):
            self._choose(UNKNOWN, self.counter.boxes.chance[box], weighed)
            for at in range(self.counter.boxes.first_cell[box], self.counter.boxes.first_cell[box + 1]):
                cell: cython.uint = self.counter.boxes.cells[at] - self.start
                place = first + cell - cell // cython.cast(cython.uint, self.stride) * (self.stride - width)
                verdicts[place], chances[place] = verdict_of[UNKNOWN], chance_of[UNKNOWN]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _choose(self, mark: cython.uchar, chance: cython.double, weighed: cython.bint) -> cython.void:
        """Set what a mark is written as, given its chance, which is NaN if there is none."""
        if 0 < chance < 1:
            self.verdict_of[mark] = UNDECIDED
            self.chance_of[mark] = min(max(chance, LEAST_CHANCE), GREATEST_CHANCE) if weighed else NAN
        else:
            self.verdict_of[mark] = IS_SAFE if chance == 0 else IS_MINE if chance == 1 else UNRESOLVED
            self.chance_of[mark] = chance
