"""Large movers and squeezing."""

import numpy as np
import pytest
from sketch import FOUR_WAY, cost, finder, world

import gridpath as gp
from gridpath import SQUARES, TERIOCK


def test_large_creatures():
    assert cost(finder("....../..2...", size=2).route((0, 0), (0, 4))) == 6
    door = finder("..#../...../..#..", SQUARES, size=2)
    assert cost(door.route((1, 0), (1, 3))) == cost(door.route((1, 3), (1, 0))) == 35
    assert door.route((1, 0), (1, 2)).crowded
    assert finder("..#../...../..#..", SQUARES, size=2, speed_factors={"tight": 0}).route((1, 0), (1, 3)) is None


def test_a_large_creature_is_not_in_its_own_way():
    hall = world("..../....")
    hall.place("ogre", (0, 0), size=2)
    assert cost(gp.Pathfinder(hall, gp.Mover(size=2)).route((0, 0), (0, 2))) == 2


def test_a_large_creature_climbs_down_again():
    ogre = finder("L./..|H_/__", SQUARES, size=2)
    assert cost(ogre.route((0, 0, 0), (1, 0, 0))) == cost(ogre.route((1, 0, 0), (0, 0, 0))) == 30


def test_a_large_creature_leaps():
    assert "leap" in finder(".._../.._..", TERIOCK, size=2, speed=200).route((0, 0), (0, 3)).modes


def test_a_squeezed_creature_can_be_moved_to_the_end_of_its_route():
    hall = world("..#../...../..#..", SQUARES)
    hall.place("ogre", (1, 0), size=2)
    hall.place("hero", (2, 3))
    hall.move("ogre", gp.Pathfinder(hall, gp.Mover(size=2)).route("ogre", "hero")[-1])
    assert hall.creatures["ogre"].cell == (1, 2)


@pytest.mark.parametrize("sketch", ["...../..#..", "..#../....."])
@pytest.mark.parametrize("ends", [((0, 0), (0, 3)), ((0, 3), (0, 0))])
def test_a_squeeze_costs_the_same_on_either_hand(sketch, ends):
    assert cost(finder(sketch, SQUARES, size=2).route(*ends)) == 35


def test_shrinking_and_growing_cover_no_ground():
    assert cost(finder("/".join(["." * 7] * 7), FOUR_WAY, size=2).route((0, 0), (5, 5))) == 10


@pytest.mark.parametrize("diagonals", ["equal", "none"])
def test_flooding_the_stances_finds_what_dijkstra_does(diagonals):
    rng, shape = np.random.default_rng(0), (70, 90)
    costs = rng.choice([0, 1, 2], shape, p=[0.12, 0.7, 0.18])
    rules = SQUARES.variant(diagonals=diagonals)
    flooded, searched = (gp.Pathfinder(gp.World(costs, rules=rules), gp.Mover(size=2)) for _ in "ab")
    for number in range(12):
        start, edited, other = (tuple(cell) for cell in rng.integers(5, 60, (3, 2)).tolist())
        for ogre in (flooded, searched):
            ogre.world.set_cost(edited, number % 2)
            if ogre.world.layers["walk"][other] and other != edited:
                ogre.world.place(f"rat {number}", other, share=True)
        nowhere = np.zeros(shape, bool)  # a mask of stops, even an empty one, needs Dijkstra
        areas = flooded.reach(start, 150), searched.reach(start, 150, stop=nowhere)
        assert len({tuple(sorted(zip(area, area.costs.tolist(), strict=True))) for area in areas}) == 1
        assert (flooded.field([start]).values == searched.field([start], values=[1]).values - 1).all()
