"""The figures. Each configuration keeps one colour and one marker, so that none depends on colour alone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from statistics import median, quantiles
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator

from gridproof.render.records import Record
from gridproof_bench.lab.phase import by_size, means, share
from gridproof_bench.lab.runs import SOLVED
from gridproof_bench.lab.scores import Metric, Ranking, Scorecard, cells, grouped
from gridproof_bench.lab.summaries import Summary

_WIDTH = 7.2  # inches: the text of a paper
_STEPS = [(1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9), (1, 2, 5), (1,)]  # ticks in a decade, as the range grows
_MARKERS = "os^Dv<>PXph*"
_COLOURS = [*range(0, 20, 2), *range(1, 20, 2)]  # of tab20: the dark ones first


@contextmanager
def paper_style() -> Iterator[None]:
    """Figures are made and saved within this. The same records then give the same files."""
    settings: Any = {
        "font.size": 8,
        "text.parse_math": False,  # labels are users' text
        "axes.grid": True,
        "grid.alpha": 0.25,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 1.1,
        "lines.markersize": 3.5,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "gridproof",
    }
    with matplotlib.rc_context(settings):
        yield


def axis_name(metric: Metric) -> str:
    name = metric.name[0].upper() + metric.name[1:]
    return f"{name} (s)" if metric.unit == "s" else name


def ratios(duels: Summary, ranking: Ranking, baseline: Scorecard) -> Figure:
    """The ratios of the table, each with its interval."""
    figure, (axes,) = _panels(1, 1, 0.8 + 0.2 * len(duels.rows))
    styles = _styles(ranking)
    rows: list[Any] = duels.rows
    for place, (label, ratio, low, high, *_) in enumerate(rows):
        axes.plot(ratio, place, **styles[label])
        axes.hlines(place, low or ratio, high or ratio, styles[label]["color"])
    axes.axvline(1, color="grey", linewidth=0.7)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlabel(f"Ratio of {ranking.metric.name} to that of {baseline.label}")
    _logarithmic(axes, "x")
    return figure


def cactus(ranking: Ranking) -> Figure:
    figure, (axes,) = _panels(1, 1, 3.6)
    styles = _styles(ranking) | {ranking.best.label: {"color": "black", "linestyle": ":"}}
    for score in (*ranking.scores, ranking.best):
        costs = sorted(max(run["cost"], ranking.metric.least) for run in score.solved)
        axes.plot(range(1, len(costs) + 1), costs, markevery=max(1, len(costs) // 12), **styles[score.label])
    axes.set(xlabel=f"Runs solved, of {len(ranking.best.runs):,}", ylabel=axis_name(ranking.metric))
    axes.set_xlim(0, len(ranking.best.runs) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    limit, name = ranking.penalty / 2, "time limit" if ranking.metric.unit == "s" else "most reached"
    axes.axhline(limit, color="grey", linewidth=0.7, linestyle="--")
    axes.annotate(name, (0.01, limit), (0, 2), ("axes fraction", "data"), "offset points", color="grey")
    _logarithmic(axes, "y")
    _legend(figure, styles, "outside right upper")
    return figure


def scatter(ranking: Ranking, baseline: Scorecard) -> Figure:
    """Each configuration against the baseline. A board that is not solved sits on the edge."""
    others = [score for score in ranking.scores if score is not baseline]
    columns = 2 if len(others) == 4 else min(len(others), 3)
    figure, panels = _panels(len(others), columns, min(_WIDTH / columns, 3.0))
    edge, floor, unit = ranking.penalty, ranking.metric.least, ranking.metric.unit
    least = max(floor, min((run["cost"] for run in ranking.best.solved), default=edge / 100)) / 2
    families = ranking.parts(lambda run: run["family"])
    styles = {family: _style(at, linestyle="none") for at, family in enumerate(ranking.families)}
    for axes, score in zip(panels, others, strict=True):
        for family, style in styles.items():
            xs, ys = (families[family].called(each.label).costs for each in (baseline, score))
            axes.plot(np.maximum(xs, floor), np.maximum(ys, floor), alpha=0.7, clip_on=False, **style)
        axes.plot([least, edge], [least, edge], color="grey", linewidth=0.7)
        _logarithmic(axes, "xy", ticks=3 if columns > 2 else 9)
        axes.set(xlim=(least, edge), ylim=(least, edge), ylabel=f"{score.label} ({unit})", aspect="equal")
    figure.supxlabel(f"{baseline.label} ({unit})", fontsize=8)
    _legend(figure, styles, "outside upper center")
    return figure


def growth(ranking: Ranking, measure: Callable[[Record], float | None], label: str) -> Figure:
    """The median over the runs against the size, with bars from the least to the greatest."""
    figure, panels = _panels(len(ranking.families), min(len(ranking.families), 4), 3.4, share=True)
    styles = _styles(ranking)
    for axes, family in zip(panels, ranking.families, strict=True):
        sizes = grouped((run for run in ranking.best.runs if run["family"] == family), cells)
        for rank, score in enumerate(ranking.scores):
            shift = (rank + 0.5) / len(ranking.scores) - 0.5  # so that the bars do not hide one another
            groups = grouped((run for run in score.runs if run["family"] == family), cells)
            values = {
                size * 1.3**shift: [measure(run) or 0 for run in runs]
                for size, runs in sorted(groups.items())
                if all(run["status"] == SOLVED for run in runs)
            }
            values = {place: each for place, each in values.items() if median(each) > 0}
            axes.plot([*values], [*map(median, values.values())], **styles[score.label])
            lows, highs = ([end(filter(None, each)) for each in values.values()] for end in (min, max))
            axes.vlines([*values], lows, highs, styles[score.label]["color"], alpha=0.5)
        axes.set_xscale("log")
        axes.set(title=family, xlabel="Cells", xlim=(min(sizes) / 1.5, max(sizes) * 1.5))
        if len(sizes) <= 8 and all(run["width"] == run["height"] for run, *_ in sizes.values()):
            axes.set_xticks(list(sizes), [str(run["width"]) for run, *_ in sizes.values()])
            axes.xaxis.set_minor_locator(NullLocator())
            axes.set_xlabel("Side of the board")
        else:
            _logarithmic(axes, "x")
    if any(len(line.get_xydata()) for axes in panels for line in axes.lines):  # type: ignore[arg-type]
        _logarithmic(panels[0], "y")
    panels[0].set_ylabel(label)
    _legend(figure, styles, "outside lower center")
    return figure


def phase(records: Sequence[Record]) -> Figure:
    """Means over the games against the density; the bands are the quartiles of SAT's share."""
    curves: dict[str, Callable[[Record], float]] = {
        "Share of the mines found": share("by_sat"),
        "Share found only with SAT": lambda game: (game["by_sat"] - game["by_rules"]) / game["mines"],
        "Conflicts for 1,000 cells": lambda game: 1000 * game["conflicts"] / game["size"] ** 2,
        "Clues in the hardest step": lambda game: game["largest_reason"],
    }
    (figure, panels), styles = _panels(4, 2, 2.6), {}
    for index, (name, steps) in enumerate(by_size(records).items()):
        style = styles[name] = _style(index)
        for axes, value in zip(panels, curves.values(), strict=True):
            axes.plot([*steps], [*means(steps, value).values()], **style)
        panels[0].plot([*steps], [*means(steps, share("by_rules")).values()], "--", color=style["color"])
        found = [[*map(share("by_sat"), each)] for each in steps.values()]
        if min(map(len, found)) > 1:
            low, _, high = zip(*(quantiles(each, method="inclusive") for each in found), strict=True)
            panels[0].fill_between([*steps], low, high, color=style["color"], alpha=0.08, linewidth=0)
    dashes = [Line2D([], [], color="black", linestyle=dash) for dash in ("-", "--")]
    panels[0].legend(dashes, ["SAT", "local rules"])
    for axes, label in zip(panels, curves, strict=True):
        axes.set(xlabel="Density of mines", ylabel=label, ylim=(0, None))
    _legend(figure, styles, "outside upper center")
    return figure


def _panels(number: int, columns: int, height: float, share: bool = False) -> tuple[Figure, list[Axes]]:
    rows = -(-number // columns)
    figure = Figure(figsize=(_WIDTH, rows * height), layout="constrained")
    panels = list(figure.subplots(rows, columns, sharey=share, squeeze=False).flat)
    for spare in panels[number:]:
        spare.remove()
    return figure, panels[:number]


def _style(index: int, **more: Any) -> dict[str, Any]:
    colour = matplotlib.colormaps["tab20"](_COLOURS[index % len(_COLOURS)])
    return {"color": colour, "marker": _MARKERS[index % len(_MARKERS)], **more}


def _styles(ranking: Ranking) -> dict[str, dict[str, Any]]:
    """In the order of the ranking. A configuration's look goes by its name, not by its rank."""
    names = sorted(score.label for score in ranking.scores)
    return {score.label: _style(names.index(score.label)) for score in ranking.scores}


def _legend(figure: Figure, styles: dict[str, dict[str, Any]], where: Any) -> None:
    fitting = max(1, 100 // (max(map(len, styles)) + 8))
    columns = 1 + len(styles) // 22 if "right" in where else min(len(styles), fitting)
    lines = [Line2D([], [], **style) for style in styles.values()]
    figure.legend(lines, list(styles), loc=where, ncols=columns)


def _logarithmic(axes: Axes, which: str, ticks: int = 9) -> None:
    """With plain numbers as labels, since mathematics in labels is switched off."""
    for name in which:
        getattr(axes, f"set_{name}scale")("log")
        axis = getattr(axes, f"{name}axis")
        low, high = axis.get_view_interval()
        steps = _STEPS[int(high > 3 * low) + int(high > 30 * low)]
        axis.set_major_locator(LogLocator(subs=steps, numticks=ticks))
        axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 10 else f"{value:g}")
        axis.set_minor_formatter(NullFormatter())
