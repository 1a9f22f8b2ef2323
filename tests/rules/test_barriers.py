"""Floors, thin walls, doors and links."""

from sketch import cost, finder, hunt, world

import gridpath as gp
from gridpath import SQUARES


def test_floors_and_hatches():
    flyer = {"mode_speeds": {"fly": 30}}
    assert finder(".|.", gp.SQUARES, **flyer).route((0, 0, 0), (1, 0, 0)) is None
    assert finder("~|.", gp.SQUARES).route((1, 0, 0), (0, 0, 0)) is None
    assert cost(finder("L|L", gp.SQUARES).route((0, 0, 0), (1, 0, 0))) == 10


def test_no_sight_through_a_floor():
    assert not world(".|.", SQUARES).sight((0, 0, 0), (1, 0, 0))


def test_links_and_walls():
    hall = world("." * 13)
    hall.link((0, 0), (0, 12), 1, both_ways=False)
    walker = gp.Pathfinder(hall)
    assert (cost(walker.route((0, 2), (0, 11))), cost(walker.route((0, 11), (0, 2)))) == (4, 9)
    hall.set_wall((0, 5), (0, 6))
    assert walker.route((0, 11), (0, 2)) is None
    hall.set_wall((0, 5), (0, 6), on=False)
    assert cost(walker.route((0, 11), (0, 2))) == 9


def test_doors():
    hall = world(".+.")
    beast, butler = gp.Pathfinder(hall), gp.Pathfinder(hall, gp.Mover(speed_factors={"door": "half"}))
    assert (beast.route((0, 0), (0, 2)), cost(butler.route((0, 0), (0, 2))), hall.sight((0, 0), (0, 2))) == (
        None,
        3,
        False,
    )
    hall.set_tag((0, 1), "door", on=False)
    assert (cost(beast.route((0, 0), (0, 2))), hall.sight((0, 0), (0, 2))) == (2, True)


def test_a_door_between_two_cells():
    hall = world("...")
    hall.set_door((0, 0), (0, 1))
    beast, butler = gp.Pathfinder(hall), gp.Pathfinder(hall, gp.Mover(speed_factors={"door": "half"}))
    assert (beast.route((0, 0), (0, 2)), cost(butler.route((0, 0), (0, 2)))) == (None, 3)
    hall.set_door((0, 0), (0, 1), closed=False)
    assert cost(beast.route((0, 0), (0, 2))) == 2


def test_a_field_leads_through_a_free_link():
    cave = world("..#..")
    cave.link((0, 1), (0, 3), 0)
    assert gp.Pathfinder(cave).field([(0, 4)]).step((0, 1)) == (0, 3)


def test_a_door_replaces_a_wall():
    hall = world("..")
    hall.set_wall((0, 0), (0, 1))
    hall.set_door((0, 0), (0, 1), closed=False)
    assert cost(gp.Pathfinder(hall).route((0, 0), (0, 1))) == 1


def test_a_window_passes_sight_and_nothing_else():
    archer = hunt("a..h", teleport=gp.Teleport(5))
    archer.world.set_wall((0, 1), (0, 2), see_through=True)
    assert archer.world.sight("a", "h")
    assert archer.route("a", "h", within_cells=5) is None
    assert archer.teleport("a", (0, 2)).reason == "sight"
    assert cost(archer.route("a", "h", within_cells=5, sight=False)) == 0
