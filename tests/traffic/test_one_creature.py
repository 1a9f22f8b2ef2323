"""One creature with an order: its pace, the rules, and a world that changes."""

import math

import pytest
from sketch import EQUAL, FOUR_WAY

import gridpath as gp

from .streets import Street


@pytest.mark.parametrize(
    ("sketch", "rules", "moves", "cost"),
    [
        ("a.....", EQUAL, 1, 5),
        ("a.....", EQUAL, 2, 5),
        ("a4..,.", EQUAL, 1, 9),
        ("a..+..", EQUAL, 1, 6),
        ("a.7...", EQUAL, 1 / 60, 11),
        ("....../....../a.....", gp.PLAIN, 1, 3 + 2 * math.sqrt(2)),
        ("....../....../....../....../....../a.....", gp.PLAIN.variant(diagonals="alternating"), 1, 7),
    ],
)
def test_it_saves_up_and_arrives_when_it_has_paid(sketch, rules, moves, cost):
    street = Street(sketch, rules, {"a": (0, 5)}, speed_factors={"door": "half"})
    street.run(math.ceil(cost / moves - 1e-9) - 1, moves=moves)
    assert street.statuses("a") == ["moving"]
    assert [street.traffic.tick(moves).arrived for _ in range(2)] == [("a",), ()]
    assert (street.cells("a"), street.statuses("a")) == ([(0, 5)], ["arrived"])


def test_it_is_drawn_part_of_the_way_into_the_next_cell():
    street = Street("a5", orders={"a": (0, 1)})
    street.run(2)
    assert street.traffic.positions("a").tolist() == [[0, 0.4]]


def test_the_same_order_in_every_tick_does_not_hold_it_back():
    street = Street("a5.")
    for _ in range(6):
        street.send("a", (0, 2))
        street.run(1)
    assert street.statuses("a") == ["arrived"]


def test_a_leap_is_one_step_and_lists_its_cells():
    street = Street("a__.", EQUAL, {"a": (0, 3)}, speed=3, speed_factors={"leap": 1})
    assert [street.traffic.tick(0.4).moved for _ in range(3)] == [{}, {}, {"a": [(0, 1), (0, 2), (0, 3)]}]


def test_it_takes_links_but_no_teleports():
    street = Street("a#.#.", orders={"a": (0, 4)}, teleport=gp.Teleport(9))
    street.world.link((0, 0), (0, 2), 2)
    assert street.run(5) == {"a": [(0, 2)]} and street.statuses("a") == ["no way"]


def test_breath_carries_over_from_tick_to_tick_and_order_to_order():
    street = Street("awwww.", gp.PLAIN.variant(breath=18), {"a": (0, 2)}, speed_factors={"swim": 1})
    street.run(10)
    assert street.statuses("a") == ["arrived"]  # waiting has spent none
    street.send("a", (0, 4))
    street.run(10)
    assert (street.cells("a"), street.statuses("a")) == ([(0, 3)], ["no way"])


def test_a_new_wall_turns_it_back_at_once_and_an_opening_sets_it_going():
    street = Street("a......./.######./........", FOUR_WAY, {"a": (0, 7)})
    street.run(1)
    street.world.set_terrain((0, 6), "#")
    assert street.run(1) == {"a": [(0, 0)]}
    street.world.set_terrain((2, 6), "#")
    street.run(8)
    assert (street.cells("a"), street.statuses("a")) == ([(0, 5)], ["no way"])
    street.world.set_terrain((0, 6), ".")
    street.run(2)
    assert street.statuses("a") == ["arrived"]


def test_it_takes_a_short_cut_that_opens():
    street = Street("a#./.#./.#./.#./...", FOUR_WAY, {"a": (0, 2)})
    street.run(1)
    street.world.set_terrain((1, 1), ".")
    assert street.run(5) == {"a": [(1, 1), (1, 2), (0, 2)]}


def test_it_keeps_clear_of_new_danger():
    street = Street("a...../......", orders={"a": (0, 5)})
    street.run(1)
    street.finder.set_danger((0, 3), 9)
    assert (0, 3) not in street.run(6)["a"] and street.statuses("a") == ["arrived"]


def test_it_saves_one_step_at_most_behind_a_foe():
    street = Street("a.h.....", orders={"a": (0, 7)})
    street.run(10)
    assert street.cells("ah") == [(0, 1), (0, 2)]
    street.world.remove("h")
    assert street.run(1) == {"a": [(0, 2), (0, 3)]}


def test_it_follows_a_name_until_that_is_removed():
    street = Street("a...h..../.........", orders={"a": "h"})
    street.run(3)
    assert street.statuses("a") == ["arrived"]
    street.world.move("h", (1, 8))
    street.run(4)
    assert street.cells("a")[0][1] == 7
    street.world.remove("h")
    street.world.place("passer-by", (0, 0))
    assert not street.run(3) and street.statuses("a") == ["no way"]


def test_it_goes_on_from_wherever_the_game_puts_it():
    street = Street("a.....", orders={"a": (0, 3)})
    street.run(1)
    street.world.move("a", (0, 5))
    assert street.run(3) == {"a": [(0, 4), (0, 3)]}


def test_an_order_ends_with_a_halt_or_with_its_creature():
    street = Street("a...../b.....", orders={"a": (0, 5), "b": (1, 5)})
    street.run(1)
    street.traffic.halt("a")
    street.world.remove("b")
    street.world.place("b", (1, 0), team="monsters")
    assert not street.run(3) and street.statuses("ab") == [None, None]


def test_it_goes_down_a_field():
    street = Street("...a.h")
    street.send("a", street.finder.field(["h"]).flee())
    street.run(3)
    assert (street.cells("a"), street.statuses("a")) == ([(0, 0)], ["arrived"])
