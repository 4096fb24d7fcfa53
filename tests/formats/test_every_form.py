"""Random games, written in every form and read back."""

import io
import json
from random import Random

import forms
import pytest
from forms import cells, game, lines

from gridproof import BoardError, Position
from gridproof.formats import parse, read_positions, read_regions

pytestmark = pytest.mark.filterwarnings("ignore:input. (read|left out|line):UserWarning")

SEEDS = range(40)


def entries(text, reader=read_positions, **options):
    return list(reader(io.BytesIO(text.encode()), **options))


@pytest.mark.parametrize("form", forms.GRIDS)
@pytest.mark.parametrize("marks", [{"H": "?"}, {"H": "."}, {"H": "#", "zero": "."}, {"H": "-", "F": "*"}])
def test_grids_with_their_decorations(form, marks):
    for seed in SEEDS:
        played = game(seed)
        text = forms.GRIDS[form](cells(played.rows, **marks))
        assert parse(text) == Position(played.rows), text
        titled = f"Game {seed}\n{text}\nmines: {played.mines}\n".replace("\n", "\r\n")
        assert parse(titled) == Position(played.rows, played.mines), titled


@pytest.mark.parametrize("form", forms.GRIDS)
@pytest.mark.parametrize("place", ["{total}\n{grid}", "{grid}{total}\n", "field =\n{grid}\nn = {total}"])
def test_a_total_on_a_line_of_its_own(form, place):
    for played in map(game, SEEDS):
        height, width = played.size
        if width > 3:
            text = place.format(total=played.mines, grid=forms.GRIDS[form](cells(played.rows, H="?")))
            assert parse(text) == Position(
                played.rows, None if played.mines == height == width else played.mines
            ), text


@pytest.mark.parametrize("form", [*forms.WITH_TOTAL, *forms.WITHOUT_TOTAL, *forms.WITHOUT_FLAGS])
def test_notations(form):
    write = (forms.WITH_TOTAL | forms.WITHOUT_TOTAL | forms.WITHOUT_FLAGS)[form]
    for seed in SEEDS:
        played = game(seed, flags=form not in forms.WITHOUT_FLAGS)
        assert parse(write(played)) == Position(
            played.rows, played.mines if form in forms.WITH_TOTAL else None
        )


@pytest.mark.parametrize("separator", ["", " ", ",", "\t"])
def test_blanks_that_are_named_as_zeros_keep_their_margins(separator):
    for played in map(game, range(150)):
        text = lines(cells(played.rows, H="?", zero=" " if separator in " " else ""), separator)
        assert parse(text, symbols="=0 ?=H") == Position(played.rows), text


@pytest.mark.parametrize("separator", ["", " "])
@pytest.mark.parametrize("form", ["{}", "|{}|"])
def test_blanks_are_read_as_zeros_or_the_reader_says_why_not(separator, form):
    read = 0
    for played in map(game, range(150)):
        rows = cells(played.rows, H=".", zero=" ")
        (entry,) = entries(lines(rows, separator, form))
        if entry.board == Position(played.rows):
            read += 1
        elif not all(row.endswith("0") for row in played.rows):  # which look like spaces at the ends of lines
            assert 'symbols="=0 .=H"' in " ".join([entry.error or "", *entry.notes]), lines(
                rows, separator, form
            )
    assert read > 130


@pytest.mark.parametrize("command", ["prove", "analyze"])
def test_the_terminal_drawing_reads_back(command, gridproof_command):
    for played in map(game, range(12)):
        rows = [row * (4 if played.mines % 2 else 1) for row in played.rows]  # some need two bands
        rows = [row[: len(played.rows[0])] + "H" * (len(row) - len(played.rows[0])) for row in rows]
        rows = [row.replace("0H", "HH") for row in rows] if len(rows[0]) > len(played.rows[0]) else rows
        position = Position(rows, played.mines)
        drawn = gridproof_command(
            f"{command} a.jsonl", a_jsonl=json.dumps({"rows": rows, "mines": played.mines})
        )
        read = parse(drawn.out)  # A flag that is drawn as its chance comes back as a hidden cell.
        assert (cells(read.rows, F="H"), read.mines) == (cells(rows, F="H"), position.mines), drawn.out
        assert read == position or command == "analyze"


def region_rows(random):
    width = random.randint(2, 12)
    return [random.choices("XO", k=width) for _ in range(random.randint(2, 12))]


@pytest.mark.parametrize("form", [name for name in forms.GRIDS if "corner" not in name])
def test_regions_with_their_decorations(form):
    for seed in SEEDS:
        rows = region_rows(Random(seed))
        if min(len(rows), len(rows[0])) > 2:
            text = forms.GRIDS[form](rows)
            assert [each.board for each in entries(f"Input:\n{text}Output:\n{text}", read_regions)] == [
                rows
            ], text


@pytest.mark.parametrize("row_end", ["\n", " "])
@pytest.mark.parametrize("separator", ["", " "])
def test_the_cases_of_an_exercise(separator, row_end):
    for seed in SEEDS:
        random = Random(seed)
        boards = [region_rows(random) for _ in range(random.randint(1, 3))]
        cases = (
            f"{len(rows)} {len(rows[0])}\n{row_end.join(map(separator.join, rows))}\n" for rows in boards
        )
        assert [each.board for each in entries(f"{len(boards)}\n{''.join(cases)}", read_regions)] == boards


@pytest.mark.parametrize("form", forms.GRIDS)
def test_a_lost_cell_is_never_read_as_another_board(form):
    for seed in SEEDS:
        rows, random = cells(game(seed).rows, H="?"), Random(seed)
        row = random.choice(rows)
        del row[random.randrange(len(row))]
        with pytest.raises(BoardError):
            pytest.fail(f"{parse(text := forms.GRIDS[form](rows))} from\n{text}")
