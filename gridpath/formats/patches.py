"""An encounter's changes to its map: patches of terrain, and open doors."""

import math
from collections import defaultdict
from itertools import product
from typing import Any

import numpy as np

from gridpath.formats.documents import Document, field
from gridpath.formats.files import within
from gridpath.formats.legends import Legend, Words, suited
from gridpath.formats.places import Block, entries, read_block, read_cell
from gridpath.formats.settings import check_keys, legend_from
from gridpath.model import LEGEND, Terrain, World
from gridpath.model.cells import Cell
from gridpath.model.errors import FileFormatError, brief, unknown_name

CHANGES = ("as", "costs", "tags", "checks", "danger")
WORDS = {
    "floor": ".", "difficult": ",", "tight": ":", "door": "+", "danger": "^", "wall": "#", "earth": "%", "water": "~",
    "underwater": "w", "pit": "_", "climb": "H", "ladder": "L", "tunnel": "n",
}  # fmt: skip


def lay_patch(world: World, patch: Document, legend: Legend) -> None:
    """`as` replaces all that the cells were. The other keys are `Terrain`'s, and change only what they name."""
    check_keys(patch, ["cells", *CHANGES])
    if not patch.keys() & CHANGES:
        raise FileFormatError(f"it changes nothing; give it one of the keys {', '.join(CHANGES)}")
    places = entries(field(patch, "cells"))
    with within("cells"):
        blocks = [read_block(place, world.shape) for place in places]
    added = Terrain(patch.get("costs", {}), **{key: patch[key] for key in ("tags", "checks", "danger") if key in patch})
    for block in blocks:
        if "as" in patch:
            with within("as"):
                world.set_terrain(block, suited(_terrain(patch["as"], legend), world.rules))
        with within("costs"):
            for mode, cost in added.costs.items():
                world.set_cost(block, cost, mode)
        with within("tags"):
            for tag in sorted(added.tags):
                world.set_tag(block, tag)
        with within("checks"):
            for mode, dc in added.checks.items():
                world.set_check(block, dc, mode)
        if "danger" in patch:
            world.set_danger(block, added.danger)


def _terrain(meaning: Any, legend: Legend) -> Terrain:
    if not isinstance(meaning, str):
        return legend_from({"it": meaning})["it"]
    own = Words(legend)
    terrain = own.terrain(meaning) or LEGEND.get(WORDS.get(meaning.strip().lower(), meaning))
    if terrain is None:
        raise unknown_name("terrain", meaning, [*own.keys, *WORDS], f"Use a key of the legend, or: {', '.join(WORDS)}.")
    return terrain


def open_doors(world: World, places: Any) -> None:
    """Open every door in or beside each cell or block, and the one between each pair of cells."""
    doors_at: dict[Cell, list[tuple[Cell, Cell]]] = defaultdict(list)
    for pair in world.doors:
        for cell in pair:
            doors_at[cell].append(pair)
    door_cells = world.tags["door"].copy() if "door" in world.tags else None
    for place in entries(places):
        if isinstance(place, list) and len(ends := entries(place)) == 2:
            a, b = (read_cell(end, world.shape) for end in ends)
            pairs = [pair for pair in doors_at[a] if {a, b} == set(pair)]
            if not pairs:
                raise FileFormatError(f"there is no door between {a} and {b}{_nearest(a, world)}")
        else:
            block = read_block(place, world.shape)
            pairs = [pair for cell in _cells_among(block, world, doors_at) for pair in doors_at[cell]]
            if door_cells is not None and door_cells[block].any():
                world.set_tag(block, "door", False)
            elif not pairs:
                corner = tuple(part.start or 0 for part in block)
                raise FileFormatError(f"there is no door at {brief(place)}{_nearest(corner, world)}")
        for pair in pairs:
            world.set_door(*pair, closed=False)


def _cells_among(block: Block, world: World, known: dict[Cell, Any]) -> list[Cell]:
    ranges = [range(side)[part] for part, side in zip(block, world.shape, strict=True)]
    if math.prod(map(len, ranges)) < len(known):
        return list(product(*ranges))
    return [cell for cell in known if all(map(range.__contains__, ranges, cell))]


def _nearest(cell: Cell, world: World) -> str:
    cells = [end for pair in world.doors for end in pair]
    cells += map(tuple, np.argwhere(world.tags["door"]).tolist()) if "door" in world.tags else []
    nearest = min(cells, key=lambda other: math.dist(cell, other), default=None)
    return "; the map has no doors" if nearest is None else f"; the nearest is at {nearest}"
