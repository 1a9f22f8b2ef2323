import copy
import pickle

import numpy as np
import pytest
from hard_use import GOAL, START, orc_finder, plain

import gridpath as gp


def through_read_only_buffers(value):
    """As Dask and Ray send things."""
    buffers = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


def use_area(area):
    return [area, area.mask(1), *map(area.route, sorted(area))]


def use_field(field):
    return [field, field.route((4, 0)), field.flee()]


STOP = np.arange(35).reshape(5, 7) == 14
COPIERS = [lambda value: pickle.loads(pickle.dumps(value)), copy.deepcopy, copy.copy, through_read_only_buffers]
RESULTS = {
    "route": (lambda finder: finder.route(START, GOAL), lambda route: [route, route.truncate(10), route.checks]),
    "routes": (lambda finder: finder.routes(START, [GOAL, (1, 1)]), lambda routes: [routes, routes.costs]),
    "plan": (lambda finder: finder.plan(START, GOAL, budget=10), list),
    "area": (lambda finder: finder.reach(START, 10, moves=2, stop=STOP), use_area),
    "areas": (lambda finder: finder.reach_many([START, GOAL]), lambda areas: [areas.counts(1), *use_area(areas[1])]),
    "targets": (lambda finder: finder.teleport_targets(START), use_area),
    "teleport": (lambda finder: finder.teleport(START, GOAL), lambda result: result),
    "field": (lambda finder: finder.field("elf"), use_field),
    "fled field": (lambda finder: finder.field(GOAL).flee(), use_field),
}
EDITS = {
    "none": lambda finder: None,
    "terrain": lambda finder: finder.world.set_terrain(np.s_[:, 2], gp.LEGEND["%"]),
    "a few walls": lambda finder: finder.world.set_walls([(START, (1, 0)), ((4, 1), (4, 2))]),
    "creatures": lambda finder: (finder.world.remove("elf"), finder.world.place("ogre", (1, 0))),
    "danger": lambda finder: finder.set_danger(..., 50),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("result", RESULTS)
def test_a_result_and_its_copies_say_the_same_after_edits(result, edit):
    finder, (ask, use) = orc_finder(), RESULTS[result]
    expected, kept = plain(use(ask(orc_finder()))), ask(finder)
    EDITS[edit](finder)
    finder.route(START, GOAL)
    for copier in COPIERS:
        twin = copier(kept)
        assert plain(use(twin)) == expected
        assert plain(use(copier(twin))) == expected
    assert plain(use(kept)) == expected


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_finder_answers_alike_and_follows_its_world(copier):
    finder = orc_finder()
    finder.set_danger((1, 0), 4)
    finder.prepare()
    twin = copier(finder)
    assert plain([twin, twin.route(START, GOAL)]) == plain([finder, finder.route(START, GOAL)])
    twin.world.set_terrain(GOAL, gp.LEGEND["#"])
    assert twin.route(START, GOAL) is None
    assert (finder.route(START, GOAL) is None) == (copier is copy.copy)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_world_is_its_own(copier):
    world = orc_finder().world
    twin, before = copier(world), plain(world)
    assert plain(twin) == before
    twin.set_cost(..., 2, "walk"), twin.move("elf", GOAL), twin.set_wall(START, (1, 0)), twin.place("rat", (1, 0))
    assert plain(world) == before


@pytest.mark.parametrize("copier", COPIERS)
def test_descriptions_and_errors_copy(copier):
    for value in (gp.TERIOCK, gp.LEGEND["w"], orc_finder().mover, orc_finder().world.creatures["orc"]):
        assert (copier(value), hash(copier(value))) == (value, hash(value))
    assert str(copier(gp.UnknownNameError("Unknown mode."))) == "Unknown mode."


def test_an_unpickled_world_keeps_the_order_of_its_creatures():
    world = gp.World.from_text("......")
    for col, name in enumerate("abcd"):
        world.place(name, (0, col))
    for name in "abc":
        world.remove(name)
    world.place("e", (0, 0))
    worlds = world, pickle.loads(pickle.dumps(world))
    for each in worlds:
        each.place("f", (0, 1))
    assert [list(each.creatures) for each in worlds] == [["d", "e", "f"]] * 2
    assert worlds[0]._roster.slots == worlds[1]._roster.slots  # slots break ties between creatures
