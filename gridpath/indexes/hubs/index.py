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
from ..jumps import Jumps, nudged_diagonal
from .building import build_hierarchy
from .contraction import contract_some
from .graph import join_corners
from .hubs import label_some
from .query import Scratch, find_waypoints, new_scratch
from .rays import NEAREST, cast_slice
from .tables import Hierarchy, file_links

HUBS = Switch("hubs")


@bundle
class HubsView(Bundle):
    hierarchy: Hierarchy
    scratch: Scratch
    waypoints: Int32s
    price: float


_read = reader(HubsView)


@propose_path.when(HUBS)
def _propose(grid: Grid, work: Work, ask: Ask) -> int:
    view, trip, length = _read(ask.index), work.trip, 0.0
    if grid.price[trip.start] == INF or trip.start == trip.goal or (not BARE and trip.goal_kind != AT_CELL):
        return NEEDS_SEARCH
    count = find_waypoints(view.hierarchy, view.scratch, trip.start, trip.goal, view.waypoints)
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
    kernels = ((cast_slice, ()), (join_corners, (NEAREST,)), (contract_some, ()), (label_some, ()), (file_links, ()))
    needs_preparing = True

    def __init__(self, grid: Grid, hierarchy: Hierarchy) -> None:
        self._cells, self._price, self._hierarchy, self._baseline = (
            grid.cells,
            grid.usual_price,
            hierarchy,
            Baseline(grid),
        )

    @classmethod
    def suits(cls, graph: Graph) -> bool:
        grid = graph.grid
        is_uniform = Jumps.suits(graph) and not grid.unusual and not grid.has_special
        return is_uniform and graph.blueprint.has_open_steps and grid.corners == STRICT and grid.has_diagonals

    @classmethod
    def build(cls, site: Site) -> Generator[float, None, Self | None]:
        grid = site.graph.grid
        is_open = np.asarray(grid.price).reshape(grid.rows, grid.cols) < INF
        hierarchy = yield from build_hierarchy(is_open, nudged_diagonal(grid))
        return None if hierarchy is None else cls(grid, hierarchy)

    def follow(self, site: Site, changes: Changes) -> bool:
        return self._baseline.follow(changes.boxes)

    def applies(self) -> bool:
        return not self._baseline.improved

    def view(self) -> Bundle:
        hierarchy, waypoints = self._hierarchy, np.empty(self._cells + 2, np.int32)
        return HubsView(hierarchy=hierarchy, scratch=new_scratch(hierarchy), waypoints=waypoints, price=self._price)
