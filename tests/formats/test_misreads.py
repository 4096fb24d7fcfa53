"""Files that could pass for another board, and refusals whose advice must work."""

import io
import json
import re
import shlex

import numpy as np
import pytest

from gridproof import BoardError, Position, load_deal
from gridproof.cli.program import run
from gridproof.formats import parse, read_positions, read_regions

pytestmark = pytest.mark.filterwarnings("ignore:input. (read|left out|line):UserWarning")

WHOLE = [[1, -1, 1], [1, 1, 1]]
SEEN = [[True, False, False], [True, True, False]]


def entries(text, reader=read_positions, name="a.txt"):
    file = io.BytesIO(text.encode())
    file.name = name
    return list(reader(file))


@pytest.mark.parametrize(
    ("fields", "rows"),
    [
        ({"revealed": SEEN}, ["1HH", "11H"]),
        ({"state": {"revealed": SEEN}, "meta": {"hidden": SEEN}}, ["1HH", "11H"]),
        ({"isOpen": ["100", "110"], "flag_mask": [0, 1, 0, 0, 0, 0]}, ["1FH", "11H"]),
        ({"covered": [[0, 0, 1], [0, 0, 0]], "flags": 0}, ["1MH", "111"]),
        ({"flags": [[0, 1, 0], [0, 0, 0]]}, ["1F1", "111"]),
    ],
)
def test_masks(fields, rows):
    assert parse(json.dumps({"grid": WHOLE} | fields)) == Position(rows)


def test_a_mask_in_json_lines():
    (entry,) = entries(json.dumps({"rows": ["1M1", "111"], "revealed": SEEN}), name="a.jsonl")
    assert entry.board == Position(["1HH", "11H"])


def test_an_archive_with_a_mask_is_refused(tmp_path):
    np.savez(tmp_path / "a.npz", board=WHOLE, revealed=SEEN)
    (entry,) = read_positions(tmp_path / "a.npz")
    assert "'revealed' looks like a mask" in entry.error


def test_a_total_under_another_name_in_json_lines_is_pointed_out():
    (entry,) = entries('{"rows": ["1H"], "num_mines": 1}', name="a.jsonl")
    assert (entry.board.mines, "'num_mines'" in entry.notes[0]) == (None, True)


@pytest.mark.parametrize(
    ("text", "rows", "mines"),
    [
        ("2,,,,/?,?,?,?,?/?,?,1,1,1/?,?,1,0,0/", "HHHHH HH111 HH100", 2),
        ("?;?;1;1;1/?;?;1;0;0/10;;;;/", "HH111 HH100", 10),
        ("2,,,,/,,1,1,1/,,1,0,0/", "2HHHH HH111 HH100", None),
        ("? 1 0 0/? 2 0 0/? 1 0 0/10", "H100 H200 H100", 10),
        ("-----/??100/??200/-----/", "HH100 HH200", None),
        ("_____/??100/??200/", "HH100 HH200", None),
        ("#######/#??100#/#??200#/#######/", "HH100 HH200", None),
        ("* * * * */* ? 1 0 */* ? 1 0 */* * * * */", "H10 H10", None),
        ("#####/#212#/#####/", "HHHHH H212H HHHHH", None),
        ("-----/11111/?????/", "00000 11111 HHHHH", None),
        ("0 1 ?   0/0 1 ?   1/0 1 ?   2/1 1 ?   3/? ? ?   4/", "01H 01H 01H 11H HHH", None),
        ("0 1 ? | 4/0 1 ? | 3/1 1 ? | 2/? ? ? | 1/", "01H 01H 11H HHH", None),
        ("? ? 1/? ? 2/? ? 3/", "HH1 HH2 HH3", None),
        (
            "|   | 0 | 1 | 2 |/|---|---|---|---|/| 0 |   |   |   |/| 1 | 1 | 2 | 1 |/| 2 | ? | ? | ? |/",
            "000 121 HHH",
            None,
        ),
        ("|?|?|1| | |/|?|?|1| | |/", "HH100 HH100", None),
        ("| | | |/|---|---|---|/|?|1|0|/|?|1|0|/", "H10 H10", None),
        ("[ ][1][0]/[ ][1][0]/", "H10 H10", None),
        ("[?] [1] [ ]/[?] [1] [ ]/", "H10 H10", None),
    ],
)
def test_what_stands_around_the_cells_is_told_from_them(text, rows, mines):
    assert parse(text.replace("/", "\n")) == Position(rows.split(), mines)


def test_no_symbols_are_suggested_for_what_may_be_several_cells():
    (entry,) = entries("(?)(1)(0)\n(?)(1)(0)\n")
    assert "symbols" not in entry.error


def test_a_field_that_is_shaped_like_the_board_is_named():
    (entry,) = entries(json.dumps({"grid": [[1, None], [None, None]], "odds": [[0, 0.3], [0.3, 0.3]]}))
    assert entry.notes == ("did not understand 'odds', and left it out",)
    for fields, cause in (({"mask": SEEN}, "'mask' is not known"), ({"revealed": [[0, 0]]}, "for each cell")):
        with pytest.raises(BoardError, match=cause):
            parse(json.dumps({"grid": WHOLE} | fields))


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", "position = {}"])
def test_the_labels_of_a_single_object_stay_as_they_are(form):
    labels = {"id": "\u201ca\u201d\u00a0b\u2019s", "meta": {"\u2212": "1\ufe0f\u20e3 \u2502"}}
    (entry,) = entries(form.format(json.dumps(labels | {"grid": [[1, -1]]}, ensure_ascii=False)))
    assert {"id": entry.id, "meta": entry.meta} == labels


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_list_in_a_file_named_as_json_lines(indent):
    text = json.dumps([{"rows": ["1H"]}, {"rows": ["H1"]}], indent=indent)
    assert [entry.board.rows for entry in entries(text, name="a.jsonl")] == [("1H",), ("H1",)]


def test_earlier_results_in_a_folder_are_no_boards(gridproof_command, tmp_path):
    gridproof_command("prove . --output a.jsonl --csv a.csv --certificate proofs", b_txt="1?\n")
    gridproof_command("generate --positions 2 --output ../played")
    gridproof_command("label ../played/boards.npy --mines 99 --output labels")
    assert len(list(tmp_path.rglob("*.*"))) > 8
    assert [record["id"] for record in gridproof_command("prove . --json").records] == ["./b.txt"]
    assert gridproof_command("prove a.jsonl --json").records[0]["rows"] == ["1H"]


@pytest.mark.parametrize(
    ("link", "rows"),
    [
        ("2/2/1i.", ("1H", "HH")),
        ("2/2/1.", ("1H", "HH")),
        ("2/2/1h.", ("1H", "HS")),
        ("2/2/1h..", ("1H", "HS")),
    ],
)
def test_a_link_before_a_full_stop(link, rows):
    assert parse(f"See https://puzz.link/p?mines/{link}").rows == rows


@pytest.mark.parametrize(
    "content",
    [
        "3x2:0,0,u24",
        "https://example.org/mines.html#3x2%3A0%2C0%2Cu24",
        "02*\n02*\n",
        "0 2 9\n0 2 9\n",
        "..*\n..*\n",
        '[["0","2","M"],["0","2","M"]]',
        "rows: 2\n[real]\n02*\n02*\n",
        "# gridproof deal, version 1\n02*\n02*\n",
        "\x03\x02\x00\x02\x02\x00\x02\x01",
    ],
)
def test_a_layout_is_sent_to_play_which_takes_it(content, gridproof_command):
    assert "gridproof play --layout" in gridproof_command("prove a.txt", a_txt=content).err
    assert load_deal("a.txt").mines == {(0, 2), (1, 2)}
    assert gridproof_command("play --layout a.txt").status == 0


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1u\nuu\n", ["1H", "HH"]),
        (".1@\n.1@\n", ["01H", "01H"]),
        ("11,1,0\n11,1,0\n11,1,0\n", ["H10"] * 3),
        ("1.?\n???\n", ["1HH", "HHH"]),
        ("[[1, -1], [-2, -3]]", ["1H", "HH"]),
        ("   1?\n  11?\n  1??\n", ["0001H", "0011H", "001HH"]),
        ("1 $\n' \"\n", None),
    ],
)
def test_the_example_of_symbols_works(text, rows, gridproof_command, capsys):
    refused = gridproof_command("prove a.txt", a_txt=text)
    assert refused.status == 1
    example = shlex.split(re.findall(r"--symbols (?:'(?:[^']|'\"'\"')*'|\S+)", refused.err)[-1])
    run(["prove", "a.txt", "--json", *example])
    record = json.loads(capsys.readouterr().out)
    assert record["status"] != "error"
    assert rows in (None, record["rows"])


@pytest.mark.parametrize(
    ("command", "text", "absent"),
    [
        ("capture a.txt", "3 2\nXO\nOX\n", "--"),
        ("capture a.txt", "There are 3 mines here\nXO\nOX\n", "--"),
        ("prove a.txt", "9x9\n1?\n??\n", "--format"),
        ("prove a.txt", "3x1x1\n1qH\n", "--symbols"),
        ("export a.txt a.txt --to opb", "1?\n", "jsonl"),
    ],
)
def test_no_advice_that_cannot_be_taken(command, text, absent, gridproof_command):
    assert absent not in gridproof_command(command, a_txt=text).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  0 1 2 3 4\n0 ? ? 1\n1 ? ? 1\n2 ? ? 1\n", "labels promises 4 columns"),
        ("rows: 3\n1?\n??\n", "3 rows, but the board has 2"),
        ("????\n?12?\n1", "cut short"),
        ("   2 3\n +----\n0| M ?\n1| 1 1\n\nS safe   M mined", "only a part"),
        ("Input:\n1?\nOutput:\n1*\nInput:\n?1\n", "several boards"),
    ],
)
def test_what_does_not_add_up_is_refused(text, cause):
    with pytest.raises(BoardError, match=cause):
        parse(text)


def test_clues_that_count_up_stay_clues():
    assert parse("1 2 3\n? ? ?\n").rows == ("123", "HHH")
    assert parse("0 1 ?\n1 2 ?\n2 ? ?\n").rows == ("01H", "12H", "2HH")


@pytest.mark.parametrize(
    "labels", [("输入\uff1aboard = ", "输出\uff1a"), ("Entrada:\n", "Salida:\n"), ("Ввод: ", "Вывод: ")]
)
def test_labels_in_other_languages(labels):
    (entry,) = entries('{}[["X","O"]]\n{}[["X","X"]]\n'.format(*labels), read_regions)
    assert entry.board == [["X", "O"]]


@pytest.mark.parametrize(
    ("text", "cause"), [("2\n1 2\nX O\n", "promises 2 cases, not 1"), ("2\n1 2\nXO\n2 2\nXOX\n", "case 2")]
)
def test_cases_that_do_not_add_up(text, cause):
    assert cause in entries(text, read_regions)[0].error
