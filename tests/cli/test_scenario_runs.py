"""`gridpath scenarios`, comparing algorithms."""

import csv
import dataclasses
import io
import json
import shlex
from pathlib import Path

import pytest
from PIL import Image

from gridpath.cli import main, runs

FILES = {
    "wood.map": "type octile\nheight 3\nwidth 3\nmap\n.T.\n.T.\n...\n",
    "wood.scen": "version 1\n0\twood.map\t3\t3\t0\t0\t2\t0\t6\n0\twood.map\t3\t3\t0\t2\t1\t2\t1\n",
    "trees.toml": "[legend]\nT = 3\n",
    "cube.3dmap": "voxel 3 1 2\n1 0 0\n",
    "cube.3dscen": "version 1\ncube.3dmap\n0 0 0 2 0 0 4 2\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name, text in FILES.items():
        Path(name).write_text(text)
    return lambda line: (main(["scenarios", *shlex.split(line)]), *capsys.readouterr())


def test_a_row_of_the_table_for_each_algorithm(run):
    code, out, _ = run("wood.scen --algorithm dijkstra,astar,jump --algorithm landmarks,hubs,networkx")
    rows = [line.split() for line in out.splitlines()[4:10]]
    assert [row[:3] for row in rows] == [[name, "2", "0"] for name in runs.ALGORITHMS[1:]]
    assert (code, out.splitlines()[-1]) == (0, "12 of 12 published lengths matched.")


def test_csv_has_a_row_for_each_query_and_algorithm(run):
    Path("=1+1.scen").write_text(FILES["wood.scen"])
    _, out, _ = run("=1+1.scen --algorithm dijkstra,networkx --csv -")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [(row["scenario"], row["algorithm"], row["cost"], row["expanded"].isdigit()) for row in rows] == [
        ("1", "dijkstra", "6.0", True),
        ("2", "dijkstra", "1.0", True),
        ("1", "networkx", "6.0", False),
        ("2", "networkx", "1.0", False),
    ]
    assert (rows[0]["file"], rows[0]["goal_col"], rows[0]["matches"]) == ("./=1+1.scen", "2", "1")
    assert run("wood.scen --csv runs.csv")[0] == 0 and len(Path("runs.csv").read_text().splitlines()) == 3


def test_a_plot_of_a_file_with_dollars_in_its_name(run):
    Path("$\\x$.scen").write_text(FILES["wood.scen"])
    assert run("'$\\x$.scen' --algorithm astar,networkx --plot runs.png")[0] == 0
    with Image.open("runs.png") as picture:
        assert len(picture.getcolors(1 << 16)) > 10


@pytest.mark.parametrize(
    ("options", "reference", "first"),
    [
        ("--legend trees.toml", "dijkstra", "4.0"),
        ("--legend trees.toml --algorithm astar,networkx", "networkx", "4.0"),
        ("--diagonals equal --corners ignore", "dijkstra", "4.0"),
    ],
)
def test_other_terrain_and_rules_are_checked_against_a_search(run, options, reference, first):
    code, out, _ = run(f"wood.scen {options} --csv runs.csv")
    assert code == 0 and out.endswith(f"matched those of {reference}.\n")
    assert next(csv.DictReader(Path("runs.csv").read_text().splitlines()))["expected"] == first


def test_a_weighted_run_that_differs(run, monkeypatch):
    honest = runs.run
    monkeypatch.setattr(runs, "run", lambda *given: dataclasses.replace(it := honest(*given), costs=it.costs + 1e-4))
    code, out, _ = run("wood.scen --legend trees.toml --algorithm astar")
    assert code == 4 and "(0, 0) to (0, 2): dijkstra 4.0000, found 4.0001 by astar" in out


def test_voxels_and_an_algorithm_that_cannot_serve_them(run):
    code, out, err = run("cube.3dscen --algorithm jump,astar --json")
    [found] = json.loads(out)["files"]
    assert (code, found["algorithm"], found["mismatches"], found["index_bytes"]) == (1, "astar", [], 0)
    assert "'jump' cannot serve" in err and "one level" in err


@pytest.mark.parametrize(
    "options",
    [
        "--algorithm fast",
        "--csv wood.map",
        "--plot nowhere/a.png",
        "--plot a.txt",
        "--csv - --json",
        "--together 1 --csv -",
    ],
)
def test_bad_usage(run, options):
    code, out, err = run(f"wood.scen {options}")
    assert (code, out) == (2, "") and options.split()[0] in err
