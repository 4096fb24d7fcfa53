"""Reloads, a server that is away, and a wait that leads nowhere."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from tab import link_of

from gridproof import Position
from gridproof_bench.browser import served

pytestmark = pytest.mark.slow


def test_edits_to_the_boards_of_a_batch_outlive_a_reload(visit):
    tab = visit()
    lines = "".join(json.dumps({"id": name, "rows": ["1HH"]}) + "\n" for name in "abc")
    tab.send("drop", files=[("all.jsonl", lines.encode())])
    for name, mark in ("af", "bm"):
        tab.says(f"From {name}", "source-name")
        tab.keys("End", mark).button("Next")
    tab.says("From c", "source-name")
    tab.page.reload()
    for name, row in (("b", "1HM"), ("a", "1HF")):
        tab.button("Previous")
        tab.says(f"From {name}", "source-name")
        assert tab.position().rows == (row,)


def test_an_edit_outlives_a_reload_that_began_before_the_address_changed(visit):
    tab = visit(link_of(Position(["1HH"])))
    before = tab.page.url
    tab.keys("End", "m").page.wait_for_url(lambda url: url != before)
    tab.page.evaluate("(url) => history.replaceState(null, '', url)", before)
    tab.page.reload()
    assert tab.settled().position().rows == ("1HM",)


def test_a_game_that_is_too_large_for_the_tabs_storage_outlives_a_reload(visit):
    tab = visit("#play")
    tab.page.evaluate(
        """() => {
          for (let size = 2 ** 22; size > 2000; size /= 2)
            try { sessionStorage.setItem(size, "x".repeat(size)); } catch {}
        }"""
    )
    tab.set_up(width=100, height=100, mines=2000, seed=5).keys("Enter", "End", "f").says("1,999 mines left")
    assert tab.page.evaluate("sessionStorage.game.length") < 100
    tab.page.reload()
    tab.says("1,999 mines left")
    tab.says("100x100")


def test_each_view_goes_on_when_the_server_is_back(visit):
    with served() as address:
        editing, playing, linked = (visit(at=address) for _ in range(3))
    editing.keys("End", "f").says("does not answer", "alert")
    editing["mines"].fill("-1")  # its own message takes the place of the other
    editing.canvas.focus()
    playing.button("Play", "tab")
    playing.says("does not answer", "alert")
    linked.page.goto(address + "#" + link_of(Position(["1H"], 1)).partition("#")[2])
    linked.says("does not answer", "alert")
    with served("--port", str(urlsplit(address).port)):
        editing.says("1 unproved")
        playing.says("Open any cell")
        playing.settled().click((4, 4)).says("left to flag")
        linked.says("0 safe, 1 mined")
        for tab in (editing, playing, linked):
            expect(tab["alert"]).to_be_hidden()


def test_the_search_for_a_level_shows_its_progress_can_be_cancelled_and_names_why_it_failed(visit):
    with served("--time-limit", "3") as address:
        tab = visit("#play", at=address).set_up(preset="5x5x5", mines=1, difficulty="hard")
        tab.page.mouse.click(*tab.place((2, 2)))
        tab.says("Looking for a board that needs no guess and is hard, for up to 3 s", "wait")
        assert tab["progress"].evaluate("(bar) => bar.value") > 0
        tab.button("Cancel")
        expect(tab.settled()["wait"]).to_be_hidden()
        expect(tab["alert"]).to_be_hidden()
        tab.keys("n").says("No hard 5x5x1 board", "alert")
        tab.says("rare or impossible", "alert")
        tab.set_up(preset="beginner", difficulty="medium").click((2, 2)).says("left to flag")
