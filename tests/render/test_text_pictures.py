import io
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from rich.console import Console

import gridpath as gp

ESCAPE = re.compile(r"\x1b\[[0-9;]*m")


def world(sketch, rules=gp.SQUARES, legend=None):
    return gp.World.from_text(sketch.replace("/", "\n").replace("|", "\n---\n"), legend, rules=rules)


def bare(*things, **options):
    return gp.draw(*things, labels=False, **{"width": 80, **options}).split("\n")


def shown(*things, file=None, **options):
    file = file or io.StringIO()
    console = Console(file=file, force_terminal=True, color_system="truecolor", width=80, no_color=False)
    gp.show(*things, console=console, **options)
    file.seek(0)
    return file.read()


def test_each_terrain_of_the_legend_draws_as_its_own_character():
    characters = "".join(gp.LEGEND).replace("1", "")
    assert bare(world(characters))[0][::2] == characters


def test_a_games_own_modes_and_tags_are_in_the_key():
    rules = gp.PLAIN.variant(modes={"sail": gp.Mode(0)}, speed_factors={"forest": 0.5})
    legend = {"s": gp.Terrain({"sail": 1}), "f": gp.Terrain({"walk": 1}, tags={"forest"})}
    *_, row, key = gp.draw(world("sf", rules, legend), width=80).split("\n")
    assert (row, key) == ('0 ""&&', '" sail  . floor  & forest')


def test_other_costs_are_graded_on_a_logarithmic_scale():
    text = gp.draw(gp.World([[0.5, 8, 128, 0, np.inf]]), width=80)
    assert "0 . 5 9 ####" in text
    assert "costs from 0.5 to 128" in text


def test_a_route_shows_its_ends_and_modes_over_the_terrain():
    route = gp.Pathfinder(world("..~_^.."), gp.Mover(mode_speeds={"swim": 60, "fly": 20})).route((0, 0), (0, 6))
    assert bare(route) == ["S * s~f_*^* E"]
    assert "* walk  s swim  f fly  S start  E end" in gp.draw(route, width=80)


def test_levels_sit_side_by_side_and_a_route_shows_where_it_leaves_one():
    route = gp.Pathfinder(world("..L|..L")).route((0, 0, 0), (1, 0, 0))
    assert gp.draw(route, width=80).split("\n")[:3] == ["  level 0  level 1", "  0 1 2    0 1 2", "0 S * <L   E * cL"]


def test_levels_wrap():
    assert bare(world("........|########"), width=20) == ["", ". . . . . . . .", "", "#" * 16]


def test_thin_walls_and_doors_lie_between_their_cells():
    room = world("..../..../....")
    room.set_wall((0, 0), (0, 1))
    room.set_wall((0, 0), (1, 1))  # touches the first, so it adds nothing to see
    room.set_wall((1, 0), (2, 0))
    room.set_wall((1, 2), (2, 3))
    room.set_door((0, 2), (0, 3))
    room.set_door((0, 3), (1, 3), closed=False)
    assert bare(room) == [
        " . | .   . + .",
        "   |        '''",
        " .   .   .   .",
        "----       x",
        " .   .   .   .",
    ]


def test_a_window_has_its_own_character_and_a_wall_hides_the_door_under_it():
    room = world(".../...")
    room.set_walls([((0, 0), (0, 1)), ((0, 2), (1, 2))], see_through=True)
    room.set_door((1, 0), (1, 1))
    room.set_wall((1, 0), (1, 1))
    assert bare(room) == [" . o .   .", "   |    ooo", " . | .   ."]
    assert gp.draw(room, width=80).endswith(". floor  o window  |- thin wall")


def test_walls_and_doors_between_levels_mark_the_lower_cell():
    tower = world("....|....")
    tower.set_wall((1, 0, 0), (0, 0, 0))
    tower.set_wall((0, 0, 1), (1, 0, 1), see_through=True)
    tower.set_door((0, 0, 2), (1, 0, 2))
    tower.set_door((0, 0, 3), (1, 0, 3), closed=False)
    assert bare(tower)[0].split() == list("TWDU....")
    assert "D closed door above" in gp.draw(tower, width=80)


def test_creatures_cover_their_bodies_and_links_mark_their_ends():
    room = world("..../....")
    room.place("ogre", (0, 0), team="giants", size=2)
    room.link((0, 3), (1, 3), 0)
    assert bare(room) == ["@o@o. O", "@o@o. O"]
    assert bare(room, window=np.s_[1:, 1:3]) == ["@o."]
    assert "@ giants: ogre" in gp.draw(room)


def test_areas_fields_and_counts_are_digits():
    finder = gp.Pathfinder(world("...,..#."), gp.Mover(10))
    assert bare(finder.reach((0, 0), 20)) == ["S 1 2 4,. . ##."]
    assert "0-4 cost (digit x 5)" in gp.draw(finder.reach((0, 0), 20))
    assert bare(finder.reach((0, 0), moves=2)) == ["S 1 1 2,. . ##."]
    assert bare(finder.field([(0, 0)])) == ["0 1 2 3,5 6 ##."]
    assert bare(finder.reach_many([(0, 0), (0, 2)])) == ["2 2 2 1,. . ##."]


@pytest.mark.parametrize(
    ("values", "row", "key"),
    [
        ([0, 1, 9], ". 1 9", "1-9 count"),
        ([0, 1, 10], ". 0 5", "0-5 count (digit x 2)"),
        ([True, False, True], "1 . 1", "1 marked"),
        ([0.1, 0.3, np.inf], "2 6 .", "2-6 value (digit x 0.05)"),
        ([-40.0, np.nan, 5.0], "0 . 9", "0-9 value (digit x 5 - 40)"),
        ([1000.0, 1002.0, 1005.0], "0 2 5", "0-5 value (digit + 1000)"),
        ([0.0, 0.0, 0.0], "0 0 0", "0 value"),
    ],
)
def test_the_key_explains_an_arrays_digits(values, row, key):
    assert gp.draw(world("..."), np.array([values]), width=80).split("\n")[1:] == [f"0 {row}", ". floor", key]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[-1.7e308, 1.7e308], [0, 1.7e308], [0, 1e-200], [-3.5, -3.25]])
def test_extreme_values_keep_their_order(values):
    low, high = bare(world(".."), np.array([values]))[0].split()
    assert low < high


def test_lists_batches_and_missing_routes():
    finder = gp.Pathfinder(world("....#./....#."))
    assert bare(finder.routes([(0, 0), (0, 5)], (0, 3))) == ["S * * E ##.", ". . . . ##."]
    assert bare(finder.world, None, [finder.route((1, 0), (1, 1)), None]) == [". . . . ##.", "S E . . ##."]


def test_an_unpickled_route_needs_its_world():
    finder = gp.Pathfinder(world("..."))
    route = pickle.loads(pickle.dumps(finder.route((0, 0), (0, 2))))
    assert bare(finder.world, route) == ["S * E"]
    with pytest.raises(gp.GridpathError, match="World first"):
        gp.draw(route)
    with pytest.raises(gp.GridpathError, match="does not lie"):
        gp.draw(world(".."), route)


def test_a_large_map_is_cut_down_to_a_short_route():
    text = gp.draw(gp.Pathfinder(np.ones((600, 600))).route((300, 400), (300, 403)), width=80)
    assert re.search(r"^300 [. ]+S \* \* E ", text, re.MULTILINE)
    assert "(rows 290-309, columns 384-419 of 600 x 600)" in text


def test_a_large_map_is_shrunk_round_a_long_route():
    costs = np.ones((600, 600))
    costs[300:] = 0
    lines = bare(gp.World(costs), width=60)
    assert lines == ["." * 60] * 15 + ["#" * 60] * 15
    assert bare(gp.Pathfinder(costs).route((0, 0), (0, 599)), width=60)[0] == "S" + "*" * 58 + "E"


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 1), (333, 777), (3, 50, 50), (500, 4, 4)])
@pytest.mark.parametrize("width", [40, 80, 200])
def test_the_map_fits_the_room_it_is_given(shape, width):
    ground = gp.World(np.ones(shape))
    lines = bare(ground, np.random.default_rng(0).random(shape), width=width, height=40)
    assert len(lines) <= 40
    assert 0 < max(map(len, lines)) <= width


def test_a_window_keeps_the_maps_own_numbers():
    text = gp.draw(world("..../..#./...~"), window=np.s_[1:, -2:], width=80)
    assert text.split("\n")[:3] == ["  2 3", "1 ##.", "2 . ~~"]
    assert "(rows 1-2, columns 2-3 of 3 x 4)" in text


def test_show_is_draw_in_colour(capsys):
    room = world(".~#/^..")
    coloured = shown(room)
    assert "48;2;" in coloured
    assert [line.rstrip() for line in ESCAPE.sub("", coloured).splitlines()] == gp.draw(room, width=80).split("\n")
    gp.show(room, width=80, console=Console(color_system=None))
    assert capsys.readouterr().out == gp.draw(room, width=80) + "\n"


def test_half_blocks_are_used_only_where_the_terminal_can_print_them():
    plain = gp.World(np.ones((301, 301)))
    assert "▀" in shown(plain)
    assert "....." in shown(plain, file=io.TextIOWrapper(io.BytesIO(), "ascii"))


def test_names_stay_text():
    room = world("..")
    room.place("\x1b[2J\x9b\n", (0, 0), team="[bold]:smile:")
    room.place("x" * 10_000, (0, 1), team=7)
    text = ESCAPE.sub("", shown(room))
    assert r"@ [bold]:smile:: \x1b[2J\x9b\n" in text
    assert "@ 7: " + "x" * 21 + "...\n" in text
    assert all(line.isprintable() for line in text.split("\n"))


@pytest.mark.parametrize(
    ("overlay", "options", "message"),
    [
        (np.ones((3, 2)), {}, r"shape \(3, 2\) on a map of shape \(2, 3\)"),
        (np.full((2, 3), "a"), {}, "numbers or booleans"),
        (7, {}, "Cannot draw an? int"),
        (gp.World([[1]]), {}, r"shape \(1, 1\)"),
        (None, {"window": (0, 1)}, "slices"),
        (None, {"window": np.s_[::2, :]}, "slices"),
        (None, {"window": np.s_[:, :, :]}, "slices"),
        (None, {"window": np.s_[5:, :]}, "no cell"),
        (None, {"width": 0}, "width"),
        (None, {"height": float("nan")}, "height"),
    ],
)
def test_bad_arguments(overlay, options, message):
    with pytest.raises(gp.GridpathError, match=message):
        gp.draw(world(".../..."), overlay, **options)


def test_drawing_a_map_loads_no_heavy_library():
    code = (
        "import sys, gridpath as gp; gp.draw(gp.World([[1]])); print({'numba', 'PIL', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
