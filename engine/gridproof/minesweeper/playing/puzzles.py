"""Pencil puzzles: clues from which every cell follows, and of which none can be left out.

It starts with every safe cell shown, and hides each in turn unless that leaves a cell undecided. A clue
that was needed stays needed as others go, so one pass is enough.
"""

from random import Random

from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.proving.options import resolve
from gridproof.minesweeper.playing.deals import Deal, Size
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.minesweeper.playing.terms import SECONDS
from gridproof.minesweeper.position import Position
from gridproof.support.deadlines import Deadline, Stop, Unfinished


def generate_puzzle(board: str = "10x10x20", *, seed: int | str = 0, time_limit: float = SECONDS) -> Position:
    """A position with its total that has one solution and no spare clue. Raises `Unfinished` past the limit.

    >>> from gridproof import prove
    >>> verdicts = prove(generate_puzzle("6x6x8"))
    >>> len(verdicts.mined), len(verdicts.undecided)
    (8, 0)
    """
    size, random, options = Size.parse(board), Random(f"puzzle {seed}"), resolve(time_limit=time_limit)
    deadline, (width, height, total) = Deadline(time_limit), size
    cells = [divmod(at, width) for at in random.sample(range(width * height), width * height)]
    field = Minefield(Deal(height, width, frozenset(cells[:total])))
    field.uncover(list(map(field.board.index, cells[total:])))
    try:
        for cell in cells[total:]:
            deadline.check()
            clue = field.board[cell]
            field.board.mark([cell], "H")
            verdicts = Inquiry(field.position, options, deadline).verdicts()
            if "?" in "".join(verdicts.rows):
                field.board.mark([cell], clue)
            else:
                verdicts._require_all()
    except Unfinished as reason:
        if reason.stop is not Stop.TIME:
            raise
        raise Unfinished(f"no {size} puzzle was finished: {reason}; try a smaller board", Stop.TIME) from None
    return field.position
