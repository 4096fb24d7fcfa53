"""What explanations cost."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from time import perf_counter

import gridproof
from gridproof import Position
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.scatter import tight
from gridproof_bench.measure import Failed

_TIGHT_SIDE = 22  # about the cells of an expert board
_CELLS_A_GAME = 4


def reason_figures(seed: int, size: int, positions: int) -> Iterator[Figure]:
    """Time explanations. It fails if one is not complete."""
    rng = Random(f"{seed} reasons")
    expert = [puzzle.position for puzzle in expert_positions(rng, positions)]
    ends = [(bool(at & 1), bool(at & 2)) for at in range(1 + positions // 16)]
    tights = [tight(rng, _TIGHT_SIDE, *end).position for end in ends]
    games = [game_in_progress(rng, size, progress=progress).position for progress in (0.25, 0.6, 0.9, 0.99)]
    _explain_ms(expert[0])  # for the imports
    for kind, boards, target in (("expert", expert, 500), ("tight", tights, 5000), ("game", games, None)):
        times = [_explain_ms(position) for position in boards]
        yield Figure(f"explain {kind}, mean", "ms", fmean(times))
        yield Figure(f"explain {kind}, slowest", "ms", max(times), "at most" if target else None, target)
    times = [_explain_ms(game, cell) for game in games for cell in _cells(game, rng)]
    yield Figure("explain one cell of a game, slowest", "ms", max(times), "at most", 2000)


def _cells(position: Position, rng: Random) -> list[tuple[int, int]]:
    """The cell that the steps reach last, and a few others that are proved or undecided."""
    explanation = gridproof.explain(position)
    reached = [cell for step in explanation.steps for cell in step.safe + step.mined]
    kinds = reached, sorted(explanation.verdicts.undecided)
    others = [cell for cells in kinds for cell in rng.sample(cells, min(len(cells), _CELLS_A_GAME))]
    return reached[-1:] + others


def _explain_ms(position: Position, cell: tuple[int, int] | None = None) -> float:
    started = perf_counter()
    explanation = gridproof.explain(position, cell)
    proved = explanation.verdicts.safe | explanation.verdicts.mined
    reached = {each for step in explanation.steps for each in step.safe + step.mined}
    if explanation.message or (proved & {cell} if cell else proved) - reached:
        raise Failed(explanation.message or "the steps do not reach every verdict")
    return 1000 * (perf_counter() - started)
