"""Teleports, alone and in routes."""

import pytest
from sketch import cost, finder, world

import gridpath as gp
from gridpath import SQUARES


@pytest.mark.parametrize(
    ("to", "reason"),
    [
        ((0, 3), None),
        ((0, 4), None),
        ((0, 7), "range"),
        ((1, 1), "blocked"),
        ((0, 5), "blocked"),
        ((2, 2), "sight"),
        ((0, 6), "occupied"),
    ],
)
def test_teleport(to, reason):
    cave = world(".__.^.../##....../........", SQUARES)
    cave.set_tag((0, 5), "no_teleport")
    cave.place("orc", (0, 6))
    outcome = gp.Pathfinder(cave, gp.Mover(teleport=gp.Teleport(30))).teleport((0, 0), to)
    assert (outcome.ok, outcome.reason, outcome.cell) == (reason is None, reason, (0, 0) if reason else to)
    assert outcome.danger == (10 if to == (0, 4) else 0)


@pytest.mark.parametrize(("uses", "feet"), [(1, None), (2, 5)])
def test_routes_spend_teleports(uses, feet):
    assert cost(finder(".__..__.", SQUARES, teleport=gp.Teleport(15, uses=uses)).route((0, 0), (0, 7))) == feet


def test_a_teleport_enters_nothing_on_the_way():
    hall = world(".^~..", SQUARES)
    hall.place("orc", (0, 3))
    route = gp.Pathfinder(hall, gp.Mover(teleport=gp.Teleport(20))).route((0, 0), (0, 4))
    assert (list(route), route.modes, route.cost, route.danger) == ([(0, 0), (0, 4)], ("teleport",), 0, 0)


@pytest.mark.parametrize(("feet", "squares"), [(5, 1), (14, 2), (15, 3)])
def test_the_ability_sets_the_range(feet, squares):
    targets = finder("......", SQUARES, teleport=gp.Teleport(feet)).teleport_targets((0, 0))
    assert sorted(targets) == [(0, col + 1) for col in range(squares)]


@pytest.mark.parametrize("sketch", [".#.", ".+."])
@pytest.mark.parametrize(("sight", "reason"), [(True, "sight"), (False, None)])
def test_an_ability_may_waive_the_line_to_the_target(sketch, sight, reason):
    assert finder(sketch, SQUARES, teleport=gp.Teleport(30, sight=sight)).teleport((0, 0), (0, 2)).reason == reason


def test_a_willing_ally_still_occupies_the_target():
    hall = world("...", SQUARES)
    hall.place("friend", (0, 2), team="heroes")
    mage = gp.Mover(team="heroes", shares={"friend"}, teleport=gp.Teleport(30))
    assert gp.Pathfinder(hall, mage).teleport((0, 0), (0, 2)).reason == "occupied"


def test_a_teleport_into_the_air_arrives_and_falls():
    mage = finder("#.^|.__", SQUARES, teleport=gp.Teleport(30))
    outcome = mage.teleport((1, 0, 0), (1, 0, 2))
    assert (outcome.ok, outcome.cell, outcome.drop, outcome.danger) == (True, (0, 0, 2), 5, 10)
    assert (1, 0, 2) not in mage.teleport_targets((1, 0, 0))


def test_a_teleport_into_water_too_hard_to_swim_arrives():
    mage = finder(".~", SQUARES, max_dc={"swim": 10}, teleport=gp.Teleport(30))
    mage.world.set_check((0, 1), 25, "swim")
    outcome = mage.teleport((0, 0), (0, 1))
    assert (outcome.ok, outcome.cell, outcome.drop) == (True, (0, 1), 0)
    assert mage.route((0, 0), (0, 1)) is None


@pytest.mark.parametrize("letter", "#%+n")
def test_no_teleport_into_rock_a_door_or_a_tunnel_too_low(letter):
    assert finder(f".{letter}", SQUARES, teleport=gp.Teleport(30)).teleport((0, 0), (0, 1)).reason == "blocked"
