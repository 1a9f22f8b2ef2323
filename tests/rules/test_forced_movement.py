"""Pushes, falls and currents."""

import numpy as np
import pytest
from sketch import FLYER, finder, world

import gridpath as gp
from gridpath import SQUARES


def test_pushed_off_a_ledge():
    ledge = finder("##..#|##__#|..__#", SQUARES)
    shove = ledge.push((2, 0, 0), (0, 0, 1), 30)
    assert (shove[-1], shove.cost, shove.drop) == ((0, 0, 3), 0, 10)
    assert ledge.push((2, 0, 0), (0, 0, 1), 5, willing=True).cost == 5


def test_a_flyer_hovers_until_it_falls():
    bird = finder("##..#|##__#|..__#", SQUARES, **FLYER)
    assert bird.push((2, 0, 0), (0, 0, 1), 30)[-1] == (2, 0, 3)
    assert bird.fall((2, 0, 3))[-1] == (0, 0, 3)


def test_a_shove_ignores_terrain_and_the_movement_left():
    shove = finder(".,:~.", SQUARES, speed=0).push((0, 0), (0, 1), 20)
    assert (shove[-1], shove.cost, shove.modes) == ((0, 4), 0, ("forced",) * 4)


@pytest.mark.parametrize("sketch", ["..", "..#.", "..+.", "..%."])
def test_a_shove_stops_at_an_obstacle(sketch):
    assert finder(sketch, SQUARES).push((0, 0), (0, 1), 30)[-1] == (0, 1)


def test_a_shove_stops_at_a_creature():
    hall = world("....", SQUARES)
    hall.place("orc", (0, 2))
    assert gp.Pathfinder(hall).push((0, 0), (0, 1), 30)[-1] == (0, 1)


def test_a_spell_throws_a_walker_up_and_it_falls_back():
    throw = finder("...|___|___", SQUARES).push((0, 0, 0), (1, 0, 1), 10)
    assert (throw[-1], throw.modes, throw.drop) == ((0, 0, 2), ("forced", "forced", "fall", "fall"), 10)


def test_a_flyer_with_bound_wings_plummets():
    plunge = finder(".|_|_|_", SQUARES, **FLYER).fall((3, 0, 0))
    assert (plunge[-1], plunge.drop, plunge.cost) == ((0, 0, 0), 15, 0)


@pytest.mark.parametrize("sketch", ["~~/~~", "../.."], ids=["a river", "moving ground"])
@pytest.mark.parametrize(("distance", "end", "slid"), [(5, (0, 1), 5), (30, (1, 1), 10)])
def test_a_current_costs_movement_only_when_it_is_ridden(sketch, distance, end, slid):
    flow = np.array([[(0, 1), (1, 0)], [(0, 0), (0, 0)]])
    swept, ridden = (finder(sketch, SQUARES).drift((0, 0), flow, distance, willing=flag) for flag in (False, True))
    assert (swept[-1], swept.cost, ridden[-1], ridden.cost) == (end, 0, end, slid)


def test_shoved_off_a_cliff_it_does_not_catch_the_face():
    assert finder("#.|#H|.H", SQUARES).push((2, 0, 0), (0, 0, 1), 5).drop == 10


@pytest.mark.parametrize(("top", "mover", "drop"), [("HH", {}, 0), ("LH", {}, 5), (".H", FLYER, 0)])
def test_only_a_climber_or_a_flyer_keeps_its_hold(top, mover, drop):
    assert finder(f"..|{top}", SQUARES, **mover).push((1, 0, 0), (0, 0, 1), 5).drop == drop


def test_a_large_creature_in_the_air_falls_at_its_full_size():
    assert finder("../..|__/_.|__/__", SQUARES, size=2).fall((2, 0, 0)).drop == 5
