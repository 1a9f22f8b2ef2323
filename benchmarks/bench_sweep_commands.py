"""Every command, each in a new process on a warm cache."""

import functools
import shlex

import numpy as np
import pytest
from PIL import Image

import gridpath as gp

from . import terrain
from .usage import python

TABLE = "Commands, on caves of 2048²"
ALLOWANCE = 0.1
SIDE, TENTH = 2048, 648
COMMANDS = {
    "route": "route {map} {start} {goal}",
    "route --json": "route {map} {start} {goal} --json",
    "route --via": "route {map} {start} {goal} --via {via}",
    "route --png --art": "route {map} {start} {goal} --png {map}.png --art {map}.jpg",
    "plan": "plan {map} {start} {goal}",
    "measure": "measure {map} {path}",
    "reach ENCOUNTER --numbers": "reach {map}.toml orc0 --numbers --budget 6",
    "reach": "reach {map} {start} --moves 2",
    "field --png": "field {map} {goal} --png {map}.png",
    "show": "show {map}",
    "convert": "convert {map} {map}.npz --force",
    "scenarios": "scenarios {map}.scen",
}


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    """Return what to fill into a command, for each size."""
    folder, found = tmp_path_factory.mktemp("maps"), {}
    for side in (SIDE, TENTH):
        costs, path = terrain.caves(side), folder / f"caves{side}.map"
        finder, pairs = gp.Pathfinder(costs), terrain.random_pairs(costs, 100)
        gp.export(finder.world, path)
        rows = [(0, path.name, side, side, *a[::-1], *b[::-1], finder.route(a, b).cost) for a, b in pairs]
        path.with_suffix(".map.scen").write_text("\n".join(["version 1", *("\t".join(map(str, row)) for row in rows)]))
        Image.fromarray((costs > 0).astype(np.uint8) * 200).resize((2 * side, 2 * side)).save(f"{path}.jpg")
        homes = dict.fromkeys(written(start) for start, _ in pairs)
        orcs = [f'orc{number} = {{ at = "{home}", team = "orcs" }}' for number, home in enumerate(homes)]
        patch = ["[[terrain]]", f'cells = ":{side // 4},:"', 'tags = ["difficult"]']
        path.with_suffix(".map.toml").write_text("\n".join([f'map = "{path.name}"', *patch, "[creatures]", *orcs]))
        (start, goal), walls = pairs[0], np.argwhere(costs == 0)
        cells = {"start": start, "goal": goal, "via": pairs[1][0], "wall": walls[len(walls) // 2]}
        found[side] = {"map": shlex.quote(str(path)), **{name: written(cell) for name, cell in cells.items()}}
        found[side]["path"] = " ".join(map(written, finder.route(start, goal)))
    return found


def written(cell):
    return f"{cell[0]},{cell[1]}"


@pytest.mark.parametrize("name", COMMANDS)
def bench_command(race, maps, name):
    large, small = (
        functools.partial(python, "-m", "gridpath", *shlex.split(COMMANDS[name].format(**maps[side])))
        for side in (SIDE, TENTH)
    )
    race(f"`gridpath {name}`", "", large, tenth=small, most_growth=20)


def bench_saying_why_there_is_no_route(race, maps):
    program = "import sys, gridpath.cli; assert gridpath.cli.main(sys.argv[1:]) == 3"
    large, small = (
        functools.partial(python, "-c", program, *shlex.split("route {map} {start} {wall}".format(**maps[side])))
        for side in (SIDE, TENTH)
    )
    race("`gridpath route`, into a wall", "", large, tenth=small, most_growth=20)


def bench_help(race):
    race("`gridpath --help`", "", lambda: python("-m", "gridpath", "--help"))


def bench_warm_up(race):
    race("`gp.warm_up()`", "", lambda: python("-c", "import gridpath; gridpath.warm_up()"))
