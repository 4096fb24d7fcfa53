"""The web page, timed from within the browser: from a key to the frame that shows its answer."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import median
from typing import TYPE_CHECKING

import gridproof
from gridproof import Position
from gridproof.formats.addresses import address
from gridproof.regions.report import capture
from gridproof.render import summaries
from gridproof.support.rectangles import Cell, with_marks
from gridproof_bench.browser import chromium, served
from gridproof_bench.figures import Figure
from gridproof_bench.generators.games import expert_positions, game_in_progress
from gridproof_bench.generators.shapes import region_board
from gridproof_bench.measure import Failed
from gridproof_bench.puzzle import Puzzle, cells_with, neighbours

if TYPE_CHECKING:
    from playwright.sync_api import Page

_EDIT_MS = 100
_FRAME_MS = 34  # two frames of a 60 Hz screen
_MOST_PAUSE_MS = 500  # so that edits also meet the page's later requests, for its address and for advice
_VIEW = ".view:not([hidden])"

# A timer that is set in an animation frame runs once that frame is drawn.
_WATCH = """(view) => {
  window.answered = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
    new MutationObserver((_, observer) => {
      if (view.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    }).observe(view, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true }));
}"""

# Each frame turns the wheel: in, sideways, and out again. It returns the times between frames that moved.
_SWEEP = """async (canvas) => {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const frame = () => new Promise((done) => requestAnimationFrame(() => done(performance.now())));
  const turns = [[0, -30], [25, 0], [0, 30]].flatMap((turn) => Array(40).fill(turn));
  const times = [];
  let last = await frame();
  for (const [deltaX, deltaY] of turns) {
    const before = canvas.dataset.view;
    const [clientX, clientY] = [left + width / 2, top + height / 2];
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, clientX, clientY }));
    const now = await frame();
    if (canvas.dataset.view !== before) times.push(now - last);
    last = now;
  }
  return times;
}"""


def page_figures(seed: int, size: int, edits: int) -> Iterator[Figure]:
    """Time edits, zoom and pan on the web page, in headless Chromium. It must show the engine's answers."""
    rng, large, few = Random(f"{seed} page"), f"{size}x{size}", 1 + edits // 10
    with served() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})

        def visit(link: str) -> None:
            page.goto("about:blank")
            page.goto(f"{server}#{link.strip().partition('#')[2]}")
            page.wait_for_selector(f"{_VIEW}[aria-busy=false]")

        def edit(puzzle: Puzzle, right: bool) -> float:
            visit(gridproof.dumps(puzzle.position, "link"))
            return _edit_position(page, puzzle, rng, right)

        puzzles = rng.sample(expert_positions(rng, 5 * edits), edits)
        times = [edit(puzzle, right=number % 4 < 3) for number, puzzle in enumerate(puzzles)]
        yield from _figures("expert edit, answered and drawn", times, _EDIT_MS)
        games = [game_in_progress(rng, size, progress) for progress in (0.25, 0.6, 0.9)]
        yield from _figures(f"{large} edit", [edit(games[at % 3], right=True) for at in range(few)])
        if frames := sorted(page.eval_on_selector(f"{_VIEW} .frame canvas", _SWEEP)):
            yield Figure(f"{large} zoom and pan, median frame", "ms", median(frames))
            slow = frames[len(frames) * 95 // 100]
            yield Figure(f"{large} zoom and pan, 95% of frames", "ms", slow, "at most", _FRAME_MS)
        visit(address("regions", rows := region_board(rng, size, "random")))
        board = list(map(list, rows))
        yield from _figures(f"{large} regions edit", [_edit_regions(page, board, rng) for _ in range(few)])


def _figures(name: str, times: Sequence[float], target: int | None = None) -> Iterator[Figure]:
    yield Figure(f"{name}, median", "ms", median(times))
    yield Figure(f"{name}, slowest", "ms", max(times), "at most" if target else None, target)


def _edit_position(page: "Page", puzzle: Puzzle, rng: Random, right: bool) -> float:
    """Type a flag and take it back, to set off the later requests; then time a clue, true or at random."""
    rows = puzzle.rows
    hidden = [cell for cell in cells_with(rows, "H") if cell not in puzzle.layout]
    around = {cell: neighbours(cell, len(rows), len(rows[0])) for cell in hidden}
    cell = rng.choice([each for each in hidden if any(rows[r][c] != "H" for r, c in around[each])] or hidden)
    clue = str(len(puzzle.layout.intersection(around[cell])) if right else rng.randrange(9))
    _timed(page, cell, "f")
    _timed(page, None, "Control+z")
    edited = Position(with_marks(rows, {cell: clue}), len(puzzle.layout))
    try:
        expected = summaries.tally(gridproof.prove(edited))
    except gridproof.Inconsistent:
        expected = summaries.NO_LAYOUT
    page.wait_for_timeout(rng.randrange(_MOST_PAUSE_MS))
    return _checked(page, _timed(page, cell, clue), expected)


def _edit_regions(page: "Page", board: list[list[str]], rng: Random) -> float:
    row, column = cell = rng.randrange(len(board)), rng.randrange(len(board[0]))
    board[row][column] = mark = "XO"[board[row][column] == "X"]
    return _checked(page, _timed(page, cell, mark), f"{summaries.captures(capture(board, 'flood'))}.")


def _timed(page: "Page", cell: Cell | None, key: str) -> float:
    """Walk the cursor to the cell, and press the key there."""
    page.focus(f"{_VIEW} .frame canvas")
    if cell:
        now = page.inner_text(f"{_VIEW} [data-part=cursor]").partition(")")[0].strip("(").split(",")
        for to, at, keys in zip(cell, now, (("Up", "Down"), ("Left", "Right")), strict=True):
            gap = to - int(at)
            for held in ["Shift+"] * (abs(gap) // 10) + [""] * (abs(gap) % 10):
                page.keyboard.press(f"{held}Arrow{keys[gap > 0]}")
    page.eval_on_selector(_VIEW, _WATCH)
    page.keyboard.press(key)
    return float(page.evaluate("window.answered"))


def _checked(page: "Page", time: float, expected: str) -> float:
    if (shown := page.inner_text(f"{_VIEW} [data-part=summary] p")) != expected:
        raise Failed(f"the page says {shown!r}, and the engine {expected!r}")
    return time
