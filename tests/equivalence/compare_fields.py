"""Comparisons for fields."""

import contextlib
import math
import pickle
from collections import deque

import gridpath as gp
from equivalence.replay import assert_reports, assert_same_values, leg_of, near, range_of, replay
from equivalence.ties import assert_straight_if_as_good, line_towards
from gridpath.oracle import Oracle
from gridpath.oracle.basics import ceiling, tied
from gridpath.oracle.crowd import Crowd, own_creature


def field(finder, oracle, goals, **options):
    expected = oracle.field(goals, **options).answer()
    assert_same_values(finder.field(goals, **options).values, expected)


def flee(finder, oracle, goals, factor, **options):
    expected = oracle.flee(goals, factor, **options).answer()
    assert_same_values(finder.field(goals, **options).flee(factor).values, expected)


def field_route(finder, oracle, goals, start, **options):
    leg = leg_of(options)
    options = {name: value for name, value in options.items() if name not in leg}
    unlimited = {name: value for name, value in options.items() if name != "limit"}
    origin, itself = oracle.stand(start).start, own_creature(oracle.body, start)
    crowd = Crowd(oracle.body, [*oracle.covering(goals), *itself])
    best = oracle.field_route(goals, start, **unlimited, **leg).answer()
    value = math.inf if best is None else best.weight
    route = finder.field(goals, **options).route(start, **leg)
    if not crowd.admits(origin) or math.inf > value > ceiling(options.get("limit", math.inf)):
        return  # the field has no value there, so it promises nothing
    assert (route is None) == (value == math.inf)
    if route is None:
        return
    crowd.occupied = oracle.crowd(start).occupied  # whoever covers the goal still crowds it
    trail = replay(oracle, route, oracle.stand(start, crowd=crowd, **leg), teleports=False)
    seeds = oracle.field_seeds(goals, options.get("values"), options.get("within_cells"), options.get("sight", True))
    weight = trail.cost + oracle.mover.caution * trail.danger
    assert weight + seeds.get(trail.end, math.inf) == near(value, weight)
    assert not oracle.lungs.drowned(trail.breath_left)
    assert not oracle.body.is_passing(trail.stance)
    assert_reports(route, trail)
    assert (trail.danger, len(trail.checks)) == (near(best.danger), best.checks), f"{trail.cells}, {best}"

    def along(line):
        return oracle.field_route(goals, start, along=line, **unlimited, **leg).answer()

    reached = [goal for goal in goals if trail.end in oracle.targets(goal, **range_of(options))]
    if len(goals) == 1 or "values" not in options:  # else a route may do well to go past its first arrival
        assert_straight_if_as_good(
            trail.cells, [line_towards(oracle, origin, it, seeds) for it in reached], best, along
        )


def runs_from(oracle, empty):
    """Return the trails that a field's step may stand for: one hop, and more while the mover only passes through."""
    runs, passing, seen = [], deque([empty]), set()
    while passing:
        trail = passing.popleft()
        for stance in trail.stances:
            for hop in filter(empty.crowd.allows, oracle.hops.leaving(stance, trail.odd_diagonal)):
                longer = trail.then(hop)
                if oracle.lungs.drowned(longer.breath_left):
                    continue
                if not oracle.body.is_passing(hop.stance):
                    runs.append(longer)
                elif (hop.stance, hop.odd) not in seen:
                    seen.add((hop.stance, hop.odd))
                    passing.append(longer)
    return runs


def steps_from(oracle, start, crowd):
    """Return the least weight of a step to each cell where a move may end, from full lungs and an even diagonal."""
    runs = runs_from(oracle, oracle.stand(start, crowd=crowd))
    ranked = sorted(((run.cost + oracle.mover.caution * run.danger, run.end) for run in runs), reverse=True)
    return {end: weight for weight, end in ranked if crowd.may_end(end)}


def depends_on_the_way(oracle):
    holds_breath = oracle.lungs.full < math.inf and oracle.ground.tagged("underwater")
    return holds_breath or oracle.ground.alternates


def after_editing(finder, edits):
    for method, args, kwargs in edits:
        with contextlib.suppress(gp.GridpathError):  # a creature that does not fit
            getattr(finder.world, method)(*args, **kwargs)
    return Oracle.of(finder)


def field_step(finder, oracle, goals, starts, edits, **options):
    """The values are those of the world when the field was made; all else is as `edits` then left it."""
    values = oracle.field(goals, **options).answer()
    finder = pickle.loads(pickle.dumps(finder))
    seeds = oracle.field_seeds(goals, None, options.get("within_cells"), options.get("sight", True))
    found = finder.field(goals, **options)
    now = after_editing(finder, edits)
    only_moves = all(method == "move" for method, _, _ in edits)
    for start in starts:
        ends, origin = steps_from(now, start, now.crowd(start)), now.stand(start).start
        step = found.step(start)
        assert step is None or step in ends, f"from {start}"
        here = values[origin]
        if here == math.inf and only_moves:  # a mover with no team is an obstacle in its own field
            here = oracle.field(goals, absent=own_creature(now.body, start), **options).answer()[origin]
        if depends_on_the_way(oracle) or depends_on_the_way(now) or here == math.inf:
            continue
        if oracle.mover.size > 1:  # a cell's value is that of its best stance, which this step may not lead to
            assert step is None or values[step] <= ceiling(here), f"from {start}"
            continue
        lower = [
            weight + values[end] for end, weight in ends.items() if values[end] < here and not tied(values[end], here)
        ]
        if step is None:
            assert not lower, f"from {start}"
        else:
            assert origin not in seeds, f"from {start}"
            assert values[step] <= ceiling(here), f"from {start}"
            assert ends[step] + values[step] <= ceiling(min(lower, default=math.inf)), f"from {start}"
