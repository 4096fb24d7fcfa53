"""How fast, how fully and how soundly screenshots are read, on desktops that are drawn here."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import cycle
from random import Random
from statistics import median
from time import process_time

from gridproof.core.jobs.functions import prove
from gridproof.formats import read_positions
from gridproof.minesweeper.position import Position
from gridproof.support.errors import Inconsistent
from gridproof.support.rectangles import Cell
from gridproof_bench.figures import Figure
from gridproof_bench.screenshots import scenes
from gridproof_bench.screenshots.mishaps import MISHAPS, Shot

_DESKTOP = 1920, 1080
_BOARDS = (9, 9), (16, 16), (16, 30)
_PARTS = "crop", "window"


def drawn(rng: Random, mishap: str, desktop: tuple[int, int] | None = _DESKTOP) -> Shot:
    position = scenes.game(rng, *rng.choice(_BOARDS))
    image, box = scenes.screenshot(rng, position.rows, rng.uniform(10, 48), desktop)
    shot = Shot(image, position, box)
    MISHAPS[mishap](rng, shot)
    return shot


def judged(read: Position | None, shot: Shot) -> Counter[str]:
    """What is true of a reading, which has the game's total unless an edge is open.

    It is `unsound` if a verdict, "inconsistent" included, does not follow from the true board. It is
    `misread` if it holds a number or an open cell that the true board lacks.
    """
    true = _marks(shot.position, (0, 0))
    found = Counter(pictures=1, clues=sum(mark.isdigit() for mark in true.values()))
    if read is None or read.sight is None or read.sight.box is None:
        return found + Counter(refused=1)
    top, left = shot.cell_at(*read.sight.box[:2])
    marks = _marks(read, (top, left))
    found["used"] = sum(mark.isdigit() and true.get(cell) == mark for cell, mark in marks.items())
    found["exact"] = read.sight.complete and marks == true
    found["open"] = bool(read.sight.open_edges)
    found["misread"] = any(
        not true.get(cell, "H").isdigit() or mark not in ("S", true[cell])
        for cell, mark in marks.items()
        if mark not in "HF"
    )
    try:
        said, truth = prove(read, flags="check"), prove(shot.position, flags="check")
    except Inconsistent:
        return found + Counter(unsound=1)
    safe, mined = ({(top + y, left + x) for y, x in cells} for cells in (said.safe, said.mined))
    shown = {cell for cell, mark in true.items() if mark.isdigit()}
    found["unsound"] = not (safe <= shown.union(truth.safe) and mined <= set(truth.mined))
    return found


def _marks(position: Position, corner: Cell) -> dict[Cell, str]:
    return {
        (y, x): mark
        for y, row in enumerate(position.rows, corner[0])
        for x, mark in enumerate(row, corner[1])
    }


def screenshot_figures(seed: int, pictures: int) -> Iterator[Figure]:
    counts, times = {mishap: Counter[str]() for mishap in MISHAPS}, []
    for number, mishap in zip(range(pictures + 1), cycle(MISHAPS)):
        shot = drawn(Random(f"{seed} {number}"), mishap)
        content = scenes.encoded(
            shot.image, "JPEG" if number % 4 == 3 else "PNG", quality=80, compress_level=1
        )
        started = process_time()
        [entry] = read_positions(BytesIO(content), mines=shot.position.mines)
        if number:  # the first one pays for the imports
            times.append(1000 * (process_time() - started))
            counts[mishap] += judged(entry.board, shot)
    yield Figure("reading, median", "ms", median(times))
    yield Figure("reading, slowest", "ms", max(times), "at most", 1000)
    for mishap, found in counts.items():
        if found:
            yield Figure(f"{mishap}: refused, of {found['pictures']}", "pictures", found["refused"])
            yield Figure(f"{mishap}: clues used", "%", 100 * found["used"] / max(1, found["clues"]))
    clean, total = counts["clean"], sum(counts.values(), Counter[str]())
    whole = sum((found for mishap, found in counts.items() if mishap not in _PARTS), Counter[str]())
    yield Figure("clean: exactly right", "pictures", clean["exact"], "at least", 0.7 * clean["pictures"])
    yield Figure(f"whole boards with an open edge, of {whole['pictures']}", "pictures", whole["open"])
    yield Figure("with a misread clue", "pictures", total["misread"])
    yield Figure("with a false verdict", "pictures", total["unsound"], "at most", 0)
