"""Only a clear tap changes a cell, and what matters stays in sight on a small screen."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from tab import link_of

import gridproof
from gridproof import Position
from gridproof.render.pictures.looks import LOOKS

pytestmark = pytest.mark.slow
EXPERT = gridproof.load(Path(__file__).parents[2] / "examples/expert.mine")
PHONES = [(320, 640), (390, 720), (740, 400)]


def gesture(tab, *events):
    """Each event is its kind, its time in ms and its place. The times hold however busy the machine is."""
    session, now = tab.page.context.new_cdp_session(tab.page), tab.page.evaluate("Date.now()")
    for kind, time, (x, y) in events:
        event = {"type": f"touch{kind}", "touchPoints": [] if kind == "End" else [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event | {"timestamp": (now + time) / 1000})
    return tab.settled()


def double_tap(tab, cell):
    at = tab.place(cell)
    return gesture(tab, ("Start", 0, at), ("End", 60, at), ("Start", 200, at), ("End", 260, at))


def test_a_press_that_is_slow_or_wobbles_opens_nothing(visit):
    tab = visit("#play", size=(390, 720)).set_up(preset="5x5x5", seed=1)
    x, y = tab.place((2, 2))
    for wobble, time in ((0, 420), (12, 100), (12, 900), (20, 900)):
        there, back = ("Move", 20, (x + wobble, y)), ("Move", 40, (x, y))
        gesture(tab, ("Start", 0, (x, y)), there, back, ("End", time, (x, y))).says("Open any cell")
    x, y = tab.place((0, 0))
    tab.touch([(x, y)], [(x + 16, y)], 900).says("(0, 0): flag", "cursor")
    tab.tap((2, 2)).says("left to flag")


def test_the_second_half_of_a_double_tap_or_click_opens_nothing(visit):
    tab = visit("#play", size=(360, 640)).set_up(preset="expert", seed=1)
    side = tab.view()[2]
    double_tap(tab, (3, 4)).says("Open any cell")
    assert tab.view()[2] > 2 * side
    tab = visit("#play").set_up(width=100, height=100)
    tab.page.mouse.dblclick(*tab.place((50, 50)))
    tab.settled().says("Open any cell")
    tab = visit("#play", size=(360, 640))
    tab.send("paste", "*..\n...\n..*\n")
    tab.says("3x3 with 2 mines")
    double_tap(tab.keys("ArrowRight", "f"), (1, 0))  # a chord on the new 1 would hit the mine
    tab.says("(1, 0): clue 1", "cursor")
    tab.says("1 mine left")


@pytest.mark.parametrize("tool", ["Why?", "Clue 5"])
def test_a_long_press_leaves_a_clue_as_it_is(visit, tool):
    tab = visit(size=(390, 720))
    before, (x, y) = tab.position(), tab.place((0, 1))
    tab.button(tool, "radio")
    assert tab.touch([(x, y)], 900).touch([(x, y)], [(x, y + 16)], 900).position() == before
    assert tab.touch([tab.place((4, 4))], 900).position().rows[4] == "HHHHF"


@pytest.mark.parametrize("size", PHONES)
def test_both_layouts_of_an_undecided_cell_are_seen_whole(visit, size):
    flagged = Position([row.replace("H", "F", 1) for row in EXPERT.rows[:1]] + list(EXPERT.rows[1:]), 99)
    for link in (link_of(EXPERT), link_of(flagged) + "&flags=trust"):
        tab = visit(link, size=size)
        tab.keys(*["ArrowRight"] * 22, "Enter").says("can go either way", "story-title")
        for side in (0, 1):
            expect(tab["story-pair"].locator("button").nth(side)).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", PHONES)
def test_the_settings_of_a_game_take_one_row_and_a_wrong_one_is_shown(visit, size):
    tab = visit("#play", size=size)
    assert tab["setup"].bounding_box()["height"] < 1.5 * tab["preset"].bounding_box()["height"]
    expect(tab["open"]).to_be_in_viewport(ratio=0.99)
    tab.set_up(width=7, no_guess=True).says("7x9 with 10 mines, no guessing")
    expect(tab["more"]).to_be_hidden()
    tab.button("Settings")
    expect(tab.tap((8, 6))["more"]).to_be_hidden()
    tab.says("Open any cell")
    expect(tab.set_up(width=0)["width"]).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", PHONES)
def test_a_warning_stays_in_sight_while_the_verdicts_show(visit, size):
    tab = visit(size=size)
    tab["check"].evaluate("(box) => box.click()")
    tab.send("drop", files=[("a.txt", b"1F\nHH\n"), ("b.txt", b"1\n23")])
    tab.says("of 2", "count")
    for part, words in (("caution", "1 flag on trust"), ("alert", "the last one stays")):
        tab.says(words, part)
        assert tab.settled().colours([(1, 1)]) == [LOOKS["safe"].fill]
        tab["panel"].evaluate("(panel) => { panel.lastElementChild.open = true; panel.scrollTop = 1e4; }")
        expect(tab["caution"]).to_be_in_viewport(ratio=0.99)
        expect(tab[part]).to_be_in_viewport(ratio=0.5)  # a long one scrolls within its place
        tab["later"].click(force=True)
