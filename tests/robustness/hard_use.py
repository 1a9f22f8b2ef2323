"""What the robustness tests share: a scene, results as plain data, and scripts run in a process of their own."""

import os
import subprocess
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pytest

import gridpath as gp

START, GOAL = (0, 0), (4, 6)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and resource limits")


def dungeon():
    """Return a small world that has some of everything."""
    world = gp.World.from_text(
        """
        ..,.^..
        .#..#..
        ..ww._.
        .3..#..
        .......
        """,
        rules=gp.TERIOCK,
    )
    world.set_wall((0, 1), (0, 2))
    world.set_door((4, 3), (4, 4))
    world.link((3, 0), (0, 5), 5)
    world.place("orc", START, team="orcs")
    world.place("elf", (3, 6))
    return world


def orc_finder(world=None):
    return gp.Pathfinder(world or dungeon(), gp.Mover(team="orcs", breath=12, teleport=gp.Teleport(10)))


def plain(value):
    """Return all that a result or a world says, as data that `==` compares."""
    match value:
        case gp.Route():
            return list(value), plain(value.costs), value.modes, value.danger, value.complete, value.breath_left
        case gp.Area():
            return sorted(zip(value, value.costs.tolist(), value.moves.tolist(), strict=True))
        case gp.Report():
            return plain(value.route), value.blockers, str(value)
        case gp.Field():
            return plain(value.values)
        case gp.Pathfinder():
            return plain(value.world), value.mover, plain(value.danger)
        case gp.World():
            parts = "layers", "tags", "checks", "danger", "doors", "links", "creatures"
            return value.rules, set(value.walls), [plain(getattr(value, part)) for part in parts]
        case np.ndarray():
            assert not np.isnan(value).any()
            return value.tolist()
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list() | gp.Routes() | gp.Areas():
            return [plain(item) for item in value]
    return value


def run_script(source, *arguments, timeout=900, **environment):
    """Return what a script prints. It can import this folder, and its crash or hang fails only the one test.

    The time allows for compiling. Scripts that could hang call `watchdog` once they have compiled.
    """
    folders = [str(Path(gp.__file__).parent.parent), str(Path(__file__).parent)]
    run = subprocess.run(
        [sys.executable, "-P", "-X", "faulthandler", "-c", textwrap.dedent(source), *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders), "OPENBLAS_NUM_THREADS": "1"} | environment,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-5000:]
    return run.stdout.strip()
