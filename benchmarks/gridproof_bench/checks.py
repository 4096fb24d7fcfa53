"""Grade answers. Nothing here calls the code that is being graded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum, isclose

from gridproof.support.rectangles import cell_name
from gridproof_bench.contenders import Attempt, Chances, Marks
from gridproof_bench.puzzle import Puzzle, cells_with, neighbours
from gridproof_bench.reference.fill import plain_fill
from gridproof_bench.reference.verdicts import reference_verdicts

_TOLERANCE = 1e-9
_CERTAIN = {0.0: "S", 1.0: "M"}


@dataclass(frozen=True)
class Check:
    """The outcome of checking one answer."""

    fault: str | None
    """The first thing that is wrong, if anything is."""
    checked: int
    """How many cells were compared with the reference."""
    cells: int
    """How many needed an answer."""
    unresolved: int = 0
    """How many of those were allowed to get none, and got none."""
    shortfall: str | None = None
    """Why the answer says too little, even if none of it is wrong."""


def check_verdicts(puzzle: Puzzle, answer: Marks, partial: bool = False) -> Check:
    """Hold every verdict against the hidden layout, and against the reference wherever that has one.

    A partial answer may leave cells unresolved.

    >>> check_verdicts(Puzzle(("H1H",), frozenset({(0, 0)})), {(0, 0): "M", (0, 2): "S"}).fault
    'row 0, column 0 is M, but the reference says ?'
    """
    hidden, expected = cells_with(puzzle.rows, "H"), reference_verdicts(puzzle)
    faults = [f"{cell_name(*cell)} is not hidden" for cell in sorted(answer.keys() - hidden)]
    settled = [cell for cell in hidden if not partial or answer.get(cell) != "~"]
    for cell in settled:
        mark = answer.get(cell)
        if mark not in ("S", "M", "?"):
            faults.append(f"{cell_name(*cell)} has no verdict")
        elif mark == ("S" if cell in puzzle.layout else "M"):
            faults.append(f"{cell_name(*cell)} is {mark}, against the hidden layout")
        elif mark != expected.get(cell, mark):
            faults.append(f"{cell_name(*cell)} is {mark}, but the reference says {expected[cell]}")
    return Check(next(iter(faults), None), len(expected), len(hidden), len(hidden) - len(settled))


def check_attempt(puzzle: Puzzle, answer: Attempt, share: float = 1) -> Check:
    """As `check_verdicts`, but it is enough to find a layout and to settle this share of the hidden cells.

    >>> answer = Attempt({(0, 0): "?", (0, 2): "~"}, consistent=True)
    >>> check_attempt(Puzzle(("H1H",), frozenset({(0, 0)})), answer).shortfall
    '1 of 2 cells unresolved'
    """
    check = check_verdicts(puzzle, answer.marks, partial=True)
    reasons = [] if answer.consistent else ["no layout found"]
    if check.cells - check.unresolved < share * check.cells:
        reasons.append(f"{check.unresolved:,} of {check.cells:,} cells unresolved")
    return replace(check, shortfall=", and ".join(reasons) or None)


def check_odds(puzzle: Puzzle, answer: Chances) -> Check:
    """The certainties must be the verdicts, and the chances must add up to every clue and to the total.

    >>> check_odds(Puzzle(("H1H",), frozenset({(0, 0)})), {(0, 0): 0.5, (0, 2): 0.4}).fault
    'the chances around row 0, column 1 do not add up to its clue'
    """
    if not answer and (hidden := len(cells_with(puzzle.rows, "H"))):
        return Check(None, 0, hidden, hidden, "not counted exactly")
    marks = {cell: "?" if 0 < chance < 1 else _CERTAIN.get(chance, "~") for cell, chance in answer.items()}
    check = check_verdicts(puzzle, marks)
    if check.fault:
        return check
    rows = puzzle.rows
    for r, c in cells_with(rows, "012345678"):
        around = fsum(answer.get(cell, 0) for cell in neighbours((r, c), len(rows), len(rows[0])))
        if abs(around - int(rows[r][c])) > _TOLERANCE:
            return replace(check, fault=f"the chances around {cell_name(r, c)} do not add up to its clue")
    if not isclose(fsum(answer.values()), len(puzzle.layout), rel_tol=_TOLERANCE):
        return replace(check, fault="the chances do not add up to the total")
    return check


def check_capture(rows: Sequence[str], answer: Sequence[str]) -> Check:
    """Compare the whole board with a plain flood fill.

    >>> check_capture(["XO"], ["XX"]).fault
    "row 0, column 1 is not the reference's O"
    """
    expected = [list(row) for row in rows]
    plain_fill(expected)
    cells = cells_with(rows, "XO")
    if list(map(len, answer)) != list(map(len, rows)):
        return Check("the board changed shape", 0, len(cells))
    faults = (
        f"{cell_name(r, c)} is not the reference's {expected[r][c]}"
        for r, c in cells
        if answer[r][c] != expected[r][c]
    )
    return Check(next(faults, None), len(cells), len(cells))


def same_odds(ours: Chances, theirs: Chances) -> bool:
    """Whether a peer gives every cell the same chance, to within rounding."""
    return ours.keys() == theirs.keys() and all(abs(ours[cell] - theirs[cell]) <= _TOLERANCE for cell in ours)


def same_count(ours: float | None, theirs: float) -> bool:
    """Whether a peer has the same log10 of the number of layouts, to within rounding."""
    return ours is not None and isclose(ours, theirs, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def says_no_more(ours: Marks, theirs: Marks) -> bool:
    """Whether a peer that may prove fewer cells proves none but ours."""
    return theirs.items() <= ours.items()
