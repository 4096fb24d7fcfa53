"""Plain grids: dialects, spacing, headers and the prose around them."""

import pytest

from gridproof import BoardError, OptionError, Position
from gridproof.formats import parse

pytestmark = pytest.mark.filterwarnings("ignore:input. (read|left out|line):UserWarning")

ROWS = ("001HH", "012HH", "01HHH", "123HH")


def written(hidden="?", zero="0", separator=""):
    return "".join(separator.join({"H": hidden, "0": zero}.get(c, c) for c in row) + "\n" for row in ROWS)


@pytest.mark.parametrize("separator", ["", " ", "\t", ",", ";", "|", ", ", " | "])
@pytest.mark.parametrize("marks", [".0", "-0", "x.", "X0", "#.", "#0", "?-", "?.", "_0", "h0"])
def test_dialects(marks, separator):
    assert parse(written(*marks, separator)) == Position(ROWS)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0 1 x\n0 1 ?", ["01F", "01H"]),
        ("01.\n01?", ["01H", "01H"]),
        ("120\n300", ["12H", "3HH"]),
        ("2F0\n2M0", ["2FH", "2MH"]),
        ("f*!\nmS?", ["FFF", "MSH"]),
        ("1x2x1\nxxxxx", ["1H2H1", "HHHHH"]),
        ("1,,\n,,\n", ["1HH", "HHH"]),
        ("\t\t\n1\t\t\n", ["HHH", "1HH"]),
        ("1,?,\n?,?,\n,,\n", ["1H", "HH"]),
        ('"1","?"\n"","0"', ["1H", "H0"]),
        ("1,0;-1,0\n0,0;2,0", ["1H", "02"]),
        ("1.000e+00 -1.000e+00\n0.000e+00 2.000e+00", ["1H", "02"]),
        ("1 nan\nNaN 0", ["1H", "H0"]),
        ("0 1 -1\n0 1 -1", ["01H", "01H"]),
        ("1 10 10\n1 11 10", ["1HH", "1FH"]),
        ("2 3 2\n? ? ?\n? ? ?", ["232", "HHH", "HHH"]),
        ("| 1 | ? |\n|---|---|\n| ? | ? |", ["1H", "HH"]),
        (",0,1,2\n0,1,?,?\n1,?,?,?\n2,?,?,2", ["1HH", "HHH", "HH2"]),
        ("1??  # the corner\n???", ["1HH", "HHH"]),
        ("# one column\n#\n# of cells\n1\n?", ["1", "H"]),
        ("0\n1\n.", ["0", "1", "H"]),
        ("?", ["H"]),
        ("1 3\n---", ["HHH"]),
        ("\n    1?\n    11\n    ", ["1H", "11"]),
        ("1 1\n? 1\n1 1", ["11", "H1", "11"]),
        ("3 2\n?,F\n0,1\n1,2", ["HF", "01", "12"]),
    ],
)
def test_readings(text, rows):
    assert parse(text) == Position(rows)


@pytest.mark.parametrize(
    ("above", "below", "mines"),
    [
        ("4\n5\n", "", None),
        ("# A puzzle\n#\n#####\n4\n5\n", "\n# the end", None),
        ("4 5 6\n", "", 6),
        ("4 5\n", "", None),
        ("5x4\n", "", None),
        ("Tuesday's game\n====\nMines: 6\n\n", "", 6),
        ("Day 3\n", "6 mines", 6),
        ("# mines = 6\n", "Good luck!", 6),
        ("Mines left: 2\n", "", None),
        ("# Notes\n---\n```text\n", "```\nThanks", None),
        ("From https://puzz.link/p?mines/2/1/1g\n", "", None),
    ],
)
@pytest.mark.parametrize("separator", ["", " "])
def test_what_surrounds_the_rows(above, below, mines, separator):
    assert parse(above + written(".", "0", separator) + below) == Position(ROWS, mines)


@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n", "  \n", "\t\n", "\n\n", "\n// a remark\n"])
def test_line_ends(end):
    assert parse(written(separator=" ").replace("\n", end)) == Position(ROWS)


@pytest.mark.parametrize("separator", ["", " ", ","])
@pytest.mark.parametrize("hidden", "?#")
@pytest.mark.parametrize("typo", "qOl%=9")
def test_a_typo_is_refused_wherever_it_is(typo, hidden, separator):
    text = written(hidden, "0", separator)
    for at, cell in enumerate(text):
        if cell not in " ,\n":
            line = text.count("\n", 0, at) + 2
            with pytest.raises(BoardError, match=f"line {line}"):
                parse("My game\n" + text[:at] + typo + text[at + 1 :])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("Just words", "no board found"),
        ("1??\n12??\n????", r"row 0 \(line 1\) has 3 cells"),
        ("1qw????\n???????", "unknown symbol 'q' at row 0, column 1"),
        ("1 ? ? here\n? ? ?\n? ? ?", r"row 0 \(line 1\) has 4 cells"),
        ("1 20\n? ?", "header"),
        ("? 12\n? ?", "is 12, but a cell has at most 8"),
        ("3\n4\n.1..\n....", "header .* 3 rows, but the board has 2"),
        ("4 3 2\n- 1 -\n- - -", "header .* 4 rows"),
        ("99999\n99999\n..", "limit is 4,000,000"),
        ("mines: -2\n1?", "cannot be negative"),
        ("mines: 2\n1?\nmines: 3", "keep only one"),
        ("1?\n??\nSecond board\n2?\n??", "line 3 .* among the rows"),
        ("```\n1?\n```\n```\n2?\n```", "among the rows"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(BoardError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("text", "format", "rows"),
    [
        ("1.?", "codingame", ["10H"]),
        ("1.?", "typed", ["1HH"]),
        ("1._", "dot-zero", ["10H"]),
        ("1x?", "codewars", ["1FH"]),
        ("01F", "typed", ["01F"]),
        ("[[1, -1, -2]]", "minus-two", ["1FH"]),
        ("1 3 1\n- 1 -", "typed", ["131", "H1H"]),
        ("1 3 1\n- 1 -", "janko", ["H1H"]),
    ],
)
def test_a_format_picks_the_reading(text, format, rows):
    assert list(parse(text, format=format).rows) == rows


def test_symbols_can_be_named():
    assert parse("uuu\n1@o", symbols="u=H @=F o=0").rows == ("HHH", "1F0")


@pytest.mark.parametrize("options", [{"format": "morse"}, {"symbols": "u"}, {"symbols": "u=Q"}])
def test_bad_options(options):
    with pytest.raises(OptionError):
        parse("1?", **options)


@pytest.mark.parametrize("row", [",,inf,0,", "#DIV/0!,,,0,", ",,about 1,0,"])
@pytest.mark.parametrize("layout", ["1,2,,,\n3,,,,\n{}\n", "{}\n1,2,,,\n3,,,,\n"])
def test_a_sparse_outer_row_with_one_bad_cell_is_not_dropped_as_prose(row, layout):
    with pytest.raises(BoardError, match="unknown symbol"):
        parse(layout.format(row))
