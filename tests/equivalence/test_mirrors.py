"""Squeezing has no handedness: reflecting a map changes no cost between positions where the mover fits."""

import random
from dataclasses import replace

import numpy as np
import pytest

from equivalence.replay import near
from equivalence.scenes import COST_RANGES, FEATURES, tabletop_scene
from gridpath.oracle import Oracle

ANCHORED = {"links", "teleports"}  # these belong to a body's first cell, which no reflection keeps
PAIRS = 6


def mirror(grid):
    return np.flip(grid, -1)


def flip(grid):
    return np.flip(grid, -2)


def transpose(grid):
    return np.swapaxes(grid, -1, -2)


def narrow_scene(rng):
    """Return a scene whose large mover has a few places where it fits at full size, and those places."""
    while True:
        features = {"large", *rng.sample([it for it in FEATURES if it not in ANCHORED], 5)}
        shape = rng.choice([(5, 6), (4, 8), (7, 5), (2, 4, 5), (3, 4, 3)])
        # Breath over uneven costs is more states than the oracle can count.
        cost_range = "uniform" if "breath" in features else rng.choice(list(COST_RANGES))
        scene = tabletop_scene(rng, shape, cost_range, sorted(features))
        oracle = Oracle.of(scene.finder())
        body, figures = oracle.body, oracle.ground.figures.values()
        taken = {cell for it in figures for cell in it.cells}
        roomy = [
            cell for cell in np.ndindex(shape) if body.fits(cell, body.full) and taken.isdisjoint(body.cells_at(cell))
        ]
        # A placed creature shrinks towards its first cell, so its own squeeze has no mirror image.
        if len(roomy) > 1 and all(len(it.cells) == it.size**2 for it in figures):
            return scene, roomy


def reflected(scene, reflect):
    """Return the reflected scene, and a function that gives the first cell of a block's image."""
    numbers = reflect(np.arange(scene.grid.size).reshape(scene.grid.shape))

    def image(cell, size=1):
        last = (*cell[:-2], cell[-2] + size - 1, cell[-1] + size - 1)
        ends = np.argwhere(np.isin(numbers, [np.ravel_multi_index(end, scene.grid.shape) for end in (cell, last)]))
        return tuple(ends.min(axis=0).tolist())

    edits = [
        (method, [image(it, kwargs.get("size", 1)) if isinstance(it, tuple) else it for it in args], kwargs)
        for method, args, kwargs in scene.edits
    ]
    own_danger = [(image(cell), danger) for cell, danger in scene.own_danger]
    return replace(scene, grid=reflect(scene.grid), edits=edits, own_danger=own_danger), image


def by_engine(finder, pairs):
    routes = [finder.route(*pair) for pair in pairs]
    return [route and (route.cost, route.danger, len(route.checks)) for route in routes]


def by_oracle(finder, pairs):
    oracle = Oracle.of(finder)
    ways = [oracle.route(*pair).answer() for pair in pairs]
    return [way and (way.cost, way.danger, way.checks) for way in ways]


@pytest.mark.parametrize(("solve", "seed"), [(by_engine, n) for n in range(60)] + [(by_oracle, n) for n in range(12)])
def test_a_reflection_changes_no_cost(solve, seed):
    rng = random.Random(seed)
    scene, roomy = narrow_scene(rng)
    pairs, size = [rng.sample(roomy, 2) for _ in range(PAIRS)], scene.mover["size"]
    expected = [way and near(way, way[1]) for way in solve(scene.finder(), pairs)]
    for reflect in (mirror, flip, transpose):
        other, image = reflected(scene, reflect)
        found = solve(other.finder(), [(image(start, size), image(goal, size)) for start, goal in pairs])
        assert found == expected, f"{reflect.__name__} of {pairs} in\n{scene!r}"
