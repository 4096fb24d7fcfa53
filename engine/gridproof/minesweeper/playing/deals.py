"""Boards with their mines: sizes, rules and seeded deals."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from random import Random
from typing import NamedTuple

from gridproof.minesweeper.board import Board
from gridproof.minesweeper.playing.terms import RULES
from gridproof.minesweeper.position import Position
from gridproof.support.english import counted
from gridproof.support.errors import BoardError, OptionError, check_choice
from gridproof.support.limits import check_size
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell, block, checked_cell

PRESETS = {"beginner": "9x9x10", "intermediate": "16x16x40", "expert": "30x16x99"}
MINE = 9

# A sum below the digits is in the margin, and one above them is on a mine.
_OF_SUMS = b" " * ord("0") + b"012345678".ljust(256 - ord("0"), b"*")


class Size(NamedTuple):
    width: int
    height: int
    mines: int

    @classmethod
    def parse(cls, text: str) -> "Size":
        """
        >>> Size.parse("expert")
        Size(width=30, height=16, mines=99)
        """
        words = PRESETS.get(str(text), str(text)).strip().lower()
        match = re.fullmatch(r"(\d{1,9})x(\d{1,9})[x/](\d{1,9})", words)
        if not match:
            raise OptionError(
                f"a board is WIDTHxHEIGHTxMINES, like 30x16x99, or {', '.join(PRESETS)}; not {text!r}"
            )
        size = cls(*map(int, match.groups()))
        try:
            check_size(size.height, size.width)
        except BoardError as error:
            raise OptionError(str(error)) from None
        if size.mines >= size.width * size.height:
            raise OptionError(f"{size} leaves no cell for the first click")
        return size

    def __str__(self) -> str:
        return f"{self.width}x{self.height}x{self.mines}"

    def blank(self) -> Position:
        return Position(["H" * self.width] * self.height, self.mines)

    def first_click(self, rule: str) -> Cell:
        """A corner; or, where a zero is promised, a little way in: further on a board the size of expert."""
        inset = 0 if rule == "classic" else 3 if self.width * self.height >= 480 else 2
        return min(inset, (self.height - 1) // 2), min(inset, (self.width - 1) // 2)


@dataclass(frozen=True)
class Deal(Drawable):
    """Where the mines of a game are. `start` is its first click, if it prescribes one."""

    height: int
    width: int
    mines: frozenset[Cell]
    start: Cell | None = None

    def __post_init__(self) -> None:
        check_size(self.height, self.width)
        if not all(0 <= row < self.height and 0 <= column < self.width for row, column in self.mines):
            raise BoardError("a mine lies outside the board")
        if len(self.mines) >= self.height * self.width:
            raise BoardError("the board has no safe cell")
        if self.start is not None and checked_cell(self.start, self.height, self.width) in self.mines:
            raise BoardError(f"the first click, {self.start}, is on a mine")

    @property
    def size(self) -> Size:
        return Size(self.width, self.height, len(self.mines))

    @property
    def _first(self) -> Cell:
        """The `start`, or else the first safe cell in reading order."""
        cells = product(range(self.height), range(self.width))
        return self.start or next(cell for cell in cells if cell not in self.mines)

    @cached_property
    def _solution(self) -> Board:
        """Each cell's number, or `*`. The sums are done on all cells at once, as the bytes of one integer."""
        board = Board(["0" * self.width] * self.height, len(self.mines))
        places = bytearray(len(board.marks))
        for cell in self.mines:
            places[board.index(cell)] = 1
        mined, row = int.from_bytes(places), 8 * board.stride
        across = mined + (mined << 8) + (mined >> 8)
        sums = int.from_bytes(board.marks) + across + (across << row) + (across >> row) + 16 * mined
        board.marks[:] = sums.to_bytes(len(places)).translate(_OF_SUMS)
        return board

    def number(self, cell: Cell) -> int:
        """What the cell shows, or `MINE`. Raises `BoardError` if it is not on the board."""
        mark = self._solution[checked_cell(cell, self.height, self.width)]
        return MINE if mark == "*" else int(mark)


def dealt(size: Size, rule: str, first: Cell, random: Random) -> Deal:
    """Uniform among the layouts that the rule allows for this first click."""
    check_choice("rule", rule, RULES)
    cells = size.width * size.height
    spared = [first] if rule == "classic" else block(first, size.height, size.width)
    if size.mines > cells - len(spared):
        raise OptionError(
            f"{size} has no room for a zero at {first}, which needs {counted(len(spared), 'safe cell')}"
        )
    # The start of a random order of all cells, so that another first click gets nearly the same deal.
    order = (divmod(index, size.width) for index in random.sample(range(cells), size.mines + len(spared)))
    mines = [cell for cell in order if cell not in spared][: size.mines]
    return Deal(size.height, size.width, frozenset(mines), first)
