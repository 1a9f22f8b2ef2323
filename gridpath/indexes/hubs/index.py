"""Hub labels as a finder's index. Their route is a lower bound, so it is the answer if nothing has got in its way."""

from collections.abc import Generator
from typing import Self

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle, reader
from ...compiler.jit import Switch
from ...graph.graph import Graph
from ...kernels.ask import AT_CELL, Ask
from ...kernels.geometry.cells import distance_between
from ...kernels.grid import INF, STRICT, Grid
from ...kernels.hooks import propose_path
from ...kernels.output.tracing import open_path, prepend_legs
from ...kernels.status import FULL_PATH, NEEDS_SEARCH
from ...kernels.switches import BARE, PROPOSING
from ...kernels.work import Work
from ..base import Changes, Index, Site
from ..baseline import Baseline
from ..hierarchy.building import KERNELS
from ..jumps import Jumps, nudged_diagonal
from .building import build_tables
from .graph import join_corners
from .query import Lookouts, find_waypoints, most_waypoints, new_lookouts
from .rays import NEAREST, cast_slice
from .tables import CornerTables, sort_links

HUBS = Switch("hubs")


@bundle
class HubsView(Bundle):
    tables: CornerTables
    lookouts: Lookouts
    waypoints: Int32s
    price: float


_read = reader(HubsView)


@propose_path.when(HUBS)
def _propose(grid: Grid, work: Work, ask: Ask) -> int:
    view, trip, length = _read(ask.index), work.trip, 0.0
    if grid.price[trip.start] == INF or trip.start == trip.goal or (not BARE and trip.goal_kind != AT_CELL):
        return NEEDS_SEARCH
    count = find_waypoints(view.tables, view.lookouts, trip.start, trip.goal, view.waypoints)
    open_path(work.path, trip.goal)
    for number in range(count - 2, -1, -1):
        length += distance_between(grid, view.waypoints[number], work.path.origin, 0)
        if not prepend_legs(grid, work.path, view.waypoints[number]):
            return FULL_PATH
    best = work.best
    best.end, best.value, best.tie, best.hitches = trip.goal if count else -1, length * view.price, 0.0, 0
    work.aim.skip_slack = 1e-11 * best.value
    return 0


class Hubs(Index):
    switches = (PROPOSING, HUBS)
    kernels = ((cast_slice, ()), (join_corners, (NEAREST,)), (sort_links, ()), *KERNELS)
    needs_preparing = True

    def __init__(self, grid: Grid, tables: CornerTables) -> None:
        self._price, self._tables, self._baseline = grid.usual_price, tables, Baseline(grid)

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        grid = graph.grid
        is_uniform = Jumps.suits(graph) and not grid.unusual and not grid.has_special
        return is_uniform and graph.blueprint.has_open_steps and grid.corners == STRICT and grid.has_diagonals

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        grid = site.graph.grid
        is_open = np.asarray(grid.price).reshape(grid.rows, grid.cols) < INF
        tables = yield from build_tables(is_open, nudged_diagonal(grid))
        return None if tables is None else cls(grid, tables)

    def follow(self, site: Site, changes: Changes) -> bool:
        return self._baseline.follow(changes.boxes)

    def applies(self) -> bool:
        return not self._baseline.improved

    def view(self) -> Bundle:
        tables, waypoints = self._tables, np.empty(most_waypoints(self._tables), np.int32)
        return HubsView(tables=tables, lookouts=new_lookouts(tables), waypoints=waypoints, price=self._price)
