"""Both capture methods and the list of regions, against a slow twin."""

import copy
import dataclasses
import subprocess
import sys
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridproof import BoardError, OptionError
from gridproof.regions import METHODS, find_regions, solve

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
each_method = pytest.mark.parametrize("method", METHODS)


@st.composite
def boards(draw):
    height, width = draw(st.integers(1, 10)), draw(st.integers(1, 10))
    share, rng = draw(st.sampled_from([0.3, 0.5, 0.6, 0.8])), draw(st.randoms(use_true_random=True))
    return [["O" if rng.random() < share else "X" for _ in range(width)] for _ in range(height)]


def grid(*rows):
    return [list(row) for row in rows]


def open_cells(board):
    return {(r, c) for r, row in enumerate(board) for c, cell in enumerate(row) if cell == "O"}


def distances(board, sources):
    """Steps over open cells from the nearest source."""
    found, left, steps = dict.fromkeys(sources, 0), open_cells(board), 0
    while ring := {
        (r, c)
        for r, c in left - found.keys()
        if found.keys() & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
    }:
        steps += 1
        found.update(dict.fromkeys(ring, steps))
    return found


def distances_to_border(board):
    rows, columns = (0, len(board) - 1), (0, len(board[0]) - 1)
    return distances(board, [(r, c) for r, c in open_cells(board) if r in rows or c in columns])


def slow_capture(board):
    spared = distances_to_border(board)
    return [["O" if (r, c) in spared else "X" for c in range(len(row))] for r, row in enumerate(board)]


@each_method
@seeded
@given(board=boards())
def test_capture_matches_the_twin_in_place(method, board):
    expected, rows = slow_capture(board), list(board)
    assert solve(board, method=method) is None
    assert board == rows == expected


@each_method
def test_every_board_of_three_by_four(method):
    for cells in product("XO", repeat=12):
        board = grid(cells[:4], cells[4:8], cells[8:])
        expected = slow_capture(board)
        solve(board, method=method)
        assert board == expected


@each_method
@seeded
@given(board=boards(), picks=st.lists(st.integers(0, 2), min_size=3, max_size=8))
def test_rows_that_are_one_list(method, board, picks):
    aliased = [board[pick % len(board)] for pick in picks]
    expected = slow_capture(aliased)
    solve(aliased, method=method)
    assert aliased == expected


@each_method
def test_one_list_is_captured_in_one_row_and_spared_in_another(method):
    board = [list("XOX"), list("XXX")] * 2
    solve(board, method=method)
    assert board == grid("XOX", "XXX", "XXX", "XXX")


@seeded
@given(board=boards())
def test_regions_match_the_twin(board):
    before, spared = copy.deepcopy(board), distances_to_border(board)
    regions = find_regions(board)
    assert board == before
    assert sorted(cell for region in regions for cell in region.cells) == sorted(open_cells(board))
    assert regions == sorted(regions, key=lambda region: region.cells)
    for number, region in enumerate(regions, start=1):
        cells = tuple(sorted(distances(board, region.cells[:1])))
        assert (region.number, region.cells, region.size, region.path) == (number, cells, len(cells), None)
        assert region.captured == (cells[0] not in spared)


@seeded
@given(board=boards())
def test_a_path_is_a_shortest_one_from_the_farthest_cell(board):
    steps = distances_to_border(board)
    for region in find_regions(board, paths=True):
        if region.captured:
            assert region.path is None
        else:
            assert set(region.path) <= set(region.cells)
            assert [steps[cell] for cell in region.path] == [
                *range(max(map(steps.get, region.cells)), -1, -1)
            ]
            assert all(abs(r - s) + abs(c - d) == 1 for (r, c), (s, d) in pairwise(region.path))


def test_a_region_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        find_regions([["O"]])[0].captured = True


@each_method
@pytest.mark.parametrize("rows", [[], [""], ["", ""], ["O"], ["X"], ["XOXO"], list("XOXO"), ["OOO"] * 3])
def test_boards_with_nothing_to_capture(method, rows):
    board = grid(*rows)
    solve(board, method=method)
    assert board == grid(*rows)
    assert not any(region.captured for region in find_regions(board, paths=True))


@each_method
def test_a_corridor_longer_than_the_recursion_limit(method):
    length = 3 * sys.getrecursionlimit()
    rows = ["XXX"] + ["XOX"] * length
    spared, sealed = grid(*rows), grid(*rows, "XXX")
    assert len(find_regions(spared, paths=True)[0].path) == length
    solve(spared, method=method)
    solve(sealed, method=method)
    assert (len(open_cells(spared)), len(open_cells(sealed))) == (length, 0)


@each_method
def test_subclasses_of_list_and_str(method):
    class Row(list):
        pass

    class Letter(str):
        pass

    board = Row(Row(map(Letter, row)) for row in ["XXO", "XOX", "XXX"])
    solve(board, method=method)
    assert board == grid("XXO", "XXX", "XXX")


@pytest.mark.parametrize("call", [solve, lambda board: solve(board, method="flood"), find_regions])
@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        (["X", "X"], "row 3 has 2 cells, but row 0 has 3"),
        (["X", "o", "X"], "'o' at row 3, column 1"),
        (["X", "X", "0"], "'0' at row 3, column 2"),
        (["X", "X", "9"], "unknown symbol '9' at row 3, column 2"),
        (["XO", "", "X"], "'XO' at row 3, column 0"),
        (["X", None, "X"], "None at row 3, column 1"),
        (["X", ["O"], "X"], "at row 3, column 1"),
        ("XXX", "row 3 must be a list"),
        (("X", "X", "X"), "row 3 must be a list"),
    ],
)
def test_a_bad_board_is_refused_unchanged(call, last_row, message):
    board = [*grid("XXX", "XOX", "XXX"), last_row]
    with pytest.raises(BoardError, match=message):
        call(board)
    assert board[1] == list("XOX")


@pytest.mark.parametrize("board", [None, "XOX", (["X"],)])
def test_the_board_must_be_a_list(board):
    with pytest.raises(BoardError, match="must be a list of rows"):
        solve(board)


def test_too_many_cells():
    with pytest.raises(BoardError, match="the limit is 4,000,000"):
        solve([["O"] * 2000] * 2001)


def test_unknown_method():
    with pytest.raises(OptionError, match="choose from networkx, flood"):
        solve([], method="dfs")


def test_only_the_default_method_imports_networkx():
    script = """
import sys
from gridproof.regions import solve
for options in {"method": "flood"}, {}:
    solve([["O"]], **options)
    print("networkx" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["False", "True"]
