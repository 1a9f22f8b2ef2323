"""The oracle against numbers worked out by hand, so that agreeing with it means something."""

import math
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

import gridpath as gp
from gridpath import PLAIN, SQUARES, TERIOCK
from gridpath.oracle import Oracle

EQUAL = PLAIN.variant(diagonals="equal")
FOUR_WAY = PLAIN.variant(diagonals="none")
ALTERNATING = PLAIN.variant(diagonals="alternating", corners="ignore")
FLYER = {"mode_speeds": {"fly": 30}}


def world(sketch, rules=EQUAL):
    return gp.World.from_text(sketch.replace("/", "\n").replace("|", "\n---\n"), rules=rules)


def oracle(sketch, rules=EQUAL, **mover):
    return Oracle(world(sketch, rules) if isinstance(sketch, str) else sketch, gp.Mover(**mover))


def cost(search):
    outcome = search.answer()
    return outcome and pytest.approx(outcome.cost)


@pytest.mark.parametrize(
    ("sketch", "rules", "mover", "goal", "expected"),
    [
        ("...2.../.......", FOUR_WAY, {}, (0, 6), 7),
        ("...../..2../...../.....", PLAIN, {}, (3, 4), 1 + 3 * 2**0.5),
        (".../...|.../...", PLAIN, {}, (1, 1, 2), 1 + 3**0.5),
        ("../..", PLAIN.variant(diagonals=1.5), {}, (1, 1), 1.5),
        ("..#/..#/##4", ALTERNATING, {}, (2, 2), 6),
        ("#...", EQUAL, {}, (0, 3), 3),
        (".#/..", EQUAL, {}, (1, 1), 2),
        (".#/..", EQUAL.variant(corners="loose"), {}, (1, 1), 1),
        (".#/#.", EQUAL.variant(corners="loose"), {}, (1, 1), None),
        (".#/#.", EQUAL.variant(corners="ignore"), {}, (1, 1), 1),
        ("..~~~../.#~~~,.", SQUARES, {"mode_speeds": {"swim": 60}}, (0, 6), 22.5),
        ("L|H|H", SQUARES, {}, (2, 0, 0), 20),
        (".::.", SQUARES, {}, (0, 3), 35),
        ("...|___|___", SQUARES, {"mode_speeds": {"fly": 60}}, (2, 0, 2), 10),
        ("w|w|~", SQUARES, {}, (2, 0, 0), 30),
        ("._.", SQUARES, {"speed": 0, "mode_speeds": {"fly": 50}}, (0, 2), 10),
        (".|.", SQUARES, FLYER, (1, 0, 0), None),
        ("L|L", SQUARES, {}, (1, 0, 0), 10),
        (".+.", EQUAL, {"speed_factors": {"door": "half"}}, (0, 2), 3),
        (".,", TERIOCK, {"speed_factors": {"walk": "none"}}, (0, 1), 40),
        ("..", TERIOCK, {"conditions": {"hidden"}}, (0, 1), 20),
        (".w", TERIOCK, {}, (0, 1), None),
        (".%/%.", TERIOCK, {"speed_factors": {"dig": "quarter"}}, (1, 1), 25),
        ("%|.", TERIOCK, {"speed_factors": {"dig": "half"}}, (1, 0, 0), 10),
        ("._.", TERIOCK, {}, (0, 2), 25),
        ("._.", TERIOCK, {}, (0, 1), None),
        (".__.", TERIOCK, {}, (0, 3), None),
        (".__.", TERIOCK, {"speed": 50}, (0, 3), 45),
        ("._/#.", TERIOCK, {}, (1, 1), None),
        (".#|_.", TERIOCK, {"speed_factors": {"leap_up": "half"}}, (1, 0, 1), 15),
        (".~~~~~~~~.", TERIOCK, {"speed_factors": {"leap": 1}}, (0, 9), 135),
        ("....../..2...", EQUAL, {"size": 2}, (0, 4), 6),
        ("L./..|H_/__", SQUARES, {"size": 2}, (1, 0, 0), 30),
        (".._../.._..", TERIOCK, {"size": 2, "speed": 200}, (0, 3), 45),
        ("." + "w" * 30 + ".", SQUARES, {}, (0, 31), 305),
        ("." + "w" * 31 + ".", SQUARES, {}, (0, 32), None),
        (".wwwww./###~###", SQUARES, {"breath": 6}, (0, 6), 75),
        (".__..__.", SQUARES, {"teleport": gp.Teleport(15)}, (0, 7), None),
        (".__..__.", SQUARES, {"teleport": gp.Teleport(15, uses=2)}, (0, 7), 5),
        (".^./...", FOUR_WAY, {}, (0, 2), 4),
        (".^./...", FOUR_WAY, {"caution": 0}, (0, 2), 2),
    ],
)
def test_route_from_the_first_cell(sketch, rules, mover, goal, expected):
    assert cost(oracle(sketch, rules, **mover).route((0,) * len(goal), goal)) == expected


def test_descending_and_squeezing_down():
    assert cost(oracle(".|_|_|_|_", TERIOCK, speed_factors={"fly": "half"}).route((4, 0, 0), (0, 0, 0))) == 5
    assert cost(oracle("L./..|H_/__", SQUARES, size=2).route((1, 0, 0), (0, 0, 0))) == 30
    assert cost(oracle("..#../...../..#..", SQUARES, size=2).route((1, 0), (1, 3))) == 35


def test_walls_doors_and_links():
    hall = world("." * 13)
    hall.link((0, 0), (0, 12), 1, both_ways=False)
    hall.set_door((0, 5), (0, 6))
    assert [cost(oracle(hall).route(*ends)) for ends in [((0, 2), (0, 11)), ((0, 11), (0, 2))]] == [4, None]
    assert cost(oracle(hall, speed_factors={"door": "half"}).route((0, 11), (0, 2))) == 10
    hall.set_wall((0, 7), (0, 8))
    assert cost(oracle(hall, speed_factors={"door": "half"}).route((0, 11), (0, 2))) is None


def test_creatures():
    hall = world(".....", SQUARES)
    hall.place("ally", (0, 2), team="heroes")
    assert sorted(oracle(hall, team="heroes").reach((0, 0), 15).answer()) == [(0, 0), (0, 1), (0, 3)]
    assert cost(oracle(hall).route((0, 0), (0, 4))) is None
    assert cost(oracle(hall).route((0, 0), "ally")) == 5
    assert oracle(hall, tumble=True).measure([(0, 1), (0, 2), (0, 3)]).checks == [((0, 2), "tumble", None)]
    assert oracle(hall, shares={"ally"}).measure([(0, 1), (0, 2)]).crowded
    assert oracle(hall).field([(0, 2)]).answer().tolist() == [[10, 5, 0, 5, 10]]
    with pytest.raises(gp.GridpathError, match="team"):
        oracle(hall).route("ally", (0, 0))


def test_checks():
    cliff = world(".H.\nHHH", SQUARES)
    cliff.set_check((0, 1), 25, "climb")
    assert oracle(cliff).measure([(0, 0), (0, 1)]).checks == [((0, 1), "climb", 25)]
    assert cost(oracle(cliff, max_dc={"climb": 15}).route((0, 0), (0, 2))) == 35


def test_measure():
    row = [(0, col) for col in range(4)]
    assert oracle(".~~.", TERIOCK, speed=50).measure(row).modes == ["swim", "swim", "walk"]
    assert oracle(".__.", TERIOCK, speed=50).measure(row).truncate(40).cells == [(0, 0)]
    assert oracle(".ww.", SQUARES).measure(row[:3]).breath_left == 56
    assert oracle(".ww.", SQUARES, breath=3).measure(row).breath_left == -1
    assert oracle(".#..").measure(row) is None


def test_danger_budgets_range_and_closest():
    assert cost(oracle(".^./...", FOUR_WAY).route((0, 0), (0, 2), budget=3)) == 2
    assert oracle(".^/..", FOUR_WAY, caution=0).route((0, 0), (1, 1)).answer().danger == 0
    assert oracle(".#./.#./...").route((0, 0), (0, 2), within_cells=5).answer().end == (2, 2)
    sealed = oracle("...../.###./.#.#./.###./.....", FOUR_WAY).route((4, 3), (2, 2), closest=True).answer()
    assert (sealed.end, sealed.cost, sealed.complete) == ((4, 2), 1, False)


@pytest.mark.parametrize(("diagonals", "count"), [("equal", 49), ("none", 25), ("exact", 29), ("alternating", 37)])
def test_reach(diagonals, count):
    assert len(oracle("/".join(["." * 7] * 7), PLAIN.variant(diagonals=diagonals)).reach((3, 3), 3).answer()) == count


def test_several_moves():
    area = oracle(".222", speed=3).reach((0, 0), moves=2).answer()
    assert {cell: way.moves for cell, way in area.items()} == {(0, 0): 0, (0, 1): 1, (0, 2): 2}
    plan = oracle("..3./.2..", FOUR_WAY, speed=3).plan((0, 0), (0, 3)).answer()
    assert (plan.moves, plan.cost) == (2, 6)
    diver = oracle("." + "w" * 12 + ".", SQUARES)
    assert diver.plan((0, 0), (0, 13)).answer().moves == 5
    assert diver.plan((0, 0), (0, 13), stop=np.array([[0] + [1] * 12 + [0]], bool)).answer() is None


def test_distances_fields_and_masks():
    assert oracle("..5").distances([(0, 2)]).answer().tolist() == [[2, 1, 0]]
    values = oracle("..5").field([(0, 2), (0, 0)], values=[-7, 3]).answer()
    assert values.tolist() == [[-1, -2, -7]]
    assert oracle("...").flee([(0, 0)], 2).answer().tolist() == [[-2, -3, -4]]
    assert oracle("...#..").mask([(0, 2)], within_cells=2).tolist() == [[1, 1, 1, 1, 0, 0]]


def test_teleport():
    cave = world(".__.^.../##....../........", SQUARES)
    cave.set_tag((0, 5), "no_teleport")
    cave.place("orc", (0, 6))
    reasons = {(0, 3): None, (0, 7): "range", (1, 1): "blocked", (0, 5): "blocked", (2, 2): "sight", (0, 6): "occupied"}
    assert {to: oracle(cave, teleport=gp.Teleport(30)).teleport((0, 0), to).reason for to in reasons} == reasons


def test_forced_movement():
    ledge = "##..#|##__#|..__#"
    shove = oracle(ledge, SQUARES).push((2, 0, 0), (0, 0, 1), 30, willing=True)
    assert (shove.end, shove.cost, shove.drop) == ((0, 0, 3), 15, 10)
    assert oracle(ledge, SQUARES, **FLYER).push((2, 0, 0), (0, 0, 1), 30).end == (2, 0, 3)
    flow = np.array([[(0, 1), (1, 0)], [(0, 0), (0, -1)]])
    assert oracle("../..").drift((0, 0), flow, math.inf).cells == [(0, 0), (0, 1), (1, 1), (1, 0)]


def test_a_graph_past_its_limit_is_refused_every_time():
    small = Oracle(world("..../...."), gp.Mover(), max_edges=5)
    for _ in range(2):
        with pytest.raises(gp.LimitError):
            small.route((0, 0), (1, 3))


def finder(ground, danger=0, **mover):
    return SimpleNamespace(world=ground, mover=gp.Mover(**mover), danger=np.zeros(ground.shape) + danger)


def test_to_networkx_holds_leaps_danger_and_creatures():
    ground = world("._..", TERIOCK)
    ground.place("ally", (0, 3), team="heroes")
    graph = gp.to_networkx(finder(ground, [[0, 3, 0, 0]], team="heroes", caution=2))
    assert dict(graph.nodes(data="may_end")) == {(0, 0): True, (0, 2): True, (0, 3): False}
    assert graph.edges[(0, 0), (0, 2)] == {"weight": 31, "mode": "leap", "cost": 25, "danger": 3}


def test_to_networkx_has_parity_under_alternating_diagonals():
    graph = gp.to_networkx(finder(world(".../.../...", ALTERNATING)))
    assert nx.dijkstra_path_length(graph, ((0, 0), False), ((2, 2), False)) == 3


@pytest.mark.parametrize("sketch", ["...../..#..", "..#../....."])
def test_squeezing_on_either_hand(sketch):
    ogre = oracle(sketch, SQUARES, size=2)
    assert [cost(ogre.route(*ends)) for ends in [((0, 0), (0, 3)), ((0, 3), (0, 0))]] == [35, 35]
    assert nx.dijkstra_path_length(gp.to_networkx(finder(world(sketch, SQUARES), size=2)), (0, 0), (0, 3)) == 35


def test_a_squeeze_beside_a_wall_is_only_passed_through():
    ogre = oracle("..../....", SQUARES, size=2)
    assert ogre.measure([(0, 0), (0, 0)]).cost == 15
    assert ogre.measure([(0, 0), (0, 0)]).truncate(15).cells == [(0, 0)]
    assert ogre.distances([(0, 0)]).answer().tolist() == [[0, 5, 10, 20], [15, 15, 15, 20]]


def test_ties_go_to_less_danger_and_then_to_fewer_checks():
    hall = world("...../.....", SQUARES)
    hall.set_check((0, 2), 25, "walk")
    assert oracle(hall).route((0, 0), (0, 4)).answer().checks == 0
    assert oracle(hall).route((0, 0), (0, 4), along=[(0, col) for col in range(5)]).answer().checks == 1
    hall.set_danger((1, 2), 1)
    assert oracle(hall, caution=0).route((0, 0), (0, 4)).answer().checks == 1


def test_a_teleport_into_the_air():
    mage = oracle("#.^|.__", SQUARES, teleport=gp.Teleport(30))
    assert mage.teleport((1, 0, 0), (1, 0, 2)) == (None, (0, 0, 2), 10, 5)
    assert (1, 0, 2) not in mage.teleport_targets((1, 0, 0))


@pytest.mark.parametrize(("sketch", "drop"), [("#.|#H|.H", 10), ("#.|#H|LH", 10), ("#.|#H|HH", 0)])
def test_a_shove_onto_a_cliff_face(sketch, drop):
    assert oracle(sketch, SQUARES).push((2, 0, 0), (0, 0, 1), 5).drop == drop


def test_a_window():
    hall = world("...")
    hall.set_wall((0, 0), (0, 1), see_through=True)
    archer = oracle(hall, teleport=gp.Teleport(5))
    assert archer.ground.sight((0, 0), (0, 2))
    assert cost(archer.route((0, 0), (0, 2), within_cells=5)) is None


@pytest.mark.parametrize(
    ("sketch", "options", "values"),
    [
        ("._..", {}, [0, math.inf, -5, -6]),
        ("._..", {"within_cells": 1}, [0, math.inf, -3, -4]),
        ("...^", {}, [-2, -3, -4, -3]),
        ("......", {"limit": 1}, [-1, -2, -2, -2, math.inf, math.inf]),
    ],
)
def test_flight(sketch, options, values):
    assert oracle(sketch).flee([(0, 0)], 2, **options).answer().tolist() == [values]
