"""Traffic on hexagons, and with ranges of any shape."""

import numpy as np
import pytest

import gridpath as gp

from .streets import Street

each_layout = pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])


@each_layout
def test_alone_it_follows_a_best_route(layout):
    street = Street("a.3#../..3#../.,..../......", gp.PLAIN.variant(grid=layout), {"a": (0, 5)})
    best = street.finder.route("a", (0, 5))
    entered = street.run(int(best.cost))["a"]
    assert street.statuses("a") == ["arrived"]
    assert gp.Pathfinder(street.world, street.finder.mover).measure([best[0], *entered]).cost == best.cost


@each_layout
@pytest.mark.parametrize("effort", [None, 200])
def test_a_crowd_gets_home_by_legal_steps(layout, effort):
    rng, rules = np.random.default_rng(3), gp.PLAIN.variant(grid=layout)
    rooms = rng.choice([1, 1, 2], (14, 14))
    rooms[4::5] = rooms[:, 4::5] = 0
    rooms[4::5, 2::5] = rooms[2::5, 4::5] = 1
    street = Street("/".join("".join(str(cost or "#") for cost in row) for row in rooms), rules)
    alone, names = gp.Pathfinder(gp.World(rooms, rules=rules)), [f"m{number}" for number in range(45)]
    starts, goals = ([tuple(cell) for cell in rng.permutation(np.argwhere(rooms))[:45].tolist()] for _ in "ab")
    for name, start in zip(names, starts, strict=True):
        street.world.place(name, start, team="monsters")
    street.send(names, goals)
    entered = street.run(400, effort=effort)
    assert street.cells(names) == goals
    for name, start in zip(names, starts, strict=True):
        assert alone.measure([start, *entered.get(name, [])]).complete  # it raises for an illegal step


@each_layout
def test_six_surround_one(layout):
    street = Street("abc....../def....h./.........", gp.PLAIN.variant(grid=layout))
    street.send(list("abcdef"), "h")
    street.run(40)
    ring = gp.Pathfinder(gp.World(np.ones((3, 9)), rules=street.world.rules)).reach((1, 7), 1)
    assert {*street.cells("abcdef"), (1, 7)} == set(ring)


@pytest.mark.parametrize("grid", ["square", "odd-r"])
def test_a_gun_keeps_its_least_range_as_its_target_comes_on(grid):
    street = Street(".....ah", gp.PLAIN.variant(grid=grid))
    street.send("a", "h", within_cells=gp.Range(4, least=3))
    street.run(5)
    assert (street.cells("a"), street.statuses("a")) == ([(0, 3)], ["arrived"])
    street.world.move("h", (0, 4))
    street.run(5)
    assert (street.cells("a"), street.statuses("a")) == ([(0, 1)], ["arrived"])
