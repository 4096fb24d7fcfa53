"""What to open next in a position."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, cast

from gridproof.core.jobs.inquiry import Inquiry
from gridproof.core.jobs.odds import Odds
from gridproof.core.proving.options import resolve
from gridproof.core.proving.verdicts import Verdicts
from gridproof.minesweeper.playing import searching
from gridproof.minesweeper.playing.advice import SHOWN, Advice, Option, advice_for
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.openings import opening
from gridproof.minesweeper.playing.players import Player, own_guess, player_for
from gridproof.minesweeper.playing.scout import Scout
from gridproof.minesweeper.playing.scout_kernel import blank_spent_clues
from gridproof.minesweeper.playing.strategies import Strategy
from gridproof.minesweeper.playing.terms import RULES
from gridproof.minesweeper.position import Position, check_position
from gridproof.minesweeper.sheet import Sheet
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.english import counted, listed, percent
from gridproof.support.errors import BoardError, check_choice
from gridproof.support.rectangles import Cell
from gridproof.support.rectangles_kernel import cells_marked


@dataclass(frozen=True)
class Optimum:
    """The best play: it opens `move` next, and wins `wins` of the `layouts`."""

    move: Cell | None
    wins: int
    layouts: int

    @property
    def win_chance(self) -> Fraction:
        return Fraction(self.wins, self.layouts)


_LOOKING_SHARE = 0.6  # of the time that is left; the rest is for plain chances, if looking ahead does not end


def next_moves(
    position: Position,
    *,
    strategy: Player | str = "default",
    rule: str = "classic",
    **options: Any,
) -> list[Cell]:
    """The cells to open now: all that are proved safe, or else one guess; none if the game is over.

    `strategy` is `safest`, `default`, `strongest` or one of your own. `rule` shapes only the first
    click. A guess needs the total or a `density`. The other options are those of `prove`.

    >>> next_moves(Position.from_rows(["1HH", "HHH"], mines=1))
    [(0, 2), (1, 2)]
    """
    return list(_advise(position, strategy, rule, options, keep=1).moves)


def advise(
    position: Position,
    *,
    strategy: Player | str = "default",
    rule: str = "classic",
    **options: Any,
) -> Advice:
    """`next_moves`, with the reason for a guess and its runners-up.

    >>> advise(Position.from_rows(["H1H"], mines=1)).options[0]
    Option(cell=(0, 0), chance=0.5, outlook=None, win_chance=0.5)
    """
    return _advise(position, strategy, rule, options, keep=SHOWN)


def best_play(position: Position, *, most_layouts: int = 60_000, **options: Any) -> Optimum:
    """Optimal play by exhaustive search. Raises `Unfinished` for more layouts, or past a `time_limit`.

    On an empty board, the layouts include those with a mine under the first click.

    >>> best_play(Position.from_rows(["HHH"] * 3, mines=3))
    Optimum(move=(0, 0), wins=33, layouts=84)
    """
    inquiry = Inquiry(check_position(position), resolve(**options))
    verdicts, deadline = inquiry.verdicts(), inquiry.deadline
    if position.mines is None:
        raise BoardError("the best play needs the total of mines")
    verdicts._require_all()
    sheet = proved_sheet(verdicts)
    scout = Scout(sheet, deadline)
    weighed = scout.count(sheet)
    region = weighed and searching.whole_board(sheet, scout.circuits, weighed.log_layouts, most_layouts)
    if not verdicts.undecided:
        return Optimum(min(verdicts.safe, default=None), 1, 1)
    if region:  # what the safe cells would show counts too
        region = region._replace(watchers=[sheet.index(cell) for cell in sorted(verdicts.safe)])
    solution = region and searching.solve(sheet, region, searching.UNLIMITED, 1, deadline.check)
    if not solution:
        raise Unfinished(
            f"a search takes at most {most_layouts:,} layouts and {searching.MOST_CELLS} cells", Stop.SIZE
        )
    (at, wins), *_ = solution.moves
    return Optimum(min(verdicts.safe, default=sheet.cell(at)), wins, solution.layouts)


def _advise(
    position: Position, strategy: Player | str, rule: str, options: dict[str, Any], keep: int
) -> Advice:
    check_choice("rule", rule, RULES)
    player, inquiry = player_for(strategy), Inquiry(check_position(position), resolve(**options))
    advice = advice_on(inquiry, player, rule, keep)
    if advice is None:
        raise BoardError("nothing is safe, and a guess needs the total of mines or their density")
    return replace(advice, text=inquiry.verdicts()._qualified(advice.text))


def advice_on(
    inquiry: Inquiry, player: Player, rule: str, keep: int, odds: Odds | None = None
) -> Advice | None:
    """None if a guess is needed, but there are no odds to base it on. Pass the `odds` if they are known."""
    advice, position = _advice(inquiry, player, rule, keep, odds), inquiry.verdicts().position
    rows, seen = position.rows, position.sight.seen if position.sight else position.rows
    if advice and advice.options and (known := cells_marked(seen, "S")):
        first = f"If you can still open {listed(known)}, known to be safe, do that before any guess."
        advice = replace(advice, text=f"{advice.text} {first}")
    if advice and (flagged := [(row, column) for row, column in advice.moves if rows[row][column] == "F"]):
        flags = "flags" if flagged[1:] else "flag"
        advice = replace(advice, text=f"{advice.text} First take the {flags} off {listed(flagged)}.")
    return advice


def _advice(inquiry: Inquiry, player: Player, rule: str, keep: int, odds: Odds | None) -> Advice | None:
    verdicts, deadline = inquiry.verdicts(), inquiry.deadline
    position = verdicts.position
    if verdicts.safe:
        return Advice(tuple(sorted(verdicts.safe)), f"Open the {counted(len(verdicts.safe), 'safe cell')}.")
    if not any("?" in row or "~" in row for row in verdicts.rows):
        return Advice((), "Nothing is left to open.")
    if position.mines is not None and set("".join(position.rows)) == {"H"}:
        size = Size(position.width, position.height, position.mines)
        cell = opening(size, rule, player)
        return Advice((cell,), f"Open {cell}. Most games make the first click safe.")
    if not isinstance(player, Strategy):
        cell = own_guess(player, position, verdicts.undecided | verdicts.unresolved)
        return Advice((cell,), f"Guess {cell}.")
    if position.mines is None and inquiry.options.density is None:
        return None
    why = "There is no total, so it is not looked at further."
    if position.mines is not None:
        why = f"It is not looked at further, as {verdicts.message}."
        try:
            if not verdicts.message:
                looking = deadline.part(1 if odds else _LOOKING_SHARE)
                return advice_for(*scouted(verdicts, looking), player, keep)
        except (Unfinished, MemoryError) as reason:
            late = isinstance(reason, Unfinished) and reason.stop is Stop.TIME
            lack = "There was no time" if late else "The position is too wide"
            why = f"{lack} to look further."
    odds = odds or inquiry.odds()
    options = tuple(Option(cell, chance) for chance, (cell,), _ in odds._safest(SHOWN, 1))
    chance = f"{'a' if odds.exact else 'an estimated'} chance of {percent(options[0].chance)}"
    return Advice(
        (options[0].cell,), f"Guess {options[0].cell}, the safest, a mine with {chance}. {why}", options
    )


def proved_sheet(verdicts: Verdicts) -> Sheet:
    """With the verdicts as given."""
    return cast("Sheet", verdicts._marking()).as_given()


def scouted(verdicts: Verdicts, deadline: Deadline) -> tuple[Scout, Sheet, float]:
    """What a guess is chosen from: a scout, the sheet that it has counted, and the log of the layouts."""
    deadline.check()
    sheet = proved_sheet(verdicts)
    blank_spent_clues(sheet.marks, sheet.stride)
    sheet.read_clues()
    scout = Scout(sheet, deadline)
    weighed = scout.count(sheet)
    assert weighed is not None
    return scout, sheet, weighed.log_layouts
