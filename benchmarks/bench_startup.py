"""A new process, from its start to its first route, or to the end of `warm_up`."""

import pytest

from . import targets
from .racing import Entrant
from .report import figure
from .usage import python

TABLE = "Start-up"
ALLOWANCE = 2.0
FIRST_ROUTE = "import gridpath as gp; assert gp.Pathfinder([{row}] * 31 + [[1] * 32]).route((0, 0), (0, 31))"
ROWS = {"weighted": [1, 2, 0, 3] * 8, "uniform": [1, 1, 0, 1] * 8}
WARM_UP = """
import os, gridpath as gp
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
gp.warm_up()
"""


def race_import(race, target, case, program, cache, once):
    """Time a program in a new process, as a multiple of one that only imports Numba."""
    theirs = {"`import numba`": Entrant(lambda: python("-c", "import numba"))}
    result = race(target, case, lambda: python("-c", program, NUMBA_CACHE_DIR=cache), theirs, once=once)
    result.figure = 1 / result.ratio
    result.note = f"{figure(result.figure)}× its time"


@pytest.mark.parametrize("cache", ["cold", "warm"])
@pytest.mark.parametrize("kind", ROWS)
def bench_first_route(race, tmp_path_factory, kind, cache):
    cold, folder = cache == "cold", tmp_path_factory.getbasetemp() / f"cache_{kind}"  # the cold run warms it
    assert not (cold and folder.exists())
    target = targets.START_COLD if cold else targets.START_WARM
    race_import(race, target, kind, FIRST_ROUTE.format(row=ROWS[kind]), folder, once=cold)


def bench_cold_warm_up(race, tmp_path):
    race_import(race, targets.WARM_UP_COLD, "every kernel", WARM_UP, tmp_path, once=True)


def bench_import(race):
    race("`import gridpath`", "", lambda: python("-c", "import gridpath"))
