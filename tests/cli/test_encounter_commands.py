"""Encounters as maps, `plan`, `measure`, and the options for pictures."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridpath as gp
from gridpath.cli import main

FIGHT = """
map = "hall.txt"
rules = "squares"
[[terrain]]
cells = ":,3"
as = "water"
checks = { swim = 12 }
[[terrain]]
cells = ":,4"
as = "water"
checks = { swim = 12 }
[movers.bat]
mode_speeds = { fly = 60 }
[creatures]
ogre = { at = "0,0", size = 2, speed = 20, team = "foes" }
eel = { at = "2,0", speed = 10, mode_speeds = { swim = 10 }, team = "foes" }
hero = { at = "0,8" }
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    Path("hall.txt").write_text(".........\n" * 3)
    Path("fight.toml").write_text(FIGHT)
    for name in ("arena.map.scen", "desert.tsx"):
        Path(name).write_text("?")
    for name in ("inn.toml", "inn.dd2vtt"):
        shutil.copy(Path(__file__).parents[2] / "examples" / name, name)

    def ran(line, code=0):
        returned, (out, err) = main(shlex.split(line)), capsys.readouterr()
        assert returned == code, err
        return json.loads(out) if "--json" in line else out + err

    return ran


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        ("eel 2,5", 25),
        ("2,0 2,5", 25),
        ("2,1 2,5", 30),
        ("eel 2,5 --mode-speed swim=20", 20),
        ("eel 2,5 --mover bat", 12.5),
        ("2,1 2,5 --mover eel", 20),
        ("eel 2,5 --rules plain", 5),
        ("ogre hero", 45),
        ("eel 2,2 --via 0,2 --via 1,5", 40),
    ],
)
def test_a_creature_brings_its_mover_and_options_change_it(run, line, cost):
    assert run(f"route fight.toml {line} --json")["cost"] == cost


def test_each_start_of_reach_brings_its_own_mover(run):
    together = run("reach fight.toml eel ogre hero 2,2 --json")
    alone = [
        run(f"reach fight.toml {start} --json")["areas"][0] for start in ("eel", "ogre", "hero", "2,2 --mover eel")
    ]
    assert [sorted(area["cells"]) for area in together["areas"]] == [sorted(area["cells"]) for area in alone]
    assert np.sum(together["counts"]) == sum(len(area["cells"]) for area in alone)
    assert run("reach fight.toml ogre --within-cells 5 --json")["targets"] == {"hero": [0, 2]}


def test_the_other_commands_take_an_encounter(run):
    assert len(run("show fight.toml --json")["creatures"]) == 3
    assert run("field fight.toml 2,8 --mover bat --json")["values"][2][2] == 15
    assert "not its mover" in run("convert fight.toml fight.npz")
    assert gp.load("fight.npz").checks["swim"][0, 3] == 12
    Path("hall.txt").write_text("..b\n")
    assert '"b" = ' in run("legend fight.toml")


def test_plan(run):
    plan = run("plan fight.toml eel 2,5 --json")
    assert (plan["complete"], plan["cost"], [move["cells"][-1][1] for move in plan["moves"]]) == (True, 25, [2, 4, 5])
    assert "eel to 2,5 takes 1 move, and costs 25.\nMove 1: 2,0 to 2,5" in run("plan fight.toml eel 2,5 --budget 30")
    assert "it is there already" in run("plan fight.toml eel ogre")


def test_plan_says_why_there_is_none(run):
    assert "cannot be made in moves of 5" in run("plan fight.toml ogre hero --budget 5", 3)
    assert run("plan inn.toml ogre bard --json", 3)["blockers"] == [{"kind": "door", "where": [[4, 9], [4, 10]]}]


def test_measure(run):
    path = run("measure fight.toml eel 2,1 2,2 2,3 --mode-speed swim=5 --json")
    assert (path["costs"], path["distance"]) == ([0, 5, 10, 20], 15)
    assert "Step 2, from (2, 1) to (2, 3), is illegal" in run("measure fight.toml eel 2,1 2,3", 1)


def test_plan_names_a_step_that_no_move_can_pay_for(run):
    assert "moves of 5: its step to 2,3 costs 10." in run("plan fight.toml 2,2 2,4 --budget 5", 3)
    Path("queue.toml").write_text("map = 'row.txt'\n[creatures]\na = { at = '0,1', team = 't' }")
    Path("row.txt").write_text("...")
    assert "that each end where a move may" in run("plan queue.toml 0,0 0,2 --team t --budget 1", 3)


def test_measure_says_if_a_move_may_not_end_there(run):
    assert "A move may not end at 1,0." in run("measure fight.toml eel 1,0")
    assert "may not end" not in run("measure fight.toml eel 2,1")


def test_a_squeeze_is_listed_in_the_move_that_enters_it(run):
    assert run("plan inn.toml ogre bard --factor door=half --speed 15").count("Squeezed at 4,9") == 1


def test_a_png_without_pillow_is_refused_before_the_search(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    monkeypatch.setattr(gp, "Pathfinder", None)
    assert "[images]" in run("route fight.toml eel 2,5 --png out.png", 1)


def test_a_check_that_is_rolled_once_is_listed_once(run):
    assert "Rolls: swim DC 12 once for 2,3 to 2,4.\n" in run("route fight.toml eel 2,5 --speed 30 --mode-speed swim=30")
    assert "Distance: 25.\n" in run("route fight.toml eel 2,5 --mode-speed swim=5")
    slow = run("route fight.toml eel 2,5 --speed 15 --mode-speed swim=15")
    assert "Rolls: swim DC 12 at 2,3 in move 1, swim DC 12 at 2,4 in move 2.\n" in slow
    [move] = run("plan fight.toml eel 2,5 --budget 60 --mode-speed swim=5 --json")["moves"]
    assert move["rolls"] == [{"mode": "swim", "dc": 12, "cells": [[2, 3], [2, 4]], "move": 0, "creature": None}]
    Path("rogue.toml").write_text("tumble = true")
    assert "Rolls: tumble past ogre once for 0,1 to 0,0" in run("measure fight.toml 0,2 0,1 0,0 --mover rogue.toml")


def test_route_shades_its_search_on_request(run):
    assert "? searched" in run("route fight.toml eel 2,5 --searched")
    assert run("route fight.toml eel 2,5 --searched --json")["expanded"] >= 5


def test_drops_and_corners(run):
    Path("ledge.txt").write_text("#.\n---\n#_\n---\n._\n")
    run("route ledge.txt 2,0,0 0,0,1 --rules squares", 3)
    assert "Falls 10." in run("route ledge.txt 2,0,0 0,0,1 --rules squares --max-drop 10")
    assert "--max-drop is -1" in run("route ledge.txt 2,0,0 0,0,1 --max-drop -1", 1)
    Path("pit.txt").write_text("._\n_.\n")
    assert run("route pit.txt 0,0 1,1 --rules squares --corners solid --json")["cost"] == 5


def test_a_png_is_over_the_maps_own_art_unless_told_otherwise(run):
    inn = gp.load_encounter("inn.toml").world
    Image.new("RGB", (30, 30), "red").save("red.jpg")
    for options, drawn in {
        "": {"art": "inn.dd2vtt"},
        "--no-art --numbers": {"numbers": True},
        "--art red.jpg --art-box 1,1,29,15": {"art": gp.load_art("red.jpg", (1, 1, 29, 15))},
    }.items():
        run(f"show inn.toml --png out.png {options}")
        assert Path("out.png").read_bytes() == gp.to_png(inn, **drawn)


def test_a_png_never_overwrites_the_art(run):
    Image.new("RGB", (90, 30), "red").save("art.png")
    Path("arty.toml").write_text('map = "hall.txt"\nart = "art.png"')
    old = Path("art.png").read_bytes()
    for line in ("hall.txt --art art.png", "arty.toml", "arty.toml --no-art"):
        assert "overwrite the map's art" in run(f"show {line} --png art.png", 2)
    assert Path("art.png").read_bytes() == old


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("route fight.toml eel 2,5 --mover batt", 1, "Did you mean 'bat'"),
        ("route fight.toml eel 2,5 --via 9,9", 1, "off the map"),
        ("route fight.toml eel 2,5 --via 2,1 --closest", 1, "--closest cannot be combined with --via"),
        ("show arena.map.scen", 1, "run by 'gridpath scenarios'"),
        ("show desert.tsx", 1, "tileset is not a map"),
        ("measure fight.toml eal 2,1", 1, "Did you mean 'eel'"),
        ("show fight.toml --art a.png", 2, "needs --png"),
        ("show fight.toml --png o.png --art square.png", 1, "--art-box LEFT"),
        ("show fight.toml --png o.png --art square.png --art square.png", 1, "one --art for each level"),
        ("show fight.toml --png o.png --art square.png --art-box 1,2", 1, "--art-box is"),
        ("show fight.toml --png o.png --art-box x", 2, "--art-box"),
        ("show fight.toml --png o.png --art-box 0,0,9,9", 2, "no art"),
        ("show fight.toml --png o.png --art none.png", 1, "none.png"),
    ],
)
def test_errors(run, line, code, message):
    Image.new("RGB", (30, 30)).save("square.png")
    assert message in run(line, code)
