"""Counts of a position and of what it could become, as cheap as they can be made."""

from gridproof.core.counting.circuits import QUICK, Circuits
from gridproof.core.counting.feasible import quick_megabytes
from gridproof.core.counting.weighing import Weighed, weigh_total
from gridproof.core.marking import Clash
from gridproof.minesweeper.board import MOST_NUMBERS
from gridproof.minesweeper.playing import searching
from gridproof.minesweeper.playing.scout_kernel import Outlook
from gridproof.minesweeper.sheet import Sheet
from gridproof.support.deadlines import Deadline, Stop, Unfinished

_WORTH_KEEPING = 100  # layouts


class Scout:
    """Holds the kernels' memory for sheets of one size. What it shows is of the last that it counted."""

    def __init__(self, sheet: Sheet, deadline: Deadline | None = None) -> None:
        cells = len(sheet.marks)
        self.circuits = Circuits(cells, MOST_NUMBERS * cells, quick_megabytes(cells))
        self.outlook = Outlook(self.circuits.boxes, cells)
        self.check = (deadline or Deadline(None)).check
        self._solutions: dict[tuple[bytes, int, int, int], searching.Solution | None] = {}

    def solved(self, sheet: Sheet, whole: searching.Enclosure, keep: int) -> searching.Solution | None:
        """The search of a small board. Its games keep meeting the same early positions, so those stay."""
        key = bytes(sheet.marks), sheet.stride, whole.mines, keep
        if key not in self._solutions:
            solution = searching.solve(sheet, whole, searching.UNLIMITED, keep, self.check)
            if whole.layouts < _WORTH_KEEPING:
                return solution
            self._solutions[key] = solution
        return self._solutions[key]

    def count(self, sheet: Sheet) -> Weighed | None:
        """Count the sheet and mark its certain cells. None if no layout fits. Raises `Unfinished`."""
        circuits = self.circuits
        self.check()
        try:
            if not circuits.count(sheet, self.check, QUICK):
                raise Unfinished("the position is too wide to count quickly", Stop.SIZE)
            weighed = weigh_total(circuits, self.check)
        except Clash:
            return None
        self.outlook.survey(sheet.marks, sheet.stride, circuits.boxes.boxes, weighed.free_chance)
        return weighed
