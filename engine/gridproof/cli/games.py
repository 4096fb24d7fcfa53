"""The subcommands that play and make boards."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from time import monotonic, process_time
from typing import IO, TYPE_CHECKING, Any

import click

import gridproof  # whose functions are imported on first use
from gridproof.cli import options
from gridproof.cli.output import tell
from gridproof.cli.progress import progress, tracked
from gridproof.formats.writers import dumps, json_line
from gridproof.minesweeper.playing.terms import DIFFICULTIES, RULES, SECONDS, SPLITS, TRIES
from gridproof.render.records import RECORD_VERSION
from gridproof.support.english import counted
from gridproof.support.errors import OptionError
from gridproof.support.files import Guard, cut
from gridproof.support.json_text import encoded

if TYPE_CHECKING:  # the player imports NumPy
    from gridproof.minesweeper.playing.deals import Deal
    from gridproof.minesweeper.playing.selfplay import Played, Score

_board = click.option(
    "--board",
    default="expert",
    metavar="SIZE",
    help="WIDTHxHEIGHTxMINES, or beginner, intermediate or expert.",
)
_seed = options.seed("The same seed gives the same boards.")
_RULE_HELP = "The first click is safe (classic), or a zero (modern)."


@click.command()
@_board
@options.choice("--rule", RULES, _RULE_HELP)
@options.number("--games", "One is shown move by move.", default=1)
@_seed
@options.strategy
@click.option("--layout", metavar="FILE", help="Play this one: a file that shows its mines, or a Tatham ID.")
@click.option("--positions", metavar="FILE", help="Save the positions that needed a guess, as JSON Lines.")
@options.overwrite
@options.as_json("Print only the score, as one JSON object.")
@options.time_limit("For each position. If its proof takes longer, the command stops.")
@options.workers
def play(layout: str | None, positions: str | None, overwrite: bool, as_json: bool, **choices: Any) -> int:
    """Play whole games unattended."""
    from gridproof.minesweeper.playing.deals import Size
    from gridproof.minesweeper.playing.selfplay import Series

    workers, games = options.chosen_workers(choices), choices.pop("games")
    strategy, limit = choices["strategy"], choices["time_limit"]
    series = Series(
        Size.parse(choices["board"]), choices["rule"], choices["seed"], strategy, bool(positions), limit
    )
    choices["board"] = str(series.size)
    if layout and any(map(options.given, ("board", "rule", "games"))):
        raise OptionError(
            "a --layout is one game on its own board, so it takes no --board, --rule or --games"
        )
    try:
        deal = gridproof.load_deal(layout) if layout else series.deal(0)
    except OSError as error:
        raise OptionError(f"cannot read {layout}: {error.strerror}") from None
    if layout:
        choices = {"board": str(deal.size), "layout": layout, "strategy": strategy, "time_limit": limit}
    with ExitStack() as stack:
        file = stack.enter_context(options.guard(overwrite).opened(positions)) if positions else None
        if layout or (games == 1 and not as_json):
            played = _one_game(deal, strategy, limit, show=not as_json)
        else:
            played = stack.enter_context(closing(series.play(games, workers)))
        played = stack.enter_context(closing(tracked(played, games, "games")))
        score = gridproof.Score.of(_saved(played, file, choices) if file else played)
    if as_json:
        head = {"version": RECORD_VERSION, "options": choices, "status": "ok"}
        print(encoded(head | vars(score) | {"win_rate": score.win_rate, "interval": score.interval}))
    elif games > 1:
        print(_summary(score, choices))
    return 0


@click.command()
@_board
@click.option("--no-guess", is_flag=True, help="Only boards that proof alone clears from the first click.")
@click.option(
    "--difficulty",
    type=click.Choice(DIFFICULTIES),
    help="No-guess boards that need 1, 2, or 3 or more clues in a step.",
)
@click.option("--puzzle", is_flag=True, help="Print a pencil puzzle, with one solution and no spare clue.")
@click.option(
    "--time-limit",
    type=options.seconds,
    metavar="SECONDS|none",
    help=f"For each board.  [default: {options.DEFAULT_SECONDS}, or {SECONDS} for a puzzle or a difficulty]",
)
@_seed
@click.option("--first", type=options.parse_cell, metavar="ROW,COLUMN", help="The first click.")
@click.option(
    "--rule",
    type=click.Choice(RULES),
    help=f"{_RULE_HELP}  [default: modern with --no-guess, else classic]",
)
@options.number("--tries", "For each no-guess board.", default=TRIES)
@options.number("--boards", "So many independent ones; needs --json.", default=1)
@options.as_json("Print one JSON object a line for each board.")
@options.number("--positions", "Play such boards, and save N positions that are met.")
@click.option("--split", type=click.Choice(SPLITS), help="For --positions: save only those of this split.")
@click.option("--output", metavar="DIR", help="For --positions: write boards, layouts and games.npy there.")
@options.overwrite
def generate(seed: int, boards: int, as_json: bool, overwrite: bool, puzzle: bool, **choices: Any) -> int:
    """Print a new board with its mines, or a puzzle; or save positions from play, as training data."""
    from gridproof.minesweeper.playing.generating import seeds_from

    positions, split, output = map(choices.pop, ("positions", "split", "output"))
    training = positions or output
    if split and not positions:
        raise OptionError("--split needs --positions")
    if boards > 1 and not (as_json or training):
        raise OptionError("several boards need --json")
    if puzzle and (training or any(map(choices.get, ("no_guess", "difficulty", "first", "rule")))):
        raise OptionError(
            "a --puzzle has no first click and is not played, so it takes only --board and --seed"
        )
    if training and (not (positions and output) or as_json or boards > 1):
        raise OptionError("--positions and --output go together, and without --boards or --json")
    if choices["difficulty"] is None:
        del choices["difficulty"]
    usual = SECONDS if puzzle or "difficulty" in choices else options.DEFAULT_SECONDS
    choices["time_limit"] = choices.pop("time_limit") or usual
    if positions and output:
        _save_positions(choices, seed, positions, split, output, Guard(overwrite))
        return 0
    with closing(tracked(islice(seeds_from(seed), boards), boards, "boards")) as seeds:
        for each in seeds:
            print((_puzzle if puzzle else _deal)(choices, as_json, each), end="", flush=True)
    return 0


def _deal(choices: dict[str, Any], as_json: bool, seed: int) -> str:
    from gridproof.formats.deals import deal_record, deal_text

    deal = gridproof.generate(seed=seed, **choices)
    labels = {"id": f"{deal.size} seed {seed}", "options": choices | {"seed": seed}, "status": "ok"}
    return f"{encoded(deal_record(deal) | labels, spaced=True)}\n" if as_json else deal_text(deal)


def _puzzle(choices: dict[str, Any], as_json: bool, seed: int) -> str:
    board = choices["board"]
    position = gridproof.generate_puzzle(board, seed=seed, time_limit=choices["time_limit"])
    labels = {"id": f"{board} puzzle {seed}", "options": {"board": board, "seed": seed}, "status": "ok"}
    return json_line(position, **labels) if as_json else dumps(position)


def _save_positions(
    choices: dict[str, Any], seed: int, wanted: int, split: str | None, folder: str, guard: Guard
) -> None:
    from gridproof.batch.array_files import ArrayFiles
    from gridproof.minesweeper.playing.training import positions_met

    started, stem = monotonic(), f"{seed} {split}" if split else seed  # so the splits share no game either
    deal = partial(gridproof.generate, **choices)
    games = positions_met(lambda game: deal(seed=f"{stem} {game}"), wanted, choices["time_limit"], split)
    first = next(games)  # so that a wrong option replaces no file
    size = first[0].shape[1:]
    kinds = {"boards": ("int8", size), "layouts": ("bool", size), "games": ("int64", ())}
    with ExitStack() as stack:
        files = ArrayFiles(stack, folder, kinds, guard)
        files.start(0)
        stack.enter_context(progress(lambda: files.boards, lambda: wanted, "positions"))
        for arrays in chain([first], games):
            files.append(arrays)
    tell(f"{counted(wanted, 'position')} written to {folder} ({monotonic() - started:,.1f} s)")


def _saved(games: Iterable["Played"], file: IO[bytes], meta: dict[str, Any]) -> Iterator["Played"]:
    """The same games, once their positions are in the file."""
    cut(file)
    for number, game in enumerate(games):
        for guess, position in enumerate(game.positions, start=1):
            file.write(json_line(position, id=f"game {number}, guess {guess}", meta=meta).encode())
        yield game


def _one_game(deal: "Deal", strategy: str, limit: float | None, show: bool) -> Iterator["Played"]:
    from gridproof.minesweeper.playing.selfplay import Played
    from gridproof.render.terminal import game
    from gridproof.render.terminal.screen import Screen

    started, guessed, screen = process_time(), [], Screen(None)
    for number, turn in enumerate(gridproof.play_through(deal, strategy=strategy, time_limit=limit), start=1):
        guessed += [turn.before] * (turn.kind == "guess")
        if show:
            game.show(screen, deal, number, turn, len(guessed))
    yield Played(turn.result == "won", len(guessed), process_time() - started, guessed)


def _summary(score: "Score", choices: dict[str, Any]) -> str:
    low, high = score.interval
    speed = score.games / max(score.cpu_seconds, 1e-9)
    return (
        "{board}, {rule} rule, {strategy} strategy, seed {seed}\n".format_map(choices)
        + f"Won {score.wins:,} of {score.games:,} games: {score.win_rate:.2%} "
        + f"(95% interval {low:.2%} to {high:.2%}).\n"
        + f"{score.guesses / score.games:.2f} guesses a game; {speed:,.1f} games a CPU-second."
    )
