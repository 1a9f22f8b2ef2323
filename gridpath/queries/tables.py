"""Answering `cost_table`: from labels, from one spread for each start, or else route by route."""

import math
from typing import Any

import numpy as np

from ..indexes.thorough import ThoroughHubs
from ..indexes.thorough.compass import MOST_ROOTS
from ..indexes.thorough.costs import Column, fill_column
from ..kernels.ask import Ask
from .goals import Goals, Range
from .pairs import effort_of_routes, routes_between
from .places import cells_at, identify, read_places
from .runtime.batches import check_result_size, run_batch
from .runtime.session import Floats, Int32s, Session
from .spreading import area_strategy, list_areas

_ROUTES_AT_ONCE, _STARTS_AT_ONCE = 1 << 12, 1 << 14
_SAMPLE = 32  # starts and goals, to judge the lengths of routes by
_EFFORT_OF_A_COLUMN, _EFFORT_OF_A_ROUTE = 256, 64  # in cells of a spread, beside any search


def cost_table(session: Session, starts: Any, goals: Any, workers: int, reach: Range) -> Floats:
    origins, targets = read_places(session, starts, "start"), read_places(session, goals, "goal")
    check_result_size(len(origins) * len(targets))
    identify(session, origins)
    table, ask = np.full((len(origins), len(targets)), math.inf), session.asks.travelling
    if not table.size:
        return table
    is_done = np.zeros(len(origins), np.bool_)
    if fill := _shared_way(session, reach.aimed(ask), origins, targets):
        endings = _Endings(session, targets, reach)
        is_done = np.asarray(session.grid.price)[cells_at(session, origins)] < math.inf  # one in a wall is no place
        table[is_done] = fill(session, origins[is_done], endings, workers)
    if not is_done.all():
        table[~is_done] = _by_routes(session, origins[~is_done], targets, workers, reach)
    return table


class _Endings:
    """The cells where a route to each goal may end, if nobody stands there."""

    def __init__(self, session: Session, targets: Int32s, reach: Range) -> None:
        self.cells, lengths = targets, np.ones(len(targets), np.int64)
        if reach.within is not None or targets.min() < 0:
            each, total = [], 0
            for target in targets.reshape(-1, 1):
                each.append(Goals.of(session, target, reach).positions(session)[0])
                check_result_size(total := total + len(each[-1]))
            self.cells, lengths = np.concatenate(each), np.array([len(cells) for cells in each])
        self.count, self._bounds = len(targets), np.concatenate([[0], np.cumsum(lengths)])
        self._has_any = lengths > 0

    def of(self, goal: int) -> Int32s:
        return self.cells[self._bounds[goal] : self._bounds[goal + 1]]

    def least(self, costs: Floats, out: Floats) -> None:
        """Write the least of some costs by cell for each goal that has an ending."""
        out[self._has_any] = np.minimum.reduceat(costs[self.cells], self._bounds[:-1][self._has_any])


def _shared_way(session: Session, ask: Ask, origins: Int32s, targets: Int32s) -> Any:
    """Return the function that fills the table fastest, or None if that is to find its routes."""
    grid = session.grid
    if ask.caution or ask.teleports.uses or ask.breath.lungs < math.inf or grid.size > 1:
        return None  # the route is not simply the cheapest way to a cell
    by_rows = len(origins) * grid.cells
    index = session.index(ThoroughHubs)
    most_endings = (2 * ask.goal.within + 1) ** len(session.engine.shape) * grid.layers
    if index and index.is_exact and not ask.has_crowd and most_endings <= MOST_ROOTS:
        return _by_labels if len(targets) * (_EFFORT_OF_A_COLUMN + len(origins)) < by_rows else _by_spreads
    some_origins, some_targets = (places[:: len(places) // _SAMPLE + 1] for places in (origins, targets))
    pairs = some_origins.repeat(len(some_targets)), np.tile(some_targets, len(some_origins))
    searching = effort_of_routes(session, ask, *pairs) / len(pairs[0]) * len(origins)
    by_columns = len(targets) * (min(searching, grid.cells) + _EFFORT_OF_A_ROUTE * len(origins))
    return _by_spreads if by_rows < by_columns else None


def _by_labels(session: Session, origins: Int32s, endings: _Endings, workers: int) -> Floats:
    index, columns = session.index(ThoroughHubs), np.empty((endings.count, len(origins)))

    def job(own: Session, goal: int, last: int) -> int:
        compass = own.view(index).compass
        for first in range(0, len(origins), _STARTS_AT_ONCE):
            some = slice(first, first + _STARTS_AT_ONCE)
            column = Column(starts=origins[some], endings=endings.of(goal), costs=columns[goal, some])
            fill_column(own.grid, compass, column)
        return goal + 1

    run_batch(session, endings.count, workers if len(origins) > _EFFORT_OF_A_COLUMN else 1, job)
    return columns.T


def _by_spreads(session: Session, origins: Int32s, endings: _Endings, workers: int) -> Floats:
    table = np.full((len(origins), endings.count), math.inf)
    strategy, ask = area_strategy(session, session.asks.travelling, math.inf, is_large=True)

    def job(own: Session, row: int, last: int) -> int:
        if len(own.work.found.cell) <= len(own.work.states.weight):
            own.space.reserve_found(len(own.work.states.weight) + 1)
        list_areas(own, strategy, ask, own.trip(int(origins[row])), 0, 1)
        found, costs = own.work.found, np.full(own.grid.cells, math.inf)
        costs[found.cell[: found.count]] = found.value[: found.count]
        endings.least(costs, table[row])
        return row + 1

    run_batch(session, len(origins), workers, job)
    return table


def _by_routes(session: Session, origins: Int32s, targets: Int32s, workers: int, reach: Range) -> Floats:
    """Routes to one goal are asked for together, so that they can share a search back from it."""
    columns = np.empty(len(targets) * len(origins))
    stride = len(origins) if len(origins) >= _SAMPLE // 4 else len(columns)
    for begin in range(0, len(columns), stride):
        for first in range(begin, begin + stride, _ROUTES_AT_ONCE):
            goals, starts = np.divmod(np.arange(first, min(first + _ROUTES_AT_ONCE, begin + stride)), len(origins))
            costs = routes_between(session, origins[starts], targets[goals], workers, reach).costs
            columns[first : first + len(costs)] = costs
    return columns.reshape(len(targets), len(origins)).T
