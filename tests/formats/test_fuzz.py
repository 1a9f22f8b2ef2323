"""Damaged files give a result or a `GridpathError`, and never a warning. Set GRIDPATH_FUZZ_ROUNDS for a longer run."""

import io
import json
import os
import random
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from file_samples import (
    MAP,
    SCENARIOS,
    TILES,
    box,
    npy_bytes,
    object_layer,
    packed,
    tile_layer,
    tiled_json,
    tiled_xml,
    uvtt,
    write,
)
from PIL import Image

import gridpath as gp

ROUNDS = int(os.environ.get("GRIDPATH_FUZZ_ROUNDS", 200))
TOKEN = re.compile(rb'"[^"\n]*"|[\w.+-]+|\s+|.', re.DOTALL)
NUMBERS = "0 -1 1 2 1.5 33 1e-320 1e99 1e999 4294967295 99999999999999999999 NaN nan inf true false null".split()
ODDITIES = [*NUMBERS, *(f'"{number}"' for number in NUMBERS), "9" * 5000, *'[] {} [[]] [{}] "" "é" "\\u0000" ²'.split()]


def picture(kind):
    buffer = io.BytesIO()
    Image.fromarray(np.uint8([[255, 0, 85], [1, 2, 3]])).save(buffer, kind)
    return buffer.getvalue()


CHUNKS = [{"x": -2, "y": 0, "width": 2, "height": 1, "data": [1, 3]}]
LAYERS = [
    tile_layer([1, 2, 3], properties={"swim": 1}),
    {"type": "group", "layers": [tile_layer(packed([0, 3, 0], "gzip"), encoding="base64", compression="gzip")]},
]
SHAPES = """
<map orientation="isometric" infinite="1" width="2" height="1" tilewidth="16" tileheight="8">
 <tileset firstgid="1" tilewidth="16" tileheight="32" objectalignment="top"><tileoffset x="1" y="2"/>
  <grid orientation="isometric" width="16" height="8"/>
  <tile id="0"><objectgroup><object x="1" y="2" width="9" height="3"><ellipse/></object></objectgroup></tile>
 </tileset>
 <layer name="walls" offsetx="3"><data><chunk x="0" y="0" width="2" height="1">1,2684354561</chunk></data></layer>
 <objectgroup name="collision" offsety="2">
  <object x="1" y="2" rotation="30"><polygon points="0,0 9,1 4,20"/></object>
  <object x="1" y="2"><polyline points="0,0 9,1"/></object>
  <object x="1" y="2" width="4" height="9"><capsule/></object>
  <object gid="1" x="8" y="8" width="16" height="16"/>
 </objectgroup>
</map>"""
OBJECTS = object_layer(box(1, 2, 20, 3, rotation=5), box(0, 16, 9, 9, gid=1), {"polygon": [{"x": 1, "y": 2}] * 2})
SHAPED_TILES = [{"id": 0, "imagewidth": 9, "imageheight": 20, "objectgroup": {"objects": [box(0, 0, 9, 2)]}}]
SAMPLES = {
    "shapes.tmx": SHAPES,
    "shapes.tmj": json.dumps(
        tiled_json([tile_layer([1, 2, 1]), OBJECTS], SHAPED_TILES, orientation="oblique", skewx=4)
    ),
    "text.txt": ".#~\n,3+\n---\n___\n_H_\n",
    "grid.csv": 'Cave;;\n;A;B\n1;1,5;"2"\n2;1.250;TRUE\n\nnote\n',
    "grid.tsv": "1\t2\n3\t0.5\n",
    "cave.map": MAP,
    "cave.scen": SCENARIOS,
    "list.tmx": tiled_xml('<data encoding="csv">1,2,3,\n0,1,2</data>'),
    "zlib.tmx": tiled_xml(f'<data encoding="base64" compression="zlib">{packed([1] * 6, "zlib")}</data>'),
    "chunk.tmx": tiled_xml(
        '<data><chunk x="-1" y="0" width="1" height="1"><tile gid="3"/></chunk></data>', 'infinite="1"'
    ),
    "finite.tmj": json.dumps(tiled_json(LAYERS, TILES)),
    "infinite.tmj": json.dumps(tiled_json([{"type": "tilelayer", "chunks": CHUNKS}], TILES, infinite=True)),
    "room.uvtt": json.dumps(uvtt([[(0, 0), (2.5, 2.5), (4, 1)]], [((1, 2), (1, 3), True)])),
    "legend.toml": 'a = 2\nb = "#"\nc = {costs = {walk = 1}, tags = ["door"], checks = {walk = 5}, danger = 1}\n',
    "rules.toml": 'preset = "squares"\ndiagonals = 1.5\nspeed_factors.a = 1\nmodes.sail = {factor = 1, up=false}\n',
    "mover.toml": 'mov = 1\nsize = 2\nteam = "a"\nmodes = ["walk"]\nmax_dc = {walk = 1}\nteleport = {range = 3}\n',
    "grid.npy": npy_bytes(np.ones((2, 3))),
    "world.npz": Path(__file__).with_name("saved_v1.npz").read_bytes(),
    **{f"grey.{kind}": picture(kind) for kind in ("png", "bmp", "gif", "jpeg")},
}
LOADERS = {
    "cave.scen": gp.load_scenarios,
    "legend.toml": gp.load_legend,
    "rules.toml": gp.load_rules,
    "mover.toml": gp.load_mover,
}


def damage(data, rng):
    tokens = TOKEN.findall(data)
    values = [position for position, token in enumerate(tokens) if re.search(rb"\w", token)]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        kind = rng.randrange(8)
        position = rng.choice(values) if kind < 5 else rng.randrange(len(tokens))
        oddity = rng.choice(ODDITIES).encode()
        choices = [oddity, oddity, oddity, tokens[rng.choice(values)], b"", b"", rng.choice(tokens), rng.randbytes(1)]
        tokens[position] = choices[kind]
    damaged = b"".join(tokens)
    return damaged[: rng.randrange(len(damaged) + 1)] if rng.random() < 0.05 else damaged


def damage_a_member(data, rng):
    """Damage to the archive itself stops at its checksums, so pack a damaged member afresh."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w") as target:
        chosen = rng.choice(["world.json", rng.choice(source.namelist())])
        for name in source.namelist():
            target.writestr(name, damage(source.read(name), rng) if name == chosen else source.read(name))
    return buffer.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path, name):
    load, rng = LOADERS.get(name, gp.load), random.Random(name)
    data = write(tmp_path, name, SAMPLES[name]).read_bytes()
    load(tmp_path / name)
    for _ in range(ROUNDS):
        damaged = damage_a_member(data, rng) if name == "world.npz" and rng.random() < 0.8 else damage(data, rng)
        try:
            load(write(tmp_path, name, damaged))
        except gp.GridpathError as error:
            assert str(error).startswith(str(tmp_path / name)) and "\n" not in str(error), damaged
