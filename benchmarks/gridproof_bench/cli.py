"""The `gridproof-bench` command. It chooses what to run and formats the results."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

import click
from rich.console import Console

from gridproof import OptionError, Unfinished, __version__
from gridproof.cli import options
from gridproof.cli.progress import progress
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.players import player_for
from gridproof.minesweeper.playing.selfplay import Series
from gridproof.minesweeper.playing.terms import RULES
from gridproof.support.arguments import spelled
from gridproof.support.workers.runner import Workers
from gridproof_bench.arrays import array_figures
from gridproof_bench.batches import batch_figures
from gridproof_bench.cases import Case, cases
from gridproof_bench.contests import Contest, contests
from gridproof_bench.estimates import Accuracy, estimate_cases, run_accuracy
from gridproof_bench.figures import Figure
from gridproof_bench.lab.commands import LAB_COMMANDS
from gridproof_bench.lab.instances import LARGEST_SIDE
from gridproof_bench.limit import LIMIT_MS, CaseResult, run_case
from gridproof_bench.machine import this_machine
from gridproof_bench.measure import Failed
from gridproof_bench.page import page_figures
from gridproof_bench.peers import Standing, run_contest
from gridproof_bench.reasons import reason_figures
from gridproof_bench.tables import print_estimates, print_figures, print_limit, print_peers, print_win_rates
from gridproof_bench.winrates import INGREDIENTS, WinRate, board_figures, win_rates

Record = TypeVar("Record", CaseResult, Standing, Accuracy, Figure, WinRate)
Step = TypeVar("Step", Case, Contest)

_INTERRUPTED = 130
_HOUR_MS = 3_600_000

_seed = click.option("--seed", default=0, help="The same seed gives the same boards.")
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line, not a table.")
_positions = click.option(
    "--positions", type=click.IntRange(1), default=1000, help="How many expert positions to time."
)
_size = click.option(
    "--size", type=click.IntRange(2, LARGEST_SIDE), default=200, help="The side of the square boards."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with spelled("command"):
                return super().invoke(ctx)
        except KeyboardInterrupt:  # which click would turn into status 1
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except OptionError as error:
            raise click.UsageError(str(error)) from None
        except (Failed, OSError, Unfinished) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=LAB_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="gridproof-bench")
def main() -> None:
    """Time gridproof on seeded boards, and check its answers."""


@main.command()
@_seed
@_size
@click.option(
    "--limit-ms", type=click.IntRange(0, _HOUR_MS), default=LIMIT_MS, help="The time for one board."
)
@click.option("--only", metavar="TEXT", multiple=True, help="Run the cases named with this text. Repeatable.")
@_json
def limit(seed: int, size: int, limit_ms: int, only: tuple[str, ...], as_json: bool) -> None:
    """Time each job against the limit.

    Exits with 1 on a miss, a wrong answer or an error.
    """
    chosen = [case for case in cases(size) if not only or any(text in case.name for text in only)]
    if not chosen:
        names = "".join(f"\n  {case.name}" for case in cases(size))
        raise click.BadParameter(f"no case matches; the cases are:{names}", param_hint="--only")
    results = (run_case(case, seed, limit_ms) for case in _announced(chosen))
    _report(results, print_limit, as_json, seed=seed)


@main.command()
@_seed
@_size
@_positions
@click.option("--rounds", type=click.IntRange(1), default=3, help="How often to time each; the best counts.")
@_json
def peers(seed: int, size: int, positions: int, rounds: int, as_json: bool) -> None:
    """Time each job beside other programs.

    Exits with 1 if answers differ or gridproof fails.
    """
    chosen = _announced(contests(seed, positions, size))
    standings = (standing for contest in chosen for standing in run_contest(contest, rounds))
    _report(standings, print_peers, as_json, seed=seed, size=size, rounds=rounds)


@main.command()
@_seed
@_size
@_json
def estimates(seed: int, size: int, as_json: bool) -> None:
    """Compare estimated probabilities with exact ones.

    Exits with 1 on a miss.
    """
    chosen = _announced(estimate_cases(size))
    _report((run_accuracy(case, seed) for case in chosen), print_estimates, as_json, seed=seed)


@main.command()
@_seed
@_size
@_positions
@_json
def explain(seed: int, size: int, positions: int, as_json: bool) -> None:
    """Time explanations and certificates.

    Exits with 1 on a miss, or if one falls short.
    """
    _report(reason_figures(seed, size, positions), print_figures, as_json, seed=seed, size=size)


@main.command()
@_seed
@_size
@click.option("--boards", type=click.IntRange(1), default=100_000, help="How many to put in the batch.")
@_json
def batch(seed: int, size: int, boards: int, as_json: bool) -> None:
    """Time a long batch, workers, a large board and the start of the command.

    Exits with 1 on a miss.
    """
    _report(batch_figures(seed, size, boards), print_figures, as_json, seed=seed, size=size)


@main.command()
@_seed
@_positions
@click.option("--boards", type=click.IntRange(1), default=1_000_000, help="How many to put in the file.")
@_json
def arrays(seed: int, positions: int, boards: int, as_json: bool) -> None:
    """Time the labelling of arrays, and the making of training data.

    Exits with 1 on a miss or a wrong answer.
    """
    _report(array_figures(seed, positions, boards), print_figures, as_json, seed=seed)


@main.command()
@_seed
@click.option("--steps", type=click.IntRange(1), default=300, help="For each vector of games.")
@_json
def learning(seed: int, steps: int, as_json: bool) -> None:
    """Time the environment beside label and POPGym's, and the making of tasks.

    Exits with 1 on a miss.
    """
    from gridproof_bench.learning import learning_figures

    _report(learning_figures(seed, steps), print_figures, as_json, seed=seed)


@main.command()
@_seed
@click.option("--board", default="expert", metavar="SIZE", help="WIDTHxHEIGHTxMINES, or a preset.")
@click.option("--rule", type=click.Choice(RULES), default="classic")
@click.option("--games", type=click.IntRange(1), default=2000, help="For each strategy.")
@click.option("--strategy", "names", multiple=True, metavar="NAME", help="Compare these instead. Repeatable.")
@options.workers
@_json
def winrate(
    seed: int, board: str, rule: str, games: int, names: tuple[str, ...], as_json: bool, **workers: Any
) -> None:
    """Compare strategies on the same deals: by default, one more ingredient at a time."""
    for name in names:
        player_for(name)
    strategies, done = {name: name for name in names} or INGREDIENTS, [0]
    series = Series(Size.parse(board), rule, seed)

    def tick() -> None:
        done[0] += 1

    rates = win_rates(series, strategies, games, Workers(**workers), tick)
    with progress(lambda: done[0], lambda: games * len(strategies), "games"):
        _report(rates, print_win_rates, as_json, seed=seed, board=str(series.size), rule=rule)


@main.command()
@_seed
@_size
@click.option("--boards", type=click.IntRange(1), default=200, help="How many expert boards to make.")
@click.option("--mines", type=click.IntRange(1, 5), default=4, help="Search 5x5 with up to this many.")
@_json
def boards(seed: int, size: int, boards: int, mines: int, as_json: bool) -> None:
    """Time no-guess boards, and the exhaustive search of 5x5.

    Exits with 1 on a miss.
    """
    _report(board_figures(seed, size, boards, mines), print_figures, as_json, seed=seed, size=size)


@main.command()
@_seed
@click.option("--size", type=click.IntRange(20, 500), default=200, help="The side of the large boards.")
@click.option("--edits", type=click.IntRange(1), default=100, help="How many expert positions to edit.")
@_json
def page(seed: int, size: int, edits: int, as_json: bool) -> None:
    """Time edits, zoom and pan on the web page, in headless Chromium.

    Exits with 1 on a miss or a wrong answer.
    """
    _report(page_figures(seed, size, edits), print_figures, as_json, seed=seed, size=size)


@main.command()
@_seed
@click.option("--pictures", type=click.IntRange(1), default=100, help="How many pictures to draw and read.")
@_json
def screenshots(seed: int, pictures: int, as_json: bool) -> None:
    """Read screenshots of games in random skins: clean, cropped, covered, labelled and drawn on.

    Exits with 1 on a miss or a false verdict.
    """
    from gridproof_bench.screenshots.figures import screenshot_figures  # SciPy is slow to import

    _report(screenshot_figures(seed, pictures), print_figures, as_json, seed=seed)


def _announced(steps: Sequence[Step]) -> Iterator[Step]:
    """Show progress on a terminal, in plain lines: a spinner's thread would compete with what is timed."""
    for number, step in enumerate(steps, start=1):
        if sys.stderr.isatty():
            click.echo(f"[{number}/{len(steps)}] {step.name}", err=True)
        yield step


def _report(
    arriving: Iterable[Record],
    print_table: Callable[[Console, Sequence[Record]], None],
    as_json: bool,
    **settings: int | str,
) -> None:
    """Print the records, in JSON as each arrives or else as a table at the end, and exit."""
    machine = this_machine()
    records: list[Record] = []
    for record in arriving:
        records.append(record)
        if as_json:
            click.echo(json.dumps({"version": 1, **asdict(record), **settings, "machine": asdict(machine)}))
    if not as_json:
        console = Console(highlight=False)
        console.out(machine, ", ".join(f"{name} {value}" for name, value in settings.items()), sep="\n")
        print_table(console, records)
    click.get_current_context().exit(0 if all(record.passed for record in records) else 1)
