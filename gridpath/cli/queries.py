"""The commands that search a map."""

import math
from itertools import groupby
from typing import Annotated, Any

import numpy as np
import typer

import gridpath as gp
from gridpath.cli import parsing
from gridpath.cli.options import MapFile, MapOptions, MoverOptions, RangeOptions
from gridpath.cli.output import SEARCHING, ExitCode, Output, counted, working
from gridpath.render import listing

MOST_LISTED = 12  # runs of a mode, or checks, in a route's summary
PLACE_HELP = "ROW,COL or LEVEL,ROW,COL, or the name of a creature in a saved world."


def route(
    map_file: MapFile,
    start: Annotated[str, typer.Argument(metavar="START", help=PLACE_HELP)],
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="As START.")],
    *,
    budget: Annotated[float | None, typer.Option(metavar="N", help="The most that the route may cost.")] = None,
    closest: Annotated[
        bool, typer.Option("--closest", help="If there is no route, draw the nearest approach.")
    ] = False,
    ranges: RangeOptions,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find the best route between two cells.

    With --within-cells, end as soon as the goal is in range. Exits with 3 if there is none.

    Examples:

      gridpath route examples/keep.txt 16,3 6,16
      gridpath route examples/keep.txt 4,1 6,16 --mode-speed swim=60
      gridpath route town.tmx 2,2 30,41 --rules squares --size 2 --json
    """
    world = maps.load(map_file)
    origin, target = parsing.place(start, world), parsing.place(goal, world)
    with working(SEARCHING):
        finder = mover.finder(world, origin)
        found = finder.route(origin, target, budget=budget, closest=closest, **ranges.arguments())

    arrives = found is not None and found.complete
    limit = "" if budget is None else f" within a budget of {budget:g}"
    summary = [] if arrives else [f"No route from {start} to {goal}{limit}."]
    if found is None:
        ends = np.zeros(world.shape, bool)
        for name, end in (("start", origin), ("goal", target)):
            cell = world.creatures[end].cell if isinstance(end, str) else end
            ends[cell] = True
            if not any(0 < layer[cell] < math.inf for layer in world.layers.values()):
                summary.append(f"The {name} is in a wall.")
        output.report(map_file, [world, ends], summary, lambda: {"complete": False, "cost": None, "cells": []})
    else:
        output.report(map_file, [found], summary + _route_summary(found), lambda: _route_data(found))
    if not arrives:
        raise typer.Exit(ExitCode.NO_ROUTE)


def reach(
    map_file: MapFile,
    starts: Annotated[list[str], typer.Argument(metavar="START...", help=PLACE_HELP)],
    *,
    budget: Annotated[float | None, typer.Option(metavar="N", help="Of one move. Default: the mover's speed.")] = None,
    moves: Annotated[int, typer.Option(metavar="N", help="How many moves to allow.")] = 1,
    ranges: RangeOptions,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find where a move may end.

    With several starts or --within-cells, count how many reach each cell, or have it in range.

    Examples:

      gridpath reach examples/keep.txt 12,18 --rules squares --moves 2
      gridpath reach examples/keep.txt 12,18 6,16 --budget 4 --within-cells 1
    """
    world = maps.load(map_file)
    origins = [parsing.place(start, world) for start in starts]
    with working(SEARCHING):
        areas = mover.finder(world, origins[0]).reach_many(origins, budget, moves=moves)
        counting = len(origins) > 1 or ranges.arguments()["within_cells"] is not None
        counts = areas.counts(**ranges.arguments()) if counting else None

    def data() -> dict[str, Any]:
        listed = [
            {"start": area.start, "cells": area.cells, "costs": area.costs, "moves": area.moves} for area in areas
        ]
        return {"areas": listed} | ({} if counts is None else {"counts": counts})

    if counts is None:
        summary = f"A move may end on {counted(len(areas[0]), 'cell')}; the dearest costs {areas.costs.max():g}."
        output.report(map_file, [areas[0]], [summary], data)
    else:
        summary = f"{counted(int(np.count_nonzero(counts)), 'cell')} in reach, of at most {counts.max()} at once."
        output.report(map_file, [world, counts], [summary], data)


def field(
    map_file: MapFile,
    goals: Annotated[list[str], typer.Argument(metavar="GOAL...", help=PLACE_HELP)],
    *,
    limit: Annotated[float | None, typer.Option(metavar="N", help="Leave out cells that cost more than this.")] = None,
    flee: Annotated[bool, typer.Option("--flee", help="Make the field lead away from the goals.")] = False,
    ranges: RangeOptions,
    maps: MapOptions,
    mover: MoverOptions,
    output: Output,
) -> None:
    """Find the cost from every cell to the nearest goal.

    Examples:

      gridpath field examples/keep.txt 6,16
      gridpath field examples/keep.txt 6,16 12,8 --flee --png flee.png
    """
    world = maps.load(map_file)
    targets = [parsing.place(goal, world) for goal in goals]
    with working(SEARCHING):
        found = mover.finder(world).field(targets, limit=limit, **ranges.arguments())
        found = found.flee() if flee else found
    finite = found.values[np.isfinite(found.values)]
    span = f", from {finite.min():g} to {finite.max() + 0:g}" if finite.size else ""
    output.report(
        map_file, [found], [f"Values on {counted(finite.size, 'cell')}{span}."], lambda: {"values": found.values}
    )


def _route_summary(found: "gp.Route") -> list[str]:
    runs = [f"{mode} {len(list(steps))}" for mode, steps in groupby(found.modes)]
    checks = [f"{mode}{'' if dc is None else f' DC {dc}'} at {_written(cell)}" for cell, mode, dc in found.checks]
    lines = [
        f"{_written(found[0])} to {_written(found[-1])} costs {found.cost:g} in {counted(len(found) - 1, 'step')}"
        + (f": {listing(runs, MOST_LISTED)}." if runs else ".")
    ]
    lines += [f"Danger: {found.danger:g}."] if found.danger else []
    return lines + ([f"Checks: {listing(checks, MOST_LISTED)}."] if checks else [])


def _route_data(found: "gp.Route") -> dict[str, Any]:
    return {
        "complete": bool(found.complete),
        "cost": found.cost,
        "cells": found.cells,
        "costs": found.costs,
        "modes": list(found.modes),
        "danger": found.danger,
        "checks": [{"cell": cell, "mode": mode, "dc": dc} for cell, mode, dc in found.checks],
        "crowded": bool(found.crowded),
        "breath_left": found.breath_left if math.isfinite(found.breath_left) else None,
    }


def _written(cell: tuple[int, ...]) -> str:
    return ",".join(map(str, cell))
