"""Waypoints. `equivalence.compare_waypoints` checks that they are safe, and these that they are few."""

import pickle

import numpy as np
import pytest
from sketch import finder, hunt

import gridpath as gp


@pytest.mark.parametrize("grid", ["square", "odd-r", "even-q"])
def test_over_open_ground_they_are_the_ends(grid):
    walker = gp.Pathfinder(gp.World(np.ones((20, 50)), rules=gp.PLAIN.variant(grid=grid)))
    assert walker.route((2, 2), (15, 47)).waypoints(1.5).tolist() == [[2, 2], [15, 47]]
    assert walker.route((2, 2), (2, 2)).waypoints().tolist() == [[2, 2]]


@pytest.mark.parametrize("obstacle", "#~9^")
@pytest.mark.parametrize("radius", [0, 0.4])
def test_they_go_round_what_the_route_went_round(obstacle, radius):
    route = finder("......./...X.../...X...".replace("X", obstacle), gp.PLAIN).route((2, 0), (2, 6))
    points = route.waypoints(radius)
    assert 3 <= len(points) <= 5 and points[:, 0].min() == 0


def test_a_disc_as_wide_as_a_corridor_slides_down_it_and_a_wider_one_steps():
    route = finder("....").route((0, 0), (0, 3))
    assert (len(route.waypoints(0.5)), len(route.waypoints(0.51)), len(route.waypoints(1e50))) == (2, 4, 4)


def test_both_ends_of_a_link_stay():
    walker = finder("...#...")
    walker.world.link((0, 2), (0, 4), 1)
    assert walker.route((0, 0), (0, 6)).waypoints()[:, 1].tolist() == [0, 2, 4, 6]


def test_they_are_those_of_the_world_as_it_was():
    orc = hunt("a.h../.....")
    route, world = orc.route("a", (0, 4)), orc.world
    world.remove("h")
    later = orc.route("a", (0, 4))
    world.set_terrain((0, 2), "#")
    del orc
    assert (len(route.waypoints()) > 2, len(later.waypoints())) == (True, 2)


def test_what_cannot_be_answered_says_why():
    route = finder("...").route((0, 0), (0, 2))
    with pytest.raises(gp.InvalidValueError, match="radius is -1"):
        route.waypoints(-1)
    with pytest.raises(gp.InvalidValueError, match="pickled"):
        pickle.loads(pickle.dumps(route)).waypoints()
