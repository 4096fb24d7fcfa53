"""A picture's board as a table of cells, or the reason why it cannot be trusted."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from gridproof.formats.entry import Table
from gridproof.formats.screenshots import extent, files
from gridproof.formats.screenshots.lattice import Edges
from gridproof.formats.screenshots.marks import MOST_DOUBTFUL, marks
from gridproof.formats.screenshots.network import BLANK, FLAG, FOREIGN, MINE, Array
from gridproof.formats.screenshots.survey import Area, Survey
from gridproof.minesweeper.sight import Sight
from gridproof.support.errors import BoardError

_LEAST_PIXELS = 27
_REFITS = 3
_ADVICE = (
    "A sharp PNG screenshot of the whole board, with nothing over it and at least 10 pixels to a cell, "
    "reads best; or type the board in"
)


def read(content: bytes) -> Table:
    if files.is_own_picture(content):
        raise BoardError("gridproof drew this picture, and it is no screenshot; give the board that it shows")
    image = files.decoded(content)
    survey, area = _board(image)
    cells = survey.cells(area)
    sights = cells.chances.argmax(axis=2)
    found = "found a grid of {} rows and {} columns".format(*sights.shape)
    if not (sights < FLAG).any():
        raise BoardError(f"{found}, but no number in it; if it is a new game, open a cell first")
    if extent.goes_on(survey, area):
        raise BoardError(f"{found}, but the board seems to go on past it, or to be partly covered. {_ADVICE}")
    characters, doubtful = marks(cells)
    if doubtful.sum() > min(MOST_DOUBTFUL, doubtful.size // 6):
        over = "; they look like the mines of a finished game" * bool(
            2 * (sights == MINE).sum() > doubtful.sum()
        )
        raise BoardError(f"{found}, but cannot be sure of {doubtful.sum():,} of its cells{over}. {_ADVICE}")
    left, top, right, bottom = map(round, survey.box(area))
    sight = Sight(
        tuple("".join(row) for row in characters),
        doubtful=tuple((row, column) for row, column in np.argwhere(doubtful).tolist()),
        box=(max(left, 0), max(top, 0), min(right, image.width), min(bottom, image.height)),
    )
    return Table(sight.seen, fixed=True, sight=sight)


def _board(image: Image.Image) -> tuple[Survey, Area]:
    """The first lattice that is plainly a board, or else the one that is most like one."""
    pixels, best, found = np.asarray(image), 0.0, None
    for survey, area in _cores(image, pixels) if min(image.size) >= _LEAST_PIXELS else ():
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
        if marked >= 8 and sure.mean() > 0.95 and foreign < 0.03 * sure.size and sure.size >= 64:
            return survey, area
        if (score := marked + 0.05 * sure.sum() - foreign) > best:
            best, found = score, (survey, area)
    if found is None:
        raise BoardError(f"found no Minesweeper board in the picture. {_ADVICE}")
    return found


def _cores(image: Image.Image, pixels: Array) -> Iterator[tuple[Survey, Area]]:
    """Each lattice with its ruled cells. It is fitted to those again, for as long as that finds more."""
    edges = Edges(image)
    for lattice in edges.lattices():
        survey = Survey(image, pixels, lattice)
        area = extent.core(survey.ruled)
        for _ in range(_REFITS if min(extent.size(area)) >= 2 else 0):
            before = np.prod(extent.size(area))
            closer = Survey(image, pixels, edges.refitted(survey.box(area), extent.size(area)))
            if np.prod(extent.size(found := extent.core(closer.ruled))) >= 0.8 * before:
                survey, area = closer, found
            if np.prod(extent.size(area)) <= before:
                break
        yield survey, area


def _middle(area: Area) -> Area:
    row, column = (area.top + area.bottom) // 2, (area.left + area.right) // 2
    top, left = max(area.top, row - 4), max(area.left, column - 4)
    return Area(top, min(area.bottom, top + 8), left, min(area.right, left + 8))
