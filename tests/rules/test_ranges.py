"""Ranges of any shape, and what areas have in range."""

import contextlib
import math

import numpy as np
import pytest
from sketch import EQUAL, FOUR_WAY, hunt

import gridpath as gp

HEXAGONS = gp.PLAIN.variant(grid="even-q")


@pytest.mark.parametrize(
    ("rules", "within", "count"),
    [
        (EQUAL, 2, 25),
        (FOUR_WAY, 2, 13),
        (FOUR_WAY, gp.Range(2), 13),
        (FOUR_WAY, gp.Range(2, shape="square"), 25),
        (EQUAL, gp.Range(3, least=2, shape="diamond"), 20),
        (EQUAL, gp.Range(3, shape="circle"), 29),
        (gp.PLAIN, gp.Range(1, shape="steps"), 5),
        (gp.PLAIN, gp.Range(math.sqrt(2), shape="steps"), 9),
        (gp.SQUARES.variant(diagonals="alternating"), gp.Range(2, shape="steps"), 21),
        (HEXAGONS, gp.Range(2, least=2), 12),
        (HEXAGONS, gp.Range(1.8, shape="circle"), 13),
    ],
)
def test_how_many_cells_a_range_holds(rules, within, count):
    plain = gp.World(np.ones((11, 11)), rules=rules)
    assert gp.Pathfinder(plain).reach((5, 5), 0).mask(within).sum() == plain.visible((5, 5), within).sum() == count


def test_with_no_diagonals_there_is_no_diagonal_melee():
    assert hunt("a../.../..h", FOUR_WAY).route("a", "h")[-1] in [(1, 2), (2, 1)]


def test_a_gun_backs_away_to_its_least_range():
    gun, within = hunt("....ah", FOUR_WAY), gp.Range(4, least=3)
    assert gun.route("a", "h", within_cells=within)[-1] == gun.advance("a", "h", within_cells=within)[0][-1] == (0, 2)
    assert gun.field("h", within_cells=within).values[0, :5].tolist() == [1, 0, 0, 1, 2]


def test_a_large_foe_is_as_near_as_its_nearest_cell():
    gun, within = hunt("..a../....."), gp.Range(2, least=2)
    gun.world.place("ogre", (0, 3), size=2)
    assert gun.route("a", "ogre", within_cells=within)[-1][1] == 1
    assert gun.nearest("a", ["ogre", "ogre"], within_cells=within)[-1][1] == 1


def test_whom_one_move_can_strike():
    orc = hunt("ab...h...", speed=4)
    orc.world.place("scout", (0, 8), team="heroes")
    area = orc.reach("a")
    orc.world.remove("h")
    assert (area.targets(), area.targets(6)) == ({"h": (0, 4)}, {"h": (0, 0), "scout": (0, 2)})


@pytest.mark.parametrize("grid", ["square", "odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("within", [6, gp.Range(10, least=4, shape="circle"), 17])
@pytest.mark.parametrize("walls", [0, 500])
def test_a_wide_threat_map_is_the_sum_of_its_views(grid, within, walls):
    """The area is wider than a machine word. A few cells are counted in one way, and many in another."""
    rng = np.random.default_rng(1)
    clear = rng.random((21, 150)) > (0.1 if walls else 0.25)
    clear[10] = True
    world = gp.World(clear, rules=gp.PLAIN.variant(grid=grid))
    for cell in rng.integers(1, (20, 149), (walls, 2)):
        with contextlib.suppress(gp.InvalidValueError):  # they are not neighbours
            world.set_wall(cell, cell + rng.integers(-1, 2, 2))
    finder, starts, budgets = gp.Pathfinder(world), [(10, 60), (10, 149), (10, 3)], [45, 3, 0]
    areas = finder.reach_many(starts, budgets)
    views = sum(np.any([world.visible(cell, within) for cell in area], axis=0) for area in areas)
    assert areas.counts(within)[clear].tolist() == views[clear].tolist()
    assert finder.reach_many(starts * 9, budgets * 9).counts(within)[clear].tolist() == (9 * views[clear]).tolist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"most": 2, "least": 3}, "least is 3, which is above most"),
        ({"most": -1}, "most is -1"),
        ({"most": "far"}, "most must be a number"),
        ({"most": math.inf, "least": math.inf}, "least is inf"),
        ({"most": 1, "shape": "circel"}, "Did you mean 'circle'"),
    ],
)
def test_a_bad_range_names_its_fault(arguments, cause):
    with pytest.raises(gp.GridpathError, match=cause):
        gp.Range(**arguments)
