"""`prepare(thorough=True)`, against a finder that was never prepared."""

import collections
import contextlib
import copy
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from equivalence.scenes import EDITS, any_cell, tabletop_scene
from sketch import EQUAL, FOUR_WAY, cost, finder

import gridpath as gp
from gridpath.indexes.landmarks import Landmarks
from gridpath.indexes.packing import pack_bundle
from gridpath.indexes.thorough import ThoroughHubs
from gridpath.kernels.switches import LEADING, PROPOSING
from gridpath.queries import routing, tables

ALTERNATING = gp.SQUARES.variant(diagonals="alternating")


def hills(seed, rules=EQUAL, shape=(30, 40)):
    """Return a world, and its open cells in a random order."""
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 1, 1, 1.3, 2, 4], shape)
    return gp.World(costs, rules=rules), [tuple(cell) for cell in rng.permutation(np.argwhere(costs)).tolist()]


def prepared(world, mover=None, **how):
    ready = gp.Pathfinder(world, mover or gp.Mover())
    ready.prepare(thorough=True, **how)
    return ready


def index_of(ready):
    """Return the index, if it serves the world as it is now."""
    return ready._engine.answer(lambda session: session.index(ThoroughHubs))


def share_labelled(ready):
    hierarchy = index_of(ready)._hierarchy
    return np.mean(hierarchy.height >= hierarchy.lowest_labelled)


def size_of(ready):
    index = index_of(ready)
    return len(pickle.dumps((pack_bundle(index._hierarchy), pack_bundle(index._survey))))


def partly_labelled(world, mover=None):
    """Return a finder that had room for all the edges, but not for all the labels."""
    memory = size_of(ready := prepared(world, mover))
    while index_of(smaller := prepared(world, mover, memory=(memory := 0.7 * memory))):
        ready = smaller
    return ready


def weight(route, mover):
    return None if route is None else pytest.approx(route.cost + mover.caution * route.danger, rel=1e-10)


def assert_agrees(ready, pairs, **options):
    plain = gp.Pathfinder(ready.world, ready.mover)
    for start, goal in pairs:
        found = ready.route(start, goal, **options)
        assert weight(plain.route(start, goal, **options), ready.mover) == (
            found and found.cost + ready.mover.caution * found.danger
        ), (start, goal)


@pytest.fixture
def answerers(monkeypatch):
    """Count which strategy gave each answer that `route_strategies` was asked for."""
    counts, offer = collections.Counter(), routing.route_strategies

    def counting(session, ask, scope):
        for strategy, asked in offer(session, ask, scope):
            key = (strategy.scope.name, *strategy.more) if strategy.index is ThoroughHubs else "another"
            counts[key] += 1
            yield strategy, asked
            counts[key] -= 1

    monkeypatch.setattr(routing, "route_strategies", counting)
    return counts


@pytest.mark.parametrize("rules", [gp.PLAIN, EQUAL, FOUR_WAY, ALTERNATING])
@pytest.mark.parametrize("make", [prepared, partly_labelled])
def test_it_stays_right_and_in_use_through_a_long_game(rules, make):
    (world, spots), rng = hills(0, rules), np.random.default_rng(1)
    ready = make(world)
    assert (share_labelled(ready) == 1) == (make is prepared)
    for turn in range(24):
        pairs = list(zip(spots[turn : turn + 6], spots[turn + 40 :], strict=False))
        assert_agrees(ready, pairs)
        on_the_way = ready.route(*pairs[1])
        blocked = on_the_way[len(on_the_way) // 2] if on_the_way and turn % 2 else spots[-1]
        spots.remove(blocked) if blocked in spots else None
        world.set_cost(spots.pop(), [0, 0.5, 9][turn % 3])
        if turn % 2:
            world.set_cost(tuple(rng.permutation(np.argwhere(world.layers["walk"] == 0))[0]), 1)
        if turn > 5:
            world.place(str(turn), blocked, team="them")
            assert_agrees(ready, [(start, str(turn)) for start, _ in pairs[:1] if start != blocked])
        if turn > 15:
            ready.world.set_danger(spots.pop(), 3)
            assert_agrees(ready, [(spots[0], spots[1])], within_cells=3)
            goals = spots[2:6]
            assert cost(ready.nearest(spots[0], goals)) == cost(gp.Pathfinder(world).nearest(spots[0], goals))
        assert index_of(ready)._portals.count > 0 or not turn


@pytest.mark.parametrize(
    ("shape", "features"),
    [
        ((20, 24), "links walls"),
        ((20, 24), "links thin_doors creatures danger"),
        ((18, 18), "large walls rubble"),
        ((16, 20), "leaps air checks"),
        ((3, 9, 10), "links cliffs"),
        ((3, 7, 8), "air descents earth"),
        ((3, 6, 7), "large leaps water"),
    ],
)
@pytest.mark.parametrize("seed", range(4))
def test_any_rules_through_edits_of_every_kind(shape, features, seed):
    rng = random.Random(seed)
    features = [feature.replace("_", " ") for feature in features.split()]
    scene = tabletop_scene(rng, shape, rng.choice(["whole", "floats", "halves"]), features)
    world, mover = scene.world(), gp.Mover(**scene.mover)
    ready, served = (partly_labelled if seed % 2 else prepared)(world, mover), 0
    for _ in range(12):
        taken = {creature.cell for creature in world.creatures.values()}
        starts = [cell for cell in (any_cell(rng, shape) for _ in range(10)) if cell not in taken]
        assert_agrees(ready, [(start, any_cell(rng, shape)) for start in starts])
        served += index_of(ready) is not None
        method, args, kwargs = rng.choice(list(EDITS.values()))(rng, world, scene.mover)
        with contextlib.suppress(gp.GridpathError):  # a creature that does not fit
            getattr(world, method)(*args, **kwargs)
        world.set_terrain(any_cell(rng, shape), gp.LEGEND[rng.choice("#..3")])
        for pair in list(world.links)[:1] if rng.random() < 0.3 else ():
            world.unlink(*pair)
    assert served > 1


def test_each_strategy_answers_in_its_turn(answerers):
    world, spots = hills(2)
    ready, (start, goal) = prepared(world), max(zip(spots[:9], spots[9:], strict=False), key=lambda it: math.dist(*it))

    def answered_by():
        answerers.clear()
        route = ready.route(start, goal, budget=1e9)
        *_, key = +answerers  # one that asks for ties to be broken has its say first
        assert cost(route) == cost(gp.Pathfinder(world).route(start, goal))
        return key, route

    (key, route), costs = answered_by(), np.array(world.layers["walk"])
    assert key == ("BARE", PROPOSING)
    world.set_cost(route[len(route) // 2], 0)
    assert answered_by()[0] == ("FLAT", LEADING)
    world.place("orc", route[3], team="them")
    assert answered_by()[0] == ("FLAT", LEADING)
    assert ready._engine.pool.idle[-1].work.meter.expansions > 0
    world.set_cost(..., costs)
    world.move("orc", next(spot for spot in spots if spot not in route))
    assert answered_by()[0] == ("FLAT", PROPOSING)
    world.set_danger(goal, 1)
    assert answered_by()[0] == ("GENERAL", LEADING)


@pytest.mark.parametrize("obstacle", ["foe", "wall", "mud"])
def test_a_proposed_path_steps_round_what_costs_nothing_to_avoid(obstacle, answerers):
    costs = np.random.default_rng(0).integers(5, 9, (13, 40))
    costs[5:8], costs[6, 20] = 1, 9
    costs[[5, 7], 9:12] = 0, 1, 0
    world = gp.World(costs, rules=EQUAL.variant(corners="ignore"))
    ready = prepared(world)
    world.place("hero", (6, 39))
    expected = (route := ready.route((6, 0), "hero")).cost
    [cell] = [cell for cell in route if cell[1] == 10]
    world.place("orc", cell) if obstacle == "foe" else world.set_cost(cell, 3 * (obstacle == "mud"))
    answerers.clear()
    route = ready.route((6, 0), "hero", budget=1e9)
    assert route.cost == expected == ready.measure(route).cost and cell not in route
    assert list(+answerers) == [("FLAT", PROPOSING)]


def test_an_open_way_needs_next_to_no_search_even_through_portals():
    costs = np.array(hills(3)[0].layers["walk"])
    costs[:, [12, 26]] = 0
    costs[[0, -1], [0, -1]] = 1
    world = gp.World(costs, rules=EQUAL.variant(corners="ignore"))
    ready = prepared(world)
    world.place("hero", (29, 39))
    assert ready.route((0, 0), "hero") is None
    world.set_cost(np.s_[4:7, 12], 1)
    world.link((20, 20 + int(np.argmax(costs[20, 20:] > 0))), (9, 30 + int(np.argmax(costs[9, 30:] > 0))), 0)
    route = ready.route((0, 0), "hero")
    assert ready._engine.pool.idle[-1].work.meter.expansions < 6
    assert cost(route) == cost(gp.Pathfinder(world).route((0, 0), "hero")) is not None


def test_too_many_openings_set_it_aside_until_they_are_undone():
    world, spots = hills(4)
    ready, before = prepared(world), np.array(world.layers["walk"])
    world.set_cost(np.s_[5:20, 5:20], 0.5)
    assert index_of(ready) is None
    assert_agrees(ready, zip(spots[:9], spots[9:], strict=False))
    world.set_cost(..., before)
    assert index_of(ready).is_exact
    world.set_cost(..., 0.25)
    assert_agrees(ready, zip(spots[:9], spots[9:], strict=False))
    assert ThoroughHubs not in ready._engine.shelf.built


def test_it_outlasts_the_first_wall_and_a_new_layer():
    world, spots = hills(5)
    ready = prepared(world)
    world.set_wall((3, 3), (3, 4))
    world.set_terrain((8, 8), gp.LEGEND["~"])
    assert index_of(ready) is not None
    assert_agrees(ready, zip(spots[:30], spots[30:], strict=False))


def test_the_index_keeps_within_its_memory_or_gives_way_to_the_quick_one():
    world, spots = hills(6)
    shares = []
    for memory in (math.inf, 500_000, 300_000):
        ready = prepared(world, memory=memory)
        assert size_of(ready) <= memory
        shares.append(share_labelled(ready))
    assert 1 == shares[0] > shares[1] > shares[2]
    for memory in (0, 50_000, 100_000):
        ready = prepared(world, memory=memory)
        assert (index_of(ready), Landmarks in ready._engine.shelf.built) == (None, True)
        assert_agrees(ready, [spots[:2]])


@pytest.mark.parametrize("memory", [-1, math.nan, "1 GB", None, [1]])
def test_bad_memory_is_named(memory):
    with pytest.raises(gp.GridpathError, match="memory"):
        finder("..").prepare(thorough=True, memory=memory)


@pytest.mark.parametrize("thorough", ["yes", None, 2])
def test_bad_thorough_is_named(thorough):
    with pytest.raises(gp.GridpathError, match="thorough"):
        finder("..").prepare(thorough=thorough)


@pytest.mark.parametrize("costs", [[[0]], [[1]], [[0, 0], [0, 1]], [[1, 2]], [[1e-9, 1, 1e9]], [[1], [3], [1]]])
def test_degenerate_maps(costs):
    world = gp.World(np.array(costs, float))
    cells = list(np.ndindex(world.shape))
    assert_agrees(prepared(world), [(start, goal) for start in cells for goal in cells])


def test_progress_rises_to_one_and_may_edit_the_world():
    (world, spots), fractions = hills(7, shape=(120, 120)), []

    def progress(fraction):
        fractions.append(fraction)
        if 0.1 < fraction < 0.8:
            world.set_cost(spots.pop(), 0.5)

    ready = prepared(world, progress=progress)
    assert fractions == sorted(fractions)
    assert (len(fractions) > 5, fractions[-1]) == (True, 1)
    assert index_of(ready)._portals.count > 0
    assert_agrees(ready, zip(spots[:30], spots[30:], strict=False))


def test_an_interrupted_preparation_leaves_the_last_one_in_place():
    world, spots = hills(8)
    ready = prepared(world)
    index = index_of(ready)

    def interrupt(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ready.prepare(interrupt, thorough=True)
    assert index_of(ready) is index
    assert_agrees(ready, [spots[:2]])


@pytest.mark.parametrize("rules", [gp.PLAIN, EQUAL])
@pytest.mark.parametrize("duplicate", [lambda it: pickle.loads(pickle.dumps(it)), copy.copy, copy.deepcopy])
def test_a_pickle_carries_the_index(rules, duplicate, monkeypatch):
    world, spots = hills(9, rules)
    ready = prepared(world)
    world.set_cost(spots.pop(), 0.25)  # which the finder has yet to hear of
    monkeypatch.delattr(ThoroughHubs, "build")
    twin = duplicate(ready)
    assert index_of(twin) not in (None, index_of(ready))
    assert [list(twin.route(spots[0], goal) or ()) for goal in spots[:40]] == [
        list(ready.route(spots[0], goal) or ()) for goal in spots[:40]
    ]


def test_threads_share_the_index():
    world, spots = hills(10)
    ready = partly_labelled(world)
    world.set_cost(spots.pop(), 0.25)
    world.place("orc", spots.pop(), team="them")

    def costs(_):
        return [cost(ready.route(start, "orc")) for start in spots[:100]]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(costs, range(3))) == [costs(0)] * 3


@pytest.mark.parametrize("thorough", [False, True])
def test_a_small_table_of_costs(thorough):
    walker = finder(".3.#.")
    walker.prepare(thorough=thorough)
    assert walker.cost_table([(0, 0), (0, 1)], [(0, 1), (0, 2), (0, 4)]).tolist() == [[3, 4, np.inf], [0, 1, np.inf]]
    assert walker.cost_table([], [(0, 0)]).shape == (0, 1)
    assert walker.cost_table((0, 0), []).shape == (1, 0)


@pytest.mark.parametrize("rules", [gp.PLAIN, EQUAL, ALTERNATING])
@pytest.mark.parametrize("reach", [{}, {"within_cells": 2}, {"within_cells": 3, "sight": False}])
@pytest.mark.parametrize(
    ("way", "make", "foes", "starts", "goals"),
    [
        ("_by_labels", prepared, 0, 12, 9),
        ("_by_labels", partly_labelled, 0, 12, 9),
        ("_by_spreads", gp.Pathfinder, 0, 4, 30),
        ("_by_spreads", gp.Pathfinder, 9, 4, 30),
        ("_by_routes", gp.Pathfinder, 2, 30, 2),
        ("_by_routes", prepared, 3, 9, 4),
    ],
)
def test_each_way_to_fill_a_table_gives_the_costs_of_routes(way, make, foes, starts, goals, reach, rules, monkeypatch):
    world, spots = hills(11, rules)
    ready, wall = make(world), tuple(np.argwhere(world.layers["walk"] == 0)[40].tolist())
    for number in range(foes):
        world.place(str(number), spots.pop(), team="them")
    origins, targets = [wall, *spots[:starts]], [*list(world.creatures)[:1], wall, spots[0], *spots[-goals:]]
    rows, fill = [], getattr(tables, way)
    monkeypatch.setattr(tables, way, lambda session, some, *rest: rows.append(len(some)) or fill(session, some, *rest))
    table, plain = ready.cost_table(origins, targets, workers=2, **reach), gp.Pathfinder(world)
    assert rows[0] >= starts
    for start, row in zip(origins, table, strict=True):
        assert row == pytest.approx(plain.routes(start, targets, **reach).costs, rel=1e-12)


def test_on_open_ground_a_blocked_lead_gives_way_to_jump_search(tried):
    costs = np.ones((60, 200))
    costs[:, [50, 150]], costs[[20, 59], 150], costs[30, 50] = 0, 1, 1
    world = gp.World(costs)
    ready = prepared(world)
    world.place("hero", (30, 190))
    for expected in ("hubs", "jump"):
        route = ready.route((5, 5), "hero")
        assert tried[-1] == expected
        assert cost(route) == cost(gp.Pathfinder(world).route((5, 5), "hero"))
        world.set_cost((20, 150), 0)


def test_a_goal_that_only_looks_near_is_aimed_at_once_the_search_grows():
    costs = np.array(hills(12, shape=(80, 80))[0].layers["walk"]).clip(1)
    costs[:-1, 40] = 0
    world = gp.World(costs, rules=EQUAL)
    ready = prepared(world)
    world.place("hero", (2, 43))
    route = ready.route((2, 37), "hero")
    expansions = ready._engine.pool.idle[-1].work.meter.expansions
    assert cost(route) == cost(gp.Pathfinder(world).route((2, 37), "hero"))
    assert 0 < 10 * expansions < ready._engine.pool.idle[-1].work.meter.expansions
