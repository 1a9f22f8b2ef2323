"""Routes and tables of costs after `prepare(thorough=True)`, and that preparation."""

import functools
import time

import numpy as np
import pytest

import gridpath as gp

from . import peers, targets, terrain
from .bench_routes import each_size, problem
from .racing import Entrant
from .report import duration, figure

TABLE = "Thorough preparation"
PLACES = 32  # the rows of a table, and its columns


@functools.cache
def prepared_problem(shape):
    """Return the costs, the pairs, the finder and the seconds that preparing took."""
    gp.Pathfinder(terrain.weighted((32, 32))).prepare(thorough=True)  # so that compiling is not counted
    costs, pairs, finder = problem(shape)
    began = time.perf_counter()
    finder.prepare(thorough=True)
    return costs, pairs, finder, time.perf_counter() - began


@each_size
def bench_routes(race, shape):
    costs, pairs, finder, seconds = prepared_problem(shape)
    ours, theirs = peers.own_routes(finder, pairs), peers.enter([peers.pyastar2d_routes], costs, pairs)
    result = race(targets.ROUTE_THOROUGH, terrain.label(shape), ours, theirs, queries=len(pairs))
    result.note = f"prepared in {duration(seconds)}"


@pytest.mark.parametrize("thorough", [False, True], ids=["fresh", "thorough"])
@each_size
def bench_cost_table(race, shape, thorough):
    costs, _, finder, *_ = prepared_problem(shape) if thorough else problem(shape)
    cells = terrain.random_cells(costs, 2 * PLACES)
    starts, goals = cells[:PLACES], cells[PLACES:]
    ours = Entrant(lambda: finder.cost_table(starts, goals, workers=1), np.asarray)
    work = f"`cost_table`, {PLACES} × {PLACES}" + ", prepared thoroughly" * thorough
    race(work, terrain.label(shape), ours, peers.enter([peers.dijkstra3d_table], costs, starts, goals))


@pytest.mark.parametrize("side", [256, 1024])
def bench_preparing(race, side):
    prepared_problem((45, 80))
    costs, pairs, finder = problem((side, side))
    theirs = peers.enter([peers.pyastar2d_routes], costs, pairs)
    case = terrain.label(costs.shape)
    result = race(targets.PREPARING_THOROUGHLY, case, lambda: finder.prepare(thorough=True), theirs, once=True)
    if result.peers:
        result.figure = len(pairs) / result.ratio
        result.note = f"as long as {figure(result.figure)} of its routes"
