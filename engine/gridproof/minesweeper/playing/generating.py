"""New boards, and boards that proof alone clears.

A board is played by proof. Where that stalls, a mine from each group of undecided cells moves elsewhere, and
play starts over. So no-guess boards are not uniform among all such boards: they are near a uniform deal.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random

from gridproof.core.proving.options import resolve
from gridproof.minesweeper.playing.autoplay import Autoplay
from gridproof.minesweeper.playing.deals import Deal, Size, dealt
from gridproof.minesweeper.playing.rating import Climb
from gridproof.minesweeper.playing.terms import DIFFICULTIES, SECONDS, TRIES, rule_for
from gridproof.support.deadlines import Deadline, Stop, Unfinished
from gridproof.support.errors import BoardError, OptionError, check_choice
from gridproof.support.rectangles import Cell, block, checked_cell
from gridproof.support.rectangles_kernel import cells_marked

_TRIES_A_DEAL = 400
_MORE_TRIES = 20  # times as many for a difficulty, since most boards that proof clears are of another
_PICKS = 30  # for a destination that proof has not reached


def generate(
    board: str = "expert",
    *,
    seed: int | str = 0,
    rule: str | None = None,
    first: Cell | None = None,
    no_guess: bool = False,
    tries: int = TRIES,
    difficulty: str | None = None,
    time_limit: float | None = None,
) -> Deal:
    """A seeded board whose `first` click obeys the `rule`: `modern` with `no_guess`, else `classic`.

    With `no_guess`, proof alone clears it from there. A `difficulty` implies that. Raises `Unfinished` if
    so many `tries` find none, or past the `time_limit`, which for a difficulty is 30 s unless it is given.

    >>> len(generate("9x9x10", no_guess=True).mines)
    10
    """
    size, random = Size.parse(board), Random(f"generate {seed}")
    if difficulty is not None:
        check_choice("difficulty", difficulty, DIFFICULTIES)
        no_guess, time_limit = True, SECONDS if time_limit is None else time_limit
    rule, deadline = rule_for(rule, no_guess), Deadline(resolve(time_limit=time_limit).time_limit)
    try:
        start = size.first_click(rule) if first is None else checked_cell(first, size.height, size.width)
    except BoardError as error:
        raise OptionError(str(error)) from None
    deal = dealt(size, rule, start, random)
    if not no_guess:
        return deal
    spared = {start} if rule == "classic" else set(block(start, size.height, size.width))
    wanted = f"{difficulty} {size}" if difficulty else str(size)
    remedy = "try another level, size or number of mines" if difficulty else "use fewer mines"
    tries *= _MORE_TRIES if difficulty else 1
    try:
        for attempt in range(1, tries + 1):
            deadline.check()
            stall = _stall(deal, difficulty, deadline)
            if not stall and (not difficulty or _is_of(difficulty, deal, deadline)):
                return deal
            deal = (
                _mended(deal, *stall, spared, random)
                if stall and attempt % _TRIES_A_DEAL
                else dealt(size, rule, start, random)
            )
    except Unfinished as reason:
        cause = f"{reason}. Such boards may be rare or impossible; {remedy}"
        raise Unfinished(f"no {wanted} board that needs no guess was found: {cause}", reason.stop) from None
    raise Unfinished(f"{tries:,} tries found no {wanted} board that needs no guess; {remedy}", Stop.EFFORT)


def seeds_from(seed: int) -> Iterator[int]:
    """The seed, and then as many more as are wanted. They are unrelated to those that another seed gives."""
    yield seed
    random = Random(f"seeds {seed}")
    while True:
        yield random.getrandbits(52)  # which JSON holds exactly


def _stall(
    deal: Deal, difficulty: str | None, deadline: Deadline
) -> tuple[list[Cell], list[list[Cell]]] | None:
    """The unknown cells and their groups, if the steps that the difficulty allows do not clear the board."""
    game: Climb | Autoplay
    if difficulty in ("easy", "medium"):
        (game := Climb(deal, deadline)).clears(1 + DIFFICULTIES.index(difficulty))
    else:
        (game := Autoplay(deal, deadline.seconds)).advance(deal._first)
    return None if game.result else (cells_marked(game.board.rows(), "H"), game.undecided_groups())


def _is_of(difficulty: str, deal: Deal, deadline: Deadline) -> bool:
    """A hard board needs a step of three clues, and not just the total."""
    rating = Climb(deal, deadline).rating()
    return rating.difficulty == difficulty and (difficulty != "hard" or rating.clues > 2)


def _mended(
    deal: Deal, unknown: list[Cell], groups: list[list[Cell]], spared: set[Cell], random: Random
) -> Deal:
    """Mines go beyond the clues while there is room, since that leaves the proof so far as it is."""
    mines = set(deal.mines)
    if not groups or random.random() < 0.1:  # it may be known mines that wall the rest in
        groups = [
            sorted({near for cell in unknown for near in block(cell, deal.height, deal.width)} - set(unknown))
        ]
    taken = spared.union(*groups)
    for group in groups:
        nearby = (random.choice(unknown) for _ in range(_PICKS))
        anywhere = ((random.randrange(deal.height), random.randrange(deal.width)) for _ in range(10 * _PICKS))
        picks = chain(nearby if random.random() < 0.9 else (), anywhere)
        target = next((cell for cell in picks if cell not in mines and cell not in taken), None)
        if target and (sources := [cell for cell in group if cell in mines]):
            mines.remove(random.choice(sources))
            mines.add(target)
    return replace(deal, mines=frozenset(mines))
