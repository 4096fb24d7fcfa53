"""What a board needs: it is played by the easiest step that there is, again and again.

Opening cells never takes a step away. So where no easy step is left, no other order of play would have left
one, and the harder step is necessary.
"""

from dataclasses import dataclass
from functools import lru_cache

from gridproof.core.explaining.clues import Clue, two_clue_rule
from gridproof.core.explaining.steps import facts_of
from gridproof.core.jobs.explanation import easiest_step
from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.marking import MINE
from gridproof.core.proving.options import resolve
from gridproof.core.rules import connected
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.support.deadlines import Deadline
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, block
from gridproof.support.rectangles_kernel import places_marked


@dataclass(frozen=True)
class Rating:
    """What it takes to clear a board from its first click."""

    clues: int
    """The most clues in a step that is necessary and does not use the total. Above 3, fewer may do."""
    total: bool
    """Whether some step needs the total of mines."""
    guess: bool
    """Whether proof stalls somewhere."""

    @property
    def difficulty(self) -> str | None:
        """None for a board that needs a guess."""
        if self.guess:
            return None
        return "hard" if self.clues > 2 or self.total else "medium" if self.clues == 2 else "easy"


def rate(deal: Deal, *, time_limit: float | None = None) -> Rating:
    """Raises `Unfinished` past the limit. Without a `start`, the first click is the first safe cell.

    >>> rate(Deal(2, 3, frozenset({(0, 2)}), (0, 0)))
    Rating(clues=1, total=False, guess=True)
    """
    if not isinstance(deal, Deal):
        raise BoardError(f"rate takes a Deal, not {type(deal).__name__}; see generate and load_deal")
    resolve(time_limit=time_limit)  # a wrong one is refused at once
    return Climb(deal, Deadline(time_limit)).rating()


@lru_cache(maxsize=2)
def _neighbours(height: int, width: int) -> list[frozenset[int]]:
    cells = (divmod(at, width) for at in range(height * width))
    return [
        frozenset(r * width + c for r, c in block(cell, height, width) if (r, c) != cell) for cell in cells
    ]


class Climb(Minefield):
    """A game by proof that knows which kind of step it takes. Cells are numbered in reading order."""

    def __init__(self, deal: Deal, deadline: Deadline) -> None:
        super().__init__(deal)
        self._deadline, self._near = deadline, _neighbours(deal.height, deal.width)
        self._mines = {row * deal.width + column for row, column in deal.mines}
        self._places = places_marked(self.board.marks, b"H")
        self._unknown = set(range(len(self._places)))
        self._cells: dict[int, set[int]] = {}  # by clue: its unknown neighbours, if it has any
        self._changed: list[int] = []
        self._unpaired: set[int] = set()
        self._most = self._pending = 0
        self.settle(deal._first)

    def clears(self, most: int) -> bool:
        """Go on by steps of one clue, or of up to two. Whether that opens every safe cell."""
        while self.left:
            if self._changed:
                self._by_one(self._changed.pop())
            elif not (most > 1 and self._by_two()):
                return False
        return True

    def rating(self) -> Rating:
        total = guess = False
        while not self.clears(2):
            verdicts = Inquiry(self.noted, resolve(), self._deadline).verdicts()
            verdicts._require_all()
            if not verdicts.safe:
                guess, self._pending = True, 0
                self.settle(self.lucky_guesses()[0])
                continue
            step = easiest_step(verdicts, self._deadline)
            total |= step.uses_count
            self._pending = min(self._pending, 1) if step.uses_count else max(self._pending, len(step.clues))
            for cell in facts_of(step):
                self.settle(cell)
        return Rating(self._most, total, guess)

    def undecided_groups(self) -> list[list[Cell]]:
        """The unknown cells next to clues, in groups that share no clue."""
        scopes = list(self._cells.values())
        groups = (set().union(*(scopes[at] for at in group)) for group in connected(scopes))
        return [[divmod(at, self.deal.width) for at in sorted(group)] for group in groups]

    def lucky_guesses(self) -> list[Cell]:
        """The safe cells next to a clue or, if there are none, all that are closed. In reading order."""
        safe = set().union(*self._cells.values()) - self._mines or self._unknown - self._mines
        return [divmod(at, self.deal.width) for at in sorted(safe)]

    def settle(self, cell: Cell) -> None:
        """Open a safe cell, or note a mine."""
        self._settle(cell[0] * self.deal.width + cell[1])

    def _settle(self, at: int) -> None:
        """A step that finds only mines counts once a safe cell has followed it."""
        if at not in self._unknown:
            return
        self._unknown.remove(at)
        for clue in self._near[at] & self._cells.keys():
            self._cells[clue].remove(at)
            self._changed.append(clue)
        place = self._places[at]
        if at in self._mines:
            self.board.marks[place] = MINE
        else:
            self.uncover([place])
            self._most = max(self._most, self._pending)
            self._cells[at] = {each for each in self._near[at] if each in self._unknown}
            self._changed.append(at)

    def _by_one(self, at: int) -> None:
        cells = self._cells.get(at)
        if cells and 0 < len(cells & self._mines) < len(cells):
            self._unpaired.add(at)
        elif cells is not None:
            self._pending = max(self._pending, 1 if cells else 0)
            for cell in list(cells):
                self._settle(cell)
            del self._cells[at]

    def _by_two(self) -> bool:
        def clue(at: int) -> Clue:
            need = len(self._cells[at] & self._mines)
            return Clue(at, frozenset(self._cells[at]), need, need, 0)

        self._deadline.check()
        for at in sorted(self._unpaired & self._cells.keys()):
            one = clue(at)
            for other in map(
                clue, set().union(*(self._near[cell] for cell in one.cells)) & self._cells.keys()
            ):
                if facts := two_clue_rule(one, other) or two_clue_rule(other, one):
                    self._pending = max(self._pending, 2)
                    for cell in facts:
                        self._settle(cell)
                    return True
            self._unpaired.remove(at)
        return False
