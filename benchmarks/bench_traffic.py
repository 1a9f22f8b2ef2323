"""Creatures with orders of their own, on weighted terrain where walls are built."""

import time

import numpy as np

import gridpath as gp

from . import peers, targets, terrain
from .racing import Entrant
from .report import figure

TABLE = "Traffic"
TICKS = 300
EFFORT = 20_000  # as docs/traffic.md recommends


class Colony:
    """Workers that are sent somewhere else as they arrive. One wall is built in each tick."""

    def __init__(self, side, workers):
        self.costs = terrain.weighted((side, side))
        cells = np.random.default_rng(13).permutation(terrain.largest_region(self.costs))
        self.dens, self.sites, self.jobs = np.split(cells, [workers, workers + 4 * TICKS])
        self.orders, self.seconds = [], []

    def found(self, prepared=False):
        self.world = gp.World(self.costs, rules=terrain.KING_MOVES)
        self.finder = gp.Pathfinder(self.world, gp.Mover(speed=1, team="workers"))
        self.names = terrain.populate(self.world, terrain.as_cells(self.dens), "workers")
        if prepared:
            self.finder.prepare()
        return self

    def play(self, ticks=TICKS, effort=None, notes_orders=False):
        """Note the time of each tick, with its edit and its orders."""
        world, traffic, idle, given = self.world, gp.Traffic(self.world), self.names, 0
        self.seconds, self.arrivals = [], 0
        traffic.send(self.finder, idle[0], self.jobs[0])  # the first order of a finder sets up its working memory
        for site in terrain.as_cells(self.sites[:ticks]):
            began = time.process_time()
            if idle:
                jobs, given = self.jobs[given : given + len(idle)], given + len(idle)
                traffic.send(self.finder, idle, jobs)
                if notes_orders:
                    self.orders += zip((world.creatures[name].cell for name in idle), map(tuple, jobs), strict=True)
            world.set_cost(site, 0)
            idle = traffic.tick(effort=effort).arrived
            self.seconds.append(time.process_time() - began)
            self.arrivals += len(idle)


def bench_colony(race):
    colony = Colony(256, 2000)
    colony.found().play(notes_orders=True)
    assert colony.arrivals > len(colony.names) / 2
    routes = peers.enter([peers.pyastar2d_routes], colony.costs, colony.orders)
    routes = {name: peer and Entrant(peer.run) for name, peer in routes.items()}  # the map that it sees has no edits
    result = race(targets.COLONY, "2,000 on 256²", lambda: colony.found().play(), routes)
    result.note = f"{len(colony.orders):,} orders; placing the workers is included"


def bench_growth(race):
    """The maps are equally crowded, and the routes have been found."""

    def under_way(side, workers):
        colony = Colony(side, workers).found(prepared=True)
        traffic = gp.Traffic(colony.world)
        traffic.send(colony.finder, colony.names, colony.jobs[:workers])
        traffic.tick()
        return traffic

    crowds, seconds = (under_way(256, 1000), under_way(810, 10_000)), []

    def play():
        """Both make the same ticks of their lives, in turns, by the processor's clock."""
        for traffic in crowds * 10:
            traffic.tick()  # untimed, to take back the cache
            began = time.process_time()
            for _ in range(5):
                traffic.tick()
            seconds.append((time.process_time() - began) / 5)

    result = race("a tick with no new orders", "10,000 creatures", play, most_growth=11, once=True)
    few, result.seconds = np.median(np.reshape(seconds, (-1, 2)), axis=0).tolist()
    result.growth = result.seconds / few


def bench_slowest_tick(race):
    colony = Colony(1024, 2000)
    pairs = terrain.random_pairs(colony.costs, 40)
    runs = []

    def play():
        colony.found(prepared=True).play(effort=EFFORT)
        runs.append(colony.seconds)

    routes = peers.enter([peers.pyastar2d_routes], colony.costs, pairs)
    routes = {name: peer and Entrant(peer.run) for name, peer in routes.items()}
    result = race(targets.SLOWEST_TICK, f"2,000 on 1024², effort {EFFORT:,}", play, routes, queries=len(pairs))
    result.seconds = float(np.min(runs, axis=0).max())  # every run makes the same ticks
    result.note = f"the mean tick takes {figure(1000 * np.min(runs, axis=0).mean())} ms"
