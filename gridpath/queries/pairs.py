"""Answering `routes`."""

import math
from typing import Any

import numpy as np

from ..kernels.ask import Ask, Batch, Guide
from ..kernels.output.records import RECORD
from ..model import InvalidValueError
from ..model.cells import cells_of
from .goals import Range
from .places import cells_at, read_places
from .results.routes import Routes
from .routing import costs_to_goal, learn_from_failure, search
from .runtime.batches import check_result_size, run_batch
from .runtime.session import Int32s, Session
from .strategies import Strategy, route_strategies, scope_of

_ROOMY = 1 << 16  # records; with fewer, a batch would come back to Python too often
_NO_BUDGET = np.array([math.inf])
# What a route takes, in cells of a spread, as a factor of its length and of its length squared.
_EFFORT = {"hubs": (0, 0), "jump": (2, 0), "landmarks": (0, 1 / 8), "chunks": (0, 1 / 4)}


def routes(session: Session, starts: Any, goals: Any, workers: int, reach: Range) -> Routes:
    origins, targets = _pair_up(read_places(session, starts, "start"), read_places(session, goals, "goal"))
    return routes_between(session, origins, targets, workers, reach)


def routes_between(session: Session, origins: Int32s, targets: Int32s, workers: int, reach: Range) -> Routes:
    ask, found = reach.aimed(session.asks.travelling), _Found(len(origins))
    if should_share_a_search(session, ask, origins, targets):
        ask = ask.but(guide=Guide(costs=costs_to_goal(session, ask, int(targets[0]))))
    batch, scope = Batch(starts=origins, goals=targets, budgets=_NO_BUDGET), scope_of(session, ask)
    in_use: dict[Session, tuple[Strategy, Ask]] = {}

    def job(own: Session, first: int, last: int) -> int:
        if last - first > 1 and len(own.space.records) < _ROOMY * RECORD.itemsize:
            own.space.reserve_records(_ROOMY)
        if not own.work.meter.is_paused:  # another thread may build an index at any time
            in_use[own] = next(route_strategies(own, ask, scope))
        strategy, asked = in_use[own]
        done = own.run(strategy.compiled, asked, batch, first, last)
        outcomes = np.array(own.work.outcomes[: done - first])
        records = own.space.records[: own.work.records.count * RECORD.itemsize].tobytes()
        found.add(records, first, np.maximum(outcomes, 0))
        if not outcomes[-1] and not own.work.meter.is_paused:
            learn_from_failure(own)
        if (again := (outcomes < 0).nonzero()[0]).size:
            with own.helper() as careful:  # the next trip may be paused in this session's workspace
                for number in (first + again).tolist():
                    if route := search(careful, ask, int(origins[number]), int(targets[number]), math.inf):
                        found.add(route._bytes, number, np.array([len(route)]))
        return done

    run_batch(session, len(origins), workers, job)
    return Routes(session.engine.setting, found.pieces, found.spans, found.costs)


class _Found:
    """The records of a batch. Threads add to it in any order."""

    def __init__(self, count: int) -> None:
        self.pieces: dict[int, bytes] = {}
        self.costs = np.full(count, math.inf)
        self.spans = np.zeros((count, 3), np.int64)
        self._cells = 0

    def add(self, records: bytes, first: int, lengths: Any) -> None:
        if records:
            self._cells += len(records) // RECORD.itemsize
            check_result_size(self._cells)
            ends, numbers = lengths.cumsum(), lengths.nonzero()[0]
            key = first + int(numbers[0])  # no other piece holds that route
            self.pieces[key] = records
            spans = self.spans[first : first + len(lengths)]
            spans[:, 0], spans[:, 1], spans[:, 2] = key, ends - lengths, lengths
            self.costs[first + numbers] = np.frombuffer(records, RECORD)["cost"][ends[numbers] - 1]


def _pair_up(origins: Int32s, targets: Int32s) -> tuple[Int32s, Int32s]:
    if len(origins) == len(targets):
        return origins, targets
    if 1 not in (len(origins), len(targets)):
        raise InvalidValueError(
            f"There are {len(origins)} starts but {len(targets)} goals. Give one of each, or a single one."
        )
    return (origins.repeat(len(targets)), targets) if len(origins) == 1 else (origins, targets.repeat(len(origins)))


def should_share_a_search(session: Session, ask: Ask, origins: Int32s, targets: Int32s) -> bool:
    """Return whether one search back from a common goal would take less than it saves the searches from the starts."""
    if ask.teleports.uses or session.engine.algorithm or len(targets) < 4 or (targets != targets[0]).any():
        return False
    return effort_of_routes(session, ask, origins, targets[:1]) > session.grid.cells


def effort_of_routes(session: Session, ask: Ask, origins: Int32s, targets: Int32s) -> float:
    """Estimate what their searches take, in cells of a spread."""
    starts, goals = (cells_of(cells_at(session, places), session.engine.shape) for places in (origins, targets))
    lengths = np.abs(starts - goals).max(axis=1).astype(float)
    linear, square = _EFFORT.get(next(route_strategies(session, ask, scope_of(session, ask)))[0].name, (0, 1))
    return float((linear * lengths + square * lengths**2).sum())
