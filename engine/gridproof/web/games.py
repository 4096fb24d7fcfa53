"""The answers of the Play view. The page carries the whole game from one request to the next."""

from dataclasses import replace

from gridproof.core.proving.options import resolve
from gridproof.formats.replays.saved import game_text
from gridproof.minesweeper.playing.deals import Deal, Size
from gridproof.minesweeper.playing.game import Game
from gridproof.minesweeper.playing.hints import Hint
from gridproof.minesweeper.playing.replays import replayed
from gridproof.minesweeper.playing.reviews import review_replay
from gridproof.minesweeper.position import Position
from gridproof.render.records import Record
from gridproof.support.errors import BoardError, OptionError
from gridproof.support.rectangles import block, checked_cell
from gridproof.support.rectangles_kernel import cells_marked
from gridproof.web.fields import GameState, PlayRequest, check_fits, check_rows


def play(move: PlayRequest, time_limit: float) -> Record | bytes:
    if move.action == "start":
        return game_record(_start(move))
    if move.game is None:
        raise OptionError("the request lacks game")
    before, hint = _game(move.game), None
    if move.action == "save":
        return game_text(before).encode()
    # A game would deal its mines itself, but might search for longer than the server waits.
    if move.action == "flag":
        game = before.flag(move.cell)
    elif move.action == "open":
        row, column = cell = before._checked(move.cell)
        hidden = before.position.rows[row][column] == "H"
        game = (before._dealt(cell, time_limit) if hidden else before).open(cell)
    else:
        hint = before.hint(everything=move.action == "sweep", time_limit=time_limit)
        waits = move.action == "hint" or not hint.moves
        game = before if waits else before._dealt(hint.moves[0], time_limit).follow(hint)
    return game_record(game, hint) | {"ending": _ending(before, game, time_limit)}


def _ending(before: Game, game: Game, time_limit: float) -> list[str] | None:
    """For the move that has just lost the game: whether that was avoidable, and its grade."""
    if before.result or game.result != "lost":
        return None
    last = replayed(replace(before, deal=game.deal)._field(), game.moves[len(before.moves) :])
    review = review_replay(replace(last, moments=last.moments[-1:]), resolve(time_limit=time_limit))
    return [review.ending, *(move.text for move in review.moves)]


def _start(move: PlayRequest) -> Game:
    if move.board is None:
        raise OptionError("the request lacks board")
    size = Size.parse(move.board)
    check_fits(size.height, size.width)
    game = Game.start(
        str(size), seed=move.seed, rule=move.rule, no_guess=bool(move.no_guess), difficulty=move.difficulty
    )
    smallest_zero = block((0, 0), size.height, size.width)
    if game.rule == "modern" and size.mines + len(smallest_zero) > size.width * size.height:
        raise OptionError(
            "so many mines leave no room for a zero; use fewer, or a first click that is only safe"
        )
    return game


def _game(state: GameState) -> Game:
    position, deal = Position(state.rows, state.mines), None
    size = Size(position.width, position.height, state.mines)
    if (layout := state.layout) is not None:
        check_rows(layout)
        deal = Deal(len(layout), len("".join(layout[:1])), frozenset(cells_marked(layout, "*")))
        if deal.size != size:
            raise BoardError("the layout does not belong to this game; start a new one")
    cell = None if state.hit is None else checked_cell(state.hit, size.height, size.width)
    return Game(
        position, state.seed, state.rule, state.no_guess, deal, cell, state.difficulty, tuple(state.moves)
    )


def game_record(game: Game, hint: Hint | None = None) -> Record:
    state = {"rows": game.position.rows, "mines": game.position.mines, "seed": game.seed, "rule": game.rule}
    return {
        "status": "ok",
        "game": state
        | {"no_guess": game.no_guess, "layout": game.deal and game.deal._solution.rows(), "hit": game.hit}
        | {"difficulty": game.difficulty, "moves": game.moves},
        "result": game.result,
        "mines_left": game.mines_left,
        "hint": hint and vars(hint) | {"steps": list(map(vars, hint.steps))},
    }
