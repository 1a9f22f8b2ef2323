"""Comparisons for the queries that return routes."""

import math
from dataclasses import replace
from functools import partial
from operator import attrgetter

import networkx as nx
import numpy as np
import pytest

import gridpath as gp
from equivalence.replay import (
    assert_is_a_move,
    assert_reports,
    assert_rolls,
    assert_truncates,
    breath_after_waiting,
    leg_of,
    legal_move,
    near,
    range_of,
    replay,
)
from equivalence.ties import assert_straight_if_as_good, line_towards
from gridpath.oracle.crowd import cell_of


def assert_optimal(oracle, found, best, start, goals, options):
    assert (found is None) == (best is None), f"{found and list(found)} but the best is {best}"
    if best is None:
        return
    trail = legal_move(oracle, found, start, options.get("budget"), **leg_of(options))
    assert (found.cost, found.danger) == (near(best.cost, best.weight), near(best.danger)), f"{trail.cells}, {best}"
    assert (len(found.checks), found.complete) == (best.checks, best.complete), f"{trail.cells}, {best}"
    if best.complete:
        lines = lines_to(oracle, start, goals, trail.end, options)
        assert lines, f"{trail.end} is in range of no goal"

        def along(line):
            return oracle.route(start, line[-1], budget=options.get("budget"), along=line, **leg_of(options)).answer()

        assert_straight_if_as_good(trail.cells, lines, best, along)
    else:
        goal = cell_of(oracle.body, goals[0])
        own, least = (oracle.ground.distance(end, goal, "circle") for end in (trail.end, best.end))
        assert own == near(least)


def lines_to(oracle, start, goals, end, options):
    """Return the straight line towards each goal at which `end` is an arrival."""
    empty, targets = oracle.stand(start), {goal: oracle.targets(goal, **range_of(options)) for goal in goals}
    arrivals = {cell for cells in targets.values() for cell in cells if empty.crowd.may_end(cell, empty.start)}
    return [line_towards(oracle, empty.start, goal, arrivals) for goal in goals if end in targets[goal]]


def route(finder, oracle, start, goal, **options):
    best = oracle.route(start, goal, **options).answer()
    found = finder.route(start, goal, **options)
    assert_optimal(oracle, found, best, start, [goal], options)


def nearest(finder, oracle, start, goals, **options):
    best = oracle.nearest(start, goals, **options).answer()
    assert_optimal(oracle, finder.nearest(start, goals, **options), best, start, goals, options)
    if all(isinstance(goal, tuple) for goal in goals):
        assert_optimal(oracle, finder.nearest(start, oracle.mask(goals), **options), best, start, goals, options)


def routes(finder, oracle, starts, goals, **options):
    pairs = list(zip(starts, goals, strict=True))
    best = {pair: oracle.route(*pair, **options).answer() for pair in dict.fromkeys(pairs)}
    asked = goals[0] if len(set(goals)) == 1 else goals
    alone, together = (finder.routes(starts, asked, workers=workers, **options) for workers in (1, 3))
    assert [found and list(found) for found in alone] == [found and list(found) for found in together]
    assert alone.costs.tolist() == [math.inf if found is None else found.cost for found in alone]
    distinct = {(pair, found and tuple(found)): found for pair, found in zip(pairs, alone, strict=True)}
    for ((start, goal), _), found in distinct.items():
        assert_optimal(oracle, found, best[start, goal], start, [goal], options)


def cost_table(finder, oracle, starts, goals, **options):
    best = [oracle.route(start, goal, **options).answer() for start in starts for goal in goals]
    table = finder.cost_table(starts, goals, **options)
    assert table.shape == (len(starts), len(goals))
    assert table.ravel().tolist() == [math.inf if it is None else near(it.cost, it.weight) for it in best]


def exported(finder, oracle, start, goal):
    """A search on `to_networkx` finds what `route` does, wherever nothing is left out of that graph."""
    limited = oracle.lungs.full < math.inf or (oracle.mover.teleport and oracle.mover.teleport.uses < math.inf)
    if limited or oracle.ground.figures or not oracle.body.can_be(start):
        return
    graph, alternating = gp.to_networkx(finder), oracle.ground.alternates

    def nodes_at(cell, parities):
        places = [cell if it.origin == cell else (cell, it.origin) for it in oracle.body.stances_at(cell)]
        return [(place, odd) for place in places for odd in parities] if alternating else places

    weights = nx.multi_source_dijkstra_path_length(graph, nodes_at(start, [False]))
    least = min(weights.get(node, math.inf) for node in nodes_at(goal, [False, True]))
    found = finder.route(start, goal)
    assert (math.inf if found is None else found.cost + oracle.mover.caution * found.danger) == near(least)


def plan(finder, oracle, start, goal, **options):
    best = oracle.plan(start, goal, **options).answer()
    moves = finder.plan(start, goal, **options)
    assert (moves is None) == (best is None), f"{moves and list(map(list, moves))} but the best is {best}"
    if best is None:
        return
    budget, empty = options.get("budget", oracle.pace), oracle.stand(start, **leg_of(options))
    origin, stop = empty.start, options.get("stop")
    for move in moves:
        breath = (
            attrgetter("breath_left") if move is moves[-1] else partial(breath_after_waiting, oracle, budget=budget)
        )
        trail = replay(oracle, move, empty, stop=stop, breath=breath)
        assert_is_a_move(oracle, trail, origin, budget, stop)
        left = breath(trail)
        assert not oracle.lungs.drowned(left)
        assert_reports(move, trail, left)
        assert_rolls(move, trail, origin)
        empty = replace(empty, start=trail.end, odd_at_start=False, breath_at_start=left)
    assert empty.start in oracle.targets(goal, **range_of(options))
    jumps = sum(list(move.modes).count("teleport") for move in moves)
    assert jumps == 0 or jumps <= oracle.mover.teleport.uses
    totals = len(moves), sum(move.cost for move in moves), sum(move.danger for move in moves)
    assert totals == (best.moves, near(best.cost), near(best.danger)), f"{list(map(list, moves))}, {best}"
    assert sum(len(move.checks) for move in moves) == best.checks, f"{list(map(list, moves))}, {best}"

    def along(line):
        return oracle.plan(start, line[-1], budget=budget, stop=stop, along=line, **leg_of(options)).answer()

    cells = [origin, *(cell for move in moves for cell in list(move)[1:])]
    assert_straight_if_as_good(cells, lines_to(oracle, start, [goal], cells[-1], options), best, along)


def measure(finder, oracle, cells, **leg):
    trail = oracle.measure(cells, **leg)
    if trail is None:
        with pytest.raises(gp.GridpathError):
            finder.measure(cells, **leg)
        return
    found = finder.measure(np.array(cells), **leg)
    assert list(found) == cells
    assert found.cost == near(trail.cost)
    reading = replay(oracle, found, oracle.stand(cells[0], **leg), teleports=False)
    if oracle.mover.size == 1:  # its cells settle its danger, so ordinary steps win every tie
        assert reading.special_steps == trail.special_steps
    assert_reports(found, reading)
    assert_truncates(found, reading)
    assert_rolls(found, reading)
