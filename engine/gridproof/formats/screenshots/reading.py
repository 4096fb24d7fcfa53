"""A picture's board as a table of cells, or the reason why it cannot be trusted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from gridproof.formats.entry import Table
from gridproof.formats.screenshots import extent, files
from gridproof.formats.screenshots.lattice import Edges
from gridproof.formats.screenshots.marks import marks
from gridproof.formats.screenshots.network import BLANK, FLAG, FOREIGN
from gridproof.formats.screenshots.survey import Area, Survey
from gridproof.minesweeper.sight import Edge, Sight
from gridproof.support.errors import BoardError

_LEAST_PIXELS = 27
_REFITS = 3
_SIDES: tuple[Edge, ...] = "top", "bottom", "left", "right"  # in the order of `extent.inner_strips`
_AMPLE = 60  # a score that takes dozens of sure marks, whatever else is drawn on the board
_CLOSE_UP = 200  # cells. Among so few, a line may look different at each of them, and so not seem straight.
_LEAST_SURE = 0.4  # of the numbers
_ADVICE = (
    "A sharp PNG screenshot, with nothing over the board and at least 10 pixels to a cell, "
    "reads best; or type the board in"
)


class _Grid(NamedTuple):
    """Cells that may be a board. They are `clear` if nearly all look like a game's."""

    survey: Survey
    area: Area
    clear: bool
    score: float


def read(content: bytes) -> Table:
    if files.is_own_picture(content):
        raise BoardError("gridproof drew this picture, and it is no screenshot; give the board that it shows")
    image = files.decoded(content)
    edges = Edges(image) if min(image.size) >= _LEAST_PIXELS else None
    if edges is None or (found := _likeliest(_grids(image, edges))) is None:
        raise BoardError(f"found no Minesweeper board in the picture. {_ADVICE}")
    sight = _sight(image, found)
    if other := _another(image, edges, sight):
        sizes = " and one of ".join("{} by {}".format(*extent.size(each.area)) for each in (found, other))
        raise BoardError(
            f"the picture holds two boards, one of {sizes} cells; crop it to the one that you mean"
        )
    return Table(sight.seen, fixed=True, sight=sight)


def _sight(image: Image.Image, grid: _Grid, trimmed: tuple[Edge, ...] = ()) -> Sight:
    """A side that is all in doubt, and could be a margin, is trimmed off. Its edge stays open."""
    survey, area = grid.survey, grid.area
    cells = survey.cells(area)
    found = "found a grid of {} rows and {} columns".format(*extent.size(area))
    if not (cells.chances.argmax(axis=2) < FLAG).any():
        raise BoardError(f"{found}, but no number in it; if it is a new game, open a cell first")
    sight = marks(cells, survey.open_edges(area) + trimmed)
    for edge, (_, rest) in zip(_SIDES, extent.inner_strips(area), strict=True):
        unsure = replace(sight, open_edges=(edge,)).on_open_edges() <= set(sight.doubtful)
        if unsure and min(extent.size(rest)) >= extent.LEAST_SIDE and edge not in survey.open_edges(rest):
            return _sight(image, grid._replace(area=rest), (*trimmed, edge))
    numbers = {(y, x) for y, row in enumerate(sight.seen) for x, mark in enumerate(row) if mark in "12345678"}
    numbers = numbers - sight.on_open_edges() or numbers
    if len(numbers.difference(sight.doubtful)) <= _LEAST_SURE * len(numbers):
        raise BoardError(f"{found}, but its numbers are unclear, or not those of a game. {_ADVICE}")
    left, top, right, bottom = map(round, survey.box(area))
    return replace(sight, box=(max(left, 0), max(top, 0), min(right, image.width), min(bottom, image.height)))


def _another(image: Image.Image, edges: Edges, sight: Sight) -> _Grid | None:
    """A second board. Whatever lies beyond an open edge may be more of the first, and is left out."""
    assert sight.box
    ends = zip(("left", "top", "right", "bottom"), sight.box, (0, 0, *image.size), strict=True)
    left, top, right, bottom = (end if edge in sight.open_edges else at for edge, at, end in ends)
    rest = image.copy()
    rest.paste("gray", (left, top, right, bottom))
    edges.forget((left, top, right, bottom))
    for grid in _grids(rest, edges, tries=1):
        with suppress(BoardError):
            if grid.clear and _sight(rest, grid):
                return grid
    return None


def _likeliest(grids: Iterator[_Grid]) -> _Grid | None:
    """The first that is plainly a board, or else the one that is most like one."""
    others = []
    for grid in grids:
        if (grid.clear and np.prod(extent.size(grid.area)) >= 64) or grid.score > _AMPLE:
            return grid
        others.append(grid)
    return max((grid for grid in others if grid.score > 0), key=lambda grid: grid.score, default=None)


def _grids(image: Image.Image, edges: Edges, tries: int | None = None) -> Iterator[_Grid]:
    pixels = np.asarray(image)
    for lattice in islice(edges.lattices(), tries):
        survey, area = _core(Survey(image, pixels, lattice), edges)
        if min(extent.size(area)) < 2 or np.prod(extent.size(area)) > extent.MOST_CELLS:
            continue
        if (survey.cells(_middle(area)).chances.argmax(axis=2) == FOREIGN).mean() > 0.5:
            continue
        area = extent.board_around(survey, area)
        if min(extent.size(area)) < extent.LEAST_SIDE:
            continue
        chances = survey.cells(area).chances
        sure = chances.max(axis=2) > 0.8
        marked, foreign = (sure & (chances.argmax(axis=2) < BLANK)).sum(), chances[..., FOREIGN].sum()
        clear = marked >= 5 and sure.mean() > 0.95 and foreign < 0.03 * sure.size
        yield _Grid(survey, area, bool(clear), float(marked + 0.05 * sure.sum() - foreign))


def _core(survey: Survey, edges: Edges) -> tuple[Survey, Area]:
    """The ruled cells of a lattice. It is fitted to those again, for as long as that finds more."""
    area = extent.core(survey.ruled)
    for _ in range(_REFITS if min(extent.size(area)) >= 2 else 0):
        before = np.prod(extent.size(area))
        closer = Survey(survey.image, survey.pixels, edges.refitted(survey.box(area), extent.size(area)))
        if np.prod(extent.size(found := extent.core(closer.ruled))) >= 0.8 * before:
            survey, area = closer, found
        if np.prod(extent.size(area)) <= before:
            break
    if min(extent.size(area)) < extent.LEAST_SIDE and survey.framed.size <= _CLOSE_UP:
        area = extent.core(survey.framed)
    return survey, area


def _middle(area: Area) -> Area:
    row, column = (area.top + area.bottom) // 2, (area.left + area.right) // 2
    top, left = max(area.top, row - 4), max(area.left, column - 4)
    return Area(top, min(area.bottom, top + 8), left, min(area.right, left + 8))
