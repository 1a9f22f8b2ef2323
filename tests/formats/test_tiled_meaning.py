"""Which of a Tiled map's names and properties make walls, and how its layers stack."""

import pytest
from file_samples import TILES, box, drawn, object_layer, properties, tile_layer, tiled_json, walk, write

import gridpath as gp

GROUND = tile_layer([1, 1, 1])
FIRST, MIDDLE, LAST = (box(x, 0, 16, 16) for x in (0, 16, 32))
SHAPED = {"objectgroup": {"objects": [FIRST]}}
WALL_NAMES = ["Collision", "colliders", "ge_collide", "WALLS", "obstacle", "Blocked", "solids", "collisiongroup"]
OTHER_NAMES = ["wallpaper", "noCollision", "non-colliding", "ge_collide_up-left", "collideNorth", "collidetop", "rocks"]


def with_tile(tile, **layer):
    """A map whose middle tile is described by `tile`."""
    return tiled_json([GROUND, tile_layer([0, 2, 0], **{"name": "things", **layer})], [{"id": 1, **tile}])


PLACES = {
    "tile layer": lambda name: with_tile({}, name=name),
    "layer class": lambda name: with_tile({}, **{"class": name}),
    "layer property": lambda name: with_tile({}, properties={name: True}),
    "tile class": lambda name: with_tile({"type": name}),
    "tile property": lambda name: with_tile({"properties": {name: True}}),
    "group": lambda name: tiled_json([GROUND, {"type": "group", "name": name, "layers": [tile_layer([0, 1, 0])]}]),
    "object layer": lambda name: tiled_json([GROUND, object_layer(MIDDLE, name=name, visible=False)]),
    "object": lambda name: tiled_json([GROUND, object_layer(MIDDLE | {"name": name}, name="things")]),
    "object class": lambda name: tiled_json([GROUND, object_layer(MIDDLE | {"class": name}, name="things")]),
    "object property": lambda name: tiled_json([GROUND, object_layer(MIDDLE | {"properties": {name: 1}}, name="a")]),
    "tileset class": lambda name: with_tile({}) | {"tilesets": [{"firstgid": 1}, {"firstgid": 2, "class": name}]},
    "tileset property": lambda name: (
        with_tile({}) | {"tilesets": [{"firstgid": 1}, {"firstgid": 2, "properties": {name: True}}]}
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_name_that_means_collision_makes_walls(load, place):
    assert {drawn(load(PLACES[place](name))) for name in WALL_NAMES} == {".#."}
    assert {drawn(load(PLACES[place](name))) for name in OTHER_NAMES} == {"..."}


@pytest.mark.parametrize("place", [place for place in PLACES if "property" not in place])
def test_a_legend_names_anything_in_any_letter_case(load, place):
    assert drawn(load(PLACES[place]("Hedges"), {"hedges": "#"})) == ".#."
    assert walk(load(PLACES[place]("walls"), {"WALLS": 4})) == [[1, 4, 1]]


@pytest.mark.parametrize(
    ("tile", "layer", "row"),
    [
        ({"properties": {"Walkable": False}}, {}, ".#."),
        ({"properties": {"passable": "false"}}, {}, ".#."),
        ({"properties": {"walkable": True}}, {}, "..."),
        ({"properties": {"collision_sound": "thud"}}, {}, "..."),
        (SHAPED, {}, ".#."),
        (SHAPED, {"properties": {"cost": 2}}, ".#."),
        (SHAPED, {"properties": {"collides": False}}, "..."),
        (SHAPED | {"properties": {"collides": False}}, {}, "..."),
        (SHAPED | {"properties": {"walkable": True}}, {}, "..."),
        (SHAPED | {"properties": {"door": True}}, {"name": "walls"}, "..."),
        ({"objectgroup": {"objects": [FIRST | {"properties": {"collides": False}}]}}, {}, "..."),
        ({"objectgroup": {"objects": [FIRST | {"name": "hitbox"}, box(0, 0, 1, 1, name="solid")]}}, {}, "..."),
        ({"properties": {"collides": False}}, {"name": "collision"}, ".#."),
        ({"properties": {"collides": False}}, {"properties": {"collides": True}}, "..."),
        ({"properties": {"collides": False}, "type": "wall"}, {}, "..."),
        ({"properties": {"cost": 2}}, {"name": "walls"}, "..."),
        ({}, {"name": "walls", "properties": {"collides": False}}, "..."),
    ],
)
def test_what_wins_when_a_tile_says_several_things(load, tile, layer, row):
    assert drawn(load(with_tile(tile, **layer))) == row


@pytest.mark.parametrize("legend", [None, {"obstacles": "#"}])
def test_a_spawn_point_among_walls_is_no_wall(load, legend):
    layer = object_layer(FIRST | {"name": "player"}, MIDDLE | {"name": "rock", "type": "wall"}, LAST, name="Obstacles")
    assert drawn(load(tiled_json([GROUND, layer]), legend)) == ".##"


def test_objects_of_any_name_are_walls_if_none_is_named_so(load):
    layer = object_layer(FIRST | {"name": "rock"}, MIDDLE | {"properties": {"collides": False}}, LAST | {"point": True})
    assert drawn(load(tiled_json([GROUND, layer]))) == "#.."


def test_objects_make_terrain_and_keep_their_own_data(load):
    things = [FIRST | {"properties": {"cost": 3}}, box(0, 0, 32, 16, properties={"danger": 5, "door": "cellar"})]
    world = load(tiled_json([GROUND, object_layer(*things, name="zones")]))
    assert (walk(world), world.danger.tolist(), list(world.tags)) == ([[3, 1, 1]], [[5, 5, 0]], [])


@pytest.mark.parametrize(
    ("layers", "legend", "row"),
    [
        ([tile_layer([0, 1, 0], "collisions")], None, ".#."),
        ([tile_layer([0, 1, 0], "hedges")], {"hedges": 0}, ".#."),
        ([tile_layer([0, 1, 0], "walls")], {0: "#"}, "###"),
        ([{"type": "imagelayer"}, object_layer(MIDDLE)], None, ".#."),
        ([tile_layer([1, 0, 0]), tile_layer([0, 1, 0], "walls")], None, ".##"),
    ],
)
def test_no_tile_is_floor_where_tiles_only_mark_walls(load, layers, legend, row):
    assert drawn(load(tiled_json(layers), legend)) == row


@pytest.mark.parametrize(
    "said", [{"collides": False}, {"solid": False}, {"walkable": True}, {"danger": 5}, {"difficult": 1}, {"fly": False}]
)
def test_an_overlay_keeps_the_ground_beneath(load, said):
    layers = [tile_layer([1, 2, 3]), tile_layer([4, 4, 4], "vines")]
    assert walk(load(tiled_json(layers, [*TILES, {"id": 3, "properties": said}]))) == [[1, 0, 2.5]]


def test_overlays_add_up_until_new_ground_covers_them(load):
    gas = tile_layer([1, 1, 1], properties=properties(danger=5, opaque=True))
    weeds = tile_layer([0, 1, 1], properties=properties(danger=2, difficult=True))
    world = load(tiled_json([gas, weeds, tile_layer([0, 0, 3])], TILES))
    assert (walk(world), world.danger.tolist()) == ([[1, 1, 2.5]], [[5, 5, 0]])
    assert (world.tags["opaque"].tolist(), world.tags["difficult"].tolist()) == ([[1, 1, 0]], [[0, 1, 0]])


def test_an_object_of_danger_makes_no_floor(load):
    fire = object_layer(box(0, 0, 48, 16, properties={"danger": 1}), name="fire")
    assert drawn(load(tiled_json([fire, tile_layer([1, 0, 1])]))) == ".#."


@pytest.mark.parametrize("river", [MIDDLE, box(14, 0, 4, 16)], ids=["wide", "narrow"])
@pytest.mark.parametrize(("said", "legend"), [({"cost": 1}, None), ({"walk": True}, None), ({}, {"bridge": "."})])
def test_a_bridge_crosses_a_shape(load, river, said, legend):
    layers = [GROUND, object_layer(river), tile_layer([int(river != MIDDLE), 1, 0], "bridge", properties=said)]
    world = load(tiled_json(layers), legend)
    assert (drawn(world), set(world.walls)) == ("...", set())


def test_a_numbered_object_is_not_the_tile_of_that_number(load):
    waypoints = object_layer(FIRST | {"name": "0"}, MIDDLE | {"name": "2"}, name="patrol")
    assert drawn(load(tiled_json([GROUND, waypoints]), {0: "#", 2: "#"})) == "..."


def test_a_legend_that_matches_nothing_lists_what_is_there(load):
    document = tiled_json([GROUND, object_layer(MIDDLE | {"name": "oak"}, name="Hedges")], TILES)
    with pytest.raises(gp.FileFormatError, match=r"'bushes', '99'.*'ground', 'Hedges'.*'mud'.*'oak'.*'set'"):
        load(document, {"bushes": "#", 99: "#"})
    for key in ("MUD", "Set:8", 9):  # in the tileset, though not on the map
        assert drawn(load(document, {"bushes": "#", key: "#"})) == "..."


@pytest.mark.parametrize(("folders", "row"), [(["."], ".#."), (["maps"], ".#."), (["elsewhere"], "...")])
def test_a_class_takes_its_defaults_from_the_project(tmp_path, folders, row):
    rock = {"name": "Rock", "type": "class", "members": properties(collides=True)}
    write(tmp_path, "game.tiled-project", {"folders": folders, "propertyTypes": [rock]})
    tiles = [{"id": 1, "type": "Rock"}, {"id": 2, "type": "Rock", "properties": {"collides": False}}]
    assert drawn(gp.load(write(tmp_path, "maps/a.tmj", tiled_json([tile_layer([1, 2, 3])], tiles)))) == row
