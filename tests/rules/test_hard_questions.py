"""Ordinary questions with very many ways to weigh up. Each is asked at full size, and small enough for the oracle."""

import math

import numpy as np
import pytest
from equivalence import compare_areas, compare_routes
from sketch import EQUAL

import gridpath as gp
from gridpath.oracle import Oracle


def diver(side, speed):
    """A square pond of uneven cost, with a bank down its left."""
    costs = np.random.default_rng(0).uniform(1, 1.3, (side, side + 1))
    wet = np.indices(costs.shape)[1] > 0
    pond = gp.World({"walk": costs * ~wet, "swim": costs * wet}, tags={"underwater": wet}, rules=gp.SQUARES)
    return gp.Pathfinder(pond, gp.Mover(speed, mode_speeds={"swim": speed}, breath=9))


@pytest.mark.parametrize("breath", [6, 9, 60])
def test_two_moves_in_a_pond(breath):
    swimmer = gp.Pathfinder(diver(8, 30).world, gp.Mover(30, mode_speeds={"swim": 30}, breath=breath))
    one, two = (swimmer.reach((4, 0), moves=moves) for moves in (1, 2))
    assert set(one) == {cell for cell, moves in zip(two, two.moves, strict=True) if moves <= 1}
    assert set(one) < set(two) or breath == 6
    for cell in two:
        assert swimmer.measure(list(two.route(cell))).breath_left >= 0


def test_two_moves_in_a_small_pond():
    swimmer = diver(4, 15)
    compare_areas.reach(swimmer, Oracle.of(swimmer), (2, 0), moves=2)


def among_auras(side, count, radius):
    """Return a finder, the ends of a route, and the cheapest and the safest route between them."""
    rng, ground = np.random.default_rng(1), gp.World(np.ones((side, side)))
    rows, cols = np.indices(ground.shape)
    gaps = (np.hypot(rows - row, cols - col) for row, col in rng.integers(side, size=(count, 2)))
    ground.set_danger(..., sum(5 * np.exp(-((gap / radius) ** 2)) for gap in gaps))
    wary, ends = gp.Pathfinder(ground), ((0, 0), (side - 1, side - 1))
    return wary, ends, gp.Pathfinder(ground, gp.Mover(caution=0)).route(*ends), wary.route(*ends)


def test_a_budget_between_the_cheapest_route_and_the_safest():
    wary, ends, cheapest, safest = among_auras(324, 200, 10)
    budget = (cheapest.cost + safest.cost) / 2
    route = wary.route(*ends, budget=budget)
    assert route[-1] == ends[1]
    assert cheapest.cost < route.cost <= budget
    assert safest.cost + safest.danger <= route.cost + route.danger < cheapest.cost + cheapest.danger


@pytest.mark.parametrize("share", [0.25, 0.5, 0.9])
def test_a_budget_among_a_few_auras(share):
    wary, ends, cheapest, safest = among_auras(10, 3, 2)
    assert cheapest.cost < safest.cost
    compare_routes.route(wary, Oracle.of(wary), *ends, budget=cheapest.cost + share * (safest.cost - cheapest.cost))


def before_a_vault(side, teleport):
    """Return a finder, a start, and a walled-in cell five cells away."""
    costs, middle = np.ones((side, side)), side // 2
    costs[middle - 1 : middle + 2, middle - 1 : middle + 2] = 0
    costs[middle, middle] = 1
    return gp.Pathfinder(costs, gp.Mover(teleport=teleport)), (middle, middle - 5), (middle, middle)


@pytest.mark.parametrize("uses", [1, 2, math.inf])
def test_no_teleport_sees_into_a_sealed_cell(uses):
    mage, start, vault = before_a_vault(1024, gp.Teleport(12, uses))
    assert mage.route(start, vault) is None


@pytest.mark.parametrize("sight", [True, False])
def test_a_sealed_cell_on_a_small_map(sight):
    mage, start, vault = before_a_vault(11, gp.Teleport(3, sight=sight))
    compare_routes.route(mage, Oracle.of(mage), start, vault)


def rooms(side, width):
    """Square rooms, with one doorway somewhere in each wall."""
    rng, costs = np.random.default_rng(2), np.ones((side, side))
    costs[width::width] = costs[:, width::width] = 0
    for wall in range(width, side, width):
        for room in range(0, side, width):
            costs[wall, room + rng.integers(1, width)] = costs[room + rng.integers(1, width), wall] = 1
    return gp.World(costs, rules=EQUAL)


def test_a_long_teleport_among_rooms():
    house, ends = rooms(200, 20), ((1, 1), (198, 198))
    walk = gp.Pathfinder(house).route(*ends)
    mage = gp.Pathfinder(house, gp.Mover(teleport=gp.Teleport(60)))
    route = mage.route(*ends)
    jump = route.modes.index("teleport")
    assert (route[-1], route.modes.count("teleport")) == (ends[1], 1)
    assert mage.teleport(route[jump], route[jump + 1]).ok
    # No teleport from the walker's route, or from where this one leaves, does better.
    left, walked = gp.Pathfinder(house).field([ends[1]]).values, gp.Pathfinder(house).distances([ends[0]])
    for cell in [*list(walk)[::10], route[jump]]:
        assert route.cost <= walked[cell] + left[mage.teleport_targets(cell).mask()].min()
    assert route.cost == walked[route[jump]] + left[route[jump + 1]]


def test_a_teleport_among_a_few_rooms():
    mage = gp.Pathfinder(rooms(12, 4), gp.Mover(teleport=gp.Teleport(5)))
    compare_routes.route(mage, Oracle.of(mage), (1, 1), (11, 11))
