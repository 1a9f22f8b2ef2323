"""The commands that need no search."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import gridpath as gp
from gridpath.cli.options import MapFile, MapOptions
from gridpath.cli.output import AsJson, Output, counted, print_json, say, working


def show(map_file: MapFile, *, maps: MapOptions, output: Output) -> None:
    """Draw a map, with its row and column numbers.

    Examples:

      gridpath show examples/keep.txt
      gridpath show town.tmx --legend town.toml --png town.png
      gridpath show maze.map --window 100:130,200:240
      gridpath show examples/inn.toml --png inn.png
    """
    encounter = maps.encounter(map_file)
    world = encounter.world
    output.report(encounter, [world], [_summary(world)], lambda: _description(world))


def legend(map_file: MapFile, *, maps: MapOptions) -> None:
    """Print a legend to start from, for --legend.

    It has each layer, class, character, word or colour of the map, and how that is read now.

    Examples:

      gridpath legend examples/keep.txt
      gridpath legend town.tmx > town.toml
    """
    typer.echo(maps.starter_legend(map_file).encode(), nl=False)  # TOML is UTF-8, whatever the terminal's encoding


def convert(
    map_file: MapFile,
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="A .npz, .npy, .csv, .tsv, .txt or .map file.")],
    *,
    force: Annotated[bool, typer.Option("--force", help="Replace TARGET if it exists.")] = False,
    walk_only: Annotated[bool, typer.Option("--walk-only", help="Keep nothing but the walking costs.")] = False,
    as_json: AsJson = False,
    maps: MapOptions,
) -> None:
    """Write a map in another format.

    Only .npz holds every world. The others refuse one that they cannot hold.

    Examples:

      gridpath convert tower.dd2vtt tower.npz --rules squares
      gridpath convert costs.csv costs.npy
      gridpath convert examples/keep.txt keep.csv --walk-only
    """
    if target.exists() and not force:
        raise gp.FileAccessError(f"{target} exists; add --force to replace it.")
    encounter = maps.encounter(map_file)
    world = encounter.world
    if walk_only:
        world = gp.World(world.layers["walk"] if "walk" in world.layers else np.zeros(world.shape))
    with working("Writing the map"):
        gp.export(world, target)
    if as_json:
        print_json({"path": str(target), **_description(world)})
    else:
        say(f"Wrote {target}: {_summary(world)}")
        if encounter.movers and not walk_only:
            say("A saved world keeps each creature's cell, size and team, but not its mover.")


def _summary(world: gp.World) -> str:
    totals = {
        "thin wall": len(world.walls) - len(world.windows),
        "window": len(world.windows),
        "thin door": len(world.doors),
        "link": len(world.links),
        "creature": len(world.creatures),
    }
    counts = [counted(total, noun) for noun, total in totals.items() if total]
    return "; ".join([f"{' x '.join(map(str, world.shape))} cells", f"layers: {', '.join(world.layers)}", *counts])


def _description(world: gp.World) -> dict[str, Any]:
    return {
        "shape": world.shape,
        "layers": list(world.layers),
        "tags": list(world.tags),
        "walls": len(world.walls),
        "windows": len(world.windows),
        "doors": len(world.doors),
        "links": len(world.links),
        "creatures": [asdict(creature) for creature in world.creatures.values()],
    }
