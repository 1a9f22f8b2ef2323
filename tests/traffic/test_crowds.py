"""Creatures in each other's way."""

import numpy as np
import pytest
from sketch import FOUR_WAY

from .streets import Street, town


def test_allies_pass_in_a_corridor():
    goals = dict(zip("abcdef", [(0, col) for col in (6, 5, 4, 2, 1, 0)], strict=True))
    street = Street("abc.def", FOUR_WAY, goals)
    street.run(20)
    assert street.cells(goals) == list(goals.values())


def test_one_that_has_arrived_makes_room_and_goes_back():
    street = Street("a.b..", orders={"a": (0, 4), "b": (0, 2)})
    assert street.run(8)["b"] == [(0, 1), (0, 2)] and street.cells("a") == [(0, 4)]


def test_it_is_not_disturbed_where_there_is_room():
    street = Street("a.b../.....", orders={"a": (0, 4), "b": (0, 2)})
    assert list(street.run(4)) == ["a"] and street.statuses("ab") == ["arrived"] * 2


def test_a_quick_one_overtakes():
    street = Street("ab........../............", orders={"b": (0, 11)})
    street.traffic.send(street.finder_for(speed=3), "a", (0, 10))
    street.run(4)
    assert street.statuses("ab") == ["arrived", "moving"]


def test_an_ally_with_no_order_is_walked_round_however_far():
    street = Street("/".join(["ab.", *[".#."] * 60, "..."]), FOUR_WAY, {"a": (0, 2)})
    entered = street.run(130)
    assert list(entered) == ["a"] and (0, 1) not in entered["a"] and street.statuses("a") == ["arrived"]


def test_or_else_passed_through_in_one_tick():
    street = Street("abc.", orders={"a": (0, 3)})
    assert [tick.moved for _ in range(9) if (tick := street.traffic.tick()).moved] == [{"a": [(0, 1), (0, 2), (0, 3)]}]


def test_two_trade_places_through_one_that_will_not_move():
    street = Street("abc", orders={"a": (0, 2), "c": (0, 0)})
    assert street.run(8) == {"a": [(0, 1), (0, 2)], "c": [(0, 1), (0, 0)]}


def test_foes_with_orders_walk_round_each_other():
    street = Street("a....h/......", FOUR_WAY, {"a": (0, 5)})
    street.traffic.send(street.finder_for(team="heroes"), "h", (0, 0))
    street.run(12)
    assert street.cells("ah") == [(0, 5), (0, 0)]


@pytest.mark.parametrize("effort", [None, 30])
def test_a_crowd_with_one_goal_gathers_and_stands_still(effort):
    street = Street("abc....../def....../.........")
    street.send(list("abcdef"), (1, 7))
    street.run(40, effort=effort)
    assert sorted(street.statuses("abcdef")) == ["arrived"] + ["waiting"] * 5
    assert all(col >= 5 for _, col in street.cells("abcdef")) and not street.run(10, effort=effort)


def test_the_next_takes_a_goal_that_is_left():
    street = Street("ab...")
    street.send(["a", "b"], (0, 4))
    street.run(8)
    street.send("b", (0, 0))
    street.run(8)
    assert street.cells("ab") == [(0, 4), (0, 0)]


def test_a_pack_gets_through_a_doorway_to_surround_its_prey():
    street = Street("abc#.../....h../def#...")
    street.world.move("h", (1, 5))
    street.send(list("abcdef"), "h")
    street.run(30)
    assert street.statuses("abcdef") == ["arrived"] * 6


def test_small_ones_make_room_for_an_ogre_and_go_back():
    homes = {"a": (1, 4), "b": (2, 4), "c": (1, 5), "d": (2, 5)}
    street = Street("####..####/....ac..../....bd..../####..####", orders=homes)
    street.world.place("ogre", (1, 0), team="monsters", size=2)
    street.traffic.send(street.finder_for(size=2, speed_factors={"tight": 0}), "ogre", (1, 8))
    entered = street.run(40)
    assert street.cells([*homes, "ogre"]) == [*homes.values(), (1, 8)] and entered.keys() > homes.keys()


def test_ogres_pass_in_a_corridor():
    street = Street("......../........", size=2, speed_factors={"tight": 0})
    for name, col in (("ogre", 0), ("troll", 6)):
        street.world.place(name, (0, col), team="monsters", size=2)
    street.send(["ogre", "troll"], [(0, 6), (0, 0)])
    street.run(30)
    assert street.cells(["ogre", "troll"]) == [(0, 6), (0, 0)]


def test_two_that_share_a_cell_part():
    street = Street("..a..")
    street.world.place("b", (0, 2), team="monsters", share=True)
    street.send(["a", "b"], [(0, 0), (0, 4)])
    street.run(2)
    assert street.cells("ab") == [(0, 0), (0, 4)]


@pytest.mark.parametrize(("seed", "effort"), [(0, None), (1, None), (2, 100)])
def test_a_whole_town_gets_home(seed, effort):
    street, goals = town(seed)
    street.run(400, effort=effort)
    assert street.cells(goals) == list(goals.values())


def test_a_very_long_tick_ends():
    street, goals = town(3, people=150)
    street.run(30, moves=1e9)
    assert np.array_equal(street.cells(goals), list(goals.values()))
