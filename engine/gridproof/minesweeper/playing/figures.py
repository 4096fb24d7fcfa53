"""The figures by which players compare games: 3BV, speed and efficiency, as their programs count them."""

from dataclasses import dataclass

from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.minesweeper.playing.replays import Replay
from gridproof.support.rectangles_kernel import cells_marked


@dataclass(frozen=True)
class Figures:
    """An opening is a connected area of zeros, with the numbers around it."""

    bbbv: int
    """The 3BV: the board's openings, plus its safe cells that lie in none."""
    bbbv_solved: int
    """Those of them that the game opened."""
    clicks: int
    """All that the replay has, with flags, chords and those that changed nothing."""
    duration: float | None
    """The seconds from the first cell that was opened to the last. None if the replay has no times."""

    @property
    def bbbv_per_second(self) -> float | None:
        return self.bbbv_solved / self.duration if self.duration else None

    @property
    def efficiency(self) -> float | None:
        """The 3BV solved for each click."""
        return self.bbbv_solved / self.clicks if self.clicks else None


def figures_of(replay: Replay) -> Figures:
    """Clear a fresh board, with one click for each opening and then one for each cell that is left."""
    fresh, end = Minefield(replay.deal), replay.end
    zeros = cells_marked(replay.deal._solution.rows(), "0")

    def openings(among: str) -> int:
        clicks = 0
        for row, column in zeros:
            if end[row][column] in among and fresh.board[row, column] == "H":
                fresh.open((row, column))
                clicks += 1
        return clicks

    unsolved = openings("HF")  # these first, since a flag on a zero can leave an opening half open
    solved = openings("0")
    lone = sum(end[row][column].isdigit() for row, column in cells_marked(fresh.board.rows(), "H"))
    return Figures(unsolved + solved + fresh.left, solved + lone, replay.clicks, replay.duration)
