"""The swatch loop, which lists small areas where prices are whole, against the oracle."""

import random

import numpy as np
import pytest
from equivalence.compare import compare
from equivalence.questions import Asker
from equivalence.scenes import bare_scene, tabletop_scene

import gridpath as gp
from gridpath.oracle import Oracle

KINGS = gp.PLAIN.variant(diagonals="equal", corners="ignore")


def as_dict(area):
    return dict(zip(area, area.costs.tolist(), strict=True))


def assert_right(finder, starts, budgets):
    oracle = Oracle.of(finder)
    for start, budget, area in zip(starts, budgets, finder.reach_many(starts, budgets), strict=True):
        costs = oracle.distances([start]).answer()
        expected = {cell: cost for cell, cost in np.ndenumerate(costs) if cost <= budget * (1 + 1e-9)}
        assert as_dict(area) == pytest.approx(expected) and len(area) == len(expected) and next(iter(area)) == start


@pytest.mark.parametrize("query", ["reach", "reach_many"])
def test_swatches_agree_with_the_oracle(query, tried):
    rng = random.Random(query)
    for _ in range(120):
        shape = rng.randint(8, 17), rng.randint(8, 17)
        if rng.random() < 0.3:
            scene = bare_scene(rng, shape, "whole", rng.choice(["square", "odd-r", "even-q"]))
        else:
            scene = tabletop_scene(rng, shape, "whole", ["creatures"])
        scene.thorough = False
        finder = scene.finder()
        oracle = Oracle.of(finder, 12_000)
        for _ in range(2):
            compare(query, finder, oracle, getattr(Asker(rng, oracle, True), query)())
    assert tried.count("swatch") >= 15


@pytest.mark.parametrize("rules", [KINGS, gp.PLAIN.variant(diagonals="equal"), gp.PLAIN.variant(diagonals="none")])
@pytest.mark.parametrize("shape", [(8, 8), (9, 70), (70, 9), (66, 67)])
def test_every_radius_at_every_edge_of_the_map(shape, rules, tried):
    rng = np.random.default_rng(shape)
    costs = rng.choice([0, 1, 2, 7], shape, p=[0.06, 0.84, 0.05, 0.05])
    starts = [(row, col) for row in (0, shape[0] // 2, shape[0] - 1) for col in (0, shape[1] // 2, shape[1] - 1)]
    costs[tuple(np.transpose(starts))] = 1
    finder = gp.Pathfinder(gp.World(costs, rules=rules))
    oracle = Oracle.of(finder)
    for start in starts:
        expected = oracle.distances([start]).answer()
        for budget, area in enumerate(finder.reach_many([start] * 32, range(32))):
            assert as_dict(area) == {tuple(cell): expected[*cell] for cell in np.argwhere(expected <= budget).tolist()}
    assert set(tried) == {"swatch"}


@pytest.mark.parametrize(("budget", "loop"), [(25.3, "swatch"), (25.4, "chunks")])
def test_units_up_to_the_most_that_a_byte_holds(budget, loop, tried):
    costs = np.random.default_rng(1).choice([1, 1.1, 9.9, 25.4], (20, 60), p=[0.5, 0.4, 0.05, 0.05])
    assert_right(gp.Pathfinder(gp.World(costs, rules=KINGS)), [(3, 3), (10, 30)], [budget, 7.7])
    assert set(tried) == {loop}


def test_a_start_in_a_wall_is_left_to_another_loop(tried):
    costs = np.ones((12, 12))
    costs[5, 5] = 0
    assert_right(gp.Pathfinder(gp.World(costs, rules=KINGS)), [(2, 2), (5, 5), (9, 9)], [3, 3, 3])
    assert set(tried) == {"swatch", "flood"}


def test_foes_block_and_allies_are_passed(tried):
    world = gp.World(np.ones((9, 40)), rules=gp.SQUARES)
    for row in range(9):
        world.place(f"orc {row}", (row, 18), team="orcs")
        world.place(f"elf {row}", (row, 23), team="elves")
    world.place("chief", (4, 20), team="orcs")
    area = gp.Pathfinder(world, gp.Mover(team="orcs")).reach("chief", 30)
    assert {col for _, col in area} == {14, 15, 16, 17, 19, 20, 21, 22} and tried == ["swatch"]
