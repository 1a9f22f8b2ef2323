"""Indexes through long runs of edits and moves, on maps too large for the oracle, against `distances`."""

import contextlib
import math
from collections import Counter

import numpy as np
import pytest

import gridpath as gp
from gridpath.indexes.jumps import Jumps
from gridpath.indexes.landmarks import index as landmarks

KINGS = gp.PLAIN.variant(diagonals="equal", corners="ignore")
ROOKS = gp.PLAIN.variant(diagonals="none")


def rooms(rng, shape=(90, 130)):
    costs = np.ones(shape)
    costs[::9], costs[:, ::11] = rng.random(costs[::9].shape) < 0.2, rng.random(costs[:, ::11].shape) < 0.2
    return costs


def weighted(rng, shape=(70, 90)):
    return rng.integers(1, 9, shape) * rooms(rng, shape)


def sketch(rng, characters, shape):
    levels = rng.choice(list(characters), shape)
    text = ["\n".join(map("".join, level)) for level in levels]
    return gp.World.from_text("\n---\n".join(text), rules=gp.TERIOCK)


def any_cell(rng, world):
    return tuple(rng.integers(world.shape).tolist())


def edit(rng, world, prices):
    cell, kind = any_cell(rng, world), rng.random()
    with contextlib.suppress(gp.InvalidValueError):  # a creature that does not fit
        if kind < 0.6 and isinstance(prices, str):
            world.set_terrain(cell, rng.choice(list(prices)))
        elif kind < 0.6:
            world.set_cost(cell, rng.choice(prices))
        elif kind < 0.63:
            world.link(cell, any_cell(rng, world), rng.choice([0, 0.3, 25]))
        elif kind < 0.66 and world.links:
            world.unlink(*next(iter(world.links)))
        elif (name := f"foe {rng.integers(40)}") in world.creatures:
            world.move(name, cell)
        else:
            world.place(name, cell, team="foes")


def play(rng, finder, prices, tried, turns=40):
    """Return how many routes each strategy gave."""
    world, answers = finder.world, Counter()
    for _ in range(turns):
        for _ in range(rng.integers(1, 6)):
            edit(rng, world, prices)
        start = any_cell(rng, world)
        if any(creature.cell == start for creature in world.creatures.values()):
            continue
        area = finder.reach(start, math.inf)
        costs = dict(zip(area, area.costs.tolist(), strict=True))
        for goal in (any_cell(rng, world) for _ in range(12)):
            route = finder.route(start, goal)
            answers[tried[-1]] += 1
            assert (route.cost if route else -1) == pytest.approx(costs.get(goal, -1), rel=1e-11), (start, goal)
    return answers


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "rules", [gp.PLAIN, KINGS, gp.PLAIN.variant(diagonals="none")], ids=["exact", "kings", "rooks"]
)
def test_jump_search_goes_on_among_mud_links_and_foes(rules, seed, tried, monkeypatch):
    monkeypatch.setattr(Jumps, "applies", lambda jumps: not jumps._tables.misfits)  # however cluttered
    rng = np.random.default_rng(seed)
    answers = play(rng, gp.Pathfinder(gp.World(rooms(rng), rules=rules)), [0, 0, 1, 1, 1, 3, 0.5], tried)
    assert answers["jump"] > 0.9 * answers.total()


@pytest.mark.parametrize("prices", [[0, 1, 1, 5], [0, 0.37, 1.1, 9.3]], ids=["whole", "fractions"])
@pytest.mark.parametrize("rules", [gp.PLAIN, KINGS, ROOKS], ids=["exact", "kings", "rooks"])
def test_chunks_go_on_among_mud_links_and_foes(rules, prices, tried):
    rng = np.random.default_rng(len(prices))
    answers = play(rng, gp.Pathfinder(gp.World(weighted(rng), rules=rules)), prices, tried)
    assert answers["chunks"] == answers.total()


def test_foes_on_open_ground_turn_jump_search_over_to_chunks_until_they_leave(tried):
    costs = np.ones((200, 200))
    costs[50:150, 100] = 0
    finder = gp.Pathfinder(gp.World(costs, rules=KINGS))
    names = [f"foe {number}" for number in range(40)]
    for expected in ("jump", "chunks", "jump"):
        assert finder.route((100, 60), (100, 140)).cost == 100 and tried[-1] == expected
        for number, name in enumerate(names):
            finder.world.remove(name) if expected == "chunks" else finder.world.place(name, (5, 5 * number))


@pytest.mark.parametrize("most_mended", [2048, 3], ids=["mended", "in debt"])
@pytest.mark.parametrize("prices", [[0, 1, 1, 5], [0, 0.37, 1.1, 9.3]], ids=["whole", "fractions"])
@pytest.mark.parametrize("rules", [gp.PLAIN, KINGS], ids=["exact", "kings"])
def test_landmarks_go_on_as_cells_open_and_close(rules, prices, most_mended, tried, monkeypatch):
    monkeypatch.setattr(landmarks, "_LEAST_MENDED", most_mended)
    monkeypatch.setattr(landmarks, "_SHARE_MENDED", 10**6)
    rng = np.random.default_rng(len(prices) + most_mended)
    finder = gp.Pathfinder(gp.World(weighted(rng), rules=rules))
    finder.prepare()
    answers = play(rng, finder, prices, tried)
    assert answers["landmarks"] > (0.9 if most_mended > 3 else 0.02) * answers.total()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("characters", "shape", "size"),
    [("....,,##~_", (1, 30, 40), 1), ("......,#", (1, 30, 40), 2), ("...,##__HH", (3, 14, 18), 1)],
    ids=["leaps", "squeezes", "levels"],
)
def test_landmarks_go_on_under_tabletop_rules(characters, shape, size, seed, tried):
    rng = np.random.default_rng(seed)
    finder = gp.Pathfinder(sketch(rng, characters, shape), gp.Mover(size=size, breath=math.inf, caution=0))
    finder.prepare()
    answers = play(rng, finder, characters, tried)
    assert answers["landmarks"] > 0.8 * answers.total()


@pytest.mark.parametrize(("price", "strategy"), [(1, "chunks"), (1.01, "landmarks")])
def test_alternating_diagonals_go_on_in_chunks_if_prices_are_whole(price, strategy, tried):
    rng = np.random.default_rng(6)
    finder = gp.Pathfinder(gp.World(weighted(rng) ** price, rules=gp.PLAIN.variant(diagonals="alternating")))
    finder.prepare()
    answers = play(rng, finder, [0, 1, 1, 5], tried, turns=15)
    assert answers[strategy] > 0.7 * answers.total()


def test_a_debt_goes_when_its_edit_is_undone(tried):
    costs = np.random.default_rng(0).integers(1, 9, (200, 200))
    costs[:-1, 100] = 0
    finder = gp.Pathfinder(costs)
    finder.prepare()
    table = finder._engine.shelf.built[landmarks.Landmarks]._table
    for cost, is_in_debt in ((1, True), (0, False)):
        finder.world.set_cost((0, 100), cost)
        assert finder.route((0, 90), (0, 110)).cost == pytest.approx(finder.distances((0, 90))[0, 110])
        assert (table.debts.max() * table.unit > 10) == is_in_debt


@pytest.mark.parametrize(
    ("make", "unprepared", "prepared"), [(rooms, "jump", "hubs"), (weighted, "chunks", "landmarks")]
)
def test_each_kind_of_map_gets_its_strategy(make, unprepared, prepared, tried):
    costs = make(np.random.default_rng(0))
    costs[1, 1] = costs[-2, -3] = 1
    finder = gp.Pathfinder(costs)
    for expected in (unprepared, prepared):
        assert finder.route((1, 1), (costs.shape[0] - 2, costs.shape[1] - 3))
        assert tried[-1] == expected
        finder.prepare()


def test_landmarks_outlast_edits_while_they_are_measured_and_the_first_thin_wall(tried):
    rng = np.random.default_rng(5)
    finder = gp.Pathfinder(weighted(rng))
    finder.prepare(lambda _: finder.world.set_cost(any_cell(rng, finder.world), 1))
    finder.world.set_wall((4, 4), (4, 5))
    answers = play(rng, finder, [0, 1, 5], tried, turns=10)
    assert answers["landmarks"] > 0.9 * answers.total()
