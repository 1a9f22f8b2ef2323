"""`.npy` arrays, and worlds saved as `.npz`."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from file_samples import contents, full_world, npy_bytes, walk, write

import gridpath as gp

SAVED = Path(__file__).with_name("saved_v1.npz")


def round_trip(world, folder):
    world.save(folder / "a.npz")
    return gp.load(folder / "a.npz")


def altered(folder, member, change):
    with zipfile.ZipFile(SAVED) as source, zipfile.ZipFile(folder / "a.npz", "w") as target:
        for name in source.namelist():
            if (data := change(source.read(name)) if name == member else source.read(name)) is not None:
                target.writestr(name, data)
    return folder / "a.npz"


def huge_header():
    buffer = io.BytesIO()
    np.lib.format.write_array_header_1_0(buffer, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)})
    return buffer.getvalue()


def test_everything_comes_back(tmp_path):
    loaded = round_trip(full_world(), tmp_path)
    assert contents(loaded) == contents(full_world())
    assert list(loaded.layers) == ["walk", "sail"]


def test_a_file_of_version_1_still_loads():
    assert contents(gp.load(SAVED)) == contents(full_world())


def walled_up_doors():
    """`saved_v1_walled_doors.npz` holds this world, so it must not change."""
    world = gp.World(np.ones((2, 4)), rules=gp.SQUARES)
    world.place("ogre", (0, 0), size=2)
    for row, closed in enumerate((True, False)):
        world.set_door((row, 0), (row, 1), closed)
        world.set_wall((row, 0), (row, 1))
    world.set_door((0, 2), (0, 3))
    return world


def test_version_1_keeps_both_the_wall_and_the_door_of_one_pair():
    loaded = gp.load(SAVED.with_name("saved_v1_walled_doors.npz"))
    assert contents(loaded) == contents(walled_up_doors())
    assert (len(loaded.walls), len(loaded.doors), loaded.creatures["ogre"].span) == (2, 3, 1)


def test_windows_come_back_with_any_door_under_them(tmp_path):
    world = walled_up_doors()
    world.set_walls([((1, 0), (1, 1)), ((0, 2), (1, 3))], see_through=True)
    loaded = round_trip(world, tmp_path)
    assert contents(loaded) == contents(world)
    assert (len(loaded.windows), len(loaded.walls), len(loaded.doors)) == (2, 3, 3)
    with np.load(tmp_path / "a.npz") as arrays:
        assert json.loads(arrays["world.json"])["version"] == 2


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = write(tmp_path, "a.npz", SAVED.read_bytes())
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions do not bind an administrator
    with pytest.raises(gp.FileAccessError, match="read-only"):
        gp.World([[1]]).save(path)
    assert path.read_bytes() == SAVED.read_bytes()


@pytest.mark.parametrize("rules", [gp.PLAIN, gp.SQUARES, gp.TERIOCK])
def test_a_saved_world_keeps_its_rules_unless_given_others(tmp_path, rules):
    assert round_trip(gp.World([[1]], rules=rules), tmp_path).rules == rules
    assert gp.load(tmp_path / "a.npz", rules=gp.Rules()).rules == gp.Rules()


def test_creatures_that_edits_have_trapped_or_merged_come_back(tmp_path):
    world = gp.World.from_text(".#......\n........\n........")
    world.place("giant", (0, 0), size=2)
    world.place("rat", (1, 1))
    world.place("buried", (2, 0))
    world.place("split", (0, 2), size=3)
    world.place("squeezed", (0, 6), size=2)
    world.set_terrain((0, 1), gp.LEGEND["."])
    world.set_terrain((2, 0), gp.LEGEND["#"])
    world.set_terrain((1, 3), gp.LEGEND["#"])
    world.set_wall((0, 2), (0, 3))
    world.set_wall((1, 6), (1, 7))
    assert world.creatures["rat"].crowded
    assert [creature.span for creature in world.creatures.values()] == [2, 1, 1, 2, 1]
    assert contents(round_trip(world, tmp_path)) == contents(world)


def test_numpy_reads_a_saved_world_without_pickle():
    with np.load(SAVED, allow_pickle=False) as arrays:
        assert json.loads(arrays["world.json"])["layers"] == ["walk", "sail"]
        assert arrays["layers_0"][0, 0, 1] == 0.1


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("world.json", lambda data: data.replace(b'"version": 1', b'"version": 3'), "version is 3.*upgrade"),
        ("world.json", lambda data: data.replace(b'"version": 1', b'"version": 0'), "version is 0.*damaged"),
        ("world.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "windows.npy: it is missing"),
        ("world.json", lambda data: data.replace(b"[0, 2, 0]", b"[0, 9, 0]"), "creatures: .*off the map"),
        ("layers_1.npy", lambda data: None, "layers_1.npy: it is missing"),
        ("layers_1.npy", lambda data: data[:-1], "layers_1.npy: the array is cut short"),
        ("layers_1.npy", lambda data: npy_bytes(np.ones((2, 2))), "layers_1.npy: its shape"),
        ("layers_1.npy", lambda data: npy_bytes(np.array([{}])), "must hold numbers, not object"),
        ("walls.npy", lambda data: npy_bytes([[[0, 0, 0], [0, 0, 2]]]), "not neighbours"),
        ("walls.npy", lambda data: npy_bytes([[[0, 0, 0], [0, 0, -1]]]), "off the map"),
        ("walls.npy", lambda data: npy_bytes([1]), "pairs of cells"),
        ("links_cost.npy", lambda data: npy_bytes([1]), "must hold 3 values"),
    ],
)
def test_a_damaged_member_is_named(tmp_path, member, change, message):
    with pytest.raises(gp.FileFormatError, match=f"a.npz: .*{message}"):
        gp.load(altered(tmp_path, member, change))


def test_no_damaged_byte_goes_unnoticed(tmp_path):
    data, expected = SAVED.read_bytes(), contents(full_world())
    refused = 0
    for position in range(len(data)):
        damaged = data[:position] + bytes([data[position] ^ 0x10]) + data[position + 1 :]
        try:
            assert contents(gp.load(write(tmp_path, "a.npz", damaged))) == expected, position
        except gp.GridpathError:
            refused += 1
    assert refused > len(data) / 2


def test_a_huge_declared_array_is_refused(tmp_path):
    for path in (write(tmp_path, "a.npy", huge_header()), altered(tmp_path, "layers_0.npy", lambda _: huge_header())):
        with pytest.raises(gp.LimitError, match="limit"):
            gp.load(path)


def test_a_saved_world_takes_no_legend():
    with pytest.raises(gp.FileFormatError, match="no legend"):
        gp.load(SAVED, {1: "#"})


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f2"])
def test_an_array_of_any_dtype_and_layout_is_the_walk_layer(tmp_path, dtype):
    array = np.asfortranarray(np.array([[[1, 0, 1], [0, 0, 1]]], dtype))
    assert walk(gp.load(write(tmp_path, "a.npy", npy_bytes(array)))) == [[[1, 0, 1], [0, 0, 1]]]


def test_with_a_legend_an_array_holds_ids(tmp_path):
    path = write(tmp_path, "a.npy", npy_bytes([[-1.0, 0.0, 7.0]]))
    assert walk(gp.load(path, {-1: "#", 0: ".", "7": 3})) == [[0, 1, 3]]
    with pytest.raises(gp.FileFormatError, match=r"cell \(0, 2\): the id 7.0 is not in the legend"):
        gp.load(path, {-1: "#", 0: "."})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy_bytes([1, 2]), "two or three dimensions"),
        (npy_bytes([[1, -2]]), r"-2 at \(0, 1\)"),
        (npy_bytes([["a"]]), "must hold numbers"),
        (b"1,2,3", "not a .npy array"),
    ],
    ids=["flat", "negative", "text", "other"],
)
def test_a_broken_array_says_why(tmp_path, data, message):
    with pytest.raises(gp.FileFormatError, match=f"a.npy: .*{message}"):
        gp.load(write(tmp_path, "a.npy", data))


def test_what_numpy_savez_wrote_loads_if_its_meaning_is_clear(tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, [[1, 2]])
    assert walk(gp.load(path)) == [[1, 2]]
    np.savez_compressed(path, walk=[[1, 0]], swim=[[0, 2]])
    assert contents(gp.load(path)) == contents(gp.World({"walk": [[1, 0]], "swim": [[0, 2]]}))
    np.savez(path, [[1]], [[2]])
    with pytest.raises(gp.FileFormatError, match="not a saved world"):
        gp.load(path)
