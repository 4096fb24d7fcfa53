"""Many games of one size, as arrays. It needs no Gymnasium."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridproof.learning.games_kernel import Fields
from gridproof.minesweeper.labelling import Labelling, Labels
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.generating import generate
from gridproof.minesweeper.playing.terms import RULES, rule_for
from gridproof.support.errors import OptionError, check_choice


class Games:
    """The mines of a game are dealt at its first click. A lost game shows the board as it was before."""

    def __init__(self, count: int, size: Size, rule: str | None, no_guess: bool = False) -> None:
        self.size, self._rule, self._no_guess = size, rule_for(rule, no_guess), no_guess
        check_choice("rule", self._rule, RULES)
        width, height, mines = size
        self.safe_cells = width * height - mines
        if self._rule == "modern" and self.safe_cells < min(width, 3) * min(height, 3):
            raise OptionError(f"{size} has no room for a zero wherever the first click may be")
        self.boards = np.full((count, height, width), -1, np.int8)
        self.layouts = np.zeros((count, height * width), np.int8)
        self.left = np.full(count, self.safe_cells)
        """How many safe cells are still closed."""
        self._keys, self._totals = np.zeros(count, np.longlong), np.full(count, mines, np.intc)

    def restart(self, games: NDArray[np.intp], keys: Sequence[int] | NDArray[np.int64]) -> None:
        """A key is below 2**63. With the first click, it decides the deal."""
        self.boards[games], self.layouts[games] = -1, 0
        self.left[games], self._keys[games] = self.safe_cells, keys

    def click(self, cells: NDArray[np.longlong]) -> NDArray[np.longlong]:
        """How many cells open in each game, or -1 for a mine. A cell must be on the board, or -1 for none."""
        (width, height, mines), opened = self.size, np.empty_like(cells)
        fields = Fields(self.boards.ravel().data, self.layouts.ravel().data, self._keys.data, height, width)
        new = ((self.left == self.safe_cells) & (cells >= 0)).nonzero()[0]
        if self._no_guess:
            for game in new:
                first, seed = divmod(int(cells[game]), width), int(self._keys[game])
                deal = generate(str(self.size), seed=seed, rule=self._rule, first=first, no_guess=True)
                self.layouts[game] = 0  # a deal of another game may have failed, and the click be tried again
                self.layouts[game, [row * width + column for row, column in deal.mines]] = 1
        elif len(new):
            fields.deal(new.astype(np.longlong).data, cells.data, mines, self._rule == "modern")
        fields.click(cells.data, opened.data)
        self.left -= np.maximum(opened, 0)
        return opened

    def labels(self, labelling: Labelling, games: NDArray[np.intp]) -> Labels:
        """They come from what a player sees."""
        return labelling(self.boards[games], self._totals[games])
