"""What certificates cost, in CPU time and in bytes. Writing includes finding the verdicts."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import gridproof
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions
from gridproof_bench.generators.scatter import scattered, tight
from gridproof_bench.measure import Failed

_TARGET_MS = 5000


def certificate_figures(seed: int, size: int, positions: int) -> Iterator[Figure]:
    """Time the writing and the checking of certificates, and weigh them. Each must show every verdict."""
    rng = Random(f"{seed} certificates")
    _cost(tight(rng, 12, False, False).position)  # for the imports
    expert = [_cost(puzzle.position) for puzzle in expert_positions(rng, positions)]
    write, check, kilobytes = map(fmean, zip(*expert, strict=True))
    yield Figure("write expert, mean", "ms", write)
    yield Figure("check expert, mean", "ms", check)
    yield Figure("size of expert, mean", "kB", kilobytes)
    for kind, puzzles in (
        ("scatter", (scattered(rng, size, shown) for shown in (0.1, 0.3, 0.5))),
        ("tight", (tight(rng, size, greatest, not greatest) for greatest in (False, True))),
    ):
        write, check, kilobytes = map(max, zip(*(_cost(each.position) for each in puzzles), strict=True))
        yield Figure(f"write {kind}, slowest", "ms", write, "at most", _TARGET_MS)
        yield Figure(f"check {kind}, slowest", "ms", check, "at most", _TARGET_MS)
        yield Figure(f"size of {kind}, largest", "kB", kilobytes)


def _cost(position: gridproof.Position) -> tuple[float, float, float]:
    with TemporaryDirectory() as folder:
        started = process_time()
        (certificate := gridproof.certify(position)).write(folder)
        written = process_time()
        if message := gridproof.verify(position, folder).message:
            raise Failed(message)
        checked = process_time()
    return (
        1000 * (written - started),
        1000 * (checked - written),
        sum(map(len, certificate.files.values())) / 1000,
    )
