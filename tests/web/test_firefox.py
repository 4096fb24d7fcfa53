"""The main paths of the page, in a second browser."""

from pathlib import Path

import pytest
from fox import firefox, until

import gridproof
from gridproof import Game, Position

# The driver leaves files open and calls what Python has deprecated.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]
EXAMPLES = Path(__file__).parents[2] / "examples"
PASTE, UNDO = "\ue009v", "\ue009z"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def running(folder):
    with firefox(folder) as fox:
        yield fox


@pytest.fixture(params=[(1200, 720, "mouse"), (360, 640, "touch")], ids=["desktop", "phone"])
def fox(request, running, server):
    *size, running.pointer = request.param
    yield running.visit(server, *size)
    assert (
        running.run("const page = document.documentElement; return [page.scrollWidth, page.scrollHeight]")
        == size
    )


def test_typing_reasons_and_a_link_that_is_copied_and_pasted(fox, folder):
    fox.says("0 safe, 3 mined").tap((2, 0), fox.pointer).says("So (2, 0) is a mine.", "story-text")
    fox.keys("f").says("Flags: 1 confirmed")
    fox.press("share").says("Copied", "share")
    fox.keys("h").turn_to("regions").keys(PASTE).says("Flags: 1 confirmed")
    position = Position(["12HHH", "3HHHH", "FHHHH", "HHHHH", "HHHHH"], 5)
    until(lambda: "#position=" in fox.driver.get_url() and gridproof.parse(fox.driver.get_url()) == position)
    fox.press("download").find(".view:not([hidden]) [data-part=download] button").click()
    saved = until(lambda: [path for path in folder.glob("position*.txt") if path.stat().st_size])[0]
    assert gridproof.load(saved) == position


def test_a_batch_is_opened_leafed_and_reloaded(fox):
    fox.press("open").find("dialog [data-part=files]").send_keys(str(EXAMPLES / "boards.jsonl"))
    fox.says("of 3", "count").press("later").says("From 1-2-1", "source-name")
    fox.driver.refresh()
    fox.settled().says("of 3", "count").press("later").says("From flagged", "source-name")


def test_a_game_and_regions(fox):
    if fox.turn_to("play").pointer == "touch":
        fox.press("unfold")
    fox["seed"].send_keys("11")
    fox.press("no-guess").says("no guessing").find("#play .main").click()
    fox.settled().tap((4, 4), fox.pointer).says("left to flag")
    hint = Game.start("beginner", seed=11, no_guess=True).open((4, 4)).hint()
    fox.press("step").says(hint.text, "story-title").press("auto").says("Won!")
    fox.turn_to("regions").says("Captured 14").tap((0, 1), fox.pointer).says("Captured 11")
    fox.keys(UNDO).says("Captured 14")
