"""Turns a world into what a simple format holds, or says what that would lose."""

from collections.abc import Mapping
from typing import NoReturn

import numpy as np

from gridpath.model import LEGEND, PLAIN, Terrain, World
from gridpath.model.errors import InvalidValueError
from gridpath.model.terrain import DANGER, PlaneKey, plane_values

REMEDY = 'Write .npz to keep everything, or export World(world.layers["walk"]) for the walking costs alone.'
_WALK: PlaneKey = ("layer", "walk")


def as_costs(world: World, suffix: str, *, levels: bool) -> np.ndarray:
    """Return a copy of the walk layer, if the world is only that."""
    with world._guard.lock:
        lost = _beyond_cells(world, levels) + [_name(key) for key in _planes(world) if key != _WALK]
        if lost:
            _refuse(suffix, lost)
        return world.layers["walk"].copy()


def as_characters(world: World, legend: Mapping[str, Terrain], suffix: str, *, levels: bool) -> list[bytes]:
    """Return the lines of each level, if every cell is exactly some terrain of `legend`."""
    with world._guard.lock:
        lost = _beyond_cells(world, levels)
        if world.shape[:-2] == (1,) and levels:
            lost.append("the level axis")
        if lost:
            _refuse(suffix, lost)
        planes = _planes(world)
    # A bare cost grid says nothing of crawling or flying, so it loses nothing by becoming the legend's floor.
    is_bare = all(kind != "layer" or name == "walk" for kind, name in planes)
    ignored = {("layer", mode) for mode in LEGEND["."].costs if is_bare and mode != "walk"}
    lines = np.zeros((*world.shape[:-1], world.shape[-1] + 1), np.uint8)
    lines[..., -1] = ord("\n")
    cells = lines[..., :-1]
    for character, terrain in legend.items():
        values = plane_values(terrain, PLAIN)
        if values.keys() - ignored <= planes.keys():
            matches = cells == 0
            for key, plane in planes.items():
                matches &= plane == values.get(key, 0)
            cells[matches] = ord(character)
    if not cells.all():
        cell = tuple(map(int, np.unravel_index(cells.argmin(), world.shape)))
        held = ", ".join(f"{_name(key)} ({plane[cell]})" for key, plane in planes.items() if plane[cell])
        _refuse(suffix, [f"cell {cell}, since no character stands for just this: {held}"])
    return [level.tobytes() for level in lines.reshape(-1, *lines.shape[-2:])]


def _planes(world: World) -> dict[PlaneKey, np.ndarray]:
    """Return copies of the planes that hold anything, with 0 for every closed cell."""
    planes = {
        **{("layer", mode): np.where(layer == np.inf, 0, layer) for mode, layer in world.layers.items()},
        **{("tag", tag): mask.copy() for tag, mask in world.tags.items()},
        **{("check", mode): dcs.copy() for mode, dcs in world.checks.items()},
        DANGER: world.danger.copy(),
    }
    return {key: plane for key, plane in planes.items() if plane.any()}


def _beyond_cells(world: World, levels: bool) -> list[str]:
    present = {
        "the levels": len(world.shape) == 3 and not levels,
        "the rules, which are not PLAIN": world.rules != PLAIN,
        "the thin walls": len(world.walls) > len(world.windows),
        "the windows": world.windows,
        "the doors": world.doors,
        "the links": world.links,
        "the creatures": world.creatures,
    }
    return [name for name, there in present.items() if there]


def _name(key: PlaneKey) -> str:
    return "the danger" if key == DANGER else f"the {key[1]} {key[0]}"


def _refuse(suffix: str, lost: list[str]) -> NoReturn:
    raise InvalidValueError(f"a {suffix} file would lose {'; '.join(lost)}. {REMEDY}")
