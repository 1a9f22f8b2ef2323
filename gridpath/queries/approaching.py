"""Answering `route` with all its options, one of which is to come as close as can be to a goal that is out of reach."""

import math
from typing import Any

import numpy as np

from ..kernels.ask import Ask
from ..kernels.geometry.boxes import box_of, cells_in, grow
from ..kernels.geometry.tables import squared_distances
from ..model import checking
from ..model.layouts import HEXAGON_PITCH
from .goals import Goals, Range, resting_places
from .places import cell_at, read_place
from .results.route import Route, cut_short
from .routing import best_route
from .runtime.session import Int32s, Session
from .spreading import reachable_cells
from .terms import check_budget, continued

_MOST_TRIES = 6
_FARTHEST_TRIED = 64  # cells from the goal


def _nearest_to(session: Session, cells: Int32s, target: int) -> Int32s:
    squares = squared_distances(session.grid, cells, target)
    return cells[squares == squares.min()]


def closest_cells(session: Session, ask: Ask, start: int, target: int, budget: float) -> Int32s:
    """Return those of the cells where a move from the start may end that are nearest to a target in a straight line."""
    return _nearest_to(session, reachable_cells(session, ask, start, budget), target)


def _try_the_nearest(session: Session, ask: Ask, start: int, target: int) -> Route | None:
    """Most such goals are walls, creatures or closets, and the cells around them are reached without a look at all."""
    grid, origin, radius, tries = session.grid, cell_at(session, start), 2, 0
    shut_in = np.zeros(0, np.int32)
    while radius <= _FARTHEST_TRIED and tries < _MOST_TRIES:
        margin = int(radius / HEXAGON_PITCH) if grid.is_hexagonal else radius
        cells = cells_in(grid, grow(grid, box_of(grid, target), margin, margin, margin))
        cells = np.setdiff1d(cells[squared_distances(grid, cells, target) <= radius**2], shut_in, assume_unique=True)
        if not len(cells := resting_places(session, ask, cells, origin)):
            radius *= 2
            continue
        cells, tries = _nearest_to(session, cells, target), tries + 1
        found = best_route(session, Goals.of(session, cells).aimed(ask), start, start, math.inf)
        enclosure = session.work.enclosure
        if found is not None or not enclosure.count:
            return found
        shut_in = np.union1d(shut_in, np.concatenate([cells, enclosure.cells[: enclosure.count]]))
    return None


def closest_route(session: Session, ask: Ask, start: int, goal: int, budget: float) -> Route:
    target, is_placed = cell_at(session, goal), session.grid.price[cell_at(session, start)] < math.inf
    found = (
        _try_the_nearest(session, ask, start, target)
        if budget == math.inf and is_placed and session.grid.size == 1
        else None
    )
    if found is None:
        cells = closest_cells(session, ask, start, target, budget)
        found = best_route(session, Goals.of(session, cells).aimed(ask), start, start, budget)
    assert found is not None
    return cut_short(found)


def route(session: Session, start: Any, goal: Any, budget: Any, closest: Any, reach: Range, *leg: Any) -> Route | None:
    ask, closest = continued(session, session.asks.travelling, *leg), checking.flag(closest, "closest")
    origin, target = read_place(session, start, "The start"), read_place(session, goal, "The goal")
    budget = check_budget(budget, math.inf)
    found = best_route(session, reach.aimed(ask), origin, target, budget)
    return closest_route(session, ask, origin, target, budget) if found is None and closest else found
