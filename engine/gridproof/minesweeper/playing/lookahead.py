"""Guesses weighed by what follows them: recount for each number that a cell could show."""

from math import exp
from typing import NamedTuple

from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.strategies import Strategy
from gridproof.minesweeper.sheet import Sheet

_NEAR, _FAR = 0.9, 0.95  # candidates are so many times as safe as the safest cell: next to a clue, and away
_SECOND = 0.2  # the weight of the second best move afterwards, beside the best
_PROGRESS = 0.001  # of the chance that a safe cell follows
_INFLUENCE = 0.9  # of a 50/50 in the making that a guess would break up
_MOST_CANDIDATES = 40
_NOTHING = 1e-9


class Candidate(NamedTuple):
    at: int
    safety: float
    numbers: list[int]


class Prospect(NamedTuple):
    """`outlook` is the chance to survive this move and the next, and `progress` that a safe cell follows."""

    score: float
    at: int
    safety: float
    outlook: float
    progress: float
    dead: bool
    breaks_up: bool


def candidates(scout: Scout) -> list[Candidate]:
    """Of the sheet that the scout counted last, the safest first."""
    outlook = scout.outlook
    safety = outlook.safety
    places = sorted(outlook.candidates(_NEAR, _FAR), key=lambda at: (-round(safety[at], 10), at))
    return [Candidate(at, safety[at], outlook.numbers(at)) for at in places[:_MOST_CANDIDATES]]


class LookAhead:
    """For one counted sheet with no safe cell."""

    def __init__(self, scout: Scout, strategy: Strategy, sheet: Sheet, log_layouts: float) -> None:
        self._scout, self._strategy, self._sheet, self._log_layouts = scout, strategy, sheet, log_layouts
        # So many candidates get a deeper look, if their scores are this close to the best; and it tries so
        # many following moves. A third move can afford fewer.
        self._finalists, self._close, self._replies = (6, 0.96, 6) if strategy.depth < 3 else (4, 0.97, 3)

    def ranked(self, cells: list[Candidate], shares: dict[int, float], keep: int) -> list[Prospect]:
        """The best `keep` of the cells or more, the best first. Dead ones come last."""
        strategy = self._strategy
        scores = self._scores(cells, shares, keep, 1, self._close if strategy.depth > 1 else 1)
        finalists = scores
        for depth in range(2, strategy.depth + 1):
            least = finalists[0].score * (1 - (1 - self._close) / (depth - 1))
            close = {
                each.at for each in finalists[: self._finalists] if each.score >= least and not each.dead
            }
            if len(close) < 2:
                break
            slack = self._close if depth < strategy.depth else 1
            finalists = self._scores([each for each in cells if each.at in close], shares, 1, depth, slack)
            scores.sort(key=lambda each: each.at != finalists[0].at)
        return scores

    def outlooks(self, places: list[int]) -> list[float]:
        """Of any cells, candidates or not. The scout must have counted the sheet last."""
        outlook = self._scout.outlook
        cells = [Candidate(at, outlook.safety[at], outlook.numbers(at)) for at in places]
        found = {each.at: each.outlook for each in self._scores(cells, {}, len(cells), 1, 1)}
        return [found[at] for at in places]

    def _scores(
        self, cells: list[Candidate], shares: dict[int, float], keep: int, depth: int, slack: float
    ) -> list[Prospect]:
        scores: list[Prospect] = []
        floor = 0.0
        for cell in cells:
            bonus = 1 + _INFLUENCE * self._strategy.influence * shares.get(cell.at, 0) / cell.safety
            if score := self._score(cell, bonus, floor, depth):
                scores.append(score)
                scores.sort(key=lambda each: (each.dead, -round(each.score, 10)))
                if len(scores) >= keep and not scores[keep - 1].dead:
                    floor = min(scores[keep - 1].score, slack * scores[0].score)
        return scores

    def _score(self, cell: Candidate, bonus: float, floor: float, depth: int) -> Prospect | None:
        """None as soon as the cell cannot reach the floor."""
        scout, outlook = self._scout, self._scout.outlook
        rest, value, progress, shown = cell.safety, 0.0, 0.0, 0
        for number in cell.numbers:
            if (value + rest) * bonus * (1 + _PROGRESS * (progress + rest)) < floor:
                return None
            after = self._sheet.showing(cell.at, number)
            if weighed := scout.count(after):
                chance = exp(weighed.log_layouts - self._log_layouts)
                progress += chance * (outlook.best == 1)
                value += chance * self._worth(after, weighed.log_layouts, depth)
                shown += 1
                rest -= chance
                if rest < _NOTHING:
                    break
        return Prospect(
            value * bonus * (1 + _PROGRESS * progress),
            cell.at,
            cell.safety,
            value,
            progress,
            shown < 2,
            bonus > 1,
        )

    def _worth(self, after: Sheet, log_layouts: float, depth: int) -> float:
        """Of the position that the scout has just counted."""
        outlook, weight = self._scout.outlook, _SECOND
        plain: float = (1 - weight) * outlook.best + weight * outlook.second
        if depth == 1 or outlook.second == 1:
            return plain
        if outlook.best == 1:
            replies = [Candidate(at, 1.0, outlook.numbers(at)) for at in after.places("S")]
        else:
            replies = candidates(self._scout)
        deeper = LookAhead(self._scout, self._strategy, after, log_layouts)
        scores = deeper._scores(replies[: self._replies], {}, 1, depth - 1, 1)
        return scores[0].outlook if scores else plain**depth
