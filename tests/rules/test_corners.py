"""`corners="solid"`: only solid cells, walls and doors are in the way of a diagonal step."""

import pytest
from sketch import cost, finder, world

import gridpath as gp

SOLID = gp.SQUARES.variant(corners="solid")


@pytest.mark.parametrize(
    ("sketch", "mover", "feet"),
    [
        ("._/_.", {}, 5),
        (".~/..", {"modes": {"walk"}}, 5),
        (".#/..", {}, 10),
        (".%/..", {}, 10),
        (".#/_.", {}, None),
        (".+/..", {}, 10),
        (".+/_.", {"speed_factors": {"door": "half"}}, 5),
    ],
)
def test_which_corners_may_be_cut(sketch, mover, feet):
    assert cost(finder(sketch, SOLID, **mover).route((0, 0), (1, 1))) == feet


@pytest.mark.parametrize("edit", ["set_wall", "set_door"])
def test_a_thin_wall_or_door_beside_a_pit_is_in_the_way(edit):
    walker = finder("._/..", SOLID)
    getattr(walker.world, edit)((0, 0), (0, 1))
    assert cost(walker.route((0, 0), (1, 1))) == 10


def test_a_large_mover_cuts_a_corner_at_full_size():
    costs = [cost(finder(f"..{cell}/.../_..", SOLID, size=2).route((0, 0), (1, 1))) for cell in "_#"]
    assert costs == [5, 20]


def test_a_leap_passes_the_corner_of_a_cell_that_cannot_be_leapt():
    rules, leaper = gp.TERIOCK.variant(corners="solid"), {"modes": {"walk", "leap"}}
    assert cost(finder(".HH/H_H/HH.", rules, **leaper).route((0, 0), (2, 2))) == 25
    assert finder(".HH/H_H/HH.", gp.TERIOCK, **leaper).route((0, 0), (2, 2)) is None


def test_a_push_needs_both_ways_round_a_corner():
    assert [finder(sketch, SOLID).push((0, 0), (1, 1), 5)[-1] for sketch in ("._/_.", ".#/..")] == [(1, 1), (0, 0)]


def test_waypoints_keep_a_step_that_cuts_a_corner():
    route = finder("..._/___./___./___.", SOLID).route((0, 0), (3, 3))
    assert route.waypoints().tolist() == [[0, 0], [0, 2], [1, 3], [3, 3]]


def test_the_rule_is_saved_and_can_be_read_from_a_file(tmp_path):
    world("._/_.", SOLID).save(tmp_path / "pits.npz")
    assert cost(gp.Pathfinder(gp.load(tmp_path / "pits.npz")).route((0, 0), (1, 1))) == 5
    (tmp_path / "rules.toml").write_text('preset = "squares"\ncorners = "solid"\n')
    assert gp.load_rules(tmp_path / "rules.toml") == SOLID
