"""Finding evenly spaced lines, the borders of the cells, in a picture.

The pitch is the distance from one line to the next, and need not be a whole number of pixels. Straight edges
repeat at that distance both across and down. Text and ornaments repeat too, so several lattices are proposed,
and each runs over the whole picture. Everything is written for upright lines, and applied to the transposed
picture for the others.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from gridproof.formats.screenshots.network import Array, Box

_PITCHES = np.geomspace(9, 200, 1200)
_MEASURES = 0, 0, 1, 0  # by which row of `_repetition` each pitch is proposed
_BLOCK = 4  # so many rows of pixels are averaged, which quietens noise and keeps upright edges
_STRIP = 12  # in blocks
_OVERHANG = 0.25  # the part of a cell that may lie outside the picture


class Lattice(NamedTuple):
    """The places of the lines, in pixels."""

    xs: Array
    ys: Array


class Edges:
    """The upright and the level edges of a picture."""

    def __init__(self, image: Image.Image) -> None:
        self._across = _edges(np.asarray(image.reduce((1, _BLOCK))))
        self._down = _edges(np.asarray(image.reduce((_BLOCK, 1)).transpose(Image.Transpose.TRANSPOSE)))

    def lattices(self) -> Iterator[Lattice]:
        """The likeliest first."""
        sharp = [edges - ndimage.uniform_filter1d(edges, 9, axis=1) for edges in (self._across, self._down)]
        for wide, tall in _pitches(*map(_repetition, sharp)):
            rows, columns = _busiest(_echoes(sharp[0], wide), _echoes(sharp[1], tall).T, wide)
            if min(map(len, lattice := self._fitted(rows, columns, wide, tall))) > 3:
                yield lattice

    def forget(self, box: tuple[int, int, int, int]) -> None:
        left, top, right, bottom = box
        self._across[top // _BLOCK : bottom // _BLOCK + 1, left : right + 1] = 0
        self._down[left // _BLOCK : right // _BLOCK + 1, top : bottom + 1] = 0

    def refitted(self, box: Box, cells: tuple[int, int]) -> Lattice:
        """The lattice that best fits a box with so many rows and columns, and a little around it."""
        left, top, right, bottom = box
        wide, tall = (right - left) / cells[1], (bottom - top) / cells[0]
        rows = slice(max(0, int((top - tall / 2) / _BLOCK)), int((bottom + tall / 2) / _BLOCK) + 1)
        columns = slice(max(0, int((left - wide / 2) / _BLOCK)), int((right + wide / 2) / _BLOCK) + 1)
        return self._fitted(rows, columns, wide, tall)

    def _fitted(self, rows: slice, columns: slice, wide: float, tall: float) -> Lattice:
        return Lattice(_lines(self._across[rows], columns, wide), _lines(self._down[columns], rows, tall))


def _edges(pixels: Array) -> Array:
    """How sharply each pixel differs from that on its left. A faint line counts nearly like a strong one."""
    steps = np.abs(np.diff(pixels.astype(np.int16), axis=1, prepend=pixels[:, :1]))
    steepest = np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])
    result: Array = np.sqrt(np.minimum(steepest, 50), dtype=np.float32)
    return result


def _repetition(edges: Array) -> Array:
    """For each of `_PITCHES`, how much better the edges repeat at its multiples than halfway between.

    The second row is simply how well they repeat. Thin digits lie halfway, and can outweigh faint lines.
    """
    strips = np.add.reduceat(edges, np.arange(0, len(edges), _STRIP))
    power = (np.abs(np.fft.rfft(strips, 2 * edges.shape[1])) ** 2).sum(axis=0)
    echo = ndimage.gaussian_filter1d(np.fft.irfft(power)[: edges.shape[1]], 0.6)
    at = np.interp(np.outer(np.arange(1, 9) / 2, _PITCHES), np.arange(len(echo)), echo, right=0)
    whole, halfway = at[1::2].sum(axis=0), np.maximum(at[::2], 0).sum(axis=0)
    result: Array = np.maximum([whole - halfway, whole], 0)
    return result


def _pitches(across: Array, down: Array) -> list[tuple[float, float]]:
    """Those of square cells, and then the best of each direction if they differ."""
    both = ndimage.maximum_filter1d(across, 5) * ndimage.maximum_filter1d(down, 5)
    found: list[tuple[float, float]] = []
    for measure in _MEASURES:
        if both[measure, best := int(both[measure].argmax())] > 0:
            found.append((float(_PITCHES[best]),) * 2)
            both[:, max(0, best - 20) : best + 20] = 0
    for wide, tall in zip(_PITCHES[across.argmax(axis=1)], _PITCHES[down.argmax(axis=1)], strict=True):
        if 0.02 < abs(np.log(wide / tall)) < 0.9 and not np.allclose((wide, tall), found[-1:] or 0, 0.02):
            found.append((wide, tall))
    return found


def _echoes(edges: Array, pitch: float) -> Array:
    """For each square block, how well its edges recur one pitch further on."""
    whole, part = int(pitch), np.float32(pitch % 1)
    further = (1 - part) * np.roll(edges, -whole, axis=1) + part * np.roll(edges, -whole - 1, axis=1)
    products = np.roll(edges * further, whole // 2, axis=1)
    return np.asarray(Image.fromarray(products).reduce((_BLOCK, 1)))


def _busiest(across: Array, down: Array, pitch: float) -> tuple[slice, slice]:
    """The rows and columns of blocks around the largest area where edges recur in both directions."""
    size = round(2.5 * pitch / _BLOCK)
    both = np.minimum(ndimage.uniform_filter(across, size), ndimage.uniform_filter(down, size))
    areas, count = ndimage.label(both > 0.12 * both.max())
    if not count:
        return slice(0, both.shape[0]), slice(0, both.shape[1])
    weights = np.bincount(areas.ravel(), both.ravel())[1:]
    rows, columns = ndimage.find_objects(areas)[weights.argmax()]
    return rows, columns


def _lines(edges: Array, blocks: slice, guess: float) -> Array:
    """The lines over the whole width, fitted to the edges within `blocks`."""
    long = ndimage.minimum_filter1d(edges, max(2, round(0.75 * guess / _BLOCK)), axis=0)  # longer than digits
    width = edges.shape[1]
    places = np.arange(blocks.start * _BLOCK, min(width, blocks.stop * _BLOCK))
    profile = long.mean(axis=0)[places] + np.quantile(edges[:, places], 0.35, axis=0)
    profile -= profile.mean()
    pitches = guess * np.linspace(0.97, 1.03, 121)
    waves = np.exp(2j * np.pi * np.outer(1 / pitches, places))
    best = sum(np.abs(harmonic @ profile) ** 2 for harmonic in accumulate([waves] * 4, np.multiply))
    pitch = pitches[np.argmax(best)]
    start = np.angle(waves[np.argmax(best)] @ profile) / (2 * np.pi) * pitch % pitch
    lines = _snapped(np.arange(start - pitch, width + pitch, pitch), pitch, places, profile)
    result: Array = lines[(lines > -_OVERHANG * pitch) & (lines < width + _OVERHANG * pitch)]
    return result


def _snapped(lines: Array, pitch: float, places: Array, profile: Array) -> Array:
    """Some games make a few cells a pixel wider, so each line moves to where it best fits the mean line.

    The moves are the best path in which neighbours move alike, found by dynamic programming.
    """
    moves, around = np.linspace(-0.45, 0.45, 73) * pitch, np.linspace(-0.3, 0.3, 31) * pitch
    seen = np.interp(lines[:, None, None] + moves[:, None] + around, places, profile, 0, 0)
    usual = seen[:, len(moves) // 2].mean(axis=0)
    fits = seen @ (usual - usual.mean())
    fits /= max(fits.max(), 1e-9)
    costs = (0.12 + 2 / pitch) * np.abs(moves[:, None] - moves)
    totals, choices = fits[0] - 0.01 * np.abs(moves), []
    for fit in fits[1:]:
        choices.append((totals - costs).argmax(axis=1))
        totals = (totals - costs).max(axis=1) + fit
    path = [totals.argmax()]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    result: Array = lines + moves[path[::-1]]
    return result
