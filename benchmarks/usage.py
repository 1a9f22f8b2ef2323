"""Costs that a race does not measure: preparing, and work in a new process."""

import os
import subprocess
import sys
import time
import tracemalloc

import gridpath as gp

from . import terrain
from .report import duration, figure


def prepare(finder: gp.Pathfinder, thorough: bool = False) -> str:
    """Prepare a finder, and say how long that took and how much memory it holds."""
    for costs in (terrain.weighted((32, 32)), terrain.scattered(32)):  # so that compiling is not counted
        gp.Pathfinder(gp.World(costs, rules=finder.world.rules)).prepare(thorough=thorough)
    tracemalloc.start()
    try:
        began = time.perf_counter()
        finder.prepare(thorough=thorough)
        seconds = time.perf_counter() - began
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return f"prepared in {duration(seconds)}; holds {figure(held / 1e6)} MB, allocates {figure(peak / 1e6)} MB at most"


def python(*arguments: object, **environment: object) -> str:
    """Run a new interpreter and return what it prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
