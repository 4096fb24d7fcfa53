"""Exact search: of the whole board near its end, or of a sealed region by itself."""

from collections.abc import Sequence
from itertools import product
from math import exp, log
from typing import NamedTuple

from gridproof.core.counting.circuits import Circuits
from gridproof.core.marking import UNKNOWN
from gridproof.minesweeper.playing.searching_kernel import Layouts, Search
from gridproof.minesweeper.sheet import Sheet
from gridproof.support.deadlines import Check

UNLIMITED = 1 << 62
MOST_CELLS = 400  # the search's stacks take the square of this
_RUNNER_UP_WORK = 200_000_000
_MOST_SLOTS = 1 << 23


class Enclosure(NamedTuple):
    """Unknown cells that hold a known number of mines, and border on no other unknown cell."""

    places: list[int]
    mines: int
    layouts: int
    watchers: Sequence[int] = ()
    """Cells that are known to be safe, but are not open yet."""


class Solution(NamedTuple):
    """The first moves that win the most of a region's layouts, the best first, each with its wins."""

    moves: list[tuple[int, int]]
    layouts: int


def whole_board(sheet: Sheet, circuits: Circuits, log_layouts: float, most: int) -> Enclosure | None:
    """Of the sheet that was counted last, if it has few enough layouts."""
    if log_layouts > log(most + 0.5):
        return None
    boxed = [at for at in circuits.boxes.cells[: circuits.boxes.touched] if sheet.marks[at] == UNKNOWN]
    places = list(dict.fromkeys([*boxed, *sheet.places("H")]))
    return Enclosure(places, sheet.left(), round(exp(log_layouts)))


def sealed_region(sheet: Sheet, circuits: Circuits, most: int) -> Enclosure | None:
    """A component of the sheet that was counted last, whose play has no bearing on the rest."""
    totals, marks, steps = circuits.totals, sheet.marks, sheet.steps()
    for component in range(len(circuits.roots)):
        first = totals.first_count[component]
        if totals.first_count[component + 1] == first + 1 and totals.logs[first] < log(most + 0.5):
            places = circuits.boxes.cells_of(component)
            inside = set(places)
            if all(marks[at + step] != UNKNOWN or at + step in inside for at in places for step in steps):
                return Enclosure(places, totals.least[component], round(exp(totals.logs[first])))
    return None


def solve(
    sheet: Sheet, region: Enclosure, work: int, keep: int, check: Check, also: Sequence[int] = ()
) -> Solution | None:
    """The best `keep` moves and `also` those at these places, or None if the work runs out."""
    places = [*region.watchers, *region.places]
    if len(places) > MOST_CELLS:
        return None
    marks, steps, index = sheet.marks, sheet.steps(), {at: number for number, at in enumerate(places)}

    def cells_around(at: int) -> list[int]:
        return [index[at + step] for step in steps if at + step in index]

    clues = [
        (cells_around(at), int(chr(marks[at])) - sum(marks[at + step] in b"MF" for step in steps))
        for at in {at + step for at in places for step in steps}
        if chr(marks[at]).isdigit()
    ]
    clues += [([cell], 0) for cell in range(len(region.watchers))]
    layouts = Layouts(list(map(cells_around, places)), clues, region.layouts)
    if not layouts.fill(region.mines, work):
        return None
    slots = min(
        1 << (max(region.layouts**2 // 16, 256)).bit_length(), 1 << (work // 256).bit_length(), _MOST_SLOTS
    )
    search = Search(layouts, slots, work, check)
    wins = search.best(_twins(sheet, places))
    if search.work < 0:
        return None
    mines = [
        bytes(layouts.shown[cell * layouts.most : (cell + 1) * layouts.most]).count(9)
        for cell in index.values()
    ]
    safest = sorted(index.values(), key=lambda cell: (mines[cell], places[cell]))
    moves = [(search.move if search.move >= 0 else safest[0], wins)]
    search.work = min(search.work, _RUNNER_UP_WORK)
    for cell in [index[at] for at in also] + safest[: 3 * (keep - 1)]:  # as far as the work lasts
        if cell != moves[0][0] and (wins := search.after(cell, 0)) and search.work >= 0:
            moves.append((cell, wins))
    moves.sort(key=lambda move: -move[1])
    return Solution([(places[cell], wins) for cell, wins in moves], layouts.found)


def _twins(sheet: Sheet, places: list[int]) -> bytearray:
    """For each place, whether a symmetry of a small board maps it to an earlier one."""
    height, width = sheet.height, sheet.width
    twins = bytearray(len(places))
    if height * width <= 2 * len(places):  # otherwise so much is open that a symmetry is not worth seeking
        cells = list(product(range(height), range(width)))
        order = {at: number for number, at in enumerate(places)}
        for down, across, turn in product((False, True), (False, True), (False, height == width)):
            images = ((height - 1 - r if down else r, width - 1 - c if across else c) for r, c in cells)
            mapped = {
                sheet.index(cell): sheet.index((c, r) if turn else (r, c))
                for cell, (r, c) in zip(cells, images, strict=True)
            }
            if all(
                sheet.marks[a] == sheet.marks[b] and (a in order) == (b in order) for a, b in mapped.items()
            ):
                for at, number in order.items():
                    twins[number] |= order[mapped[at]] < number
    return twins


def small_board_layouts(most: int) -> int:
    """Where other boards are searched from so many layouts, a small one is from this many, to the end."""
    return min(13 * most, 60_000)
