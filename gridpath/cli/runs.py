"""Running one file's scenarios with one algorithm, and timing them."""

import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import gridpath as gp
from gridpath.cli.output import SEARCHING, working

FASTEST, NETWORKX = "fastest", "networkx"
ALGORITHMS = (FASTEST, "dijkstra", "astar", "jump", "landmarks", "hubs", NETWORKX)
MOST_NETWORKX_STEPS = 2_500_000  # a flat map of 512² has fewer. Each takes about half a kilobyte
SAMPLE_SIDE = 24

Pair = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class Run:
    """The arrays have an item for each scenario. A cost counts danger too, and is inf where there is no route."""

    file: Path
    algorithm: str
    pairs: list[Pair]
    prepare_seconds: float
    index_bytes: int | None
    costs: np.ndarray
    seconds: np.ndarray
    expanded: np.ndarray  # NaN where it is not counted


def run(file: Path, world: gp.World, pairs: list[Pair], algorithm: str, prepare: bool, title: str) -> Run:
    if algorithm == NETWORKX:
        return _run_networkx(file, world, pairs, title)
    with working(SEARCHING), contextlib.suppress(gp.InvalidValueError):  # untimed, as it compiles or loads the kernels
        _make_finder(_sample_of(world), algorithm, prepare)
    with working(f"Preparing {title}") as progress:
        began = time.perf_counter()
        finder = _make_finder(world, algorithm, prepare, progress)
        prepare_seconds = time.perf_counter() - began
    with working(SEARCHING):
        finder.route(*max(pairs, key=lambda pair: math.dist(*pair)))  # likewise, and it grows the buffers
    costs, seconds, expanded = np.full(len(pairs), math.inf), np.empty(len(pairs)), np.full(len(pairs), math.nan)
    with working(title) as progress:
        for number, (start, goal) in enumerate(pairs):
            began = time.perf_counter()
            route = finder.route(start, goal)
            seconds[number] = time.perf_counter() - began
            costs[number] = math.inf if route is None else route.cost + route.danger
            progress(number / len(pairs) / 2)
        for number, (start, goal) in enumerate(pairs):  # apart, so that counting disturbs no time
            if costs[number] < math.inf:
                expanded[number] = finder.explain(start, goal).expanded
            progress(0.5 + (number + 1) / len(pairs) / 2)
    return Run(file, algorithm, pairs, prepare_seconds, finder.index_bytes, costs, seconds, expanded)


def _make_finder(
    world: gp.World, algorithm: str, prepare: bool, progress: Callable[[float], None] | None = None
) -> "gp.Pathfinder":
    finder = gp.Pathfinder(world, algorithm=None if algorithm == FASTEST else algorithm)
    if prepare and algorithm == FASTEST:
        finder.prepare(progress)
    corner = (0,) * len(world.shape)
    finder.route(corner, corner)  # the first route builds what needs no preparing
    return finder


def _sample_of(world: gp.World) -> gp.World:
    """Return a small world with the same kinds of terrain."""
    sparse = tuple(slice(None, None, 1 + side // SAMPLE_SIDE) for side in world.shape)
    layers, tags = ({name: plane[sparse] for name, plane in planes.items()} for planes in (world.layers, world.tags))
    return gp.World(layers, tags=tags, rules=world.rules)


def _run_networkx(file: Path, world: gp.World, pairs: list[Pair], title: str) -> Run:
    """Its preparation is building the graph, and its search is `bidirectional_dijkstra`."""
    from gridpath.oracle import Oracle

    steps = np.count_nonzero(sum(world.layers.values())) * (3 ** len(world.shape) - 1)
    if steps > MOST_NETWORKX_STEPS:
        raise gp.InvalidValueError(
            f"networkx cannot serve this map: it has about {steps:,} steps, and the limit is {MOST_NETWORKX_STEPS:,}."
        )
    with working(f"Preparing {title}"):
        began = time.perf_counter()
        oracle = Oracle(world, gp.Mover())
        searches: list[Any] = [oracle.route(start, goal) for start, goal in pairs]
        prepare_seconds = time.perf_counter() - began
    costs, seconds = np.empty((2, len(pairs)))
    with working(title) as progress:
        for number, search in enumerate(searches):
            began = time.perf_counter()
            costs[number] = search.run()
            seconds[number] = time.perf_counter() - began
            progress(number / len(pairs))
    return Run(file, NETWORKX, pairs, prepare_seconds, None, costs, seconds, np.full(len(pairs), math.nan))
