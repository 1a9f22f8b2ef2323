"""A *bargain* is a hop that costs less than the hierarchy's route between its ends. Only an edit can make one."""

import numpy as np

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.ask import Ask
from ...kernels.geometry.cells import cell_at, line_count, window_of
from ...kernels.grid import Box, Grid
from ...kernels.status import PAUSED, TOO_MUCH_EFFORT
from ...kernels.work import Work
from ..hierarchy.descending import begin_descent, descend
from ..hierarchy.meeting import add_fan, climb
from .compass import Compass
from .survey import list_and_digest

_MOST_BARGAINS = 1 << 13  # past this, nobody is going to undo the edits
_CLEARLY_LESS = 1 - 1e-12
_SLICE, _EFFORT_OF_A_CHECK = 1 << 18, 64  # in states listed


@bundle
class Bargains(Bundle):
    count: int
    source: Int32s
    target: Int32s
    cost: Float64s
    have_changed: bool
    reviewed: int  # how many cells of the box in hand are done
    checks_left: int  # edited states that are still worth looking into


def new_bargains() -> Bargains:
    source, target = np.empty((2, _MOST_BARGAINS), np.int32)
    return Bargains(source=source, target=target, cost=np.empty(_MOST_BARGAINS))


@kernel
def review_hops(grid: Grid, work: Work, ask: Ask, compass: Compass, bargains: Bargains, box: Box) -> int:
    """Bring the survey and the bargains up to date with the hops that start in a box. Return 0 or a failure."""
    survey, width, effort = compass.survey, box.col_1 - box.col_0, 0
    work.meter.fault = 0
    while bargains.reviewed < width * line_count(window_of(box)):
        if effort > _SLICE:
            return PAUSED
        line, height = bargains.reviewed // width, box.row_1 - box.row_0
        cell = cell_at(
            grid, box.level_0 + line // height, box.row_0 + line % height, box.col_0 + bargains.reviewed % width
        )
        for state in range(cell, grid.layers * grid.cells, grid.cells):
            is_edited = int(list_and_digest(grid, work, ask, state) != survey.digest[state])
            if work.meter.fault:
                return work.meter.fault
            if survey.is_edited[state]:
                _drop_from(bargains, state)
            survey.edited += is_edited - survey.is_edited[state]
            survey.is_edited[state] = is_edited
            if is_edited and work.hops.count and not _add_from(work, compass, bargains, state):
                return TOO_MUCH_EFFORT
            effort += 1 + is_edited * _EFFORT_OF_A_CHECK
        bargains.reviewed += 1
    return 0


@inline
def _put(bargains: Bargains, number: int, source: int, target: int, cost: float) -> None:
    bargains.source[number], bargains.target[number], bargains.cost[number] = source, target, cost
    bargains.have_changed = True


@inline
def _drop_from(bargains: Bargains, state: int) -> None:
    for number in range(bargains.count - 1, -1, -1):
        if bargains.source[number] == state:
            last = bargains.count = bargains.count - 1
            _put(bargains, number, bargains.source[last], bargains.target[last], bargains.cost[last])


@helper
def _add_from(work: Work, compass: Compass, bargains: Bargains, state: int) -> bool:
    """Add the bargains among the listed hops. Return False if it is time to give up."""
    hierarchy, hops, toll = compass.hierarchy, work.hops, compass.survey.toll
    bargains.checks_left -= 1
    if bargains.checks_left < 0 or bargains.count + hops.count > _MOST_BARGAINS:
        return False
    compass.near.fans = 0
    add_fan(compass.near, state, 0.0)
    climb(hierarchy, compass.scratch, compass.near)
    begin_descent(compass.descent, compass.near)
    for hop in range(hops.count):
        other = hops.state[hop]
        known = descend(hierarchy, compass.descent, hierarchy.into.links, other) + (toll[other] - toll[state])
        if hops.cost[hop] < known * _CLEARLY_LESS:
            _put(bargains, bargains.count, state, other, hops.cost[hop])
            bargains.count += 1
    return True
