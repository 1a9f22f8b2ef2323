"""Memory stays flat. Set GRIDPATH_SOAK to multiply the counts: 200 makes a million queries of the cheapest kind."""

import gc
import os
import sys
import tracemalloc

import numpy as np
import pytest
from hard_use import GOAL, START, orc_finder, plain

import gridpath as gp

SOAK = int(os.environ.get("GRIDPATH_SOAK", "1"))
# Python's attribute cache slowly fills with names that numpy makes, which would look like a leak.
clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def growth(action, count):
    """Return the bytes that `count` more calls leave behind, once as many have filled the caches."""
    action(0), action(1)
    tracemalloc.start()
    try:
        held = []
        for first in (0, count):
            for turn in range(first, first + count):
                action(turn)
            gc.collect()
            clear_caches()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    return held[1] - held[0]


def refused(finder):
    with pytest.raises(gp.GridpathError):
        finder.route("nobody", GOAL)


QUERIES = {
    "route": (2500, lambda finder: finder.route((4, 0), (4, 2))),
    "reach": (300, lambda finder: finder.reach(START).route((1, 0))),
    "batches": (200, lambda finder: (finder.routes([START], GOAL), finder.reach_many([START]).counts(1))),
    "field": (200, lambda finder: finder.field("elf").flee().step("orc")),
    "turn": (200, lambda finder: (finder.plan("orc", "elf"), finder.advance(["orc"], "elf"))),
    "new finder": (200, lambda finder: orc_finder(finder.world).route(START, GOAL)),
    "error": (300, refused),
}


@pytest.mark.parametrize("name", QUERIES)
def test_queries_leave_nothing_behind(name):
    finder, (count, query) = orc_finder(), QUERIES[name]
    assert growth(lambda _: query(finder), count * SOAK) < 8000


def test_results_kept_across_very_many_edits_stay_right_and_keep_no_history():
    finder = orc_finder()
    world, area, field = finder.world, finder.reach(START), finder.field(GOAL)

    def edit(turn):
        world.set_cost((1, 0), 1 + turn % 7, "walk")
        world.move("elf", (2 + turn % 2, 6))

    assert growth(edit, 4200 * SOAK) < 50_000
    fresh = orc_finder()
    assert plain([area.route(cell) for cell in area]) == plain([fresh.reach(START).route(cell) for cell in area])
    assert plain(field.route(START)) == plain(fresh.field(GOAL).route(START))
    assert plain(finder.route(START, GOAL)) == plain(orc_finder(world).route(START, GOAL))


def test_using_last_turns_field_keeps_no_old_graphs():
    finder = gp.Pathfinder(np.ones((64, 64)))
    fields = [finder.field(GOAL)]

    def play(turn):
        finder.set_danger((9, 9), turn + 1)
        fields.append(finder.field(GOAL))
        fields.pop(0).step(START)

    assert growth(play, 40) < 200_000


def test_a_finders_working_memory_goes_with_it():
    costs = np.random.default_rng(0).integers(1, 9, (401, 403))
    world = gp.World(costs, rules=gp.PLAIN.variant(diagonals="alternating"))
    gp.Pathfinder(gp.World(costs[:9, :9], rules=world.rules)).plan((0, 0), (8, 8), budget=20)
    tracemalloc.start()
    try:
        finder = gp.Pathfinder(world)
        assert len(finder.plan((0, 0), (400, 402), budget=20)) > 1
        in_use = tracemalloc.get_traced_memory()[0]
        del finder
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < in_use / 100
    finally:
        tracemalloc.stop()
