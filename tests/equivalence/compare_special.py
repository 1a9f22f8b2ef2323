"""Comparisons for sight, single teleports and forced movement."""

import math

from equivalence.replay import near
from gridpath.oracle.geometry import cells_of


def sight(finder, oracle, cell):
    seen = {other for other in oracle.ground.cells if oracle.ground.sight(cell, other)}
    assert {other for other in oracle.ground.cells if finder.world.sight(cell, other)} == seen
    assert {other for other in oracle.ground.cells if finder.world.sight(other, cell)} == seen


def visible(finder, oracle, cell, within_cells=math.inf):
    assert cells_of(finder.world.visible(cell, within_cells)) == oracle.ground.visible(cell, within_cells)


def teleports(finder, oracle, start):
    if oracle.mover.teleport is None:
        return
    origin, targets = oracle.stand(start).start, oracle.teleport_targets(start)
    assert set(finder.teleport_targets(start)) == targets
    for to in sorted(oracle.ground.cells - {origin}):
        expected, found = oracle.teleport(start, to), finder.teleport(start, to)
        assert (found.ok, found.reason, found.cell) == (not expected.reason, expected.reason, expected.cell), f"to {to}"
        assert (found.danger, found.drop) == near((expected.danger, expected.drop)), f"to {to}"


def assert_forced(route, trail):
    body = trail.crowd.body
    if len(body.cells_at(trail.start)) < body.size_at(trail.start) ** 2:
        return  # no rule says how a body moves that hangs over the map's edge
    assert (list(route), list(route.modes), list(route.checks)) == (trail.cells, trail.modes, [])
    assert (route.cost, route.drop, route.danger) == near((trail.cost, trail.drop, trail.danger))
    assert (route.distance, route.rolls()) == (near(trail.distance), ())
    if body.can_be(trail.end):
        assert route.crowded == trail.crowded


def push(finder, oracle, start, direction, distance, willing):
    trail = oracle.push(start, direction, distance, willing=willing)
    assert_forced(finder.push(start, direction, distance, willing=willing), trail)


def drift(finder, oracle, start, flow, distance):
    trail = oracle.drift(start, flow, distance)
    assert_forced(finder.drift(start, flow, distance), trail)


def fall(finder, oracle, start):
    trail = oracle.fall(start)
    assert_forced(finder.fall(start), trail)
