"""What an edit may be given, and what it then does."""

import enum

import numpy as np
import pytest
from sketch import cost, world

import gridpath as gp


@pytest.mark.parametrize("held", [1, 2, 5])
def test_a_cell_named_twice_takes_the_last_value(held):
    ground = gp.World(np.full((3, 3), held))
    ground.set_cost([(0, 0), (0, 0)], [5, 1])
    assert ground.layers["walk"][0, 0] == 1


def test_a_list_of_two_cells_is_not_taken_for_a_map_of_two_by_two():
    ground = gp.World(np.ones((2, 2)))
    ground.set_cost([(0, 1), (1, 1)], 7)
    assert ground.layers["walk"].tolist() == [[1, 7], [1, 7]]


@pytest.mark.parametrize(("letter", "spent"), [("#", None), (",", 3), ("4", 5)])
def test_terrain_may_be_a_character_of_the_legend(letter, spent):
    hall = world("...")
    hall.set_terrain((0, 1), letter)
    assert cost(gp.Pathfinder(hall).route((0, 0), (0, 2))) == spent


def test_a_character_that_the_legend_lacks_is_named():
    with pytest.raises(gp.GridpathError, match="'@'"):
        world("...").set_terrain((0, 1), "@")


@pytest.mark.parametrize("kind", [enum.Enum, enum.IntEnum])
def test_a_team_may_be_an_enum(kind):
    side, hall = kind("Side", "RED BLUE"), world("...")
    hall.place("guard", (0, 1), team=side.RED)
    costs = [cost(gp.Pathfinder(hall, gp.Mover(team=team)).route((0, 0), (0, 2))) for team in side]
    assert costs == [2, None]


@pytest.mark.parametrize(("edited", "is_rebuilt"), [((0, 30), False), ((0, 2), True)])
def test_an_areas_route_needs_the_old_map_only_after_an_edit_within_its_reach(edited, is_rebuilt):
    finder = gp.Pathfinder(np.ones((1, 40)))
    area = finder.reach((0, 0), 4)
    finder.world.set_cost(edited, 0)
    assert area.route((0, 4)).cost == 4
    assert hasattr(area._terms.snapshot, "_past") == is_rebuilt
