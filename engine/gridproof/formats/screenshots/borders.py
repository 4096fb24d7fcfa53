"""On which sides a board may go on. A side is closed only if a frame or a margin shows that the board ends.

What lies just past the last line must be in view, and must look like the start of no cell. It is out of view
past the end of the picture, and under another window. A frame turns at the corners of the board, whereas the
edge of a window on top runs straight past them. All is written for the bottom, and applied to each side.
"""

from itertools import compress

import numpy as np
from scipy import ndimage

from gridproof.formats.screenshots.likeness import distances
from gridproof.formats.screenshots.network import Array
from gridproof.minesweeper.sight import EDGES, Edge

_THINNEST_FRAME, _DEPTHS = 0.1, (0.18, 0.35)  # in cells
_STEP, _NOISE = 6, 2.5  # in levels of 255
_SHIFTS = 0, -1, -0.5, 0.5, 1  # in pixels
_SAMPLES = 12  # across a cell


def open_edges(pixels: Array, xs: Array, ys: Array) -> tuple[Edge, ...]:
    """`xs` and `ys` are the lines of the board."""
    turned, (height, width) = pixels.transpose(1, 0, 2), pixels.shape[:2]
    sides = {
        "top": (pixels[::-1], xs, height - ys[::-1]),
        "right": (turned, ys, xs),
        "bottom": (pixels, xs, ys),
        "left": (turned[::-1], ys, width - xs[::-1]),
    }
    margins = [_margin(*sides[edge]) for edge in EDGES]
    # Between two open edges no corner shows, and a narrow margin could be cells of a new look.
    least = [0 if margins[at - 1] or margins[at - 3] else 1 for at in range(4)]
    return tuple(compress(EDGES, np.less_equal(margins, least)))


def _margin(pixels: Array, xs: Array, ys: Array) -> float:
    """How far one sees past the last line, in cells, or 0 if more cells may begin there."""
    pitch = float(np.median(np.diff(ys)))
    room = _end_of_view(pixels, xs, ys[-1], pitch) - ys[-1]
    if room < max(2, _THINNEST_FRAME * pitch):
        return 0
    for depth in _DEPTHS:
        starts = _starts(pixels, xs, ys, min(room - 1, depth * pitch))
        # A wide gap between tiles looks like a margin. Nothing but the tiles further out tells them apart.
        if (_like_cells(starts) & ((_pattern(starts[-1]) > 2 * _NOISE) | (depth == _DEPTHS[-1]))).any():
            return 0
    return float(room / pitch)


def _end_of_view(pixels: Array, xs: Array, line: float, pitch: float) -> int:
    """The first row of pixels near the line where an edge runs along the board and past both its corners."""
    top = max(0, round(line - 0.9 * pitch))
    places = np.arange(max(0, round(xs[0] - pitch)), min(pixels.shape[1], round(xs[-1] + pitch)))
    band = pixels[top : round(line + 0.5 * pitch), places].astype(np.int16)
    stepped = np.abs(np.diff(band, axis=0)).max(axis=2) > _STEP
    outside = np.maximum(xs[0] - places, places - xs[-1]) / pitch
    across = stepped[:, outside < 0].mean(axis=1) > 0.5
    for side in places < xs[0], places > xs[-1]:
        if (corner := side & (outside > _THINNEST_FRAME)).any():
            across &= stepped[:, corner].mean(axis=1) > 0.9
    return top + 1 + int(across.argmax()) if across.any() else len(pixels)


def _starts(pixels: Array, xs: Array, ys: Array, depth: float) -> Array:
    """The pixels just past each line: by line (inner ones at each shift), cell, depth and place."""
    lines = np.append(ys[-9:-1, None] + _SHIFTS, ys[-1])
    heights = (lines[:, None] + np.linspace(0.25, 1, 4) * depth).astype(int).clip(0, len(pixels) - 1)
    places = np.linspace(xs[:-1], xs[1:], 2 * _SAMPLES, endpoint=False, axis=1).astype(int)
    found = pixels[heights[:, None, :, None], places.clip(0, pixels.shape[1] - 1)[:, None]]
    result: Array = ndimage.uniform_filter1d(found.astype(np.float32), 4, axis=3)[:, :, :, ::2]
    return result


def _like_cells(starts: Array) -> Array:
    """Which starts past the last line are about as like the board's own as those are like each other."""
    beyond, own = starts[-1], np.concatenate(starts[:-1])
    usual = np.median(distances(starts[-1 - len(_SHIFTS)], own[: -len(_SHIFTS) * len(beyond)]).min(axis=1))
    noise, apart = min(_NOISE, np.ptp(own) / 30), distances(beyond, own)
    # In a blurred picture a frame may be much like a bevel, but it lacks the breaks between the cells.
    broken = _pattern(beyond) > 0.6 * _pattern(own[apart.argmin(axis=1)]) - noise / 3
    result: Array = (apart.min(axis=1) <= noise + 1.5 * usual) & broken
    return result


def _pattern(starts: Array) -> Array:
    """How much each varies along the line."""
    result: Array = np.sqrt(starts.var(axis=2).mean(axis=(1, 2)))
    return result
