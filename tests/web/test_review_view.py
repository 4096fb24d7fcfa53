from itertools import pairwise, product
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

import gridproof
from gridproof import Game
from gridproof.core.proving.options import resolve
from gridproof.formats.replays.reading import replay_in
from gridproof.formats.replays.saved import game_text
from gridproof.minesweeper.playing.reviews import review_replay
from gridproof.render.pictures.looks import LOOKS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("size", [(320, 640), (1200, 720)])
def test_a_lost_game_is_judged_reviewed_saved_and_dropped_again(visit, size):
    tab, game = visit("#play", size=size), Game.start("beginner", seed=11, difficulty="medium").open((4, 4))
    tab.set_up(seed=11, difficulty="medium").says("medium. Seed 11")
    mine = min(gridproof.prove(game.position).mined)
    tab.settled().tap((4, 4)).tap(mine).says("The loss was avoidable.", "ending")
    expect(tab["ending-text"].locator("p").first).to_be_in_viewport()
    with tab.page.expect_download() as download:
        tab.button("Download the game")
    saved = Path(download.value.path())
    assert [move.graded.grade for move in gridproof.review(saved).moves] == ["first", "mine"]
    tab["to-review"].click()
    tab.says("Move 2 of 2", "place")
    tab.says(f"3BV: 1 of {gridproof.review(saved).figures.bbbv} solved")
    tab.says(f"{mine} was proved to be a mine", "move")
    assert tab.colours([mine], (0.5, 0.14)) == [LOOKS["hit"].fill]
    tab.button("Previous")
    tab.says("first click", "move")
    tab.page.reload()
    tab.says("Move 1 of 2", "place")
    tab.button("Move 2: mine")
    tab.button("Analyse this position")
    tab.says(" safe, ")
    assert tab.position() == game.position
    tab.send("drop", files=[("<b>.json", saved.read_bytes()), ("z.json", saved.read_bytes())])
    tab.says("From <b>.json, the first of 2 files", "place")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_a_forced_guess_is_shown_beside_gridproofs_own(visit):
    game = Game.start(gridproof.Deal(2, 3, frozenset({(0, 1), (0, 2)}))).open((0, 0)).open((0, 1))
    tab = visit("#review")
    tab.send("drop", files=[("game.json", game_text(game).encode())])
    tab.says(f"gridproof would guess {(own := gridproof.review(game).moves[-1].advised.cell)}", "move")
    assert tab.framed(LOOKS["best"], 2, 3) == [own]


def test_a_damaged_replay_leaves_the_server_running(visit):
    tab = visit()
    tab.send("drop", files=[("a.avf", b"\x34\x11\x1e\x19\x04\x03\x07")])
    expect(tab.page.locator("dialog")).to_contain_text("cut short or damaged")
    tab.button("Cancel")
    tab.keys("End", "f").says("1 unproved")


def test_after_a_refused_replay_a_board_opens_in_sight(visit):
    tab = visit("#play")
    tab.send("drop", files=[("a.avf", b"\x34\x11\x1e\x19\x04\x03\x07")])
    tab.page.locator("dialog textarea").fill("02*\n02*\n")
    tab.page.locator("dialog .main").click()
    tab.says("3x2 with 2 mines")


def test_every_move_of_a_reckless_game_has_its_reasons_and_no_marks_overlap(visit):
    game, random = Game.start("expert", seed=1, rule="modern").open((8, 15)), Random(0)
    cells = sorted(set(product(range(16), range(30))) - game.deal.mines)
    for row, column in random.sample(cells, 90):
        game = game.open((row, column)) if game.position.rows[row][column] == "H" else game
    content = game_text(game).encode()
    moves = review_replay(replay_in(content, "game.json"), resolve()).moves
    needless = sorted((move.risk, at) for at, move in enumerate(moves) if move.graded.grade == "needless")
    assert len(needless) > 20
    tab, slightest = visit("#review", size=(320, 640)), needless[0][1]
    tab.send("drop", files=[("game.json", content)])
    tab.says(f"of {len(moves)}", "place")
    tab.says(f"{len(needless)} needless guesses")
    tab["time"].fill(str(slightest + 1))
    tab.says(moves[slightest].graded.reasons.steps[-1].text, "move")
    marks, reached = tab["marks"].locator("button").all(), set()
    boxes = [mark.bounding_box() for mark in marks]
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairwise(boxes))
    for mark in marks:
        for _ in range(len(moves) // 8):
            mark.dispatch_event("click")
            reached.add(int(tab["time"].input_value()) - 1)
    assert reached >= {at for _, at in needless}
