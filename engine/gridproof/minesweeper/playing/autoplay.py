"""A game that the engine plays: what is proved is kept beside what is open, and updated move by move."""

import weakref

from gridproof.core.counting.cache import Pool
from gridproof.core.marking import SAFE, UNKNOWN
from gridproof.core.proving.part import parts_of
from gridproof.core.proving.prover import proved_in_full
from gridproof.core.rules import read_clues
from gridproof.core.rules_kernel import Frontier
from gridproof.minesweeper.board import MOST_NUMBERS
from gridproof.minesweeper.playing.advice import SHOWN, Advice, advice_for
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.guessing import choose
from gridproof.minesweeper.playing.minefield import Ending, Minefield
from gridproof.minesweeper.playing.moves import advise
from gridproof.minesweeper.playing.players import Player, own_guess
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.scout_kernel import blank_spent_clues
from gridproof.minesweeper.playing.strategies import Strategy
from gridproof.minesweeper.sheet import Sheet
from gridproof.minesweeper.sheet_kernel import constraints_of
from gridproof.support.deadlines import Deadline, Unfinished
from gridproof.support.rectangles import Cell

_SCOUTS = Pool[Scout]()  # making one costs more than a game


class Autoplay(Minefield):
    """Its board is a `sheet`. Proofs and guesses get that alone, so they never see the mines.

    A position that cannot be proved within the time limit raises `Unfinished`.
    """

    def __init__(self, deal: Deal, time_limit: float | None = None) -> None:
        self.sheet, self._time_limit = deal.size.blank()._marking(), time_limit
        super().__init__(deal, self.sheet)
        places = len(self.sheet.marks)
        self._scout = _SCOUTS.take(lambda kept: kept.circuits.cells == places, lambda: Scout(self.sheet))
        weakref.finalize(self, _SCOUTS.give_back, self._scout).atexit = False
        self._frontier = read_clues(self.sheet, False, Frontier(places, MOST_NUMBERS * places))
        self._counted: tuple[Sheet, float] | None = None

    def uncover(self, places: list[int]) -> list[int]:
        self._frontier.settle(places, list(range(1, len(places) + 1)))  # as safe, or else the game is over
        opened = super().uncover(places)
        self._frontier.add(constraints_of(self.sheet.marks, self.sheet.stride, opened))
        return opened

    def proved_safe(self) -> list[Cell]:
        """Safe cells that are not open yet: by the local rules or, where they stall, by counting."""
        return list(map(self.sheet.cell, self._safe()))

    def advance(self, *cells: Cell) -> Ending:
        """Open these cells, and then others for as long as any can be proved safe. Returns the result."""
        self.uncover(list(map(self.sheet.index, cells)))
        while safe := self._safe():
            self.uncover(safe)
        return self.result

    def guess(self, player: Player) -> Cell:
        """This and the next two are for when nothing is safe, and the game goes on."""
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

    def _safe(self) -> list[int]:
        while not self.result:
            self._frontier.presolve()
            if (safe := self.sheet.places("S")) or not self._prove():
                return safe
        return []

    def _prove(self) -> bool:
        """Whether a count settles more cells."""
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
