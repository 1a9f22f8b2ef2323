import errno
import os
import subprocess
import sys

import numpy as np
import pytest
from file_samples import MAP, contents, full_world, walk, write

import gridpath as gp

SIMPLE = [".npy", ".csv", ".tsv", ".txt", ".map"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


def round_trip(world, path):
    gp.export(world, path)
    return gp.load(path)


@pytest.mark.parametrize("suffix", [".npy", ".CSV", ".tsv"])
@pytest.mark.parametrize("costs", [[[0, 1, 10, 100.0], [0.1, 1 / 3, np.inf, 1e20]], [[1.414], [2.0]], [[1.25, 1.414]]])
def test_costs_come_back_exactly(tmp_path, suffix, costs):
    assert walk(round_trip(gp.World(costs), tmp_path / f"a{suffix}")) == costs


def test_whole_costs_are_written_without_decimals(tmp_path):
    gp.export(gp.World([[10, 0], [1.05, 1]]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "10,0\n1.05,1\n"


def test_every_character_of_the_legend_comes_back(tmp_path):
    row = "".join(gp.LEGEND).replace("1", "")
    text = f"{row}\n---\n{row[::-1]}\n"
    gp.export(gp.World.from_text(text), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == text


def test_a_cost_grid_becomes_floor_and_walls(tmp_path):
    gp.export(gp.World([[1, 0, 9, np.inf]]), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == ".#9#\n"


@pytest.mark.parametrize("suffix", [".npy", ".csv", ".tsv", ".map"])
def test_floor_is_not_written_without_its_flying(tmp_path, suffix):
    world = gp.World.from_text(".#")
    with pytest.raises(gp.InvalidValueError, match=r"fly layer.*walking costs alone"):
        gp.export(world, tmp_path / f"a{suffix}")
    assert walk(round_trip(gp.World(world.layers["walk"]), tmp_path / f"a{suffix}")) == [[1, 0]]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@pytest.mark.parametrize("costs", [[[0, 1, 2, 3]], [[0, 1, 2, 3, 4], [1] * 5, [2] * 5, [3] * 5]])
def test_a_first_row_that_counts_gets_a_title(tmp_path, suffix, costs):
    assert walk(round_trip(gp.World(costs), tmp_path / f"a{suffix}")) == costs
    assert (tmp_path / f"a{suffix}").read_text().startswith("Walking costs\n0")


def test_a_moving_ai_map_comes_back(tmp_path):
    world = gp.load(write(tmp_path, "a.map", MAP))
    assert contents(round_trip(world, tmp_path / "b.map")) == contents(world)


EDITS = {
    "thin walls": lambda world: world.set_wall((0, 0), (0, 1)),
    "windows": lambda world: world.set_wall((0, 0), (0, 1), see_through=True),
    "doors": lambda world: world.set_door((0, 0), (0, 1), closed=False),
    "links": lambda world: world.link((0, 0), (0, 1), 1),
    "creatures": lambda world: world.place("rat", (0, 0)),
    "danger": lambda world: world.set_danger((0, 0), 1),
    "opaque tag": lambda world: world.set_tag((0, 0), "opaque"),
    "walk check": lambda world: world.set_check((0, 0), 5, "walk"),
    "climb layer": lambda world: world.set_cost((0, 0), 1, "climb"),
}


@pytest.mark.parametrize("suffix", SIMPLE)
@pytest.mark.parametrize("lost", EDITS)
def test_what_would_be_lost_is_named(tmp_path, suffix, lost):
    world = gp.World([[1, 1]])
    EDITS[lost](world)
    with pytest.raises(gp.InvalidValueError, match=f"would lose .*{lost}"):
        gp.export(world, write(tmp_path, f"a{suffix}", "old"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("world", "suffix", "message"),
    [
        (gp.World([[1]], rules=gp.SQUARES), ".txt", "the rules"),
        (gp.World(np.ones((2, 1, 1))), ".csv", "the levels"),
        (gp.World(np.ones((2, 1, 1))), ".map", "the levels"),
        (gp.World(np.ones((1, 1, 1))), ".txt", "the level axis"),
        (gp.World([[1, 2.5]]), ".txt", r"cell \(0, 1\).*2\.5"),
        (gp.World([[1, 2]]), ".map", r"cell \(0, 1\)"),
        (gp.World.from_text("._"), ".map", "fly layer"),
        (gp.World.from_text(".n"), ".csv", "crawl layer"),
        (gp.World({"walk": [[1, 1]], "fly": [[1, 0]]}), ".npy", "fly layer"),
        (gp.World([[1]]), ".png", "cannot write a map as '.png'"),
    ],
)
def test_other_refusals(tmp_path, world, suffix, message):
    with pytest.raises(gp.InvalidValueError, match=message):
        gp.export(world, tmp_path / f"a{suffix}")


def test_bad_destinations(tmp_path):
    with pytest.raises(gp.InvalidValueError, match=r"must end in \.npz"):
        gp.World([[1]]).save(tmp_path / "a.csv")
    with pytest.raises(gp.FileAccessError, match=r"a\.npz: cannot write"):
        gp.World([[1]]).save(tmp_path / "missing" / "a.npz")
    with pytest.raises(gp.InvalidTypeError, match="only a World"):
        gp.export([[1]], tmp_path / "a.npz")


# A cap on file size makes the system fail a write part of the way through, as a full disk does.
SHORT_OF_SPACE = """
import resource, sys, numpy as np, gridpath as gp
world = gp.World(np.random.default_rng(0).random((200, 200)) > 0.5)
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
for path in sys.argv[1:]:
    try:
        gp.export(world, path)
    except gp.FileAccessError as error:
        print(error)
"""


@posix_only
def test_running_out_of_space_keeps_the_old_file(tmp_path):
    paths = [write(tmp_path, f"a{suffix}", "old") for suffix in [".npz", *SIMPLE]]
    run = subprocess.run([sys.executable, "-Bc", SHORT_OF_SPACE, *paths], capture_output=True, text=True, check=True)
    assert (run.stdout.count("cannot write the file"), run.stderr) == (len(paths), "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"] * len(paths)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), gp.FileAccessError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_at_the_last_moment_keeps_the_old_file(tmp_path, monkeypatch, failure, raised):
    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        full_world().save(write(tmp_path, "a.npz", "old"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix_only
def test_saving_again_keeps_links_and_permissions(tmp_path):
    target = write(tmp_path, "a.npz", "old")
    target.chmod(0o600)
    (tmp_path / "link.npz").symlink_to(target)
    gp.World([[3]]).save(tmp_path / "link.npz")
    assert walk(gp.load(target)) == [[3]]
    assert target.stat().st_mode & 0o777 == 0o600
