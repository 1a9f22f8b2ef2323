import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

import gridpath as gp
from gridpath.cli import main

PROJECT = Path(__file__).parents[2]
COMMANDS = ["show", "route", "plan", "measure", "reach", "field", "legend", "convert", "scenarios"]
FILES = {
    "hall.txt": "..,..\n",
    "moat.txt": "..~..\n",
    "door.txt": ".+.\n",
    "nook.txt": ".#.\n.#.\n...\n",
    "trap.txt": ".^.\n...\n",
    "open.txt": "...\n...\n...\n",
    "bog.txt": ".b.\n",
    "game.toml": '[legend]\nb = 4\n[rules]\npreset = "squares"\n[mover]\nspeed = 10\nmode_speeds = { swim = 20 }\n',
    "tiny.map": "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n",
    "right.scen": "version 1\n0\ttiny.map\t4\t2\t0\t0\t1\t1\t1.41\n0\ttiny.map\t4\t2\t3\t0\t3\t1\t1\n",
    "wrong.scen": "version 1\n0\ttiny.map\t4\t2\t0\t0\t1\t1\t1.42\n0\ttiny.map\t4\t2\t0\t0\t3\t1\t4\n",
}


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder that holds FILES and a saved world."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name, text in FILES.items():
        Path(name).write_text(text)
    camp = gp.World(np.ones((2, 7)), rules=gp.SQUARES)
    camp.place("ogre", (0, 0), team=1, size=2)
    camp.place("troll", (0, 2), team=1, size=2)
    camp.place("hero", (0, 6), team="heroes")
    camp.save("camp.npz")
    return lambda line: Result(main(shlex.split(line)), *capsys.readouterr())


def test_route_draws_and_sums_up(run):
    code, out, err = run("route moat.txt 0,0 0,4 --rules squares")
    assert (code, err) == (0, "")
    assert "0 S * s~* E" in out
    assert out.endswith("0,0 to 0,4 costs 25 in 4 steps: walk 1, swim 1, walk 2.\nDistance: 20.\n")


def test_route_as_json(run):
    assert run("route hall.txt '(0, 1)' 0,3 --json").json == {
        "complete": True,
        "cost": 3,
        "cells": [[0, 1], [0, 2], [0, 3]],
        "costs": [0, 2, 3],
        "modes": ["walk", "walk"],
        "spans": [1, 1, 1],
        "distance": 2,
        "drop": 0,
        "danger": 0,
        "checks": [],
        "rolls": [],
        "crowded": False,
        "breath_left": None,
    }


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        ("hall.txt 0,0 0,4 --rules SQUARES", 25),
        ("hall.txt 0,0 0,4 --rules teriock --condition hidden", 100),
        ("hall.txt 0,0 0,4 --factor difficult=normal", 4),
        ("hall.txt 0,0 0,4 --within-cells 2", 3),
        ("door.txt 0,0 0,2 --factor door=0.25", 5),
        ("moat.txt 0,0 0,4 --mode-speed swim=60", 3.5),
        ("moat.txt 0,0 0,4 --mode-speed swim=60 --speed 15", 3.25),
        ("moat.txt 0,0 0,4 --mode walk --mode swim", 4),
        ("moat.txt 0,0 0,4 --mover game.toml --rules game.toml", 17.5),
        ("moat.txt 0,0 0,4 --mover game.toml --speed 40 --mode-speed dig=5", 5),
        ("bog.txt 0,0 0,2 --legend game.toml", 5),
        ("open.txt 0,0 2,2 --diagonals alternating", 3),
        ("open.txt 0,0 2,2 --diagonals 1.25", 2.5),
        ("nook.txt 0,0 0,2 --diagonals equal --corners loose", 4),
        ("nook.txt 0,0 0,2 --within-cells 2 --no-sight", 0),
        ("trap.txt 0,0 0,2 --diagonals none", 4),
        ("trap.txt 0,0 0,2 --diagonals none --caution 0", 2),
        ("camp.npz ogre hero", 20),
        ("camp.npz 0,0 0,4 --size 2 --team 1", 20),
        ("camp.npz hero 1,5 --diagonals none", 10),
    ],
)
def test_options_reach_the_rules_and_the_mover(run, line, cost):
    assert run(f"route {line} --json").json["cost"] == cost


def test_no_route_has_its_own_exit_code(run):
    code, out, err = run("route moat.txt 0,0 0,4")
    assert (code, out.splitlines()[-1], err) == (3, "No route from 0,0 to 0,4: the terrain at 0,2 is in the way.", "")
    assert run("route nook.txt 0,0 0,1").out.endswith(": the wall at 0,1 is in the way.\n")
    assert run("route nook.txt 0,1 0,2 --budget 0").out.endswith("The start is in a wall.\n")
    over_budget = run("route hall.txt 0,0 0,4 --budget 4 --json")
    blockers = [{"kind": "budget", "where": 5}]
    assert (over_budget.code, over_budget.json) == (
        3,
        {"complete": False, "cost": None, "cells": [], "blockers": blockers},
    )
    nearest = run("route moat.txt 0,0 0,4 --closest --json")
    assert (nearest.code, nearest.json["complete"], nearest.json["cells"]) == (3, False, [[0, 0], [0, 1]])


def test_reach(run):
    assert "0 S 1 3,. ." in run("reach hall.txt 0,0 --speed 3").out
    (area,) = run("reach hall.txt 0,0 --budget 2 --moves 2 --json").json["areas"]
    assert sorted(zip(area["cells"], area["costs"], area["moves"], strict=True)) == [
        ([0, 0], 0, 0),
        ([0, 1], 1, 1),
        ([0, 2], 3, 2),
    ]
    assert run("reach hall.txt 0,0 0,4 --budget 1 --within-cells 1 --json").json["counts"] == [[1, 1, 2, 1, 1]]


def test_field(run):
    assert run("field hall.txt 0,0 --limit 2 --json").json == {"values": [[0, 1, 2, None, None]]}
    assert "0 0 1 2,1 0" in run("field hall.txt 0,0 0,4").out
    (fleeing,) = run("field hall.txt 0,0 --flee --json").json["values"]
    assert np.argmin(fleeing) == 4


def test_show(run):
    assert run("show nook.txt --window 1:,1").out.splitlines()[:3] == ["  1", "1 ##", "2 ."]
    described = run("show camp.npz --json").json
    assert (described["shape"], described["creatures"][2]["cell"]) == ([2, 7], [0, 6])


def test_png_takes_the_place_of_the_drawing(run):
    assert run("route hall.txt 0,0 0,1 --png out.png").out == "0,0 to 0,1 costs 1 in 1 step: walk 1.\n"
    assert Path("out.png").read_bytes() == gp.to_png(gp.Pathfinder(gp.load("hall.txt")).route((0, 0), (0, 1)))


def test_a_picture_never_overwrites_its_map(run):
    Image.new("L", (2, 2), 255).save("map.png")
    picture = Path("map.png").read_bytes()
    assert "overwrite the map" in run("show map.png --png ./map.png").err
    assert Path("map.png").read_bytes() == picture


def test_convert(run):
    assert run("convert moat.txt out.npz --rules squares").code == 0
    assert gp.load("out.npz").rules == gp.SQUARES
    assert "--force" in run("convert nook.txt out.npz").err
    assert gp.load("out.npz").shape == (1, 5)
    assert run("convert nook.txt out.npz --force --json").json["shape"] == list(gp.load("out.npz").shape) == [3, 3]


def test_convert_drops_other_layers_only_when_asked(run):
    assert "--walk-only" in run("convert nook.txt out.csv").err
    assert run("convert moat.txt out.csv --walk-only").code == 0
    assert Path("out.csv").read_text() == "1,1,0,1,1\n"


def test_a_printed_legend_loads_the_map(run):
    Path("start.toml").write_text(run("legend bog.txt").out)
    assert run("route bog.txt 0,0 0,2 --legend start.toml --json").json["cost"] == 2
    assert '"b" = 4\n' in run("legend bog.txt --legend game.toml").out


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("show bog.txt", "--legend"),
        ("show hall.txt --corners x", "--corners is"),
        ("show hall.txt --window 0,0,0", "--window must"),
        ("route hall.txt 0,0 0,1 --mode sail", "--rules"),
        ("route hall.txt 0,0 0,1 --factor mud=2", "--rules"),
        ("route hall.txt 0,0 0,1 --condition asleep", "--rules"),
        ("route hall.txt 0,0 0,1 --mode-speed swim=-1", "--mode-speed swim is"),
        ("route hall.txt 0,0 0,1 --factor door=x", "--factor door is"),
        ("route hall.txt 0,0 0,1 --within-cells -1", "--within-cells is"),
        ("route camp.npz orge hero", "gridpath show"),
        ("route camp.npz ogre hero --team orcs", "--team"),
        ("convert moat.txt moat.npy", "--walk-only"),
    ],
)
def test_errors_name_options_and_not_python(run, line, option):
    message = run(line).err
    assert option in message
    assert not re.search(r"gp\.|np\.|\w[(\[=_]|Mover", message)


@pytest.mark.parametrize("option", ["", "--prepare"])
def test_scenarios_that_match(run, option):
    code, out, _ = run(f"scenarios right.scen {option}")
    assert (code, out.splitlines()[-1]) == (0, "2 of 2 published lengths matched.")
    assert "prepare" in out


def test_scenarios_together(run):
    code, out, _ = run("scenarios right.scen --together 2")
    assert (code, out.splitlines()[-1]) == (0, "2 of 2 agents arrived.")
    [walk] = run("scenarios right.scen --together 1 --json").json["files"]
    assert (walk["arrived"], walk["ticks"], walk["delay"]) == (1, 2, 1)


def test_scenarios_together_that_cannot_all_arrive(run):
    Path("apart.scen").write_text("version 1\n0\ttiny.map\t4\t2\t0\t0\t3\t1\t4\n")
    code, out, _ = run("scenarios apart.scen --together 1")
    assert (code, out.splitlines()[-1]) == (3, "0 of 1 agent arrived.")


def test_scenarios_that_differ(run):
    code, out, _ = run("scenarios right.scen wrong.scen")
    assert code == 4
    assert out.splitlines()[-3:] == [
        "wrong.scen: (0, 0) to (1, 1): published 1.4200, found 1.4142",
        "wrong.scen: (0, 0) to (1, 3): published 4.0000, found no route",
        "2 of 4 published lengths matched.",
    ]
    assert [len(file["mismatches"]) for file in run("scenarios right.scen wrong.scen --json").json["files"]] == [0, 2]


def test_progress_goes_to_a_terminal_and_keeps_out_of_the_result(run, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    assert run("scenarios right.scen --json").json["files"][0]["scenarios"] == 2
    assert re.search(r"right\.scen \(1/1\).*100%", terminal.getvalue())


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("show missing.txt", 1, "missing.txt"),
        ("show bog.txt", 1, "'b'"),
        ("show '[red]\x1b[2J\n.txt'", 1, r"[red]\x1b[2J\n.txt"),
        ("show hall.txt --rules squres", 2, "squares"),
        ("show hall.txt --diagonals 3", 1, "diagonals"),
        ("show hall.txt --window 3", 2, "ROWS,COLS"),
        ("show hall.txt --window 3:,:", 1, "no cell"),
        ("show hall.txt --png nook.txt", 2, ".png"),
        ("show hall.txt --png missing/out.png", 1, "missing"),
        ("route hall.txt 0,0", 2, "GOAL"),
        ("route hall.txt 0,0 0,9", 1, "off the map"),
        ("route hall.txt 0,0 0,1.5", 2, "ROW,COL"),
        ("route hall.txt 0,0 0,1 --speed fast", 2, "--speed"),
        ("route hall.txt 0,0 0,1 --speed nan", 1, "NaN"),
        ("route hall.txt 0,0 0,1 --mode-speed swim", 2, "NAME=VALUE"),
        ("route hall.txt 0,0 0,1 --mode-speed swimm=5", 1, "'swim'"),
        ("route camp.npz orge hero", 1, "'ogre'"),
        ("convert camp.npz camp.csv", 1, "creatures"),
        ("scenarios hall.txt", 1, "version 1"),
        ("scenarios right.scen --together 3", 1, "only 2 agents"),
        ("scenarios wrong.scen --together 2", 1, "'agent 1'"),
        ("scenarios right.scen --together 0", 2, "--together"),
        ("walk", 2, "walk"),
    ],
)
def test_errors_are_one_line(run, line, code, message):
    result = run(line)
    assert (result.code, result.out) == (code, "")
    assert message in result.err
    assert result.err.startswith("gridpath: ") and result.err.removesuffix("\n").isprintable()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_those_on_our_maps_run(run, command):
    shutil.copytree(PROJECT / "examples", "examples")
    examples = re.findall(rf"^ +gridpath ({command} .*)", run(f"{command} --help").out, re.MULTILINE)
    assert examples
    assert [line for line in examples if "examples/" in line and run(line).code] == []


@pytest.mark.parametrize("name", ["command-line.md", "an-ogres-turn.md"])
def test_the_sessions_in_the_manual(run, name):
    shutil.copytree(PROJECT / "examples", "examples")
    page = (PROJECT / "docs" / name).read_text(encoding="utf-8")
    sessions = re.findall(r"^\$ gridpath (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert sessions
    for line, printed in sessions:
        assert run(line).out == printed


def test_the_walk_through_quotes_its_encounter():
    page, encounter = ((PROJECT / name).read_text("utf-8") for name in ("docs/an-ogres-turn.md", "examples/inn.toml"))
    assert f"```toml\n{encounter}```" in page


def test_a_crowd_is_walked_whole_before_it_is_timed(run, monkeypatch):
    crowds, send = [], gp.Traffic.send

    def counted_send(traffic, finder, names, to):
        crowds.append(len(names))
        send(traffic, finder, names, to)

    monkeypatch.setattr(gp.Traffic, "send", counted_send)
    assert run("scenarios right.scen right.scen --together 2").code == 0
    assert crowds == [2] * 4


def test_help_does_not_load_numba():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gridpath", "--help"], capture_output=True, check=True
    )
    assert b"scenarios" in ran.stdout
    assert b" typer" in ran.stderr and b" numba" not in ran.stderr


def test_hexagons_by_an_option_or_by_the_rules(run):
    Path("hexes.toml").write_text('grid = "even-r"\n')
    assert run("route open.txt 0,0 1,1 --grid odd-r --json").json["cost"] == 2
    assert run("route open.txt 0,0 1,1 --rules hexes.toml --json").json["cost"] == 1


def test_a_range_has_a_least_distance_and_a_shape(run):
    counts = run("reach open.txt 0,0 --budget 0 --within-cells 2 --least 2 --shape diamond --json").json["counts"]
    assert counts == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--least 1", "needs --within-cells"),
        ("--within-cells 1 --least 2", "--least is 2, which is above --within-cells"),
        ("--within-cells 1 --shape diamond --grid odd-q", "no range of the shape 'diamond'"),
        ("--grid hex", "Unknown grid 'hex'"),
    ],
)
def test_a_bad_range_or_grid_is_named(run, options, cause):
    result = run(f"route open.txt 0,0 2,2 {options}")
    assert result.code and cause in " ".join(result.err.split())
