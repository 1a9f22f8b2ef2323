"""Each algorithm that a user can choose, on random worlds and through edits, against the oracle."""

import pytest
from hypothesis import HealthCheck, assume, given, settings

import gridpath as gp
from equivalence.compare import ask
from equivalence.scenes import any_cell, bare_scenes, seeded, tabletop_scenes
from gridpath.oracle import Oracle


@pytest.mark.parametrize("algorithm", ["dijkstra", "astar", "jump", "landmarks", "hubs"])
@settings(max_examples=settings().max_examples // 2, suppress_health_check=list(HealthCheck))
@given(scene=bare_scenes() | tabletop_scenes() | tabletop_scenes(hexagons=True), rng=seeded)
def test_a_chosen_algorithm_is_optimal(algorithm, scene, rng):
    world, compared = scene.world(), False
    try:
        finder = gp.Pathfinder(world, gp.Mover(**scene.mover), algorithm)
        for query in ("route", "routes", "route"):
            compared |= ask(query, finder, Oracle.of(finder, 20_000), rng, rng.random() < 0.5)
            world.set_cost(any_cell(rng, world.shape), rng.choice([0, 1]), "walk")
    except gp.InvalidValueError as error:
        assert algorithm != "astar" and "cannot serve" in str(error)
    assume(compared)
