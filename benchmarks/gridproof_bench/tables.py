"""Results as tables for people. Every grade is a word, so colour adds nothing that is needed."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from gridproof_bench.estimates import TARGETS, Accuracy
from gridproof_bench.figures import Figure
from gridproof_bench.limit import CaseResult
from gridproof_bench.peers import Standing
from gridproof_bench.winrates import WinRate


def print_limit(results: Sequence[CaseResult]) -> None:
    """The table of `limit`, the reason for each grade but "ok", and a summary."""
    table = new_table("Job", "Board", numbers=("Side", "ms", "MB", "Settled", "Checked"))
    notes = []
    for result in results:
        settled = checked = "-"
        if result.cells is not None:
            settled = f"{result.cells - result.unresolved:,}" if result.unresolved else "all"
        if result.checked is not None:
            checked = "all" if result.checked == result.cells else f"{result.checked:,}"
        figures = str(result.size), number(result.wall_ms, 1), number(result.peak_mb, 0), settled, checked
        table.add_row(result.job, result.board, *figures, _outcome(result.grade, result.passed))
        name = f"{result.job}: {result.board}"
        if result.message:
            notes.append(f"{name}: {result.message}")
        if result.checked != result.cells:
            notes.append(f"{name}: the reference covers {checked} of {result.cells:,} cells")
    right = sum(result.grade == "ok" for result in results)
    limits = " or ".join(f"{limit:,.0f}" for limit in sorted({result.limit_ms for result in results}))
    notes.append(f"{right} of {len(results)} right, within {limits} ms and their memory limit.")
    print_table(table, *notes)


def print_peers(standings: Sequence[Standing]) -> None:
    """The table of `peers`, and why any contender has no figures or differs."""
    table = new_table("Job", "Board", "Contender", numbers=("Mean ms", "Median", "Ratio", "Agrees"))
    for standing in standings:
        if standing.contender == standing.baseline:
            table.add_section()
        times = number(standing.mean_ms, 3), number(standing.median_ms, 3), number(standing.ratio, 2)
        agreed = "-" if standing.agreed is None else f"{standing.agreed}/{standing.inputs}"
        outcome = _outcome(standing.status, standing.passed)
        table.add_row(standing.job, standing.board, standing.contender, *times, agreed, outcome)
    notes = [*dict.fromkeys(f"{each.contender}: {each.message}" for each in standings if each.message)]
    print_table(table, *notes, "A ratio is the mean over that of its group's first row: above 1 is slower.")


def print_estimates(accuracies: Sequence[Accuracy]) -> None:
    """The table of `estimates`, with the targets as its last row."""
    columns = {
        "mean_error": ("Mean error", 4),
        "error_99": ("99% within", 4),
        "worst_error": ("Worst", 4),
        "covered": ("Covered", 3),
        "mean_margin": ("Margin", 4),
        "sum_error": ("Sum off by", 2),
        "wall_ms": ("ms", 0),
    }
    table = new_table("Board", numbers=("Side", "Cells", *(header for header, _ in columns.values())))
    for each in accuracies:
        figures = (number(getattr(each, field), places) for field, (_, places) in columns.items())
        grade = _outcome("ok" if each.passed else "miss", each.passed)
        table.add_row(each.board, str(each.size), f"{each.cells:,}", *figures, grade)
    table.add_section()
    targets = {field: f"{bound}\n{target:,g}" for field, (bound, target) in TARGETS.items()}
    table.add_row("Target", "", "", *(targets.get(field, "") for field in columns))
    notes = [f"{each.board}: {each.message}" for each in accuracies if each.message]
    print_table(table, *notes, "Errors and margins are over the undecided cells next to a clue.")


def print_figures(figures: Sequence[Figure]) -> None:
    table = new_table("What", numbers=("Measured",), last=("Unit", "Target", "Result"))
    for each in figures:
        graded = each.target is not None
        target = f"{each.bound} {each.target:,g}" if graded else ""
        grade = _outcome("ok" if each.passed else "miss", each.passed) if graded else ""
        table.add_row(each.name, number(each.value, 2 if each.value < 100 else 0), each.unit, target, grade)
    print_table(table)


def print_win_rates(rates: Sequence[WinRate]) -> None:
    table = new_table("Strategy", numbers=("Won", "95% interval", "Gain", "Games/CPU-s"), last=())
    for each in rates:
        gain = "" if each.gain is None else f"{100 * each.gain:+.2f} +- {100 * (each.margin or 0):.2f}"
        interval = "{:.2%} to {:.2%}".format(*each.interval)
        speed = number(each.games / max(each.cpu_seconds, 1e-9), 0)
        table.add_row(Text(each.strategy), f"{each.wins / each.games:.2%}", interval, gain, speed)
    note = f"{rates[0].games:,} games each. A gain is in points over the row above, with its 95% margin."
    print_table(table, note)


def new_table(*labels: str, numbers: Sequence[str], last: Sequence[str] = ("Result",)) -> Table:
    figures = (Column(header, justify="right") for header in numbers)
    return Table(*labels, *figures, *last, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def print_table(table: Table, *notes: str) -> None:
    """At its natural width, however narrow the terminal: a figure must not be cut short."""
    console = Console(highlight=False)
    table.width = console.measure(table, options=console.options.update_width(1000)).maximum
    console.print(table, crop=False)
    console.out(*notes, sep="\n")


def number(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:,.{places}f}"


def _outcome(word: str, passed: bool) -> Text:
    return Text(word, style="green" if word == "ok" else "yellow" if passed else "bold red")
