"""`Route.rolls`: checks, as often as the rulebook rolls them."""

import math
import pickle

import pytest
from sketch import finder

import gridpath as gp
from gridpath import SQUARES


def across(sketch, mode, dcs, **mover):
    walker = finder(sketch, SQUARES, **mover)
    walker.world.set_check(..., [dcs], mode)
    return walker.route((0, 0), (0, len(sketch) - 1))


def brief(rolls):
    return [(roll.move, roll.creature or roll.dc, [cell[-1] for cell in roll.cells]) for roll in rolls]


def test_one_roll_covers_all_the_swimming_of_a_move():
    route = across(".~~.~.", "swim", [0, 10, 15, 0, 10, 0], speed=60)
    assert len(route.checks) == 3
    assert route.rolls() == (("swim", 15, ((0, 1), (0, 2), (0, 4)), 0, None),)


def test_each_move_rolls_again():
    route = across(".~~~~.", "swim", [0, 10, 10, 10, 15, 0])
    assert brief(route.rolls()) == [(0, 10, [1, 2, 3]), (1, 15, [4])]
    assert brief(route.rolls(math.inf)) == [(0, 15, [1, 2, 3, 4])]
    assert [roll.move for roll in route.rolls(0)] == [0, 1, 2, 3]
    with pytest.raises(gp.InvalidValueError, match="budget"):
        route.rolls(-1)


def test_each_face_is_a_climb_of_its_own():
    route = across(".HH.H.", "climb", [0, 15, 25, 0, 15, 0], speed=60)
    assert brief(route.rolls()) == [(0, 25, [1, 2]), (0, 15, [4])]


def hall(**mover):
    acrobat = finder("......./#..####", SQUARES, tumble=True, **mover)
    acrobat.world.place("ogre", (0, 1), size=2)
    acrobat.world.place("orc", (0, 3))
    return acrobat


def test_one_tumble_for_each_creature():
    route = hall().measure([(0, col) for col in range(5)])
    assert len(route.checks) == 3
    assert brief(route.rolls()) == [(0, "ogre", [1, 2]), (0, "orc", [3])]


def test_a_large_mover_tumbles_past_two_at_once_but_not_past_itself():
    giant = finder("....../......", SQUARES, size=2, tumble=True)
    for name, cell, size in [("giant", (0, 0), 2), ("rat", (0, 2), 1), ("bat", (1, 2), 1)]:
        giant.world.place(name, cell, size=size)
    assert brief(giant.route("giant", (0, 4)).rolls()) == [(0, "bat", [1, 2]), (0, "rat", [1, 2])]


def test_creatures_are_named_as_they_stood():
    acrobat = hall()
    route, routes, area = acrobat.route((0, 0), (0, 4)), acrobat.routes((0, 0), [(0, 4)]), acrobat.reach((0, 0))
    acrobat.world.remove("orc")
    acrobat.world.place("imp", (0, 3))
    for each in (route, routes[0], area.route((0, 4)), pickle.loads(pickle.dumps(routes))[0]):
        assert [roll.creature for roll in pickle.loads(pickle.dumps(each)).rolls()] == ["ogre", "orc"]


def test_a_pickled_route_leaves_distant_creatures_behind():
    acrobat = gp.Pathfinder([[1] * 500] * 2, gp.Mover(tumble=True))
    acrobat.world.place("orc", (0, 1))
    alone = len(pickle.dumps(acrobat.measure([(0, 0), (0, 1)])))
    for col in range(5, 500):
        acrobat.world.place(f"rat {col}", (1, col))
    assert len(pickle.dumps(acrobat.measure([(0, 0), (0, 1)]))) == alone
