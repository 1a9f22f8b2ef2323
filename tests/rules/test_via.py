"""Routes by way of places."""

import numpy as np
import pytest
from sketch import FOUR_WAY, finder, hunt

import gridpath as gp

ALTERNATING = gp.SQUARES.variant(diagonals="alternating")


def test_it_passes_the_places_in_order():
    route = finder(".....").route((0, 2), (0, 2), via=[(0, 4), (0, 0)])
    assert [col for _, col in route] == [2, 3, 4, 3, 2, 1, 0, 1, 2]
    assert route.costs.tolist() == list(range(9))


@pytest.mark.parametrize("via", [(0, 3), [(0, 3)], np.array([[0, 3]]), [(0, 3), (0, 3)]])
def test_the_forms_of_via(via):
    assert finder("....").route((0, 0), (0, 1), via=via).cost == 5
    assert finder("....").route((0, 0), (0, 1), via=iter([])).cost == 1


def test_parity_carries_over():
    route = finder(".../...", ALTERNATING).route((0, 0), (0, 2), via=[(1, 1)])
    assert route.cost == 15 and (1, 1) in route


def test_a_teleport_is_saved_for_the_leg_that_needs_it():
    route = finder("...._.", teleport=gp.Teleport(3)).route((0, 0), (0, 5), via=[(0, 3)])
    assert route.modes == ("walk", "walk", "walk", "teleport")


def test_it_goes_the_long_way_to_arrive_with_breath():
    diver = finder(".wwww./...###", gp.SQUARES.variant(diagonals="none"), breath=3, mode_speeds={"swim": 30})
    assert diver.route((0, 0), (0, 2)).cost == 10
    route = diver.route((0, 0), (0, 5), via=[(0, 2)])
    assert (route.cost, route[3]) == (35, (1, 2))


def test_the_budget_is_spent_where_it_avoids_most_danger():
    walker = finder("...../.....", FOUR_WAY)
    walker.set_danger([(0, 1), (0, 3)], [5, 50])
    route = walker.route((0, 0), (0, 4), via=[(0, 2)], budget=6)
    assert (route.cost, route.danger) == (6, 5)


def test_an_ally_is_passed_through_and_a_named_creature_is_passed_by():
    monsters = hunt("a.b../...../....h")
    assert (0, 2) in monsters.route("a", (0, 0), via=[(0, 2)])
    assert monsters.route("a", (0, 0), via="h").cost == 6
    assert monsters.route("a", (0, 0), via=[(2, 4)]) is None


def test_explain_takes_it():
    assert finder("..+.").explain((0, 0), (0, 1), via=[(0, 3)]).blockers == (("door", (0, 2)),)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"via": [(0, 9)]}, "via place"),
        ({"via": np.ones((1, 3), bool)}, "in order"),
        ({"via": [(0, 1)], "closest": True}, "closest"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(gp.InvalidValueError, match=message):
        finder("...").route((0, 0), (0, 2), **options)
