"""The legend that `gridpath legend` prints."""

import io
import tomllib

import numpy as np
import pytest
from file_samples import (
    MAP,
    TILES,
    box,
    contents,
    full_world,
    npy_bytes,
    object_layer,
    properties,
    tile_layer,
    tiled_json,
    uvtt,
    walk,
    write,
)
from PIL import Image

import gridpath as gp
from gridpath.formats import starter_legend


def png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(buffer, "PNG")
    return buffer.getvalue()


def npz(array):
    buffer = io.BytesIO()
    np.savez(buffer, array)
    return buffer.getvalue()


def reloaded(path, legend=None, rules=gp.PLAIN):
    return gp.load(path, write(path.parent, "start.toml", starter_legend(path, legend, rules=rules)), rules=rules)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "".join(gp.LEGEND) + "\n---\n" + "." * len(gp.LEGEND)),
        ("a.map", MAP),
        ("a.csv", "Cave\nwest;middle;east\n1;2,5;0\nTRUE;1.000;1\n"),
        ("a.csv", ",0,1\n0,7,0.25\n1,0,1\n"),
        ("a.npy", npy_bytes(np.array([[0, 1, 12]]))),
        ("a.npz", npz(np.array([[0.0, 3.0]]))),
        ("a.png", png([[255, 77, 0]])),
        ("a.uvtt", uvtt([[(1, 0), (1, 4)]])),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_it_reads_a_map_as_before(tmp_path, name, data):
    path = write(tmp_path, name, data)
    assert walk(reloaded(path)) == walk(gp.load(path))


@pytest.mark.parametrize(
    ("name", "data", "keys"),
    [
        ("a.txt", '"\\é\x7f', ['"', "\\", "\x7f", "é"]),
        ("a.csv", "Cave\nA,B\nWall,grass\nwall,Grass\n", ["Wall", "grass"]),
        ("a.csv", "lava,legend\nmud,mud\n", ["lava", "legend", "mud"]),
        ("a.csv", ",A,B\n1,x,y\n2,x,x\n", ["x", "y"]),
        ("a.csv", "-1,4\n", ["-1", "4"]),
        ("a.npy", npy_bytes(np.array([[-1, 4]])), ["-1", "4"]),
        ("a.png", png([[(0, 0, 255, 255), (0, 0, 0, 0)]]), ["#0000ff", "transparent"]),
    ],
    ids=lambda value: value if str(value).startswith("a.") else "",
)
def test_it_guesses_where_a_map_needs_a_legend(tmp_path, name, data, keys):
    path = write(tmp_path, name, data)
    text = starter_legend(path)
    assert list(tomllib.loads(text)["legend"]) == keys and "a guess" in text
    assert reloaded(path).layers["walk"].any()


TOWN = tiled_json(
    [
        tile_layer([1, 3, 1, 1, 4]),
        tile_layer([0, 0, 1, 0, 0], "Walls"),
        tile_layer([0, 0, 1, 0, 0], "gas", properties=properties(danger=2)),
        tile_layer([0, 0, 0, 0, 0], "3"),
        object_layer(box(48, 0, 16, 16, name="wall"), box(0, 0, 16, 16, name="1"), name="Obstacles"),
    ],
    [*TILES, {"id": 3, "type": "reef", "properties": properties(swim=2, difficult=True)}],
    5,
)


@pytest.mark.parametrize("legend", [None, {"GAS": 5, "set:0": 2}])
@pytest.mark.parametrize("rules", [gp.PLAIN, gp.Rules()])
def test_it_changes_nothing_in_a_tiled_map(tmp_path, legend, rules):
    path = write(tmp_path, "a.tmj", TOWN)
    assert contents(reloaded(path, legend, rules)) == contents(gp.load(path, legend, rules=rules))


def test_it_says_how_each_tiled_name_is_read(tmp_path):
    lines = starter_legend(write(tmp_path, "a.tmj", TOWN)).splitlines()
    assert {
        '"Walls" = "#"  # layer',
        '"mud" = 2.5  # class',
        '"reef" = {costs = {swim = 2}, tags = ["difficult"]}  # class',
        '# "gas" = "."  # layer, now: changes the ground beneath',
        '# "1" = "."  # object, now: no effect',
    } <= set(lines)


def test_what_takes_no_legend_says_so(tmp_path):
    full_world().save(tmp_path / "a.npz")
    for path in (tmp_path / "a.npz", write(tmp_path, "a.npy", npy_bytes(np.array([[0.5]])))):
        with pytest.raises(gp.FileFormatError, match="takes no legend"):
            starter_legend(path)
    with pytest.raises(gp.FileFormatError, match="cannot be unpacked"):
        starter_legend(write(tmp_path, "b.npz", "PK"))
    with pytest.raises(gp.LimitError, match="40,000 different numbers"):
        starter_legend(write(tmp_path, "a.npy", npy_bytes(np.arange(40_000).reshape(200, 200))))
