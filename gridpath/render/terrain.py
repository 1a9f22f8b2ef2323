"""Reads a world's layers, tags and danger back into kinds of terrain."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from gridpath.model import World
from gridpath.render import palette
from gridpath.render.names import number
from gridpath.render.palette import Look
from gridpath.render.subject import Box

NOTHING = 0  # the kind of a cell that a plane leaves alone; in the ground's plane, of a wall


@dataclass
class Plane:
    """A look for each cell. The ground is one plane, and tags and danger lie over it in two more."""

    kinds: np.ndarray  # levels × rows × cols of indexes into `looks`
    looks: list[Look]

    def mark(self, where: np.ndarray, look: Look) -> None:
        if where.any():
            np.putmask(self.kinds, where, len(self.looks))
            self.looks.append(look)

    def used(self) -> list[tuple[int, Look]]:
        """Return the kinds that some cell has, with their looks."""
        cells = np.bincount(self.kinds.ravel(), minlength=len(self.looks))
        return [(kind, look) for kind, look in enumerate(self.looks) if cells[kind] and look.opacity]


@dataclass
class Ground(Plane):
    layers: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)  # costs, and where each is shown

    def grade(self, layer: np.ndarray, where: np.ndarray, look: Look, name: str) -> None:
        """Grade cells from 1 to 9: by their cost if every cost is such a digit, else on a logarithmic scale."""
        self.layers.append((layer, where))
        costs = layer[where]
        least, most = float(costs.min()), float(costs.max())
        spread = np.log(most) - np.log(least)
        if most <= 9 and (costs == np.rint(costs)).all():
            grades, label = costs - 1, f"dearer {name} (costs up to {most:g})"
        else:
            grades = np.rint((np.log(costs, dtype=float) - np.log(least)) * (8 / spread if spread else 0))
            label = f"dearer {name} (costs from {number(least)} to {number(most)})"
        self.kinds[where] = grades.astype(np.uint16) + len(self.looks)
        self.looks += palette.graded_looks(look, label)

    def costs(self) -> np.ndarray:
        """Return each cell's cost in the mode that it is drawn in, and NaN for a wall."""
        costs = np.full(self.kinds.shape, np.nan)
        for layer, where in self.layers:
            np.copyto(costs, layer, where=where)
        return costs


def planes(world: World, box: Box, foremost: Collection[str]) -> tuple[Ground, list[Plane]]:
    """Return the ground of `box`, and each plane that has something to lay over it.

    Where several modes admit a cell, a game's own that is among `foremost` gives its look and cost.
    """
    turns = count()
    ground = _ground(world, box, turns, foremost)
    tags, danger = (Plane(np.zeros(box.shape, np.uint16), [replace(palette.WALL, opacity=0)]) for _ in range(2))
    for name in world.tags:
        if name not in (*palette.TAGS, "solid", "underwater") and world.tags[name].any():
            tags.mark(box.cut(world.tags[name]), palette.own_terrain_look(name, next(turns)))
    for name, look in palette.TAGS.items():
        if name in world.tags:
            tags.mark(box.cut(world.tags[name]), look)
    danger.mark(box.cut(world.danger) > 0, palette.DANGER)
    return ground, [plane for plane in (tags, danger) if len(plane.looks) > 1]


def _ground(world: World, box: Box, turns: Iterator[int], foremost: Collection[str]) -> Ground:
    own = [mode for mode in world.layers if mode not in ("walk", *palette.AIR_MODES, *palette.GROUND_OF_MODE)]
    own_looks = {mode: _own_ground(mode, next(turns)) for mode in reversed(own)}
    # Later marks cover earlier ones, so the most telling mode comes last.
    looks = {
        **dict.fromkeys(reversed(palette.AIR_MODES), palette.AIR),
        **{mode: look for mode, look in own_looks.items() if mode not in foremost},
        **dict(reversed(palette.GROUND_OF_MODE.items())),
        "walk": palette.FLOOR,
        **{mode: look for mode, look in own_looks.items() if mode in foremost},
    }
    ground = Ground(np.zeros(box.shape, np.uint16), [palette.WALL])
    layers = {mode: box.cut(world.layers[mode]) for mode in looks if mode in world.layers}
    admits = {mode: (costs > 0) & (costs < np.inf) for mode, costs in layers.items()}
    hidden, shown = np.zeros(box.shape, bool), {}
    for mode in reversed(layers):
        shown[mode] = admits[mode] & ~hidden
        hidden |= admits[mode]
    # A game with only modes of its own has no walk layer to say what floor is, so floor is what all of them admit.
    is_floor = np.all(list(admits.values()), axis=0) if len(own) == len(layers) > 1 else np.False_
    for mode, layer in layers.items():
        if (floor := shown[mode] & is_floor).any():
            ground.grade(layer, floor, palette.FLOOR, f"floor for {looks[mode].label}")
        if (other := shown[mode] & ~is_floor).any():
            ground.grade(layer, other, looks[mode], looks[mode].label)
        if mode == "walk" and "climb" in admits:
            ground.mark(shown["walk"] & admits["climb"], palette.LADDER)
    if "underwater" in world.tags:
        ground.mark(box.cut(world.tags["underwater"]) & (ground.kinds != NOTHING), palette.GROUND_OF_MODE["dive"])
    return ground


def _own_ground(mode: str, turn: int) -> Look:
    look = palette.own_terrain_look(mode, turn)
    return replace(look, colour=tuple(palette.blend(np.array(palette.WHITE), look.colour, 0.3).tolist()), opacity=1)
