"""The choice of a guess, for a sheet on which nothing is safe. It sees the position and nothing else."""

from dataclasses import dataclass, field
from typing import Literal

from gridproof.minesweeper.playing import coinflips, searching
from gridproof.minesweeper.playing.lookahead import LookAhead, Prospect, candidates
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.strategies import Strategy
from gridproof.minesweeper.sheet import Sheet
from gridproof.support.deadlines import Stop, Unfinished

SMALL_BOARD = 25  # cells
MOST_BOXES = 3000  # with more, recounting for each candidate takes too long

Why = Literal["safest", "look-ahead", "50/50", "search", "region"]


@dataclass(frozen=True)
class Choice:
    """A guess at a place on the sheet, and the figures by which it was chosen."""

    at: int
    why: Why
    scores: list[Prospect] = field(default_factory=list)
    solution: searching.Solution | None = None


def choose(scout: Scout, sheet: Sheet, log_layouts: float, strategy: Strategy, keep: int = 1) -> Choice:
    """The scout must have counted the sheet last, and found nothing new. `keep` asks for runners-up."""
    safety = scout.outlook.safety
    if choice := _by_search(scout, sheet, log_layouts, strategy, keep):
        return choice
    if strategy.coin_flips:
        halves = [
            at
            for at in scout.circuits.boxes.cells[: scout.circuits.boxes.touched]
            if abs(safety[at] - 0.5) < 1e-9
        ]
        if len(halves) > 1 and (at := coinflips.closed_chain(sheet, halves)):
            return Choice(at, "50/50")
    cells = candidates(scout) if strategy.depth and scout.circuits.boxes.boxes <= MOST_BOXES else []
    if not cells:
        return Choice(scout.outlook.safest(), "safest")
    try:
        shares: dict[int, float] = {}
        if strategy.coin_flips:
            safeties = {at: safety[at] for at in scout.circuits.boxes.cells[: scout.circuits.boxes.touched]}
            wanted = {at for at, chance in safeties.items() if chance >= 0.5 - 1e-9} | {
                each.at for each in cells
            }
            shares = coinflips.in_the_making(scout, sheet, log_layouts, wanted)
            for at in sorted(shares):
                if at in safeties and coinflips.is_forced(safeties[at], shares[at]):
                    return Choice(at, "50/50")
        scores = LookAhead(scout, strategy, sheet, log_layouts).ranked(cells, shares, keep)
    except Unfinished as reason:
        if reason.stop is Stop.TIME:
            raise
        return Choice(cells[0].at, "safest")  # what follows is too wide to count
    return Choice(scores[0].at, "look-ahead", scores)


def _by_search(
    scout: Scout, sheet: Sheet, log_layouts: float, strategy: Strategy, keep: int
) -> Choice | None:
    most = strategy.search
    work = most * (5000 if most <= 1000 else 10_000)  # steps
    if most and sheet.height * sheet.width <= SMALL_BOARD:
        small = searching.whole_board(sheet, scout.circuits, log_layouts, searching.small_board_layouts(most))
        if small and (solution := scout.solved(sheet, small, keep)):
            return Choice(solution.moves[0][0], "search", solution=solution)
    whole = searching.whole_board(sheet, scout.circuits, log_layouts, most)
    if whole and (solution := searching.solve(sheet, whole, work, keep, scout.check)):
        return Choice(solution.moves[0][0], "search", solution=solution)
    region = searching.sealed_region(sheet, scout.circuits, most)
    if region and (solution := searching.solve(sheet, region, work, keep, scout.check)):
        return Choice(solution.moves[0][0], "region", solution=solution)
    return None
