"""The `gridproof-bench` command. It chooses what to run and formats the results."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

import click

from gridproof import OptionError, Unfinished, __version__
from gridproof.cli import options
from gridproof.minesweeper.playing.deals import Size
from gridproof.minesweeper.playing.terms import RULES
from gridproof.support.arguments import spelled
from gridproof_bench.arrays import array_figures
from gridproof_bench.batches import batch_figures
from gridproof_bench.cases import Case, cases
from gridproof_bench.certificates import certificate_figures
from gridproof_bench.contests import Contest, contests
from gridproof_bench.estimates import Accuracy, estimate_cases, run_accuracy
from gridproof_bench.figures import Figure
from gridproof_bench.lab.commands import LAB_COMMANDS
from gridproof_bench.lab.instances import LARGEST_SIDE
from gridproof_bench.limit import LIMIT_MS, CaseResult, run_case
from gridproof_bench.machine import this_machine
from gridproof_bench.measure import Failed
from gridproof_bench.page import page_figures
from gridproof_bench.peers import Standing, overall, run_contest
from gridproof_bench.reasons import reason_figures
from gridproof_bench.stalls import stall_figures
from gridproof_bench.tables import print_estimates, print_figures, print_limit, print_peers, print_win_rates
from gridproof_bench.winrates import board_figures, win_rates
from gridproof_encodings import FaultyEncoding, FormulaTooLarge, UnknownEncoding

Step = TypeVar("Step", Case, Contest)
_Records = Callable[..., Iterable[Any]]

_INTERRUPTED = 130
_HOUR_MS = 3_600_000
_SETTINGS = "seed", "size", "rounds", "board", "rule"  # the options that are printed with the results
_FAILS = "Exits with 1 on a missed target, a wrong answer or an error."


def _count(name: str, default: int, help: str, least: int = 1, most: int | None = None) -> Any:
    return click.option(name, type=click.IntRange(least, most), default=default, help=help)


def _full_size(board: str) -> str:
    return str(Size.parse(board))


_seed = options.seed("The same seed gives the same boards.")
_json = options.as_json("Print one JSON object a line, not a table.")
_size = _count("--size", 200, "The side of the square boards.", least=2, most=LARGEST_SIDE)
_positions = _count("--positions", 1000, "How many expert positions to time.")
_limit_ms = _count("--limit-ms", LIMIT_MS, "The time for one board.", least=0, most=_HOUR_MS)
_only = click.option("--only", metavar="TEXT", multiple=True, help="Run cases named with this. Repeatable.")
_rounds = _count("--rounds", 3, "How often to time each; the best counts.")
_formulas = click.option(
    "--formulas", multiple=True, metavar="PATH", help="Only these backbones. Repeatable."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with spelled("command"):
                return super().invoke(ctx)
        except KeyboardInterrupt:  # which click would turn into status 1
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except (OptionError, UnknownEncoding) as error:
            raise click.UsageError(str(error)) from None
        except (Failed, FaultyEncoding, FormulaTooLarge, OSError, Unfinished) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=LAB_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="gridproof-bench")
def main() -> None:
    """Time gridproof on seeded boards, and check its answers."""


def _benchmark(name: str, run: _Records, *own: Any, table: Callable[[Any], None] = print_figures) -> None:
    """Make a command of a function that takes the seed and its `own` options, and gives records.

    They are printed in JSON as each arrives, or else as a table at the end. Its docstring is the help.
    """

    @main.command(name, help=run.__doc__, epilog=_FAILS)
    @options.group(_seed, *own, _json)
    def command(as_json: bool, **choices: Any) -> None:
        settings, machine = {key: choices[key] for key in _SETTINGS if key in choices}, this_machine()
        records = []
        for record in run(**choices):
            records.append(record)
            if as_json:
                fields = {"version": 1, **settings, **asdict(record), "machine": asdict(machine)}
                click.echo(json.dumps(fields))
        if not as_json:
            print(machine, ", ".join(f"{key} {value}" for key, value in settings.items()), sep="\n")
            table(records)
        click.get_current_context().exit(0 if all(record.passed for record in records) else 1)


def _limit(seed: int, size: int, limit_ms: int, only: tuple[str, ...]) -> Iterator[CaseResult]:
    """Time each job against the limit."""
    chosen = [case for case in cases(size) if not only or any(text in case.name for text in only)]
    if not chosen:
        names = "".join(f"\n  {case.name}" for case in cases(size))
        raise click.BadParameter(f"no case matches; the cases are:{names}", param_hint="--only")
    return (run_case(case, seed, limit_ms) for case in _announced(chosen))


def _peers(seed: int, size: int, positions: int, rounds: int, formulas: Sequence[str]) -> Iterator[Standing]:
    """Time each job beside other programs, and compare the answers."""
    standings = []
    for contest in _announced(contests(seed, positions, size, formulas)):
        standings += (new := list(run_contest(contest, rounds)))
        yield from new
    yield from overall(standings, "backbone")


def _estimates(seed: int, size: int) -> Iterator[Accuracy]:
    """Compare estimated probabilities with exact ones."""
    return (run_accuracy(case, seed) for case in _announced(estimate_cases(size)))


def _learning(seed: int, steps: int) -> Iterator[Figure]:
    """Time the environment beside label and POPGym's, and the making of tasks."""
    from gridproof_bench.learning import learning_figures  # Gymnasium is slow to import

    return learning_figures(seed, steps)


def _screenshots(seed: int, pictures: int) -> Iterator[Figure]:
    """Read screenshots of games in random skins: clean, cropped, covered, labelled and drawn on."""
    from gridproof_bench.screenshots.figures import screenshot_figures  # SciPy is slow to import

    return screenshot_figures(seed, pictures)


def _announced(steps: Sequence[Step]) -> Iterator[Step]:
    """Show progress on a terminal, in plain lines: a spinner's thread would compete with what is timed."""
    for number, step in enumerate(steps, start=1):
        if sys.stderr.isatty():
            click.echo(f"[{number}/{len(steps)}] {step.name}", err=True)
        yield step


_benchmark("limit", _limit, _size, _limit_ms, _only, table=print_limit)
_benchmark("peers", _peers, _size, _positions, _rounds, _formulas, table=print_peers)
_benchmark("estimates", _estimates, _size, table=print_estimates)
_benchmark("explain", reason_figures, _size, _positions)
_benchmark("certificates", certificate_figures, _size, _positions)
_benchmark("batch", batch_figures, _size, _count("--boards", 100_000, "How many to put in the batch."))
_benchmark("arrays", array_figures, _positions, _count("--boards", 1_000_000, "How many to put in the file."))
_benchmark("learning", _learning, _count("--steps", 300, "For each vector of games."))
_benchmark("screenshots", _screenshots, _count("--pictures", 100, "How many pictures to draw and read."))
_benchmark(
    "stalls",
    stall_figures,
    _count("--size", 24, "The side of the largest board.", least=6, most=100),
    _count("--cases", 280, "How many to draw."),
)
_benchmark(
    "winrate",
    win_rates,
    click.option("--board", type=_full_size, default="expert", metavar="SIZE", help="Such as 30x16x99."),
    click.option("--rule", type=click.Choice(RULES), default="classic"),
    _count("--games", 2000, "For each strategy."),
    click.option("--strategy", multiple=True, metavar="NAME", help="Compare these instead. Repeatable."),
    options.workers,
    table=print_win_rates,
)
_benchmark(
    "boards",
    board_figures,
    _size,
    _count("--boards", 200, "How many expert boards to make."),
    _count("--mines", 4, "Search 5x5 with up to this many.", most=5),
)
_benchmark(
    "page",
    page_figures,
    _count("--size", 200, "The side of the large boards.", least=20, most=500),
    _count("--edits", 100, "How many expert positions to edit."),
)
