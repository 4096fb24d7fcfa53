"""A game for a person, click by click."""

import secrets
from dataclasses import dataclass, field, replace

from gridproof.minesweeper.board import Board
from gridproof.minesweeper.playing.deals import Deal, Size
from gridproof.minesweeper.playing.generating import generate
from gridproof.minesweeper.playing.hints import Hint, hint_for
from gridproof.minesweeper.playing.minefield import Action, Ending, Input, Minefield
from gridproof.minesweeper.playing.openings import opening
from gridproof.minesweeper.playing.strategies import STRATEGIES
from gridproof.minesweeper.playing.terms import DIFFICULTIES, RULES, rule_for
from gridproof.minesweeper.position import Position
from gridproof.support.errors import check_choice, plain_seed
from gridproof.support.notebooks import Drawable
from gridproof.support.rectangles import Cell, checked_cell

_SEEDS = 10**9


@dataclass(frozen=True)
class Game(Drawable):
    """A move returns the game after it, and leaves this one as it is.

    >>> game = Game.start("9x9x10", seed=1, no_guess=True).open((4, 4))
    >>> while not game.result:
    ...     game = game.follow(game.hint())
    >>> game.result, game.mines_left
    ('won', 0)
    """

    position: Position
    """What the player sees, with their flags."""
    seed: int
    rule: str
    no_guess: bool
    deal: Deal | None = field(default=None, repr=False)
    """The mines, which are dealt at the first click."""
    hit: Cell | None = None
    """The mine that was opened."""
    difficulty: str | None = None
    moves: tuple[Input, ...] = field(default=(), repr=False, compare=False)
    """Each action, which is "click", "chord" or "flag", with its cell."""

    @classmethod
    def start(
        cls,
        board: str | Deal = "expert",
        *,
        seed: int | None = None,
        rule: str | None = None,
        no_guess: bool = False,
        difficulty: str | None = None,
    ) -> "Game":
        """A new game, with the options of `generate`. Without a `seed`, a random one.

        Given a `Deal`, it is a game on those mines. If the deal prescribes a first click, that is made.
        """
        if difficulty is not None:
            check_choice("difficulty", difficulty, DIFFICULTIES)
            no_guess = True
        check_choice("rule", rule := rule_for(rule, no_guess), RULES)
        seed = secrets.randbelow(_SEEDS) if seed is None else plain_seed(seed)
        if not isinstance(board, Deal):
            return cls(Size.parse(board).blank(), seed, rule, no_guess, difficulty=difficulty)
        game = cls(board.size.blank(), seed, rule, no_guess, board)
        return game.open(board.start) if board.start else game

    @property
    def result(self) -> Ending:
        return self._field().result

    @property
    def mines_left(self) -> int:
        """The total, less the flags."""
        return self._size.mines - "".join(self.position.rows).count("F")

    def open(self, cell: Cell) -> "Game":
        """Open a hidden cell; or the cells around a clue that has as many flags as it shows.

        A flag protects its cell. The first click raises as `generate` does if no such board can be dealt.
        """
        cell, field = self._checked(cell), self._field()
        action: Action = "click" if field.board[cell] == "H" else "chord"
        if field.result or not field.targets(action, cell):
            return self
        return self._dealt(cell)._after([(action, cell)])

    def flag(self, cell: Cell) -> "Game":
        """Put a flag on a hidden cell, or take it off."""
        cell, field = self._checked(cell), self._field()
        return self._after([("flag", cell)]) if field.board[cell] in "HF" and not field.result else self

    def hint(self, *, everything: bool = False, time_limit: float | None = None) -> Hint:
        """The easiest safe cells with the steps to them, or else the best guess. It never sees the mines.

        With `everything`, it is all that can be proved, without steps.
        """
        if self.result:
            return Hint((), (), "The game is over.")
        if self.deal is None:
            cell = opening(self._size, self.rule, STRATEGIES["default"])
            return Hint((cell,), (), f"Open {cell}. The first click is always safe.")
        return hint_for(self.position, self.rule, everything, time_limit)

    def follow(self, hint: Hint) -> "Game":
        """Do what a hint of this game says, even where a flag is in the way."""
        if (field := self._field()).result or not hint.moves:
            return self
        flags, cells = list(map(self._checked, hint.flags)), list(map(self._checked, hint.moves))
        moves: list[Input] = [("flag", cell) for cell in flags if field.board[cell] == "H"]
        moves += [("flag", cell) for cell in cells if field.board[cell] == "F"]
        moves += [("click", cell) for cell in cells]
        return self._dealt(cells[0])._after(moves)

    @property
    def _size(self) -> Size:
        return Size(self.position.width, self.position.height, self.position.mines or 0)

    def _field(self) -> Minefield:
        """Until the mines are dealt, it has none."""
        position = self.position
        deal = self.deal or Deal(position.height, position.width, frozenset())
        field = Minefield(deal, Board(position.rows, position.mines))
        field.hit = self.hit
        return field

    def _dealt(self, first: Cell, time_limit: float | None = None) -> "Game":
        deal = self.deal or generate(
            str(self._size),
            seed=self.seed,
            rule=self.rule,
            first=first,
            no_guess=self.no_guess,
            difficulty=self.difficulty,
            time_limit=time_limit,
        )
        return replace(self, deal=deal)

    def _after(self, moves: list[Input]) -> "Game":
        field = self._field()
        for action, cell in moves:
            field.play(action, cell)
        if field.result == "won":
            field.board.mark(field.deal.mines, "F")
        return replace(self, position=field.position, hit=field.hit, moves=(*self.moves, *moves))

    def _checked(self, cell: Cell) -> Cell:
        return checked_cell(cell, self.position.height, self.position.width)
