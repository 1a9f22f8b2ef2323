"""`Mover(max_drop=...)`: stepping off an edge on purpose."""

import math

import numpy as np
import pytest
from sketch import cost, finder

import gridpath as gp
from gridpath import SQUARES

LEDGE, TOP, FOOT = "#..|#__|.__", (2, 0, 0), (0, 0, 1)
WIDE_LEDGE = "##../##..|..__/..__"


@pytest.mark.parametrize(("max_drop", "feet"), [(0, None), (5, None), (9.9, None), (10, 5), (math.inf, 5)])
def test_dropping_from_a_ledge(max_drop, feet):
    route = finder(LEDGE, SQUARES, max_drop=max_drop).route(TOP, FOOT)
    assert cost(route) == feet
    assert route is None or (route.modes, route.drop) == (("walk", "fall", "fall"), 10)


def test_the_limit_is_for_each_drop():
    route = finder("##.|#._|.__", SQUARES, max_drop=5).route(TOP, (0, 0, 2))
    assert (route.cost, route.drop) == (10, 10)


def test_it_pays_for_plain_floor_in_its_own_way():
    assert cost(finder("#,|._", gp.TERIOCK, max_drop=5, conditions={"hidden"}).route((1, 0, 0), FOOT)) == 20
    assert finder("#.|._", gp.TERIOCK, max_drop=5, modes={"crawl"}).route((1, 0, 0), FOOT).modes == ("crawl", "fall")


def test_it_lands_only_where_it_can_be():
    assert finder("#~|._", SQUARES, max_drop=5).route((1, 0, 0), FOOT).drop == 5
    assert finder("#~|._", SQUARES, max_drop=5, modes={"walk"}).route((1, 0, 0), FOOT) is None


def test_it_climbs_down_as_far_as_it_must():
    route = finder("#L.|#H_|#H_|.H_", SQUARES, max_drop=10).route((3, 0, 0), (0, 0, 2))
    assert (route.cost, route.modes) == (25, ("climb", "climb", "walk", "fall", "fall"))


def test_nothing_ends_in_mid_air():
    jumper = finder(LEDGE, SQUARES, max_drop=10)
    assert set(jumper.reach(TOP, 5)) == {TOP, FOOT}
    assert jumper.field([(0, 0, 2)]).step(TOP) == FOOT
    assert [move[-1] for move in jumper.plan(TOP, (0, 0, 2), budget=5)] == [FOOT, (0, 0, 2)]
    jumper.world.place("friend", FOOT, team="us")
    route = gp.Pathfinder(jumper.world, gp.Mover(team="us", max_drop=10)).route(TOP, (0, 0, 2))
    assert list(route.truncate(5)) == [TOP]


@pytest.mark.parametrize("cell", [(2, 0, 1), (1, 0, 1), FOOT])
def test_a_foe_anywhere_on_the_way_down_has_to_be_tumbled_past(cell):
    jumper = finder(LEDGE, SQUARES, max_drop=10)
    jumper.world.place("bat", cell)
    assert jumper.route(TOP, (0, 0, 2)) is None
    acrobat = gp.Pathfinder(jumper.world, gp.Mover(max_drop=10, tumble=True))
    assert acrobat.route(TOP, (0, 0, 2)).checks == ((cell, "tumble", None),)


def test_a_large_mover_walks_out_until_nothing_holds_it_up():
    route = finder(WIDE_LEDGE, SQUARES, size=2, max_drop=5).route((1, 0, 0), (0, 0, 2))
    assert (route.cost, route.modes, route.crowded) == (10, ("walk", "walk", "fall"), False)


def test_a_drawn_drop_lists_the_cells_fallen_through():
    jumper = finder(LEDGE, SQUARES, max_drop=10)
    assert jumper.measure([TOP, (2, 0, 1), (1, 0, 1), FOOT]).cost == 5
    with pytest.raises(gp.InvalidValueError, match="max_drop"):
        jumper.measure([TOP, (2, 0, 1), FOOT])


def test_traffic_drops_in_one_stride():
    jumper = finder(LEDGE, SQUARES, max_drop=10)
    jumper.world.place("cat", TOP)
    traffic = gp.Traffic(jumper.world)
    traffic.send(jumper, "cat", (0, 0, 2))
    assert list(traffic.tick(1 / 6).moved["cat"]) == [(2, 0, 1), (1, 0, 1), FOOT]


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("thorough", [False, True])
def test_prepared_finders_follow_edits_far_below_an_edge(size, thorough):
    rng, shape = np.random.default_rng(size), (6, 12, 12)
    above = np.arange(6)[:, None, None] - np.kron(rng.integers(6, size=(4, 4)), np.ones((3, 3), int))
    world = gp.World.from_terrain(np.sign(above) + 1, dict(enumerate("#._")), rules=SQUARES)
    mover = gp.Mover(size=size, max_drop=20)
    prepared, drops = gp.Pathfinder(world, mover), 0
    prepared.prepare(thorough=thorough)
    for _ in range(40):
        world.set_terrain(tuple(rng.integers(shape)), gp.LEGEND[rng.choice([*"._#"])])
        starts, goals = rng.choice(np.argwhere(world.layers["walk"]), (2, 60))
        routes = prepared.routes(starts, goals)
        assert routes.costs.tolist() == gp.Pathfinder(world, mover).routes(starts, goals).costs.tolist()
        drops += sum(route.drop > 0 for route in routes if route)
    assert drops > 40


def test_it_is_checked_and_can_be_read_from_a_file(tmp_path):
    with pytest.raises(gp.InvalidValueError, match="max_drop"):
        gp.Mover(max_drop=-5)
    (tmp_path / "cat.toml").write_text("max_drop = 20\n")
    assert gp.load_mover(tmp_path / "cat.toml") == gp.Mover(max_drop=20)
