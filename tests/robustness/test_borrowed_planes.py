"""A batch of areas borrows its memory, and so does a field with a limit. Nothing that is still held may change."""

import gc
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridpath as gp

COSTS = np.random.default_rng(0).choice([0, 1, 2], (400, 400), p=[0.1, 0.6, 0.3])
COSTS[::10, ::10] = 1
GOALS = [(10 * number, 400 - 10 * number) for number in range(1, 13)]


def make_finder(diagonals="exact", size=1):
    world = gp.World(COSTS, rules=gp.PLAIN.variant(diagonals=diagonals))
    world.link((20, 380), (22, 383), 0)
    return gp.Pathfinder(world, gp.Mover(team="orcs", size=size))


def answers(finder, goal):
    field = finder.field([goal], limit=8)
    flight, starts = field.flee(), np.argwhere(field.values < np.inf)[::7]
    steps = [each.steps(starts).tolist() for each in (field, flight)]
    return field.values.tobytes(), flight.values.tobytes(), steps


@pytest.mark.parametrize(("diagonals", "size"), [("exact", 1), ("equal", 1), ("alternating", 1), ("alternating", 2)])
def test_borrowed_planes_give_what_fresh_ones_do(diagonals, size, monkeypatch):
    finder = make_finder(diagonals, size)
    borrowed = [answers(finder, goal) for goal in GOALS[:4] * 2]
    monkeypatch.setattr("gridpath.queries.nearby.SMALLEST_LENT", 1 << 40)
    assert borrowed == [answers(finder, goal) for goal in GOALS[:4] * 2]


def test_a_view_of_the_values_outlives_its_field():
    finder = make_finder()
    view = finder.field([(10, 10)], limit=8).values[5:15, 5:15]
    before = view.copy()
    gc.collect()
    for goal in [(20, 10), *GOALS]:
        answers(finder, goal)
    assert np.array_equal(view, before) and before[5, 5] == 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        view.flags.writeable = True


def test_a_pickled_field_is_its_own():
    finder = make_finder()
    field = finder.field([(10, 10)], limit=8)
    values, fled, twin = field.values.copy(), field.flee().values.copy(), pickle.loads(pickle.dumps(field))
    del field
    answers(finder, (20, 10))
    assert np.array_equal(twin.values, values) and np.array_equal(twin.flee().values, fled)


def test_threads_share_the_planes():
    finder = make_finder()
    alone = [answers(finder, goal) for goal in GOALS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda goal: answers(finder, goal), GOALS * 3)) == alone * 3


def test_fleeing_nearby_makes_no_whole_map():
    finder = make_finder()

    def flee():
        return finder.field([(10, 10)], limit=5).flee().step((10, 10))

    flee(), flee()
    tracemalloc.start()
    try:
        assert flee() is not None
        assert tracemalloc.get_traced_memory()[1] < 4 * COSTS.size
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("moves", [1, 2])
def test_views_of_a_batch_of_areas_outlive_it(moves):
    finder, starts = gp.Pathfinder(COSTS), np.argwhere(COSTS)[::700]
    areas = finder.reach_many(starts, 8 / moves, moves=moves, workers=1)
    assert areas.offsets[-1] > 1 << 13
    area, costs = areas[5], areas.costs[100:]
    before = area.cells, area.moves, costs.copy()
    del areas
    for turn in range(1, 7):
        finder.reach_many(np.roll(starts, turn, axis=0), 8 / moves, moves=moves, workers=1)
    np.testing.assert_equal((area.cells, area.moves, costs), before)
