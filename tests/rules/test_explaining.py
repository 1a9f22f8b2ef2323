"""Choosing an algorithm, and what `explain` says of a search and of what is in the way."""

import math
import pickle

import numpy as np
import pytest
from sketch import EQUAL, FOUR_WAY, cost, finder, hunt, world

import gridpath as gp
from gridpath.queries.blockers import fewest

ALGORITHMS = ["dijkstra", "astar", "jump", "landmarks", "hubs"]


def walled():
    costs = np.ones((40, 40))
    costs[5:35, 20] = 0
    return gp.World(costs)


def test_each_algorithm_finds_the_same_cost_with_less_work():
    reports = [gp.Pathfinder(walled(), algorithm=name).explain((20, 10), (20, 30)) for name in ALGORITHMS]
    assert [report.algorithm for report in reports] == ALGORITHMS
    assert len({cost(report.route) for report in reports}) == 1
    assert reports[0].expanded > reports[1].expanded > reports[2].expanded
    assert reports[0].searched[20, 0] and not reports[1].searched[0, 0]
    assert all(report.searched.sum() <= report.expanded and not report.blockers for report in reports)


def test_dijkstra_searches_all_that_is_nearer_than_the_goal_and_little_else():
    dijkstra = gp.Pathfinder(walled(), algorithm="dijkstra")
    report, distances = dijkstra.explain((20, 10), (20, 30)), dijkstra.distances([(20, 10)])
    assert report.searched[distances < report.route.cost - 0.1].all()
    assert not report.searched[distances > report.route.cost + 0.1].any()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_algorithm_outlasts_edits_and_pickling(name):
    ground = walled()
    chosen = gp.Pathfinder(ground, algorithm=name)
    ground.set_cost((20, 20), 1)
    starts, goals = [(22, 10), (0, 0), (39, 3), (7, 7)], (19, 30)
    assert chosen.routes(starts, goals).costs == pytest.approx(gp.Pathfinder(ground).routes(starts, goals).costs)
    for each in (chosen, pickle.loads(pickle.dumps(chosen))):
        assert each.explain((24, 10), goals).algorithm == each.algorithm == name
    assert (chosen.index_bytes > 0) == (name not in ("dijkstra", "astar"))


@pytest.mark.parametrize("name", ["dijkstra", "astar", "landmarks", "hubs"])
@pytest.mark.parametrize("diagonals", ["exact", "alternating"])
def test_on_weighted_ground(name, diagonals):
    ground = gp.World(np.random.default_rng(1).integers(1, 9, (20, 20)), rules=gp.PLAIN.variant(diagonals=diagonals))
    report = gp.Pathfinder(ground, algorithm=name).explain((0, 0), (19, 12))
    assert (report.algorithm, cost(report.route)) == (name, cost(gp.Pathfinder(ground).route((0, 0), (19, 12))))


def test_jump_search_serves_clutter_when_it_is_asked_for():
    costs = np.ones((30, 30))
    costs[1::2, 1::2] = 0
    assert gp.Pathfinder(costs).explain((0, 0), (28, 28)).algorithm != "jump"
    assert gp.Pathfinder(costs, algorithm="jump").explain((0, 0), (28, 28)).algorithm == "jump"


@pytest.mark.parametrize(
    ("ground", "mover", "name", "reason"),
    [
        ([[1, 2, 3]], {}, "jump", "another price"),
        (np.ones((2, 3, 3)), {}, "jump", "one level"),
        (gp.World(np.ones((3, 3)), rules=gp.PLAIN.variant(grid="odd-r")), {}, "jump", "squares"),
        ([[0, 0]], {}, "landmarks", "no cell"),
        ([[0, 0]], {}, "hubs", "no cell"),
        ([[1, 1]], {"teleport": gp.Teleport(3)}, "dijkstra", "teleports"),
        ([[1, 1]], {}, "a-star", "Did you mean 'astar'"),
    ],
)
def test_an_algorithm_that_cannot_serve_says_why(ground, mover, name, reason):
    with pytest.raises(gp.GridpathError, match=reason):
        gp.Pathfinder(ground, gp.Mover(**mover), name)


def test_an_edit_can_rule_an_algorithm_out_and_in_again():
    ground = gp.World(walled().layers["walk"], rules=EQUAL)
    jumper = gp.Pathfinder(ground, algorithm="jump")
    ground.set_cost(np.s_[:10], math.pi)
    with pytest.raises(gp.InvalidValueError, match="'jump' cannot serve"):
        jumper.route((20, 10), (20, 30))
    ground.set_cost(np.s_[:10], 1)
    assert jumper.explain((20, 10), (20, 30)).algorithm == "jump"


@pytest.mark.parametrize("diagonals", ["exact", "equal", "alternating"])
def test_whichever_search_is_fastest_is_counted(diagonals):
    costs = np.random.default_rng(2).integers(1, 9, (80, 80))
    report = gp.Pathfinder(gp.World(costs, rules=gp.PLAIN.variant(diagonals=diagonals))).explain((5, 5), (25, 20))
    assert all(report.searched[cell] for cell in report.route) and not report.searched[79, 79]
    assert report.expanded > len(report.route) and "expanded" in str(report)


def test_a_search_with_teleports_is_counted():
    report = finder("..#../.....", teleport=gp.Teleport(1)).explain((0, 0), (0, 4))
    assert report.algorithm == "astar" and report.searched[0, 0] and report.expanded >= report.searched.sum() > 1


@pytest.mark.parametrize(
    ("sketch", "blockers"),
    [
        ("a....", []),
        ("a.+..", [("door", (0, 2))]),
        ("a.h..", [("creature", "h")]),
        ("a._..", [("terrain", (0, 2))]),
        ("a.#..", [("wall", (0, 2))]),
        ("a.#../.+.+.", [("door", (1, 1)), ("door", (1, 3))]),
        ("a#.../.__#.", [("terrain", (1, 1)), ("terrain", (1, 2))]),
        ("a.+hb", [("creature", "b"), ("creature", "h"), ("door", (0, 2))]),
    ],
)
def test_why_there_is_no_route(sketch, blockers):
    report = hunt(sketch, FOUR_WAY).explain("a", (0, 4))
    assert (report.route is None, sorted(report.blockers), report.fewest) == (bool(blockers), blockers, True)


def test_things_between_cells_and_checks():
    ground = world("....")
    ground.set_door((0, 0), (0, 1))
    ground.set_wall((0, 2), (0, 1))
    ground.set_check((0, 3), 20, "walk")
    report = gp.Pathfinder(ground, gp.Mover(max_dc={"walk": 15})).explain((0, 0), (0, 3))
    assert report.blockers == (("door", ((0, 0), (0, 1))), ("check", (0, 3)), ("wall", ((0, 1), (0, 2))))


def test_a_large_creature_counts_once():
    ground = world("......./......./.......", FOUR_WAY)
    ground.place("giant", (0, 2), size=3)
    assert gp.Pathfinder(ground).explain((1, 0), (1, 6)).blockers == (("creature", "giant"),)


def test_a_large_mover_needs_a_wide_breach():
    report = finder("..#../..#../..#..", size=3).explain((0, 0), (0, 3))
    assert report.blockers == (("wall", (0, 2)), ("wall", (1, 2)))


def test_the_budget_and_the_breath_that_are_needed():
    assert finder("..3").explain((0, 0), (0, 2), budget=2).blockers == (("budget", 4),)
    diver = finder(".www.ww.", gp.SQUARES, breath=3)
    assert diver.explain((0, 0), (0, 7)).blockers == (("breath", 6),)
    assert diver.explain((0, 0), (0, 7), via=[(0, 2)]).blockers == (("breath", 6),)
    assert diver.explain((0, 0), (0, 7), budget=30).blockers == (("budget", 60), ("breath", 6))


def test_of_two_doors_the_one_within_the_budget():
    report = finder(".+9./.##./.+..", FOUR_WAY).explain((0, 0), (0, 3), budget=7)
    assert report.blockers == (("door", (2, 1)),)


def test_nothing_helps_a_mover_with_no_speed():
    report = finder("...", speed=0).explain((0, 0), (0, 2))
    assert (report.route, report.blockers, report.fewest) == (None, (), True)
    assert "even with everything out of its way" in str(report)


def test_the_closest_approach_has_blockers_too():
    report = finder("..+.").explain((0, 0), (0, 3), closest=True)
    assert str(report) == "There is no route from (0, 0) to (0, 3) beyond (0, 1): the door at (0, 2) is in the way."


def test_a_thick_wall_on_a_large_map():
    costs = np.ones((300, 300))
    costs[:, 140:160] = 0
    costs[250, 143:160] = 1
    report = gp.Pathfinder(costs).explain((0, 0), (0, 299))
    assert (report.blockers, report.fewest) == (tuple(("wall", (250, col)) for col in (140, 141, 142)), True)


def test_past_the_limit_the_blockers_still_give_a_route(monkeypatch):
    monkeypatch.setattr(fewest, "_MOST_EFFORT", 0)
    blinker = finder("/".join(["..####.."] * 6), teleport=gp.Teleport(1))
    report = blinker.explain((0, 0), (0, 7))
    assert (len(report.blockers), report.fewest) == (4, False) and "fewer may do" in str(report)
    blinker.world.set_terrain([cell for _, cell in report.blockers], ".")
    assert blinker.route((0, 0), (0, 7))


def test_a_report_prints_as_a_sentence_and_pickles():
    report = hunt("ah+#####.").explain("a", (0, 8), budget=1)
    assert str(pickle.loads(pickle.dumps(report))) == (
        "There is no route from (0, 0) to (0, 8): 'h', the door at (0, 2), the wall at (0, 3), the wall at (0, 4), "
        "the wall at (0, 5) and 2 more walls are in the way, and it needs a budget of 8."
    )
    found = gp.Pathfinder(world("...", EQUAL), algorithm="dijkstra").explain((0, 0), (0, 2))
    assert str(found) == "The route from (0, 0) to (0, 2) costs 2, and Dijkstra expanded 3 states."


@pytest.mark.parametrize("diagonals", ["equal", "exact", "alternating"])
def test_chunks_report_no_cell_behind_a_wall(diagonals):
    costs = np.random.default_rng(0).integers(1, 4, (30, 30))
    costs[:, 20] = 0
    finder = gp.Pathfinder(gp.World(costs, rules=gp.PLAIN.variant(diagonals=diagonals)))
    report = finder.explain((0, 0), (29, 29))
    assert (report.algorithm, report.expanded) == ("chunks", 600)
    assert report.searched[:, :20].all() and not report.searched[:, 20:].any()


def test_a_slip_in_making_a_finder_is_named():
    with pytest.raises(gp.UnknownNameError, match="dijkstra, astar"):
        gp.Pathfinder([[1]], algorithm="A*")
    with pytest.raises(gp.InvalidTypeError, match=r"gp\.load"):
        gp.Pathfinder("keep.txt")


DROPPER = gp.Mover(max_drop=10, modes=["walk"])


@pytest.mark.parametrize(
    ("text", "blockers"),
    [
        ("###..\n---\n..#_#", [("wall", (1, 0, 2))]),
        ("###..\n---\n._._#", [("terrain", (1, 0, 1))]),
        ("#..#.\n---\n._###", [("wall", (0, 0, 3))]),
    ],
    ids=["a wall before the edge", "a gap before the edge", "a wall below"],
)
def test_a_mover_whose_only_way_down_is_a_drop(text, blockers):
    report = gp.Pathfinder(gp.World.from_text(text, rules=gp.SQUARES), DROPPER).explain((1, 0, 0), (0, 0, 4))
    assert (list(report.blockers), report.fewest) == (blockers, True)


def test_no_removal_lets_such_a_mover_go_up():
    ledge = gp.World.from_text("#..\n---\n.__", rules=gp.SQUARES)
    report = gp.Pathfinder(ledge, DROPPER).explain((0, 0, 2), (1, 0, 0))
    assert (report.blockers, report.fewest) == ((), True)


def test_at_the_limit_it_does_not_claim_that_no_removal_would_do(monkeypatch):
    monkeypatch.setattr(fewest, "_MOST_EFFORT", 0)
    ledge = gp.World.from_text("___..\n---\n._._#", rules=gp.SQUARES)
    report = gp.Pathfinder(ledge, DROPPER).explain((1, 0, 0), (0, 0, 4))
    assert (report.blockers, report.fewest) == ((), False) and "met its limit" in str(report)


@pytest.mark.parametrize("way", [1, -1])
def test_it_blames_the_wall_before_a_drop_that_fits_the_budget(way):
    levels = ["L....", "H###_", "H###_", "H###_", "L#.#_"]
    shafts = gp.World.from_text("\n---\n".join(level[::way] for level in levels), rules=gp.SQUARES)
    report = gp.Pathfinder(shafts, gp.Mover(max_drop=20)).explain((4, 0, 2), (0, 0, 2), budget=20)
    assert list(report.blockers) == [("wall", (4, 0, 2 + way))]
