"""Single routes on weighted terrain."""

import pytest

import gridpath as gp

from . import peers, targets, terrain
from .racing import Entrant
from .usage import prepare

TABLE = "Routes on weighted terrain"
PAIRS = {(45, 80): 300, (256, 256): 80, (1024, 1024): 16}
each_size = pytest.mark.parametrize("shape", PAIRS, ids=lambda shape: str(shape[1]))


def problem(shape, rules=terrain.KING_MOVES):
    costs = terrain.weighted(shape)
    return costs, terrain.random_pairs(costs, PAIRS[shape]), gp.Pathfinder(gp.World(costs, rules=rules))


@each_size
def bench_weighted(race, shape):
    costs, pairs, finder = problem(shape)
    rivals = [peers.pyastar2d_routes, peers.w9_routes, peers.tcod_routes, peers.dijkstra3d_routes]
    rivals += [peers.scipy_routes, peers.skimage_routes] + [peers.networkx_routes] * peers.suits_networkx(costs)
    ours, theirs = peers.own_routes(finder, pairs), peers.enter(rivals, costs, pairs)
    race(targets.ROUTE, terrain.label(shape), ours, theirs, queries=len(pairs))


@each_size
def bench_prepared(race, shape):
    costs, pairs, finder = problem(shape)
    note = prepare(finder)
    ours, theirs = peers.own_routes(finder, pairs), peers.enter([peers.pyastar2d_routes], costs, pairs)
    race(targets.ROUTE_PREPARED, terrain.label(shape), ours, theirs, queries=len(pairs)).note = note


@each_size
def bench_default_rules(race, shape):
    costs, pairs, finder = problem(shape, gp.PLAIN)
    ours, theirs = peers.own_routes(finder, pairs), peers.enter([peers.w9_routes], costs, pairs, gp.PLAIN)
    race(targets.ROUTE_DEFAULT_RULES, terrain.label(shape), ours, theirs, queries=len(pairs))


@each_size
def bench_from_array(race, shape):
    costs, pairs, _ = problem(shape)

    def run():
        routes = (gp.Pathfinder(gp.World(costs, rules=terrain.KING_MOVES)).route(*pair) for pair in pairs)
        return [(route.cells, route.cost)[1] for route in routes]

    theirs = peers.enter([peers.pyastar2d_routes], costs, pairs)
    race(targets.ROUTE_FROM_ARRAY, terrain.label(shape), Entrant(run, list), theirs, queries=len(pairs))


def short_problem(rules):
    costs, _, finder = problem((1024, 1024), rules)
    pairs = terrain.short_pairs(finder, terrain.random_cells(costs, 1000))
    return pairs, finder, peers.enter([peers.w9_routes], costs, pairs, rules)


@pytest.mark.parametrize("name", ["king moves", "default rules"])
def bench_short(race, name):
    pairs, finder, theirs = short_problem(gp.PLAIN if name == "default rules" else terrain.KING_MOVES)
    race(targets.ROUTE_SHORT, f"1024², {name}", peers.own_routes(finder, pairs), theirs, queries=len(pairs))
