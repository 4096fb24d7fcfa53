"""The programs that are timed: ours and the peers, each from its own natural input to its own output.

They run in a fresh process, and each imports its library only when called, so that none is charged for
the memory of another.
"""

import importlib.util
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import gridproof
from gridproof import prove
from gridproof.regions import METHODS, solve
from gridproof.support.rectangles import Cell
from gridproof_bench.exact_solver import Row, ask_exact, linear_rows
from gridproof_bench.puzzle import Puzzle, cells_with, neighbours
from gridproof_bench.reference.fill import plain_fill

Board = list[list[str]]
Marks = dict[Cell, str]
"""A proving answer: `S`, `M`, `?` or `~` for hidden cells."""
Chances = dict[Cell, float]
"""A counting answer: each hidden cell's chance of being a mine."""
_Proved = tuple[gridproof.Verdicts, frozenset[Cell], frozenset[Cell]]

_TOOLLIB_HIDDEN = 10


class Attempt(NamedTuple):
    """A proving answer that a time limit may have cut short."""

    marks: Marks
    consistent: bool | None
    """True if a layout was found."""


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Contender:
    """One way to do a job. The three steps must pickle, and only `run` is timed."""

    name: str
    run: Callable[..., Any]
    prepare: Callable[[Any], Any] = _same
    """From the job's input to the argument of `run`."""
    read: Callable[[Any], Any] = _same
    """From the result of `run` to the job's form of answer."""
    needs: str | None = None
    """The optional module that it imports."""
    complete: bool = True
    """False if it may prove fewer cells than there are to prove."""

    @property
    def installed(self) -> bool:
        return self.needs is None or importlib.util.find_spec(self.needs) is not None


def _with_sets(verdicts: gridproof.Verdicts) -> _Proved:
    """The sets are made when they are first read, which belongs on the clock."""
    return verdicts, verdicts.safe, verdicts.mined


def _prove(given: gridproof.Position, time_limit: float | None = None) -> _Proved:
    return _with_sets(prove(gridproof.Position.from_rows(given.rows, given.mines), time_limit=time_limit))


def on_graph(puzzle: Puzzle) -> tuple[Any, dict[Cell, int], int]:
    """What a player sees, as a networkx graph, its clues and the total."""
    import networkx

    rows, cells = puzzle.rows, cells_with(puzzle.rows, "012345678H")
    graph = networkx.Graph({cell: neighbours(cell, len(rows), len(rows[0]), puzzle.torus) for cell in cells})
    return graph, {(r, c): int(rows[r][c]) for r, c in cells if rows[r][c] != "H"}, len(puzzle.layout)


def _prove_graph(given: tuple[Any, dict[Cell, int], int]) -> _Proved:
    return _with_sets(prove(gridproof.System.from_graph(*given)))


def _read_verdicts(result: _Proved) -> Marks:
    verdicts, safe, mined = result
    kinds = {"?": verdicts.undecided, "~": verdicts.unresolved, "S": safe, "M": mined}
    return {cell: mark for mark, cells in kinds.items() for cell in cells}


def _read_attempt(result: _Proved) -> Attempt:
    return Attempt(_read_verdicts(result), result[0].consistent)


def _count(given: gridproof.Position) -> float | None:
    """The log10 of the number of layouts. It is the system that can be counted without a total."""
    system = gridproof.Position.from_rows(given.rows, given.mines).system()
    return gridproof.probabilities(system).log10_layouts


def _probabilities(given: gridproof.Position) -> "gridproof.Odds":
    return gridproof.probabilities(gridproof.Position.from_rows(given.rows, given.mines))


def _read_odds(odds: "gridproof.Odds") -> Chances:
    """An estimate counts as no answer."""
    if odds.grid is None or not odds.exact:
        return {}
    return {cell: float(odds.grid[cell]) for cell in cells_with(odds.position.rows, "H")}


def _toollib_board(position: gridproof.Position) -> list[list[int]]:
    return [[_TOOLLIB_HIDDEN if mark == "H" else int(mark) for mark in row] for row in position.rows]


def _toollib(board: list[list[int]]) -> Any:
    import ms_toollib

    return ms_toollib.get_all_not_and_is_mine_on_board(board)


def _read_toollib(result: tuple[Any, list[Cell], list[Cell]]) -> Marks:
    return dict.fromkeys(result[1], "S") | dict.fromkeys(result[2], "M")


def _toollib_game(position: gridproof.Position) -> tuple[list[list[int]], int | None]:
    return _toollib_board(position), position.mines


def _toollib_odds(game: tuple[list[list[int]], int]) -> Any:
    import ms_toollib

    return game[0], ms_toollib.cal_probability_onboard(*game)[0]


def _read_toollib_odds(result: tuple[list[list[int]], list[list[float]]]) -> Chances:
    board, grid = result
    cells = ((r, c) for r, row in enumerate(board) for c, mark in enumerate(row) if mark == _TOOLLIB_HIDDEN)
    return {(r, c): grid[r][c] for r, c in cells}


def _lists(rows: Sequence[str]) -> Board:
    return [list(row) for row in rows]


def _strings(board: Board) -> tuple[str, ...]:
    return tuple(map("".join, board))


def _in_place(capture: Callable[[Board], None], board: Board) -> Board:
    capture(board)
    return board


def _scipy_label(board: Board) -> None:
    """Convert through bytes, not `numpy.array` and `tolist`, and write only the rows that change."""
    import numpy
    from scipy.ndimage import label

    text = "".join(map("".join, board)).encode()
    cells = numpy.frombuffer(text, numpy.uint8).reshape(len(board), -1)
    labels, count = label(cells == ord("O"))
    enclosed = numpy.ones(count + 1, bool)
    enclosed[numpy.concatenate(([0], labels[0], labels[-1], labels[:, 0], labels[:, -1]))] = False
    if enclosed.any():
        captured = enclosed.take(labels)
        after = (cells + captured.view(numpy.uint8) * (ord("X") - ord("O"))).tobytes().decode()
        width = len(board[0])
        for row in numpy.flatnonzero(captured.any(axis=1)).tolist():
            board[row] = list(after[row * width : (row + 1) * width])


def _capturer(name: str, capture: Callable[[Board], None], needs: str | None = None) -> Contender:
    return Contender(name, partial(_in_place, capture), _lists, _strings, needs)


def _imported(given: Any) -> Any:
    """Only a hard input needs these modules, so a warm-up leaves them out. No peer pays for its imports."""
    for name in "highspy", "gridproof.core.proving.prover", "gridproof.core.explaining.conflicts":
        importlib.import_module(name)
    return given


PROVE = Contender("gridproof", _prove, read=_read_verdicts)
PROVE_WIDE = Contender("gridproof", _prove, _imported, _read_verdicts)
PROVE_IN_TIME = Contender("gridproof", _prove, read=_read_attempt)
PROVE_GRAPH = Contender("gridproof", _prove_graph, read=_read_verdicts)
TOOLLIB = Contender("ms-toollib", _toollib, _toollib_board, _read_toollib, "ms_toollib", complete=False)

PROBABILITIES = Contender("gridproof", _probabilities, read=_read_odds)
COUNT = Contender("gridproof", _count, _imported)
TOOLLIB_ODDS = Contender("ms-toollib", _toollib_odds, _toollib_game, _read_toollib_odds, "ms_toollib")

CAPTURE = {method: _capturer(method, partial(solve, method=method)) for method in METHODS}
PLAIN_FILL = _capturer("plain fill", plain_fill)
SCIPY = _capturer("scipy", _scipy_label, needs="scipy")


def _backbone(system: gridproof.System) -> tuple[frozenset[Any], frozenset[Any]] | None:
    """Its safe and its mined cells, or None if no layout fits."""
    try:
        verdicts = prove(system)
    except gridproof.Inconsistent:
        return None
    verdicts._require_all()
    return verdicts.safe, verdicts.mined


def for_exact(system: gridproof.System) -> tuple[tuple[Any, ...], list[Row]]:
    """The cells, and the constraints on their places, counted from 1."""
    sums = system._numbered()
    if system.mines is not None:
        sums.append(([*range(1, len(system.cells) + 1)], system.mines, system.mines))
    return system.cells, linear_rows(sums)


def by_exact(given: tuple[tuple[Any, ...], list[Row]], seconds: float = 0) -> Any:
    """The same as `_backbone`. Raises `Unfinished`."""
    cells, rows = given
    if (forced := ask_exact(len(cells), rows, seconds, backbone=True)) is None:
        return None
    return {cells[-each - 1] for each in forced if each < 0}, {cells[each - 1] for each in forced if each > 0}


BACKBONE = Contender("gridproof", _backbone, _imported)
EXACT = Contender("exact", by_exact, for_exact, needs="exact")
