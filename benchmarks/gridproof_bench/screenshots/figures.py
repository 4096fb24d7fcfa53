"""How fast and how well screenshots are read, on desktops that are drawn here."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from random import Random
from statistics import median
from time import perf_counter

from gridproof.formats import Entry, read_positions
from gridproof.minesweeper.position import Position
from gridproof_bench.figures import Figure
from gridproof_bench.screenshots import scenes

_DESKTOP = 1920, 1080
_BOARDS = (9, 9), (16, 16), (16, 30)


def outcome(entry: Entry[Position], rows: list[str]) -> str:
    """`exact`, `refused`, `said` if each misread cell is listed as doubtful, or else `silent`."""
    if entry.board is None or entry.board.sight is None:
        return "refused"
    read = entry.board.sight.seen
    if list(map(len, read)) != list(map(len, rows)):
        return "silent"
    wrong = {(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if read[y][x] != mark}
    return "exact" if not wrong else "said" if wrong <= set(entry.doubtful or ()) else "silent"


def screenshot_figures(seed: int, pictures: int) -> Iterator[Figure]:
    counts, times = Counter[str](), []
    for number in range(pictures + 1):
        rng = Random(f"{seed} {number}")
        rows = scenes.game(rng, *rng.choice(_BOARDS))
        image, _ = scenes.screenshot(rng, rows, rng.uniform(10, 48), _DESKTOP)
        content = scenes.encoded(image, "JPEG" if number % 4 == 3 else "PNG", quality=80)
        started = perf_counter()
        [entry] = read_positions(BytesIO(content))
        if number:  # the first one pays for the imports
            times.append(1000 * (perf_counter() - started))
            counts[outcome(entry, rows)] += 1
    yield Figure("reading 1920x1080, median", "ms", median(times))
    yield Figure("reading 1920x1080, slowest", "ms", max(times), "at most", 1000)
    yield Figure("exactly right", "pictures", counts["exact"], "at least", 0.7 * pictures)
    yield Figure("misread, only in doubtful cells", "pictures", counts["said"])
    yield Figure("refused", "pictures", counts["refused"])
    yield Figure("misread silently", "pictures", counts["silent"], "at most", 0)
