"""Reading screenshots. Every picture is drawn here, in a random skin."""

import csv
import gzip
import struct
import zlib
from collections import Counter
from io import BytesIO
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

import gridproof
from gridproof.formats import read_positions, read_regions
from gridproof.formats.screenshots import extent, files, likeness, network
from gridproof.minesweeper.sight import EDGES, Sight
from gridproof_bench.screenshots import scenes
from gridproof_bench.screenshots.figures import drawn, judged
from gridproof_bench.screenshots.mishaps import MISHAPS, Shot
from gridproof_bench.screenshots.scenes import encoded
from screens import PITCH, ROWS, cell_box, shot, smudged


def entry_of(image, *how, **options):
    [entry] = read_positions(BytesIO(image if isinstance(image, bytes) else encoded(image, *how, **options)))
    return entry


def assert_exact(entry, rows=ROWS):
    assert entry.error is None
    assert (list(entry.board.rows), entry.board.sight.complete) == (rows, True)


def assert_only_true(entry, rows=ROWS):
    """Every cell that is not in doubt was read rightly."""
    sight = entry.board.sight
    assert (len(sight.seen), len(sight.seen[0])) == (len(rows), len(rows[0]))
    assert {(y, x) for y, x in np.ndindex(len(rows), len(rows[0])) if sight[y, x] != rows[y][x]} <= set(
        sight.doubtful
    )


@pytest.mark.slow
def test_random_skins_are_mostly_exact_and_never_misread():
    found = Counter()
    for seed in range(8):
        rng = Random(seed)
        position = scenes.game(rng, rng.randint(8, 14), rng.randint(8, 18))
        image, box = scenes.screenshot(rng, position.rows, rng.uniform(10, 30))
        entry = entry_of(image, ("PNG", "JPEG", "WEBP")[seed % 3], quality=85)
        found += judged(entry.board, Shot(image, position, box))
    assert (found["misread"], found["unsound"]) == (0, 0)
    assert found["exact"] >= 6, found


@pytest.mark.slow
@pytest.mark.parametrize("mishap", MISHAPS)
def test_no_mishap_leads_to_a_false_verdict(mishap):
    found = Counter()
    for seed in range(10):
        taken = drawn(Random(f"{mishap} {seed}"), mishap, None)
        [entry] = read_positions(BytesIO(encoded(taken.image)), mines=taken.position.mines)
        found += judged(entry.board, taken)
    assert found["unsound"] == 0
    assert found["used"] > (0.3 if mishap == "crop" else 0.6) * found["clues"]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "mishap"), [("206 67", "labels"), ("208 91", "clean")])
def test_a_margin_like_empty_cells_and_a_5_like_a_6(seed, mishap):
    taken = drawn(Random(seed), mishap)
    found = judged(entry_of(taken.image, "JPEG", quality=80).board, taken)
    assert (found["refused"], found["misread"], found["unsound"]) == (0, 0, 0)


def test_the_judge_of_those_tells_each_outcome():
    taken = Shot(None, gridproof.Position(["1H", "HH", "1H"], 2), (0, 0, 20, 30))

    def judge(rows, top=0, edges=()):
        return +judged(gridproof.Position.from_sight(Sight(rows, (), edges, (0, top, 20, 30))), taken)

    same = {"pictures": 1, "clues": 2}
    assert judge(("1H", "HH", "1H")) == {**same, "used": 2, "exact": 1}
    assert judge(("HH", "1H"), 10, ("top",)) == {**same, "used": 1, "open": 1}
    assert judge(("1H", "HH", "0H")) == {**same, "used": 1, "misread": 1, "unsound": 1}
    assert judge(("1H", "HH", "8H"))["unsound"] == 1
    assert judged(None, taken) == {**same, "refused": 1}


def turned(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(image.rotate(90, expand=True), "PNG", exif=exif)


def on_a_photograph(image):
    noise = np.random.default_rng(0).normal(size=(720, 1280, 3))
    soft = sum(size * ndimage.gaussian_filter(noise, (size, size, 0)) for size in (2, 6))
    desktop = Image.fromarray((128 + 50 * soft).clip(0, 255).astype(np.uint8))
    desktop.paste(image, (500, 200))
    return desktop


FORMS = {
    "jpeg": lambda image: encoded(image, "JPEG", quality=85),
    "webp": lambda image: encoded(image, "WEBP", quality=90),
    "palette": lambda image: image.quantize(64),
    "grey": lambda image: image.convert("L"),
    "16 bits": lambda image: Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257),
    "transparent rim": lambda image: ImageOps.expand(image.convert("RGBA"), 30, (0, 0, 0, 0)),
    "dark": ImageOps.invert,
    "10 pixels a cell": lambda image: ImageOps.scale(image, 10 / PITCH),
    "fractional scale": lambda image: ImageOps.scale(image, 1.37),
    "large": lambda image: ImageOps.scale(image, 4),
    "a thin margin": lambda image: image.crop((*cell_box((0, 0), -5)[:2], *cell_box((8, 8), -5)[2:])),
    "faint": lambda image: Image.blend(image, Image.new("RGB", image.size, "white"), 0.7),
    "turned by its metadata": turned,
    "on a photograph": on_a_photograph,
}


@pytest.mark.parametrize("form", FORMS)
def test_one_board_in_many_forms(form):
    assert_exact(entry_of(FORMS[form](shot())))


def test_a_wrong_flag_is_read_as_it_stands():
    row, column = min(gridproof.prove(gridproof.Position(ROWS, None)).safe)
    rows = [*ROWS[:row], f"{ROWS[row][:column]}F{ROWS[row][column + 1 :]}", *ROWS[row + 1 :]]
    assert_exact(entry_of(shot(rows)), rows)


def cells_with(marks, rows=ROWS):
    return np.argwhere(np.isin([list(row) for row in rows], list(marks)))


@pytest.mark.parametrize("colour", ["gold", "#fff890"])
def test_a_flag_of_any_look_is_known_by_the_mines_under_it(colour):
    image = shot()
    for cell in cells_with("F"):
        ImageDraw.Draw(image).rectangle(cell_box(cell, inset=1), colour)
    assert_exact(entry_of(image))


@pytest.mark.parametrize("rows", [ROWS, ["000000000"] * 6 + ["111111111", "HHH1HHHHH", "H" * 9]])
def test_an_ornament_on_every_hidden_tile_is_no_mark(rows):
    image = shot(rows)
    for cell in cells_with("H", rows):
        left, top, right, bottom = cell_box(cell, inset=6)
        ImageDraw.Draw(image).line([left, top, right, bottom, left, bottom, right, top], "navy", 3)
    assert_exact(entry_of(image), rows)


def test_an_outer_column_that_holds_the_only_empty_cells():
    rows = ["01FHHHHH", "012HHHHH", "012HHHHH", "01FHHHHH", "01HHHHHH", "01HHHHHH", "12HHHHHH", "H" * 8]
    image = shot(rows)
    for cell in cells_with("0", rows):
        ImageDraw.Draw(image).rectangle(cell_box(cell, inset=1), "#d8c8a0")
    assert_only_true(entry_of(image), rows)


def test_tiny_digits_on_large_tiles():
    image = ImageOps.scale(shot(), 2)
    for cell in cells_with("12345678"):
        left, top, right, bottom = (2 * at for at in cell_box(cell, inset=2))
        digit = image.crop((left, top, right, bottom)).resize((16, 16))
        image.paste("#f8f8f8", (left, top, right, bottom))
        image.paste(digit, (left + 12, top + 12))
    assert_exact(entry_of(image))


@pytest.mark.parametrize("cell", [(8, 2), (7, 7), (4, 1), (0, 1), (3, 7)])
@pytest.mark.parametrize("colours", [("white", "black"), ("black", "white")])
def test_a_pointer_is_never_silently_a_mark(cell, colours):
    image, (x, y, *_) = shot(), cell_box(cell, inset=4)
    arrow = (2, 0), (2, 15), (6, 12), (8, 17), (11, 16), (9, 11), (13, 11)
    ImageDraw.Draw(image).polygon([(x + across, y + down) for across, down in arrow], *colours)
    assert_only_true(entry_of(image))


def test_a_corner_that_is_covered_in_the_colour_of_open_cells_is_in_doubt():
    image = shot()
    for cell in np.ndindex(2, 2):
        ImageDraw.Draw(image).rectangle(cell_box(np.add(cell, 7)), "#f8f8f8", "#50545c")
    assert_only_true(entry_of(image))


def test_a_number_that_no_layout_fits_is_doubtful():
    entry = entry_of(shot([*ROWS[:6], "1122F8HHH", *ROWS[7:]]))
    assert (6, 5) in entry.doubtful
    assert gridproof.prove(entry.board, flags="check").safe


def lines_of(first, last):
    return *cell_box(first)[:2], *cell_box(last)[2:]


@pytest.mark.parametrize("sliver", [0, 10, *(pytest.param(each, marks=pytest.mark.slow) for each in (3, 16))])
@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("how", ["cropped", "covered"])
def test_a_part_of_a_board_has_an_open_edge(how, edge, sliver):
    image, side = ImageOps.expand(shot(), 40, "teal"), ("left", "top", "right", "bottom").index(edge)
    line = 40 + lines_of((2, 2), (6, 6))[side] + sliver * (1 if side > 1 else -1)
    box = [0, 0, *image.size]
    box[side if how == "cropped" else (side + 2) % 4] = line
    if how == "cropped":
        image = image.crop(box)
    else:
        image.paste("#d0d0c0", box)
    [entry] = read_positions(BytesIO(encoded(image)), mines=12)
    part = np.array([list(row) for row in ROWS])[(np.s_[:, 2:], np.s_[2:], np.s_[:, :7], np.s_[:7])[side]]
    assert_only_true(entry, ["".join(row) for row in part])
    assert (entry.board.sight.open_edges, entry.board.mines) == ((edge,), None)
    assert len(entry.doubtful) <= 1


def test_a_board_that_is_cut_out_exactly_is_whole_only_on_the_users_word(gridproof_command):
    shot().crop(lines_of((0, 0), (8, 8))).save("a.png")
    [record] = gridproof_command("prove a.png --mines 12 --json").records
    assert (record["open_edges"], record["seen"], record["mines"]) == (list(EDGES), ROWS, None)
    note = " ".join(record["notes"])
    assert all(words in note for words in ("top, right, bottom and left edges", "total of 12", "--whole"))
    shown = gridproof_command("prove a.png --mines 12").out
    assert "3|:F 1 . . 1 1 1 2:2" in shown
    assert "add --whole" in shown
    [record] = gridproof_command("prove a.png --mines 12 --whole --json").records
    assert (record["open_edges"], record["rows"], record["mines"]) == ([], ROWS, 12)


def test_an_edge_is_open_if_its_numbers_need_cells_beyond_it():
    entry = entry_of(shot([row[:8] for row in ROWS]))  # with a margin, but the 1 at (1, 7) has no mine
    assert (entry.board.sight.open_edges, entry.doubtful) == (("right",), ())


def test_a_close_up_of_a_few_cells():
    entry = entry_of(ImageOps.scale(shot().crop(tuple(np.add(lines_of((3, 3), (7, 7)), (-7, -9, 11, 5)))), 3))
    assert_only_true(entry, [row[3:8] for row in ROWS[3:8]])
    assert entry.board.rows == ("SSSSS", "S1F2H", "S2HHH", "SF3HH", "HHHHH")


def test_the_only_flag_is_not_taken_for_the_pointer():
    rows = [*(row.replace("F", "H") for row in ROWS[:8]), "HHHHHHFHH"]
    assert_exact(entry_of(shot(rows)), rows)


def test_a_window_over_a_corner_hides_only_its_cells():
    image = shot()
    ImageDraw.Draw(image).rectangle((*cell_box((4, 6))[:2], *image.size), "white")
    taken = Shot(image, gridproof.Position(ROWS, None), lines_of((0, 0), (8, 8)))
    found = judged(entry_of(image).board, taken)
    assert (found["misread"], found["unsound"]) == (0, 0)
    assert found["used"] > found["clues"] / 2


def written_on(image, texts, size):
    for cell, text in texts.items():
        middle = cell_box(cell, PITCH // 2)[:2]
        ImageDraw.Draw(image).text(middle, text, "black", ImageFont.load_default(size), "mm")
    return image


@pytest.mark.parametrize("names", ["012345678", "123456789", "987654321", "ABCDEFGHI"])
@pytest.mark.parametrize("boxed", [False, True])
def test_labels_are_not_cells(names, boxed):
    image = Image.new("RGB", (330, 370), "#e8e8ec")
    image.paste(shot().crop(lines_of((0, 0), (8, 8))), cell_box((1, 1))[:2])
    labels = {cell: name for at, name in enumerate(names, 1) for cell in ((0, at), (at, 0))}
    for cell in labels if boxed else ():
        ImageDraw.Draw(image).rectangle(cell_box(cell), "#d8d0b0", "#50545c")
    entry = entry_of(written_on(image, labels, 15))
    assert (list(entry.board.sight.seen), entry.doubtful) == (ROWS, ())
    assert boxed or entry.board.sight.complete


@pytest.mark.parametrize("size", [9, 12, 17])
def test_a_solvers_percentages_are_no_clues(size):
    chances = {(4, 7): "0", (5, 5): "0", (5, 6): "4", (6, 6): "50", (7, 0): "1", (7, 1): "100", (7, 4): "2"}
    entry = entry_of(written_on(shot(), chances, size))
    assert_only_true(entry)
    assert set(chances) <= set(entry.doubtful) <= {*chances, (6, 5)}  # the only 3 has nothing to vouch for it


def test_a_hidden_cell_that_the_pointer_lights_up_is_no_example_of_its_sort():
    image = shot()
    ImageDraw.Draw(image).rectangle(cell_box((7, 6), inset=1), "#f8f8f8")
    entry = entry_of(image)
    assert (list(entry.board.rows), entry.doubtful) == (ROWS, ((7, 6),))


def with_bad_exif(image, format, orientation):
    """Its tag for the maker, which is a text, holds a fraction."""
    tags = struct.pack(">HHIHH", 0x0112, 3, 1, orientation, 0) + struct.pack(">HHII", 0x010F, 5, 1, 38)
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + tags + struct.pack(">III", 0, 1, 2)
    return encoded(image, format, exif=exif, quality=95)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_bad_metadata_does_not_stop_a_picture_from_being_read(format):
    assert_exact(entry_of(with_bad_exif(shot().rotate(90, expand=True), format, 6)))
    assert_exact(entry_of(shot(), format, exif=b"Exif\0\0nonsense", quality=95))


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_any_damage_gives_a_picture_or_a_clear_error(format):
    rng, sound, outcomes = Random(0), with_bad_exif(shot().resize((30, 30)), format, 6), set()
    for _ in range(300):
        content = bytearray(sound)
        content[rng.choice((rng.randrange(120), -rng.randrange(60)))] = rng.randrange(256)
        try:
            outcomes.add(files.decoded(bytes(content)).mode)
        except gridproof.BoardError:
            outcomes.add("refused")
    assert outcomes == {"RGB", "refused"}


def beside(one, other, gap=31):
    image = Image.new("RGB", (one.width + other.width + gap, max(one.height, other.height)), "white")
    image.paste(one)
    image.paste(other, (one.width + gap, 0))
    return image


def sudoku():
    cells = [(y, x) for y, x in np.ndindex(9, 9) if (5 * y + x * x) % 7 < 4]
    return written_on(shot(["0" * 9] * 9), {(y, x): str((3 * y + y // 3 + x) % 9 + 1) for y, x in cells}, 17)


def huge(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    small = encoded(Image.new("RGB", (1, 1)))
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


REFUSALS = {
    "plain": (lambda: Image.new("RGB", (300, 200), "teal"), "found no Minesweeper board"),
    "a GIF": (lambda: encoded(shot(), "GIF"), "PNG, JPEG or WebP"),
    "one pixel": (lambda: Image.new("RGB", (1, 1)), "found no Minesweeper board"),
    "a thin strip": (lambda: shot().resize((900, 28)), "found no Minesweeper board"),
    "a desktop": (
        lambda: scenes.clutter(Random(1), (640, 480), scenes.Fonts()),
        "found no Minesweeper board",
    ),
    "a new game": (lambda: shot(["H" * 9] * 9), "no number in it"),
    "a sudoku": (sudoku, "not those of a game"),
    "two boards": (lambda: beside(shot(), shot(ROWS[::-1])), "two boards, one of 9 by 9 and one of 9 by 9"),
    "two boards on one lattice": (lambda: beside(shot(), shot(), 2 * PITCH - 28), "two boards"),
    "two unlike boards": (lambda: beside(ImageOps.scale(shot(ROWS[1:]), 1.5), shot()), "two boards"),
    "cut short": (lambda: encoded(shot())[:900], "damaged or cut short"),
    "a cut JPEG": (lambda: encoded(shot(), "JPEG")[:2000], "damaged or cut short"),
    "only a start": (lambda: b"\x89PNG", "damaged or cut short"),
    "too large": (lambda: huge(6001), "limited to 36,000,000 pixels and this has 6,001 by 6,001"),
    "far too large": (lambda: huge(100_000), "limited to 36,000,000 pixels"),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_refusals_name_the_cause(kind):
    make, cause = REFUSALS[kind]
    entry = entry_of(make())
    assert entry.board is None
    assert cause in str(entry.error)


def test_other_pictures_are_not_taken_for_positions(gridproof_command):
    assert gridproof_command("prove a.txt --picture own.png", a_txt="\n".join(ROWS)).status == 0
    assert "gridproof drew this picture" in gridproof_command("prove own.png").err
    [entry] = read_regions(BytesIO(encoded(shot())))
    assert "only Minesweeper positions" in str(entry.error)


def test_python_gets_the_board_and_a_warning_of_any_doubt(tmp_path):
    shot().save(tmp_path / "a.png")
    (tmp_path / "a.png.gz").write_bytes(gzip.compress(encoded(shot())))
    smudged((0, 3)).save(tmp_path / "b.png")
    assert gridproof.load(tmp_path / "a.png", mines=12) == gridproof.Position(ROWS, 12)
    with pytest.warns(UserWarning, match="total is not read"):
        assert gridproof.load(tmp_path / "a.png.gz").mines is None
    with pytest.warns(UserWarning, match=r"unclear at \(0,3\)"):
        gridproof.load(tmp_path / "b.png", 12)
    assert sum("unclear at (0,3)" in " ".join(each.notes) for each in gridproof.prove_many(tmp_path)) == 1


@pytest.mark.parametrize("job", ["prove", "analyze", "explain", "grade --move 4,7"])
def test_the_terminal_shows_the_board_as_read_and_names_the_doubt(gridproof_command, job):
    smudged((0, 3)).save("a.png")
    run = gridproof_command(f"{job} a.png --mines 12")
    assert "as read from the picture" in run.out
    assert "!H" in run.out
    assert "--confirm 0,3=2" in " ".join(run.out.split())
    assert "the picture is unclear at (0,3)" in " ".join(run.out.split())
    assert gridproof_command(f"{job} a.png --mines 12 --json").records[0]["doubtful"] == [[0, 3]]


def test_a_table_names_the_doubt_and_a_missing_total_is_only_suggested(gridproof_command):
    smudged((0, 3)).save("a.png")
    [record] = gridproof_command("analyze a.png --json --csv a.csv").records
    assert record["mines"] is None
    assert any("beginner game has 10 mines" in note for note in record["notes"])
    [row] = csv.DictReader(Path("a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert "unclear at (0,3)" in row["message"]


def test_the_network_equals_a_plain_convolution():
    weights = network._weights()
    patch = np.random.default_rng(0).integers(0, 256, (1, network.SIDE, network.SIDE, 3), np.uint8)
    values = network.levelled(patch)[0]
    for layer, pooled in enumerate(network.POOLED):
        side, padded = len(values), np.pad(values, ((1, 1), (1, 1), (0, 0)))
        sums = [
            padded[y : y + 3, x : x + 3].ravel() @ weights[f"w{layer}"] for y, x in np.ndindex(side, side)
        ]
        values = np.maximum(np.reshape(sums, (side, side, -1)) + weights[f"b{layer}"], 0)
        if pooled:
            values = values.reshape(side // 2, 2, side // 2, 2, -1).max(axis=(1, 3))
    assert network._convolved(patch)[0] == pytest.approx(values.ravel(), abs=1e-3)


def test_distances_equal_the_plain_formula():
    these, those = np.random.default_rng(0).uniform(0, 255, (2, 5, 4, 3))
    plain = [[np.sqrt(((one - other) ** 2).mean()) for other in those] for one in these]
    assert likeness.distances(these, those) == pytest.approx(np.array(plain))


@pytest.mark.parametrize("seed", range(10))
def test_the_core_is_the_best_of_all_rectangles(seed):
    ruled = np.random.default_rng(seed).random((6, 7)) < 0.6
    scores = np.where(ruled, 1, -1.2)
    best = max(scores[a : b + 1, c : d + 1].sum() for a, b, c, d in np.ndindex(6, 6, 7, 7))
    assert scores[extent.core(ruled).slices].sum() == pytest.approx(best)
