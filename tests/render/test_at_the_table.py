"""Numbers, large bodies, a game's own modes, plans and reports."""

import io
import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import gridpath as gp
from gridpath.render import palette

GAP = "...#...\n...#...\n......."
FLEET = gp.Rules(modes={"march": gp.Mode(0), "sail": gp.Mode(0)})


def lines(*things, **options):
    return gp.draw(*things, labels=False, width=80, **options).splitlines()


def pixels(*things, **options):
    return np.asarray(Image.open(io.BytesIO(gp.to_png(*things, labels=False, **options)))).astype(int)


def finder(text, **mover):
    return gp.Pathfinder(gp.World.from_text(text, rules=gp.SQUARES), gp.Mover(**mover))


def key_of(*things, **options):
    return [text.get_text() for text in gp.plot(*things, ax=Figure().subplots(), **options).child_axes[-1].texts]


def test_numbers_are_an_areas_costs_a_routes_running_costs_or_the_terrains():
    walker = finder("..,.#")
    assert lines(walker.reach((0, 0), 15, moves=2), numbers=True) == ["S0   5  ,15, 20 ####"]
    assert lines(walker.route((0, 3), (0, 0)), numbers=True) == ["E20 *15 *10,S   ####"]
    assert lines(gp.World([[1, 12.5, 0.25, 0]]), numbers=True) == [" 1     12.5  0.25 ######"]


def test_numbers_leave_thin_walls_and_creatures_in_view():
    room = gp.World(np.full((1, 3), 10))
    room.set_wall((0, 0), (0, 1))
    room.place("orc", (0, 2))
    assert lines(room, numbers=True) == [" 10| 10 @o"]
    hexes = gp.World(np.full((1, 2), 100), rules=gp.PLAIN.variant(grid="odd-r"))
    hexes.set_wall((0, 0), (0, 1))
    assert lines(hexes, numbers=True) == [" 100 | 100"]


def test_numbers_cut_a_wide_map_down_or_say_that_they_do_not_fit():
    plain = gp.Pathfinder(np.ones((300, 300)))
    assert "1.4  1    1.4" in gp.draw(plain.reach((150, 150), 2), numbers=True, width=80)
    assert "too narrow for numbers" in gp.draw(plain.world, numbers=True, width=80)
    assert any("too small for numbers" in text for text in key_of(plain.world, numbers=True))


def test_a_png_has_a_number_on_each_cell_that_has_a_value():
    image = pixels(gp.World(np.ones((1, 4))), np.array([[7.0, 8, np.inf, 7]]), numbers=True)
    seven, eight, none, again = np.hsplit(image.sum(axis=2) < 150, 4)
    assert seven.any() and (seven == again).all() and (seven != eight).any() and not none.any()


def test_a_figure_has_a_number_on_each_cell_that_has_a_value():
    ax = gp.plot(gp.World(np.ones((1, 3))), np.array([[np.inf, np.inf, 7]]), numbers=True, ax=Figure().subplots())
    digit = ax.patches[-1]
    box = digit.get_path().get_extents(digit.get_transform() - ax.transData)
    assert box.get_points().mean(axis=0) == pytest.approx((2, 0), abs=0.03) and 0.1 < abs(box.height) < 0.5


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_spans_are_those_that_a_placed_creature_has(size, seed):
    costs = np.random.default_rng(seed).random((9, 9)) > 0.08
    costs[:3, :3] = True
    world = gp.World(costs, rules=gp.SQUARES)
    area = gp.Pathfinder(world, gp.Mover(size=size)).reach((0, 0), 200)
    ends = [area.route(cell).spans[-1] for cell in area]
    world.place("it", (0, 0), size=size)
    placed = [world.move("it", cell) or world.creatures["it"].span for cell in area]
    world.set_cost(..., 1)  # results keep to the world as it was
    assert area.spans.tolist() == ends == placed and set(placed) == {size, max(size - 1, 1)}


def test_a_large_creatures_route_shows_its_body_and_where_it_squeezes():
    route = finder(GAP, size=2).route((1, 0), (1, 5))
    assert lines(route) == [". . . ##. . .", "S * b ##* E b", "b b *q*qb b b"]
    assert lines(route.world, pickle.loads(pickle.dumps(route))) == lines(route)
    corners = pixels(route)[4::32, 16::32]
    tinted = (corners != pixels(route.world)[4::32, 16::32]).any(axis=2)
    assert tinted.astype(int).tolist() == [[0] * 7, [1, 1, 1, 0, 1, 1, 1], [1] * 7]
    assert {"its body", "squeezed"} <= set(key_of(route))


def test_a_large_creatures_route_runs_through_its_middle():
    image = pixels(finder(".....\n.....", size=2).route((0, 0), (0, 3)))
    assert tuple(image[32, 80]) == palette.mode_looks(["walk"])[0].colour


def test_a_large_creatures_area_shows_all_that_it_covers():
    ogre = finder(GAP, size=2)
    assert lines(ogre.reach((0, 0), 5)) == ["S 0 5 ##. . .", "0 0 5 ##. . .", "5 5 5 . . . ."]
    assert lines(ogre.reach((1, 1), 30))[2] == "1 0 0 3q6q. ."
    assert lines(ogre.reach_many([(0, 0), (1, 1)], 0)) == ["1 1 . ##. . .", "1 2 1 ##. . .", ". 1 1 . . . ."]


def test_a_map_of_custom_modes_shows_its_costs():
    coast = gp.World({"march": [[1, 4, 0, 0]], "sail": [[0, 0, 1, 3]]}, rules=FLEET)
    assert lines(coast) == ['&&4&""3"']
    assert {"dearer march (costs up to 4)", "dearer sail (costs up to 3)"} <= set(key_of(coast))
    march, dear_march, sail, dear_sail = pixels(coast)[3, 3::32].sum(axis=1)
    assert march > dear_march + 50 and sail > dear_sail + 50


def test_where_custom_modes_overlap_the_movers_own_is_shown():
    river = gp.World({"march": [[5, 5, 5]], "sail": [[2, 2, 2]]}, rules=FLEET)
    assert lines(river) == ["5 5 5"]
    assert lines(gp.Pathfinder(river, gp.Mover(mode_speeds={"sail": 30})).route((0, 0), (0, 1))) == ["S E 2"]


def test_ground_that_every_custom_mode_admits_is_floor():
    ford = gp.World({"march": [[1, 3, 1, 0]], "sail": [[1, 1, 0, 1]]}, rules=FLEET)
    assert lines(ford) == ['. 3 &&""']
    assert {"floor", "dearer floor for march (costs up to 3)", "march", "sail"} <= set(key_of(ford))


def test_a_files_name_is_not_a_thing_to_draw():
    with pytest.raises(gp.InvalidTypeError, match="path="):
        gp.to_png(finder("..").world, "out.png")


def test_a_plan_marks_where_each_move_ends():
    assert lines(finder("......", speed=10).plan((0, 0), (0, 5))) == ["S * M * M E"]


def test_plans_moves_and_pngs_show_themselves_in_a_notebook():
    walker = finder("......", speed=10)
    for moves in (walker.plan((0, 0), (0, 5)), walker.advance([(0, 0)], (0, 5))):
        assert moves._repr_png_().startswith(b"\x89PNG") and moves == list(moves)
        assert pickle.loads(pickle.dumps(moves))._repr_png_() is None
    assert walker.plan((0, 0), (0, 0))._repr_png_() is None
    png = gp.to_png(walker.world)
    assert png._repr_png_() == png == pickle.loads(pickle.dumps(png)) and len(repr(png)) < 40


def test_a_report_shades_what_was_searched_and_marks_what_is_in_the_way():
    walker = finder("..3+...")
    report = walker.explain((0, 0), (0, 5))
    assert lines(report) == ["S ? ? X+. E ."]
    image = pixels(report)
    assert tuple(image[16, 3 * 32 + 16]) == palette.BLOCKER.colour
    assert (image[3, 3::32] != pixels(walker.world)[3, 3::32]).any(axis=1).tolist() == report.searched[0].tolist()
    assert {"searched", "in the way", "start", "end"} <= set(key_of(report))
    assert report._repr_png_().startswith(b"\x89PNG")


def test_a_report_marks_a_thin_door_and_a_creature():
    walker = finder(".....")
    walker.world.set_door((0, 0), (0, 1))
    walker.world.place("orc", (0, 2))
    report = walker.explain((0, 0), (0, 4))
    assert lines(report) == [" S X .   Xo  .   E"]
    assert tuple(pixels(report)[16, 32]) == palette.BLOCKER.colour
    walker.world.remove("orc")
    assert lines(report) == [" S X .   .   .   E"]
