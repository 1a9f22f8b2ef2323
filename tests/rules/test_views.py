"""Fields of view."""

import numpy as np
import pytest
from sketch import hunt, world

import gridpath as gp
from gridpath.oracle.geometry import directions
from gridpath.oracle.ground import Ground


def test_a_room_is_lit_with_its_walls_and_no_further():
    floor = np.pad(np.ones((9, 12)), 2)
    assert gp.World(floor).visible((2, 3)).tolist() == np.pad(np.ones((11, 14), bool), 1).tolist()


def test_a_thin_wall_hides_the_wall_behind_it():
    hall = world("..#")
    hall.set_wall((0, 1), (0, 2))
    assert hall.visible((0, 0)).tolist() == [[True, True, False]]


def test_a_window_is_seen_through_but_not_shot_through():
    archer = hunt("a..h")
    archer.world.set_wall((0, 1), (0, 2), see_through=True)
    assert archer.world.visible("a").all()
    assert archer.reach("a").targets(5) == {}


def test_a_view_follows_edits_and_is_the_callers_own():
    hall = world("....")
    before = hall.visible((0, 0))
    hall.set_door((0, 1), (0, 2))
    assert (before.sum(), hall.visible((0, 0)).sum()) == (4, 2)


@pytest.mark.parametrize("grid", ["square", "odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize(("solid", "walls"), [(0.12, 0), (0.03, 120), (0, 60)])
@pytest.mark.parametrize("shape", [(31, 37), (4, 200)])
def test_a_long_view_agrees_with_sight(grid, solid, walls, shape):
    rng = np.random.default_rng(walls)
    clear = rng.random(shape) >= solid
    plain = gp.World(clear, rules=gp.PLAIN.variant(grid=grid))
    ground, cells = Ground(plain), [tuple(cell) for cell in np.argwhere(clear).tolist()]
    for number in rng.choice(len(cells), walls):
        steps = ground.steps_from(cells[number]) if ground.hexagons else directions(2)
        if (other := tuple(np.add(cells[number], rng.choice(steps)).tolist())) in ground.cells:
            plain.set_wall(cells[number], other)
    for number in rng.choice(len(cells), 4):
        assert plain.visible(cells[number])[clear].tolist() == [plain.sight(cells[number], cell) for cell in cells]


def test_a_view_split_into_more_beams_than_there_is_room_for():
    """Each wall across a diagonal step takes one ray out of the light."""
    plain = gp.World(np.ones((40, 40)))
    plain.set_walls([((row, col), (row + 1, col + 1)) for row, col in np.ndindex(39, 39)])
    assert plain.visible((0, 0)).ravel().tolist() == [plain.sight((0, 0), cell) for cell in np.ndindex(40, 40)]


@pytest.mark.parametrize(("within", "cause"), [(None, "not None"), (-1, "0 or more"), (1.5, "whole"), ([2], "number")])
def test_a_bad_range_is_refused(within, cause):
    with pytest.raises(gp.GridpathError, match=cause):
        world("..").visible((0, 0), within)
