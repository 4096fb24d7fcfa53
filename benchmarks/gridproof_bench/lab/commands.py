"""The laboratory's subcommands."""

import importlib.util
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from gridproof import OptionError
from gridproof.cli import options
from gridproof.cli.output import printable, tell
from gridproof.cli.progress import tracked
from gridproof.core.jobs.exporting import EXPORTS, export_options
from gridproof.render.records import Record
from gridproof.support.english import counted
from gridproof.support.files import Guard, Place, is_own
from gridproof.support.workers.runner import Work, Workers
from gridproof_bench.lab import design, forking, runs, sets, study_file, summaries
from gridproof_bench.lab import phase as sweep
from gridproof_bench.lab.configurations import AXES, ENCODING_AXES
from gridproof_bench.lab.instances import ALL_FAMILIES, LARGEST_SIDE
from gridproof_bench.lab.journal import Journal
from gridproof_bench.lab.scores import METRICS, Ranking, faults, grouped, rankings
from gridproof_bench.lab.summaries import Summary, Value
from gridproof_bench.tables import new_table, print_table
from gridproof_encodings import (
    ENCODINGS,
    Formula,
    FormulaTooLarge,
    check_encoding,
    find_encoding,
    propagation,
)

_NO_PLOTS = "plots need matplotlib: pip install 'gridproof[plots]', then gridproof-bench report"
_DENSITIES = ",".join(f"{step / 40:g}" for step in range(2, 17))
_SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)
_SAMPLE = 100, 20  # the size and bound at which `check` counts clauses


def _several(name: str, key: str, kind: Any, help: str, default: str | None = None) -> Callable[[Any], Any]:
    """An option that is repeated, or takes a list with commas."""

    def split(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[Any]:
        items = (item.strip() for text in given for item in text.split(","))
        return [click.types.convert_type(kind).convert(item, parameter, context) for item in items]

    usual = [default] if default else []
    return click.option(name, key, multiple=True, metavar="LIST", callback=split, help=help, default=usual)


def _output(help: str) -> Callable[[Any], Any]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--output", type=folder, required=True, metavar="DIR", help=help)


_running = options.group(
    _output("For the records and the report."), options.resume, options.overwrite, options.workers
)
_boards = options.group(
    _several("--family", "families", str, f"{', '.join(ALL_FAMILIES)}."),
    _several("--size", "sizes", int, "Sides of square boards."),
    click.option("--seeds", type=int, metavar="N", help="Boards for each family and size."),
    _several("--total", "totals", str, "Of generated boards: own, least, greatest, least+N, greatest-N."),
    click.option(
        "--boards", multiple=True, metavar="INPUT", help="Boards or formulas, in place of families."
    ),
)


@click.command()
@click.argument(
    "study", type=click.Path(dir_okay=False, path_type=Path), required=False, metavar="[STUDY.toml]"
)
@click.option("--quick", is_flag=True, help="Small boards and a short limit: about a minute.")
@click.option("--full", is_flag=True, help="The study of the manual: about 35 minutes on two cores.")
@click.option(
    "--add", "added", multiple=True, metavar="ENCODING", help="Also run this wherever encodings are compared."
)
@click.option(
    "--run-commands", is_flag=True, help="Run the programs and Python files that the study file names."
)
@_running
@click.option("--job", type=click.Choice(design.JOBS), help="Prove every cell, or decide one formula.")
@_several("--encoding", "encoding", str, "Of the clues and the total: names, or FILE.py.")
@_several("--clue-encoding", "clue_encoding", str, "Of the clues alone.")
@_several("--total-encoding", "total_encoding", str, "Of the total alone.")
@_several("--total-form", "total_form", str, "plain, residual.")
@_several("--order", "order", str, "Of the total's literals: component, row, shuffled.")
@_several("--solver", "solver", str, "As for gridproof prove, or exact.")
@click.option(
    "--command",
    multiple=True,
    metavar="'NAME=PROGRAM {dimacs}'",
    help="An outside solver, for decide; or with {opb} or {knf}. Repeatable.",
)
@_several("--count", "count", str, "lazy, full.")
@_several("--presolve", "presolve", bool, "on, off.")
@_several("--counter", "counter", bool, "on, off.")
@_several("--backend", "backend", str, "sat, csp.")
@_boards
@click.option("--repeats", type=int, metavar="N", help="Runs on each board; all but the first are shuffled.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For each run.")
@click.option("--memory-limit", type=float, metavar="MB", help="For each run.")
def encodings(
    study: Path | None, quick: bool, full: bool, run_commands: bool, output: Path, **choices: Any
) -> None:
    """Compare encodings, orders and solvers, and write a report.

    The options from --encoding to --backend take lists, and every pairing of them is run. Without those
    or a study file, this is the quick study. Exits with 1 if an answer is wrong, verdicts disagree, a run
    crashes or none is solved.
    """
    resume, overwrite, added = map(choices.pop, ("resume", "overwrite", "added"))
    workers = options.chosen_workers(choices)
    given, saved = _given(choices), output / study_file.FILE
    axes = given.keys() & set(AXES)
    if bool(study) + quick + full > 1 or (axes and (study or full)):
        raise OptionError(
            "give one of a study file, --full, --quick, or lists of options (alone or with --quick)"
        )
    if resume and not (study or quick or full) and is_own(saved, "study"):
        table = _consented(saved, run_commands, given)
    elif study:
        table = _consented(study, run_commands)
    else:
        table = study_file.read_study(Path(__file__).with_name("full.toml" if full else "quick.toml"))
        if axes:
            table = {key: value for key, value in table.items() if quick and key != "comparison"}
            table["name"] = "Comparison"
    comparisons = design.design(table, given, added)
    inputs: list[Place] = [*([study] if study else []), *study_file.code_in(table), *added]
    guard = options.guard(overwrite, *inputs, *(path for each in comparisons for path in each.boards.sources))
    journal = Journal(output / runs.FILE, resume, guard)
    if resume and is_own(journal.path, "records"):
        comparisons = design.as_stored(comparisons, journal.read(runs.KIND))
    for comparison in comparisons:
        for refusal in comparison.refused:
            tell(f"Left out of {comparison.name}: {refusal}")
    save = study_file.saver(output, comparisons, guard)
    if not (tasks := list(runs.runs_of(comparisons, tell))):
        raise OptionError("no board is left, so there is nothing to run")
    with closing(forking.PARENTS):
        _fill(journal, tasks, forking.WORK, workers, "runs", save)
    records = journal.read(runs.KIND)
    _print_findings(rankings(records), None)
    _report_if_possible(output, guard)
    _fail_on([*faults(records), *_saved_counterexamples(records, output, guard)])


@click.command()
@_boards
@_several("--to", "formats", click.Choice(EXPORTS), f"{', '.join(EXPORTS)}.", "dimacs")
@click.option("--encoding", metavar="NAME", help="Of the clues and the total, in DIMACS.")
@click.option("--clue-encoding", metavar="NAME", help="Of the clues alone.  [default: direct]")
@click.option("--total-encoding", metavar="NAME", help="Of the total alone.")
@click.option("--total-form", metavar="NAME", help="plain or residual.  [default: plain]")
@click.option("--order", metavar="NAME", help="Of the total's literals: component, row, shuffled.")
@_output("For the formulas and manifest.jsonl.")
@options.overwrite
def instances(formats: list[str], output: Path, overwrite: bool, **choices: Any) -> None:
    """Write a benchmark set: formulas, and a manifest with their answers."""
    named = {key: choices.pop(key) for key in ENCODING_AXES}
    shaping = {key: choices.pop(key) for key in ("order", "total_form")}
    chosen = {
        to: export_options(to, **shaping, **(named if to == "dimacs" or "dimacs" not in formats else {}))
        for to in formats
    }
    boards = design.boards_of(_given(choices), "decide")
    guard = options.guard(overwrite, *boards.sources)
    answers = sets.write_set(output, boards.asked(tell), chosen, guard)
    tell(f"Wrote {counted(len(answers), 'formula')} to {output}; unsatisfiable: {answers.count('unsat'):,}.")


@click.command()
@_running
@_several("--size", "sizes", click.IntRange(4, LARGEST_SIDE), "Sides of square boards.", "10,20,40,80")
@_several("--density", "densities", _SHARE, "Shares of mined cells.", _DENSITIES)
@click.option("--games", type=click.IntRange(1), default=40, help="For each size and density.")
def phase(output: Path, sizes: list[int], densities: list[float], games: int, **choices: Any) -> None:
    """Sweep the density of mines, playing by proof alone, and write a report."""
    journal = Journal(output / sweep.FILE, choices["resume"], options.guard(choices["overwrite"]))
    tasks = [
        sweep.SweptGame(size, share, seed) for seed, size, share in product(range(games), sizes, densities)
    ]
    _fill(journal, list(dict.fromkeys(tasks)), sweep.WORK, options.chosen_workers(choices), "games")
    records = journal.read(sweep.KIND)
    _print(sweep.phase_table([game for game in records if game["status"] == "ok"]), "Phase")
    _report_if_possible(output, journal.guard)
    if failed := [game for game in records if game["status"] != "ok"]:
        raise click.ClickException(f"{len(failed):,} games failed; {failed[0]['id']}: {failed[0]['message']}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR")
@click.option(
    "--baseline", metavar="CONFIGURATION", help="What the others are compared with.  [default: the best]"
)
@click.option(
    "--metric", type=click.Choice(list(METRICS)), default="wall", help="What the runs are compared on."
)
@click.option("--overwrite", is_flag=True, help="Replace files of those names that gridproof did not write.")
def report(folder: Path, baseline: str | None, metric: str, overwrite: bool) -> None:
    """Write DIR/report.html or report-METRIC.html, with tables as CSV and LaTeX and plots as SVG and PDF."""
    if not importlib.util.find_spec("matplotlib"):
        raise click.ClickException(_NO_PLOTS)
    ranked, wrong = _write_report(folder, Guard(overwrite), baseline, metric)
    _print_findings(ranked, baseline)
    _fail_on(wrong)


@click.command()
@click.argument("names", metavar="[ENCODING]...", nargs=-1)
def check(names: tuple[str, ...]) -> None:
    """Check encodings exhaustively, and measure how they propagate. Without names, the built-in ones."""
    rows: list[list[Value]] = []
    size, bound = _SAMPLE
    for name in names or ENCODINGS:
        encoding = find_encoding(name)
        row: list[Value] = [name, check_encoding(encoding), propagation(encoding)]
        for add in encoding.at_most, encoding.exactly:
            try:
                add(formula := Formula(size), range(1, size + 1), bound)
                row += len(formula.clauses), formula.variables - size
            except FormulaTooLarge:
                row += "too many", None
        rows.append(row)
    sizes = ["At most: clauses", "auxiliaries", "Exactly: clauses", "auxiliaries"]
    header = ["Encoding", "Cases right", "Propagation", *sizes]
    _print(Summary(f"Sizes are for {bound} of {size} literals", header, rows), "Encodings")


def _given(choices: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as keys of a study. Own boards take the place of its families."""
    given = {key: value for key, value in choices.items() if value not in (None, [], ())}
    return ({"families": []} if "boards" in given else {}) | given


def _consented(path: Path, consent: bool, given: Collection[str] = ()) -> dict[str, Any]:
    """A study file may come from anyone. The code that it names is shown, and runs only with consent."""
    study = study_file.read_study(path, without=given)
    if code := dict.fromkeys(study_file.code_in(study)):
        for line in (f"{path} runs this code on your machine:", *(f"  {each}" for each in code)):
            tell(line)
        if not (consent or (sys.stdin.isatty() and click.confirm("Run it?", err=True))):
            raise OptionError("nothing was run. If you trust that code, add --run-commands")
    return study


def _saved_counterexamples(records: Sequence[Record], folder: Path, guard: Guard) -> Iterator[str]:
    """The smallest for each configuration."""
    wrong = (run for run in records if run.get("counterexample"))
    for label, found in grouped(wrong, lambda run: run["configuration"]).items():
        run = min(found, key=lambda run: len(run["counterexample"]))
        if not (path := folder / f"counterexample-{run['digest']}.opb").exists():
            guard.write(path, run["counterexample"])
        yield f"A counter-example for [{label}] is in {path}"


def _fill(
    journal: Journal,
    tasks: Sequence[Any],
    work: Work[Any, Record],
    workers: Workers,
    unit: str,
    starting: Callable[[], object] = lambda: None,
) -> None:
    """With a bar on a terminal, and otherwise a line for each tenth."""
    total, records = len(tasks), journal.fill(tasks, work, workers, starting)
    with closing(records), closing(tracked(records, total, unit)) as arriving:
        for done, _ in enumerate(arriving, start=1):
            if not sys.stderr.isatty() and 10 * done // total > 10 * (done - 1) // total:
                tell(f"{done:,} of {total:,} {unit}")


def _print_findings(ranked: list[Ranking], baseline: str | None) -> None:
    for ranking in ranked:
        _print(summaries.score_table(ranking), ranking.name)
        _print(summaries.why_table(ranking), ranking.name)
        if len(ranking.scores) > 1:
            _print(summaries.duel_table(ranking, ranking.called(baseline)), ranking.name)
        click.echo(f"{printable(summaries.conclusion(ranking))}\n")


def _print(summary: Summary, name: str) -> None:
    table = new_table(*summary.header, numbers=(), last=())
    for column, numeric in zip(table.columns, summary.numeric, strict=True):
        column.justify = "right" if numeric else "left"
    for row in summary.texts[1:]:
        table.add_row(*(Text(printable(text)) for text in row))
    click.secho(printable(f"{name}. {summary.title}."), bold=True)
    print_table(table)


def _report_if_possible(folder: Path, guard: Guard) -> None:
    if importlib.util.find_spec("matplotlib"):
        _write_report(folder, guard, None, "wall")
    else:
        tell(f"The records are in {folder}; {_NO_PLOTS}")


def _write_report(
    folder: Path, guard: Guard, baseline: str | None, metric: str
) -> tuple[list[Ranking], list[str]]:
    from gridproof_bench.lab.report import page_of, write_report  # matplotlib is optional, and slow to import

    findings = write_report(folder, guard, baseline, metric)
    tell(f"Wrote {page_of(folder, metric)}")
    return findings


def _fail_on(wrong: list[str]) -> None:
    for fault in wrong:
        tell(fault)
    if wrong:
        click.get_current_context().exit(1)


LAB_COMMANDS = [encodings, instances, phase, report, check]
