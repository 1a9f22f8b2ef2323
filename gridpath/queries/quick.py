"""Answering a plain `route(start, goal)`, the commonest call of all."""

import math
from typing import Any

from ..kernels.output.records import RECORD
from ..kernels.status import NEEDS_SEARCH, PAUSED
from ..kernels.switches import WHOLE
from .places import read_place
from .results.route import Route
from .routing import has_failed_at_length, try_strategies
from .runtime.engine import Engine
from .runtime.session import Session
from .strategies import route_strategies, scope_of

_RECORD_BYTES, _INF = RECORD.itemsize, math.inf


def quick_route(engine: Engine, start: Any, goal: Any) -> Route | None:
    """Signing in is most of a short query's time, so this is `Engine.answer` pared down.

    A session's `shortcut` has the first strategies for such a route, good while its questions and the shelf stand.
    """
    wanted = engine.ground.version + engine.roster.version + engine.own_danger.version
    if engine.seen < wanted:
        engine.catch_up(wanted)
    try:
        session = engine.idle.pop()
    except IndexError:
        session = None  # answering here would put this error into the traceback of any other
    if session is None:  # a finder may be made for just one route
        return engine.answer(_route, start, goal)
    with session.lock:
        asks, version, attempts, grid, rows, cols, slots, spaces = session.shortcut
        if engine.seen >= wanted and asks is engine.asks and version == engine.shelf.version and spaces:
            origin = target = None
            if type(start) is tuple and len(start) == 2:
                row, col = start
                if type(row) is type(col) is int and 0 <= row < rows and 0 <= col < cols:
                    origin = row * cols + col
            elif type(start) is str and start in slots:
                origin = ~slots[start]
            if type(goal) is tuple and len(goal) == 2:
                row, col = goal
                if type(row) is type(col) is int and 0 <= row < rows and 0 <= col < cols:
                    target = row * cols + col
            elif type(goal) is str and goal in slots:
                target = ~slots[goal]
            if origin is not None and target is not None:
                try:
                    space = spaces.pop()
                except IndexError:  # another thread was quicker
                    space = engine.pool.take()
                space.start[0], space.goal[0] = origin, target
                for strategy, ask, tried in attempts:
                    while (done := strategy.compiled(grid, space.work, ask, space.unlimited, 0, 1)) == PAUSED:
                        pass
                    outcome = space.outcome[0]
                    if done != 1:  # it needs more room, which `Session.run` will make
                        outcome, tried = NEEDS_SEARCH, tried[:-1]
                        break
                    if outcome > 0 or not (outcome or has_failed_at_length(space.work)):
                        records = space.records[: outcome * _RECORD_BYTES].tobytes()
                        spaces.append(space)
                        engine.idle.append(session)
                        return Route(records, engine.setting) if outcome else None
                    if outcome != NEEDS_SEARCH:
                        break
                rest = asks.travelling, origin, target, _INF, tried, outcome
                return session.answer(engine, space, try_strategies, rest)
    engine.idle.append(session)
    return engine.answer(_note_shortcut, start, goal)


def _note_shortcut(session: Session, start: Any, goal: Any) -> Route | None:
    engine, asks, grid = session.engine, session.asks, session.grid
    if session.shortcut[:2] != (asks, engine.shelf.version):
        attempts: list[Any] = []
        for strategy, ask in route_strategies(session, asks.travelling, scope_of(session, asks.travelling)):
            attempts.append((strategy, ask, (*(each[0] for each in attempts), strategy)))
            # Paths by hubs are often blocked, and whole numbers may overflow or meet an edge that is none.
            if strategy.name != "hubs" and WHOLE not in strategy.more:
                break
        rows, slots = grid.rows if len(engine.shape) == 2 else 0, asks.crowd.slots if asks.crowd else {}
        session.shortcut = asks, engine.shelf.version, attempts, grid, rows, grid.cols, slots, engine.pool.idle
    return _route(session, start, goal)


def _route(session: Session, start: Any, goal: Any) -> Route | None:
    origin, target = read_place(session, start, "The start"), read_place(session, goal, "The goal")
    return try_strategies(session, session.asks.travelling, origin, target, _INF)
