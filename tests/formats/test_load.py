"""What all formats share: choosing one, legends, and naming the file in errors."""

import modulefinder
import os
import subprocess
import sys
from pathlib import Path

import pytest
from file_samples import MAP, contents, walk, write

import gridpath as gp
from gridpath.formats import files


def test_the_extension_picks_the_format_in_any_case(tmp_path):
    assert walk(gp.load(str(write(tmp_path, "a.b.CsV", "1,12\n")))) == [[1, 12]]
    assert walk(gp.load(write(tmp_path, "a.TXT", "12\n"))) == [[1, 2]]


def test_rules_default_to_plain(tmp_path):
    path = write(tmp_path, "a.txt", "..")
    assert gp.load(path).rules == gp.PLAIN
    assert gp.load(path, rules=gp.SQUARES).rules == gp.SQUARES


@pytest.mark.parametrize("text", ["\ufeff.#\r\n~3\r\n", ".#\r~3", "\n  .#  \n  ~3\t\n\n"])
def test_a_text_map_reads_the_same_however_it_is_saved(tmp_path, text):
    assert contents(gp.load(write(tmp_path, "a.txt", text))) == contents(gp.World.from_text(".#\n~3"))


def test_a_legend_takes_terrain_characters_and_costs_or_is_a_toml_file(tmp_path):
    path = write(tmp_path, "a.txt", "aé░.")
    assert walk(gp.load(path, {"a": gp.Terrain({"walk": 3}), "é": "#", "░": 0.5})) == [[3, 0, 0.5, 1]]
    assert walk(gp.load(path, {"a": 3, "é": 0, "░": 0.5}, rules=gp.Rules())) == [[3, 0, 0.5, 1]]
    legend = write(tmp_path, "legend.toml", 'a = 3\n"é" = 0\n"░" = "9"')
    assert walk(gp.load(path, legend)) == walk(gp.load(path, str(legend))) == [[3, 0, 9, 1]]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "..\n.x", "a.txt: .*'x'.*line 2"),
        ("a.txt", "..\n...", "a.txt: Line 2 has 3 cells"),
        ("a.txt", "", "a.txt: the file is empty"),
        ("a.txt", "..".encode("utf-16"), "UTF-16.*save it as UTF-8"),
        ("a.txt", "..\r\n.é".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.xlsx", "x", r"a.xlsx: the extension '.xlsx'.*\.csv"),
    ],
)
def test_a_broken_file_is_named_with_the_cause(tmp_path, name, data, message):
    with pytest.raises(gp.FileFormatError, match=message):
        gp.load(write(tmp_path, name, data))


@pytest.mark.parametrize("load", [gp.load, gp.load_scenarios, gp.load_legend, gp.load_rules, gp.load_mover])
def test_what_is_not_a_file_is_refused(tmp_path, load):
    with pytest.raises(gp.FileAccessError, match=r"missing\.txt: cannot read"):
        load(tmp_path / "missing.txt")
    with pytest.raises(gp.FileAccessError, match="folder"):
        load(tmp_path)
    with pytest.raises(gp.InvalidTypeError, match="path"):
        load(3)
    with pytest.raises(gp.InvalidValueError, match="null"):
        load("a\0.txt")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_neither_waited_for_nor_replaced(tmp_path):
    os.mkfifo(tmp_path / "a.npz")
    with pytest.raises(gp.FileAccessError, match="device"):
        gp.load(tmp_path / "a.npz")
    with pytest.raises(gp.FileAccessError, match="device"):
        gp.World([[1]]).save(tmp_path / "a.npz")
    assert (tmp_path / "a.npz").is_fifo()


def test_bad_arguments_are_refused(tmp_path):
    path = write(tmp_path, "a.txt", "..")
    with pytest.raises(gp.InvalidTypeError, match="rules"):
        gp.load(path, rules="squares")
    with pytest.raises(gp.InvalidTypeError, match="legend"):
        gp.load(path, ["#"])
    with pytest.raises(gp.InvalidValueError, match="'x' the meaning 'wall'"):
        gp.load(path, {"x": "wall"})
    with pytest.raises(gp.InvalidValueError, match="'x' is -1"):
        gp.load(path, {"x": -1})


def test_an_oversized_text_file_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 5)
    with pytest.raises(gp.LimitError, match="6 bytes"):
        gp.load(write(tmp_path, "a.txt", "......"))


def test_libraries_are_imported_only_when_a_file_needs_them(tmp_path):
    script = "import sys, gridpath; print(*sys.modules); gridpath.load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, write(tmp_path, "a.map", MAP)]
    before, after = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert "gridpath.formats" not in before.split()
    assert not set(after.split()) & {"numba", "PIL", "backports.zstd"}


def test_a_tool_that_freezes_programs_can_see_every_format(tmp_path):
    package = Path(gp.__file__).parent
    finder = modulefinder.ModuleFinder([str(package.parent)], excludes=["gridpath.queries", "gridpath.oracle"])
    finder.run_script(str(write(tmp_path, "game.py", "import gridpath")))
    assert set((package / "formats").rglob("*.py")) <= {Path(found.__file__ or "") for found in finder.modules.values()}
    assert "gridpath.formats.image" in finder.badmodules["PIL"]
