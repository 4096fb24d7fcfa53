"""Games played by proof alone, at a range of densities: how far logic gets, and what it costs."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise, product
from operator import itemgetter
from random import Random
from statistics import fmean

from gridproof import Deal, Position, explain, prove
from gridproof.core.proving.meter import metered
from gridproof.minesweeper.playing.minefield import Minefield
from gridproof.render.records import Record
from gridproof.support.rectangles_kernel import cells_marked
from gridproof.support.workers.runner import Work
from gridproof_bench.lab.journal import digest_of, new_record
from gridproof_bench.lab.questions import by_rules
from gridproof_bench.lab.scores import grouped
from gridproof_bench.lab.summaries import Summary, Value
from gridproof_bench.machine import this_machine
from gridproof_bench.puzzle import neighbours

KIND = "phase"
FILE = "phase.jsonl"

_Player = Callable[[Position], Sequence[str]]
"""From a position to rows of verdicts."""


@dataclass(frozen=True)
class SweptGame:
    size: int
    density: float
    seed: int

    @property
    def digest(self) -> str:
        return digest_of(self.size, self.density, self.seed)


class _ProofGame(Minefield):
    """Mines placed uniformly, except around the centre, where the game opens."""

    def __init__(self, game: SweptGame) -> None:
        size, centre = game.size, (game.size // 2, game.size // 2)
        spared = {centre, *neighbours(centre, size, size)}
        cells = [cell for cell in product(range(size), range(size)) if cell not in spared]
        number = min(max(round(game.density * size * size), 1), len(cells))
        mines = Random(f"phase {size} {game.density} {game.seed}").sample(cells, number)
        super().__init__(Deal(size, size, frozenset(mines)))
        self.open(centre)

    def go_on(self, player: _Player) -> int:
        """Note and open all that the player proves, until it is stuck. Returns the mines found so far."""
        while self.move(player(self.noted)):
            pass
        return self.board.marks.count(b"M")

    def move(self, verdicts: Sequence[str]) -> bool:
        """Whether a cell was opened. Raises `AssertionError` for a verdict against the hidden layout."""
        safe, mined = cells_marked(verdicts, "S"), cells_marked(verdicts, "M")
        self.board.mark(mined, "M")
        self.open(*safe)
        if self.hit or not self.deal.mines.issuperset(mined):
            raise AssertionError("a verdict contradicts the hidden layout")
        return bool(safe)


def _play(game: SweptGame) -> Record:
    """Once with the rules and, where they stall, the smallest reason; and once with the solver alone."""
    board = _ProofGame(game)
    found, largest = board.go_on(by_rules), 0
    while (result := explain(board.noted)).steps:
        largest = max(largest, *(0 if step.uses_count else len(step.clues) for step in result.steps))
        board.move(result.verdicts.rows)
        board.go_on(by_rules)
    with metered() as meter:
        by_sat = _ProofGame(game).go_on(lambda position: prove(position, presolve=False).rows)
    if by_sat != board.go_on(by_rules):
        raise AssertionError("the solver alone and with the rules found different mines")
    figures = {"mines": len(board.deal.mines), "by_rules": found, "by_sat": by_sat, "largest_reason": largest}
    return _record(game, "ok", None) | figures | vars(meter)


def _record(game: SweptGame, status: str, message: str | None) -> Record:
    name = f"{game.size}x{game.size} at {game.density:g}, seed {game.seed}"
    fields = {"message": message, **asdict(game), "machine": asdict(this_machine())}
    return new_record(KIND, game.digest, name, {}, status) | fields


def by_size(games: Sequence[Record]) -> dict[str, dict[float, list[Record]]]:
    """For the name of each size, its games at each density. Both rise."""
    ordered = sorted(games, key=itemgetter("size", "density"))
    sizes = grouped(ordered, "{size}x{size}".format_map)
    return {name: grouped(played, itemgetter("density")) for name, played in sizes.items()}


def means(steps: dict[float, list[Record]], value: Callable[[Record], float]) -> dict[float, float]:
    return {density: fmean(map(value, games)) for density, games in steps.items()}


def share(by: str) -> Callable[[Record], float]:
    """Of a game's mines, those that were found `by_rules` or `by_sat`."""
    return lambda game: game[by] / game["mines"]


def phase_table(games: Sequence[Record]) -> Summary:
    """For each size: where the mean share of mines found falls through a half, and where the effort peaks."""
    rows: list[list[Value]] = []
    for name, steps in by_size(games).items():
        halves = (_half(means(steps, share(by))) for by in ("by_rules", "by_sat"))
        efforts = (means(steps, itemgetter(key)) for key in ("conflicts", "largest_reason"))
        peaks = (max(each, key=each.__getitem__) if any(each.values()) else "none" for each in efforts)
        rows.append([name, sum(map(len, steps.values())), *halves, *peaks])
    header = ["Size", "Games", "Half found, rules", "Half found, SAT", "Most conflicts", "Hardest steps"]
    return Summary("The densities at which logic gives out, and at which it costs most", header, rows)


def _half(shares: dict[float, float]) -> float | str:
    """
    >>> _half({0.1: 1.0, 0.2: 0.75, 0.4: 0.25}), _half({0.1: 0.9})
    (0.3, 'outside')
    """
    for (left, above), (right, below) in pairwise(shares.items()):
        if above >= 0.5 > below:
            return round(left + (right - left) * (above - 0.5) / (above - below), 3)
    return "outside"


WORK: Work[SweptGame, Record] = Work(_play, lambda game, reason: _record(game, "error", reason), lambda _: 1)
