"""Small systems as plain data, and their slow twin: every layout is tried. It shares no code with the engine.

A system here is its number of cells, its sums as `(cells, low, high)`, and its total or None. A set of
layouts is one integer, whose bit `n` stands for the layout that has the binary digits of `n` as its mines.
In a sum, `~cell` is a negated cell.
"""

from functools import cache

from hypothesis import strategies as st

from gridproof import Not, System, at_least, at_most, exactly


@cache
def mined_in(size):
    """For each cell, the layouts in which it is a mine."""
    return [int(("1" * 2**cell + "0" * 2**cell) * 2 ** (size - cell - 1), 2) for cell in range(size)]


def fitting(size, sums, mines=None):
    fits = everything = (1 << 2**size) - 1
    for cells, low, high in [*sums, *([] if mines is None else [(range(size), mines, mines)])]:
        by_count = [everything]
        for mined in (
            mined_in(size)[cell] if cell >= 0 else everything & ~mined_in(size)[~cell] for cell in cells
        ):
            by_count = [
                same & ~mined | less & mined
                for same, less in zip([*by_count, 0], [0, *by_count], strict=True)
            ]
        fits &= sum(layouts for count, layouts in enumerate(by_count) if low <= count <= high)
    return fits


def forced(size, sums, mines=None):
    """For each cell that is the same in all layouts, whether it is a mine. None if no layout fits."""
    if not (fits := fitting(size, sums, mines)):
        return None
    return {
        cell: bool(fits & mined) for cell, mined in enumerate(mined_in(size)) if fits & mined in (0, fits)
    }


def by_rules(sums):
    """What one sum, or two, show, over and over. The sums must have a layout."""
    facts = {}
    while True:
        now = []
        for cells, low, high in sums:
            found = sum(facts.get(cell, False) for cell in cells)
            now.append((set(cells) - facts.keys(), low - found, high - found))
        new = {cell: high > 0 for cells, low, high in now if high == 0 or low == len(cells) for cell in cells}
        for one, low, _ in now:
            for other, _, high in now:
                if one & other and low - high == len(one - other):
                    new |= dict.fromkeys(one - other, True) | dict.fromkeys(other - one, False)
        if not new:
            return facts
        facts |= new


def random_sums(random, size, number, widest, negated=0):
    """Sums of all three kinds that one layout meets, and that layout's mines."""
    mined = {cell for cell in range(size) if random.random() < 0.5}
    sums, loose = [], random.choice((0, 0.5, 1))
    for _ in range(number):
        cells = random.sample(range(size), random.randint(min(size, 2), min(size, widest)))
        cells = [~cell if negated and random.random() < negated else cell for cell in cells]
        held, slack = (
            sum(cell in mined or (cell < 0 and ~cell not in mined) for cell in cells),
            random.choice((0, 0, 1)),
        )
        bounds = random.choice(((held - slack, len(cells)), (0, held + slack)))
        sums.append((cells, *(bounds if random.random() < loose else (held, held))))
    return sums, len(mined)


@st.composite
def systems(draw, negated=(0,)):
    """Some have a wrong total or a wrong sum, some a sum of over 12 cells, and some a cell in dozens."""
    random = draw(st.randoms(use_true_random=True))
    size = random.choice((0, 1, 3, 6, 8, 10, 12, 15, 15))
    number = random.choice((0, 1, 2, 3, 4, 6, 9, 14, 60))
    sums, total = random_sums(random, size, number, random.choice((3, 5, 15)), random.choice(negated))
    if sums and random.random() < 0.2:
        cells, wrong = sums.pop()[0], random.randint(-1, 4)
        sums.append((cells, *random.choice(((wrong, wrong), (wrong, len(cells)), (0, wrong)))))
    return size, sums, random.choice((None, None, total, total, total + random.randint(-3, 3)))


def built(size, sums, mines=None):
    """The `System`. Its cells are their numbers, and its constraints are named by their places."""

    def constraint(cells, low, high):
        cells = [cell if cell >= 0 else Not(~cell) for cell in cells]
        if low == high:
            return exactly(low, cells)
        return at_least(low, cells) if high == len(cells) else at_most(high, cells)

    return System(range(size), [constraint(*each) for each in sums], mines)
