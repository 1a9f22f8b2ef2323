"""The sweep's kinds of map, each with the cells and results that its calls need."""

import functools
from collections.abc import Callable
from functools import cached_property

import numpy as np

import gridpath as gp

from . import terrain

SMALL, LARGE = 256, 810  # sides: ten times the cells
BATCH = 100

KINDS: dict[str, Callable[[int], np.ndarray]] = {
    "open": terrain.open_field,
    "maze": terrain.maze,
    "caves": terrain.caves,
    "corridor": terrain.corridor,
    "tower": terrain.tower,
    "costs to 1e6": terrain.steep_costs,
    "crowded": lambda side: terrain.weighted((side, side)),
    "4096x4096": lambda side: terrain.weighted((4096, 4096)),
}


class Stage:
    """A world under `KING_MOVES`, so that peers can answer too. `start` and `goal` are as far apart as can be."""

    def __init__(self, kind: str, side: int) -> None:
        self.costs = KINDS[kind](side)
        self.dearest = float(self.costs.max())
        self.world = gp.World(self.costs, rules=terrain.KING_MOVES)
        self.mover = gp.Mover(speed=6, team="orcs")
        region = terrain.largest_region(self.costs)
        self.start, self.goal = terrain.as_cells(region[[0, -1]])
        crowd = len(region) // 10 if kind == "crowded" else 0
        cells = terrain.sample(region[1:-1], BATCH + crowd)
        self.cells = cells[:BATCH]
        self.middle = min(self.cells, key=self.costs.__getitem__)  # on cheap ground, so that a move goes somewhere
        terrain.populate(self.world, cells[BATCH:], "orcs")
        self.finder = gp.Pathfinder(self.world, self.mover)
        self.area = self.finder.reach(self.middle, 2 * self.mover.pace)
        by_cost = terrain.as_cells(self.area.cells[np.argsort(self.area.costs, kind="stable")])
        self.near = by_cost[min(len(by_cost) - 1, 30)]
        self.east = (0,) * (self.costs.ndim - 1) + (1,)
        self.edge = (self.start, tuple(np.add(self.start, self.east).tolist()))

    @cached_property
    def route(self) -> gp.Route:
        return self.finder.route(self.start, self.goal)

    @cached_property
    def field(self) -> gp.Field:
        return self.finder.field([self.goal])

    @cached_property
    def areas(self) -> gp.Areas:
        return self.finder.reach_many(self.cells, workers=1)

    @cached_property
    def near_cells(self) -> np.ndarray:
        """A cell up to five steps from each of `cells`."""
        cells = np.array(self.cells)
        for _ in range(5):
            cells = self.field.steps(cells)
        return cells

    @cached_property
    def blinker(self) -> gp.Pathfinder:
        return gp.Pathfinder(self.world, gp.Mover(self.mover.speed, team="orcs", teleport=gp.Teleport(3)))

    @cached_property
    def ogre(self) -> gp.Pathfinder:
        return gp.Pathfinder(self.world, gp.Mover(self.mover.speed, team="orcs", size=2))

    @cached_property
    def dijkstra(self) -> gp.Pathfinder:
        return gp.Pathfinder(self.world, self.mover, algorithm="dijkstra")

    @cached_property
    def alternating(self) -> gp.Pathfinder:
        return gp.Pathfinder(gp.World(self.costs, rules=self.world.rules.variant(diagonals="alternating")), self.mover)

    def _with_air(self, **changes: str) -> gp.World:
        """Return the terrain with pits in place of its walls."""
        return gp.World(
            {"walk": self.costs, "fly": np.ones_like(self.costs)}, rules=self.world.rules.variant(**changes)
        )

    @cached_property
    def among_pits(self) -> gp.Pathfinder:
        return gp.Pathfinder(self._with_air(corners="solid"), self.mover)

    @cached_property
    def dropper(self) -> gp.Pathfinder:
        return gp.Pathfinder(self._with_air(), gp.Mover(self.mover.speed, max_drop=3))

    @cached_property
    def walled_off(self) -> gp.Pathfinder:
        """On a copy of the terrain, with a wall three cells thick between `start` and `goal`."""
        costs, half = self.costs.copy(), len(self.costs) // 2
        costs[half : half + 3] = 0
        return gp.Pathfinder(gp.World(costs, rules=self.world.rules), self.mover)

    @cached_property
    def waypoints(self) -> np.ndarray:
        """Three cells along `route`."""
        return self.route.cells[np.arange(1, 4) * len(self.route) // 4]

    @cached_property
    def prepared(self) -> gp.Pathfinder:
        return self.newly_prepared()

    def newly_prepared(self) -> gp.Pathfinder:
        finder = gp.Pathfinder(self.world, self.mover)
        finder.prepare()
        return finder

    @cached_property
    def flow(self) -> np.ndarray:
        return np.broadcast_to(np.int8(self.east), (*self.costs.shape, self.costs.ndim)).copy()

    @cached_property
    def ids(self) -> np.ndarray:
        return (self.costs > 0).astype(np.uint8)

    @cached_property
    def text(self) -> str:
        return terrain.as_text(np.array(["#", "."])[self.ids])


stage = functools.lru_cache(maxsize=2)(Stage)
