"""Among equal routes: the safer, then the one with fewer checks, then the straight one."""

import pytest
from sketch import finder, hunt

from gridpath import SQUARES

QUERIES = {
    "route": lambda mover, start, goal: mover.route(start, goal),
    "nearest": lambda mover, start, goal: mover.nearest(start, [goal]),
    "routes": lambda mover, start, goal: mover.routes([start], [goal])[0],
    "plan": lambda mover, start, goal: mover.plan(start, goal)[0],
    "area": lambda mover, start, goal: mover.reach(start).route(goal),
    "field": lambda mover, start, goal: mover.field([goal]).route(start),
}


@pytest.fixture(params=QUERIES)
def ask(request):
    return QUERIES[request.param]


def test_walks_round_a_foe_rather_than_tumble(ask):
    route = ask(hunt("a.h../.....", SQUARES, tumble=True), "a", (0, 4))
    assert (route.cost, route.checks) == (20, ())


def test_walks_round_a_check(ask):
    walker = finder("...../.....", SQUARES)
    walker.world.set_check((0, 2), 25, "walk")
    route = ask(walker, (0, 0), (0, 4))
    assert (route.cost, route.checks) == (20, ())


def test_takes_a_check_rather_than_danger(ask):
    walker = finder("...../..^..", SQUARES, caution=0)
    walker.world.set_check((0, 2), 25, "walk")
    route = ask(walker, (1, 0), (1, 4))
    assert (route.danger, len(route.checks)) == (0, 1)


def test_a_link_wins_a_tie_with_a_step_that_needs_a_check(ask):
    walker = finder("..")
    walker.world.link((0, 0), (0, 1), 1)
    assert ask(walker, (0, 0), (0, 1)).modes == ("walk",)
    walker.world.set_check((0, 1), 10, "walk")
    assert ask(walker, (0, 0), (0, 1)).modes == ("link",)
    assert walker.measure([(0, 0), (0, 1)]).modes == ("walk",)


def test_a_monster_comes_straight_at_the_hero():
    open_rows = ["." * 14] * 3
    orc = hunt("/".join([*open_rows, "a...........h.", *open_rows]), SQUARES)
    assert list(orc.advance(["a"], "h")[0]) == [(3, col) for col in range(7)]
    assert {row for move in orc.plan("a", "h") for row, _ in move} == {3}
