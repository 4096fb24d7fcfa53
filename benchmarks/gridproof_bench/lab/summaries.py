"""A comparison's tables and its conclusion, as text and numbers that any format can print."""

from collections.abc import Sequence
from math import comb
from statistics import median
from typing import NamedTuple

from gridproof.render.records import Record
from gridproof.support.english import counted
from gridproof_bench.lab import inference
from gridproof_bench.lab.instances import OWN
from gridproof_bench.lab.runs import SOLVED
from gridproof_bench.lab.scores import Ranking, Scorecard, cells

Value = str | int | float | None


class Summary(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Value]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(each, int | float) for each in column) for column in columns]

    @property
    def texts(self) -> list[list[str]]:
        """The header, and then the rows as they are printed."""
        return [self.header, *([*map(shown, row)] for row in self.rows)]


def conclusion(ranking: Ranking) -> str:
    measure, boards, pairs = ranking.metric.name, len(ranking.best.costs), comb(len(ranking.scores), 2)
    if not pairs:
        finding = "There is only one configuration, so nothing is compared."
    elif ranking.winner:
        finding = f"The winner on {measure} is [{ranking.winner}]: it beats every other configuration."
    elif boards < (fewest := inference.fewest_boards(pairs)):
        finding = (
            f"The data show no winner on {measure}. It takes at least {fewest} boards to show a difference "
            f"among {len(ranking.scores)} configurations, and this has {boards}."
        )
    else:
        finding = f"The data show no winner on {measure}. Not shown to be beaten: {_names(ranking.unbeaten)}."
    notes = {
        "Out of the running for a wrong answer": sorted(ranking.wrong),
        f"Left out, as they do not report {measure}": ranking.unmeasured,
    }
    return " ".join([finding, *(f"{note}: {_names(labels)}." for note, labels in notes.items() if labels)])


def score_table(ranking: Ranking) -> Summary:
    metric, best = ranking.metric, ranking.best
    header = ["Configuration", "Solved", f"PAR-2 ({metric.unit})", "Low", "High", "Failures"]
    rows: list[list[Value]] = [
        [each.label, len(each.solved), *inference.mean(each.costs), "" if each is best else each.failures]
        for each in (*ranking.scores, best)
    ]
    runs = f"{counted(len(best.runs), 'run')} of up to {ranking.time_limit:g} s"
    title = (
        f"Scores on {metric.name}, with 95% intervals: {runs} each, on {counted(len(best.costs), 'board')}"
    )
    return Summary(title, header, rows)


def duel_table(ranking: Ranking, baseline: Scorecard) -> Summary:
    rows: list[list[Value]] = []
    for each in ranking.scores:
        if each is not baseline:
            better, worse = ranking.beats(each, baseline), ranking.beats(baseline, each)
            ratio = inference.geometric_mean(ranking.ratios(each, baseline))
            finding = "better" if better else "worse" if worse else "not shown"
            rows.append([each.label, *ratio, *ranking.duels[each.label, baseline.label], finding])
    header = ["Configuration", "Ratio", "Low", "High", "Better on", "Worse on", "p", "Difference"]
    return Summary(f"Board by board against [{baseline.label}], on {ranking.metric.name}", header, rows)


def why_table(ranking: Ranking) -> Summary:
    """A run that was cut off did only some of its work, so the boards that all solved are preferred."""
    rounds = list(zip(*(score.runs for score in ranking.scores), strict=True))
    solved = [runs for runs in rounds if all(run["status"] == SOLVED for run in runs)]

    def middle(runs: Sequence[Record], field: str) -> int | None:
        values = [run[field] for run in runs if run.get(field) is not None]
        return round(median(values)) if values else None

    rows: list[list[Value]] = [
        [
            score.label,
            *(middle(runs, field) for field in ("variables", "clauses", "at_mosts")),
            score.runs[-1].get("strength"),
            *(middle(runs, field) for field in ("conflicts", "decisions", "propagations")),
        ]
        for score, runs in zip(ranking.scores, zip(*(solved or rounds), strict=True), strict=True)
    ]
    sizes, work = ["Variables", "Clauses", "Native"], ["Conflicts", "Decisions", "Propagations"]
    over = f"the {counted(len(solved), 'run')} that all solved" if solved else "all runs, solved or not"
    return Summary(
        f"Size, strength and work: medians over {over}", ["Configuration", *sizes, "Propagation", *work], rows
    )


def reach_table(ranking: Ranking) -> Summary:
    rows: list[list[Value]] = [[each.label, *map(each.reach, ranking.families)] for each in ranking.scores]
    return Summary(
        "The largest size up to which every board is solved", ["Configuration", *ranking.families], rows
    )


def winner_table(ranking: Ranking) -> Summary:
    sizes = ranking.parts(lambda run: f"{run['width']}x{run['height']}")
    splits = (
        ranking.parts(lambda run: "own boards" if run["family"] == OWN else run["family"]),
        dict(sorted(sizes.items(), key=lambda each: cells(each[1].best.runs[0]))),
        ranking.parts(lambda run: f"total {run.get('total', OWN)}"),
        ranking.parts(lambda run: str(run.get("expected"))),
    )
    parts = [("all", ranking), *(part for split in splits if len(split) > 1 for part in split.items())]
    rows: list[list[Value]] = []
    for name, part in parts:
        unbeaten = "all" if len(part.unbeaten) == len(part.scores) else "; ".join(part.unbeaten)
        rows.append([name, len(part.best.costs), part.winner or "none shown", unbeaten])
    header = ["Boards", "Number", "Winner", "Not shown to be beaten"]
    return Summary("Who wins where, with each row tested by itself", header, rows)


def shown(value: Value) -> str:
    """
    >>> [shown(value) for value in ("a", 1200, 0.0123456, 12.3456, 1234.5, None)]
    ['a', '1,200', '0.0123', '12.3', '1,234', '-']
    """
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else "-" if value is None else value


def _names(labels: list[str]) -> str:
    return ", ".join(f"[{each}]" for each in labels) or "none"
