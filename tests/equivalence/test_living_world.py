"""Edits, creatures' moves, `prepare()` and queries in any order: no answer is stale, and no result changes later."""

import contextlib
import math

import numpy as np
from hypothesis import note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import gridpath as gp
from equivalence.compare import ask
from equivalence.questions import Asker
from equivalence.scenes import (
    COST_RANGES,
    EDITS,
    FEATURES,
    HEXAGONS,
    any_cell,
    bare_scene,
    call_text,
    cost_ranges,
    seeded,
    tabletop_scene,
)
from gridpath.oracle import Oracle

SHAPES = [(5, 140), (140, 5), (70, 70), (3, 66), (66, 3), (6, 7), (8, 8), (3, 4, 5), (2, 2, 66)]
SLOW_FOR_THE_ORACLE = {"breath", "teleports"}
QUERIES = ["route", "route", "route", "nearest", "cost_table", "reach", "distances", "field", "measure", "push"]
SMALL_WORLD_QUERIES = ["sight", "visible", "threats"]  # windows tell these apart
MAX_EDGES = 90_000  # 70 × 70 cells with alternating diagonals


def _route_facts(route):
    names = "cost", "distance", "danger", "crowded", "odd_diagonal", "breath_left"
    return route and (
        list(route),
        list(route.modes),
        list(route.checks),
        route.rolls(),
        [getattr(route, name) for name in names],
    )


def _facts(route, area, field, start):
    """Return all that some results say, including what they work out only when asked."""
    return (
        _route_facts(route),
        route and route.waypoints().tolist(),
        area.targets(2),
        route and _route_facts(route.truncate(route.cost / 2)),
        (sorted(zip(area, area.costs.tolist(), strict=True)), area.mask(within_cells=2).tolist()),
        [_route_facts(area.route(cell)) for cell in sorted(area)[-3:]],
        area.route(max(area)).waypoints().tolist(),
        (field.values.tolist(), field.flee().values.tolist(), _route_facts(field.route(start))),
    )


class LivingWorld(RuleBasedStateMachine):
    @initialize(
        shape=st.sampled_from(SHAPES), cost_range=st.just("uniform") | cost_ranges, bare=st.booleans(), rng=seeded
    )
    def build(self, shape, cost_range, bare, rng):
        small = math.prod(shape) < 100
        features = [it for it in rng.sample(FEATURES, 5) if small or it not in SLOW_FOR_THE_ORACLE]
        features += ["drops"] * (len(shape) == 3 and rng.random() < 0.5)
        self.bare = bare or shape == (70, 70)
        grid = rng.choice(HEXAGONS) if len(shape) == 2 and rng.random() < 0.3 else "square"
        self.scene = (
            bare_scene(rng, shape, cost_range, grid)
            if self.bare
            else tabletop_scene(rng, shape, cost_range, features, grid)
        )
        note(repr(self.scene))
        self.finder, self.cost_range, self.small = self.scene.finder(), cost_range, small
        self.world, self.unit = self.finder.world, self.scene.grid.max() if self.bare and cost_range == "uniform" else 1
        self.snapshots = []

    def _call(self, target, method, *args, **kwargs):
        note(f"{target}.{call_text(method, *args, **kwargs)}")
        getattr(getattr(self, target), method)(*args, **kwargs)

    def _where(self, rng):
        """A cell, a box or a line right across, often at the border between two words."""
        shape = self.world.shape
        cell = [rng.randint(61, 65) if side > 65 and rng.random() < 0.5 else rng.randrange(side) for side in shape]
        box = [slice(at, at + rng.randint(1, 4)) for at in cell]
        line = [slice(None) if axis == np.argmin(shape[-2:]) + len(shape) - 2 else at for axis, at in enumerate(cell)]
        return tuple(rng.choice([cell, cell, box, line]))

    def _change_terrain(self, rng):
        if self.bare:
            cost = rng.choice([0, self.unit * COST_RANGES[self.cost_range](rng)] * 5 + [self.unit / 2, 3 * self.unit])
            self._call("world", "set_cost", self._where(rng), cost, "walk")
        else:
            terrains = [*gp.LEGEND.values(), *self.scene.legend.values(), *[gp.LEGEND["."], gp.LEGEND["#"]] * 8]
            self._call("world", "set_terrain", self._where(rng), rng.choice(terrains))

    def _add_something(self, rng):
        method, args, kwargs = rng.choice(list(EDITS.values()))(rng, self.world, self.scene.mover)
        self._call("world", method, *args, **kwargs)

    def _take_something_away(self, rng):
        world = self.world
        calls = [
            *(("set_wall", *pair, False) for pair in sorted(world.walls)),
            *(("set_wall", *pair) for pair in sorted(world.windows)),  # bricked up
            *(("set_door", *pair, False) for pair in sorted(world.walls)),
            *(("set_door", *pair, not closed) for pair, closed in world.doors.items()),
            *(("unlink", *pair) for pair in world.links),
            *(("remove", name) for name in world.creatures),
            *(("set_tag", ..., name, False) for name in world.tags),
        ]
        if calls:
            self._call("world", *rng.choice(calls))

    def _move_creatures(self, rng):
        for name in list(self.world.creatures)[:4]:
            self._call("world", "move", name, any_cell(rng, self.world.shape), share=rng.random() < 0.2)

    def _change_danger(self, rng):
        self._call(rng.choice(["world", "finder"]), "set_danger", self._where(rng), rng.choice([0, 0, 2, 10]))

    def _ask(self, rng):
        oracle = Oracle.of(self.finder, MAX_EDGES)
        for _ in range(3):
            ask(rng.choice(QUERIES + SMALL_WORLD_QUERIES * self.small), self.finder, oracle, rng, options=self.small)

    @rule(rng=seeded, edits=st.integers(1, 6), then_ask=st.booleans())
    def change_terrain(self, rng, edits, then_ask):
        for _ in range(edits):
            self._change_terrain(rng)
        if then_ask:
            self._ask(rng)

    @rule(rng=seeded, edits=st.integers(1, 5))
    def change_anything_and_ask(self, rng, edits):
        changes = self._add_something, self._take_something_away, self._move_creatures, self._change_danger
        for change in rng.choices([*changes, self._change_terrain], [4, 3, 3, 1, 2], k=edits):
            with contextlib.suppress(gp.GridpathError):  # a creature that does not fit
                change(rng)
        self._ask(rng)

    @rule(rng=seeded, thorough=st.booleans())
    def prepare_and_ask(self, rng, thorough):
        self._call("finder", "prepare", thorough=thorough)
        self._ask(rng)

    @rule(rng=seeded)
    def keep_results(self, rng):
        """Ask twice. Read one set of results now, and the other only after all later edits."""
        question = Asker(rng, Oracle.of(self.finder), options=False).route()
        start, goal = question["start"], question["goal"]
        note(call_text("keep_results", start, goal))
        try:
            now, later = (
                (self.finder.route(start, goal), self.finder.reach(start), self.finder.field([goal])) for _ in "ab"
            )
        except gp.InvalidValueError:  # a start on another creature, or a field that is ambiguous
            return
        self.snapshots.append((later, now[1].start, _facts(*now, now[1].start)))

    def teardown(self):
        for results, start, facts in getattr(self, "snapshots", []):
            assert _facts(*results, start) == facts


TestLivingWorld = LivingWorld.TestCase
TestLivingWorld.settings = settings(max_examples=max(settings().max_examples // 4, 1), stateful_step_count=7)
