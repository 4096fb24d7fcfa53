import re

import pytest
from playwright.sync_api import expect
from tab import link_of

import gridproof
from gridproof import Position
from gridproof.minesweeper.sight import Sight
from gridproof.render import kinds
from gridproof.render.pictures import looks
from gridproof.render.pictures.looks import LOOKS
from gridproof_bench.screenshots.scenes import encoded
from screens import ROWS, cell_box, shot, smudged

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("size", "way"), [((320, 640), "paste"), ((1200, 720), "drop")])
def test_a_screenshot_opens_beside_its_board_and_is_corrected(visit, size, way):
    tab = visit("#play", size=size)
    tab.send(way, files=[("shot.png", encoded(smudged((0, 3), (2, 0))))])
    tab.says("2 cells is unsure", "unsure")
    expect(tab["original"]).to_be_visible()
    assert tab.settled().framed(LOOKS["unsure"], 9, 9) == [(0, 3), (2, 0)]
    tab.button("Next unsure cell")
    tab.keys("1").says("1 cell is unsure", "unsure")
    tab.page.reload()
    tab.says("(2, 0)", "unsure")
    expect(tab["original"]).to_be_visible()
    tab.button("All correct")
    expect(tab["unsure"]).to_be_hidden()
    assert list(tab.position().rows) == [*ROWS[:2], "H" + ROWS[2][1:], *ROWS[3:]]
    assert tab.page.evaluate("document.documentElement.scrollWidth") == size[0]


@pytest.mark.parametrize("size", [(320, 640), (740, 400), (1200, 720)])
def test_a_cell_is_mended_by_a_tap_its_crop_and_a_value(visit, size):
    tab = visit(size=size)
    tab.send("drop", files=[("shot.png", encoded(smudged((0, 3), (2, 0))))])
    tab.says("2 unsure cells", "caution")
    tab.settled().tap((2, 0)).says("(2, 0)", "mend-title")
    for part in ("crop", "values", "caution"):
        expect(tab[part]).to_be_in_viewport(ratio=0.99)
    middle = "(crop) => [...crop.getContext('2d').getImageData(crop.width / 2, crop.height / 2, 1, 1).data]"
    assert tab["crop"].evaluate(middle) == [0, 0, 0, 255]  # the blot
    tab["values"].get_by_label("Read as 1").dblclick()
    tab.says("(0, 3)", "mend-title")
    tab.button("Read as 1")
    expect(tab["mend"]).to_be_hidden()
    expect(tab["caution"]).to_be_hidden()
    assert list(tab.position().rows) == ROWS


@pytest.mark.filterwarnings("ignore:.*the picture")
def test_doubts_and_open_edges_outlive_a_reload_a_link_and_a_download(visit):
    sight = Sight((*ROWS[:4], "11003F2HH", *ROWS[5:]), ((4, 4),), ("top", "right"))  # the 3 is misread
    sound, magenta = Position.from_sight(sight), LOOKS["unsure"].shapes[0].colour
    tab = visit(link_of(sound))
    tab["mines"].fill("10")
    tab["mines"].press("Enter")
    tab.page.wait_for_url(re.compile("#position=2.9x9x10"))
    tab.page.reload()
    for each in (tab.settled(), visit(tab.page.url)):
        each.says("1 unsure cell, 2 open edges", "caution")
        each.says("(4, 4) as 3", "unsure")
        expect(each["source-name"]).to_be_hidden()
        each.says("undecided by what could be read")
        expect(each["mines"]).to_have_value("10")
        assert each.position() == gridproof.load(each.download("As JSON")) == sound
    assert gridproof.parse(tab.page.url) == sound
    painter, inner = looks.painter(kinds.proved(gridproof.prove(sound))), [(4, 4), (5, 5), (7, 0), (8, 8)]
    assert each.colours(inner) == [painter(cell).fill for cell in inner]
    assert each.colours([(0, 0)], (0.05, 0)) == [magenta] != each.colours([(8, 0)], (0.05, 0.99))
    each.keys("End").says("clue 0, not used", "cursor")
    each.button("This is the whole board")
    assert each.position() == Position.from_sight(sight.confirmed({}, whole=True), 10)
    assert each.colours([(0, 0)], (0.05, 0)) != [magenta]
    each.click((4, 4)).button("Read as 1")
    each.page.wait_for_url(re.compile("#position=1"))
    assert gridproof.parse(each.page.url) == Position(ROWS, 10)


def test_part_of_a_board_is_answered_as_a_part_until_it_is_called_whole(visit):
    tab, image = visit(), shot()
    tab.send("drop", files=[("part.png", encoded(image.crop((0, cell_box((2, 0))[1], *image.size))))])
    tab.says("dashed edge at the top", "edges")
    tab["mines"].fill("9")
    tab["mines"].press("Enter")
    assert tab.position() == Position(["SSSSSSSSF", *ROWS[3:]])
    tab.button("This is the whole board")
    assert tab.position() == Position(ROWS[2:], 9)
    expect(tab["caution"]).to_be_hidden()
    expect(tab["source-name"]).to_have_text("From part.png")


def test_only_a_second_screenshot_of_the_same_size_keeps_the_total(visit):
    tab = visit(link_of(Position(ROWS, 12)))
    for name, rows, total in (("a", ROWS, ""), ("b", ROWS, "10"), ("c", [*ROWS, "H" * 9], "")):
        tab.send("paste", files=[(f"{name}.png", encoded(shot(rows)))])
        tab.says(f"From {name}.png", "source-name")
        expect(tab["mines"]).to_have_value(total)
        assert ("is kept from the last picture" in tab["source-name"].text_content()) == bool(total)
        tab["mines"].fill("10")
        tab["mines"].press("Enter")


def test_a_damaged_picture_leaves_the_board_as_it_was(visit):
    tab = visit("#analyse")
    before = tab.settled().position()
    tab.send("paste", files=[("shot.png", encoded(shot())[:900])])
    expect(tab.page.get_by_text("damaged or cut short")).to_be_visible()
    tab.page.keyboard.press("Escape")
    assert tab.position() == before


def test_doubts_outlive_back_and_forward(visit):
    tab = visit("#play")
    tab.button("Analyse", "tab")
    tab.button("Play", "tab")
    tab.send("drop", files=[("shot.png", encoded(smudged((0, 3))))])
    tab.page.wait_for_url(re.compile("#position"))
    for go in [tab.page.go_back] * 2 + [tab.page.go_forward] * 2:
        go()
        tab.settled()
    tab.says("(0, 3)", "unsure")
    expect(tab["original"]).to_be_visible()


def test_leafing_keeps_corrections_and_its_buttons_in_place(visit):
    tab = visit(size=(360, 640))
    tab.send("drop", files=[("a.png", encoded(smudged((0, 3)))), ("b.txt", b"1F\nHH\n")])
    tab.says("(0, 3)", "unsure")
    place = tab["later"].bounding_box()
    tab.button("Next unsure cell")
    tab.keys("1")
    tab["later"].click()
    tab.says("b.txt", "source-name")
    assert tab["later"].bounding_box() == place
    tab["earlier"].click()
    tab.says("a.png", "source-name")
    assert list(tab.position().rows) == ROWS


def test_a_picture_that_cannot_be_read_says_why_in_every_view(visit):
    tab = visit("#play")
    tab.send("drop", files=[("shot.png", encoded(shot(["H" * 9] * 9)))])
    expect(tab.page.locator("dialog")).to_contain_text("no number in it")
