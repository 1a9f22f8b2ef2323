"""The flood that takes any hop, on worlds whose steps are equally long and whose prices are whole."""

import random

import numpy as np
import pytest
from hypothesis import settings

import gridpath as gp
from equivalence.compare import compare_in, outcomes_of
from equivalence.questions import Asker
from equivalence.scenes import FEATURES, LEDGES, whole_scene
from gridpath.oracle import Oracle
from gridpath.queries.strategies.table import HOPPING_FLOOD

FLAT, TALL = [(9, 10), (4, 19), (6, 6)], [(3, 5, 5), (2, 4, 8), (5, 3, 4)]
SHAPES = {
    "leaps": FLAT + TALL,
    "leaps creatures": FLAT,
    "descents": TALL,
    "drops": LEDGES,
    "earth": TALL,
    "cliffs water air": TALL,
    "links": TALL,
    "breath": FLAT + TALL,
    "breath links doors": FLAT,
    "teleports": FLAT + TALL,
    "teleports creatures walls leaps": FLAT,
}
EXTRAS = [feature for feature in FEATURES if feature not in ("large", "odd mover")]


@pytest.fixture
def outcomes(monkeypatch):
    return outcomes_of(HOPPING_FLOOD, monkeypatch)


@pytest.mark.parametrize("features", SHAPES)
def test_areas_and_distances(features, outcomes):
    scenes = settings().max_examples // 2
    for seed in range(scenes):
        rng = random.Random(f"{features} {seed}")
        scene = whole_scene(rng, rng.choice(SHAPES[features]), [*features.split(), *rng.sample(EXTRAS, seed % 3)])
        finder = scene.finder()
        oracle = Oracle.of(finder, 60_000)
        asker = Asker(rng, oracle)
        far = asker.reach() | {"budget": 3 * oracle.pace, "moves": 1, "stop": None}
        for name, arguments in ("reach", far), ("reach_many", asker.reach_many()), ("distances", asker.distances()):
            compare_in(scene, name, finder, oracle, arguments)
    assert sum(outcome >= 0 for outcome in outcomes) > scenes // 4


def test_a_start_in_air_fills_the_lungs_on_the_way_back(outcomes):
    world = gp.World.from_text("w.www.", rules=gp.SQUARES)
    diver = gp.Pathfinder(world, gp.Mover(breath=6))
    assert (0, 5) in diver.reach((0, 1), 100, breath_left=2)
    assert (0, 5) not in diver.reach((0, 1), 100, breath_left=1)
    assert min(outcomes) > 0


@pytest.mark.parametrize("cost", [2.5, 1000])
def test_a_link_that_fits_no_bucket_leaves_it_to_another_loop(cost, outcomes):
    world = gp.World(np.array([[1, 1, 0, 1, 1]]), rules=gp.PLAIN.variant(diagonals="equal"))
    world.link((0, 1), (0, 3), cost)
    finder = gp.Pathfinder(world)
    assert finder.distances([(0, 0)]).tolist() == [[0, 1, np.inf, 1 + cost, 2 + cost]]
    assert sorted(finder.reach((0, 0), 2000).costs) == [0, 1, 1 + cost, 2 + cost]
    assert sorted(finder.reach((0, 0), 2).costs) == [0, 1]
    assert [outcome > 0 for outcome in outcomes] == [False, False, True]


def test_too_many_entries_leave_it_to_labels(outcomes):
    world = gp.World(np.ones((40, 40)), rules=gp.PLAIN.variant(diagonals="equal"))
    finder = gp.Pathfinder(world, gp.Mover(teleport=gp.Teleport(2, uses=9, cost=1)))
    for budget in (40, 3):
        area = finder.reach((0, 0), budget)
        gaps = area.cells.max(axis=1)
        assert len(area) == min(2 * budget + 1, 40) ** 2
        assert (area.costs == gaps - np.minimum(gaps // 2, 9)).all()
    assert outcomes[0] < 0 < outcomes[1]


@pytest.mark.parametrize("seed", range(4))
def test_edits_reach_the_leaps_and_slopes_around_them(seed):
    rng = random.Random(seed)
    text = "\n---\n".join("\n".join("".join(rng.choices("._H", [2, 4, 1], k=16)) for _ in range(5)) for _ in range(6))
    world = gp.World.from_text(text, rules=gp.TERIOCK)
    mover = gp.Mover(20 * seed + 45, speed_factors={"leap_up": 0.5})
    finder = gp.Pathfinder(world, mover)
    for _ in range(60):
        cell = tuple(rng.randrange(side) for side in world.shape)
        world.set_terrain(cell, gp.LEGEND[rng.choice(".._#,")])
        start, fresh = tuple(rng.choice(np.argwhere(world.layers["walk"] > 0).tolist())), gp.Pathfinder(world, mover)
        np.testing.assert_array_equal(finder.distances([start]), fresh.distances([start]))
        np.testing.assert_array_equal(*(each._engine.graph.grid.takeoffs for each in (finder, fresh)))
