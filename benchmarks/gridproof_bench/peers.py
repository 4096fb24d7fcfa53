"""Time the contenders of a contest in turns, and compare their answers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean, geometric_mean, median
from typing import Any, Literal

from gridproof_bench.checks import says_no_more
from gridproof_bench.contests import Contest
from gridproof_bench.measure import Failed, Measurement, TimedOut, measure

_Runs = dict[str, list[Measurement]]

_SECONDS_A_PROCESS = 30
_SECONDS_AN_INPUT = 0.25


@dataclass(frozen=True)
class Standing:
    """One contender on one kind of board. What could not be measured is None."""

    job: str
    board: str
    contender: str
    baseline: str
    inputs: int
    status: Literal["ok", "differs", "failed", "missing", "timeout"] = "ok"
    message: str | None = None
    mean_ms: float | None = None
    median_ms: float | None = None
    ratio: float | None = None
    """Its mean over the baseline's: above 1, it is the slower."""
    agreed: int | None = None
    """On how many inputs its answer agrees with the baseline's."""

    @property
    def passed(self) -> bool:
        """A peer may be missing, crash or run out of time. The baseline may not, and nobody may disagree."""
        return self.status != "differs" and (self.status == "ok" or self.contender != self.baseline)


def run_contest(contest: Contest, rounds: int) -> Iterator[Standing]:
    """Each round gives every contender a fresh process, so a slow spell of the machine hits them alike."""
    inputs = [contest.warm_up, *chain.from_iterable(contest.inputs.values())]
    timeout = contest.seconds or _SECONDS_A_PROCESS + _SECONDS_AN_INPUT * len(inputs)
    runs: _Runs = defaultdict(list)
    failures: dict[str, Failed] = {}
    for contender in contest.contenders * rounds:
        if contender.installed and contender.name not in failures:
            try:
                runs[contender.name].append(measure(contender, inputs, timeout))
            except Failed as error:
                failures[contender.name] = error
    baseline, start = contest.contenders[0].name, 1
    for board, group in contest.inputs.items():
        for contender in contest.contenders:
            standing = Standing(contest.name, board, contender.name, baseline, len(group))
            if not contender.installed:
                message = f"not installed: pip install 'gridproof[{contest.extra}]'"
                yield replace(standing, status="missing", message=message)
            elif failure := failures.get(contender.name):
                late = contest.seconds and isinstance(failure, TimedOut)
                yield replace(standing, status="timeout" if late else "failed", message=str(failure))
            else:
                agree = contest.agree if contender.complete else says_no_more
                yield _compared(standing, agree, runs, range(start, start + len(group)))
        start += len(group)


def overall(standings: Sequence[Standing], job: str) -> Iterator[Standing]:
    """The means of a job's means, over the kinds of board that every contender finished."""
    own = [each for each in standings if each.job == job]
    unfinished = {each.board for each in own if each.mean_ms is None}
    times: defaultdict[str, list[float]] = defaultdict(list)
    for each in own:
        if each.mean_ms is not None and each.board not in unfinished:
            times[each.contender].append(each.mean_ms)
    for kind, mean in ("arithmetic", fmean), ("geometric", geometric_mean):
        for name, means in times.items():
            standing = Standing(job, f"{kind} mean of {len(means)}", name, own[0].baseline, len(means))
            yield replace(standing, mean_ms=mean(means), ratio=mean(means) / mean(times[standing.baseline]))


def _compared(standing: Standing, agree: Callable[[Any, Any], bool], runs: _Runs, span: range) -> Standing:
    ours, theirs = runs[standing.baseline], runs[standing.contender]
    times = _best_times(theirs, span)
    standing = replace(standing, mean_ms=fmean(times), median_ms=median(times))
    if not ours:
        return standing
    standing = replace(standing, ratio=fmean(times) / fmean(_best_times(ours, span)))
    if standing.contender == standing.baseline:
        return standing
    agreements = [agree(ours[0].answers[at], theirs[0].answers[at]) for at in span]
    standing = replace(standing, agreed=sum(agreements))
    if all(agreements):
        return standing
    message = f"differs from {standing.baseline}, first on {standing.board} board {agreements.index(False)}"
    return replace(standing, status="differs", message=message)


def _best_times(runs: list[Measurement], span: range) -> list[float]:
    """Noise only ever adds time, so each input counts with its fastest round."""
    return [min(run.wall_ms[at] for run in runs) for at in span]
