"""What `scenarios` makes of its runs: a table, JSON, CSV and a plot."""

import csv
import io
import math
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from gridpath.cli.output import counted, say, table_of_files
from gridpath.cli.runs import ALGORITHMS, Run
from gridpath.formats.files import replacing
from gridpath.model.errors import require
from gridpath.render import printable

PUBLISHED = "published"
PUBLISHED_TOLERANCE = 0.0051  # some files round their lengths to two decimals
MOST_MISMATCHES_SHOWN = 5  # for each run; the JSON and the CSV have all
COLOURS = dict(zip(ALGORITHMS, "#000000 #d55e00 #0072b2 #009e73 #e69f00 #cc79a7 #999999".split(), strict=True))


@dataclass(frozen=True)
class Checked:
    """A run, and the costs that it should have found: the published ones, or those of an algorithm."""

    run: Run
    reference: str
    expected: np.ndarray

    @property
    def matches(self) -> np.ndarray:
        tolerance = PUBLISHED_TOLERANCE if self.reference == PUBLISHED else 0
        return np.isclose(self.run.costs, self.expected, rtol=1e-9, atol=tolerance)

    def summary(self) -> dict[str, Any]:
        run, counts = self.run, self.run.expanded[~np.isnan(self.run.expanded)]
        mismatches = [
            dict(zip(("start", "goal"), run.pairs[number], strict=True))
            | {PUBLISHED if self.reference == PUBLISHED else "expected": _finite(self.expected[number])}
            | {"found": _finite(run.costs[number])}
            for number in np.flatnonzero(~self.matches).tolist()
        ]
        return {
            "file": str(run.file),
            "algorithm": run.algorithm,
            "reference": self.reference,
            "scenarios": len(run.pairs),
            "mismatches": mismatches,
            "prepare_seconds": run.prepare_seconds,
            "index_bytes": run.index_bytes,
            "mean_expanded": float(counts.mean()) if len(counts) else None,
            "mean_seconds": float(run.seconds.mean()),
            "median_seconds": float(np.median(run.seconds)),
            "slowest_seconds": float(run.seconds.max()),
        }


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


def three_figures(number: float | None, scale: float = 1) -> str:
    """Write a number with no exponent.

    >>> [three_figures(number) for number in (0.0012, 9.996, 12345, 0)]
    ['0.00120', '10.0', '12,300', '0']
    """
    if not number:
        return "" if number is None else "0"
    rounded = float(f"{number * scale:.3g}")
    return f"{rounded:,.{max(2 - math.floor(math.log10(rounded)), 0)}f}"


def print_table(results: list[Checked]) -> None:
    figures = {
        "prepare\nms": ("prepare_seconds", 1e3),
        "index\nMB": ("index_bytes", 1e-6),
        "mean\nexpanded": ("mean_expanded", 1),
        "mean\nms": ("mean_seconds", 1e3),
        "median\nms": ("median_seconds", 1e3),
        "max\nms": ("slowest_seconds", 1e3),
    }
    summaries = [each.summary() for each in results]
    for file, own in groupby(summaries, itemgetter("file")):
        table = table_of_files(["routes", "wrong", *figures])
        table.columns[0].header = "algorithm"
        for summary in own:
            table.add_row(
                summary["algorithm"],
                f"{summary['scenarios']:,}",
                Text(f"{len(summary['mismatches']):,}", "bold red" if summary["mismatches"] else ""),
                *(three_figures(summary[key], scale) for key, scale in figures.values()),
            )
        Console().print(Text(printable(Path(file).name), "bold"), table, "")
    for each, summary in zip(results, summaries, strict=True):
        for mismatch in summary["mismatches"][:MOST_MISMATCHES_SHOWN]:
            start, goal, *costs = mismatch.values()
            expected, found = ("no route" if cost is None else f"{cost:.4f}" for cost in costs)
            by = f" by {each.run.algorithm}" * (each.run.algorithm != ALGORITHMS[0])
            say(f"{each.run.file}: {start} to {goal}: {each.reference} {expected}, found {found}{by}")
    for reference in dict.fromkeys(each.reference for each in results):
        matches = np.concatenate([each.matches for each in results if each.reference == reference])
        noun, rest = ("published length", "") if reference == PUBLISHED else ("cost", f" those of {reference}")
        say(f"{matches.sum():,} of {counted(len(matches), noun)} matched{rest}.")


def as_csv(results: list[Checked]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    ends = [f"{end}_{axis}" for end in ("start", "goal") for axis in ("level", "row", "col")]
    writer.writerow(["file", "scenario", "algorithm", *ends, "expected", "cost", "matches", "expanded", "seconds"])
    for each in results:
        run, name = each.run, printable(str(each.run.file))
        name = f"./{name}" if name.lstrip()[:1] in "=+-@" else name  # or a spreadsheet would take it for a formula
        columns = zip(run.pairs, each.expected, run.costs, each.matches, run.expanded, run.seconds, strict=True)
        for number, (pair, expected, cost, matches, expanded, seconds) in enumerate(columns, 1):
            cells = [axis for cell in pair for axis in (0, *cell)[-3:]]
            figures = _finite(expected), _finite(cost), int(matches), None if math.isnan(expanded) else int(expanded)
            writer.writerow([name, number, run.algorithm, *cells, *figures, f"{seconds:.9f}"])
    return text.getvalue()


def new_figure() -> Any:
    return require("matplotlib.figure", "plot").Figure(figsize=(11, 4.6), dpi=120, layout="constrained")


def write_plot(results: list[Checked], figure: Any, path: Path) -> None:
    times, expansions = figure.subplots(1, 2, sharex=True)
    for algorithm in dict.fromkeys(each.run.algorithm for each in results):
        own = [each for each in results if each.run.algorithm == algorithm]
        lengths, seconds, expanded = np.hstack([(it.expected, it.run.seconds, it.run.expanded) for it in own])
        style = {"s": 9, "alpha": 0.55, "linewidths": 0, "color": COLOURS[algorithm], "rasterized": len(lengths) > 5000}
        times.scatter(lengths, seconds * 1e3, label=algorithm, **style)
        expansions.scatter(lengths, expanded, **style)
    times.set(xlabel="route cost", ylabel="time (ms)", yscale="log")
    expansions.set_yscale("symlog", linthresh=1, linscale=0.5)  # some routes need no search
    expansions.set(xlabel="route cost", ylabel="states expanded", ylim=(-0.3, 1.5 * max(expansions.dataLim.y1, 1)))
    for axes in (times, expansions):
        axes.grid(alpha=0.25)
        axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    files = list(dict.fromkeys(each.run.file for each in results))
    title = printable(files[0].name) if len(files) == 1 else counted(len(files), "file")
    figure.suptitle(title, parse_math=False, usetex=False)
    for handle in figure.legend(loc="outside right center", frameon=False, markerscale=2.5).legend_handles:
        handle.set_alpha(1)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
