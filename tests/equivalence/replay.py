"""Walks an engine's route through the oracle's rules, to see that it is legal and says the truth about itself."""

import math
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest

from gridpath.oracle.basics import ceiling, tied
from gridpath.oracle.geometry import block
from gridpath.oracle.trails import SPECIAL_MODES


def near(expected, scale=0):
    """Allow for rounding, also in a small difference between numbers as large as `scale`."""
    return pytest.approx(expected, rel=1e-10, abs=1e-12 * scale + 1e-15)


def near_seconds(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-7)


def assert_same_values(values, expected):
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(values, expected, rtol=1e-10, atol=1e-14 * scale)


def replay(oracle, route, empty, teleports=True, stop=None, several_moves=False, breath=attrgetter("breath_left")):
    """Return the trail that `route` describes, going on from the `empty` one.

    A large mover's cells do not say which stances it took, so this follows them all, and returns the reading that
    agrees best with the route. `breath` gives the `breath_left` that a reading would report.
    """
    cells, modes, costs = list(route), list(route.modes), route.costs.tolist()
    assert cells[0] == empty.start
    assert len(cells) == len(costs) == len(modes) + 1
    told = list(zip(cells[1:], modes, np.diff(costs).tolist(), strict=True))
    checks = list(route.checks)
    prefixes = {len(prefix): prefix for prefix in map(route.truncate, costs)} if oracle.mover.size > 1 else {}

    def prefixes_agree(trail):
        """Readings of one cost may differ in which steps are the diagonals, and so in parity and distance."""
        cuts = (replace(trail, hops=trail.hops[:count]) for count in range(len(trail.hops) + 1) if prefixes)
        pairs = ((prefixes[len(cut.cells)], cut) for cut in cuts if len(cut.cells) in prefixes)
        return all((own.odd_diagonal, own.distance) == (cut.odd_diagonal, near(cut.distance)) for own, cut in pairs)

    readings = [{} for _ in cells]  # up to each cell
    readings[0][None] = empty
    for at, reading in enumerate(readings[:-1]):
        for trail in reading.values():
            for stance, hop in _next_hops(oracle, trail, teleports, several_moves):
                if hop.steps[0].cell != cells[at + 1]:
                    continue
                steps = [(step.cell, step.mode, near(step.cost, costs[-1])) for step in hop.steps]
                if steps != told[at : at + len(steps)] or _ordinary_steps_win(oracle, trail, stance, hop):
                    continue
                longer = trail.then(hop)
                if not passes_a_stop(longer, stop):
                    listed = len(longer.checks) if longer.checks == checks[: len(longer.checks)] else None
                    key = hop.stance, hop.odd, longer.danger, listed, longer.breath_left
                    if prefixes:
                        key += prefixes_agree(longer), round(longer.distance, 9), str(longer.rolls(math.inf))
                    readings[at + len(steps)].setdefault(key, longer)
    read = max(at for at, reading in enumerate(readings) if reading)
    assert readings[-1], f"step {read} of {cells}, {modes}, {costs} is not legal"

    def agreement(trail):
        return (
            trail.checks == checks,
            route.danger == near(trail.danger),
            (route.crowded, route.odd_diagonal) == (trail.crowded, trail.odd_diagonal),
            route.breath_left == near_seconds(breath(trail)),
            route.distance == near(trail.distance) and prefixes_agree(trail),
            list(route.rolls(math.inf)) == trail.rolls(math.inf),
            not oracle.body.is_passing(trail.stance),
            trail.breath_left,
        )

    return max(readings[-1].values(), key=agreement)


def _next_hops(oracle, trail, teleports, several_moves):
    """Yield each hop that may follow `trail`, after the stance that it leaves."""
    may_start_anew = several_moves and not oracle.body.is_passing(trail.stance)
    for stance in oracle.body.stances_at(trail.end) if may_start_anew else trail.stances:
        hops = oracle.hops.leaving(stance, trail.odd_diagonal)
        if teleports:
            hops = hops + oracle.hops.teleports(stance, trail.odd_diagonal)
        yield from ((stance, hop) for hop in hops if trail.crowd.allows(hop))


def _ordinary_steps_win(oracle, trail, stance, hop):
    """Return whether ordinary steps through the same stances tie with a longer hop or a link, with no more checks."""
    if hop.mode == "teleport" or not any(step.mode in SPECIAL_MODES for step in hop.steps):
        return False
    special, ordinary = trail.then(hop), trail
    for step in hop.steps:
        hops = [it for it in oracle.hops.ordinary(stance, ordinary.odd_diagonal) if it.stance == step.stance]
        if not hops:
            return False
        ordinary, stance = ordinary.then(hops[0]), step.stance
    alike = (ordinary.odd_diagonal, ordinary.breath_left) == (special.odd_diagonal, special.breath_left)
    return alike and tied(ordinary.cost, special.cost) and len(ordinary.checks) <= len(special.checks)


def passes_a_stop(trail, stop):
    return stop is not None and any(stop[cell] for step in trail.steps[:-1] for cell in block(step.cell, step.size))


def breath_after_waiting(oracle, trail, budget):
    """Return the breath left once a move has been charged for its unspent movement."""
    return oracle.lungs.after_spending(trail.breath_left, max(budget - trail.cost, 0), trail.end, trail.stance.size)


def assert_reports(route, trail, breath_left=None):
    """Assert that every attribute of `route` is that of `trail`."""
    assert list(route) == trail.cells == list(map(tuple, route.cells.tolist()))
    assert route.costs.tolist() == near(trail.costs)
    assert route.cost == near(trail.cost)
    assert list(route.modes) == trail.modes
    assert list(route.checks) == trail.checks
    assert route.danger == near(trail.danger)
    assert route.distance == near(trail.distance)
    assert route.crowded == trail.crowded
    assert route.odd_diagonal == trail.odd_diagonal
    breath_left = trail.breath_left if breath_left is None else breath_left
    assert route.breath_left == near_seconds(breath_left)


def assert_rolls(route, trail, origin=None):
    """Two readings of a large mover's route may rest in other places, and two creatures on one cell may be either."""
    body = trail.crowd.body
    cells = [it.cell for it in body.ground.figures.values()]
    if len(set(cells)) == len(cells) or body.prices.mover.team is not None:
        is_certain = origin in (None, trail.start) and not any(_may_be_passing(body, cell) for cell in trail.cells[1:])
        for budget in [math.inf, trail.cost / 3, 0] if is_certain else [math.inf]:
            assert list(route.rolls(budget)) == trail.rolls(budget)


def assert_truncates(route, trail):
    costs, body = trail.costs, trail.crowd.body
    for budget in {0, costs[len(costs) // 2], costs[-1] * 0.77, costs[-1]}:
        found, expected = route.truncate(budget), trail.truncate(budget)
        if not any(_may_be_passing(body, cell) for cell in trail.cells[1:]):
            assert_reports(found, expected)
            continue
        # Another reading of the same route may stop elsewhere.
        assert list(found) == trail.cells[: len(found)]
        assert found.cost == near(costs[len(found) - 1])
        assert found.cost <= ceiling(budget)
        assert trail.crowd.may_end(found[-1], trail.start)
        assert len(found) >= len(expected.cells) or _may_be_passing(body, expected.end)


def _may_be_passing(body, cell):
    stances = (stance for origin in body.origins(cell) for stance in body.stances_in(origin))
    return any(stance.cell == cell and body.is_passing(stance) for stance in stances)


def assert_is_a_move(oracle, trail, start, budget=None, stop=None):
    """Assert that a trail keeps to what limits one move. `start` is where the query began."""
    assert trail.crowd.may_end_in(trail.stance, start)
    assert budget is None or trail.cost <= ceiling(budget)
    assert not oracle.lungs.drowned(trail.breath_left)
    assert trail.modes.count("teleport") <= (oracle.mover.teleport.uses if oracle.mover.teleport else 0)
    assert not passes_a_stop(trail, stop)


def legal_move(oracle, route, start, budget=None, stop=None, **leg):
    """Assert all that holds for a route of one move, and return its trail."""
    trail = replay(oracle, route, oracle.stand(start, **leg), stop=stop)
    assert_is_a_move(oracle, trail, trail.start, budget, stop)
    assert_reports(route, trail)
    assert_truncates(route, trail)
    assert_rolls(route, trail)
    return trail


def pick(options, *names):
    return {name: options[name] for name in names if name in options}


def leg_of(options):
    return pick(options, "odd_diagonal", "breath_left")


def range_of(options):
    return pick(options, "within_cells", "sight")
