"""Nothing moves under the finger, looking changes nothing, and nothing is lost or misstated."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tab import VIEW, link_of

import gridproof
from gridproof import Game, Position
from gridproof.formats.addresses import address
from gridproof.render.pictures.looks import LOOKS

pytestmark = pytest.mark.slow
EXPERT = gridproof.load(Path(__file__).parents[2] / "examples/expert.mine")
SIZES = [(320, 640), (360, 640), (390, 720), (740, 400), (1200, 720)]
_PLACES = f"""() => [...document.querySelectorAll(
  "{VIEW} :is(.bar, .tools, .under, .strip) :is(button, input, select), {VIEW} .frame, {VIEW} .panel"
)].map((each) => Object.values(each.getBoundingClientRect().toJSON()))"""


def wholly_seen(tab, part):
    expect(tab[part]).to_be_in_viewport(ratio=0.99)


def play(visit, seed, no_guess=False, **options):
    return visit("#play", **options).set_up(seed=seed, no_guess=no_guess)


@pytest.mark.parametrize("size", SIZES)
def test_the_controls_of_a_game_keep_their_places(visit, size):
    tab = play(visit, 11, no_guess=True, size=size)
    places = tab.page.evaluate(_PLACES)
    tab.tap((4, 4)).says("left to flag")
    for part in ("step", "step", "hint", "auto"):
        tab[part].click()
        assert tab.settled().page.evaluate(_PLACES) == places
    tab.says("Won!")
    wholly_seen(tab, "summary")
    tab.set_up(mines=99).says("leaves no cell", "alert")
    wholly_seen(tab, "alert")
    assert tab.page.evaluate(_PLACES) == places
    assert tab.page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [size[0], 0]


@pytest.mark.parametrize("size", SIZES)
def test_a_step_is_seen_beside_its_cells_and_next_stays(visit, size):
    tab = visit(link_of(EXPERT), size=size)
    places = tab.page.evaluate(_PLACES)
    tab.keys(*["ArrowDown"] * 14, *["ArrowRight"] * 5, "Enter").says("Step 1", "story-place")
    button, board = tab["story-on"].bounding_box(), tab.canvas.bounding_box()
    for step in gridproof.explain(EXPERT, (14, 5)).steps:
        assert tab["story-on"].bounding_box() == button
        for x, y in map(tab.place, step.clues):
            assert board["y"] < y < board["y"] + board["height"]
            assert (
                tab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).tagName", [x, y]) == "CANVAS"
            )
        tab.keys("]")
    tab["mines"].fill("12345")
    assert tab["mines"].evaluate("(input) => input.scrollWidth <= input.clientWidth")
    assert tab.page.evaluate(_PLACES) == places
    assert tab.page.evaluate("document.documentElement.scrollWidth") == size[0]
    assert size[0] > 820 or min(tab["undo"].bounding_box()[side] for side in ("width", "height")) >= 40


def test_tiny_regions_are_zoomed_and_not_painted(visit):
    tab = visit(address("regions", ["X" * 200] * 200))
    tab.drag(tab.place((50, 50)), tab.place((50, 90))).click((100, 100))
    assert tab.view()[2] > 20
    tab.says("0 regions")


def test_the_tip_follows_the_tool_and_a_field_takes_no_board(visit):
    tab = visit()
    tab.button("Flag", "radio")
    tab.says("A click now makes a cell", "tip")
    tab.send("paste", "5x2x3\n12HHH\n3HHHH\n".replace("12", "22").replace("3H", "HH"), part="mines")
    tab.says("From pasted text", "source-name")
    assert tab.position() == Position(["22HHH", "HHHHH"], 3)


def test_a_board_that_is_made_smaller_and_larger_again_is_whole(visit):
    tab = visit(link_of(EXPERT))
    for part, key in (("width", "Down"), ("height", "Down"), ("width", "Up"), ("height", "Up")):
        tab[part].press(f"Arrow{key}")
    assert tab.position() == EXPERT


def test_keys_use_the_chosen_tool(visit):
    tab = play(visit, 1)
    tab.button("Flag", "radio")
    tab.keys("Enter").says("(0, 0): flag", "cursor")
    tab.keys("Space").says("(0, 0): hidden", "cursor")


def test_a_lost_game_is_analysed_as_it_was_seen(visit):
    tab, seen = play(visit, 3), Game.start("beginner", seed=3).open((2, 2)).flag((1, 1))
    tab.click((2, 2)).click((1, 1), button="right").click((2, 2)).says("Lost")
    tab.page.reload()
    tab.settled().button("Analyse this position")
    tab.says("Flags: ")
    assert tab.position() == seen.position
    tab.keys("ArrowDown", "ArrowDown", "ArrowRight").says("(2, 1): 12.5% chance", "cursor")


def test_a_file_that_changed_on_disk_is_named_and_can_be_chosen_again(visit, tmp_path):
    tab, path = visit(), tmp_path / "mended.txt"
    path.write_text("1q\n??\n")
    tab.button("Open…")
    dialog = tab.page.locator("dialog")
    dialog.locator("[type=file]").set_input_files(path)
    expect(dialog.get_by_role("alert")).to_contain_text('the Symbols "?=H Q=H" under Open')
    path.write_text("1??\n???\n")
    tab.button("Open")
    expect(dialog.get_by_role("alert")).to_contain_text("ended.txt has changed")
    dialog.locator("[type=file]").set_input_files(path)
    tab.says("From mended.txt", "source-name")


def test_errors_go_with_their_cause(visit):
    tab = visit()
    tab["width"].fill("0")
    tab["width"].press("Enter")
    tab.says("whole numbers", "alert")
    tab.canvas.focus()
    expect(tab["alert"]).to_be_hidden()
    for mend in (lambda: tab.button("Try again"), lambda: None):
        tab.page.route("**/api/**", lambda route: route.abort())
        tab.keys("ArrowRight", "ArrowRight", "f").says("does not answer", "alert")
        tab.page.unroute("**/api/**")
        mend()
        expect(tab["alert"]).to_be_hidden()
        expect(tab["summary"]).not_to_contain_text("no answer")


def test_the_best_move_is_marked_and_is_the_engines_beside_a_safe_cell_too(visit):
    tab = visit()
    tab.says("Guess (3, 0)", "advice")
    assert tab.framed(LOOKS["best"], 5, 5) == [(3, 0)]
    advice = gridproof.advise(tab.keys("End", "s").position())
    tab.says(advice.text, "advice")
    tab.says("If you can still open (0, 4), known to be safe", "advice")
    assert tab.framed(LOOKS["best"], 5, 5) == list(advice.moves)


def test_the_settings_of_a_game(visit):
    tab = play(visit, 1, no_guess=True)
    tab["no-guess"].uncheck()
    expect(tab["rule"]).to_have_value("classic")
    tab.settled().click((4, 4))
    tab["preset"].select_option("5x5x5")
    tab.says("next New game", "later")
    tab.says("9x9 with 10 mines")
    tab["mines"].fill("23")
    tab["rule"].select_option("modern")
    tab.button("New game")
    tab.says("no room for a zero", "alert")


def test_an_address_that_is_no_link_says_so(visit):
    visit("#nonsense").says("no link", "alert")


def test_each_board_opens_in_its_own_view(visit):
    tab = visit("#play")
    tab.send("paste", "XXX\nXOX\nXXX")
    tab.says("Captured 1 cell")
    tab.keys("ArrowDown", "ArrowRight").says("Region 1", "region")
    expect(tab.keys("Escape")["region"]).to_be_hidden()
    tab.send("paste", "[]")
    tab.says("Captured 0 cells")
    tab.keys("x", "ArrowDown").send("paste", "02*\n02*\n")
    tab.says("3x2 with 2 mines. From pasted text.")
    tab.settled().click((0, 0)).says("Won!")


def test_a_batch_outlives_undo_a_reload_quick_clicks_and_a_refused_file(visit):
    tab = visit()
    lines = "".join(json.dumps({"id": f"no {at}", "rows": ["1" + "H" * at]}) + "\n" for at in range(1, 21))
    tab.page.evaluate("import('/static/api.js').then(({ settings }) => { settings.most_bytes = 2000; })")
    tab.send("drop", files=[("a.jsonl", lines.encode()), ("big.txt", b"?" * 3000), ("c.txt", b"1?")])
    tab.says("of 22", "count")
    tab["later"].evaluate("(button) => { for (let at = 0; at < 7; at++) button.click(); }")
    tab.says("From no 8", "source-name")
    tab.button("Undo")
    tab.says("From no 1", "source-name")
    expect(tab.page).to_have_url(re.compile("#position="))
    tab.page.reload()
    tab.says("of 22", "count")
    tab["index"].fill("21")
    tab["index"].press("Enter")
    tab.says("big.txt is larger", "alert")
    tab.button("Next")
    tab.says("From c.txt", "source-name")
