"""How well a board fits the rules, which is all the evidence that the judge of readings has.

A board is its rows in the fixed alphabet, joined by line breaks. To count around all cells at once, it
becomes one integer with a byte for each cell; the line breaks keep the ends of the rows apart.
"""

from functools import cache
from itertools import islice

GUESSED_ZERO = "o"
"""Stands for a symbol that is taken for the clue 0."""

_CLUES = {str(clue): clue for clue in range(9)} | {GUESSED_ZERO: 0}
_VALUES = bytes(_CLUES.get(chr(code), 0) for code in range(256))
_MOST_CLUES = 300  # Any part of the clues gives a lower bound on the conflicts of all.


@cache
def _ones(symbols: str) -> bytes:
    return bytes(chr(code) in symbols for code in range(256))


class Fit:
    r"""`faults` counts the clues that their own neighbours rule out, and twice each 0 by a covered cell.

    >>> Fit("01H\n01H").faults, Fit("03H\n01H").faults, Fit("0H").faults
    (0, 1, 2)
    """

    def __init__(self, board: str) -> None:
        self._board, self._data = board, board.encode()
        self._step = board.find("\n") + 1 or len(board) + 1
        self._clues = self._marked("".join(_CLUES))
        self._values = int.from_bytes(self._data.translate(_VALUES), "little")
        covered = self._around("HFM")
        short = self._exceeding(self._values, covered)
        touching = self._exceeding(covered, 0) & self._marked("0" + GUESSED_ZERO)
        self._wrong = short | touching | self._exceeding(self._around("FM"), self._values)
        self.faults = self._wrong.bit_count() + touching.bit_count()
        self.guess_touches = bool(touching and touching & self._marked(GUESSED_ZERO))

    def _marked(self, symbols: str) -> int:
        return int.from_bytes(self._data.translate(_ones(symbols)), "little")

    def _around(self, symbols: str) -> int:
        cells = self._marked(symbols)
        rows = cells + (cells << 8) + (cells >> 8)
        return rows + (rows << 8 * self._step) + (rows >> 8 * self._step)

    def _exceeding(self, these: int, those: int) -> int:
        """A 1 for each clue at which the first count is the greater. No count is above 9."""
        return ((these | self._clues << 7) - (those & self._clues * 15) - self._clues) >> 7 & self._clues

    def conflicts(self) -> int:
        """How many sets of the other clues, no two sharing one, cannot hold. Each needs a mistyped clue."""
        board, step, clues, found = self._board, self._step, {}, 0
        sound = (self._values & ~(self._wrong * 15)).to_bytes(len(board), "little")
        for at in islice((at for at, value in enumerate(sound) if value), _MOST_CLUES):
            near = (at + down + right for down in (-step, 0, step) for right in (-1, 0, 1))
            clues[at] = sound[at], [cell for cell in near if 0 <= cell < len(board) and board[cell] in "HFM"]
        while conflict := _conflict(clues):
            clues, found = {at: clue for at, clue in clues.items() if at not in conflict}, found + 1
        return found


def _conflict(clues: dict[int, tuple[int, list[int]]]) -> set[int]:
    """Settle cells by single clues until one cannot be met. Returns the clues that led there."""
    known: dict[int, tuple[bool, set[int]]] = {}
    settled = -1
    while settled < (settled := len(known)):
        for at, (count, cells) in clues.items():
            free = [cell for cell in cells if cell not in known]
            left = count - sum(known[cell][0] for cell in cells if cell in known)
            if not 0 < left < len(free) and (free or left):
                reason = {at}.union(*(known[cell][1] for cell in cells if cell in known))
                if not 0 <= left <= len(free):
                    return reason
                known |= dict.fromkeys(free, (left > 0, reason))
    return set()
