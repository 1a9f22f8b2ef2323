"""Traffic on random worlds, judged by the oracle."""

import contextlib
import math
import pickle
import random

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

import gridpath as gp
from gridpath.oracle import Oracle

from .scenes import EDITS, any_cell, bare_scenes, seeded, tabletop_scenes

scenes = tabletop_scenes() | tabletop_scenes("breath") | tabletop_scenes("large") | bare_scenes(8)
scenes |= tabletop_scenes(hexagons=True) | tabletop_scenes("drops")
MOST_TICKS, MOST_EDGES = 400, 50_000


def cleared(scene):
    """Return the scene's world with nobody in it."""
    world = scene.world()
    for name in world.creatures:
        world.remove(name)
    return world


def mover_of(scene, **changes):
    return gp.Mover(**scene.mover | {"team": "us", "shares": (), "teleport": None} | changes)


def places(finder):
    return [tuple(cell) for cell in np.argwhere(finder.field(np.ones(finder.world.shape, bool)).values == 0).tolist()]


def try_to_place(world, name, cell, mover):
    with contextlib.suppress(gp.GridpathError):
        world.place(name, cell, team=mover.team, size=mover.size)
    return name in world.creatures


class Referee:
    """Follows each creature's whole way since the last edit, so that parity and breath carry over."""

    def __init__(self, world, empty, movers):
        self.world, self.empty, self.movers = world, empty, movers
        self.begin(is_first=True)

    def begin(self, is_first=False):
        self.oracles = {mover: Oracle(self.empty, mover) for mover in set(self.movers.values())}
        self.legs = {name: [] for name in self.movers}
        self.moves, self.is_first = 0.0, is_first

    def tick(self, traffic, moves, effort):
        before = dict(self.world.creatures)
        tick = traffic.tick(moves, effort=effort)
        self.moves += moves
        assert tick.moved.keys() <= self.movers.keys()
        for name, creature in self.world.creatures.items():
            assert creature.cell == tick.moved.get(name, [before[name].cell])[-1]
            assert not creature.crowded or name not in tick.moved
        for name, cells in tick.moved.items():
            self.legs[name].append([before[name].cell, *cells])
            mover = self.movers[name]
            for other in before.values():
                if other.team != mover.team and other.name not in tick.moved and not mover.tumble:
                    assert other.cell not in cells, f"{name} walked through {other.name}"
        return tick

    def _measure(self, name, way, may_be_odd):
        oracle = self.oracles[self.movers[name]]
        trails = [trail for odd in {False, may_be_odd} if (trail := oracle.measure(way, odd_diagonal=odd))]
        assert trails, f"{name} cannot go {way}"
        return min(trails, key=lambda trail: trail.cost)

    def judge(self):
        """A squeezed creature that takes a new route may set out from any stance, so it is judged tick by tick."""
        for name, legs in self.legs.items():
            mover = self.movers[name]
            if mover.size == 1 and legs:
                legs = [[legs[0][0], *(cell for leg in legs for cell in leg[1:])]]
            trails = [self._measure(name, leg, mover.size > 1 or not self.is_first) for leg in legs]
            if self.is_first:  # after an edit, what was saved and held before it is not known
                assert sum(trail.cost for trail in trails) <= self.moves * mover.pace * (1 + 1e-6)
                assert mover.size > 1 or all(trail.breath_left >= -1e-6 for trail in trails), f"{name} drowned"


@given(scenes, seeded, st.sampled_from([1, 1, 0.3, 2.5]))
def test_a_lone_creature_takes_a_best_route_in_the_time_that_it_costs(scene, rng, moves):
    world, mover = cleared(scene), mover_of(scene)
    finder = gp.Pathfinder(world, mover)
    assume(mover.pace and (cells := places(finder)))
    start, goal, within = rng.choice(cells), rng.choice(cells), rng.choice([None, None, 1, 2, gp.Range(3, least=2)])
    oracle = Oracle(cleared(scene), mover, max_edges=MOST_EDGES)
    try:
        best = oracle.route(start, goal, within_cells=within).answer()
    except gp.LimitError:  # too many amounts of breath to count
        assume(False)
    assume(try_to_place(world, "a", start, mover) and (best is None or best.weight < 100 * moves * mover.pace))
    traffic, way, ticks = gp.Traffic(world), [start], 0
    traffic.send(finder, "a", goal, within_cells=within)
    while traffic.status("a") == "moving":
        way, ticks = way + traffic.tick(moves).moved.get("a", []), ticks + 1
    assert traffic.status("a") == ("arrived" if best else "no way")
    if best:
        trail = oracle.measure(way)
        weight = trail.cost + mover.caution * trail.danger
        # A large mover's cells may have a cheaper reading, which ends where it could not stop.
        assert math.isclose(weight, best.weight, rel_tol=1e-6) or (mover.size > 1 and weight < best.weight)
        assert ticks == max(math.ceil(best.cost / (moves * mover.pace) * (1 - 1e-9)), 1)


def crowd(scene, rng, world, kinds, share):
    """Place creatures of several movers, and return the finder of each."""
    finders, placed = [gp.Pathfinder(world, mover) for mover in kinds], {}
    cells = {finder: places(finder) for finder in finders}
    for number in range(1 + int(share * scene.grid.size)):
        finder = rng.choice(finders)
        if cells[finder] and try_to_place(world, f"m{number}", rng.choice(cells[finder]), finder.mover):
            placed[f"m{number}"] = finder
    return placed


def edit(rng, scene, worlds):
    kind = rng.choice(["cell", "cell", "walls", "thin doors", "links"])
    method, args, kwargs = "set_terrain", (any_cell(rng, worlds[0].shape), rng.choice("#..3")), {}
    if kind != "cell" and scene.grid.size > 1:
        method, args, kwargs = EDITS[kind](rng, worlds[0], scene.mover)
    for world in worlds:
        with contextlib.suppress(gp.InvalidValueError):  # a link from a cell to itself
            getattr(world, method)(*args, **kwargs)


def give_an_order(rng, traffic, finders):
    name = rng.choice(sorted(finders))
    finder, cell = finders[name], any_cell(rng, traffic.world.shape)
    names = [each for each in finders if finders[each] is finder and (each == name or rng.random() < 0.3)]
    others = [other for other in sorted(traffic.world.creatures) if other not in names]
    kind = rng.choice(["cell", "cell", "range", "name", "field", "halt"])
    if kind == "halt":
        traffic.halt(name)
    elif kind == "field" and finder.mover.team:
        field = finder.field([cell])
        traffic.send(finder, names, field.flee() if rng.random() < 0.3 else field)
    else:
        to = rng.choice(others) if kind == "name" and others else cell
        traffic.send(finder, names, to, within_cells=rng.randint(0, 2) if kind == "range" else None)


def mixed_traffic(scene, rng):
    world, speed = cleared(scene), scene.mover["speed"]
    large = 2 if world.rules.grid == "square" else 1
    kinds = [mover_of(scene), mover_of(scene, speed=speed / 3, size=1), mover_of(scene, size=rng.choice([1, large]))]
    kinds += [mover_of(scene, team=rng.choice(["them", None]), size=rng.choice([1, 1, large]))] * (rng.random() < 0.5)
    finders = crowd(scene, rng, world, kinds, rng.choice([0.1, 0.3]))
    assume(finders)
    traffic = gp.Traffic(world)
    for _ in finders:
        give_an_order(rng, traffic, finders)
    return traffic, finders


@given(scenes, seeded, st.sampled_from([None, None, 20]))
def test_every_step_is_legal_and_nobody_overlaps_or_outruns_its_pace(scene, rng, effort):
    traffic, finders = mixed_traffic(scene, rng)
    world = traffic.world
    referee = Referee(world, cleared(scene), {name: finder.mover for name, finder in finders.items()})
    for _ in range(3):
        for _ in range(10):
            referee.tick(traffic, rng.choice([0.2, 0.5, 1, 3]), effort)
            if rng.random() < 0.3:
                give_an_order(rng, traffic, finders)
        referee.judge()
        for _ in range(3):
            edit(rng, scene, [world, referee.empty])
        referee.begin()


@given(scenes, seeded, st.sampled_from([None, 20]))
def test_creatures_may_come_and_go_and_be_moved(scene, rng, effort):
    traffic, finders = mixed_traffic(scene, rng)
    world = traffic.world
    for _ in range(30):
        name, cell = rng.choice(sorted(finders)), any_cell(rng, world.shape)
        with contextlib.suppress(gp.InvalidValueError, gp.UnknownNameError):
            if name not in world.creatures:
                assert not try_to_place(world, name, cell, finders[name].mover) or traffic.status(name) is None
            elif rng.random() < 0.3:
                world.remove(name)
            else:
                world.move(name, cell, share=rng.random() < 0.3)
            give_an_order(rng, traffic, finders)
        edit(rng, scene, [world])
        for name, cells in traffic.tick(effort=effort).moved.items():
            assert world.creatures[name].cell == cells[-1] and not world.creatures[name].crowded


@given(scenes, seeded, st.sampled_from([None, 20]))
def test_a_pickle_gives_the_same_ticks(scene, rng, effort):
    traffic, finders = mixed_traffic(scene, rng)
    for _ in range(3):
        traffic.tick(0.5, effort=effort)
        edit(rng, scene, [traffic.world])
    pair = [(traffic, finders), pickle.loads(pickle.dumps((traffic, finders)))]
    for _ in range(12):
        seed = rng.random()
        for each, own_finders in pair:
            give_an_order(random.Random(seed), each, own_finders)
        first, second = (each.tick(0.5, effort=effort) for each, _ in pair)
        assert (first.moved, first.arrived) == (second.moved, second.arrived)


@given(scenes, seeded, st.sampled_from([0.2, 0.5, 0.9]))
def test_small_allies_with_goals_of_their_own_all_arrive(scene, rng, share):
    world, speed = cleared(scene), scene.mover["speed"]
    kinds = [mover_of(scene, size=1, breath=math.inf, speed=speed * rate) for rate in (1, 1, 0.7)]
    assume(speed and not scene.mover.get("mode_speeds") and (cells := places(gp.Pathfinder(world, kinds[0]))))
    finders = [gp.Pathfinder(world, mover) for mover in kinds]
    home = rng.choice(cells)
    there, back = finders[-1].distances([home]), finders[-1].field([home]).values
    cells = [cell for cell in cells if max(there[cell], back[cell]) < 10 * speed]
    count = math.ceil(share * len(cells))
    traffic, goals = gp.Traffic(world), dict(zip(map(str, range(count)), rng.sample(cells, count), strict=True))
    for (name, goal), start in zip(goals.items(), rng.sample(cells, count), strict=True):
        world.place(name, start, team="us")
        traffic.send(rng.choice(finders), name, goal)
    for _ in range(MOST_TICKS):
        if not traffic.tick(2).moved and all(traffic.status(name) == "arrived" for name in goals):
            break
    assert {name: world.creatures[name].cell for name in goals} == goals
