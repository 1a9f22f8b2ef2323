"""Several moves, and zones of control."""

import numpy as np
import pytest
from sketch import EQUAL, FOUR_WAY, cost, finder

import gridpath as gp
from gridpath.oracle import Oracle


def test_moves_are_not_cost_over_speed():
    assert [cost(move) for move in finder(".222", speed=3).plan((0, 0), (0, 3))] == [2, 2, 2]
    assert finder(".222", speed=1).plan((0, 0), (0, 3)) is None


def test_the_fewest_moves_may_not_be_the_cheapest_route():
    walker = finder("..3./.2..", FOUR_WAY, speed=3)
    assert cost(walker.route((0, 0), (0, 3))) == 5
    assert [cost(move) for move in walker.plan((0, 0), (0, 3))] == [3, 3]


def test_a_double_move_loses_what_is_unspent():
    area = finder(".222", speed=3).reach((0, 0), moves=2)
    assert dict(zip(area, area.moves.tolist(), strict=True)) == {(0, 0): 0, (0, 1): 1, (0, 2): 2}


def test_zones_of_control():
    stop = np.array([[False, False, True, False, False]])
    walker = finder(".....", speed=4)
    assert sorted(walker.reach((0, 0), stop=stop)) == [(0, 0), (0, 1), (0, 2)]
    assert [move[-1] for move in walker.plan((0, 0), (0, 4), stop=stop)] == [(0, 2), (0, 4)]


@pytest.mark.parametrize("seed", range(12))
def test_a_rest_on_an_odd_diagonal_is_not_always_a_gain(seed):
    costs = np.random.default_rng(seed).choice([1, 1.5, 3], (7, 12))
    walker = gp.Pathfinder(gp.World(costs, rules=EQUAL.variant(diagonals="alternating")), gp.Mover(6))
    area, best = walker.reach((0, 0), moves=3), Oracle.of(walker, 10**6).reach((0, 0), moves=3).answer()
    assert dict(zip(area, area.costs.tolist(), strict=True)) == {cell: way.cost for cell, way in best.items()}


@pytest.mark.parametrize("diagonals", ["equal", "exact", "alternating"])
@pytest.mark.parametrize("has_stops", [False, True])
def test_long_plans_agree_with_the_oracle(diagonals, has_stops):
    random = np.random.default_rng(1)
    costs = random.choice([0, 1, 2], (7, 44), p=[0.1, 0.75, 0.15])
    costs[3, [0, -1]] = 1
    stop = random.random(costs.shape) < 0.2 if has_stops else None
    walker = gp.Pathfinder(gp.World(costs, rules=EQUAL.variant(diagonals=diagonals)), gp.Mover(4))
    best = Oracle.of(walker, 10**6).plan((3, 0), (3, 43), stop=stop).answer()
    moves = walker.plan((3, 0), (3, 43), stop=stop)
    assert (len(moves), sum(move.cost for move in moves)) == (best.moves, pytest.approx(best.cost))
