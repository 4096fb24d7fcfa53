"""Telling hidden cells from empty open ones. Both are blank, and every skin draws them in its own way.

The rules of the game give examples of each. A game opens all the neighbours of an empty cell, so blank cells
that touch are of one sort, unless their colours are plainly different. A group of them is hidden if some
number needs it for its mines, and cells with numbers show what an open tile looks like. The other groups go
with the examples that they resemble.
"""

import numpy as np
from scipy import ndimage

from gridproof.formats.screenshots.likeness import kinds, nearest, rims
from gridproof.formats.screenshots.network import BLANK, FLAG, FOREIGN, Array
from gridproof.formats.screenshots.survey import Cells

AROUND = np.ones((3, 3), int)
_NOISE = 2.0  # in levels of 255: a smaller difference means nothing
SAME_TILE = 40
_LARGE = 8  # cells


def neighbours(marked: Array) -> Array:
    """How many marked cells each cell has around it, itself included."""
    result: Array = ndimage.convolve(marked.astype(int), AROUND, mode="constant")
    return result


def empty_cells(sights: Array, cells: Cells, cut: Array) -> tuple[Array, Array]:
    """Which cells are open and empty, and of which cells it is unsure whether they are open.

    A number that is `cut` lies on an open edge, and may have its mines out of sight.
    """
    blank, digits = sights == BLANK, sights < FLAG
    groups = np.zeros(blank.shape, int)
    for tile in _tiles(cells, blank):
        groups[tile] = ndimage.label(tile, AROUND)[0][tile] + groups.max()
    members = [groups == number for number in range(1, groups.max() + 1)]
    needed, looks = _needed(sights, cut, members), _Looks(cells, digits, groups)
    # A number that touches an opening and a hidden group needs the second only once the first is left out.
    by_tile = looks.openness(needed | (sights == FLAG))
    needed |= _needed(sights, cut, [group for group in members if np.median(by_tile[group]) < 0.7])
    if members and not needed.any():  # then the groups least like the numbers' tiles serve as examples
        aloof = np.array([np.median(looks.to_digits[group]) for group in members])
        needed = np.isin(groups, 1 + np.flatnonzero(_leaning(aloof, aloof.min()) > 0.7))
    others = [group for group in members if not needed[group].any()]
    needed &= ~_much_nearer(looks.to_digits, needed)  # the pointer may light a cell up
    to_hidden, by_tile = looks.distance_to(needed, whole=True), looks.openness(needed | (sights == FLAG))
    empty, unsure, broken = np.zeros_like(blank), np.zeros_like(blank), np.zeros_like(blank)
    for group in others:
        border = (neighbours(group) > 0) & ~group
        breaks = sights[border & ~digits]  # the pointer may lie on a cell or two
        whole = (breaks == FOREIGN).all() and len(breaks) <= 2
        walled = group.sum() if whole and border.sum() >= 8 and (border & ~cut).sum() >= 5 else 0
        apart = float(np.median(to_hidden[group])) if needed.any() else None
        empty[group], unsure[group] = _judged(apart, float(np.median(by_tile[group])), walled)
        broken[group] = len(breaks) > 0.3 * border.sum()  # an opening is bordered by numbers
    if (openings := empty & ~unsure).any() and needed.any():  # now there are examples of both sorts
        by_whole = _leaning(to_hidden, looks.distance_to(openings, whole=True))
        for group in (group for group in others if not openings[group].any()):
            if abs(lean := np.median(by_whole[group])) > 0.7:
                empty[group], unsure[group] = lean > 0, False
            else:
                unsure[group] |= lean > 0
    # A cell with the other sort's tile may be under the pointer, or be a digit that was taken for a mark.
    unsure |= ~digits & ~empty & _much_nearer(looks.to_digits, blank & ~empty)
    unsure |= empty & (broken | _much_nearer(to_hidden, empty))
    to_cover = looks.distance_to(blank & ~empty & ~unsure)  # a number on a hidden tile is a solver's
    unsure |= digits & (to_cover < 4 * _NOISE) & _much_nearer(to_cover, digits, 0.5)
    return empty, unsure


def _needed(sights: Array, cut: Array, groups: list[Array]) -> Array:
    """Those of the groups without which some number would have too few cells for its mines."""
    needed = np.zeros(sights.shape, bool)
    blank = np.any([needed, *groups], axis=0)
    lacking = np.where((sights < FLAG) & ~cut, sights - neighbours((sights >= FLAG) & (sights != BLANK)), 0)
    for group in groups:
        if ((lacking > neighbours(blank & ~group)) & (neighbours(group) > 0)).any():
            needed |= group
    return needed


def _judged(apart: float | None, lean: float, walled: int) -> tuple[bool, bool]:
    """Whether a group that no number needs is empty, and whether that is unsure.

    `apart` is its distance from the needed cells, if there are any, and `lean` says how open its tiles look.
    `walled` is its size if, like an opening, it has a long border of nothing but numbers, or else 0.
    """
    large = walled >= _LARGE
    if apart is not None and walled and apart > _NOISE * (1 if large else 4):
        return True, False
    if apart is None and large and lean > 0:
        return True, False
    if apart is not None and apart <= 2 * _NOISE:
        return False, large
    plainly_hidden = lean <= -0.4 and not large and (apart is None or apart <= 4 * _NOISE)
    return lean >= 0, lean < 0.4 and not plainly_hidden


def _much_nearer(distances: Array, usual: Array, most: float = 0.8) -> Array:
    """Where the distance is less than a third of what it is for most of the usual cells."""
    return _leaning(np.quantile(distances[usual], most), distances) > 1.2 if usual.any() else usual


def odd_tiles(cells: Cells, blank: Array) -> Array:
    """Those of these blank cells that have a rare look. A game may mark a flag by colour alone."""
    tiles, result = _tiles(cells, blank), np.zeros_like(blank)
    for kind in tiles:
        if kind.sum() < 0.5 * tiles[0].sum() and not ndimage.binary_erosion(kind, AROUND).any():
            result |= kind
    return result


def _tiles(cells: Cells, blank: Array) -> list[Array]:
    """Blank cells in sets of plainly different colours, the largest first."""
    return [
        kind
        for kind, _ in kinds(
            blank, lambda cell: np.abs(cells.grounds - cells.grounds[cell]).max(axis=2) < SAME_TILE
        )
    ]


class _Looks:
    def __init__(self, cells: Cells, digits: Array, groups: Array) -> None:
        self._shape = digits.shape
        small = np.concatenate(cells.thumbnails)
        rim, ground = rims(small), np.concatenate(cells.grounds)
        tiles = np.concatenate([rim, np.repeat(ground[:, None], rim.shape[1] // 2, axis=1)], axis=1)
        self._tiles, self._wholes = (_steadied(each, groups.ravel()) for each in (tiles, small))
        self.to_digits = self.distance_to(digits)

    def distance_to(self, examples: Array, whole: bool = False) -> Array:
        """From each cell to the nearest example: by the tile alone, or else with its middle too."""
        features = self._wholes if whole else self._tiles
        return nearest(features, features[examples.ravel()]).clip(max=255).reshape(self._shape)

    def openness(self, covered: Array) -> Array:
        """How each cell's tile leans: towards those of the numbers, or those of the covered examples."""
        return _leaning(self.distance_to(covered), self.to_digits) if covered.any() else np.zeros(self._shape)


def _steadied(features: Array, groups: Array) -> Array:
    """Features count for less where they vary among blank cells that touch, and so are of one sort."""
    members = [features[groups == number] for number in range(1, groups.max() + 1)]
    offsets = [each - each.mean(axis=0) for each in members if len(each) > 1]
    spread = np.concatenate(offsets).std(axis=0) if offsets else 0
    result: Array = features * _NOISE / np.hypot(_NOISE, spread)
    return result


def _leaning(to_hidden: Array, to_open: Array) -> Array:
    """Positive where a cell is nearer to open examples; 0.7 is twice as near."""
    result: Array = np.log((to_hidden + _NOISE) / (to_open + _NOISE))
    return result
