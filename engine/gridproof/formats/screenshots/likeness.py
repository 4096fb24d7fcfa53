"""Comparing the cells of one picture with each other, which needs no knowledge of the game's skin."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from gridproof.formats.screenshots.network import SIDE, Array

_COARSE = 8
_FAINTEST_MARK = 25  # in levels of 255


def thumbnails(patches: Array) -> Array:
    """Each patch as a few coarse pixels, which a slight shift hardly changes."""
    step = SIDE // _COARSE
    column = Image.fromarray(patches.reshape(-1, SIDE, 3))
    return np.asarray(column.reduce(step), np.float32).reshape(-1, _COARSE, _COARSE, 3)


def rims(small: Array) -> Array:
    """The outermost pixels of thumbnails, where a tile has its bevel and no digit reaches."""
    return np.concatenate([small[:, 0], small[:, -1], small[:, 1:-1, 0], small[:, 1:-1, -1]], axis=1)


def grounds(patches: Array) -> Array:
    """The colour of each tile, taken between its border and its digit."""
    result: Array = np.median(patches[:, 4:-4, [4, 5, -6, -5]], axis=(1, 2)).astype(np.float32)
    return result


def tiny(patches: Array, grounds: Array) -> Array:
    """Which tiles have a mark that keeps to their middle third, or little more."""
    ink = np.abs(patches[:, 4:-4, 4:-4] - grounds[:, None, None]).max(axis=3)
    strongest = ink.max(axis=(1, 2))
    ink[:, 3:-3, 3:-3] = 0
    result: Array = (strongest > _FAINTEST_MARK) & (ink.max(axis=(1, 2)) < strongest / 5)
    return result


def heights(patches: Array) -> Array:
    """How tall the mark on each tile is, as a share of the tile."""
    middles = patches[:, 2:-2].astype(np.float32)
    # Each row is compared with its own ends, since a bevel or a line runs all the way across.
    ink = np.abs(middles[:, :, 6:-6] - np.median(middles[:, :, [3, 4, -5, -4]], axis=2, keepdims=True))
    rows = ink.max(axis=(2, 3))
    inked = rows > 0.25 * rows.max(axis=1, keepdims=True)
    result: Array = (inked.shape[1] - inked.argmax(axis=1) - inked[:, ::-1].argmax(axis=1)) / SIDE
    return result


def distances(these: Array, those: Array) -> Array:
    """The root of the mean squared difference, from each of these to each of those."""
    size = int(np.prod(these.shape[1:]))
    one, other = these.reshape(-1, size).astype(float), those.reshape(-1, size).astype(float)
    squares = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T
    result: Array = np.sqrt(np.maximum(squares, 0) / size)
    return result


def nearest(these: Array, those: Array) -> Array:
    """The distance from each of these to the most like it of those: infinite, if there are none."""
    sample = those[:: 1 + len(those) // 1000]
    result: Array = distances(these, sample).min(axis=1, initial=np.inf)
    return result


def kinds(wanted: Array, alike: Callable[[tuple[int, int]], Array]) -> list[tuple[Array, Array]]:
    """The wanted cells in sets that look alike, the largest first, each with all its like."""
    left, found = wanted.copy(), []
    while left.any():
        cell = divmod(int(left.argmax()), left.shape[1])
        like = alike(cell)
        like[cell] = True
        found.append((like & left, like))
        left &= ~like
    return sorted(found, key=lambda each: -each[0].sum())
