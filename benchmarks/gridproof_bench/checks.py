"""Grade answers. Nothing here calls the code that is being graded."""

from collections.abc import Sequence
from dataclasses import dataclass

from gridproof.shape import cell_name
from gridproof_bench.contenders import Marks
from gridproof_bench.puzzle import Puzzle, cells_with
from gridproof_bench.reference.fill import plain_fill
from gridproof_bench.reference.verdicts import reference_verdicts


@dataclass(frozen=True)
class Check:
    """The outcome of checking one answer."""

    fault: str | None
    """The first thing that is wrong, if anything is."""
    checked: int
    """How many cells were compared with the reference."""
    cells: int
    """How many needed an answer."""


def check_verdicts(puzzle: Puzzle, answer: Marks) -> Check:
    """Hold every verdict against the hidden layout, and against the reference wherever that has one.

    >>> check_verdicts(Puzzle(("H1H",), frozenset({(0, 0)})), {(0, 0): "M", (0, 2): "S"}).fault
    'row 0, column 0 is M, but the reference says ?'
    """
    hidden, expected = cells_with(puzzle.rows, "H"), reference_verdicts(puzzle)
    faults = [f"{cell_name(*cell)} is not hidden" for cell in sorted(answer.keys() - hidden)]
    for cell in hidden:
        mark = answer.get(cell)
        if mark not in ("S", "M", "?"):
            faults.append(f"{cell_name(*cell)} has no verdict")
        elif mark == ("S" if cell in puzzle.layout else "M"):
            faults.append(f"{cell_name(*cell)} is {mark}, against the hidden layout")
        elif mark != expected.get(cell, mark):
            faults.append(f"{cell_name(*cell)} is {mark}, but the reference says {expected[cell]}")
    return Check(next(iter(faults), None), len(expected), len(hidden))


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


def same_verdicts(ours: Marks, theirs: Marks, complete: bool) -> bool:
    """Whether a peer agrees with us. One that is not complete may say less, but nothing different.

    >>> [same_verdicts({(0, 0): "S"}, {}, complete) for complete in (True, False)]
    [False, True]
    """
    return theirs == ours if complete else theirs.items() <= ours.items()


def same_board(ours: Sequence[str], theirs: Sequence[str], complete: bool) -> bool:
    """Whether a peer captured the same cells. There is no incomplete way to do this job."""
    return theirs == ours
