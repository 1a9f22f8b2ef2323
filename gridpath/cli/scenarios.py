"""The command that checks and times Moving AI scenarios."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import gridpath as gp
from gridpath.cli import run_reports, runs
from gridpath.cli.crowds import walk_together
from gridpath.cli.options import MapOptions
from gridpath.cli.output import SEARCHING, AsJson, ExitCode, complain, print_json, working
from gridpath.cli.run_reports import PUBLISHED, Checked
from gridpath.formats.files import replacing

STANDARD_OUTPUT = Path("-")


def _output(name: str, text: str) -> Any:
    return typer.Option(name, metavar="FILE", help=text, rich_help_panel="Output")


def scenarios(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE.scen...", help="Or .3dscen. Each with its map beside it.")
    ],
    map_options: MapOptions,
    algorithm: Annotated[
        list[str] | None,
        typer.Option("--algorithm", metavar="NAME,...", help=f"Any of {', '.join(runs.ALGORITHMS)}. Default: fastest."),
    ] = None,
    prepare: Annotated[bool, typer.Option("--prepare", help="Prepare each map first, for fastest.")] = False,
    together: Annotated[
        int | None, typer.Option("--together", metavar="N", min=1, help="Walk the first N agents at once, four-way.")
    ] = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, _output("--csv", "Write a row for each route and algorithm; - prints them.")] = None,
    plot: Annotated[Path | None, _output("--plot", "Plot time and expansions against cost: .png, .svg, .pdf.")] = None,
) -> None:
    """Run Moving AI scenarios, check their lengths and time them.

    With a legend or other rules, costs are checked against dijkstra, or networkx if it is listed.

    Exits with 4 if a cost differs, and with 3 if an agent of --together does not arrive.

    Examples:

      gridpath scenarios arena.map.scen
      gridpath scenarios maps/*.scen --prepare --json
      gridpath scenarios arena.map.scen --algorithm astar,jump --plot runs.png
      gridpath scenarios room-64-64-8-random-1.scen --together 300
    """
    problems = [gp.load_scenarios(file) for file in files]  # a broken file stops the run before the long work
    if together is not None:
        if algorithm or csv or plot or map_options != MapOptions():
            raise typer.BadParameter("it goes with no option but --prepare and --json.", param_hint="--together")
        return walk_together(files, problems, together, prepare, as_json)
    algorithms, inputs = _algorithms(algorithm), [*files, *(problem.map_path for problem in problems)]
    if csv == STANDARD_OUTPUT and as_json:
        raise typer.BadParameter("with --json, it needs a file.", param_hint="--csv")
    if csv and csv != STANDARD_OUTPUT:
        _check_output(csv, "--csv", (".csv",), inputs)
    if plot:
        _check_output(plot, "--plot", (".png", ".svg", ".pdf"), inputs)
        figure = run_reports.new_figure()  # a missing extra stops the run before the long work
    results: list[Checked] = []
    for number, (file, problem) in enumerate(zip(files, problems, strict=True), 1):
        results += _run_file(file, problem, map_options, algorithms, prepare, f"{file.name} ({number}/{len(files)})")
    if csv == STANDARD_OUTPUT:
        typer.echo(run_reports.as_csv(results), nl=False)
    elif as_json:
        print_json({"files": [each.summary() for each in results]})
    elif results:
        run_reports.print_table(results)
    if results and csv and csv != STANDARD_OUTPUT:
        with replacing(csv) as written:
            written.write(run_reports.as_csv(results).encode())
    if results and plot:
        run_reports.write_plot(results, figure, plot)
    if not all(each.matches.all() for each in results):
        raise typer.Exit(ExitCode.MISMATCH)
    if len(results) < len(files) * len(algorithms):
        raise typer.Exit(ExitCode.BAD_INPUT)


def _algorithms(given: list[str] | None) -> list[str]:
    names = [name.strip().lower() for each in given or [runs.FASTEST] for name in each.split(",")]
    for name in names:
        if name not in runs.ALGORITHMS:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(runs.ALGORITHMS)}.", param_hint="--algorithm")
    if runs.NETWORKX in names:
        import gridpath.oracle  # noqa: F401  (a missing extra stops the run before the long work)
    return list(dict.fromkeys(names))


def _check_output(path: Path, option: str, suffixes: tuple[str, ...], inputs: list[Path]) -> None:
    if path.suffix.lower() not in suffixes:
        raise typer.BadParameter(f"{str(path)!r} does not end in {' or '.join(suffixes)}.", param_hint=option)
    if not path.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {str(path.parent)!r}.", param_hint=option)
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise typer.BadParameter("it would overwrite a map or its scenarios.", param_hint=option)


def _run_file(
    file: Path, problem: "gp.Scenarios", options: MapOptions, algorithms: list[str], prepare: bool, title: str
) -> list[Checked]:
    """An algorithm that cannot serve the map is reported and left out, so that the other runs are not lost."""
    world, done = options.load(problem.map_path), {}
    pairs = [(tuple(start), tuple(goal)) for start, goal in np.stack([problem.starts, problem.goals], 1).tolist()]
    for name in algorithms:
        try:
            done[name] = runs.run(file, world, pairs, name, prepare, f"{title}, {name}")
        except gp.InvalidValueError as error:
            complain(f"{file}: {error}")
    if not done or (options.legend is None and world.rules == gp.PLAIN):
        reference, expected = PUBLISHED, problem.lengths
    elif reference := next((name for name in (runs.NETWORKX, "dijkstra") if name in done), ""):
        expected = done[reference].costs
    else:
        with working(SEARCHING):
            routes = gp.Pathfinder(world, algorithm="dijkstra").routes(problem.starts, problem.goals)
        reference, expected = "dijkstra", routes.costs + [route.danger if route else 0 for route in routes]
    return [Checked(run, reference, expected) for run in done.values()]
