"""What the cells of a lattice look like. Only those that are asked for are shown to the network."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from gridproof.formats.screenshots import borders, likeness, network
from gridproof.formats.screenshots.lattice import Lattice
from gridproof.formats.screenshots.network import Array
from gridproof.minesweeper.sight import Edge
from gridproof.support.rectangles import Cell

_FAINTEST_LINE = 3  # in levels of 255
_CLEAR = 0.97  # a chance
_STRAIGHT = 0.12  # how much two stretches of one line may differ, as a share of their squared steps


class Area(NamedTuple):
    """A rectangle of cells. `bottom` and `right` are just past it."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


class Cells(NamedTuple):
    """Arrays whose first two axes are the rows and columns of an area."""

    thumbnails: Array
    grounds: Array
    chances: Array
    shapes: Array
    heights: Array

    def like(self, cell: Cell, limit: float) -> Array:
        """Which cells differ from this one by less than the limit, in levels of 255."""
        found = likeness.distances(self.thumbnails[cell][None], np.concatenate(self.thumbnails))
        result: Array = found.reshape(self.grounds.shape[:2]) < limit
        return result


class Survey:
    def __init__(self, image: Image.Image, pixels: Array, lattice: Lattice) -> None:
        self.image, self.pixels, self.lattice = image, pixels, lattice
        self._known: list[Array] = []
        self._looked = np.zeros((len(lattice.ys) - 1, len(lattice.xs) - 1), bool)
        across, down = _steps(pixels, *lattice), _steps(pixels.transpose(1, 0, 2), *lattice[::-1])
        upright, level = _drawn(across, lattice.xs, image.width), _drawn(down, lattice.ys, image.height).T
        self.framed = upright[:, :-1] & upright[:, 1:] & level[:-1] & level[1:]
        """Whether each cell has an edge on all four sides."""
        self.upright = upright = upright & _straight(across)
        """For each row of cells, whether a straight line is drawn at each upright one of the lattice."""
        self.level = level = level & _straight(down).T
        sides = np.mean([upright[:, :-1], upright[:, 1:], level[:-1], level[1:]], axis=0)
        self.ruled = self.framed & (ndimage.uniform_filter(sides, 3) > 0.55)
        """Whether it is framed, and among straight lines. The edges in a photograph are seldom straight."""

    def box(self, area: Area) -> network.Box:
        xs, ys = self.lattice
        return xs[area.left], ys[area.top], xs[area.right], ys[area.bottom]

    def open_edges(self, area: Area) -> tuple[Edge, ...]:
        xs, ys = self.lattice.xs[area.left : area.right + 1], self.lattice.ys[area.top : area.bottom + 1]
        return borders.open_edges(self.pixels, xs, ys)

    def cells(self, area: Area) -> Cells:
        if len(new := np.argwhere(~self._looked[area.slices]) + np.array([area.top, area.left])):
            looks = self._looks([self.box(Area(row, row + 1, column, column + 1)) for row, column in new])
            size = self._looked.shape
            self._known = self._known or [np.zeros(size + look.shape[1:], look.dtype) for look in looks]
            for field, look in zip(self._known, looks, strict=True):
                field[tuple(new.T)] = look
            self._looked[area.slices] = True
        return Cells(*(field[area.slices] for field in self._known))

    def _looks(self, boxes: list[network.Box]) -> Cells:
        """A mark that is unclear and tiny, as on a plain button, gets a second look from closer."""
        patches = np.array([network.patch(self.image, box) for box in boxes])
        grounds, (chances, shapes) = likeness.grounds(patches), network.look_at(patches)
        if len(tiny := np.flatnonzero((chances.max(axis=1) < _CLEAR) & likeness.tiny(patches, grounds))):
            closer = np.array([network.patch(self.image, boxes[each], zoom=2) for each in tiny])
            for each, chance, shape in zip(tiny, *network.look_at(closer), strict=True):
                if chance.max() > chances[each].max():
                    chances[each], shapes[each] = chance, shape
        return Cells(likeness.thumbnails(patches), grounds, chances, shapes, likeness.heights(patches))


def _steps(pixels: Array, xs: Array, ys: Array) -> Array:
    """For each row of cells and each upright line, how the colours change on the way across that line."""
    reach = round(0.14 * float(np.median(np.diff(xs)))) + 1
    places = np.clip(
        np.rint(xs - 0.5).astype(int)[:, None] + np.arange(-reach, reach + 1), 0, pixels.shape[1] - 1
    )
    heights = (ys[:-1, None] + np.diff(ys)[:, None] * np.linspace(0.28, 0.68, 5)).astype(int)
    bands = pixels[heights].sum(axis=1, dtype=np.int16)[:, places].astype(np.float32) / heights.shape[1]
    result: Array = (bands[:, :, 2:] - bands[:, :, :-2]).reshape(len(heights), len(xs), -1)
    return result


def _drawn(steps: Array, xs: Array, width: int) -> Array:
    """The edge of the picture counts as a line, since a board may be cut out exactly."""
    margin = 0.2 * np.median(np.diff(xs))
    faintest = np.where(_straight(steps), _FAINTEST_LINE / 2, _FAINTEST_LINE)
    result: Array = (np.abs(steps).max(axis=2) > faintest) | (xs < margin) | (xs > width - margin)
    return result


def _straight(steps: Array) -> Array:
    """Whether each stretch of a line looks like another one, at most three cells along it."""
    energy, result = (steps**2).sum(axis=2), np.zeros(steps.shape[:2], bool)
    for gap in (1, 2, 3):
        same = ((steps[gap:] - steps[:-gap]) ** 2).sum(axis=2) <= _STRAIGHT * (
            energy[gap:] + energy[:-gap]
        ) / 2
        result[gap:] |= same
        result[:-gap] |= same
    return result
