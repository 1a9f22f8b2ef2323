"""The commands whose answer is spread over the map."""

from collections import defaultdict
from itertools import chain
from typing import Annotated, Any

import numpy as np
import typer

import gridpath as gp
from gridpath.cli import parsing
from gridpath.cli.options import PLACE_HELP, MapFile, MapOptions, MoverOptions, RangeOptions
from gridpath.cli.output import SEARCHING, Output, counted, working
from gridpath.cli.summaries import MOST_LISTED, written
from gridpath.render import listing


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
      gridpath reach examples/inn.toml ogre --numbers
    """
    encounter, in_range = maps.encounter(map_file), ranges.arguments()
    world, has_range = encounter.world, in_range["within_cells"] is not None
    origins = [parsing.place(start, world) for start in starts]
    numbers_of: dict[gp.Mover, list[int]] = defaultdict(list)
    for number, origin in enumerate(origins):
        numbers_of[mover.of(encounter, origin if isinstance(origin, str) or number == 0 else origins[0])].append(number)
    with working(SEARCHING):
        batches = [
            gp.Pathfinder(world, kind).reach_many([origins[number] for number in numbers], budget, moves=moves)
            for kind, numbers in numbers_of.items()
        ]
        counts: Any = sum(batch.counts(**in_range) for batch in batches) if len(origins) > 1 or has_range else None
        targets = batches[0][0].targets(**in_range) if len(origins) == 1 and has_range and world.creatures else None

    def data() -> dict[str, Any]:
        areas = dict(zip(chain(*numbers_of.values()), chain(*batches), strict=True))
        listed = [
            {name: getattr(areas[number], name) for name in ("start", "cells", "costs", "moves", "spans")}
            for number in range(len(origins))
        ]
        extras = {"counts": counts, "targets": targets}
        return {"areas": listed} | {key: value for key, value in extras.items() if value is not None}

    if counts is None:
        area = batches[0][0]
        summary = [f"A move may end on {counted(len(area), 'cell')}; the dearest costs {area.costs.max():g}."]
        output.report(encounter, [area], summary, data)
        return
    summary = [f"{counted(int(np.count_nonzero(counts)), 'cell')} in reach, of at most {counts.max()} at once."]
    if targets is not None:
        strikes = [f"{name} from {written(cell)}" for name, cell in targets.items()]
        summary.append(f"Foes in range: {listing(strikes, MOST_LISTED) or 'none'}.")
    has_bodies = not has_range and any(kind.size > 1 for kind in numbers_of)
    drawn = sum(batch.counts(within_cells=0, sight=False) for batch in batches) if has_bodies else counts
    output.report(encounter, [world, drawn], summary, data)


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
      gridpath field examples/inn.toml bard --mover goblin
    """
    encounter = maps.encounter(map_file)
    targets = [parsing.place(goal, encounter.world) for goal in goals]
    with working(SEARCHING):
        found = gp.Pathfinder(encounter.world, mover.of(encounter)).field(targets, limit=limit, **ranges.arguments())
        found = found.flee() if flee else found
    finite = found.values[np.isfinite(found.values)]
    span = f", from {finite.min():g} to {finite.max() + 0:g}" if finite.size else ""
    output.report(
        encounter, [found], [f"Values on {counted(finite.size, 'cell')}{span}."], lambda: {"values": found.values}
    )
