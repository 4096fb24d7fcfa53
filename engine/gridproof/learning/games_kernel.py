# mypy: allow-untyped-decorators, no-warn-return-any
"""One click in each of many games. The rules are those of `Minefield`, on boards as `label` takes them."""

from typing import TypeAlias

import cython

from gridproof.support.kernels import zeros

Cells: TypeAlias = cython.typedef(cython.schar[::1])  # type: ignore[valid-type]
Numbers: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[valid-type]

# SplitMix64, by Steele, Lea and Flood. The mask is for Python's integers, which do not wrap.
MASK = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
STEP = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
FIRST_MIX = cython.declare(cython.ulonglong, 0xBF58476D1CE4E5B9)
SECOND_MIX = cython.declare(cython.ulonglong, 0x94D049BB133111EB)


@cython.final
@cython.cclass
class Fields:
    """The boards and the layouts of all games, one after another, and a key for each to be dealt from."""

    boards: Cells
    layouts: Cells
    keys: Numbers
    pending: Numbers
    height: cython.int
    width: cython.int

    def __init__(self, boards: Cells, layouts: Cells, keys: Numbers, height: int, width: int) -> None:
        self.boards, self.layouts, self.keys = boards, layouts, keys
        self.height, self.width, self.pending = height, width, zeros("q", height * width)

    def deal(self, games: Numbers, clicks: Numbers, mines: cython.int, reach: cython.int) -> None:
        """Put mines on empty layouts, uniformly, but none within `reach` of the click. They must fit."""
        width: cython.int = self.width
        size: cython.ulonglong = self.height * width
        index: cython.Py_ssize_t
        for index in range(len(games)):
            game: cython.Py_ssize_t = games[index]
            row: cython.int = clicks[game] // width
            column: cython.int = clicks[game] % width
            state: cython.ulonglong = self.keys[game]
            left: cython.int = mines
            while left:
                state = (state + STEP) & MASK
                bits: cython.ulonglong = ((state ^ (state >> 30)) * FIRST_MIX) & MASK
                bits = ((bits ^ (bits >> 27)) * SECOND_MIX) & MASK
                cell: cython.int = ((bits >> 24) * size) >> 40
                spared: cython.bint = (
                    abs(cell // width - row) <= reach and abs(cell % width - column) <= reach
                )
                if not (spared or self.layouts[game * size + cell]):
                    self.layouts[game * size + cell] = 1
                    left -= 1

    def click(self, clicks: Numbers, opened: Numbers) -> None:
        """Note how many cells each click opens, or -1 for a mine. A click below 0 is none."""
        game: cython.Py_ssize_t
        for game in range(len(clicks)):
            first: cython.Py_ssize_t = game * self.height * self.width
            if clicks[game] < 0 or self.boards[first + clicks[game]] >= 0:
                opened[game] = 0
            else:
                opened[game] = -1 if self.layouts[first + clicks[game]] else self._open(first, clicks[game])

    @cython.cfunc
    def _open(self, first: cython.Py_ssize_t, start: cython.int) -> cython.int:
        """Open a safe cell, and the neighbours of each zero. A cell shows 0 while it waits for its number."""
        width: cython.int = self.width
        done: cython.int = 0
        end: cython.int = 1
        row: cython.int
        column: cython.int
        self.pending[0] = start
        while done < end:
            cell: cython.int = self.pending[done]
            top: cython.int = max(cell // width - 1, 0)
            bottom: cython.int = min(cell // width + 2, self.height)
            left: cython.int = max(cell % width - 1, 0)
            right: cython.int = min(cell % width + 2, width)
            number: cython.int = 0
            for row in range(top, bottom):
                for column in range(left, right):
                    number += self.layouts[first + row * width + column]
            self.boards[first + cell] = number
            for row in range(top, top if number else bottom):
                for column in range(left, right):
                    if self.boards[first + row * width + column] < 0:
                        self.boards[first + row * width + column] = 0
                        self.pending[end] = row * width + column
                        end += 1
            done += 1
        return done
