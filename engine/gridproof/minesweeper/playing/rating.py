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
from gridproof.core.proving.options import resolve
from gridproof.core.rules import connected
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Deadline
from gridproof.support.errors import BoardError
from gridproof.support.rectangles import Cell, block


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


class Climb:
    """A game by proof that knows which kind of step it takes. Cells are numbered in reading order."""

    def __init__(self, deal: Deal, deadline: Deadline) -> None:
        self._deal, self._deadline, self._near = deal, deadline, _neighbours(deal.height, deal.width)
        self._mines = {row * deal.width + column for row, column in deal.mines}
        self._marks = ["H"] * (deal.height * deal.width)
        self._left = len(self._marks) - len(self._mines)
        self._cells: dict[int, set[int]] = {}  # by clue: its unknown neighbours, if it has any
        self._changed: list[int] = []
        self._unpaired: set[int] = set()
        self._most = self._pending = 0
        self._settle(deal.start[0] * deal.width + deal.start[1] if deal.start else self._safe_cell())

    def clears(self, most: int) -> bool:
        """Go on by steps of one clue, or of up to two. Whether that opens every safe cell."""
        while self._left:
            if self._changed:
                self._by_one(self._changed.pop())
            elif not (most > 1 and self._by_two()):
                return False
        return True

    def rating(self) -> Rating:
        total = guess = False
        width = self._deal.width
        while not self.clears(2):
            rows = ["".join(self._marks[at : at + width]) for at in range(0, len(self._marks), width)]
            verdicts = Inquiry(Position(rows, len(self._mines)), resolve(), self._deadline).verdicts()
            verdicts._require_all()
            if not verdicts.safe:
                guess, self._pending = True, 0
                self._settle(self._safe_cell())
                continue
            step = easiest_step(verdicts, self._deadline)
            total |= step.uses_count
            self._pending = min(self._pending, 1) if step.uses_count else max(self._pending, len(step.clues))
            for row, column in facts_of(step):
                self._settle(row * width + column)
        return Rating(self._most, total, guess)

    def unknown(self) -> list[Cell]:
        return [divmod(at, self._deal.width) for at, mark in enumerate(self._marks) if mark == "H"]

    def undecided_groups(self) -> list[list[Cell]]:
        """The unknown cells next to clues, in groups that share no clue."""
        scopes = list(self._cells.values())
        groups = (set().union(*(scopes[at] for at in group)) for group in connected(scopes))
        return [[divmod(at, self._deal.width) for at in sorted(group)] for group in groups]

    def _safe_cell(self) -> int:
        """A lucky guess, next to a clue if there is one."""
        edge = set().union(*self._cells.values()) - self._mines
        return min(
            edge or (at for at, mark in enumerate(self._marks) if mark == "H" and at not in self._mines)
        )

    def _settle(self, at: int) -> None:
        """A step that finds only mines counts once a safe cell has followed it."""
        marks = self._marks
        if marks[at] != "H":
            return
        marks[at] = "M" if at in self._mines else str(len(self._near[at] & self._mines))
        for clue in self._near[at] & self._cells.keys():
            self._cells[clue].remove(at)
            self._changed.append(clue)
        if marks[at] != "M":
            self._left, self._most = self._left - 1, max(self._most, self._pending)
            self._cells[at] = {each for each in self._near[at] if marks[each] == "H"}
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
