"""The commands whose answer is a way across the map."""

import math
from typing import Annotated, Any

import typer

import gridpath as gp
from gridpath.cli import parsing, summaries
from gridpath.cli.options import PLACE_HELP, MapFile, MapOptions, MoverOptions, RangeOptions
from gridpath.cli.output import SEARCHING, ExitCode, Output, working

Start = Annotated[str, typer.Argument(metavar="START", help=PLACE_HELP)]
Goal = Annotated[str, typer.Argument(metavar="GOAL", help="As START.")]


def route(
    map_file: MapFile,
    start: Start,
    goal: Goal,
    *,
    via: Annotated[
        list[str] | None, typer.Option(metavar="PLACE", help="Pass this place on the way. Repeatable, in order.")
    ] = None,
    budget: Annotated[float | None, typer.Option(metavar="N", help="The most that the route may cost.")] = None,
    closest: Annotated[
        bool, typer.Option("--closest", help="If there is no route, draw the nearest approach.")
    ] = False,
    searched: Annotated[bool, typer.Option("--searched", help="Shade what was searched.")] = False,
    ranges: RangeOptions,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find the best route between two places, or say why there is none.

    With --within-cells, end as soon as the goal is in range. Exits with 3 if there is no route.

    Examples:

      gridpath route examples/keep.txt 16,3 6,16
      gridpath route examples/keep.txt 4,1 6,16 --mode-speed swim=60
      gridpath route examples/inn.toml ogre knight --png turn.png --numbers
      gridpath route town.tmx 2,2 30,41 --rules squares --size 2 --json
    """
    encounter = maps.encounter(map_file)
    origin, target, *stops = (parsing.place(text, encounter.world) for text in (start, goal, *(via or ())))
    terms: dict[str, Any] = {"budget": budget, "closest": closest, **ranges.arguments()} | (
        {"via": stops} if stops else {}
    )
    with working(SEARCHING):
        finder = gp.Pathfinder(encounter.world, mover.of(encounter, origin))
        found = finder.route(origin, target, **terms)
        arrives = found is not None and found.complete
        report = finder.explain(origin, target, **terms) if searched or not arrives else None

    summary: list[str] = []
    data: dict[str, Any] = {}
    if report is not None:
        found = report.route
        if not arrives:
            limit = "" if budget is None else f" within a budget of {budget:g}"
            summary = [f"No route from {start} to {goal}{limit}: {summaries.reason(report)}"]
            if not any(0 < layer[report.start] < math.inf for layer in encounter.world.layers.values()):
                summary.append("The start is in a wall.")
            data = summaries.blockers_data(report)
        if searched:
            summary.append(f"Expanded by {report.algorithm}: {report.expanded:,}.")
            data |= {"algorithm": report.algorithm, "expanded": report.expanded}
    summary += [] if found is None else summaries.route_lines(found)
    output.report(encounter, [report or found], summary, lambda: summaries.route_data(found) | data)
    if not arrives:
        raise typer.Exit(ExitCode.NO_ROUTE)


def plan(
    map_file: MapFile,
    start: Start,
    goal: Goal,
    *,
    budget: Annotated[float | None, typer.Option(metavar="N", help="Of one move. Default: the mover's speed.")] = None,
    ranges: RangeOptions,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find the fewest moves to a place, and where each one ends.

    What a move does not spend is lost. Exits with 3 if there is no way.

    Examples:

      gridpath plan examples/inn.toml snik bard
      gridpath plan examples/keep.txt 16,3 6,16 --rules squares --speed 25
    """
    encounter = maps.encounter(map_file)
    origin, target = (parsing.place(text, encounter.world) for text in (start, goal))
    with working(SEARCHING):
        finder = gp.Pathfinder(encounter.world, mover.of(encounter, origin))
        moves = finder.plan(origin, target, budget=budget, **ranges.arguments())
        report = finder.explain(origin, target, **ranges.arguments()) if moves is None else None

    if moves is not None:
        summary = summaries.plan_lines(start, goal, moves)
        output.report(encounter, [encounter.world, *moves], summary, lambda: summaries.plan_data(moves))
        return
    assert report is not None
    reason = summaries.reason(report)
    if report.route is not None:
        reason = summaries.why_no_moves(report.route, finder.mover.pace if budget is None else budget)
    data: dict[str, Any] = {"complete": False, "cost": None, "moves": []} | summaries.blockers_data(report)
    output.report(encounter, [report], [f"No plan from {start} to {goal}: {reason}"], lambda: data)
    raise typer.Exit(ExitCode.NO_ROUTE)


def measure(
    map_file: MapFile,
    cells: Annotated[
        list[str], typer.Argument(metavar="START CELL...", help="Every cell of the path. START may be a creature.")
    ],
    *,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find what a drawn path costs.

    If a step is illegal, say which and why, and exit with 1. To give only some of the cells, use route --via.

    Examples:

      gridpath measure examples/inn.toml knight 4,6 3,5 3,4
      gridpath measure examples/keep.txt 16,3 16,4 15,4 --rules squares
    """
    encounter = maps.encounter(map_file)
    places: list[Any] = [parsing.place(text, encounter.world) for text in cells]
    with working(SEARCHING):
        found = gp.Pathfinder(encounter.world, mover.of(encounter, places[0])).measure(places)
    summary = summaries.route_lines(found)
    if len(found.truncate(math.inf)) < len(found):
        summary.append(f"A move may not end at {summaries.written(found[-1])}.")
    output.report(encounter, [found], summary, lambda: summaries.route_data(found))
