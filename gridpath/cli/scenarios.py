"""The command that checks and times Moving AI scenarios."""

import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from rich.console import Console
from rich.text import Text

import gridpath as gp
from gridpath.cli.crowds import walk_together
from gridpath.cli.output import SEARCHING, AsJson, ExitCode, counted, print_json, say, table_of_files, working
from gridpath.render import printable

TOLERANCE = 0.0051  # some files round their lengths to two decimals
MOST_MISMATCHES_SHOWN = 5  # for each file; the JSON has all


@dataclass(frozen=True)
class Outcome:
    file: str
    scenarios: int
    mismatches: list[dict[str, Any]]
    prepare_seconds: float | None
    mean_seconds: float
    median_seconds: float
    slowest_seconds: float


def scenarios(
    files: Annotated[list[Path], typer.Argument(metavar="FILE.scen...", help="Each with its map beside it.")],
    prepare: Annotated[bool, typer.Option("--prepare", help="Prepare each map first, and time that too.")] = False,
    together: Annotated[
        int | None, typer.Option("--together", metavar="N", min=1, help="Walk the first N agents at once, four-way.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run Moving AI scenarios, check their lengths and time them.

    Exits with 4 if a route's cost differs from the published length. With --together, exits with 3 if an agent does
    not arrive.

    Examples:

      gridpath scenarios arena.map.scen
      gridpath scenarios maps/*.scen --prepare --json
      gridpath scenarios room-64-64-8-random-1.scen --together 300
    """
    problems = [gp.load_scenarios(file) for file in files]  # a broken file stops the run before the long work
    if together is not None:
        return walk_together(files, problems, together, prepare, as_json)
    outcomes = [
        _run(file, problem, prepare, f"{file.name} ({number}/{len(files)})")
        for number, (file, problem) in enumerate(zip(files, problems, strict=True), 1)
    ]
    if as_json:
        print_json({"files": [asdict(outcome) for outcome in outcomes]})
    else:
        _print_report(outcomes, prepare)
    if any(outcome.mismatches for outcome in outcomes):
        raise typer.Exit(ExitCode.MISMATCH)


def _run(file: Path, problems: "gp.Scenarios", prepare: bool, title: str) -> Outcome:
    pairs = [(tuple(start), tuple(goal)) for start, goal in np.stack([problems.starts, problems.goals], 1).tolist()]
    with working(SEARCHING):
        finder = gp.Pathfinder(gp.load(problems.map_path, rules=gp.PLAIN))
    prepare_seconds = None
    if prepare:
        with working(f"Preparing {title}") as progress:
            began = time.perf_counter()
            finder.prepare(progress=progress)
            prepare_seconds = time.perf_counter() - began
    with working(SEARCHING):
        finder.route(*pairs[problems.lengths.argmax()])  # untimed, as it compiles or loads the search

    seconds, mismatches = [], []
    with working(title) as progress:
        for done, ((start, goal), published) in enumerate(zip(pairs, problems.lengths.tolist(), strict=True), 1):
            began = time.perf_counter()
            route = finder.route(start, goal)
            seconds.append(time.perf_counter() - began)
            if route is None or abs(route.cost - published) > TOLERANCE:
                found = None if route is None else route.cost
                mismatches.append({"start": start, "goal": goal, "published": published, "found": found})
            progress(done / len(pairs))
    times = (float(summarise(seconds)) for summarise in (np.mean, np.median, np.max))
    return Outcome(str(file), len(pairs), mismatches, prepare_seconds, *times)


def _print_report(outcomes: list[Outcome], prepared: bool) -> None:
    headings = ["routes", "wrong", "mean ms", "median ms", "max ms", *(["prepare s"] if prepared else [])]
    table = table_of_files(headings)
    for outcome in outcomes:
        times = (outcome.mean_seconds, outcome.median_seconds, outcome.slowest_seconds)
        table.add_row(
            Text(printable(Path(outcome.file).name)),
            f"{outcome.scenarios:,}",
            Text(f"{len(outcome.mismatches):,}", "bold red" if outcome.mismatches else ""),
            *(f"{seconds * 1000:,.3f}" for seconds in times),
            *([f"{outcome.prepare_seconds:.2f}"] if prepared else []),
        )
    Console().print(table)

    for outcome in outcomes:
        for mismatch in outcome.mismatches[:MOST_MISMATCHES_SHOWN]:
            found = "no route" if mismatch["found"] is None else f"{mismatch['found']:.4f}"
            ends = f"{mismatch['start']} to {mismatch['goal']}"
            say(f"{outcome.file}: {ends}: published {mismatch['published']:.4f}, found {found}")
    total, wrong = sum(outcome.scenarios for outcome in outcomes), sum(len(outcome.mismatches) for outcome in outcomes)
    say(f"{total - wrong:,} of {counted(total, 'published length')} matched.")
