"""Small files, and a way to compare worlds, for the tests of the formats."""

import base64
import gzip
import io
import json
import sys
import zlib

import numpy as np
import pytest

import gridpath as gp

MAP = "type octile\nheight 2\nwidth 3\nmap\n.@T\nWG.\n"
SCENARIOS = "version 1\n0\tmaps/cave.map\t3\t2\t0\t0\t2\t1\t2.41421\n3\tmaps/cave.map\t3\t2\t1\t1\t2\t1\t1\n"


def write(folder, name, contents):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    if isinstance(contents, dict):
        contents = json.dumps(contents)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def walk(world):
    return world.layers["walk"].tolist()


def contents(world):
    """Everything in a world, as values that compare. A plane of zeros is the same as none."""
    planes = {
        (kind, name): plane.tolist()
        for kind in ("layers", "tags", "checks")
        for name, plane in getattr(world, kind).items()
        if plane.any()
    }
    edges = set(world.walls), set(world.windows), dict(world.doors), dict(world.links)
    return world.shape, world.rules, planes, world.danger.tolist(), edges, dict(world.creatures)


def full_world():
    """A world with one of everything. `saved_v1.npz` holds it, so it must not change."""
    rules = gp.Rules(
        cell_size=5,
        diagonals=1.5,
        corners="loose",
        modes={
            "sail": gp.Mode(2, up=None, down=0.5, speed_factors={"forêt": 0}),
            "walk": gp.Mode(1),
            "fly": gp.Mode(0, up=1),
        },
        speed_factors={"forêt": 1 / 3, "door": 0, "solid": 1},
        move_seconds=10,
        descend_cost=5,
    )
    world = gp.World({"walk": np.ones((2, 3, 4)), "sail": np.zeros((2, 3, 4))}, rules=rules)
    world.set_cost((0, 0, 1), 0.1, "walk")
    world.set_cost((1, 2, 3), np.inf, "walk")
    world.set_cost((1, 2, 3), 300, "sail")
    world.set_tag((0, 1, 1), "forêt")
    world.set_check((1, 0, 0), 25, "walk")
    world.set_danger((0, 2, 2), 2.5)
    world.set_wall((0, 0, 3), (0, 1, 2))
    world.set_door((0, 2, 2), (0, 2, 3))
    world.set_door((0, 0, 0), (1, 0, 0), closed=False)
    world.link((0, 0, 0), (1, 2, 0), 7.5, both_ways=False)
    world.link((0, 0, 1), (1, 2, 1), 0)
    world.place("ogre", (1, 0, 0), team="Höhle", size=2)
    world.place("rider", (1, 0, 0), team=7, share=True)
    world.place("rat", (0, 2, 0))
    return world


def npy_bytes(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def packed(ids, compression=""):
    """Tile ids as Tiled writes them in base64."""
    data = np.array(ids, "<u4").tobytes()
    if compression == "zstd":
        data = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").compress(
            data
        )
    elif compression:
        data = gzip.compress(data, mtime=0) if compression == "gzip" else zlib.compress(data)
    return base64.b64encode(data).decode()


def properties(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def tile_layer(data, name="ground", **rest):
    return {"type": "tilelayer", "name": name, "data": data, **rest}


def object_layer(*objects, name="Collisions", **rest):
    return {"type": "objectgroup", "name": name, "objects": list(objects), **rest}


def box(x, y, width, height, **rest):
    return {"x": x, "y": y, "width": width, "height": height, **rest}


def drawn(world):
    """A map's rows, parted by slashes, with # where it cannot be walked."""
    return "/".join("".join("." if cost else "#" for cost in row) for row in walk(world))


def tiled_json(layers, tiles=(), width=3, height=1, **rest):
    tileset = {"firstgid": 1, "name": "set", "tilecount": 9, "tiles": list(tiles)}
    size = {"width": width, "height": height, "tilewidth": 16, "tileheight": 16}
    return {"type": "map", **size, "tilesets": [tileset], "layers": layers, **rest}


# Global id 1 is silent, 2 a wall, and 3 costs 2.5.
TILES_XML = """
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="2" type="mud"><properties><property name="cost" type="float" value="2.5"/></properties></tile>
"""
TILES = [
    {"id": 1, "properties": properties(collides=True)},
    {"id": 2, "type": "mud", "properties": properties(cost=2.5)},
]


def tiled_xml(data, attributes='orientation="orthogonal"', tileset=None):
    tileset = tileset or f'<tileset firstgid="1" name="set" tilecount="9">{TILES_XML}</tileset>'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map {attributes} width="3" height="2" tilewidth="16" tileheight="16">
 {tileset}
 <layer name="ground" width="3" height="2">{data}</layer>
</map>
"""


def uvtt(walls=(), portals=(), size=(4, 4), origin=(0, 0), **rest):
    """A Universal VTT map, from points given as (x, y) and portals as (from, to, closed)."""

    def points(line):
        return [{"x": x, "y": y} for x, y in line]

    return {
        "resolution": dict(zip(("map_origin", "map_size"), points([origin, size]), strict=True)),
        "line_of_sight": [points(wall) for wall in walls],
        "portals": [{"bounds": points(ends), "closed": closed} for *ends, closed in portals],
        **rest,
    }
