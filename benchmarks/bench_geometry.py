"""Routes over hexagons, and fields of view."""

import numpy as np
import pytest

import gridpath as gp

from . import peers, targets, terrain
from .bench_routes import each_size, problem
from .racing import Entrant

TABLE = "Hexagons and fields of view"
VIEWS = 200
MAPS = {
    "terrain": lambda shape: terrain.weighted(shape) > 0,
    "rooms": lambda shape: terrain.rooms(max(shape))[: shape[0], : shape[1]] > 0,
    "scattered walls": lambda shape: terrain.scattered(max(shape))[: shape[0], : shape[1]] > 0,
}
LEAST_AGREEMENT = 0.9  # tcod's walls are diamonds, so it sees a little further round them


@peers.library("w9-pathfinding")
def w9_hexagon_routes(costs, pairs):
    from w9_pathfinding.envs import HexGrid, HexLayout
    from w9_pathfinding.pf import AStar

    grid = HexGrid(np.where(costs > 0, costs, -1).tolist(), layout=HexLayout.odd_r)
    find_path, xy_pairs = AStar(grid).find_path, [(start[::-1], goal[::-1]) for start, goal in pairs]
    return Entrant(
        lambda: [find_path(start, goal) for start, goal in xy_pairs],
        lambda paths: [grid.calculate_cost(path) for path in paths],
    )


@each_size
def bench_hexagons(race, shape):
    costs, pairs, finder = problem(shape, gp.Rules(grid="odd-r"))
    ours, theirs = peers.own_routes(finder, pairs), peers.enter([w9_hexagon_routes], costs, pairs)
    race(targets.ROUTE_HEXAGONS, terrain.label(shape), ours, theirs, queries=len(pairs))


@peers.library("tcod")
def tcod_views(world, clear, cells, radius):
    from tcod.constants import FOV_SYMMETRIC_SHADOWCAST
    from tcod.map import compute_fov

    def view(cell):
        return compute_fov(clear, cell, radius, algorithm=FOV_SYMMETRIC_SHADOWCAST)

    def run():
        for cell in cells:
            view(cell)

    own, theirs = np.array([(world.visible(cell, lamp(radius)), view(cell)) for cell in cells]).swapaxes(0, 1)
    assert (own & theirs).sum() >= LEAST_AGREEMENT * own.sum()
    return Entrant(run)


def lamp(radius):
    """tcod's circle leaves out its rim."""
    return gp.Range(radius - 1e-6, shape="circle")


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize(("shape", "radius"), [((45, 80), 8), ((256, 256), 20)], ids=["80", "256"])
def bench_visible(race, shape, radius, name):
    clear = MAPS[name](shape)
    world, cells, within = gp.World(clear), terrain.sample(np.argwhere(clear), VIEWS), lamp(radius)

    def run():
        for cell in cells:
            world.visible(cell, within)

    theirs = peers.enter([tcod_views], world, clear, cells, radius)
    race(targets.VISIBLE, f"{terrain.label(shape)}, radius {radius}, {name}", run, theirs, queries=VIEWS)
