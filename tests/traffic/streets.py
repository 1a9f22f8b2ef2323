"""Small worlds with traffic in them. In a sketch, "a" to "f" are monsters and "h" is a hero."""

import numpy as np
from sketch import EQUAL, world

import gridpath as gp

TEAMS = {"h": "heroes"} | dict.fromkeys("abcdef", "monsters")


class Street:
    def __init__(self, sketch, rules=EQUAL, orders=None, **mover):
        self.world = world(sketch.translate(dict.fromkeys(map(ord, TEAMS), ".")), rules)
        for row, line in enumerate(sketch.split("/")):
            for name in sorted(TEAMS.keys() & line):
                self.world.place(name, (row, line.index(name)), team=TEAMS[name])
        self.finder, self.traffic = self.finder_for(**mover), gp.Traffic(self.world)
        if orders:
            self.send(list(orders), list(orders.values()))

    def finder_for(self, **mover):
        return gp.Pathfinder(self.world, gp.Mover(**{"speed": 1, "team": "monsters"} | mover))

    def send(self, names, to, **how):
        self.traffic.send(self.finder, names, to, **how)

    def cells(self, names):
        return [self.world.creatures[name].cell for name in names]

    def statuses(self, names):
        return [self.traffic.status(name) for name in names]

    def run(self, ticks, **how):
        """Tick, see that nobody overlaps, and return the cells that each entered."""
        entered = {}
        for _ in range(ticks):
            for name, cells in self.traffic.tick(**how).moved.items():
                entered.setdefault(name, []).extend(cells)
                assert self.world.creatures[name].cell == cells[-1] and not self.world.creatures[name].crowded
        return entered


def town(seed, side=17, people=60, costs=(3,)):
    """Return rooms with one-cell doorways, and everybody's goal."""
    rng, rooms = np.random.default_rng(seed), np.ones((side, side))
    rooms[5::6] = rooms[:, 5::6] = 0
    rooms[5::6, 2::6] = rooms[2::6, 5::6] = 1
    rooms *= rng.choice([1, *costs], rooms.shape)
    street = Street("/".join("".join(str(int(cost) or "#") for cost in row) for row in rooms))
    starts, goals = ([tuple(cell) for cell in rng.permutation(np.argwhere(rooms))[:people].tolist()] for _ in "ab")
    names = [f"m{number}" for number in range(people)]
    for name, start in zip(names, starts, strict=True):
        street.world.place(name, start, team="monsters")
    street.send(names, goals)
    return street, dict(zip(names, goals, strict=True))
