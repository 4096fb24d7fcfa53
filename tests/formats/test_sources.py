"""Files, folders, standard input and JSON Lines, for positions and region boards."""

import gc
import gzip
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gridproof import BoardError, OptionError, Position
from gridproof.formats import Entry, load, npy, read_positions, read_regions
from gridproof.support import limits

RECORD = '{"rows": ["01F"], "mines": 1}\n'


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(encoding, saved):
    assert load(saved("a.txt", "Déminé\r\n1?\r\n".encode(encoding))) == Position(["1H"])
    lines = '{"id": "é", "rows": ["1H"]}\r\n' * 2
    entries = read_positions(saved("a.jsonl", lines.encode(encoding)))
    assert list(entries) == [Entry("é", board=Position(["1H"]))] * 2


def test_notes_name_the_reading_and_an_overridden_total(saved):
    (entry,) = read_positions(saved("a.txt", "mines: 2\n.1?\n.1?"), mines=1)
    assert entry.board == Position(["01H", "01H"], 1)
    assert entry.notes[0].startswith("read '.' as 0 and '?' as hidden")
    assert entry.notes[1:] == ("used the given total of 1, not the source's 2",)


def test_a_bad_line_costs_only_itself(saved):
    lines = '{"id": 7, "meta": [1], "rows": ["1?"]}\n\n{"rows": [\n[1]\n{"id": null}\n' + RECORD
    entries = list(read_positions(saved("a.jsonl", lines)))
    assert [entry.id for entry in entries] == [7, "a.jsonl:3", "a.jsonl:4", None, "a.jsonl:6"]
    assert entries[0].meta == [1]
    for entry, cause in zip(
        entries, ["line 1: unknown symbol '?'", "not valid JSON", "an object", "missing"], strict=False
    ):
        assert cause in entry.error
    assert entries[-1].board == Position(["01F"], 1)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_list_of_records_reads_as_their_lines(saved, indent, encoding, count):
    items = [{"id": "é", "rows": ["01F"], "mines": 1, "meta": [0.5]}, {"rows": ["1?"]}, 7, {"rows": ["1H"]}]
    lines = list(read_positions(saved("a", "\n".join(map(json.dumps, items[:count]))), format="jsonl"))
    listed = list(read_positions(saved("a", json.dumps(items[:count], indent=indent).encode(encoding))))
    assert listed[0] == Entry("é", [0.5], Position(["01F"], 1))
    assert listed == [
        replace(each, error=each.error and each.error.replace("line", "record")) for each in lines
    ]


@pytest.mark.parametrize(
    "form", ["```json\n[{}, {}]\n```", "[{}, {},]", "// two\n[\n// first\n{},\n{}\n]", "boards = [{}, {}];"]
)
@pytest.mark.parametrize("quote", "\"'")
def test_a_list_of_records_as_people_paste_it(saved, form, quote):
    record = RECORD.strip().replace('"', quote)
    entries = read_positions(saved("a.txt", form.format(record, record)))
    assert list(entries) == [Entry(f"a.txt:{number}", board=Position(["01F"], 1)) for number in (1, 2)]


def test_nothing_in_or_beside_a_list_of_records_is_lost(saved):
    label = "\N{LEFT DOUBLE QUOTATION MARK}a\N{EN DASH}b"
    text = json.dumps([{"id": label, "rows": ["1H"]}] * 2, ensure_ascii=False)
    assert [entry.id for entry in read_positions(saved("a.json", text))] == [label] * 2
    for more, cause in (
        ("mines: 1", "belongs to none"),
        ("1H1", "outside the brackets"),
        ("[[1]]", "several"),
    ):
        (entry,) = read_positions(saved("a.txt", f'[{{"rows": ["1H"]}}, {{"rows": ["1H"]}}]\n{more}'))
        assert cause in entry.error


def test_a_list_of_records_is_no_single_board_and_a_torn_one_is_refused(saved):
    text = json.dumps([{"rows": ["XO"]}, {"rows": ["O"]}])
    assert [entry.board for entry in read_regions(saved("a.json", text))] == [[["X", "O"]], [["O"]]]
    (torn,) = read_regions(saved("a.json", text[:-4]))
    assert "check the brackets" in torn.error
    with pytest.raises(BoardError, match="several boards"):
        load(saved("b.json", f"[{RECORD},{RECORD}]"))


def test_labels_can_be_written_back(saved):
    deep = "[" * 200 + "]" * 200
    lines = (
        f'{{"id": NaN, "meta": [-Infinity, 1e999, 0.5], "rows": ["H"]}}\n{{"meta": {deep}, "rows": ["H"]}}'
    )
    first, second = read_positions(saved("a.jsonl", lines))
    assert json.dumps([first.id, first.meta], allow_nan=False) == '["NaN", ["-Infinity", "1e999", 0.5]]'
    assert "nested" in second.error


def test_a_torn_gzip_keeps_its_whole_lines(saved):
    *whole, torn = read_positions(saved("a.jsonl.gz", gzip.compress(RECORD.encode() * 3, 0)[:-20]))
    assert [entry.board for entry in whole] == [Position(["01F"], 1)] * 2
    assert "cut short" in torn.error


def test_overlong_input_is_refused_and_reading_goes_on(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 100)
    long, short = read_positions(saved("a.jsonl", json.dumps({"rows": ["H" * 500]}) + "\n" + RECORD))
    assert "limited to 100" in long.error
    assert (short.id, short.error) == ("a.jsonl:2", None)
    with pytest.raises(BoardError, match="limited to 100"):
        load(saved("a.txt.gz", gzip.compress(b"?" * 500)))


def test_a_folder_is_read_in_order(saved):
    for name in ("in/b.txt", "in/.hidden", "in/c/d.txt"):
        saved(name, "1?")
    saved("in/a.txt", "")
    entries = [(entry.id, entry.error) for entry in read_positions("in")]
    assert entries == [
        ("in/a.txt", "there is no board: the input is empty"),
        ("in/b.txt", None),
        ("in/c/d.txt", None),
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("missing.txt", "No such file"), (".", "has no files"), ("https://example.org/a.mine", "never visited")],
)
@pytest.mark.usefixtures("saved")
def test_sources_without_a_board(source, cause):
    (entry,) = read_positions(source)
    assert cause in entry.error


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"1?\n", [("-", ("1H",))]),
        (RECORD.encode(), [("-:1", ("01F",))]),
        (gzip.compress(RECORD.encode() * 2, mtime=0), [("-:1", ("01F",)), ("-:2", ("01F",))]),
        (b'{"rows": [\n' + RECORD.encode(), [("-:1", None), ("-:2", ("01F",))]),
        (b'{"id": 5,\n "grid": [[1, -1]]}', [(5, ("1H",))]),
    ],
)
def test_standard_input(content, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [(entry.id, entry.board and entry.board.rows) for entry in read_positions("-")] == expected


def test_load_wants_exactly_one_board(saved):
    assert load(saved("one.jsonl", RECORD)) == Position(["01F"], 1)
    with pytest.raises(BoardError, match="several boards"):
        load(saved("two.jsonl", RECORD * 2))
    with pytest.raises(FileNotFoundError):
        load("none.jsonl")


def test_a_bad_format_is_refused_before_reading():
    with pytest.raises(OptionError, match="unknown format"):
        read_regions("-", format="mine")


def test_numpy_is_not_imported():
    code = "import sys, gridproof.formats as f; f.parse('[[1, -1]]'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        '[["X","O","X"],["O","X","X"]]',
        '{"board": ["XOX", "OXX"]}',
        'Input: board = [["X","O","X"],["O","X","X"]]\nOutput: [["X","O","X"],["O","X","X"]]',
        "char[][] board = {{'X','O','X'},{'O','X','X'}};",
        "board = ['XOX', 'OXX']",
        "2 3\nX O X\nO X X",
        "Islands\nxox\noxx\n",
        "X,0,X\r\n0,X,X\r\n",
    ],
)
def test_region_boards(text, saved):
    (entry,) = read_regions(saved("a.txt", text))
    assert entry.board == [["X", "O", "X"], ["O", "X", "X"]]
    assert entry.notes == (("read the digit 0 as the letter O",) if "0" in text else ())


@pytest.mark.parametrize(
    ("text", "board"), [("[]", []), ("[[]]", [[]]), ('{"board": []}', []), ("0 0", [["O", "O"]])]
)
def test_small_region_boards(text, board, saved):
    assert [entry.board for entry in read_regions(saved("a.txt", text))] == [board]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "XQX\nXXX", "'Q' at row 0, column 1 (line 1); expected X or O"),
        ("a.txt", "3 2\nXO\nOX", "promises 3 rows"),
        ("a.txt", '["XO", "X"]', "equally long"),
        ("a.jsonl", '{"rows": ["xo"]}', "unknown symbol 'x'"),
        ("a.jsonl", '{"rows": [1]}', "must be a string"),
    ],
)
def test_bad_region_boards(name, text, cause, saved):
    (entry,) = read_regions(saved(name, text))
    assert cause in entry.error


def test_a_line_beyond_standard_json_keeps_its_labels(saved):
    label = 'a "b"\\/\n\N{BOMB}\udce9é'
    meta = {"k": [True, False, None, -1.5e-300, 10**30, "NaN"], "": {}}
    line = json.dumps({"id": label, "meta": meta, "rows": ["1H"]}).replace('"NaN"', "NaN")
    assert list(read_positions(saved("a.jsonl", line))) == [Entry(label, meta, Position(["1H"]))]


@pytest.mark.parametrize("order", "CF")
def test_the_loader_maps_a_plain_array_and_reads_an_archive(order, tmp_path):
    boards = np.asarray(np.arange(24).reshape(2, 3, 4), order=order)
    np.save(tmp_path / "a.npy", boards)
    np.savez_compressed(tmp_path / "a.npz", any=boards, mines=[1, 2])
    (mapped, none), (read, totals) = (npy.load(tmp_path / name) for name in ("a.npy", "a.npz"))
    assert (type(mapped), none, totals.tolist()) == (np.memmap, None, [1, 2])
    assert mapped.tolist() == read.tolist() == boards.tolist()


def test_an_open_file_stays_open():
    for stream in (io.BytesIO(b"1?"), io.BufferedReader(io.BytesIO(gzip.compress(RECORD.encode() * 2)))):
        assert next(read_positions(stream)).board
        gc.collect()
        assert not stream.closed
