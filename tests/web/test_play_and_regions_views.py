import re

import pytest
from playwright.sync_api import expect

import gridproof
from gridproof import Game
from gridproof.formats import read_regions
from gridproof.formats.addresses import address
from gridproof.regions.report import capture
from gridproof.render import kinds
from gridproof.render.pictures import looks
from gridproof.render.pictures.looks import ACCENT, LOOKS

pytestmark = pytest.mark.slow


def new_game(visit, preset, seed, no_guess=False):
    return visit("#play").set_up(seed=seed, no_guess=no_guess, preset=preset)


def shows_game(tab, game):
    tab.settled().shows(looks.painter(kinds.in_game(game)), game.position.height, game.position.width)


def test_a_game_by_mouse_is_lost_taken_back_and_reloaded(visit):
    tab, game = new_game(visit, "intermediate", 4), Game.start("intermediate", seed=4).open((8, 8))
    shows_game(tab.click((8, 8)), game)
    first, second, *_ = sorted(game.deal.mines)
    tab.click(first, button="right").says("39 mines left")
    tab.click(second).says("Lost")
    shows_game(tab, game.flag(first).open(second))
    tab.button("Undo")
    tab.page.reload()
    shows_game(tab, game.flag(first))
    tab.says("39 mines left")
    tab.button("Analyse this position")
    assert tab.position() == game.flag(first).position
    expect(tab.page).to_have_url(re.compile("&flags=check$"))
    assert gridproof.parse(tab.page.url) == game.flag(first).position
    visit(tab.page.url).says("Flags: ")  # a player's flags are not trusted by whoever gets the link


def test_hint_step_and_autoplay_by_keyboard(visit):
    tab = new_game(visit, "beginner", 2, no_guess=True)
    game = Game.start("beginner", seed=2, no_guess=True).open((0, 0))
    hint = game.hint()
    tab.keys("Enter", "h").says(hint.text, "story-title")
    tab.says(hint.steps[0].text, "story-text")
    assert tab.framed(LOOKS["cited"], 9, 9) == list(hint.steps[0].clues)
    shows_game(tab.keys("Escape"), game)
    shows_game(tab.keys("n"), game.follow(hint))
    tab.says(hint.steps[-1].text, "story-text")
    tab.keys("a").says("Won!")
    expect(tab["auto"]).to_have_text("Autoplay")


def test_5x5_with_any_number_of_mines_and_custom_boards(visit):
    tab = new_game(visit, "5x5x5", 1)
    for mines, part, words in (
        (24, "summary", "Won!"),
        (25, "alert", "leaves no cell for the first click"),
        (20, "summary", "20 mines left"),
    ):
        tab["mines"].fill(str(mines))
        tab.button("New game")
        if mines < 25:
            tab.settled().click((2, 2))
        tab.says(words, part)
    tab.button("Hint")
    tab.says("Nothing is safe. Guess", "story-text")
    tab["width"].fill("12")
    tab["width"].press("Enter")
    tab.says("12x5 with 20 mines")
    expect(tab["preset"]).to_have_value("")


def shows_capture(tab, rows):
    painter = looks.painter(kinds.captured(capture(list(map(list, rows)), "flood")))
    tab.settled().shows(painter, len(rows), len(rows[0]))


def test_painting_regions_and_the_way_out(visit):
    rows = ["XXXXX", "XOOXX", "XXXXX", "XXXXX"]
    tab = visit(address("regions", rows))
    tab.says("Captured 2 cells and spared 0.")
    shows_capture(tab, rows)
    tab.drag(tab.place((2, 2)), tab.place((3, 2))).says("Captured 0 cells and spared 4.")
    tab.says("From its deepest cell, (1, 1), the border is 3 steps away, at (3, 2).", "region")
    everywhere = [(row, column) for row in range(4) for column in range(5)]
    middles = zip(everywhere, tab.colours(everywhere, (0.5, 0.5)), strict=True)
    assert [cell for cell, colour in middles if colour == ACCENT] == [(1, 1), (1, 2), (2, 2), (3, 2)]
    shows_capture(tab.keys("x"), rows := ["XXXXX", "XOOXX", "XXOXX", "XXXXX"])
    tab.keys("Control+z", "Control+y", "PageUp", "End", "Enter")
    rows[0] = "XXXXO"
    expect(tab.page).to_have_url(re.compile(re.escape(address("regions", rows).partition("#")[2])))
    tab.button("Flip the captured cells")
    (saved,) = read_regions(tab.download("Board as text"))
    assert list(map("".join, saved.board)) == ["XXXXO", *["XXXXX"] * 3]


def test_what_is_pasted_goes_to_the_view_that_it_is_for(visit):
    tab = visit("#regions")
    tab.send("paste", 'board = [["X","X","X"],["X","O","X"],["X","X","X"]]')
    tab.says("Captured 1 cell")
    tab.send("paste", gridproof.dumps(gridproof.Position(["1H"]), "link"))
    tab.says("0 safe, 1 mined")
    tab.send("paste", "XOX\nOXO")
    tab.says("Captured 0 cells")


def test_fingers(visit):
    tab = visit("#play", size=(360, 700))
    x, y = tab.place((4, 4))
    tab.touch([(x, y)], 900)
    tab.says("(4, 4): flag", "cursor")
    x, y = tab.place((0, 0))
    tab.drag((x - 4, y), (x + 4, y))
    expect(tab["cursor"]).to_contain_text(re.compile(r"\(0, 0\): clue"))
    tab.button("Regions", "tab")
    (x, y), side = tab.settled().place((3, 5)), tab.view()[2]
    tab.touch(
        [(x, y)], [(x, y + 40)], 50, [(x, y + 40), (x + 40, y)], [(x - 40, y + 60), (x + 90, y - 20)], 50
    )
    assert tab.view()[2] > 1.5 * side
    tab.says("Captured 14 cells and spared 13.")
