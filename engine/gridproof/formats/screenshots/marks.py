"""From what the network saw to the rows of a position, with the cells that are in doubt.

Cells that look the same show the same, so they are named together, as a kind. Where the network is unsure,
the rules of the game weigh in: a number that no layout fits is ruled out, one that fits in many places gains,
and a strange mark that stands on proved mines is the game's flag.
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from gridproof.core.jobs.functions import prove
from gridproof.formats.screenshots import strangers
from gridproof.formats.screenshots.blanks import AROUND, empty_cells, neighbours, odd_tiles
from gridproof.formats.screenshots.likeness import kinds, nearest
from gridproof.formats.screenshots.network import BLANK, FLAG, FOREIGN, MINE, Array
from gridproof.formats.screenshots.survey import Cells
from gridproof.minesweeper.position import Position
from gridproof.minesweeper.sight import EDGES, Edge, Sight
from gridproof.support.errors import Inconsistent
from gridproof.support.rectangles import Cell

_MARKS = np.array(list("012345678FHHHH"))
_CERTAIN, _PLAIN, _SURE, _VAGUE, _POSSIBLE = 0.999, 0.9, 0.85, 0.55, 0.03  # chances
_TWINS = 9  # in levels of 255
_ORNAMENT_SHAPE, _TWIN_SHAPE = 0.96, 0.88  # cosines
_CROWD = 5  # of the nine cells in a block
_GAIN, _MOST_GAINS = 1.6, 9  # for each cell in which a number fits
_MANY = 0.2  # of the cells with one digit
_MOST_CLASHES = 6  # with so many, no number is trusted
_MOST_KINDS = 12  # that the rules weigh in on. Rarer ones stay in doubt.
_SECONDS = 0.2  # for one check by the rules


def marks(cells: Cells, open_edges: tuple[Edge, ...]) -> Sight:
    """A number at the border that no layout fits may have its mines out of sight, so its edge is open too."""
    sight = Sight(("H" * cells.heights.shape[1],) * cells.heights.shape[0], open_edges=open_edges)
    cut = np.zeros(cells.heights.shape, bool)
    for cell in sight.on_open_edges():
        cut[cell] = True
    characters, doubtful, clashing = _read(cells, cut)
    sides = clashing[0], clashing[:, -1], clashing[-1], clashing[:, 0]
    edges = tuple(edge for edge, side in zip(EDGES, sides, strict=True) if edge in open_edges or side.any())
    if edges != open_edges:
        return marks(cells, edges)
    unsure = tuple((row, column) for row, column in np.argwhere(doubtful).tolist())
    return Sight(tuple(map("".join, characters)), unsure, edges)


def _read(cells: Cells, cut: Array) -> tuple[Array, Array, Array]:
    """Each cell's character, whether it is in doubt, and whether it clashes. `cut` is on an open edge."""
    sights, doubtful = _sights(cells, cut)
    blank, lone = sights == BLANK, strangers.lone_flags(sights, cells)
    odd = np.isin(sights, (MINE, FOREIGN)) | (doubtful & ~blank)
    doubtful |= odd | strangers.unlike_their_kind(sights, cells)
    drawn_on = doubtful | (lone & ((sights == FLAG).sum() > 1))
    while True:  # which blank cells are hidden rests on the marks, and must not rest on a doubtful one
        doubtful |= strangers.unvouched(sights, cells, drawn_on, cut)
        trusted = np.where(lone | (doubtful & ~blank), FOREIGN, sights)
        empty, unsure = empty_cells(trusted, cells, cut)
        suspect = (unsure & (trusted < FLAG)) | strangers.false_zeros(trusted, empty & ~unsure)
        if not suspect.any():
            break
        doubtful, drawn_on = doubtful | suspect, drawn_on | suspect
    characters = np.where(empty, "0", _MARKS[sights])
    tinted = odd_tiles(cells, blank & ~empty) | odd_tiles(cells, empty)
    doubtful |= unsure | tinted
    doubtful |= _beside_covers(empty, ~empty & (sights >= FLAG) & ~doubtful & ~lone)
    clashing, doubtful, verdicts = _clashes(characters, doubtful, cut)
    known = np.where(doubtful, "H", characters)
    flags = _flags_among(odd | tinted | (sights == FLAG), cells, known, verdicts)
    flags |= lone & ~odd & (verdicts == "M")
    return np.where(flags, "F", characters), (doubtful | lone) & ~flags, clashing


def _clashes(characters: Array, doubtful: Array, cut: Array) -> tuple[Array, Array, Array]:
    """The numbers that no layout fits, the doubtful cells once those are added, and the verdicts on the rest.

    A game shows no numbers that clash, so one of them is misread, or a cell beside them. If that befalls
    many cells with one digit, the digit itself may be misread.
    """
    shown, clashing = np.char.isdigit(characters), np.zeros_like(doubtful)
    for _ in range(_MOST_CLASHES):
        verdicts = _verdicts(np.where(doubtful, "H", characters), cut)
        if not isinstance(verdicts, Inconsistent):
            return clashing, doubtful, verdicts
        for cell in verdicts.conflict.clues:
            clashing[cell] = True
        doubtful = doubtful | (shown & (neighbours(clashing) > 0))
        for mark in np.unique(characters[clashing]):
            doubtful |= (characters == mark) & (clashing[characters == mark].mean() > _MANY)
    return clashing, doubtful | shown, np.full(characters.shape, "?")


def _sights(cells: Cells, cut: Array) -> tuple[Array, Array]:
    """What each cell shows, and whether that is unsure."""
    sights, plain = cells.chances.argmax(axis=2), cells.chances.max(axis=2) >= _PLAIN
    plain &= np.sort(cells.chances[..., :FLAG])[..., -2] < _POSSIBLE
    # A 5 is far commoner than the 6 or 8 that it resembles, so on a board with no 5 those need more.
    unlikely = np.isin(sights, (6, 8)) & (5 not in sights) & (cells.chances.max(axis=2) < _CERTAIN)

    def twins(cell: Cell) -> Array:
        result: Array = cells.like(cell, _TWINS) & (cells.shapes @ cells.shapes[cell] > _TWIN_SHAPE)
        return result

    adorned = _adorned(sights, plain, cells, twins)
    sights[adorned], plain[adorned] = BLANK, True
    # The network may see a little of every mark in the noise or the grain of a blank tile.
    vague = (cells.chances[..., :BLANK].max(axis=2) < _VAGUE) & (cells.chances[..., BLANK] >= _POSSIBLE)
    to_blank, to_mark = (
        nearest(cells.thumbnails[vague], cells.thumbnails[examples])
        for examples in (plain & (sights == BLANK), ~vague & (sights != BLANK))
    )
    vague[vague] = to_blank < np.minimum(_TWINS, to_mark / 1.5)
    sights[vague], plain[vague] = BLANK, True
    if plain.all():
        return sights, unlikely & (sights != BLANK)
    empty, unsure = empty_cells(sights, cells, cut)
    known = np.where(plain & ~unsure, np.where(empty, "0", _MARKS[sights]), "H")
    for kind, like in kinds(~plain, twins)[:_MOST_KINDS]:
        sight, sure = _named(kind, cells.chances[like].mean(axis=0), known, cut)
        sights[kind], plain[kind], known[kind] = sight, sure, _MARKS[sight] if sure else "H"
        plain[like & (sights != sight) & (sights != BLANK)] = False
    return sights, ~plain | (unlikely & (sights != BLANK))


def _adorned(sights: Array, plain: Array, cells: Cells, twins: Callable[[Cell], Array]) -> Array:
    """Blank tiles whose ornament was taken for a mark.

    No mark but a 0 fills a block of nine cells, and flags do not crowd together away from all numbers.
    """
    marked, result = (sights != 0) & ~(plain & (sights == BLANK)), np.zeros_like(plain)
    remote = marked & (neighbours(sights < FLAG) == 0)
    for kind, like in kinds(remote | ndimage.binary_erosion(marked, AROUND), twins):
        crowd = neighbours(like)
        if (crowd[kind] == AROUND.size).any() or (crowd[kind & remote] >= _CROWD).sum() >= 3:
            result |= like
    if result.any():  # noise takes some further from the first example than twins are, but not from all
        apart = nearest(cells.thumbnails[marked], cells.thumbnails[result])
        alike = (cells.shapes[marked] @ cells.shapes[result].T).max(axis=1)
        result[marked] |= (apart < _TWINS) & (alike > _ORNAMENT_SHAPE)
    return result


def _named(kind: Array, chances: Array, known: Array, cut: Array) -> tuple[int, bool]:
    """What these cells show, and whether that is sure. It takes several cells to overrule the network."""
    weights = chances.copy()
    for digit in np.flatnonzero(chances[:FLAG] >= _POSSIBLE):
        fits = not isinstance(_verdicts(np.where(kind, str(digit), known), cut), Inconsistent)
        weights[digit] *= fits * _GAIN ** min(kind.sum(), _MOST_GAINS)
    sight = int(weights.argmax())
    backed = sight == chances.argmax() or (kind.sum() >= 3 and chances[sight] >= 3 * _POSSIBLE)
    rivals = weights[:FLAG].sum() - weights[sight] if sight < FLAG else 0  # other numbers that fit
    return sight, bool(
        backed and weights[sight] > _SURE * weights.sum() and rivals < _POSSIBLE * weights[sight]
    )


def _beside_covers(empty: Array, hidden: Array) -> Array:
    """Openings with a hidden cell at their side, which no game leaves. They may be a window on top."""
    result: Array = ndimage.binary_propagation(empty & ndimage.binary_dilation(hidden), mask=empty)
    return result


def _flags_among(marked: Array, cells: Cells, known: Array, verdicts: Array) -> Array:
    """The kinds that stand on proved mines. A lost game shows its mines too, but also far from any number."""
    touching, result = neighbours(np.char.isdigit(known)) > 0, np.zeros_like(marked)
    for kind, _ in kinds(marked, lambda cell: cells.like(cell, 2 * _TWINS)):
        mined, safe = ((verdicts[kind] == mark).sum() for mark in "MS")
        if mined >= max(2, 4 * safe, 0.3 * kind.sum()) and touching[kind].mean() > 0.9:
            result |= kind & (verdicts != "S")
    return result


def _verdicts(characters: Array, cut: Array) -> Array | Inconsistent:
    """Flags may be wrong, and count as hidden cells."""
    characters = np.where(cut & np.char.isdigit(characters), "S", characters)
    rows = ["".join(row).replace("F", "H") for row in characters]
    try:
        return np.array([list(row) for row in prove(Position(rows, None), time_limit=_SECONDS).rows])
    except Inconsistent as clash:
        return clash
