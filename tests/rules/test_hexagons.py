"""Hexagons, on maps small enough to check by eye."""

import pickle

import numpy as np
import pytest
from sketch import finder, world

import gridpath as gp
from gridpath.oracle.hexagons import Hexagons

each_layout = pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
ODD_ROWS = gp.PLAIN.variant(grid="odd-r")


@pytest.mark.parametrize(
    ("layout", "corners"),
    [
        ("odd-r", {(0, 2), (2, 2)}),
        ("even-r", {(0, 0), (2, 0)}),
        ("odd-q", {(2, 0), (2, 2)}),
        ("even-q", {(0, 0), (0, 2)}),
    ],
)
def test_a_hexagon_has_six_neighbours(layout, corners):
    around = finder(".../.../...", gp.PLAIN.variant(grid=layout)).reach((1, 1), 1)
    assert set(around) == {(1, 1), (0, 1), (2, 1), (1, 0), (1, 2), *corners}


@each_layout
@pytest.mark.parametrize("start", [(0, 3), (5, 2), (8, 9)])
def test_every_query_counts_the_same_steps_over_open_ground(layout, start):
    plain = gp.World(np.ones((9, 10)), rules=gp.PLAIN.variant(grid=layout, diagonals="alternating"))
    steps = np.reshape([Hexagons(layout).steps(start, cell) for cell in np.ndindex(9, 10)], (9, 10))
    walker = gp.Pathfinder(plain)
    assert walker.distances([start]).tolist() == walker.field([start]).values.tolist() == steps.tolist()
    assert walker.routes([start], np.argwhere(steps >= 0)).costs.tolist() == steps.ravel().tolist()
    assert walker.reach(start, 1).mask(within_cells=2).tolist() == (steps <= 3).tolist()
    assert plain.visible(start, 4).tolist() == (steps <= 4).tolist()


@pytest.mark.parametrize(("middle", "is_seen"), [("...", True), ("#..", True), (".#.", True), ("##.", False)])
def test_sight_along_a_side_needs_one_open_hexagon(middle, is_seen):
    assert world(f".../{middle}/...", ODD_ROWS).sight((0, 1), (2, 1)) == is_seen


def test_there_is_no_seeing_round_by_the_edge_of_the_map():
    assert not world("../#./..", ODD_ROWS).sight((0, 0), (2, 0))


@each_layout
@pytest.mark.parametrize("shape", [(1, 7), (7, 1)])
def test_a_line_along_the_edge_stays_on_the_map(layout, shape):
    walker = gp.Pathfinder(gp.World(np.ones(shape), rules=gp.PLAIN.variant(grid=layout)), gp.Mover(speed=9))
    cells = list(np.ndindex(shape))
    for first, last in [(0, 6), (6, 0), (1, 5), (5, 1)]:
        assert len(walker.plan(cells[first], cells[last], stop=np.ones(shape, bool))) == abs(last - first)


def test_a_push_and_a_leap_keep_straight():
    assert list(finder("..../..../..../....", ODD_ROWS).push((0, 1), (1, 0), 5)) == [(0, 1), (1, 1), (2, 2), (3, 2)]
    jumper = finder(".###/____/____/....", ODD_ROWS, speed_factors={"leap": 1})
    assert list(jumper.route((0, 0), (3, 0))) == [(0, 0), (1, 0), (2, 1), (3, 1), (3, 0)]


@each_layout
def test_the_layout_is_saved_and_pickled(layout, tmp_path):
    saved = world("../..", gp.SQUARES.variant(grid=layout))
    saved.save(tmp_path / "map.npz")
    assert gp.load(tmp_path / "map.npz").rules == pickle.loads(pickle.dumps(saved)).rules == saved.rules


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: gp.Rules(grid="odd_r"), "Did you mean 'odd-r'"),
        (lambda _: gp.World(np.ones((2, 2, 2)), rules=ODD_ROWS), "cannot have levels"),
        (lambda hexes: gp.Pathfinder(hexes, gp.Mover(size=2)), "size is 2, but on hexagons"),
        (lambda hexes: hexes.place("ogre", (0, 0), size=2), "size is 2, but on hexagons"),
        (lambda hexes: hexes.set_wall((0, 0), (1, 1)), "not neighbours on odd-r"),
        (lambda hexes: hexes.set_walls([((0, 0), (0, 1)), ((2, 0), (1, 1))]), "not neighbours on odd-r"),
        (lambda hexes: hexes.visible((0, 0), gp.Range(2, shape="diamond")), "no range of the shape 'diamond'"),
        (lambda hexes: gp.Pathfinder(hexes).push((0, 0), (1, 1), 1), "leads to no neighbour"),
        (lambda hexes: gp.Pathfinder(hexes).drift((0, 0), np.ones((3, 3, 2)), 1), "leads to no neighbour"),
        (lambda hexes: gp.Pathfinder(hexes).measure([(0, 0), (1, 1)]), "neither neighbours nor linked"),
        (lambda hexes: gp.Pathfinder(hexes).advance([(0, 0)], finder(".../.../...").field([(2, 2)])), "another grid"),
    ],
)
def test_what_hexagons_lack_is_refused_by_name(call, cause):
    with pytest.raises(gp.GridpathError, match=cause):
        call(world(".../.../...", ODD_ROWS))
