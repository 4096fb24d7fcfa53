"""The slow twin of the prover and the counter: try every layout. It shares no code with the engine."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st


def neighbours(row, column, height, width):
    return [
        (r, c)
        for r in range(max(row - 1, 0), min(row + 2, height))
        for c in range(max(column - 1, 0), min(column + 2, width))
        if (r, c) != (row, column)
    ]


def layouts(rows, mines=None, flags="check"):
    """The hidden cells, and for each layout that fits the set of them that are mines."""
    height, width = len(rows), len(rows[0])
    marks = {(r, c): rows[r][c] for r in range(height) for c in range(width)}
    hidden = [cell for cell, mark in marks.items() if mark == "H" or (mark == "F" and flags == "check")]
    given = {cell for cell, mark in marks.items() if mark in "FM" and cell not in hidden}
    clues = [
        (set(neighbours(*cell, height, width)), int(mark)) for cell, mark in marks.items() if mark.isdigit()
    ]
    found = []
    for values in product((False, True), repeat=len(hidden)):
        if mines is None or sum(values) + len(given) == mines:
            chosen = {cell for cell, value in zip(hidden, values, strict=True) if value}
            every = chosen | given
            if all(len(around & every) == number for around, number in clues):
                found.append(chosen)
    return hidden, found


def verdicts(rows, mines=None, flags="check"):
    """The rows of verdicts, or None if no layout fits."""
    hidden, found = layouts(rows, mines, flags)
    if not found:
        return None
    grid = [["F" if mark in "FM" else "." for mark in row] for row in rows]
    for row, column in hidden:
        times = sum((row, column) in layout for layout in found)
        grid[row][column] = "S" if times == 0 else "M" if times == len(found) else "?"
    return tuple("".join(row) for row in grid)


def random_position(random, height, width, hidden, density):
    """Rows with `hidden` hidden cells, and their true total. Many cells give no clue, as in a puzzle."""
    cells = [(r, c) for r in range(height) for c in range(width)]
    covered = set(random.sample(cells, min(hidden, len(cells))))
    mined = {cell for cell in cells if random.random() < (density if cell in covered else 0.1)}
    silent = random.choice((0, 0.4, 0.7))

    def mark(cell):
        if cell in covered:
            return "H"
        if cell in mined:
            return "M"
        if random.random() < silent:
            return "S"
        return str(len(mined.intersection(neighbours(*cell, height, width))))

    return ["".join(mark((r, c)) for c in range(width)) for r in range(height)], len(mined)


@st.composite
def positions(draw, most_hidden=11, flags=False):
    """Small positions with a true, a wrong or no total; some have a wrong clue, mine or flag."""
    random = draw(st.randoms(use_true_random=True))
    height, width = random.choice(((1, 1), (1, 14), (2, 9), (3, 7), (3, 5), (4, 4), (4, 5), (7, 2), (3, 3)))
    hidden = random.choice((random.randint(0, most_hidden), most_hidden))
    rows, total = random_position(random, height, width, hidden, random.choice((0, 0.2, 0.4, 0.5, 0.6, 1)))
    if random.random() < 0.15:
        row, column = random.randrange(height), random.randrange(width)
        rows[row] = rows[row][:column] + random.choice("01238M") + rows[row][column + 1 :]
    if flags:
        rows = "/".join(rows).replace("M", "F", random.randint(1, 3)).split("/")
    return rows, random.choice((None, total, total, max(0, total + random.randint(-2, 2))))


def odds(rows, mines=None, density=None, flags="check"):
    """The number of layouts and each hidden cell's exact chance, or None if no layout fits."""
    hidden, found = layouts(rows, mines, flags)
    if not found:
        return None
    ratio = 1 if mines is not None else Fraction(str(density)) / (1 - Fraction(str(density)))
    weighted = [(layout, ratio ** len(layout)) for layout in found]
    whole = sum(weight for _, weight in weighted)
    return len(found), {
        cell: Fraction(sum(weight for layout, weight in weighted if cell in layout), whole) for cell in hidden
    }
