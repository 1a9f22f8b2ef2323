"""Each tabletop rule, beside networkx on the oracle's graph of the same rules."""

import functools
import math

import numpy as np
import pytest

import gridpath as gp

from . import battlefields, peers, terrain
from .racing import Entrant, collector_paused

TABLE = "Tabletop rules"
ALLOWANCE = 0.05
BATTLE_MAP, LARGE = 40, 512
FRAME_SECONDS = 1 / 60
ROUTES = 4
# networkx's graph takes far longer to build than to search, so rules with many edges a cell search a shorter way.
SPAN_FACTORS = {"climbing and diving": 0.55, "flying": 0.35, "digging": 0.6, "upward leaps": 0.7, "descending": 0.35}
SPAN_FACTORS |= {"held breath": 0.8, "teleports": 0.55, "dropping": 0.55}


@functools.lru_cache(maxsize=1)
def battlefield(rule, side):
    return battlefields.RULES[rule](side)


@functools.lru_cache(maxsize=1)
def oracle_of(finder):
    from gridpath.oracle import Oracle

    return Oracle.of(finder, peers.MOST_NETWORKX_EDGES)


@peers.library("networkx")
def networkx_searches(finder, ask, read):
    """`ask` puts the questions to the oracle. `read` turns an answer into numbers; without it, they are the weights."""
    with collector_paused():
        searches = ask(oracle_of(finder))
    return Entrant(
        lambda: [search.run() for search in searches],
        lambda weights: np.hstack([read(search.answer()) for search in searches]) if read else weights,
    )


def beside_networkx(race, work, finder, ours, ask, read, queries):
    theirs = peers.enter([networkx_searches], finder, ask, read)
    return race(work, terrain.label(finder.world.shape), ours, theirs, queries=queries)


def race_areas(race, work, finder, starts, budget=None, **options):
    def numbers(costs):
        return np.ravel([(*cell, cost) for cell, cost in sorted(costs)])

    ours = Entrant(
        lambda: [finder.reach(start, budget, **options) for start in starts],
        lambda areas: np.hstack([numbers(zip(terrain.as_cells(it.cells), it.costs, strict=True)) for it in areas]),
    )
    return beside_networkx(
        race,
        work,
        finder,
        ours,
        lambda oracle: [oracle.reach(start, budget, **options) for start in starts],
        lambda ends: numbers((cell, outcome.cost) for cell, outcome in ends.items()),
        len(starts),
    )


def far_pairs(finder, budget):
    """Return one start with goals that take most of the budget to reach."""
    [start] = battlefields.footholds(finder, 1, budget)
    area = finder.reach(start, budget)
    return [(start, goal) for goal in terrain.sample(area.cells[area.costs >= np.quantile(area.costs, 0.8)], ROUTES)]


@pytest.mark.parametrize("call", ["reach", "route"])
@pytest.mark.parametrize("side", [BATTLE_MAP, LARGE])
@pytest.mark.parametrize("rule", battlefields.RULES)
def bench_rule(race, pytestconfig, rule, side, call):
    finder, work = battlefield(rule, side), f"{rule}: `{call}`"
    cells = BATTLE_MAP if side == BATTLE_MAP else pytestconfig.getoption("--span") * SPAN_FACTORS.get(rule, 1)
    budget = 5 * round(cells) * (4 if "hidden" in finder.mover.conditions else 1)
    if call == "route":
        pairs = far_pairs(finder, budget)

        def ask(oracle):  # the budget keeps its graph small; gridpath is not told it
            return [oracle.route(*pair, budget=budget) for pair in pairs]

        beside_networkx(race, work, finder, peers.own_routes(finder, pairs), ask, None, ROUTES)
    elif side == BATTLE_MAP:
        result = race_areas(race, work, finder, battlefields.footholds(finder, 10, finder.mover.pace))
        result.note = f"one move: {result.seconds / FRAME_SECONDS:.2%} of a 60 Hz frame"
    else:
        race_areas(race, work, finder, battlefields.footholds(finder, 1, budget), budget).note = f"{budget} ft"


@pytest.fixture
def dangerous():
    return battlefields.field(battlefields.ground(BATTLE_MAP, ".,^~"))


@pytest.mark.parametrize(
    ("work", "options"),
    [("danger", {}), ("danger under a budget", {"budget": 100}), ("range and sight", {"within_cells": 6})],
    ids=["danger", "budget", "range"],
)
def bench_steered_route(race, dangerous, work, options):
    pairs, caution = far_pairs(dangerous, 100), dangerous.mover.caution
    ours = Entrant(
        lambda: [dangerous.route(*pair, **options) for pair in pairs],
        lambda routes: [route.cost + caution * route.danger for route in routes],
    )

    def ask(oracle):
        return [oracle.route(*pair, **options) for pair in pairs]

    beside_networkx(race, f"{work}: `route`", dangerous, ours, ask, None, ROUTES)


def zones():
    return terrain.blobs((BATTLE_MAP, BATTLE_MAP), 0.1, 3, seed=0)


def bench_several_moves(race):
    finder = battlefield("several modes", BATTLE_MAP)
    starts = battlefields.footholds(finder, 2, math.inf)
    race_areas(race, "three moves, zones of control: `reach`", finder, starts, moves=3, stop=zones())


def bench_plan(race):
    finder, stop = battlefield("several modes", BATTLE_MAP), zones()
    pairs = far_pairs(finder, 100)
    ours = Entrant(
        lambda: [finder.plan(*pair, stop=stop) for pair in pairs],
        lambda plans: np.hstack([(len(moves), sum(move.cost for move in moves)) for moves in plans]),
    )

    def ask(oracle):
        return [oracle.plan(*pair, stop=stop) for pair in pairs]

    beside_networkx(race, "zones of control: `plan`", finder, ours, ask, lambda way: (way.moves, way.cost), ROUTES)


@functools.cache
def rulings(side):
    """Return the calls that have no peer, each ready to make."""
    finder = battlefields.field(battlefields.storeys(side), mode_speeds={"fly": 30}, teleport=gp.Teleport(30))
    world, [start] = finder.world, battlefields.footholds(finder, 1, 30)
    high = (2, *np.argwhere(world.layers["leap"][2])[0].tolist())
    goal = max(finder.teleport_targets(start), key=lambda cell: math.dist(cell, start))
    flow = np.broadcast_to(np.int8([0, 0, 1]), (*world.shape, 3))
    walked = gp.Pathfinder(world, gp.Mover(mode_speeds={"fly": 30}))
    route = walked.route(start, goal)
    drawn = list(route)
    return {
        "measure": lambda: walked.measure(drawn),
        "truncate": lambda: route.truncate(15),
        "sight": lambda: world.sight(start, goal),
        "teleport": lambda: finder.teleport(start, goal),
        "teleport_targets": lambda: finder.teleport_targets(start),
        "push": lambda: finder.push(high, (0, 0, 1), 30),
        "drift": lambda: finder.drift(high, flow, 30),
        "fall": lambda: finder.fall(high),
    }


RULINGS = ["measure", "truncate", "sight", "teleport", "teleport_targets", "push", "drift", "fall"]


@pytest.mark.parametrize("side", [BATTLE_MAP, LARGE])
@pytest.mark.parametrize("call", RULINGS)
def bench_ruling(race, call, side):
    race(f"`{call}`", f"{side}×{side}×3", rulings(side)[call])
