"""Marks that the game did not draw: the pointer, and the hints and percentages of a solver.

A game draws each of its marks in one way, and all its digits in one size. What departs from that is in doubt.
"""

import numpy as np

from gridproof.formats.screenshots.blanks import SAME_TILE, neighbours
from gridproof.formats.screenshots.likeness import distances
from gridproof.formats.screenshots.network import BLANK, FLAG, Array
from gridproof.formats.screenshots.survey import Cells

_TWINS, _SAME_GROUND = 16, 20  # in levels of 255
_TWIN_SHAPE, _SAME_SHAPE = 0.88, 0.7  # cosines
_SHORT = 0.75  # as a share of the usual height
_CERTAIN = 0.97  # a chance
_FEW = 3  # cells


def unlike_their_kind(sights: Array, cells: Cells) -> Array:
    """If two looks were given one name, one of them is misread."""
    result, to_twin = np.zeros(sights.shape, bool), np.zeros(sights.shape)
    digits = sights < FLAG
    for sight in np.unique(sights[sights < BLANK]):
        kind = sights == sight
        usual = np.median(cells.shapes[kind], axis=0)
        result[kind] = cells.shapes[kind] @ usual < _SAME_SHAPE * np.linalg.norm(usual)
        if sight < FLAG:
            grounds, middles = cells.grounds[kind], cells.thumbnails[kind][:, 1:-1, 1:-1]
            result[kind] |= np.abs(grounds - np.median(grounds, axis=0)).max(axis=1) > SAME_TILE
            result[kind] |= np.median(cells.heights[kind]) < _SHORT * np.median(cells.heights[digits])
            to_twin[kind] = np.sort(distances(middles, middles[:500]))[:, :2].max(axis=1)
    return result | (to_twin > _TWINS + 2 * np.median(to_twin[digits])) if digits.any() else result


def lone_flags(sights: Array, cells: Cells) -> Array:
    """The flags that look like no other. The pointer is easily taken for one, but it has no colour."""
    flags, result = sights == FLAG, np.zeros(sights.shape, bool)
    small, shapes = cells.thumbnails[flags], cells.shapes[flags]
    alike = (distances(small, small) < _TWINS + 2) & (shapes @ shapes.T > _TWIN_SHAPE)
    colour = np.ptp(small[:, 2:-2, 2:-2], axis=3).max(axis=(1, 2)) - np.ptp(cells.grounds[flags], axis=1)
    plain = (colour > _SAME_GROUND) & (cells.chances[flags][:, FLAG] > _CERTAIN)
    result[flags] = (alike.sum(axis=1) < 2) & ~plain
    return result


def false_zeros(sights: Array, empty: Array) -> Array:
    """Those that are a solver's. A game that prints zeros opens their neighbours, and has no empty cells."""
    zeros: Array = sights == 0
    enclosed = zeros & (neighbours(sights >= FLAG) == 0)
    return zeros if empty.any() or 2 * enclosed.sum() < zeros.sum() else np.zeros_like(zeros)


def unvouched(sights: Array, cells: Cells, strangers: Array, cut: Array) -> Array:
    """The digits that too little speaks for, given the strangers that were found. Several betray a solver."""
    digits = (sights < FLAG) & ~strangers
    strangers = strangers & ~cut  # the end of the picture is reason enough for these to look odd
    counts, near = np.bincount(sights[digits], minlength=sights.max() + 1), neighbours(strangers) > 0
    result: Array = digits & near & (counts[sights] == 1)
    if digits.any() and strangers.sum() >= _FEW:
        usual = np.median(cells.grounds[digits & (sights == counts.argmax())], axis=0)
        tinted = np.abs(cells.grounds - usual).max(axis=2) > _SAME_GROUND
        result |= digits & ((tinted & (counts[sights] <= _FEW)) | (near & (counts[sights] < _FEW)))
        result |= digits & (cells.heights < _SHORT * np.median(cells.heights[digits]))
    return result
