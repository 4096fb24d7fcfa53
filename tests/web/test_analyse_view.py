import gzip
import re
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from PIL import ImageColor
from playwright.sync_api import expect
from tab import link_of

import gridproof
from gridproof import Position
from gridproof.render import kinds
from gridproof.render.pictures import looks
from gridproof.render.pictures.looks import LOOKS
from gridproof.support.rectangles import block
from gridproof_bench.browser import served
from gridproof_bench.generators.games import game_in_progress

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
FIVE, EXPERT = gridproof.load(EXAMPLES / "five.mine"), gridproof.load(EXAMPLES / "expert.mine")


def shows_analysis(tab, position, **options):
    analysis = gridproof.analyze(position, **options)
    tab.settled().shows(
        looks.painter(kinds.proved(analysis.verdicts), analysis.odds), position.height, position.width
    )


def test_it_opens_on_the_example_and_follows_the_total(visit):
    tab = visit()
    tab.says("0 safe, 3 mined, 19 can go either way.")
    shows_analysis(tab, FIVE)
    tab.says(gridproof.advise(FIVE).text, "advice")
    for mines, words in ((4, "17 safe"), (None, "With the total of mines, there would be chances")):
        tab["mines"].fill(str(mines or ""))
        tab["mines"].press("Enter")
        tab.says(words)
        shows_analysis(tab, Position(FIVE.rows, mines))


def test_keyboard_alone_from_typing_to_the_reasons(visit):
    tab = visit()
    page, reached = tab.page, set()
    for _ in range(24):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.dataset.part ?? document.activeElement.tagName"))
    assert reached >= {"open", "share", "undo", "width", "mines", "CANVAS", "zoom-in", "next-mine", "SUMMARY"}
    tab.keys("ArrowDown", "ArrowDown", "f", "m", "7", "Backspace", "Space", "s", "1")
    assert tab.position().rows == ("12HHH", "3HHHH", "FMHS1", "HHHHH", "HHHHH")
    tab.keys(*["Control+z"] * 6, "Control+y")
    shows_analysis(tab, Position(["12HHH", "3HHHH", "FHHHH", "HHHHH", "HHHHH"], 5))
    tab.says("Flags: 1 confirmed")
    tab.keys("PageUp", "Home", "Shift+N")
    tab.says("(1, 1) is a mine.", "story-title")
    tab.keys("Escape", "ArrowRight")
    expect(tab["story"]).to_be_hidden()
    tab.says("(1, 2): 50.0% chance of a mine", "cursor")
    page.get_by_role("tab", name="Analyse").press("ArrowLeft")
    tab.says("Captured")


def test_the_mouse_paints_flags_and_resizes(visit):
    tab = visit()
    tab.click((4, 4), button="right")
    tab.button("Clue 0", "radio")
    tab.drag(tab.place((4, 0)), tab.place((4, 2)))
    assert tab.position().rows[4] == "000HF"
    tab.button("Undo")
    tab["width"].fill("6")
    tab["width"].press("Enter")
    position = Position(["12HHHH", "3HHHHH", "HHHHHH", "HHHHHH", "HHHHFH"], 5)
    assert tab.position() == position
    tab.says("Flags: 0 confirmed, 0 wrong, 1 unproved.")
    shows_analysis(tab, position, flags="check")


def test_steps_light_their_clues(visit):
    tab, size = visit(link_of(EXPERT)), (EXPERT.height, EXPERT.width)
    shows_analysis(tab, EXPERT)
    explanations = (gridproof.explain(EXPERT, cell) for cell in sorted(gridproof.prove(EXPERT).safe))
    explanation, known = next(each for each in explanations if 2 < len(each.steps) < 9), {}
    tab.click(explanation.cell)
    for number, step in enumerate(explanation.steps, start=1):
        tab.says(f"Step {number} of {len(explanation.steps)}", "story-place")
        assert tab["story-text"].text_content() == step.text
        new = dict.fromkeys(step.safe, False) | dict.fromkeys(step.mined, True)
        if number in (1, 2, len(explanation.steps)):
            assert tab.framed(LOOKS["cited"], *size) == list(step.clues)
            lit = sorted({cell for clue in step.clues for cell in block(clue, *size)})
            painter = looks.painter(kinds.at_step(explanation.verdicts, known, new))
            assert tab.colours(lit) == [painter(cell).fill for cell in lit]
            assert tab.colours([(14, 0)]) != [painter((14, 0)).fill]  # the rest is pale
        known |= new
        tab.keys("]")
    tab.button("Close")
    shows_analysis(tab, EXPERT)
    tab.click(explanation.cell).says("Step 1", "story-place")
    tab["height"].fill("17")
    tab["height"].press("Enter")
    expect(tab["story"]).to_be_hidden()
    shows_analysis(tab, Position([*EXPERT.rows, "H" * 30], 99))


def test_an_undecided_cell_has_two_layouts_and_a_contradiction_its_clues(visit):
    tab, witnesses = visit(), gridproof.explain(FIVE, (0, 2)).witnesses
    tab.click((0, 2))
    for words, layout in (("safe", witnesses.safe), ("a mine", witnesses.mined)):
        tab.button(f"If it is {words}")
        tab.shows(looks.painter(kinds.in_layout(FIVE, layout)), 5, 5)
    tab.keys("ArrowDown", "ArrowLeft", "s").says("No layout of mines fits.")
    expect(tab["story"]).to_be_hidden()
    assert tab.framed(LOOKS["fault"], 5, 5) in ([(0, 0)], [(1, 0)])


def test_a_late_answer_never_replaces_a_newer_one(visit):
    tab = visit()
    # This fetch ignores aborts, and holds back the answer for 4 mines until it is let go.
    tab.page.evaluate(
        """() => {
          const real = fetch, held = new Promise((done) => { window.letGo = done; });
          window.seen = [];
          const summary = document.querySelector("#analyse [data-part=summary]");
          new MutationObserver(() => seen.push(summary.textContent)).observe(summary, { childList: true });
          window.fetch = async (url, { signal, ...options }) => {
            const response = await real(url, options);
            if (options.body.includes('"mines":4')) await held;
            return response;
          };
        }"""
    )
    for mines in "46":
        tab["mines"].fill(mines)
        tab["mines"].press("Enter")
    tab.says("Working")
    tab.shows(looks.painter(kinds.given(FIVE)), 5, 5)
    tab.page.evaluate("letGo()")
    shows_analysis(tab, Position(FIVE.rows, 6))
    assert not any("17 safe" in text for text in tab.page.evaluate("seen"))


def test_pasted_and_dropped_boards_and_their_names_as_text(visit):
    tab, name = visit(), "<img src=x onerror=alert(1)>"
    tab.send("paste", "mines: 1\r\n1\t?\t?\r\n?\t?\t?\r\n")
    tab.says("2 safe, 0 mined")
    lines = f'{{"id": "{name}", "rows": ["1H"]}}\n{{"rows": ["9"]}}\n'.encode()
    tab.send(
        "drop",
        files=[("a.jsonl.gz", gzip.compress(lines)), ("b.mine", (EXAMPLES / "expert.mine").read_bytes())],
    )
    tab.says(f"From {name}", "source-name")
    tab.button("Next")
    tab.says("at most 8 neighbours", "alert")
    tab.button("Next")
    tab.says("7 safe")
    expect(tab["later"]).to_have_attribute("aria-disabled", "true")
    tab.send("paste", "1u\nuu <b>")
    dialog = tab.page.locator("dialog")
    expect(dialog.get_by_role("alert")).to_be_visible()
    expect(dialog.locator("textarea")).to_have_value("1u\nuu <b>")
    assert tab.page.locator("main img, dialog b").count() == 0
    dialog.locator("textarea").fill("1u\nuu")
    dialog.get_by_label("Symbols").fill("u=H")
    tab.button("Open")
    expect(dialog).to_be_hidden()
    assert tab.position() == Position(["1H", "HH"])
    tab.button("Undo")
    assert tab.position() == EXPERT


def test_the_address_keeps_the_position(visit):
    tab = visit()
    tab.keys("End", "f")
    position = Position(["12HHF", *FIVE.rows[1:]], 5)
    expect(tab.page).to_have_url(re.compile("#position="))
    assert gridproof.parse(tab.page.url) == position
    tab.page.reload()
    shows_analysis(tab, position)
    assert gridproof.load(tab.download("As .mine")) == position
    assert tab.download("As PNG").read_bytes().startswith(b"\x89PNG")
    assert "gridproof_check.py" in ZipFile(tab.download("Certificate of the verdicts")).namelist()
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.button("Copy link")
    tab.says("Copied", "share")
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.page.url
    tab.page.goto(tab.page.url.partition("&")[0][:-3])
    tab.says("cut short or damaged", "alert")
    assert tab.position() == position


def test_zoom_and_pan_on_a_large_board(visit):
    position = game_in_progress(Random(0), 200, 0.25).position
    tab, analysis = visit(link_of(position)), gridproof.analyze(position)
    assert tab.view()[2] < 4
    cell = min(analysis.verdicts.safe, key=lambda each: abs(each[0] - 100) + abs(each[1] - 100))
    tab.click(cell)  # too small to aim at, so it zooms in
    expect(tab["story"]).to_be_hidden()
    before, (x, y) = tab.view(), tab.place(cell)
    tab.drag((x, y), (x + 30, y - 20))
    assert tab.view() == pytest.approx((before[0] + 30, before[1] - 20, before[2]), abs=0.01)
    near = [(cell[0] + down, cell[1] + across) for down in (-1, 0) for across in (-1, 0, 1)]
    painter = looks.painter(kinds.proved(analysis.verdicts), analysis.odds)
    assert tab.colours(near) == [painter(each).fill for each in near]
    tab.click(cell).says(f"{cell} is safe.", "story-title")
    side = tab.view()[2]
    tab.page.mouse.wheel(0, -100)
    expect(tab.canvas).not_to_have_attribute("data-view", re.compile(f",{side:g}$"))
    assert tab.keys("z").view()[2] < 4


def test_cells_too_small_for_shapes_differ_in_lightness(visit):
    position = Position(["2F" + "H" * 148, "SH" + "H" * 148, "H" * 150, *["0" * 150] * 147])
    tab = visit(link_of(position))
    assert tab.view()[2] < 7
    middles = tab.colours([(0, 1), (1, 1), (2, 5), (0, 9)], (0.5, 0.5))
    flag, mined, safe, undecided = (ImageColor.getcolor(colour, "L") for colour in middles)
    assert max(flag, mined) + 40 < safe < undecided - 40


def test_out_of_time_gives_estimates_and_a_stopped_server_says_so(visit):
    with served("--time-limit", "1e-9") as hurried:
        tab = visit(link_of(EXPERT), at=hurried)
        tab.says("so the probabilities are estimates")
        tab.says("estimated chance", "legend")
    tab.keys("h").says("Is gridproof serve still running?", "alert")
    assert set(tab.colours([(0, 0), (0, 1), (3, 23)])) == {LOOKS["H"].fill}


def test_typing_goes_on_after_buttons_and_a_contradiction_does_not_move_the_board(visit):
    tab = visit(link_of(Position(["0" + "H" * 49] + ["H" * 50] * 49)))
    view = tab.view()
    tab.keys("ArrowRight", "m").says("No layout")
    assert tab.view() == view
    tab.choose("new", "Beginner, 9x9")
    tab.page.keyboard.type("1?.1*7")
    tab.button("Undo")
    tab.page.keyboard.type("2")
    tab["mines"].fill("1")
    position = Position(["1HH1FH2HH"] + ["H" * 9] * 8, 1)
    tab.says("would fit")
    tab["mines"].fill("-3")
    tab.says("whole number from 0", "alert")
    assert tab.position() == position
    expect(tab["mines"]).to_have_value("1")


def test_a_reload_keeps_edits_that_the_server_never_saw_and_back_goes_back(visit):
    tab = visit()
    tab.page.route("**/api/**", lambda route: route.abort())
    tab.keys("End", "f")
    tab.page.unroute("**/api/**")
    tab.page.reload()
    expect(tab.page).to_have_url(re.compile("#position="))
    tab.button("Play", "tab")
    tab.page.reload()
    tab.settled().button("Analyse this position")
    tab.says("81 can go either way")
    tab.button("Undo")
    assert tab.position().rows[0] == "12HHF"
    tab.page.go_back()
    tab.says("Open any cell")


def test_a_dropped_folder_is_leafed_through_in_order(visit, tmp_path):
    (tmp_path / "b").mkdir()
    for name, position in (("c.mine", FIVE), ("b/x.mine", EXPERT), (".hidden.mine", FIVE)):
        gridproof.save(position, tmp_path / name)
    tab = visit()
    session, data = (
        tab.page.context.new_cdp_session(tab.page),
        {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1},
    )
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    tab.says("From x.mine", "source-name")
    tab.button("Next")
    tab.says("From c.mine", "source-name")
    expect(tab["later"]).to_have_attribute("aria-disabled", "true")
