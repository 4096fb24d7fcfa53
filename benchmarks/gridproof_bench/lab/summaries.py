"""A comparison's tables, as cells of text and numbers that any format can print."""

from typing import NamedTuple

from gridproof_bench.lab.instances import OWN
from gridproof_bench.lab.scores import Ranking, cells


class Summary(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str | int | float]]


def score_table(ranking: Ranking) -> Summary:
    header = ["Configuration", "Solved", "Fastest on", "PAR-2 (s)", "Best seed", "Worst seed", "Failures"]
    rows: list[list[str | int | float]] = [
        [each.label, len(each.solved), ranking.wins(each), each.par2, *each.spread, each.failures]
        for each in ranking.scores
    ]
    best = ranking.best
    rows.append([best.label, len(best.solved), "", best.par2, *best.spread, ""])
    return Summary(
        f"Scores on {len(best.runs):,} boards, with {ranking.time_limit:g} s for each", header, rows
    )


def reach_table(ranking: Ranking) -> Summary:
    rows: list[list[str | int | float]] = [
        [each.label, *map(each.reach, ranking.families)] for each in ranking.scores
    ]
    return Summary(
        "The largest size up to which every board is solved", ["Configuration", *ranking.families], rows
    )


def winner_table(ranking: Ranking) -> Summary:
    sizes = {cells(run): f"{run['width']}x{run['height']}" for run in ranking.best.runs}
    present = {(run["family"], cells(run)) for run in ranking.best.runs}
    rows: list[list[str | int | float]] = [
        [
            sizes[size],
            *(ranking.winner(each, size) if (each, size) in present else "" for each in ranking.families),
        ]
        for size in sorted(sizes)
    ]
    families = ["own boards" if each == OWN else each for each in ranking.families]
    return Summary("The best PAR-2 at each size", ["Size", *families], rows)


def shown(value: str | int | float) -> str:
    """
    >>> [shown(value) for value in ("a", 1200, 0.0123456, 12.3456, 1234.5)]
    ['a', '1,200', '0.0123', '12.3', '1,234']
    """
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else value
