"""One change far away should cost little, and a question about a few cells should not cost the whole map."""

import numpy as np
import pytest

import gridpath as gp

from . import peers, targets, terrain

TABLE = "Blemishes and local questions"
FAR, BESIDE = (505, 505), (505, 506)
BLEMISHES = {
    "a muddy cell": lambda world: world.set_cost(FAR, 3),
    "a cheap cell": lambda world: world.set_cost(FAR, 0.1),
    "a road": lambda world: world.set_cost(np.s_[505, 497:512], 0.5),
    "a thin wall": lambda world: world.set_wall(FAR, BESIDE),
    "an open door": lambda world: world.set_door(FAR, BESIDE, closed=False),
    "a link": lambda world: world.link(FAR, (500, 470), 1),
}


@pytest.mark.parametrize("blemish", BLEMISHES)
def bench_blemish(race, blemish):
    costs = terrain.rooms(512)
    pairs = terrain.random_pairs(costs[:400, :400], 60)
    plain, spoilt = gp.Pathfinder(costs), gp.Pathfinder(costs)
    spoilt.route(*pairs[0])
    BLEMISHES[blemish](spoilt.world)
    theirs = {"without it": peers.own_routes(plain, pairs)}
    race(targets.BLEMISH, blemish, peers.own_routes(spoilt, pairs), theirs, queries=len(pairs))


def closest_to_a_wall(finder, world):
    world.set_cost((20, 26), 0)
    return lambda: finder.route((20, 20), (20, 26), closest=True)


def closest_to_a_creature(finder, world):
    world.place("hero", (20, 26))
    return lambda: finder.route((20, 20), (20, 26), closest=True)


def ringed_hero(finder, world):
    world.place("hero", (20, 26))
    ring = [(row, col) for row in (19, 20, 21) for col in (25, 26, 27) if (row, col) != (20, 26)]
    terrain.populate(world, ring, "orcs")
    return lambda: finder.route((20, 20), "hero")


def closet(finder, world):
    world.set_cost(np.s_[18:23, 24:29], 0)
    world.set_cost(np.s_[19:22, 25:28], 1)

    def open_and_shut():
        for door in (1, 0):
            world.set_cost((20, 24), door)
            finder.route((20, 20), (20, 26))

    return open_and_shut


def area_route(finder, world):
    def ask_after_an_edit():
        area = finder.reach((20, 20), 6)
        world.set_cost((300, 300), 3 - world.layers["walk"][300, 300] % 2)
        area.route((20, 23))

    return ask_after_an_edit


def limited_flight(finder, world):
    return lambda: finder.field([(20, 26)], limit=10).flee().step((20, 24))


@pytest.mark.parametrize(
    "question", [closest_to_a_wall, closest_to_a_creature, ringed_hero, closet, area_route, limited_flight]
)
def bench_local(race, question):
    def asking(side):
        costs = terrain.weighted((1024, 1024))[:side, :side].copy()
        costs[14:27, 14:33] = 1
        finder = gp.Pathfinder(costs, gp.Mover(team="orcs"))
        return question(finder, finder.world)

    race(targets.LOCAL, question.__name__.replace("_", " "), asking(1024), {"320²": peers.Entrant(asking(320))})
