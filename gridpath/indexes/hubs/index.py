"""Hub labels as a finder's index. Their route is a lower bound, so it is the answer if nothing has got in its way."""

from collections.abc import Generator
from typing import Self

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle, reader
from ...compiler.jit import Switch, helper
from ...graph.graph import Graph
from ...kernels.ask import AT_CELL, Ask
from ...kernels.geometry.cells import distance_between
from ...kernels.grid import INF, TIE, Grid
from ...kernels.hooks import propose_path
from ...kernels.output.tracing import open_path, prepend_legs
from ...kernels.search.endings import arrives
from ...kernels.search.heuristics import distance_to_goal
from ...kernels.status import FULL_PATH, NEEDS_SEARCH
from ...kernels.switches import BARE, PROPOSING
from ...kernels.work import Work
from ..base import Changes, Index, Site
from ..endings import list_endings
from ..hierarchy.building import KERNELS
from ..jumps import Jumps, nudged_diagonal
from .baseline import Baseline
from .building import build_tables
from .graph import join_corners
from .query import Lookouts, find_waypoints, most_waypoints, new_lookouts
from .rays import NEAREST, cast_slice, is_direct
from .tables import CornerTables, sort_links

HUBS = Switch("hubs")
_NEAR, _MOST_ENDINGS = 32, 32  # for a goal that is nearer, or has more, one jump search beats a query for each


@bundle
class HubsView(Bundle):
    tables: CornerTables
    lookouts: Lookouts
    waypoints: Int32s
    count: int  # of those
    endings: Int32s
    bounds: Float64s  # on the length of the way to each
    price: float


_read = reader(HubsView)


@helper
def _measure(grid: Grid, view: HubsView, start: int, goal: int) -> float:
    """Write the waypoints from one cell to another, and return their length."""
    view.count = find_waypoints(view.tables, view.lookouts, start, goal, view.waypoints)
    length = 0.0 if view.count else INF
    for number in range(1, view.count):
        length += distance_between(grid, view.waypoints[number - 1], view.waypoints[number], 0)
    return length


@helper
def _nearest_ending(grid: Grid, work: Work, view: HubsView, count: int) -> int:
    """Return it, or -1. The way to a cell bounds those to the endings in its sight, and the goal sees most."""
    start, endings, bounds, nearest, least = work.trip.start, view.endings, view.bounds, -1, INF
    for number in range(count):
        bounds[number] = distance_between(grid, start, endings[number], 0)
    cell, turn = work.trip.goal, -1
    while True:
        if cell != start and grid.price[cell] < INF:
            length = _measure(grid, view, start, cell)
            for number in range(count):
                if is_direct(view.tables.rays, endings[number], cell):
                    bounds[number] = max(bounds[number], length - distance_between(grid, endings[number], cell, 0))
            if turn >= 0 and length < least:
                nearest, least = cell, length
        if turn >= 0:
            bounds[turn] = INF
        turn = 0
        for number in range(count):
            turn = number if bounds[number] < bounds[turn] else turn
        if not bounds[turn] * (1 + TIE) < least:
            return nearest
        cell = endings[turn]


@propose_path.when(HUBS)
def _propose(grid: Grid, work: Work, ask: Ask) -> int:
    view, trip, best = _read(ask.index), work.trip, work.best
    if grid.price[trip.start] == INF or arrives(grid, work, ask, trip.start) or trip.start == trip.goal:
        return NEEDS_SEARCH
    end = trip.goal
    if not BARE and trip.goal_kind != AT_CELL:
        is_far = distance_to_goal(grid, work, trip.start, 0) > _NEAR
        count = list_endings(grid, work, ask, view.endings) if is_far else -1
        end = _nearest_ending(grid, work, view, count) if count > 0 else -1
        if end < 0:
            return NEEDS_SEARCH
    length = _measure(grid, view, trip.start, end)
    open_path(work.path, end)
    work.path.is_doubtful = view.tables.is_stale
    for number in range(view.count - 2, -1, -1):
        if not prepend_legs(grid, work.path, view.waypoints[number]):
            return FULL_PATH
    best.end, best.value, best.tie, best.hitches = end if view.count else -1, length * view.price, 0.0, 0
    work.aim.skip_slack = 1e-11 * best.value if view.count else 0.0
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
        return is_uniform and graph.blueprint.has_open_steps and grid.has_diagonals and graph.has_strict_corners()

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        grid = site.graph.grid
        is_open = np.asarray(grid.price).reshape(grid.rows, grid.cols) < INF
        tables = yield from build_tables(is_open, nudged_diagonal(grid))
        return None if tables is None else cls(grid, tables)

    def follow(self, site: Site, changes: Changes) -> bool:
        self._tables.is_stale |= bool(changes.boxes)
        return self._baseline.follow(changes.boxes)

    def applies(self) -> bool:
        return not self._baseline.improved

    def view(self) -> Bundle:
        tables, waypoints = self._tables, np.empty(most_waypoints(self._tables), np.int32)
        view = HubsView(tables=tables, lookouts=new_lookouts(tables), waypoints=waypoints, price=self._price)
        return view.but(endings=np.empty(_MOST_ENDINGS, np.int32), bounds=np.empty(_MOST_ENDINGS))
