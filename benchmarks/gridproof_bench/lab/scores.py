"""From records to scores: what each board cost each configuration, and which differences the data show."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypeVar

from gridproof.render.records import Record
from gridproof.support.english import counted
from gridproof_bench.lab import inference
from gridproof_bench.lab.configurations import AXES, usual_form
from gridproof_bench.lab.runs import SOLVED, WRONG

K = TypeVar("K", bound=Hashable)

VIRTUAL_BEST = "virtual best"


class Metric(NamedTuple):
    field: str
    name: str
    unit: str
    least: float
    """A smaller value counts as this much in a ratio or a plot, so that zero can take part."""


METRICS = {
    "wall": Metric("seconds", "wall time", "s", 1e-4),
    "cpu": Metric("cpu_seconds", "CPU time", "s", 1e-4),
    "conflicts": Metric("conflicts", "conflicts", "conflicts", 1),
    "decisions": Metric("decisions", "decisions", "decisions", 1),
    "propagations": Metric("propagations", "propagations", "propagations", 1),
}


def grouped(records: Iterable[Record], key: Callable[[Record], K]) -> dict[K, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def cells(record: Record) -> int:
    return int(record["height"] * record["width"])


@dataclass(frozen=True)
class Scorecard:
    """One configuration's runs, each with its `cost`: the measure, or a penalty if it is not solved."""

    label: str
    runs: Sequence[Record]

    @property
    def solved(self) -> list[Record]:
        return [run for run in self.runs if run["status"] == SOLVED]

    @cached_property
    def costs(self) -> list[float]:
        """For each board, the mean over its repeats. Those are not independent, so tests count boards."""
        boards = grouped(self.runs, lambda run: run["instance"]).values()
        return [fmean(run["cost"] for run in runs) for runs in boards]

    @property
    def par2(self) -> float:
        return fmean(self.costs)

    @property
    def failures(self) -> str:
        counts = Counter(run["status"] for run in self.runs if run["status"] != SOLVED)
        return ", ".join(f"{number} {status}" for status, number in counts.most_common())

    def reach(self, family: str) -> str:
        """The largest size up to which it solves every board of the family."""
        runs = [run for run in self.runs if run["family"] == family]
        failing = min((cells(run) for run in runs if run["status"] != SOLVED), default=float("inf"))
        last = max((run for run in runs if cells(run) < failing), key=cells, default=None)
        return f"{last['width']}x{last['height']}" if last else "none"


class Duel(NamedTuple):
    """One configuration against another: on how many boards it is better and worse."""

    better: int
    worse: int
    p: float
    """Of the sign test, corrected for all the pairs of the comparison."""


@dataclass(frozen=True)
class Ranking:
    """A comparison, over the boards on which each configuration has run."""

    name: str
    metric: Metric
    penalty: float
    scores: list[Scorecard]
    """By PAR-2, the best first. All have their runs in the same order."""
    wrong: frozenset[str]
    """The configurations that gave a wrong answer. They beat nobody."""
    unmeasured: list[str]
    """Those that are left out, as they do not report the measure."""
    left_out: int
    """Runs on boards that not every configuration has reached yet."""

    @cached_property
    def best(self) -> Scorecard:
        """The virtual best: on each board and repeat, the cheapest run."""
        rounds = zip(*(score.runs for score in self.scores), strict=True)
        return Scorecard(VIRTUAL_BEST, [min(runs, key=lambda run: run["cost"]) for runs in rounds])

    @property
    def families(self) -> list[str]:
        return list(dict.fromkeys(run["family"] for run in self.best.runs))

    @property
    def time_limit(self) -> float:
        return float(self.best.runs[0]["options"]["time_limit"])

    def called(self, label: str | None) -> Scorecard:
        """That configuration if it takes part, or else the first."""
        return next((score for score in self.scores if score.label == label), self.scores[0])

    def parts(self, key: Callable[[Record], K]) -> dict[K, "Ranking"]:
        """The same on each group of boards alone."""
        split = [(score.label, grouped(score.runs, key)) for score in self.scores]
        return {
            part: replace(self, scores=_sorted(Scorecard(label, runs[part]) for label, runs in split))
            for part in split[0][1]
        }

    def ratios(self, one: Scorecard, other: Scorecard) -> list[float]:
        least = self.metric.least
        return [max(a, least) / max(b, least) for a, b in zip(one.costs, other.costs, strict=True)]

    @cached_property
    def duels(self) -> dict[tuple[str, str], Duel]:
        """Every pair is tested, so that the correction holds also for a leader that the data picked."""
        tallies = {}
        for one, other in combinations(self.scores, 2):
            ratios = self.ratios(one, other)
            better, worse = (sum(each**sign > inference.TIE for each in ratios) for sign in (-1, 1))
            tallies[one.label, other.label] = better, worse
        chances = inference.holm([inference.sign_test(*tally) for tally in tallies.values()])
        duels = {}
        for ((first, second), (better, worse)), p in zip(tallies.items(), chances, strict=True):
            duels[first, second], duels[second, first] = Duel(better, worse, p), Duel(worse, better, p)
        return duels

    def beats(self, one: Scorecard, other: Scorecard) -> bool:
        """It is better on significantly more boards, and does not pay for that with a worse PAR-2."""
        if one is other or one.label in self.wrong:
            return False
        better, worse, p = self.duels[one.label, other.label]
        return better > worse and p <= inference.LEVEL and one.par2 <= other.par2

    @property
    def unbeaten(self) -> list[str]:
        right = (score for score in self.scores if score.label not in self.wrong)
        return [one.label for one in right if not any(self.beats(other, one) for other in self.scores)]

    @property
    def winner(self) -> str | None:
        """The configuration that beats every other one whose answers are right."""
        right = [score for score in self.scores if score.label not in self.wrong]
        return right[0].label if right[1:] and all(self.beats(right[0], each) for each in right[1:]) else None


def rankings(records: Sequence[Record], metric: Metric = METRICS["wall"]) -> list[Ranking]:
    found = (
        _ranking(name, _relabelled(runs), metric)
        for name, runs in grouped(records, lambda run: run["comparison"]).items()
    )
    return [each for each in found if each.scores]


def _ranking(name: str, runs: list[Record], metric: Metric) -> Ranking:
    """The penalty is twice the time limit, or for a count twice the most that any run reached."""
    unmeasured = {
        run["configuration"]: 0 for run in runs if run["status"] == SOLVED and run.get(metric.field) is None
    }
    runs = [run for run in runs if run["configuration"] not in unmeasured]
    limits = (
        run["options"]["time_limit"] if metric.unit == "s" else run.get(metric.field) or 1 for run in runs
    )
    penalty = 2.0 * max(limits, default=1)
    costed = (run | {"cost": run[metric.field] if run["status"] == SOLVED else penalty} for run in runs)
    rounds = grouped(costed, lambda run: (run["instance"], run.get("repeat", 0))).values()
    labels = {run["configuration"] for run in runs}
    whole = [run for each in rounds if len(each) == len(labels) for run in each]
    scores = _sorted(Scorecard(*each) for each in grouped(whole, lambda run: run["configuration"]).items())
    wrong = frozenset(run["configuration"] for run in runs if run["status"] == WRONG)
    return Ranking(name, metric, penalty, scores, wrong, list(unmeasured), len(runs) - len(whole))


def _sorted(scores: Iterable[Scorecard]) -> list[Scorecard]:
    return sorted(scores, key=lambda score: score.par2)


def _relabelled(runs: list[Record]) -> list[Record]:
    """Labels name the axes that vary, so they change when a study gains one. The latest holds for all."""

    def identity(run: Record) -> tuple[str, ...]:
        options = run["options"]
        options = options | {"total_form": options.get("total_form") or usual_form(options.get("count"))}
        return tuple(os.path.basename(str(options.get(axis))) for axis in AXES)

    labels = {identity(run): run["configuration"] for run in runs}
    return [run | {"configuration": labels[identity(run)]} for run in runs]


def faults(records: Sequence[Record]) -> list[str]:
    """Wrong answers, boards on which complete verdicts differ, crashes, and a study that solved nothing."""
    found = [f"Wrong answer in {run['id']}: {run['message']}" for run in records if run["status"] == WRONG]
    proofs = (run for run in records if run["answer"] and not run.get("expected") and run["status"] != WRONG)
    for runs in grouped(proofs, lambda run: (run["board"], run.get("job", "prove"))).values():
        sides = grouped(runs, lambda run: run["answer"]).values()
        if len(sides) > 1:
            names = ("; ".join(dict.fromkeys(run["configuration"] for run in side)) for side in sides)
            against = " against ".join(f"[{each}]" for each in names)
            found.append(f"Verdicts disagree on {runs[0]['instance']}: {against}")
    crashed = (run for run in records if run["status"] == "crash")
    for label, runs in grouped(crashed, lambda run: run["configuration"]).items():
        found.append(
            f"{counted(len(runs), 'run')} of {label} crashed, as {runs[0]['id']}: {runs[0]['message']}"
        )
    if records and not (found or any(run["status"] == SOLVED for run in records)):
        found.append(
            f"No run was solved; {records[0]['id']}: {records[0]['message'] or records[0]['status']}"
        )
    return found
