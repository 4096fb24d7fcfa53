"""The first click."""

from functools import lru_cache
from math import comb

from gridproof.minesweeper.playing import searching
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.guessing import SMALL_BOARD, choose
from gridproof.minesweeper.playing.players import Player
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.strategies import STRATEGIES, Strategy
from gridproof.support.rectangles import Cell

_MOST_LAYOUTS = 10_000


def opening(size: Size, rule: str, player: Player) -> Cell:
    """A function of the user's is not asked for the first click, and gets the default strategy's."""
    return _opening(size, rule, player if isinstance(player, Strategy) else STRATEGIES["default"])


@lru_cache(maxsize=64)
def _opening(size: Size, rule: str, strategy: Strategy) -> Cell:
    """By search on the smallest boards, where a side can beat a corner; otherwise the usual cell.

    Every cell of an empty board is equally safe, so the classic rule does not change which one wins most.
    """
    cells = size.width * size.height
    if (
        rule == "classic"
        and cells <= SMALL_BOARD
        and size.mines
        and comb(cells, size.mines) <= min(_MOST_LAYOUTS, searching.small_board_layouts(strategy.search))
    ):
        sheet = size.blank()._marking()
        scout = Scout(sheet)
        if weighed := scout.count(sheet):
            return sheet.cell(choose(scout, sheet, weighed.log_layouts, strategy).at)
    return size.first_click(rule)
