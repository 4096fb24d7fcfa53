"""Reading screenshots. Every picture is drawn here, in a random skin."""

import csv
import gzip
import struct
import zlib
from io import BytesIO
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import gridproof
from gridproof.formats import read_positions, read_regions
from gridproof.formats.screenshots import extent, likeness, network
from gridproof_bench.screenshots import scenes
from gridproof_bench.screenshots.figures import outcome
from gridproof_bench.screenshots.scenes import encoded
from screens import PITCH, ROWS, cell_box, shot, smudged


def entry_of(image, *how, **options):
    [entry] = read_positions(BytesIO(image if isinstance(image, bytes) else encoded(image, *how, **options)))
    return entry


def assert_exact(entry, rows=ROWS):
    assert (entry.error, entry.board and list(entry.board.rows), entry.doubtful) == (None, rows, ())


def test_random_skins_are_mostly_exact_and_never_silently_wrong():
    found = []
    for seed in range(16):
        rng = Random(seed)
        rows = scenes.game(rng, rng.randint(8, 14), rng.randint(8, 18))
        image, _ = scenes.screenshot(rng, rows, rng.uniform(10, 30))
        found.append(outcome(entry_of(image, ("PNG", "JPEG", "WEBP")[seed % 3], quality=85), rows))
    assert "silent" not in found
    assert found.count("exact") >= 13, found


def test_the_judge_of_those_tells_each_outcome():
    entry, other = entry_of(smudged((0, 3))), [ROWS[0], "H" + ROWS[1][1:], *ROWS[2:]]
    assert outcome(entry, list(entry.board.rows)) == "exact"
    assert [outcome(entry, rows) for rows in (ROWS, other, ROWS[1:])] == ["said", "silent", "silent"]
    assert outcome(entry_of(Image.new("RGB", (99, 99))), ROWS) == "refused"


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
    "cut out exactly": lambda image: image.crop((*cell_box((0, 0))[:2], *cell_box((8, 8))[2:])),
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
    rows = ["01FHHHHH", "012HHHHH", "01FHHHHH", "012HHHHH", "01HHHHHH", "01HHHHHH", "11HHHHHH", "H" * 8]
    image = shot(rows)
    for cell in cells_with("0", rows):
        ImageDraw.Draw(image).rectangle(cell_box(cell, inset=1), "#d8c8a0")
    assert outcome(entry_of(image), rows) in ("exact", "said")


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
    assert outcome(entry_of(image), ROWS) in ("exact", "said")


def test_a_corner_that_is_covered_in_the_colour_of_open_cells_is_in_doubt():
    image = shot()
    for cell in np.ndindex(2, 2):
        ImageDraw.Draw(image).rectangle(cell_box(np.add(cell, 7)), "#f8f8f8", "#50545c")
    assert outcome(entry_of(image), ROWS) == "said"


def test_a_number_that_no_layout_fits_is_doubtful():
    entry = entry_of(shot([*ROWS[:6], "1122F8HHH", *ROWS[7:]]))
    assert (6, 5) in entry.doubtful


def covered():
    image = shot()
    ImageDraw.Draw(image).rectangle((*cell_box((4, 6))[:2], *image.size), "white")
    return image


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
    "partly covered": (covered, "sharp PNG screenshot of the whole board"),
    "cut through a row": (lambda: shot().crop((0, 0, 244, cell_box((8, 0))[1] + 10)), "seems to go on"),
    "cut through a column": (lambda: shot().crop((cell_box((0, 1))[0] - 10, 0, 244, 286)), "seems to go on"),
    "many smudges": (
        lambda: smudged(*((row, 1 + 2 * at) for row in range(4) for at in range(4))),
        "sharp PNG",
    ),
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
    assert gridproof.load(tmp_path / "a.png.gz").mines is None
    with pytest.warns(UserWarning, match=r"unclear at \(0,3\)"):
        gridproof.load(tmp_path / "b.png")
    assert sum("unclear at (0,3)" in " ".join(each.notes) for each in gridproof.prove_many(tmp_path)) == 1


@pytest.mark.parametrize("job", ["prove", "analyze", "explain", "grade --move 4,7"])
def test_the_terminal_shows_the_board_as_read_and_names_the_doubt(gridproof_command, job):
    smudged((0, 3)).save("a.png")
    run = gridproof_command(f"{job} a.png --mines 12")
    assert "as read from the picture" in run.out
    assert "!H" in run.out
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
