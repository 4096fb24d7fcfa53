"""Games written with every usual choice of symbols, and what the reader makes of them.

`python tests/formats/sweep.py SEED...` prints the counts. Nothing here uses the readers' code.
"""

import io
import sys
from collections import Counter
from itertools import product
from random import Random

from forms import around

from gridproof import Inconsistent, Position, prove
from gridproof.formats import read_positions

CHOICES = [marks for marks in product("H?.-_#x*", "0.-_", "F*!x") if len(set(marks)) == 3]
"""The symbols for hidden, zero and a flag."""

BOARDS = [(5, 5, 4), (6, 8, 9), (9, 9, 10), (9, 9, 10), (16, 16, 40), (16, 30, 99)]


def position(random, height, width, count):
    """A game after its opening and some safe clicks, with none, some or all of the seen mines flagged."""
    cells = list(product(range(height), range(width)))
    first = random.choice(cells)
    mines = set(random.sample([cell for cell in cells if cell not in around(first, height, width)], count))
    safe, shown = [cell for cell in cells if cell not in mines], {}
    todo = [first, *random.sample(safe, random.choice([0, 1, 3, len(safe) // 8]))]
    while todo:
        if (cell := todo.pop()) not in shown:
            shown[cell] = str(len(mines.intersection(near := around(cell, height, width))))
            todo += near if shown[cell] == "0" else []
    if len(shown) == len(safe):
        return position(random, height, width, count)
    share = random.choice([0, 0.3, 1])
    seen = [cell for cell in sorted(mines) if shown.keys() & around(cell, height, width)]
    shown |= {cell: "F" for cell in seen if random.random() < share}
    return ["".join(shown.get((row, column), "H") for column in range(width)) for row in range(height)]


def mistyped(random, rows):
    cells = list("".join(rows))
    at = random.choice([at for at, cell in enumerate(cells) if cell in "12345678"])
    cells[at] = random.choice([clue for clue in "012345678" if clue != cells[at]])
    return ["".join(cells[at : at + len(rows[0])]) for at in range(0, len(cells), len(rows[0]))]


def outcomes(seed, slip=False):
    """Each text with its outcome: `right` for the board as it was typed, `refused`, or what else it gave."""
    random = Random(seed)
    for size in BOARDS:
        rows = position(random, *size)
        for marks in CHOICES:
            typed = mistyped(random, rows) if slip else rows
            separator, symbols = random.choice(["", " ", ","]), str.maketrans("H0F", "".join(marks))
            text = "".join(separator.join(row.translate(symbols)) + "\n" for row in typed)
            (entry,) = read_positions(io.BytesIO(text.encode()))
            yield text, "right" if entry.board == Position(typed) else _otherwise(entry.board, slip)


def _otherwise(board, slip):
    if board is None:
        return "refused"
    try:
        prove(board)
    except Inconsistent:
        return "inconsistent in another reading" if slip else "misread"
    return "misread"


if __name__ == "__main__":
    for slip, seed in product((False, True), map(int, sys.argv[1:])):
        print("mistyped" if slip else "clean", seed, dict(Counter(each for _, each in outcomes(seed, slip))))
