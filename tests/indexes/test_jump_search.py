"""Jump search on maps too large for the oracle, where runs are cut short and sweeps pause, against `distances`."""

import numpy as np
import pytest

import gridpath as gp
from gridpath.indexes.jumps import Jumps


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


@pytest.mark.parametrize("diagonals", ["exact", "equal", "none", 1.5, 2])
def test_cutting_the_corners_of_pits(diagonals, tried, monkeypatch):
    monkeypatch.setattr(Jumps, "applies", lambda _: True)  # however cluttered the map is
    rng, terrains = np.random.default_rng(1), dict(enumerate(".#_"))
    ids = rng.choice(3, (90, 130), p=[0.94, 0.05, 0.01])
    world = gp.World.from_terrain(ids, terrains, rules=gp.PLAIN.variant(diagonals=diagonals, corners="solid"))
    finder = gp.Pathfinder(world)
    for _ in range(8):
        for row, col in rng.integers(ids.shape, size=(6, 2)):
            world.set_terrain(np.s_[row : row + 2, col : col + 3], gp.LEGEND[rng.choice([*".#_"])])
        start, goals = rng.integers(ids.shape), rng.integers(ids.shape, size=(60, 2))
        expected = finder.distances([start])[tuple(goals.T)]
        tried.clear()
        assert finder.routes(start, goals).costs == pytest.approx(expected, rel=1e-12)
        assert tried[0] == "jump"


def test_hubs_stand_aside_only_while_a_corner_can_be_cut(tried):
    rows = ["..#....", "..#....", "....#..", "#######", "_______"]
    world = gp.World.from_text("\n".join(rows), rules=gp.PLAIN.variant(corners="solid"))
    finder = gp.Pathfinder(world)
    finder.prepare()

    def answer():
        return round(finder.route((0, 1), (0, 3)).cost, 3), tried[-1]

    assert answer() == (6, "hubs")
    world.set_terrain((1, 2), gp.LEGEND["_"])
    cost, strategy = answer()
    assert cost == 4.828 and strategy != "hubs"
    finder.prepare()
    assert answer()[0] == 4.828
    unedited = gp.Pathfinder(world)
    unedited.prepare()
    assert round(unedited.route((0, 1), (0, 3)).cost, 3) == 4.828
    world.set_terrain((1, 2), gp.LEGEND["#"])
    assert answer() == (6, "hubs")
