"""A running game: goals given by name, foes about, and cells that have changed since any `prepare`."""

from collections.abc import Callable

import numpy as np

import gridpath as gp

from . import peers, terrain
from .racing import Entrant

FOES, CHANGED, DUG = 200, 50, 15
MUD = 3  # times the cell's cost


class Game:
    """A foe stands on every second route. The peer has the foes as walls, and is told where by the goal to end."""

    def __init__(
        self, costs: np.ndarray, routes: int, prepare: Callable[[gp.Pathfinder], object] | None = None
    ) -> None:
        random, world = np.random.default_rng(13), gp.World(costs, rules=terrain.KING_MOVES)
        self.finder = finder = gp.Pathfinder(world, gp.Mover(team="monsters"))
        self.note = prepare(finder) if prepare else ""
        cells = terrain.random_cells(costs, 2 * routes + FOES + CHANGED - DUG)
        starts, goals, spare = cells[:routes], cells[routes : 2 * routes], cells[2 * routes :]
        for cell in terrain.sample(np.argwhere(costs == 0), DUG):
            world.set_cost(cell, 1)
        for number in range(CHANGED - DUG):
            cell = spare.pop()
            world.set_cost(cell, number % 2 * MUD * costs[cell])
        names = terrain.populate(world, goals, "hero")
        taken, scout = {*starts, *goals}, gp.Pathfinder(world, finder.mover)
        for start, name in list(zip(starts, names, strict=True))[::2]:
            route = scout.route(start, name)
            if route is not None and len(route) > 4:
                spare.append(route[int(random.integers(2, len(route) - 2))])
        foes = [cell for cell in dict.fromkeys(reversed(spare)) if cell not in taken][: FOES - routes]
        terrain.populate(world, foes, "foe")
        self.walled = world.layers["walk"].copy()
        self.walled[tuple(np.transpose(goals + foes))] = 0
        found = [(start, name, scout.route(start, name)) for start, name in zip(starts, names, strict=True)]
        self.pairs = [(start, name) for start, name, route in found if route is not None]
        self.ends = [(start, route[-1]) for start, _, route in found if route is not None]

    def entrants(self) -> tuple[Entrant, dict[str, Entrant | None]]:
        return peers.own_routes(self.finder, self.pairs), peers.enter([peers.pyastar2d_routes], self.walled, self.ends)
