"""Jump search on maps too large for the oracle, where runs are cut short and sweeps pause, against `distances`."""

import numpy as np
import pytest

import gridpath as gp


@pytest.mark.parametrize("corners", ["strict", "loose", "ignore"])
@pytest.mark.parametrize("diagonals", ["exact", "equal", "none", 1.5, 2])
@pytest.mark.parametrize(("shape", "density"), [((70, 700), 0.002), ((700, 65), 0.01), ((200, 200), 0.3)])
def test_routes_cost_what_dijkstra_finds(shape, density, diagonals, corners):
    rng = np.random.default_rng(len(corners) + shape[0])
    world = gp.World(rng.random(shape) > density, rules=gp.PLAIN.variant(diagonals=diagonals, corners=corners))
    finder = gp.Pathfinder(world)
    for turn in range(8):
        start = rng.integers(shape)
        # A wall beside the start makes even near goals need a search, whose runs are then too long to scan whole.
        wall = np.s_[max(start[0] - 3, 0) : start[0] + 4, min(start[1] + 1, shape[1] - 1)]
        world.set_cost(wall, 0)
        if turn == 5:
            finder.prepare()
        near = np.clip(start + rng.integers(-6, 7, (20, 2)), 0, np.array(shape) - 1)
        goals = np.vstack([near, rng.integers(shape, size=(20, 2))])
        expected = finder.distances([start])[tuple(goals.T)]
        assert finder.routes(start, goals).costs == pytest.approx(expected, rel=1e-12)
