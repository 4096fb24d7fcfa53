"""`picture`: what is drawn of each kind of result."""

from collections.abc import Iterable, Mapping
from itertools import compress

from gridproof.core.explaining.steps import facts_of
from gridproof.core.jobs.explanation import Explanation
from gridproof.core.jobs.odds import Odds
from gridproof.core.jobs.witnesses import Witnesses
from gridproof.core.proving.verdicts import Verdicts
from gridproof.core.system import System
from gridproof.minesweeper.analysis import Analysis
from gridproof.minesweeper.finder import MinesFinder
from gridproof.minesweeper.playing.deals import Deal
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.position import Position, check_position
from gridproof.minesweeper.sight import EDGES, Sight
from gridproof.regions.report import Capture
from gridproof.render import kinds, summaries
from gridproof.render.pictures.drawing import Picture
from gridproof.render.pictures.looks import LOOKS, painter
from gridproof.render.pictures.page import Page, Panel
from gridproof.render.window import Window
from gridproof.support.english import counted, escaped
from gridproof.support.errors import Conflict, OptionError
from gridproof.support.rectangles import Cell

Subject = Position | Verdicts | Odds | Analysis | Explanation | Capture | Deal | Game | MinesFinder | Picture

_MOST_SIDE = 500  # cells. Of a longer board, a part is drawn.
_MOST_STEPS = 40
_STEP_SIZE = 16, 24
_LAYOUT_SIZE = 30, 40


def picture(
    subject: Subject, *, title: str | None = None, view: str | None = None, conflict: Conflict | None = None
) -> Picture:
    """Draw a position, a game or a result. `view` is a part of the board, such as "0-19,40-69".

    With a position, `conflict` is that of its `Inconsistent`, and lights the clues at fault.

    >>> picture(Position.from_rows(["1H"], mines=1)).description
    '1 row, 2 columns, 1 mine'
    """
    try:
        scene = _Scene(title, None if view is None else Window.parse(view))
    except ValueError as error:
        raise OptionError(str(error)) from None
    if conflict and not isinstance(subject, Position):
        raise OptionError("a conflict is drawn on its position")
    match subject:
        case Picture():
            return subject
        case Position() | System():
            scene.position(check_position(subject), conflict)
        case MinesFinder():
            scene.position(subject.shown, None)
        case Verdicts():
            scene.verdicts(subject, None)
        case Odds():
            scene.verdicts(subject.verdicts, subject)
        case Analysis():
            scene.verdicts(subject.verdicts, subject.odds)
        case Explanation():
            scene.explanation(subject)
        case Capture():
            scene.capture(subject)
        case Deal():
            scene.deal(subject)
        case Game():
            scene.game(subject)
        case _:
            raise TypeError(
                f"a picture is of a position, a game or a result, not of {type(subject).__name__}"
            )
    return scene.finish()


class _Scene:
    def __init__(self, title: str | None, view: Window | None) -> None:
        self._page, self._title, self._view = Page(), title, view
        self._size = 0, 0
        self._sight: Sight | None = None
        self._odds: Odds | None = None
        self._told: list[str] = []

    def finish(self) -> Picture:
        return self._page.finish(" ".join(self._told))

    def position(self, position: Position, conflict: Conflict | None) -> None:
        self._heading_of(position)
        if conflict is None:
            self._board(kinds.given(position))
            return
        frames = dict.fromkeys(conflict.clues, "fault") | dict.fromkeys(conflict.flags, "suspect")
        self._board(kinds.given(position), conflict.clues, frames)
        self._sum_up(summaries.conflict_summary(conflict))

    def verdicts(self, verdicts: Verdicts, odds: Odds | None) -> None:
        self._odds = odds
        self._heading_of(check_position(verdicts.position))
        self._board(kinds.proved(verdicts), verdicts.safe or verdicts.mined)
        self._sum_up(summaries.summary(verdicts, odds))

    def explanation(self, explanation: Explanation) -> None:
        verdicts, cell = explanation.verdicts, explanation.cell
        self._heading_of(check_position(verdicts.position))
        if cell and explanation.witnesses:
            self._witnesses(verdicts.position, cell, explanation.witnesses)
        elif cell:
            self._board(kinds.proved(verdicts), [cell], {cell: "target"}, _LAYOUT_SIZE)
        else:
            self._board(kinds.proved(verdicts), verdicts.safe or verdicts.mined)
        tally, *rest = summaries.summary(verdicts)
        if explanation.message and not verdicts.message:
            rest.append(f"This falls short: {explanation.message}.")
        self._sum_up([explanation.text or tally, *rest])
        self._steps(explanation)

    def capture(self, capture: Capture) -> None:
        self._heading(len(capture.rows), len(capture.rows[0]) if capture.rows else 0)
        if all(self._size):
            self._board(kinds.captured(capture))
        self._sum_up([f"{summaries.captures(capture)}."])

    def deal(self, deal: Deal) -> None:
        self._heading(deal.height, deal.width, counted(len(deal.mines), "mine"))
        self._board(lambda cell: "laid" if cell in deal.mines else deal._solution[cell])
        if deal.start:
            self._sum_up([f"The first click is {deal.start}."])

    def game(self, game: Game) -> None:
        self._heading_of(game.position)
        self._board(kinds.in_game(game))
        self._sum_up([f"{game.result.capitalize()}." if game.result else f"Mines left: {game.mines_left:,}."])

    def _heading_of(self, position: Position) -> None:
        self._sight = position.sight
        self._heading(position.height, position.width, summaries.total(position))

    def _heading(self, height: int, width: int, *more: str) -> None:
        self._size = height, width
        heading = (f"{escaped(self._title)}: " if self._title else "") + summaries.dimensions(
            height, width, *more
        )
        self._told.append(heading)
        self._page.say(heading, bold=True)

    def _sum_up(self, lines: list[str]) -> None:
        self._told += [f"- {lines[0]}", *lines[1:]]
        self._page.say(lines[0], bold=len(lines[0]) < 100)
        if lines[1:]:
            self._page.say(" ".join(lines[1:]))

    def _board(
        self,
        kind_of: kinds.Kinds,
        focus: Iterable[Cell] = (),
        frames: Mapping[Cell, str] | None = None,
        most: tuple[int, int] = (_MOST_SIDE, _MOST_SIDE),
    ) -> None:
        """The view if there is one, or else the board, or else its part around the first of `focus`."""
        if self._view:
            rows, columns = self._view.within(*self._size)
            window = Window(rows[:_MOST_SIDE], columns[:_MOST_SIDE])
        else:
            window = Window.around(min(focus, default=(0, 0)), most, self._size)
        if not (window.rows and window.columns):
            self._page.say("The view lies outside this board.", faint=True)
            return
        self._page.board(self._panel(window, kind_of, frames or {}))
        if tuple(map(len, window)) != self._size:
            rows, columns = window
            part = f"rows {rows[0]} to {rows[-1]} and columns {columns[0]} to {columns[-1]}"
            self._page.say(f"This is a part of the board: {part}.", faint=True)

    def _panel(self, window: Window, kind_of: kinds.Kinds, frames: Mapping[Cell, str]) -> Panel:
        """Of a board from a screenshot, it also shows what the answer had to leave out."""
        look = painter(kind_of, self._odds)
        if not (sight := self._sight):
            return Panel(window, look, frames)
        (rows, columns), (height, width) = window, self._size
        in_view = 0 in rows, width - 1 in columns, height - 1 in rows, 0 in columns
        edges = [edge for edge in compress(EDGES, in_view) if edge in sight.open_edges]
        frames = {**dict.fromkeys(sight.doubtful, "unsure"), **frames}
        # The numbers on an open edge are shown, though only as safe cells did they count.
        cut = (cell for cell in sight.on_open_edges().difference(sight.doubtful) if sight[cell].isdigit())
        unused = {cell: LOOKS["unused"]._replace(text=f"({sight[cell]})") for cell in cut}
        return Panel(window, lambda cell: unused.get(cell) or look(cell), frames, edges)

    def _witnesses(self, position: Position, cell: Cell, witnesses: Witnesses) -> None:
        frames = dict.fromkeys(witnesses.safe ^ witnesses.mined, "differs") | {cell: "target"}
        for words, layout in (("safe", witnesses.safe), ("a mine", witnesses.mined)):
            self._page.say(f"A layout in which {cell} is {words}:")
            self._board(kinds.in_layout(position, layout), [cell], frames, _LAYOUT_SIZE)

    def _steps(self, explanation: Explanation) -> None:
        """Of too many steps, the first; or, for one cell, the last."""
        steps, known = explanation.steps, dict[Cell, bool]()
        left_out = max(0, len(steps) - _MOST_STEPS)
        first = left_out if explanation.cell else 0
        if left_out:
            which = "last" if explanation.cell else "first"
            self._page.say(f"These are the {which} {_MOST_STEPS} of {len(steps):,} steps.", faint=True)
        for index, step in enumerate(steps[: first + _MOST_STEPS]):
            new = facts_of(step)
            if index >= first:
                window = Window.about(list(new), step.clues, _STEP_SIZE, self._size)
                kind_of = kinds.at_step(explanation.verdicts, dict(known), new)
                panel = self._panel(window, kind_of, dict.fromkeys(step.clues, "cited"))
                self._page.beside(panel, f"{index + 1}. {step.text}")
            known |= new
