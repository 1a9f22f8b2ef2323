import tracemalloc

import numpy as np
import pytest
from file_samples import (
    TILES,
    TILES_XML,
    contents,
    packed,
    properties,
    tile_layer,
    tiled_json,
    tiled_xml,
    walk,
    write,
)

import gridpath as gp

IDS = [1, 2, 3 | 0xF0000000, 3, 0, 1 | 0x80000000]
COSTS = [[1, 0, 2.5], [2.5, 0, 1]]
CSV = f'<data encoding="csv">\n{",".join(map(str, IDS[:3]))},\n{",".join(map(str, IDS[3:]))}\n</data>'
ELEMENTS = "<data>\n" + "".join(f' <tile gid="{gid}"/>\n' if gid else " <tile/>\n" for gid in IDS) + "</data>"


@pytest.mark.parametrize(
    "data", [CSV, ELEMENTS, ELEMENTS.replace('"', "'"), ELEMENTS.replace("<tile/>", "<tile></tile>")]
)
def test_plain_xml_encodings(load, data):
    assert walk(load(tiled_xml(data))) == COSTS


@pytest.mark.parametrize("compression", ["", "gzip", "zlib", "zstd"])
def test_base64_encodings(load, compression):
    text = packed(IDS, compression)
    assert walk(load(tiled_xml(f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'))) == COSTS
    assert walk(load(tiled_json([tile_layer(text, encoding="base64", compression=compression)], TILES, 3, 2))) == COSTS


def test_xml_as_other_editors_save_it(load):
    text = tiled_xml(ELEMENTS, 'xmlns="http://mapeditor.org"').replace("?>", '?><!DOCTYPE map SYSTEM "map.dtd">')
    assert walk(load(text)) == COSTS
    assert walk(load(text.replace("UTF-8", "UTF-16").encode("utf-16"))) == COSTS


OLD_TILESET = {"tiles": {"2": {"type": "mud"}}, "tileproperties": {"1": {"collides": "true"}, "2": {"cost": "2.5"}}}


@pytest.mark.parametrize(
    ("name", "tileset"),
    [("sets/a.tsx", f"<tileset>{TILES_XML}</tileset>"), ("sets/a.tsj", {"tiles": TILES}), ("a.JSON", OLD_TILESET)],
)
def test_either_syntax_may_use_either_kind_of_tileset(load, tmp_path, name, tileset):
    write(tmp_path, name, tileset)
    assert walk(load(tiled_xml(CSV, tileset=f'<tileset firstgid="1" source="{name}"/>'))) == COSTS
    assert walk(load(tiled_json([tile_layer(IDS)], (), 3, 2, tilesets=[{"firstgid": 1, "source": name}]))) == COSTS


def test_a_tile_belongs_to_the_last_tileset_that_starts_at_or_before_it(load):
    tilesets = [{"firstgid": 1, "tiles": TILES}, {"firstgid": 10, "name": "b", "tilecount": 2, "tiles": TILES}]
    # Id 12 is past the count, as tiles are in a collection of images from which some were removed.
    document = tiled_json([tile_layer([10, 11, 12])], tilesets=tilesets)
    assert walk(load(document)) == [[1, 0, 2.5]]
    assert walk(load(document, {"b:0": 7, "b:1": 8, 11: 9})) == [[7, 9, 2.5]]


def test_the_topmost_tile_that_says_anything_wins(load):
    layers = [tile_layer([2, 2, 3, 0, 0]), tile_layer([1, 3, 2, 1, 0], visible=False), {"type": "objectgroup"}]
    assert walk(load(tiled_json(layers, TILES, 5))) == [[0, 2.5, 0, 1, 0]]


@pytest.mark.parametrize(
    ("legend", "costs"),
    [
        ({"ground": 4}, [4, 4, 0]),
        ({"ground": 4, "mud": 5}, [4, 5, 0]),
        ({"mud": 5, "set:2": 6}, [1, 6, 0]),
        ({"3": 7, "set:2": 6, "mud": 5}, [1, 7, 0]),
        ({0: "."}, [1, 2.5, 1]),
        ({"outdoors": 8, "unused": 9}, [8, 8, 0]),
    ],
)
def test_the_most_specific_key_of_the_legend_wins(load, legend, costs):
    group = {"type": "group", "name": "outdoors", "layers": [tile_layer([1, 3, 0])]}
    assert walk(load(tiled_json([group], TILES), legend)) == [costs]


def test_a_class_is_read_under_both_of_its_names(load):
    assert walk(load(tiled_xml(CSV).replace('type="mud"', 'class="mud"'), {"mud": 9}))[0] == [1, 0, 9]


def test_tiles_inherit_the_properties_of_layers_and_groups(load):
    layer = tile_layer([1, 3, 0], properties=properties(cost=4))
    world = load(tiled_json([{"type": "group", "properties": properties(difficult=True), "layers": [layer]}], TILES))
    assert walk(world) == [[4, 2.5, 0]]
    assert world.tags["difficult"].tolist() == [[True, True, False]]


@pytest.mark.parametrize(
    ("said", "terrain"),
    [
        ({"Cost": "3"}, gp.LEGEND["3"]),
        ({"cost": 0}, gp.LEGEND["#"]),
        ({"collides": False}, gp.LEGEND["."]),
        ({"walk": False}, gp.LEGEND["#"]),
        ({"walk": True, "climb": 1}, gp.LEGEND["L"]),
        ({"swim": True, "dive": 1, "underwater": True}, gp.LEGEND["w"]),
        ({"solid": True, "dig": 1}, gp.LEGEND["%"]),
        ({"collides": True, "fly": 1, "leap": 1}, gp.LEGEND["_"]),
        ({"door": True, "difficult": False}, gp.LEGEND["+"]),
        ({"danger": 10}, gp.LEGEND["^"]),
        ({"fly": False}, gp.Terrain({"walk": 1, "crawl": 1})),
        ({"solid": True}, gp.Terrain({}, tags={"solid"})),
    ],
)
def test_properties_make_terrain(load, said, terrain):
    world = load(tiled_json([tile_layer([1])], [{"id": 0, "properties": properties(**said)}], 1))
    assert contents(world) == contents(gp.World.from_text("x", {"x": terrain}))


def test_rules_without_flying_or_crawling_still_load(load):
    assert walk(load(tiled_xml(CSV), rules=gp.Rules())) == COSTS


@pytest.mark.parametrize(
    ("chunks", "costs"),
    [
        ({(-2, -2): [0, 0, 0, 3], (0, 0): [1, 1, 0, 0]}, [[2.5, 0, 0], [0, 1, 1]]),
        ({(2, 0): [0, 0, 3, 0]}, [[0, 0, 0], [0, 0, 2.5]]),
        ({(-2, 0): [3, 0, 0, 0]}, [[2.5, 0, 0]]),
    ],
)
def test_an_infinite_map_spans_its_tiles_and_the_origin(load, chunks, costs):
    listed = [{"x": x, "y": y, "width": 2, "height": 2, "data": ids} for (x, y), ids in chunks.items()]
    assert walk(load(tiled_json([{"type": "tilelayer", "chunks": listed}], TILES, infinite=True))) == costs
    elements = "".join(
        f'<chunk x="{x}" y="{y}" width="2" height="2">{packed(ids)}</chunk>' for (x, y), ids in chunks.items()
    )
    assert walk(load(tiled_xml(f'<data encoding="base64">{elements}</data>', 'infinite="1"'))) == costs


def test_every_orientation_but_staggered_loads(load):
    for orientation in ("isometric", "oblique", "hexagonal"):
        assert walk(load(tiled_xml(CSV, f'orientation="{orientation}"'))) == COSTS
    with pytest.raises(gp.FileFormatError, match="the map is 'staggered'"):
        load(tiled_xml(CSV, 'orientation="staggered"'))


def with_base64(text, compression):
    return tiled_json([tile_layer(text, encoding="base64", compression=compression)])


BROKEN = {
    "broken XML: .*line 5": tiled_xml(CSV)[:340],
    "layer 'ground': data: there are 2 tile ids": tiled_json([tile_layer([1, 1])]),
    "must be whole numbers": tiled_xml(CSV.replace(",2,", ",x,")),
    "tile number 2 has the id -1": tiled_json([tile_layer([1, -1, 1])]),
    "tile number 2 has the id 1.5": tiled_json([tile_layer([1, 1.5, 1])]),
    "x 2, y 0 has the id 10, which is in no tileset": tiled_json([tile_layer([1, 9, 10])]),
    "not base64": with_base64("a?", ""),
    "has 8 bytes": with_base64(packed([1, 1]), ""),
    "zlib tile data is broken": with_base64(packed([1, 1, 1], "zlib")[:-4], "zlib"),
    "gzip tile data is broken": with_base64(packed([1, 1, 1], "gzip")[:-4], "gzip"),
    "compression 'lz4'": with_base64(packed([1, 1, 1]), "lz4"),
    "its type is 'TileLayer'": tiled_json([{"type": "TileLayer"}]),
    "it has 2 × 1 tiles": tiled_json([tile_layer([1, 1], width=2)]),
    "tile id 1: 'cost' is -1": tiled_json([tile_layer([1] * 3)], [{"id": 0, "properties": properties(cost=-1)}]),
    "'collides' must be true or false": tiled_json([tile_layer([1] * 3, properties=properties(collides="top"))]),
    "'width' is missing": tiled_json([], width=None),
    "this is a Tiled tileset": "<tileset/>",
    "not a Tiled map": {"resolution": {}},
}


@pytest.mark.parametrize(("message", "document"), BROKEN.items(), ids=BROKEN)
def test_a_broken_map_says_where(load, message, document):
    with pytest.raises(gp.FileFormatError, match=rf"a\.tm.: .*{message}"):
        load(document)


def test_a_missing_tileset_is_named(load):
    with pytest.raises(gp.FileAccessError, match=r"a\.tmx: tileset 1: .*gone\.tsx"):
        load(tiled_xml(CSV, tileset='<tileset firstgid="1" source="gone.tsx"/>'))


FAR_CHUNK = {"x": -(10**6), "y": 10**6, "width": 1, "height": 1, "data": [1]}
TOO_LARGE = {
    "declared": tiled_json([], width=10**5, height=10**5),
    "far chunk": tiled_json([{"type": "tilelayer", "chunks": [FAR_CHUNK]}], infinite=True),
    "layers": tiled_json([tile_layer("")] * 50, width=10**4, height=10**4),
    "nesting": "<map>" + "<group>" * 5000 + "</group>" * 5000 + "</map>",
}


@pytest.mark.parametrize("document", TOO_LARGE.values(), ids=TOO_LARGE)
def test_limits(load, document):
    with pytest.raises(gp.LimitError):
        load(document)


@pytest.mark.parametrize("compression", ["gzip", "zlib", "zstd"])
def test_data_that_unpacks_to_too_much_is_not_unpacked(load, compression):
    document = with_base64(packed(np.zeros(10**7, np.uint32), compression), compression)
    tracemalloc.start()
    try:
        with pytest.raises(gp.FileFormatError, match="unpacks to more"):
            load(document)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_entities_cannot_blow_up_a_small_file(load):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    with pytest.raises(gp.FileFormatError, match="broken XML"):
        load(f'<!DOCTYPE map [<!ENTITY e0 "aaaaaaaaaa">{entities}]><map>&e9;</map>')
