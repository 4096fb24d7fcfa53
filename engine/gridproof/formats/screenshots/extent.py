"""Finding which cells of a lattice are the board.

It starts from the rectangle that is richest in ruled cells. Rows and columns at its border that look like
nothing further in are dropped, and those beyond it that do are added, as some skins draw no lines.
"""

from collections.abc import Iterator

import numpy as np

from gridproof.formats.screenshots.likeness import nearest
from gridproof.formats.screenshots.network import BLANK, FLAG, FOREIGN, Array
from gridproof.formats.screenshots.survey import Area, Survey

LEAST_SIDE = 3
MOST_CELLS = 12_000
_SAME_GROUND, _SAME_TILE = 7, 14
_SAME_SHAPE = 0.95  # a cosine


def core(ruled: Array) -> Area:
    """The rectangle in which ruled cells most outnumber the others."""
    scores = np.where(ruled, 1.0, -1.2)
    sums = np.pad(scores.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    best, area = 0.0, Area(0, 0, 0, 0)
    for top in range(len(scores)):
        running = sums[top + 1 :] - sums[top]
        gains = running - np.minimum.accumulate(running, axis=1)
        rows, right = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[rows, right] > best:
            best = gains[rows, right]
            area = Area(top, top + rows + 1, int(running[rows, : right + 1].argmin()), right)
    return area


def size(area: Area) -> tuple[int, int]:
    return area.bottom - area.top, area.right - area.left


def board_around(survey: Survey, area: Area) -> Area:
    while min(size(area)) >= LEAST_SIDE:
        shares = [(_belonging(survey, strip, rest).mean(), rest) for strip, rest in inner_strips(area)]
        share, rest = min(shares)
        if share > 0.6:
            break
        area = rest
    while min(size(area)) >= 2 and np.prod(size(area)) <= MOST_CELLS:
        beyond = _outer_strips(survey, area)
        whole = next((whole for strip, whole in beyond if _belonging(survey, strip, area).mean() > 0.8), None)
        if whole is None:
            break
        area = whole
    framed = survey.framed[area.slices]
    area = area._replace(bottom=area.top + _before_gap(framed), right=area.left + _before_gap(framed.T))
    for side in range(4):
        strip, rest = list(inner_strips(area))[side]
        if min(size(rest)) >= LEAST_SIDE and _is_labels(survey, strip, rest):
            area = rest
    return area


def _before_gap(framed: Array) -> int:
    """How many rows come before the gap to a second board, if any. Only a gap has no lines between cells."""
    gaps = framed.mean(axis=1) < 0.2
    first = int(gaps.argmax())
    if min(first, (~gaps[first:]).sum()) >= LEAST_SIDE and framed[~gaps].mean() > 0.95:
        return first
    return len(gaps)


def _is_labels(survey: Survey, strip: Area, rest: Area) -> bool:
    """Labels of rows or columns count up or down, or else are ever new marks that the board lacks."""
    _, grounds, chances, shapes, _ = map(np.concatenate, survey.cells(strip))
    _, own_grounds, _, own_shapes, _ = (np.concatenate(field[1:-1, 1:-1]) for field in survey.cells(rest))
    sights = chances.argmax(axis=1)
    places = np.flatnonzero(sights < FLAG)
    run = max(np.bincount(sights[places] + way, minlength=1).max() for way in (places, len(sights) - places))
    new = (sights != BLANK) & ((shapes * np.roll(shapes, 1, axis=0)).sum(axis=1) < _SAME_SHAPE)
    new &= (nearest(grounds, own_grounds) > _SAME_GROUND) | (
        (shapes @ own_shapes.T).max(axis=1) < _SAME_SHAPE
    )
    return bool(run >= min(max(4, len(sights) - 1), 6) or new.sum() >= max(5, 0.7 * len(sights)))


def inner_strips(area: Area) -> Iterator[tuple[Area, Area]]:
    """Each row or column at the border, with the area that is left without it."""
    top, bottom, left, right = area
    yield area._replace(bottom=top + 1), area._replace(top=top + 1)
    yield area._replace(top=bottom - 1), area._replace(bottom=bottom - 1)
    yield area._replace(right=left + 1), area._replace(left=left + 1)
    yield area._replace(left=right - 1), area._replace(right=right - 1)


def _outer_strips(survey: Survey, area: Area) -> Iterator[tuple[Area, Area]]:
    """Each row or column next to the area, with the area that it makes."""
    top, bottom, left, right = area
    height, width = survey.framed.shape
    if top > 0:
        yield Area(top - 1, top, left, right), area._replace(top=top - 1)
    if bottom < height:
        yield Area(bottom, bottom + 1, left, right), area._replace(bottom=bottom + 1)
    if left > 0:
        yield Area(top, bottom, left - 1, left), area._replace(left=left - 1)
    if right < width:
        yield Area(top, bottom, right, right + 1), area._replace(right=right + 1)


def _belonging(survey: Survey, strip: Area, board: Area) -> Array:
    """For each cell of the strip, whether it could be one of the board's."""
    new, old = survey.cells(strip), survey.cells(board)
    sights, old_sights = new.chances.argmax(axis=2).ravel(), old.chances.argmax(axis=2).ravel()
    framed, old_framed = survey.framed[strip.slices].ravel(), survey.framed[board.slices].ravel()
    ground, old_ground = new.grounds.reshape(-1, 3), old.grounds.reshape(-1, 3)
    marked = (sights < BLANK) & (new.chances.max(axis=2).ravel() > 0.8)
    known_ground = nearest(ground, old_ground) < _SAME_GROUND
    known_tile = nearest(np.concatenate(new.thumbnails), np.concatenate(old.thumbnails)) < _SAME_TILE
    result: Array = framed & (marked | known_tile | (known_ground & (sights != FOREIGN)))
    digits = np.concatenate([old_sights < 9, marked & (sights < 9)])
    bare = digits & ~np.concatenate([old_framed, framed])
    if bare.sum() > 0.5 * digits.sum():  # the skin has no lines between its open cells
        open_ground = np.concatenate([old_ground, ground])[bare]
        result |= marked | ((sights == BLANK) & (nearest(ground, open_ground) < _SAME_GROUND / 2))
    vouchers = (marked & known_ground).sum() + framed.all()  # for the rest, whose look may be new
    if vouchers >= 2 and (sights != FOREIGN).all():
        result |= known_ground | framed
    return result
