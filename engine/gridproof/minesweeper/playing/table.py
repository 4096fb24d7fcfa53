"""A game in progress on the player's side: what is open and what is proved, updated move by move."""

from collections.abc import Callable

from gridproof.core.marking import SAFE, UNKNOWN
from gridproof.core.proving.part import parts_of
from gridproof.core.proving.prover import proved_in_full
from gridproof.core.rules import read_clues
from gridproof.core.rules_kernel import Frontier
from gridproof.minesweeper.board import MOST_NUMBERS
from gridproof.minesweeper.playing.advice import SHOWN, Advice, advice_for
from gridproof.minesweeper.playing.guessing import choose
from gridproof.minesweeper.playing.moves import advise
from gridproof.minesweeper.playing.players import Player, own_guess
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.scout_kernel import blank_spent_clues
from gridproof.minesweeper.playing.strategies import Strategy
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sheet import Sheet
from gridproof.minesweeper.sheet_kernel import constraints_of
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof.support.rectangles import Cell

_AS_SEEN = bytes.maketrans(b"MS", b"HH")


class Table:
    """It learns of the board only through `show`, which opens a cell and gives its number.

    A position that cannot be proved within the time limit raises `Unfinished`.
    """

    def __init__(
        self, blank: Sheet, scout: Scout, show: Callable[[Cell], int], time_limit: float | None
    ) -> None:
        self.sheet, self._scout, self._show, self._time_limit = blank, scout, show, time_limit
        self._frontier = read_clues(blank, False, Frontier(len(blank.marks), MOST_NUMBERS * len(blank.marks)))
        self._counted: tuple[Sheet, float] | None = None

    @property
    def position(self) -> Position:
        """What is open, without what is proved."""
        return Position(self.sheet.rows(_AS_SEEN), self.sheet.mines)

    @property
    def cleared(self) -> bool:
        return b"H" not in self.sheet.marks and b"S" not in self.sheet.marks

    def open(self, *cells: Cell, spread: bool = False) -> None:
        """The cells must be safe. With `spread`, a zero opens its neighbours."""
        self._open(list(map(self.sheet.index, cells)), spread)

    def proved_safe(self) -> list[Cell]:
        """Safe cells that are not open yet: by the local rules or, where they stall, by counting."""
        return list(map(self.sheet.cell, self._safe()))

    def advance(self) -> None:
        """Open cells for as long as any can be proved safe."""
        while safe := self._safe():
            self._open(safe, spread=False)

    def guess(self, player: Player) -> Cell:
        """This and the next two are for when nothing is safe, and the board is not cleared."""
        if self._counted is None or not isinstance(player, Strategy):
            return self.advise(player).moves[0]
        return self.sheet.cell(choose(self._scout, *self._counted, player).at)

    def advise(self, player: Player) -> Advice:
        if not isinstance(player, Strategy):
            cell = own_guess(player, self.position, set(map(self.sheet.cell, self.sheet.places("H"))))
            return Advice((cell,), f"Guess {cell}.")
        if self._counted is None:
            return advise(self.position, strategy=player, time_limit=self._time_limit)
        return advice_for(self._scout, *self._counted, player, SHOWN)

    def undecided_groups(self) -> list[list[Cell]]:
        """The undecided cells next to clues, in groups that share no clue."""
        return [list(map(self.sheet.cell, part.cells)) for part in parts_of(self._frontier)]

    def _open(self, places: list[int], spread: bool) -> None:
        sheet = self.sheet
        while places:
            self._frontier.settle(places, list(range(1, len(places) + 1)))
            opened = sheet.open(places, self._show)
            self._frontier.add(constraints_of(sheet.marks, sheet.stride, opened))
            places = sheet.around_zeros(opened) if spread else []

    def _safe(self) -> list[int]:
        while True:
            self._frontier.presolve()
            if (safe := self.sheet.places("S")) or not self._prove():
                return safe

    def _prove(self) -> bool:
        """Whether a count settles more cells."""
        if b"H" not in self.sheet.marks:
            return False
        copy, self._counted = self.sheet.fork(), None
        blank_spent_clues(copy.marks, copy.stride)
        copy.read_clues()
        try:
            weighed = self._scout.count(copy)
        except Unfinished:
            proved_in_full(copy, Deadline(self._time_limit))
        else:
            assert weighed is not None
            self._counted = copy, weighed.log_layouts
        if copy.unknown() == self.sheet.unknown():
            return False
        places = [at for at in copy.places("SM") if self.sheet.marks[at] == UNKNOWN]
        literals = [
            number if copy.marks[at] == SAFE else -number for number, at in enumerate(places, start=1)
        ]
        self._frontier.settle(places, literals)
        return True
