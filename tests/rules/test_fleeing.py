"""Running away."""

import math

import pytest
from sketch import finder, hunt


def flight(monsters):
    """Return the cells of "a" as it runs from the hero until it rests."""
    cells = [monsters.world.creatures["a"].cell]
    for _ in range(30):
        step = monsters.field(["h"]).flee().step("a")
        if step is None:
            return cells
        monsters.world.move("a", step)
        cells.append(step)
    pytest.fail(f"never rests: {cells}")


def test_a_hazard_does_not_draw_a_runner():
    ends = {flight(hunt(".^a........./##h#########", caution=caution))[-1] for caution in (0, 1, 10)}
    assert ends == {(0, 11)}


def test_keeps_out_of_a_hazard_in_the_farthest_corner():
    monsters = hunt("h......./......../...a..../......^^/......^^")
    assert {monsters.world.danger[cell] for cell in flight(monsters)} == {0}


@pytest.mark.parametrize("sketch", ["h_a......", "h~a......"], ids=["a chasm", "a river"])
def test_flees_a_threat_that_it_cannot_walk_to(sketch):
    assert flight(hunt(sketch))[-1] == (0, 8)


def test_past_the_limit_all_places_are_equally_far():
    values = finder("." * 9).field([(0, 0)], limit=2).flee(2).values
    assert values.tolist() == [[-2, -3, -4, -4, -4, -4, -4, math.inf, math.inf]]
