"""Where a Tiled map's shapes land. Cells are 16 pixels wide."""

import itertools
import math
import random

import numpy as np
import pytest
from file_samples import box, drawn, object_layer, tile_layer, tiled_json, write

import gridpath as gp

ACROSS, DOWN, DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
ISOMETRIC = {"orientation": "isometric", "tilewidth": 32}


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def field_of(*layers, side=3, tileset=None, **rest):
    """Layers over a square of floor. The global id 2 is the first tile of `tileset`."""
    tilesets = [{"firstgid": 1}, {"firstgid": 2, **(tileset or {})}]
    return tiled_json([tile_layer([1] * side**2), *layers], width=side, height=side, tilesets=tilesets, **rest)


def shaped(*shapes, width=16, height=16, **rest):
    return {"tilewidth": width, "tileheight": height, "tiles": [{"id": 0, "objectgroup": {"objects": shapes}}], **rest}


def tile_at(row, col, flips=0, **rest):
    return tile_layer([2 | flips if cell == (row, col) else 0 for cell in np.ndindex(3, 3)], "things", **rest)


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        (box(16, 0, 16, 32), ".#./.#./..."),
        (box(8, 8, 16, 16), "##./##./..."),
        (box(8, 24, 32, 0), ".../###/..."),
        (box(-99, 40, 999, 999), ".../.../###"),
        (box(16, 0, 32, 16, rotation=90), "#../#../..."),
        (box(8, 8, 32, 32, ellipse=True), ".#./###/.#."),
        (box(0, 16, 48, 16, capsule=True), ".../###/..."),
        (box(6, 6, 36, 36, capsule=True), ".#./###/.#."),
        ({"x": 8, "y": 8, "polygon": points((0, 0), (32, 0), (0, 32))}, "###/##./#.."),
        ({"polygon": points((0, 0), (16, 0), (16, 32), (32, 32), (32, 0), (48, 0), (48, 48), (0, 48))}, "#.#/#.#/###"),
        (box(0, 0, 48, 48, text={"text": "Keep out"}), ".../.../..."),
        (box(24, 24, 0, 0), ".../.../..."),
        (box(16, 32, 32, 16, gid=2), ".../.##/..."),
        (box(16, 16, 32, 16, gid=2, rotation=90), ".../.#./.#."),
        ({"x": 0, "y": 48, "gid": 2 | ACROSS}, ".../.../#.."),
    ],
)
def test_a_shape_covers_the_centres_in_it_or_on_its_edge(load, shape, rows):
    assert drawn(load(field_of(object_layer(shape)))) == rows


def test_a_shape_of_whole_cells_needs_no_thin_walls(load):
    assert not load(field_of(object_layer(box(16, 16, 16, 16)))).walls
    assert not load(field_of(tile_at(1, 1), tileset=shaped(box(0, 0, 16, 16)))).walls


@pytest.mark.parametrize("corners", ["strict", "loose", "ignore"])
@pytest.mark.parametrize(
    "shapes",
    [
        [box(15, 0, 2, 48)],
        [box(15, 0, 2, 24), box(15, 24, 2, 24)],
        [box(-8, -8, 99, 1, rotation=45)],
        [box(12, -40, 6, 128, ellipse=True)],
        [{"polyline": points((24, 0), (24, 24), (48, 48))}],
    ],
)
def test_nothing_leaks_through_a_narrow_shape(load, shapes, corners):
    world = load(field_of(object_layer(*shapes)), rules=gp.PLAIN.variant(corners=corners))
    assert gp.Pathfinder(world).route((2, 0), (0, 2)) is None


def test_a_post_between_four_cells_stops_both_diagonals(load):
    assert set(load(field_of(object_layer(box(14, 14, 4, 4)))).walls) == {((0, 0), (1, 1)), ((0, 1), (1, 0))}


def side_of(a, b, point):
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])


def crosses(outline, a, b):
    """Return how many edges of an outline lie across the line from a to b."""
    edges = zip(outline, outline[1:] + outline[:1], strict=True)
    return sum(side_of(a, b, c) != side_of(a, b, d) and side_of(c, d, a) != side_of(c, d, b) for c, d in edges)


def random_shape(rng):
    """Return an object and its outline."""
    width, height, turn = rng.uniform(1, 70), rng.uniform(1, 30), rng.uniform(-360, 360)
    shape = box(rng.uniform(0, 96), rng.uniform(0, 96), width, height, rotation=turn)
    outline = [(0, 0), (width, 0), (width, height), (0, height)]
    if (kind := rng.randrange(3)) == 1:
        outline = [(rng.uniform(-40, 40), rng.uniform(-40, 40)) for _ in range(6)]
        shape["polygon"] = points(*outline)
    elif kind == 2:
        angles = np.linspace(0, 2 * np.pi, 200, endpoint=False).tolist()
        outline = [(width / 2 * (1 + math.cos(angle)), height / 2 * (1 + math.sin(angle))) for angle in angles]
        shape["ellipse"] = True
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    return shape, [(shape["x"] + x * cos - y * sin, shape["y"] + x * sin + y * cos) for x, y in outline]


@pytest.mark.parametrize("seed", range(20))
def test_random_shapes_agree_with_plain_geometry(load, seed):
    rng = random.Random(seed)
    shapes, outlines = zip(*(random_shape(rng) for _ in range(3)), strict=True)
    world = load(field_of(object_layer(*shapes), side=6))
    centres = {(row, col): (16 * col + 8, 16 * row + 8) for row, col in np.ndindex(6, 6)}
    free = [cell for cell in centres if not any(crosses(each, centres[cell], (-999, -777)) % 2 for each in outlines)]
    assert list(map(tuple, np.argwhere(world.layers["walk"]).tolist())) == free
    for a, b in itertools.combinations(free, 2):
        if math.dist(a, b) < 2:
            # A step that passes within a tenth of a pixel of a corner may go either way.
            beside = [np.add([centres[a], centres[b]], shift).tolist() for shift in ((0.05, 0.15), (-0.05, -0.15))]
            assert ((a, b) in world.walls) in [any(crosses(each, *step) for each in outlines) for step in beside]


@pytest.mark.parametrize(
    ("flips", "neighbour"),
    [(0, (0, 1)), (DOWN, (2, 1)), (ACROSS, (0, 1)), (DIAGONALLY, (1, 0)), (DIAGONALLY | ACROSS, (1, 2))],
)
def test_a_fence_turns_with_its_tile(load, flips, neighbour):
    world = load(field_of(tile_at(1, 1, flips), tileset=shaped(box(2, 0, 12, 1))))
    assert set(world.walls) == {tuple(sorted([(1, 1), neighbour]))}


@pytest.mark.parametrize(
    ("layer", "tileset", "rows"),
    [
        (tile_at(2, 0), shaped(box(16, 0, 16, 16), width=32, height=48), ".#./.../..."),
        (tile_at(0, 2), shaped(box(0, 0, 32, 48), width=32, height=48), "..#/.../..."),
        (tile_at(2, 0, DIAGONALLY), shaped(box(0, 32, 16, 16), width=32, height=48), ".../..#/..."),
        (tile_at(1, 1), shaped(box(0, 0, 16, 16), tileoffset={"x": 16, "y": -16}), "..#/.../..."),
        (tile_at(1, 1), shaped(box(0, 0, 48, 48), width=48, height=48, tilerendersize="grid"), ".../.#./..."),
        (tile_at(1, 1, offsetx=6), shaped(box(16, 0, 4, 16), width=32), ".../..#/..."),
        (object_layer(box(0, 48, 48, 48, gid=2), name="trees"), shaped(box(0, 0, 5, 5)), "#../.../..."),
        (object_layer(box(0, 48, 48, 48, gid=2 | ACROSS)), shaped(box(0, 0, 5, 5)), "..#/.../..."),
        (object_layer(box(0, 48, 16, 48, gid=2)), {"fillmode": "preserve-aspect-fit"}, ".../#../..."),
        (object_layer(box(16, 16, 16, 16, gid=2)), {"objectalignment": "topleft"}, ".../.#./..."),
        (object_layer(box(16, 16, 32, 32, gid=2)), {"objectalignment": "center"}, "##./##./..."),
        (object_layer({"y": 48, "gid": 2}), {"tiles": [{"id": 0, "imagewidth": 32, "imageheight": 16}]}, ".../.../##."),
    ],
)
def test_a_tile_lands_where_tiled_draws_it(load, layer, tileset, rows):
    assert drawn(load(field_of(layer, tileset=tileset))) == rows


@pytest.mark.parametrize(
    ("layer", "rows"),
    [
        (tile_at(1, 1, offsetx=16, offsety=-16), "..#/.../..."),
        (tile_at(1, 1, offsetx=-9, offsety=8), ".../#../..."),
        (tile_at(1, 1, offsetx=160), ".../.../..."),
        ({"type": "group", "offsety": 16, "layers": [tile_at(0, 0, offsety=16)]}, ".../.../#.."),
        ({"type": "group", "offsetx": 16, "layers": [object_layer(box(0, 0, 16, 16), offsetx=16)]}, "..#/.../..."),
    ],
)
def test_offsets_move_layers(load, layer, rows):
    assert drawn(load(field_of(layer | {"class": "wall"}))) == rows


ON_A_DIAMOND = shaped(box(0, 0, 16, 16), width=32, height=64, grid=box(0, 0, 32, 16, orientation="isometric"))


@pytest.mark.parametrize(
    ("layer", "tileset", "rows"),
    [
        (object_layer(box(16, 0, 32, 16)), None, ".##/.../..."),
        (object_layer(box(0, 0, 16, 16), offsetx=16, offsety=8), None, ".#./.../..."),
        (object_layer(box(32, 32, 16, 16, rotation=180)), None, ".../.#./..."),
        (object_layer(box(32, 48, 16, 12, gid=2)), None, ".../.../.#."),
        (tile_at(0, 0, offsety=16) | {"name": "walls"}, None, ".../.#./..."),
        (tile_at(1, 2), shaped(box(12, 52, 8, 8), width=32, height=64), ".../..#/..."),
        (tile_at(1, 2), ON_A_DIAMOND, ".../..#/..."),
    ],
)
def test_isometric_maps(load, layer, tileset, rows):
    assert drawn(load(field_of(layer, tileset=tileset, **ISOMETRIC))) == rows


def test_objects_lean_with_an_oblique_map(load):
    assert drawn(load(field_of(object_layer(box(16, 32, 16, 16)), orientation="oblique", skewx=16))) == ".../.../.#."


def test_shapes_keep_their_place_on_an_infinite_map(load):
    def infinite(name, *shapes):
        layer = {"type": "tilelayer", "name": name, "chunks": [box(-4, 0, 4, 1, data=[0, 1, 1, 1])]}
        return tiled_json([layer, object_layer(*shapes)], infinite=True)

    world = load(infinite("ground", box(-16, 0, 16, 16), box(-33, -99, 2, 999)))
    assert (drawn(world), set(world.walls)) == ("..##", {((0, 0), (0, 1))})
    assert drawn(load(infinite("walls", box(32, 0, 16, 16)))) == "###..#"


def xml_field(objects, tileset='<tileset firstgid="1"/>'):
    layer = f'<group><objectgroup name="Collisions">{objects}</objectgroup></group>'
    return f'<map width="3" height="3" tilewidth="16" tileheight="16">{tileset}{layer}</map>'


@pytest.mark.parametrize(
    ("objects", "rows"),
    [
        ('<object x="8" y="8" width="32" height="32"><ellipse/></object>', ".#./###/.#."),
        ('<object x="8" y="8"><polygon points="0,0 32,0 0,32"/></object>', "###/##./#.."),
        ('<object x="8" y="8"><polyline points="0,0 32,0 0,32"/></object>', ".../.../..."),
        ('<object x="8" y="8"><point/></object><object width="48" height="48"><text>a</text></object>', ".../.../..."),
        ('<object gid="1" x="0" y="48"/>', ".../.#./..."),
    ],
)
def test_shapes_in_xml(load, objects, rows):
    tile = '<image width="32" height="48"/><objectgroup><object x="16" width="16" height="16"/></objectgroup>'
    tileset = f'<tileset firstgid="1"><tileoffset x="0" y="16"/><tile id="0">{tile}</tile></tileset>'
    assert drawn(load(xml_field(objects, tileset))) == rows


def test_templates_in_either_syntax(load, tmp_path):
    write(tmp_path, "rocks.tsj", shaped(box(0, 0, 16, 16), width=32) | {"name": "rocks"})
    rock = '<template><tileset firstgid="7" source="../rocks.tsj"/><object gid="7" width="32" height="16"/></template>'
    write(tmp_path, "parts/rock.tx", rock)
    write(tmp_path, "parts/slab.tj", {"type": "template", "object": box(0, 0, 16, 16, properties={"collides": True})})
    objects = """
        <object template="parts/rock.tx" x="0" y="48"/>
        <object template="parts/slab.tj" x="16" y="0" width="32"/>
        <object template="parts/slab.tj"><properties><property name="collides" value="false"/></properties></object>"""
    assert drawn(load(xml_field(objects))) == ".##/.../#.."
    assert drawn(load(xml_field(objects, '<tileset firstgid="3" source="rocks.tsj"/>'), {3: "."})) == ".##/.../..."
    with pytest.raises(gp.FileAccessError, match=r"object '4': .*gone\.tx"):
        load(xml_field('<object id="4" template="gone.tx"/>'))


def test_thousands_of_shapes(load):
    cells = [(row, col) for row in range(0, 120, 2) for col in range(0, 120, 2)]
    layer = object_layer(*(box(16 * col, 16 * row, 16, 16, ellipse=bool(col % 4)) for row, col in cells))
    assert list(map(tuple, np.argwhere(load(field_of(layer, side=120)).layers["walk"] == 0).tolist())) == cells


@pytest.mark.parametrize(
    ("document", "error", "message"),
    [
        (field_of(object_layer(box("a", 0, 1, 1, id=7))), gp.FileFormatError, "layer 'Collisions': object 7: 'x' must"),
        (xml_field('<object><polygon points="0,0 1"/></object>'), gp.FileFormatError, "'y' must be a finite number"),
        (field_of(object_layer(box(0, 0, 1, 1)), tilewidth=0), gp.FileFormatError, "need a 'tilewidth'"),
        (field_of(object_layer(box(0, 0, 1e300, 1))), gp.LimitError, "past the limit"),
    ],
)
def test_a_broken_shape_says_where(load, document, error, message):
    with pytest.raises(error, match=message):
        load(document)
