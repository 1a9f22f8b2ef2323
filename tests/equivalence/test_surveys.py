"""Routes with ties or one teleport, on flat worlds that have room for chunks and whole prices."""

import math
import random

import numpy as np
import pytest
from hypothesis import settings

import gridpath as gp
from equivalence.compare import compare_in, outcomes_of
from equivalence.questions import Asker
from equivalence.scenes import any_cell, whole_scene
from gridpath.oracle import Oracle
from gridpath.queries.routing import search
from gridpath.queries.strategies.table import TELEPORTING_CHUNKS, UNTYING_CHUNKS

SHAPES = [(8, 8), (9, 17), (22, 10), (16, 16)]
EXTRAS = ["rubble", "doors", "water", "breath", "air", "creatures", "checks", "danger", "stray tags"]
EQUAL = gp.PLAIN.variant(diagonals="equal")


@pytest.fixture
def untied(monkeypatch):
    return outcomes_of(UNTYING_CHUNKS, monkeypatch)


@pytest.fixture
def teleported(monkeypatch):
    return outcomes_of(TELEPORTING_CHUNKS, monkeypatch)


def compare_routes(scene, rng):
    finder = scene.finder()
    oracle = Oracle.of(finder, 100_000)
    for name, options in ("route", False), ("route", False), ("route", True), ("nearest", True):
        arguments = getattr(Asker(rng, oracle, options), name)()
        compare_in(scene, name, finder, oracle, {"budget": 1e6} | arguments)  # with a budget, a session runs it


@pytest.mark.parametrize("features", ["checks cliffs water", "creatures", "checks creatures walls danger"])
def test_ties(features, untied):
    for seed in range(settings().max_examples):
        rng = random.Random(f"{features} {seed}")
        scene = whole_scene(rng, rng.choice(SHAPES), [*features.split(), *rng.sample(EXTRAS, seed % 2)])
        scene.mover |= {"tumble": True, "caution": 0}
        world = scene.world()
        for number in range(math.prod(world.shape) // 4 * ("creatures" in features)):
            cell = any_cell(rng, world.shape)
            try:
                world.place(f"foe {number}", cell, team="foes")
            except gp.GridpathError:
                continue
            scene.edits.append(("place", (f"foe {number}", cell), {"team": "foes"}))
        compare_routes(scene, rng)
    assert sum(outcome > 0 for outcome in untied) > settings().max_examples // 4


@pytest.mark.parametrize("features", ["rubble", "creatures air", "breath"])
def test_one_teleport(features, teleported):
    for seed in range(settings().max_examples // 2):
        rng = random.Random(f"{features} {seed}")
        scene = whole_scene(rng, rng.choice(SHAPES), [*features.split(), *rng.sample(EXTRAS, seed % 2)])
        unit = scene.world().rules.cell_size
        reach, cost = unit * rng.choice([0, 1, 2, 2.5, 3, 4, 6]), unit * rng.choice([0, 0, 1, 2.3, 4])
        scene.mover["teleport"] = gp.Teleport(reach, 1, cost, rng.random() < 0.7)
        compare_routes(scene, rng)
    assert sum(outcome > 0 for outcome in teleported) > settings().max_examples // 4


@pytest.mark.parametrize("seed", range(6))
def test_long_routes_are_as_good_as_those_of_a_star(seed, untied, teleported):
    """The oracle is too slow for these, and `algorithm="astar"` is compared with it elsewhere."""
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 2, 3, 40], (30, 30), p=[0.2, 0.4, 0.2, 0.1, 0.1]).repeat(3, 0).repeat(3, 1)
    world = gp.World(costs, rules=EQUAL.variant(diagonals="none") if seed % 3 == 2 else EQUAL)
    cells = [tuple(cell) for cell in rng.permutation(np.argwhere(costs)).tolist()]
    for number, cell in enumerate(cells[80:1200]):
        world.place(f"foe {number}", cell, team="foes")
    teleporter = gp.Mover(teleport=gp.Teleport(1 + seed, cost=seed % 2))
    for mover, outcomes in (gp.Mover(tumble=True), untied), (teleporter, teleported):
        fast, plain = gp.Pathfinder(world, mover), gp.Pathfinder(world, mover, algorithm="astar")
        for pair in zip(cells[:40], cells[40:80], strict=True):
            own, best = (finder.route(*pair, budget=1e6) for finder in (fast, plain))
            assert (own and (own.cost, len(own.checks))) == (best and (best.cost, len(best.checks))), pair
        assert sum(outcome > 0 for outcome in outcomes) >= 5


def test_a_teleport_joins_regions_and_explain_shows_both_ends(teleported):
    costs = np.ones((20, 40))
    costs[:, 20] = 0
    finder = gp.Pathfinder(gp.World(costs, rules=EQUAL), gp.Mover(teleport=gp.Teleport(2, sight=False)))
    finder.prepare()
    report = finder.explain((3, 2), (15, 37))
    assert (report.route.cost, report.algorithm) == (33, "chunks")
    assert report.searched[tuple(report.route.cells.T)].all()
    assert finder.route((3, 2), (15, 37), budget=32) is None
    assert teleported == [len(report.route), 0]


def test_a_survey_lists_each_landing_once():
    """Chunks overlap most at the edges of a small map, and the list has room for each cell only once."""

    def overruns(session, start, goal):
        states, cells = session.work.states, session.grid.cells
        own, states.held = states.held, (roomy := np.full(9 * cells, -1.0))
        search(session, session.asks.travelling, start, goal, math.inf)
        states.held = own
        return (roomy[cells:] != -1).any()

    rng = np.random.default_rng(0)
    for side in [8, 9, 10] * 20:
        costs = rng.choice([1, 2, 8], (side, side), p=[0.6, 0.2, 0.2])
        finder = gp.Pathfinder(gp.World(costs, rules=EQUAL), gp.Mover(teleport=gp.Teleport(int(rng.integers(1, 7)))))
        assert not any(finder._engine.answer(overruns, *pair) for pair in rng.integers(side**2, size=(20, 2)).tolist())
