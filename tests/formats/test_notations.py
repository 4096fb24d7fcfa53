"""The formats with a syntax of their own: .mine, matrices, .npy, MiniZinc and links."""

import numpy as np
import pytest

from gridproof import BoardError, Position
from gridproof.formats import load, parse

pytestmark = pytest.mark.filterwarnings("ignore:input. (read|left out|line):UserWarning")

ARRAY = np.array([[0, 1, -1], [0, 2, -1]])
ROWS = ["01H", "02H"]
SHARE = "https://example.org/index.html?analysis="


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("3x2x2\r\n01h\r\n02?\r\nSaved by a program\r\n", 2),
        ("A title\n```\n3x2x2\n01m\n\n02H \n```", 2),
        (str(ARRAY.tolist()), None),
        (str(ARRAY), None),
        (repr(ARRAY.astype("int8")), None),
        (str(ARRAY.astype(float)), None),
        (str([list(row) for row in ARRAY]), None),
        ("[[0, 1, null], [0, 2, null]]", None),
        ("[[0, 1, -2], [0, 2, -2]]", None),
        ("[[0, 1, 10], [0, 2, 18]]", None),
        ("[0, 1, -1]\n[0, 2, -1]", None),
        ("((0, 1, None), (0, 2, None))", None),
        ("import numpy as np\nboard = np.array([\n [0, 1, -1],  # top\n [0, 2, -1],\n])\nnum_mines = 2", 2),
        ("grid = [['0', '1', '?'], ['0', '2', '?']], mines = 2", 2),
        ("[['0' '1' '#']\n ['0' '2' '#']]", None),
        ('["0 1 .", "0 2 ."]', None),
        ('{"rows": ["01H", "02H"], "mines": 2}', 2),
        ('{"rows": 2, "cols": 3, "board": [[0, 1, -1], [0, 2, -1]], "mines": "2"}', 2),
        ("{'grid': [[0, 1, None], [0, 2, None]], 'mines': 2}", 2),
        ("% a model\nr = 2;\nc = 3;\ngame = array2d(1..r, 1..c, [\n0,1,X, % top\n0,2,-1,\n]);", None),
        ("r=2; c=3; mines=2; game = [| 0,1,X | 0,2,X |];", 2),
        ("https://puzz.link/p?mines/3/2/01g02", None),
        ("Try [this](http://pzv.jp/p.html?mines/3/2/01g02g).", None),
        (SHARE + "adacaaacblSbsS", 2),
    ],
)
def test_one_board_in_every_notation(text, mines):
    assert parse(text) == Position(ROWS, mines)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("2x2x3\nFM\nm3", ["FF", "H3"]),
        ("5x1x1\n1????", ["1HHHH"]),
        ("[[11, 12, 14], [15, 16, 10]]", ["FSS", "MMH"]),
        ("[[2, 0], [0, 0]]", ["2H", "HH"]),
        ("puzz.link/p?mines/11/2/.z3", ["S" + "H" * 10, "H" * 10 + "3"]),
        (SHARE + "aeabaaac2bOb", ["F2H1"]),
        (SHARE + "acabaaab9b", ["F0"]),
        (SHARE + "anabaaabSTl", ["H" * 12 + "1"]),
    ],
)
def test_symbols_of_each_notation(text, rows):
    assert list(parse(text).rows) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3x3x1\n01H\n01H", "promises 3 rows, but the board has 2"),
        ("3x1x1\n01H\n01H", "promises 1 row, but the board has 2"),
        ("3x2x1\n01H\n01", r"row 1 \(line 3\) has 2"),
        ("3x2x1\n01H\n01f", "unknown symbol 'f' at row 1, column 2"),
        ("2x1x-1\n1H", "cannot be negative"),
        ("2x1x1\n1H\n2x1x1\n1H", "several boards"),
        ("3000x3000x1\nH", "limit is 4,000,000"),
        ("[[1, -1], [-2, 1]]", 'format="minus-one"'),
        ("[[1, -1], [1]]", "row 1 has 1 cell"),
        ("[[1, -1], [1.5, 1]]", "'1.5' at row 1, column 0"),
        ("[[1, -1], [true, 1]]", "'True' at row 1, column 0"),
        ("[[1, -1], [11, 1]]", "is 11, but a cell has at most 8"),
        ("[[1,,-1], [1,,1]]", "missing between commas"),
        ("[[1, -1],\n[1, 1]", "never closed"),
        ("[[1, -1]],\n[1, 1]]", "outside the brackets"),
        ("[[1, -1]]\n[[1, -1]]", "several boards"),
        ('{"rows": ["1H"]}\n{"rows": ["1H"]}', "several boards"),
        ("[[[1, -1]], [[1, -1]]]", "two dimensions"),
        ('{"cells": [[1, -1]]}', '"rows", "grid" or "board"'),
        ('{"grid": [[1, -1]], "width": 3}', "3 columns, but the board has 2"),
        ("[]", "no cells"),
        (str(np.zeros((40, 40), int)), "shortened"),
        ("r=2; c=2; game = array2d(1..r, 1..c, [X,1,X]);", "row 1 has 1 cell"),
        ("r=1; game = array2d(1..r, 1..c, [X,1]);", "size c has no value"),
        ("r=1; c=2; game = array2d(1..r, 1..c, [X,9]);", "row 0, column 1 is 9"),
        ("https://puzz.link/p?mines/2/1/1h", "more than the 2 cells"),
        ("https://puzz.link/p?mines/2/1/1a", "'a' at row 0, column 1"),
        ("https://puzz.link/p?nurikabe/2/1/1g", "not a Minesweeper link"),
        ("https://puzz.link/p?mines/4/1/1g\n2g", "next line"),
        ("puzz.link/p?mines/2/1/1\npuzz.link/p?mines/2/1/g1", "several boards"),
        (SHARE + "adacaaacblS", "only 3 of the 6 cells"),
        (SHARE + "adacaaac" + "Z" * 50, "more than the 6 cells"),
        (SHARE + "acabaaab2M", "is 9"),
        (SHARE + "9999aaab", "limit is 4,000,000"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(BoardError, match=message):
        parse(text)


@pytest.mark.parametrize(
    "array",
    [ARRAY, np.asfortranarray(ARRAY), ARRAY.astype(">f4"), np.array(ROWS), np.array(ROWS, "S")],
)
def test_npy(array, tmp_path):
    np.save(tmp_path / "board.npy", array)
    assert load(tmp_path / "board.npy", 2) == Position(ROWS, 2)


@pytest.mark.parametrize(
    ("array", "cut", "message"),
    [
        (ARRAY.astype(object), None, "never unpickled"),
        (np.zeros((2, 2, 2)), None, "several boards"),
        (np.zeros((2, 2, 2, 2)), None, "two dimensions"),
        (ARRAY, -1, "cut short"),
        (ARRAY, 30, "header is damaged"),
        (np.zeros((2001, 2001), "int8"), 200, "limit is 4,000,000"),
    ],
)
def test_npy_refusals(array, cut, message, tmp_path):
    path = tmp_path / "board.npy"
    np.save(path, array)
    path.write_bytes(path.read_bytes()[:cut])
    with pytest.raises(BoardError, match=message):
        load(path)
