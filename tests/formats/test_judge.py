"""The choice among readings: never another board than was meant, and a refusal that says how to go on."""

import io
import json
import re
import warnings
from collections import Counter
from itertools import product
from random import Random

import forms
import pytest
import sweep

from gridproof import BoardError, Position, load, load_deal, parse
from gridproof.formats import read_positions, read_regions
from gridproof.formats.fit import Fit


def entries(text, reader=read_positions, **options):
    return list(reader(io.BytesIO(text.replace("/", "\n").encode()), **options))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
def test_the_sweep_of_symbols(seed):
    clean, mistyped = (Counter(each for _, each in sweep.outcomes(seed, slip)) for slip in (False, True))
    assert set(clean) <= {"right", "refused"}
    assert clean["right"] >= 0.85 * clean.total()
    assert "misread" not in mistyped


def test_a_refusal_names_an_option_that_reads_the_board():
    refusals = 0
    for seed in range(40):
        rows = sweep.position(Random(seed), 4, 4, 3)
        text = forms.lines(forms.cells(rows, H="-", zero="."))
        if error := entries(text)[0].error:
            options = re.findall('symbols="(.*?)"', error)
            assert Position(rows) in [parse(text, symbols=option) for option in options]
            refusals += 1
    assert refusals


def faults(rows):
    count, size = 0, (len(rows), len(rows[0]))
    for row, column in product(*map(range, size)):
        if rows[row][column].isdigit():
            near = [rows[down][right] for down, right in forms.around((row, column), *size)]
            clue, mines = int(rows[row][column]), near.count("F") + near.count("M")
            covered = mines + near.count("H")
            count += 2 if covered and not clue else not mines <= clue <= covered
    return count


def test_faults_agree_with_a_plain_count():
    for random in map(Random, range(300)):
        width = random.randint(1, 6)
        rows = ["".join(random.choices("0112348HHHFMS", k=width)) for _ in range(random.randint(1, 6))]
        assert Fit("\n".join(rows)).faults == faults(rows), rows


def test_a_game_has_no_conflict_and_one_slip_makes_at_most_one():
    found = 0
    for random in map(Random, range(150)):
        rows = sweep.position(random, 8, 8, 12)
        assert Fit("\n".join(rows)).conflicts() == 0
        slipped = Fit("\n".join(sweep.mistyped(random, rows)))
        assert slipped.conflicts() + slipped.faults <= (2 if slipped.faults else 1)
        found += slipped.conflicts()
    assert found


@pytest.mark.parametrize("zero", "0. ")
def test_a_finished_game_keeps_its_zeros(zero):
    for played in map(forms.game, range(30)):
        rows = [row.replace("*", "F") for row in played.whole]
        if len(re.findall("[1-8]", "".join(rows))) >= 8:
            assert entries(forms.lines(forms.cells(rows, zero=zero), "", "|{}|"))[0].board == Position(rows)


def test_nine_or_zero_may_be_hidden():
    for played in map(forms.game, range(30)):
        nines = entries(forms.lines(forms.cells(played.rows, H="9"), " "))[0]
        zeros = entries(forms.lines(forms.cells(played.rows, H="0", F="0"), " "))[0]
        assert nines.board == Position(played.rows)
        assert zeros.error or zeros.board == Position([re.sub("[0F]", "H", row) for row in played.rows])


def test_a_grid_of_zeros_and_ones_is_a_layout(tmp_path):
    (path := tmp_path / "a.csv").write_text("0,0,1\n1,0,0\n")
    with pytest.raises(BoardError, match="layout"):
        load(path)
    assert load_deal(path).mines == {(0, 2), (1, 0)}
    assert load(path, format="digits").rows == ("HH1", "1HH")


@pytest.mark.parametrize(
    ("text", "rows", "mines"),
    [
        ("Level 3//7//????/?1??/", "HHHH H1HH", None),
        ("Level 3//????/?1??/7/", "HHHH H1HH", 7),
        ("????/?1??/Answer/3/", "HHHH H1HH", None),
        ("Puzzle 3,,/1,,/,2,/", "1HH H2H", None),
        ("1,,/,2,/Mines: 3,,/", "1HH H2H", 3),
        ("Title,,/,,/?,1,0/?,1,0/", "H10 H10", None),
        ("?10//?10/?10/?10/", "H10 H10 H10 H10", None),
        ("3 3/?10/?10//?10/", "H10 H10 H10", None),
        (
            "|     |     |/|  1  |     |/|     |     |/|-----|-----|/|     |     |/|     |  2  |/",
            "1H H2",
            None,
        ),
        ("|     |     |     |/|  X  |  1  |     |/|_____|_____|_____|/" * 3, "H10 H10 H10", None),
        ("Solve this board./[[1,-1],[-1,-1]]/Answer like [(0, 1), (2, 3)]/", "1H HH", None),
        ('Solve this board./- X: covered//X X 1/X 2 1//Reply as/{"mines": [[0, 1]]}/', "HH1 H21", None),
        ("Solve it now./```/X X 1/X 2 1/```/Format:/```/(1, 2)/```/", "HH1 H21", None),
        ("-1  1  0/ 1  1  0/-1  1  0/", "H10 110 H10", None),
        ("..1F/..1?/..1?/", "001F 001H 001H", None),
    ],
)
def test_what_is_read(text, rows, mines):
    assert entries(text)[0].board == Position(rows.split(), mines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 ? ?/ ? 2 ?/", "hex"),
        ("  ? ? ?/ ? 2 ? ?/? ? 1 ? ?/ ? ? ? ?/  ? ? ?/", "hex"),
        ("1??1/ ?2??/??1?/ 1???/", "hex"),
        ("0 ? ? 1/1  ? 2 ?/2 ? ? 1/3  ? ? ?/4 ? ? ?/", "hex"),
        *((f"?10/?10/{between}/?10/?10/", "several boards") for between in ("", "---", "===", "# next")),
        ("?,1,0/?,1,0/,,/?,1,0/?,1,0/", "several boards"),
        *((f"?{bar}1/{bar}/1{bar}1/", "empty row") for bar in ",|\t"),
        ("1?//0?/", "several boards"),
        ("1,*,/,,/about 1,,/", "'about 1' at row 2"),
        ("?,1,,?,1/?,1,,1,1/", "several boards"),
        ("? 1    ? 1/? 1    1 1/", "several boards"),
        ("Example/Input:/? 1/1 1/Output:/(0,0)/Now solve this:/? ? 1/? 2 1/", "several boards"),
        ("1,,/,,/about 1,,/", "'about 1' at row 2, column 0"),
        ("1,,/,,/,,see above/", "'see above' at row 2, column 2"),
        ("about 1,,/1,,/,2,/", "'about 1' at row 0, column 0"),
        ("Title,,/,,/1,,/", "empty .* spacer.* row of hidden cells"),
        (",,/1,2,1/?,?,?/", "margin .* a blank as 0"),
        ("2 2/0 1/1 ?/", "line 1 as the size"),
        ("1.?/???/", r'symbols=".=0 \?=H".*symbols=".=H \?=H"'),
        ('{"view": [[1, -1]], "answer": [[0, 1]]}', "field=NAME .*'view'"),
    ],
)
def test_what_is_refused(text, cause):
    assert re.search(cause, entries(text)[0].error)


@pytest.mark.parametrize(
    "board", [[[1, -1], [-1, -1]], ["1?", "??"], "Solve it:\n1 ?\n? ?", "[[1, null], [null, null]]"]
)
def test_a_board_under_any_field(board):
    record, expected = {"id": 4, "view": board, "grid": [[8]], "mines": 1}, Position(["1H", "HH"], 1)
    assert parse(json.dumps(record), field="view") == expected
    assert parse(json.dumps({"state": record}), field="state.view") == expected
    for text in (json.dumps([record] * 2), f"{json.dumps(record)}\n" * 2):
        assert [(each.id, each.board) for each in entries(text, field="view")] == [(4, expected)] * 2
    assert "missing under 'other'" in entries(json.dumps(record), field="other")[0].error


def test_square_cases_of_an_exercise():
    assert [len(each.board) for each in entries("2/2/XO/OX/3/XXX/XOX/XXX/", read_regions)] == [2, 3]
    assert [len(each.board) for each in entries("3/3/XXX/XOX/XXX/", read_regions)] == [3]


def test_each_note_is_a_warning_to_the_caller(tmp_path):
    (path := tmp_path / "a.txt").write_text("mines: 2\n.1?\n.1?")
    for read, source in ((load, path), (parse, path.read_text())):
        with pytest.warns(UserWarning, match="as 0|total of 1") as warned:
            assert read(source, 1) == Position(["01H", "01H"], 1)
        assert [each.filename for each in warned] == [__file__] * 2


@pytest.mark.parametrize("form", ["run together", "spaced", "csv", "tabs", "ascii box", "ruled table"])
def test_a_clean_file_has_no_note(form):
    for played, hidden in product(map(forms.game, range(15)), ["H", "?", ".", "#", "x"]):
        with warnings.catch_warnings(action="error"):
            text = f"A game\nmines: {played.mines}\n" + forms.GRIDS[form](forms.cells(played.rows, H=hidden))
            assert parse(text) == Position(played.rows, played.mines)


@pytest.mark.parametrize(
    "text",
    ["A hexagonal board\n1HH\nHHH", "# torus, 2x3\n1HH\nHHH", '{"rows": ["1HH", "HHH"], "wrap": true}'],
)
def test_a_board_that_says_it_has_another_shape_is_refused(text):
    with pytest.raises(BoardError, match="only flat boards of squares"):
        parse(text)
    assert parse('{"rows": ["1HH", "HHH"], "wrap": false}').rows == ("1HH", "HHH")
