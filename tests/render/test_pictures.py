import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from PIL import Image, ImageColor

import brute_force
import gridproof
from gridproof import Game, OptionError, Position, picture
from gridproof.minesweeper.sight import Sight
from gridproof.render.pictures.looks import LOOKS, UNSURE, heat

FIVE = Position(["12HHH", "3HHHH", "HHHHH", "HHHHH", "HHHHH"], 5)
FIVE_FILE = gridproof.dumps(FIVE, "mine")
SVG, HREF = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"


def tiles(svg):
    """For each cell that is drawn, legend included: its x, y, side, fill and text."""
    root = ElementTree.fromstring(svg)
    looks = {f"#{each.get('id')}": each for each in root.find(f"{SVG}defs")}
    return [
        (
            int(use.get("x")),
            int(use.get("y")),
            int(rect.get("width")),
            rect.get("fill"),
            "".join(look.itertext()),
        )
        for use in root.iter(f"{SVG}use")
        if (rect := (look := looks[use.get(HREF)]).find(f"{SVG}rect")) is not None
    ]


def words(svg):
    return " ".join(each.text or "" for each in ElementTree.fromstring(svg).findall(f"{SVG}text"))


@settings(max_examples=30)
@given(brute_force.positions(most_hidden=8))
def test_svg_and_png_show_what_brute_force_finds(case):
    rows, mines = case
    if not (truth := brute_force.verdicts(rows, mines)):
        return
    drawn = picture(gridproof.prove(Position(rows, mines)))
    names = {"S": "safe", "M": "mined", "?": "undecided"}
    looks = [LOOKS[names.get(*pair)] for pair in zip("".join(truth), "".join(rows), strict=True)]
    board = tiles(drawn.svg())[: len(looks)]
    assert [tile[3:] for tile in board] == [(look.fill, look.text) for look in looks]
    assert board == sorted(board, key=lambda tile: (tile[1], tile[0]))
    image = Image.open(io.BytesIO(drawn.png()))
    scale = image.width // drawn.width
    for x, y, side, fill, _ in board:
        assert image.getpixel(((x + side // 8) * scale, (y + side // 8) * scale)) == ImageColor.getrgb(fill)


def test_chances_are_never_rounded_to_certainty_and_estimates_say_so():
    assert [tile[4] for tile in tiles(picture(gridproof.analyze(FIVE)).svg())[:5]] == [
        "1",
        "2",
        "50%",
        "6%",
        "6%",
    ]
    assert {heat(chance, True).text for chance in (1e-300, 1 - 1e-16)} == {"<1%", "99%"}
    svg = picture(gridproof.analyze(FIVE, time_limit=1e-9)).svg()
    assert "estimated chance" in words(svg)
    assert not any("%" in tile[4] for tile in tiles(svg))


def test_no_two_meanings_differ_only_in_colour():
    alike = {}
    for name, look in LOOKS.items():
        alike.setdefault((tuple(shape.points for shape in look.shapes), look.text), []).append(name)
    groups = [names for names in alike.values() if len(names) > 1]

    def light(name):
        return ImageColor.getcolor(LOOKS[name].fill, "L")

    # These never meet on one board.
    apart = [{"suspect", "differs"}, {"O", "spared"}, {"M", "laid"}]
    for names in groups:
        for first, second in ((a, b) for a in names for b in names if a < b and {a, b} not in apart):
            assert abs(light(first) - light(second)) > 40, (first, second)


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("prove", 0, "0 safe, 3 mined, 19 can go either way."),
        ("prove --mines 2", 1, "A total of 4 to 21 would fit."),
        ("analyze --json --jobs 1", 0, "Counted 34 layouts."),
        ("analyze --view 1-2,0-1", 0, "rows 1 to 2 and columns 0 to 1"),
        ("analyze --view 9,9", 0, "outside this board"),
        ("explain --mines 4", 0, "3. The board has 4 mines in all"),
        ("explain --cell 0,2", 0, "A layout in which (0, 2) is a mine:"),
        ("explain --cell 0,0", 0, "(0, 0) is already open."),
    ],
)
def test_commands(gridproof_command, line, status, text):
    assert gridproof_command(f"{line} b.mine --picture p.svg", b_mine=FIVE_FILE).status == status
    assert text in words(Path("p.svg").read_text())


def test_capture_as_png_and_an_empty_board(gridproof_command):
    assert gridproof_command("capture r.txt --picture r.PNG", r_txt="XXX\nXOX\nXXX").status == 0
    with Image.open("r.PNG") as image:
        assert ImageColor.getrgb(LOOKS["captured"].fill) in {colour for _, colour in image.getcolors(10**6)}
    assert gridproof_command("capture e.json --picture e.svg", e_json="[]").status == 0


def test_a_batch_gets_a_picture_each_and_ids_stay_text(gridproof_command):
    ids = ["<script>&\x00\x1b\ud800", "../日本語", None]
    lines = "".join(json.dumps({"id": id, "rows": ["1H" if id else "9"]}) + "\n" for id in ids)
    run = gridproof_command("prove b.jsonl --picture p.svg", b_jsonl=lines)
    assert (run.status, run.out) == (2, "")
    assert "p-{n}.svg" in run.err
    for suffix in ("svg", "png"):
        assert (
            gridproof_command(f"prove b.jsonl --output o.{suffix}.jsonl --picture p{{n}}.{suffix}").out == ""
        )
    assert sorted(path.name for path in Path().glob("p*")) == ["p1.png", "p1.svg", "p2.png", "p2.svg"]
    assert words(Path("p1.svg").read_text()).startswith(r"<script>&\x00\x1b\ud800: 1 row")


@pytest.mark.parametrize(
    ("name", "cause"), [("old.svg", "--overwrite"), ("p.jpg", ".svg or .png"), ("no/p.svg", "no folder no")]
)
def test_a_wrong_name_is_refused_before_any_work(gridproof_command, name, cause):
    run = gridproof_command(f"prove b.mine --picture {name}", b_mine=FIVE_FILE, old_svg="kept")
    assert (run.status, run.out, Path("old.svg").read_text()) == (2, "", "kept")
    assert cause in run.err
    assert gridproof_command("prove b.mine --picture old.svg --overwrite").status == 0
    assert Path("old.svg").read_text().startswith("<svg")


def test_a_long_explanation_and_a_huge_board_say_what_they_leave_out():
    chain = Position(["0" + "H0" * 60, "H" * 121])
    assert re.search(r"first 40 of \d+ steps", words(picture(gridproof.explain(chain)).svg()))
    assert "columns 0 to 499" in words(picture(Position(["H" * 600])).svg())


def test_notebooks_get_svg_or_for_a_large_board_png():
    game = Game.start("5x5x3", seed=1).open((0, 0))
    results = [
        job(FIVE) for job in (gridproof.prove, gridproof.probabilities, gridproof.analyze, gridproof.explain)
    ]
    others = [
        game,
        game.deal,
        gridproof.MinesFinder([[1, 0]], 1),
        *gridproof.capture_many([[["O"]]]),
        picture(FIVE),
    ]
    for each in (FIVE, *results, *others):
        assert tiles(each._repr_svg_())
        assert each._repr_png_() is None
    assert LOOKS["laid"].fill not in game._repr_svg_()
    large = Position(["H" * 80] * 80)
    content, shown = large._repr_png_()
    assert large._repr_svg_() is None
    assert Image.open(io.BytesIO(content)).width % shown["width"] == 0


def test_wrong_calls():
    with pytest.raises(TypeError, match="not of list"):
        picture(["1H"])
    with pytest.raises(OptionError, match="rising ranges"):
        picture(FIVE, view="top")


def test_what_a_screenshot_left_out_is_drawn():
    seen = "1HH", "2HH", "HHH"
    whole = picture(gridproof.prove(Position.from_sight(Sight(seen)))).svg()
    part = gridproof.prove(Position.from_sight(Sight(seen, doubtful=((1, 1),), open_edges=("top",))))
    legend = "unsure reading", "the board may go on", "number not used"
    assert [each in words(whole) for each in legend] == [False] * 3
    assert [each in words(picture(part).svg()) for each in legend] == [True] * 3
    assert [each in words(picture(part, view="1-2,0-2").svg()) for each in legend] == [True, False, False]
    (_, top, _, _, number), *_ = tiles(svg := picture(part).svg())
    dashes = [
        line for line in ElementTree.fromstring(svg).iter(f"{SVG}polyline") if line.get("stroke") == UNSURE
    ]
    assert {point.split(",")[1] for line in dashes for point in line.get("points").split()} == {str(top)}
    assert number == "(1)"
