"""What can be removed from a world, and the world without some of it."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph.graph import Graph
from ...graph.price_list import BlankPriceList
from ...kernels.geometry.directions import DOWN
from ...kernels.grid import INF, Grid
from ...model import Mover, World
from ...model.cells import cell_of
from ...model.creatures import ANCHOR, SPAN, WHO
from ...model.ground import DOORS, WALLS
from ...model.store import Parts
from ..results.report import Blocker

KINDS = ("creature", "door", "check", "terrain", "wall")
CREATURE, DOOR, CHECK, TERRAIN, WALL, NO_THING = range(6)
# A thing's number is its cell plus one of these times the number of cells. Thin walls, thin doors and creatures follow.
OPENING, UNBARRING, WAIVING, CELL_THINGS = range(4)

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]


def spread(mask: Mask, shape: tuple[int, ...], cells: int) -> Mask:
    """Return the cells that are at most so many from one of a flat mask, along every axis."""
    mask = mask.reshape(shape).copy()
    for axis, side in enumerate(shape):
        lines, done = np.moveaxis(mask, axis, 0), 0
        while step := min(done + 1, min(cells, side - 1) - done):
            before = lines.copy()
            lines[step:] |= before[:-step]
            lines[:-step] |= before[step:]
            done += step
    return mask.reshape(-1)


class Things:
    """Removing a cell's terrain or wall *opens* it: it costs 1 in every layer, and has no tag or check.

    `world` is a private copy. The creatures in the slots `kept` are part of the question, and are no things.
    """

    def __init__(self, world: World, mover: Mover, kept: Iterable[int]) -> None:
        self.world, self.mover, self.shape, self.cells = world, mover, world.shape, world._ground.cells
        rules, parts, who = world.rules, world._ground.parts, world._roster.parts[WHO]
        self.prices = BlankPriceList(rules, mover, list(rules.modes), [])  # as if every layer were there
        usable = {"leap" if mode == "leap_up" else mode for mode in self.prices.usable}
        self.layers = [mode for mode in rules.modes if mode in usable or len(self.shape) == 3]  # floors heed them all
        closed = [(pair, DOORS) for pair, is_closed in parts[DOORS].items() if is_closed]
        self.barriers = sorted([*closed, *((pair, WALLS) for pair in parts[WALLS])])
        self.pairs = np.array([pair for pair, _ in self.barriers], np.int64).reshape(-1, 2)
        self.slots = sorted(who.keys() - set(kept))
        self.first_barrier = CELL_THINGS * self.cells
        self.first_creature = self.first_barrier + len(self.barriers)
        self.is_solid = ~np.broadcast_to(world._ground.admitted(slice(None)), self.cells) | self.tagged("solid")

    @cached_property
    def graph(self) -> Graph:
        return self.graph_of(self.world)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """By thing."""
        is_too_hard = np.zeros(self.cells, np.bool_)
        for mode, dcs in self.world._ground.planes("check").items():
            is_too_hard |= dcs > self.mover.max_dc.get(mode, INF)
        kinds: list[Any] = [
            np.where(self.is_solid, WALL, np.where(self._may_hinder(), TERRAIN, NO_THING)),
            np.where(self.tagged("door"), DOOR, NO_THING),
            np.where(is_too_hard, CHECK, NO_THING),
            [DOOR if table == DOORS else WALL for _, table in self.barriers],
            [CREATURE] * len(self.slots),
        ]
        return np.concatenate([np.asarray(each, np.uint8) for each in kinds])

    def tagged(self, tag: str) -> Mask:
        return np.broadcast_to(self.world._ground.parts.get(("tag", tag), False), self.cells)

    def graph_of(self, world: World) -> Graph:
        """Return a world's prices, cell by cell."""
        return Graph(world._ground, world.rules, self.mover._replace(size=1))

    @cached_property
    def opened(self) -> Grid:
        """An opened cell and, on a map with levels, another above it."""
        sample = np.ones((2, 1, 1) if self.graph.grid.levels > 1 else (1, 1))
        return self.graph_of(World(dict.fromkeys(self.layers or ["walk"], sample), rules=self.world.rules)).grid

    @cached_property
    def needs_air(self) -> bool:
        """Whether the mover drops, but has no way down through opened cells. Opening one may then close a route."""
        return self.graph.grid.drop_levels > 0 and not np.asarray(self.opened.exits_3d)[1] >> DOWN & 1

    @cached_property
    def boost(self) -> float:
        """The most by which tags could speed a step up."""
        rules = self.world.rules
        tables = rules.speed_factors, self.mover.speed_factors, *(mode.speed_factors for mode in rules.modes.values())
        return math.prod(max(1.0, *(table.get(tag, 1.0) for table in tables)) for tag in rules.speed_factors)

    @cached_property
    def longest_leap(self) -> int:
        """In cells of air, if the map has any."""
        grid, prices = self.graph.grid, self.prices
        if not self.graph.blueprint.has_leaps:
            return 0
        lowest = min(1.0, float(self.world.layers["leap"][self.world.layers["leap"] > 0].min(initial=1.0)))
        rates = [
            prices.prices.scale[number] / prices.prices.factor[number]
            for number, mode in enumerate(prices.usable)
            if mode in ("leap", "leap_up")
        ]
        cheapest = lowest * min(rates) / self.boost
        return int(min(grid.pace / cheapest + 1e-6, grid.longest_leap))

    @cached_property
    def near_air(self) -> Mask:
        """The cells of any leap that crosses a cell of the leap layer."""
        if not self.longest_leap:
            return np.zeros(self.cells, np.bool_)
        return spread(self.world.layers["leap"] > 0, self.shape, self.longest_leap + self.mover.size)

    def _may_hinder(self) -> Mask:
        """Leave out the cells whose opening could change nothing but a price."""
        tight = self.prices.prices.tag_factor[::2] > 0
        if len(self.shape) == 3 or (self.mover.size > 1 and tight.any() != tight.all()):
            return np.ones(self.cells, np.bool_)
        may: Mask = (np.asarray(self.graph.grid.price) == INF) | self.tagged("opaque") | self.near_air
        if self.mover.teleport:
            may |= self.tagged("no_teleport")
        if self.prices.prices.passes_doors:  # though perhaps not in the mode of the cell beyond
            at_doors = np.zeros(self.cells, np.bool_)
            at_doors[self.pairs[[table == DOORS for _, table in self.barriers]]] = True
            may |= spread(at_doors, self.shape, self.mover.size - 1)
        return may

    def up_to(self, kind: int) -> Ids:
        return np.flatnonzero(self.kinds <= kind)

    def touching(self, mask: Mask) -> Mask:
        """Return, by thing, whether it lies on a mask of cells."""
        roster = self.world._roster
        creatures = [mask[roster._body(slot)].any() for slot in self.slots]
        return np.concatenate([*[mask] * CELL_THINGS, mask[self.pairs].any(axis=1), np.array(creatures, np.bool_)])

    def cells_of(self, ids: Ids) -> Ids:
        others = np.concatenate([self.pairs[:, 0], self.world._roster.parts[ANCHOR][self.slots]])
        cells = ids % self.cells
        cells[ids >= self.first_barrier] = others[ids[ids >= self.first_barrier] - self.first_barrier]
        return cells

    def without(self, ids: Ids) -> World:
        """Return a world that lacks some things. It shares the planes that they leave as they are."""
        if not len(ids):
            return self.world
        parts, roster = dict(self.world._ground.parts), {key: it.copy() for key, it in self.world._roster.parts.items()}
        opened, unbarred, waived = (ids[ids // self.cells == way] % self.cells for way in range(CELL_THINGS))
        for key in [key for key in parts if type(key) is tuple and key[0] in ("tag", "check")]:
            more = waived if key[0] == "check" else unbarred if key[1] == "door" else opened[:0]
            _write(parts, key, np.concatenate([opened, more]), 0)
        for mode in self.layers if len(opened) else ():
            parts.setdefault(("layer", mode), np.zeros(self.cells))
            _write(parts, ("layer", mode), opened, 1)
        barriers = ids[(ids >= self.first_barrier) & (ids < self.first_creature)] - self.first_barrier
        if len(barriers):
            parts[WALLS], parts[DOORS] = dict(parts[WALLS]), dict(parts[DOORS])
        for pair, table in map(self.barriers.__getitem__, barriers.tolist()):
            del parts[table][pair]
        for slot in map(self.slots.__getitem__, (ids[ids >= self.first_creature] - self.first_creature).tolist()):
            roster[SPAN][slot] = 0
            del roster[WHO][slot]
        world = World._from_parts(self.world.rules, self.shape, parts, roster)
        world._roster.refit(np.concatenate([opened, self.pairs[barriers].reshape(-1)]))
        return world

    def cleared(self, kind: int, ids: Ids) -> World:
        """Return a world with every way that there is once some things, and any of those up to a kind, are gone."""
        world = self.without(np.union1d(self.up_to(kind), ids))
        if kind < TERRAIN or not self.needs_air:
            return world
        sinking = {name: mode._replace(down=mode.down or 0) for name, mode in world.rules.modes.items()}
        return World._from_parts(
            world.rules.variant(modes=sinking), self.shape, world._ground.parts, world._roster.parts
        )

    def describe(self, thing: int) -> Blocker:
        where: Any = cell_of(thing % self.cells, self.shape)
        if thing >= self.first_creature:
            where = self.world._roster.parts[WHO][self.slots[thing - self.first_creature]][0]
        elif thing >= self.first_barrier:
            where = tuple(cell_of(end, self.shape) for end in self.barriers[thing - self.first_barrier][0])
        return Blocker(KINDS[self.kinds[thing]], where)


def _write(parts: Parts, key: Any, cells: Ids, value: float) -> None:
    if len(cells):
        parts[key] = parts[key].copy()
        parts[key][cells] = value
