"""`Route.distance`: the ground covered, whatever it cost."""

import math
import pickle

import pytest
from sketch import finder

import gridpath as gp
from gridpath import SQUARES

FIVE_TEN = SQUARES.variant(diagonals="alternating")
OPEN = "/".join(["....."] * 5)


def test_ground_covered_is_not_movement_spent():
    routes = [finder(".,~..", SQUARES, **mover).route((0, 0), (0, 4)) for mover in ({}, {"mode_speeds": {"fly": 60}})]
    assert [(route.cost, route.distance) for route in routes] == [(30, 20), (10, 20)]
    assert (routes[0].truncate(20).distance, routes[0].truncate(0).distance) == (10, 0)
    assert pickle.loads(pickle.dumps(routes[0])).distance == 20


@pytest.mark.parametrize(
    ("diagonals", "feet"), [("none", 30), ("equal", 15), ("exact", 15 * math.sqrt(2)), ("alternating", 20), (1.5, 22.5)]
)
def test_diagonals_count_as_the_rules_have_them(diagonals, feet):
    walker = finder(OPEN, SQUARES.variant(diagonals=diagonals))
    assert walker.route((0, 0), (3, 3)).distance == pytest.approx(feet)
    assert walker.push((0, 0), (1, 1), feet).distance == pytest.approx(feet)


def test_each_move_begins_on_a_short_diagonal():
    walker = finder(OPEN, FIVE_TEN, speed=5)
    assert [move.distance for move in walker.plan((0, 0), (3, 3))] == [5, 5, 5]
    assert walker.reach((0, 0), moves=3).route((3, 3)).distance == 15
    assert walker.route((0, 0), (1, 1), odd_diagonal=True).distance == 10


def test_every_step_between_hexagons_is_one_cell():
    route = finder(OPEN, gp.PLAIN.variant(grid="odd-r", diagonals="alternating")).route((0, 0), (4, 4))
    assert route.distance == len(route) - 1 == 6


def test_height_counts():
    assert finder("..|..", gp.PLAIN).route((0, 0, 0), (1, 0, 1)).distance == math.sqrt(2)
    assert finder(".|_|_", gp.TERIOCK, mode_speeds={"fly": 30}).route((2, 0, 0), (0, 0, 0)).distance == 10
    assert finder("#.|#_|._", SQUARES, max_drop=10).route((2, 0, 0), (0, 0, 1)).distance == 15


def test_links_and_teleports_cover_none():
    walker = finder("..#..")
    walker.world.link((0, 1), (0, 3), 7)
    assert walker.route((0, 0), (0, 4)).distance == 2
    assert finder("._.", teleport=gp.Teleport(2)).route((0, 0), (0, 2)).distance == 0


def test_a_squeezed_mover_covers_what_its_token_does():
    for sketch in ("..#../.....", "...../..#.."):
        assert finder(sketch, gp.PLAIN, size=2).route((0, 0), (0, 3)).distance == 3
