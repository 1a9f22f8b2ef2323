"""Each limit in docs/limits.md: what is just within it works, and what is past it is refused."""

import math

import numpy as np
import pytest
from hard_use import plain

import gridpath as gp
from gridpath.model import creatures, limits
from gridpath.queries.runtime import batches, workspace

DESCRIBED = {
    "size": (limits.MAX_SIZE, lambda size: gp.Mover(size=size)),
    "placed size": (limits.MAX_SIZE, lambda size: gp.World(np.ones((40, 40))).place("hill", (0, 0), size=size)),
    "teleports": (limits.MAX_TELEPORTS, lambda uses: gp.Teleport(1, uses)),
    "modes": (limits.MAX_MODES, lambda count: gp.Rules(modes={f"m{i}": gp.Mode(1) for i in range(count)})),
    "tags": (limits.MAX_TAGS, lambda count: gp.Rules(speed_factors={f"t{i}": 1 for i in range(count)})),
    "check": (limits.MAX_DC, lambda dc: gp.World([[1]]).set_check(..., dc, "walk")),
    "cost": (limits.MAX_NUMBER, lambda cost: gp.World([[cost]])),
    "danger": (limits.MAX_NUMBER, lambda danger: gp.World([[1]], danger=[[danger]])),
    "speed": (limits.MAX_NUMBER, gp.Mover),
    "factor": (limits.MAX_FACTOR, gp.Mode),
    "small factor": (1 / limits.MIN_FACTOR, lambda inverse: gp.Mode(1 / inverse)),
    "cell size": (limits.MAX_FACTOR, lambda size: gp.Rules(cell_size=size)),
}


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_description_may_reach_its_limit_but_not_pass_it(name):
    limit, make = DESCRIBED[name]
    make(limit)
    with pytest.raises(gp.LimitError, match=r"limit|255"):
        make(limit + 1 if isinstance(limit, int) else limit * 1.001)


def test_too_many_cells_are_refused_before_any_are_copied():
    for make in (gp.World, gp.Pathfinder, lambda ids: gp.World.from_terrain(ids, {1: "."})):
        with pytest.raises(gp.LimitError, match="134,217,728 cells"):
            make(np.broadcast_to(1, (1, limits.MAX_CELLS + 1)))


def test_the_largest_mover_moves():
    finder = gp.Pathfinder(np.ones((32, 40)), gp.Mover(size=32))
    assert finder.route((0, 0), (0, 8)).cost == 8


def test_every_teleport_can_be_used():
    def cost(gaps):
        finder = gp.Pathfinder([[1, 0] * gaps + [1]], gp.Mover(teleport=gp.Teleport(2, 16, cost=1, sight=False)))
        return finder.routes((0, 0), (0, 2 * gaps)).costs[0]

    assert (cost(16), cost(17)) == (16, math.inf)


def test_the_last_mode_and_tag_count():
    rules = gp.Rules(modes={f"m{i}": gp.Mode(1) for i in range(60)}, speed_factors={f"t{i}": 0.5 for i in range(60)})
    layers = {mode: [[1, mode == "m59"]] for mode in rules.modes}
    world = gp.World(layers, tags={tag: [[0, 1]] for tag in rules.speed_factors}, rules=rules)
    world.set_check(..., 255, "m59")
    route = gp.Pathfinder(world).route((0, 0), (0, 1))
    assert (route.cost, route.checks) == (2.0**60, (((0, 1), "m59", 255),))


def test_factors_that_multiply_out_of_range_are_refused():
    rules = gp.Rules(speed_factors={f"t{i}": 1e-6 for i in range(30)})
    with pytest.raises(gp.LimitError, match=r"1e\+150"):
        gp.Pathfinder(gp.World([[1]], tags={tag: [[1]] for tag in rules.speed_factors}, rules=rules))


@pytest.mark.parametrize("scale", [1e-300, 1e-30, 1e99])
@pytest.mark.parametrize("costs", [np.ones((9, 9)), np.arange(81).reshape(9, 9) % 7], ids=["uniform", "weighted"])
def test_answers_scale_with_the_costs(costs, scale):
    start, goal = (0, 1), (8, 8)
    expected, finder = gp.Pathfinder(costs).distances(start), gp.Pathfinder(costs * scale)
    assert finder.distances(start) / scale == pytest.approx(expected)
    assert finder.route(start, goal).cost / scale == pytest.approx(expected[goal])
    assert finder.field(goal).route(start).cost / scale == pytest.approx(expected[goal])
    finder.prepare()
    assert finder.route(start, goal).cost / scale == pytest.approx(expected[goal])


def test_the_tiniest_costs_can_be_prepared():
    finder = gp.Pathfinder([[5e-324, 1e-323, 5e-324]])
    finder.prepare()
    assert finder.route((0, 0), (0, 2)).cost == 1.5e-323


@pytest.mark.parametrize("huge", [2**31, 2**64, 1e308])
def test_huge_allowances_are_clipped_to_the_map(huge):
    def answers(number):
        mover = gp.Mover(breath=number, teleport=gp.Teleport(number))
        finder = gp.Pathfinder(gp.World.from_text(".w.#\n.#..", rules=gp.SQUARES), mover)
        start, goal = (0, 0), (1, 3)
        return plain(
            [
                finder.route(start, goal, budget=number, within_cells=number).cost,
                finder.reach(start, number, moves=number),
                finder.reach(start, 5, moves=number).mask(number),
                finder.field(goal, limit=number),
                finder.push(start, (0, 1), number).cells,
                finder.routes([start] * 3, goal, workers=number).costs,
            ]
        )

    assert answers(huge) == answers(1000)


def test_an_endless_budget_does_not_walk_in_circles():
    finder = gp.Pathfinder(gp.World.from_text("..wwww.\n..wwww.", rules=gp.SQUARES), gp.Mover(breath=3))
    assert len(finder.reach((0, 0), math.inf, moves=2)) == 6
    assert finder.plan((0, 0), (0, 6), budget=math.inf) is None


def leap_over(cells):
    world = gp.World.from_text("." + "_" * cells + ".", rules=gp.TERIOCK)
    return gp.Pathfinder(world, gp.Mover(10_000)).route((0, 0), (0, cells + 1))


def test_the_longest_leap():
    assert leap_over(limits.MAX_LEAP_CELLS).modes.count("leap") == limits.MAX_LEAP_CELLS
    with pytest.raises(gp.LimitError, match="64 cells"):
        leap_over(limits.MAX_LEAP_CELLS + 1)


def test_a_whirlpool_ends_at_the_limit_of_forced_steps():
    finder, flow = gp.Pathfinder([[1, 1]]), [[(0, 1), (0, -1)]]
    assert len(finder.drift((0, 0), flow, limits.MAX_FORCED_STEPS)) == limits.MAX_FORCED_STEPS + 1
    with pytest.raises(gp.LimitError, match="100,000 steps"):
        finder.drift((0, 0), flow, math.inf)


def test_too_much_effort_is_refused_and_the_finder_stays_right():
    finder = gp.Pathfinder(np.ones((600, 600)), gp.Mover(teleport=gp.Teleport(math.inf, uses=3)))
    with pytest.raises(gp.LimitError, match="tests of sight"):
        finder.reach((0, 0), math.inf)
    assert finder.distances((0, 0))[0, 9] == 9


def test_too_many_labels_are_refused_and_the_finder_stays_right(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_LABELS", 1000)
    random = np.random.default_rng(0)
    costs = random.uniform(1, 9, (61, 59))
    finder = gp.Pathfinder(costs, gp.Mover(teleport=gp.Teleport(3, uses=3)))
    cheapest = finder.distances((0, 0))[60, 58]
    with pytest.raises(gp.LimitError, match="labels"):
        finder.reach((0, 0), math.inf)
    assert finder.field([(60, 58)]).values[0, 0] == pytest.approx(cheapest)


def test_too_large_a_batch_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "MAX_RESULT_CELLS", 100)
    finder = gp.Pathfinder(np.ones((1, 10)))
    for ask in (lambda starts: finder.routes(starts, (0, 9)), finder.reach_many):
        assert len(ask([(0, 0)] * 10)) == 10
        with pytest.raises(gp.LimitError, match="Split it up"):
            ask([(0, 0)] * 11)


def test_too_many_creatures_are_refused(monkeypatch):
    monkeypatch.setattr(creatures, "MAX_CREATURES", 1)
    world = gp.World([[1, 1]])
    world.place("first", (0, 0))
    with pytest.raises(gp.LimitError, match="creatures"):
        world.place("second", (0, 1))
