import io
import os
import pickle
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

import gridpath as gp
from gridpath.render import notebook_png, palette

CELL = 32


def pixels(*things, **options):
    return np.asarray(Image.open(io.BytesIO(gp.to_png(*things, **{"labels": False, **options})))).astype(int)


def middle(image, row, col):
    return tuple(image[int((row + 0.5) * CELL), int((col + 0.5) * CELL)])


def grey_tiles(image, count):
    return np.hsplit(image @ (0.3, 0.6, 0.1), count)


def test_cells_are_where_the_array_has_them():
    image = pixels(gp.World([[1, 1, 0], [0, 1, 1]]))
    assert image.shape == (2 * CELL, 3 * CELL, 3)
    walls = [cell for cell in np.ndindex(2, 3) if middle(image, *cell) == palette.WALL.colour]
    assert walls == [(0, 2), (1, 0)]


def test_every_terrain_differs_from_every_other_without_colour():
    characters = ".9,:+^#%~w_HLn"
    tiles = grey_tiles(pixels(gp.World.from_text(characters)), len(characters))
    for (a, tile), (b, other) in combinations(zip(characters, tiles, strict=True), 2):
        assert (abs(tile - other) > 20).mean() > 0.05, (a, b)


def test_modes_differ_in_character_and_in_colour_or_shape():
    modes = [*gp.TERIOCK.modes, "descend", "link", "teleport", "forced", "fall", "sail", "tread", "tyre"]
    looks = palette.mode_looks(modes)
    assert len({look.glyph for look in looks}) == len({(look.colour, look.figure) for look in looks}) == len(modes)


@pytest.mark.parametrize("ramp", [palette.COST_RAMP, palette.COUNT_RAMP])
def test_ramps_darken_steadily(ramp):
    assert (np.diff(palette.shades(ramp, 20) ** 2.2 @ (0.2126, 0.7152, 0.0722)) < 0).all()


def test_a_route_is_coloured_by_mode():
    route = gp.Pathfinder(gp.World.from_text("...~~..\n.......", rules=gp.SQUARES)).measure([(0, c) for c in range(7)])
    walk, swim = palette.mode_looks(["walk", "swim"])
    image = pixels(route)
    assert [middle(image, 0, col) for col in (0, 1, 3, 6)] == [palette.WHITE, walk.colour, swim.colour, palette.INK]
    assert middle(image, 1, 1) == palette.FLOOR.colour


def test_a_window_does_not_join_the_parts_of_a_route_that_leaves_it():
    route = gp.Pathfinder(gp.World.from_text(".#.\n.#.\n...")).route((0, 0), (0, 2))
    image = pixels(route, window=np.s_[:2, :])
    assert middle(image, 0.7, 0) == palette.mode_looks(["walk"])[0].colour
    assert middle(image, 1, 1) == palette.WALL.colour


def test_thin_walls_doors_and_creatures():
    room = gp.World(np.ones((2, 3)))
    room.set_wall((0, 0), (0, 1))
    room.set_door((0, 1), (1, 1))
    room.set_door((0, 2), (1, 2), closed=False)
    image = pixels(room)
    between = [middle(image, 0, 0.5), middle(image, 0.55, 1), middle(image, 0.55, 2), middle(image, 0.55, 2.4)]
    assert between == [
        palette.THIN_WALL.colour,
        palette.CLOSED_DOOR.colour,
        palette.FLOOR.colour,
        palette.OPEN_DOOR.colour,
    ]
    room.place("orc", (0, 2), team="orcs")
    assert middle(pixels(room), 0, 2.3) == palette.team_look("orcs", 0).colour


@pytest.mark.parametrize("size", [2048, 64])
def test_walls_windows_and_doors_differ_without_colour(size):
    rooms = [gp.World(np.ones((1, 8))) for _ in range(4)]
    for room, flag in zip(rooms[:2], (False, True), strict=True):
        room.set_wall((0, 0), (0, 1), see_through=flag)
    for room, flag in zip(rooms[2:], (False, True), strict=True):
        room.set_door((0, 0), (0, 1), closed=flag)
    for a, b in combinations([pixels(room, size=size) @ (0.3, 0.6, 0.1) for room in rooms], 2):
        assert abs(a - b).max() > 30


def test_higher_values_are_darker_and_walls_stay_walls():
    image = pixels(gp.World([[1, 1, 1, 1, 0]]), np.array([[np.inf, 0, 5, 10, 10]]))
    none, low, half, high, wall = (middle(image, 0, col) for col in range(5))
    assert (none, wall) == (palette.FLOOR.colour, palette.WALL.colour)
    assert sum(none) > sum(low) > sum(half) > sum(high)


def test_levels_sit_side_by_side():
    image = pixels(gp.World([[[1, 1]], [[0, 0]]]))
    assert [tuple(image[-CELL // 2, x]) for x in (CELL // 2, -CELL // 2)] == [palette.FLOOR.colour, palette.WALL.colour]


@pytest.mark.parametrize(
    ("shape", "expected"), [((10, 20), (100, 200)), ((1000, 601), (200, 121)), ((1, 100_000), (1, 200))]
)
def test_size_bounds_the_picture(shape, expected):
    assert pixels(gp.World(np.ones(shape)), size=200).shape[:2] == expected


@pytest.mark.parametrize("size", [64, 300, 2048])
def test_everything_at_once_at_any_scale(size):
    tower = gp.World(np.ones((3, 40, 50)), rules=gp.SQUARES)
    tower.link((0, 1, 1), (2, 30, 30), 5)
    tower.set_wall((2, 39, 49), (2, 39, 48))
    for team in range(12):
        tower.place(f"Zoë 竜 {team}", (1, 3 * team, 5), team=team, size=2)
    finder = gp.Pathfinder(tower)
    overlays = finder.route((0, 0, 0), (2, 35, 35)), finder.reach((0, 9, 9)), finder.reach_many([(2, 9, 9)])
    assert (pixels(tower, *overlays, size=size) != pixels(tower, size=size)).any()
    assert len(pixels(tower, *overlays, size=size, labels=True)) > len(pixels(tower, size=size))


def test_path_gets_the_same_bytes(tmp_path):
    assert gp.to_png(gp.World([[1]]), path=tmp_path / "map.png") == (tmp_path / "map.png").read_bytes()
    with pytest.raises(gp.FileAccessError, match="missing"):
        gp.to_png(gp.World([[1]]), path=tmp_path / "missing" / "map.png")


@pytest.mark.parametrize("old", [b"", b"\x89PN", b"\x89PNG\r\n\x1a\n..."], ids=["empty", "cut short", "a picture"])
def test_a_picture_replaces_a_picture(tmp_path, old):
    (path := tmp_path / "map.png").write_bytes(old)
    assert gp.to_png(gp.World([[1]]), path=path) == path.read_bytes()


@pytest.mark.parametrize("name", ["keep.npz", "keep.txt", "keep.csv"])
@pytest.mark.parametrize("renamed", [False, True])
def test_a_picture_does_not_replace_a_map(tmp_path, name, renamed):
    gp.export(gp.World([[1, 0]]), path := tmp_path / name)
    path = path.rename(tmp_path / "keep.png") if renamed else path
    old = path.read_bytes()
    with pytest.raises(gp.FileAccessError, match="other than a PNG"):
        gp.to_png(gp.World([[1]]), path=path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (old, [path])


@pytest.mark.skipif(os.name != "posix", reason="needs a file size limit")
def test_a_picture_that_cannot_be_written_keeps_the_old_one(tmp_path):
    import resource

    world, path = gp.World(np.random.default_rng(0).integers(1, 9, (60, 60))), tmp_path / "map.png"
    old, limits = gp.to_png(world, path=path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(gp.FileAccessError):
            gp.to_png(world, path=path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (old, [path])


def test_worlds_and_results_show_themselves_in_a_notebook():
    finder = gp.Pathfinder(np.ones((3, 3)))
    route = finder.route((0, 0), (2, 2))
    things = finder.world, route, finder.reach((0, 0)), finder.reach_many([(0, 0)]), finder.field([(0, 0)])
    pictures = {thing._repr_png_() for thing in things}
    assert len(pictures) == len(things)
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)
    assert pickle.loads(pickle.dumps(route))._repr_png_() is None


def test_without_pillow(monkeypatch):
    for module in ("PIL", "PIL.Image", "PIL.ImageDraw", "PIL.ImageFont"):
        monkeypatch.setitem(sys.modules, module, None)
    assert notebook_png(gp.World([[1]])) is None
    with pytest.raises(gp.MissingExtraError, match=r"\.\[images\]"):
        gp.to_png(gp.World([[1]]))
