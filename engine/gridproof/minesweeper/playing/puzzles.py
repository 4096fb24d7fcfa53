"""Pencil puzzles: clues from which every cell follows, and of which none can be left out.

It starts with every safe cell shown, and hides each in turn unless that leaves a cell undecided. A clue
that was needed stays needed as others go, so one pass is enough.
"""

from random import Random

from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import resolve
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.terms import SECONDS
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.rectangles import block


def generate_puzzle(board: str = "10x10x20", *, seed: int | str = 0, time_limit: float = SECONDS) -> Position:
    """A position with its total that has one solution and no spare clue. Raises `Unfinished` past the limit.

    >>> from gridproof import prove
    >>> verdicts = prove(generate_puzzle("6x6x8"))
    >>> len(verdicts.mined), len(verdicts.undecided)
    (8, 0)
    """
    size, random, options = Size.parse(board), Random(f"puzzle {seed}"), resolve(time_limit=time_limit)
    deadline, (width, height, total) = Deadline(time_limit), size
    order = random.sample(range(width * height), width * height)
    mines, rows = {divmod(at, width) for at in order[:total]}, ["H" * width] * height

    def put(at: int, mark: str) -> None:
        row, column = divmod(at, width)
        rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]

    def show(at: int) -> None:
        put(at, str(len(mines.intersection(block(divmod(at, width), height, width)))))

    try:
        for at in order[total:]:
            deadline.check()
            show(at)
        for at in order[total:]:
            deadline.check()
            put(at, "H")
            verdicts = Inquiry(Position(rows, total), options, deadline).verdicts()
            if "?" in "".join(verdicts.rows):
                show(at)
            else:
                verdicts._require_all()
    except Unfinished as reason:
        if reason.stop is not Stop.TIME:
            raise
        raise Unfinished(f"no {size} puzzle was finished: {reason}; try a smaller board", Stop.TIME) from None
    return Position(rows, total)
