"""A study's folder as a self-contained page, with tables as CSV and LaTeX and plots as SVG and PDF."""

import csv
import io
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from gridproof import OptionError
from gridproof.batch.table import as_cell
from gridproof.render.records import Record
from gridproof.support.files import Guard, is_own
from gridproof_bench.lab import inference, phase, plots, runs, summaries
from gridproof_bench.lab.journal import REPORT, Journal
from gridproof_bench.lab.scores import METRICS, Ranking, faults, rankings
from gridproof_bench.lab.summaries import Summary
from gridproof_bench.machine import Machine

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
       color: #1a1a1a; background: white }
h2 { margin-top: 3rem; border-bottom: 1px solid #ccc }
.wide { overflow-x: auto } table { border-collapse: collapse; margin: 1.5rem 0 }
caption { text-align: left; font-weight: 600; white-space: nowrap }
th, td { padding: .15rem 1.2rem .15rem 0; text-align: left; border-bottom: 1px solid #e4e4e4 }
.number { text-align: right; font-variant-numeric: tabular-nums }
figure { margin: 2rem 0 } img { width: 100% } figcaption, .aside { color: #555; font-size: .9rem }
.fault { border: 2px solid #b00020; padding: 0 1rem }
"""
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "*": "{*}",
}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}
_WIDEST_COLUMN = 45  # characters, past which LaTeX wraps it
_NOT_IN_CSV = "options", "machine", "counterexample", "version", "study", "study_version"
_SECTION_FILE = (
    r"\d+-[a-z0-9-]+-((scores|why|duels|reach|winners)\.(csv|tex)"
    r"|(ratios|cactus|time|size|conflicts|scatter)\.(svg|pdf))"
)
_METHOD = f"""<details><summary>How to read this report</summary>
<p>An unsolved run costs twice the time limit or, where the measure is a count, twice the most that any run
reached. A board's cost is the mean over its repeats. <b>PAR-2</b> is the mean cost of the boards. A
<b>ratio</b> is the geometric mean, over the boards, of one cost divided by another, so above 1 is worse. Low
and High bound a 95% bootstrap interval over the boards. The <b>virtual best</b> takes the cheapest run on
each board.</p>
<p><b>p</b> is from a two-sided sign test on the boards where two costs differ by more than
{inference.TIE - 1:.0%}, with Holm's correction for all the pairs of configurations. One configuration
<b>beats</b> another if it is better on more boards, with p at most {inference.LEVEL}, and its PAR-2 is no
worse. A <b>winner</b> beats all the others.</p></details>"""


def write_report(
    folder: Path, guard: Guard, baseline: str | None = None, metric: str = "wall"
) -> tuple[list[Ranking], list[str]]:
    """Write the page and the files beside it. Returns the rankings and the faults."""
    found = {
        kind: Journal(folder / name).read(kind) if (folder / name).exists() else []
        for kind, name in ((runs.KIND, runs.FILE), (phase.KIND, phase.FILE))
    }
    records, games = found[runs.KIND], found[phase.KIND]
    if not (records or games):
        raise OptionError(f"{folder} has no records; make some with gridproof-bench encodings or phase")
    ranked, wrong = rankings(records, METRICS[metric]), faults(records)
    if records and not ranked and rankings(records):
        raise OptionError(f"no configuration in {folder} reports its {metric}; choose another metric")
    if baseline and not any(score.label == baseline for each in ranked for score in each.scores):
        raise OptionError(f"no configuration is called {baseline!r}")
    writer = _Writer(folder, metric)
    with plots.paper_style():
        parts = list(_opening([*records, *games], wrong))
        for number, ranking in enumerate(ranked, start=1):
            parts += _section(writer, f"{writer.prefix}{number}-{_slug(ranking.name)}", ranking, baseline)
        if games:
            parts += _phase_section(writer, games)
    for name, rows in (("runs", records), ("games", games)):
        if rows:
            writer.records(name, rows)
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    page = f'<!doctype html>\n<html lang="en">{head}<title>gridproof study</title><style>{_STYLE}</style>'
    writer.save("\n".join([page, *parts, "</html>\n"]), guard)
    return ranked, wrong


def page_of(folder: Path, metric: str) -> Path:
    return folder / (REPORT if metric == "wall" else f"report-{metric}.html")


def _opening(records: Sequence[Record], wrong: list[str]) -> Iterator[str]:
    yield "<h1>gridproof study</h1>"
    for machine in dict.fromkeys(str(Machine(**record["machine"])) for record in records):
        yield f'<p class="aside">{escape(machine).replace(chr(10), "<br>")}</p>'
    if wrong:
        items = "".join(f"<li>{escape(fault)}</li>" for fault in wrong)
        yield f'<div class="fault"><h3>Some runs of this study went wrong</h3><ul>{items}</ul></div>'
    elif complete := sum(bool(record.get("answer")) for record in records):
        yield f"<p>All {complete:,} answers agree with one another, or with the answer that was expected.</p>"
    if any(record["study"] == runs.KIND for record in records):
        yield _METHOD


def _section(writer: "_Writer", stem: str, ranking: Ranking, baseline: str | None) -> Iterator[str]:
    yield f"<h2>{escape(ranking.name)}</h2>"
    yield f"<p><b>{escape(summaries.conclusion(ranking))}</b></p>"
    firsts = [score.runs[0] for score in ranking.scores]
    first, *others = ({"job": run.get("job", "prove")} | run["options"] for run in firsts)
    fixed = (f"{key} {value}" for key, value in first.items() if all(each[key] == value for each in others))
    yield f'<p class="aside">In every run: {escape(", ".join(fixed))}.</p>'
    for command in dict.fromkeys(filter(None, (run.get("command") for run in firsts))):
        yield f'<p class="aside">Command: <code>{escape(command)}</code></p>'
    if ranking.left_out:
        yield f"<p>Unfinished: {ranking.left_out:,} runs on boards that others lack are left out.</p>"
    yield writer.table(f"{stem}-scores", summaries.score_table(ranking))
    yield writer.table(f"{stem}-why", summaries.why_table(ranking))
    if len(ranking.scores) > 1:
        against = ranking.called(baseline)
        yield writer.table(f"{stem}-duels", duels := summaries.duel_table(ranking, against))
        caption = f"Each configuration's ratio to {against.label}, with its 95% interval."
        yield writer.figure(f"{stem}-ratios", plots.ratios(duels, ranking, against), caption)
        yield writer.table(f"{stem}-winners", summaries.winner_table(ranking))
        caption = (
            f"Each board, against {against.label}. Above the diagonal is worse; on an edge is not solved."
        )
        yield writer.figure(f"{stem}-scatter", plots.scatter(ranking, against), caption)
    caption = "Each configuration's solved runs, sorted. Lower and further right is better."
    yield writer.figure(f"{stem}-cactus", plots.cactus(ranking), caption)
    yield writer.table(f"{stem}-reach", summaries.reach_table(ranking))
    growths: dict[str, tuple[str, Callable[[Record], float | None]]] = {
        "time": (plots.axis_name(ranking.metric), lambda run: run["cost"]),
        "size": ("Clauses and native constraints", _constraints),
    }
    if ranking.metric.field != "conflicts":
        growths["conflicts"] = "Conflicts", lambda run: run["conflicts"]
    for name, (label, measure) in growths.items():
        caption = (
            f"{label} against board size: the median over the runs, with bars for their range. "
            "A size is left out unless all its boards are solved."
        )
        yield writer.figure(f"{stem}-{name}", plots.growth(ranking, measure, label), caption)


def _constraints(run: Record) -> int:
    return (run["clauses"] or 0) + (run["at_mosts"] or 0)


def _phase_section(writer: "_Writer", games: Sequence[Record]) -> Iterator[str]:
    yield "<h2>Play by proof alone, against the density of mines</h2>"
    if played := [game for game in games if game["status"] == "ok"]:
        yield writer.table("phase", phase.phase_table(played))
        caption = "Means over the games. The bands are the quartiles of the share that SAT finds."
        yield writer.figure("phase", plots.phase(played), caption)
    if len(played) < len(games):
        yield f"<p>{len(games) - len(played):,} games did not finish, and are left out.</p>"


class _Writer:
    """Gives each table and figure files of its own, and returns it as HTML."""

    def __init__(self, folder: Path, metric: str) -> None:
        self.prefix = "" if metric == "wall" else f"{metric}-"
        self._page, self._tables, self._plots = page_of(folder, metric), folder / "tables", folder / "plots"
        self._files: dict[Path, str | bytes] = {}

    def save(self, page: str, guard: Guard) -> None:
        """A page is written first, and so vouches for the files of these names beside it."""
        ours = any(is_own(page_of(self._page.parent, metric), "report") for metric in METRICS)
        guard.check(self._page, ours=is_own(self._page, "report"))
        guard.check(*self._files, ours=ours)
        for folder in self._tables, self._plots:
            folder.mkdir(exist_ok=True)
            for path in folder.iterdir() if ours else ():
                if re.fullmatch(self.prefix + _SECTION_FILE, path.name):  # its comparison may be gone
                    path.unlink()
        for path, content in ({self._page: page} | self._files).items():
            guard.write(path, content, ours)

    def records(self, name: str, records: Sequence[Record]) -> None:
        rows = [record | record["options"] | record["machine"] for record in records]
        columns = list(dict.fromkeys(key for row in rows for key in row if key not in _NOT_IN_CSV))
        self._csv(name, [columns, *([row.get(key) for key in columns] for row in rows)])

    def table(self, name: str, summary: Summary) -> str:
        self._csv(name, [summary.header, *summary.rows])
        self._files[self._tables / f"{name}.tex"] = _latex_table(summary)
        return _html_table(summary)

    def figure(self, name: str, figure: Figure, caption: str) -> str:
        for format, date in ("pdf", "CreationDate"), ("svg", "Date"):
            figure.savefig(drawn := io.BytesIO(), format=format, metadata={date: None})
            self._files[self._plots / f"{name}.{format}"] = drawn.getvalue()
        source, text = f"data:image/svg+xml;base64,{b64encode(drawn.getvalue()).decode()}", escape(caption)
        return f'<figure><img src="{source}" alt="{text}"><figcaption>{text}</figcaption></figure>'

    def _csv(self, name: str, rows: Iterable[Sequence[Any]]) -> None:
        csv.writer(text := io.StringIO()).writerows(map(as_cell, row) for row in rows)
        self._files[self._tables / f"{name}.csv"] = text.getvalue().encode("utf-8-sig")


def _html_table(summary: Summary) -> str:
    kinds, body = [' class="number"' if each else "" for each in summary.numeric], ""
    for number, row in enumerate(summary.texts):
        tag = "td" if number else "th"
        cells = (f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in zip(kinds, row, strict=True))
        body += f"<tr>{''.join(cells)}</tr>"
    return f'<div class="wide"><table><caption>{escape(summary.title)}</caption>{body}</table></div>'


def _latex_table(summary: Summary) -> str:
    header, *lines = (" & ".join(map(_latex, row)) + r" \\" for row in summary.texts)
    widths = (max(map(len, column)) for column in zip(*summary.texts, strict=True))
    columns = "".join(
        "p{6cm}" if width > _WIDEST_COLUMN else "r" if numeric else "l"
        for width, numeric in zip(widths, summary.numeric, strict=True)
    )
    start = rf"% {_latex(summary.title)}. Needs \usepackage{{booktabs}}.", rf"\begin{{tabular}}{{{columns}}}"
    return "\n".join([*start, r"\toprule", header, r"\midrule", *lines, r"\bottomrule", r"\end{tabular}", ""])


def _slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "comparison"


def _latex(text: str) -> str:
    return "".join(_LATEX.get(each, each) if each.isprintable() else " " for each in text)
