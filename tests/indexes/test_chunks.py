"""The chunk loop, on flat worlds with room for it, against the oracle."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from equivalence.compare import compare
from equivalence.questions import Asker
from equivalence.scenes import COST_RANGES, FEATURES, bare_scene, tabletop_scene

import gridpath as gp
from gridpath.indexes.jumps import Jumps
from gridpath.oracle import Oracle
from gridpath.queries import pairs, spreading

KINGS = gp.PLAIN.variant(diagonals="equal", corners="ignore")
ALTERNATING = gp.SQUARES.variant(diagonals="alternating")
FLAT_FEATURES = [feature for feature in FEATURES if feature not in ("large", "leaps", "teleports")]


@pytest.fixture(autouse=True)
def without_jump_search_or_swatches(monkeypatch):
    monkeypatch.setattr(Jumps, "applies", lambda _: False)
    monkeypatch.setattr(spreading, "fits_a_swatch", lambda *_: False)


def random_scene(rng):
    shape, costs = (rng.randint(8, 17), rng.randint(8, 17)), rng.choice([*COST_RANGES, "whole", "whole"])
    if rng.random() < 0.4:
        scene = bare_scene(rng, shape, costs, rng.choice(["square"] * 4 + ["odd-r", "even-q"]))
    else:
        scene = tabletop_scene(rng, shape, costs, sorted(rng.sample(FLAT_FEATURES, rng.randint(1, 4))))
    scene.thorough = False
    return scene


@pytest.mark.parametrize("query", ["route", "nearest", "routes", "reach", "reach_many", "distances", "field", "flee"])
def test_chunks_agree_with_the_oracle(query, tried):
    rng = random.Random(query)
    for _ in range(25):
        scene = random_scene(rng)
        finder = scene.finder()
        oracle = Oracle.of(finder, 12_000)
        for _ in range(3):
            compare(query, finder, oracle, getattr(Asker(rng, oracle, True), query)())
    assert tried.count("chunks") + tried.count("landmarks") >= 10 and "chunks" in tried


@pytest.mark.parametrize(
    "rules", [KINGS, gp.PLAIN, gp.SQUARES, ALTERNATING], ids=["kings", "exact", "squares", "5-10-5"]
)
@pytest.mark.parametrize("shape", [(8, 8), (8, 9), (14, 15), (16, 22), (9, 60)])
def test_every_start_lays_the_chunks_another_way(shape, rules, tried):
    rng = np.random.default_rng(shape)
    finder = gp.Pathfinder(gp.World(rng.choice([0, 1, 1, 2, 7], shape), rules=rules))
    oracle = Oracle.of(finder)
    for start in list(np.ndindex(shape))[:: 1 + shape[1] // 8]:
        expected = oracle.distances([start]).answer()
        assert finder.distances([start]) == pytest.approx(expected)
        area = finder.reach(start, 9 * rules.cell_size)
        assert dict(zip(area, area.costs, strict=True)) == pytest.approx(
            {cell: cost for cell, cost in np.ndenumerate(expected) if cost <= 9 * rules.cell_size + 1e-9}
        )
        goals = rng.integers(shape, size=(3, 2))
        assert finder.routes(start, goals).costs == pytest.approx(expected[tuple(goals.T)])
    assert set(tried) == {"chunks"}


def test_costs_that_outgrow_sixteen_bits_beside_a_cheap_lane():
    costs = np.zeros((8, 400))
    costs[0], costs[2], costs[1, 0] = 1, 250, 1
    finder, far = gp.Pathfinder(gp.World(costs, rules=KINGS)), 1 + 399 * 250
    assert finder.distances([(0, 0)])[2, -1] == finder.route((0, 0), (2, 399)).cost == far
    assert finder.reach((0, 0), math.inf).costs.max() == far
    assert finder.route((0, 0), (2, 5)).cost == 1 + 5 * 250  # and nothing is left over from those


def test_a_start_in_a_wall_with_landmarks_and_a_budget():
    costs = np.random.default_rng(2).integers(1, 4, (12, 12))
    costs[6, 5], costs[5, 5], costs[4, 5] = 0, 1, 1
    finder = gp.Pathfinder(costs)
    finder.prepare()
    assert finder.route((6, 5), (4, 5), budget=3).cost == 2


@pytest.mark.parametrize("rules", [gp.SQUARES, gp.SQUARES.variant(diagonals="exact"), ALTERNATING])
@pytest.mark.parametrize(("width", "last"), [(2, "chunks"), (14, "labels")])
def test_chunks_cross_water_that_the_lungs_allow(width, last, rules, tried):
    world = gp.World.from_text("\n".join(["...." + "w" * width + "...."] * 8), rules=rules)
    finder = gp.Pathfinder(world, gp.Mover(breath=18))
    oracle = Oracle.of(finder)
    forward = "flood" if last == "labels" and rules is gp.SQUARES else last
    assert finder.distances([(3, 0)]) == pytest.approx(oracle.distances([(3, 0)]).answer()) and tried[-1] == forward
    assert finder.field([(3, 0)]).values == pytest.approx(oracle.field([(3, 0)]).answer()) and tried[-1] == last


@pytest.mark.parametrize("caution", [0, 1, 2.5])
def test_chunks_take_the_least_dangerous_of_equally_good_routes(caution, tried):
    rng = np.random.default_rng(3)
    world = gp.World(rng.integers(1, 4, (16, 16)), danger=rng.integers(0, 3, (16, 16)), rules=KINGS)
    finder = gp.Pathfinder(world, gp.Mover(caution=caution))
    oracle = Oracle.of(finder)
    for start, goal in rng.integers(16, size=(25, 2, 2)).tolist():
        route, best = finder.route(tuple(start), tuple(goal)), oracle.route(tuple(start), tuple(goal)).answer()
        assert (route.cost, route.danger) == (best.cost, best.danger)
    assert set(tried) == {"chunks"}


def test_steps_that_vanish_in_the_sum():
    costs = np.full((9, 30), 1e-6)
    costs[:, 3], costs[1:, 9] = 1e12, 0
    route = gp.Pathfinder(costs).route((4, 0), (4, 29))
    assert (route[-1], route.cost) == ((4, 29), pytest.approx(1e12))


@pytest.mark.parametrize("cost", [0, 0.5, 2])
def test_links_both_ways_on_a_map_of_whole_prices(cost):
    world = gp.World(np.random.default_rng(0).integers(1, 5, (20, 40)), rules=KINGS)
    world.link((3, 3), (15, 35), cost)
    world.link((15, 35), (3, 3), cost)
    finder = gp.Pathfinder(world)
    expected = Oracle.of(finder).distances([(0, 0)]).answer()
    assert finder.distances([(0, 0)]) == pytest.approx(expected)
    assert finder.route((0, 0), (19, 39)).cost == pytest.approx(expected[19, 39])


def test_a_large_batch_of_areas_is_the_same_as_one_at_a_time():
    rng = np.random.default_rng(1)
    finder = gp.Pathfinder(gp.World(rng.choice([0, 1, 1, 1, 3], (90, 90)), rules=KINGS))
    starts, budgets = rng.integers(90, size=(600, 2)), np.linspace(20, 40, 600)
    areas = finder.reach_many(starts, budgets, workers=1)
    finder.reach_many(starts[::-1], budgets, workers=1)  # which must not write over the first
    assert len(areas.costs) > 1 << 19
    for number in range(0, 600, 23):
        alone = finder.reach(starts[number], budgets[number])
        assert np.array_equal(areas[number].cells, alone.cells) and np.array_equal(areas[number].costs, alone.costs)


def test_a_paused_route_goes_on_in_the_loop_that_began_it(monkeypatch):
    costs = np.random.default_rng(0).integers(1, 4, (150, 150)).astype(float)
    costs[0, 0], costs[140, :-1] = math.pi, 0
    finder, goals = gp.Pathfinder(gp.World(costs, rules=KINGS)), [(2, 3), (149, 1)]
    expected = finder.routes((1, 1), goals).costs
    finder.world.set_cost((0, 0), 1)  # whole prices now fit, but only the next large query will find that out
    [space] = finder._engine.pool.idle
    meter, add, pauses = space.work.meter, pairs._Found.add, []
    meter.effort, meter.expansions, meter.quota, meter.is_rationed = 0, 0, 5000, True

    def add_while_another_thread_asks(*arguments):
        if meter.is_paused:
            meter.is_rationed = False
            with ThreadPoolExecutor(1) as pool:
                pauses.append(pool.submit(finder.distances, [(0, 0)]).result())
        add(*arguments)

    monkeypatch.setattr(pairs._Found, "add", add_while_another_thread_asks)
    assert finder.routes((1, 1), goals, workers=1).costs.tolist() == expected.tolist() and pauses
    assert np.isinf(space.work.states.weight).all()


def test_a_huge_reward_does_not_blur_the_values_beyond_a_wall():
    costs = np.random.default_rng(0).uniform(1, 3, (30, 30))
    costs[:, 1] = 0
    finder = gp.Pathfinder(costs)
    both = finder.field([(3, 0), (3, 2)], values=[-1e15, 0])
    assert both.values[:, 2:] == pytest.approx(finder.field([(3, 2)]).values[:, 2:])
