"""Answering a plain `route(start, goal)`, the commonest call of all."""

import math
from typing import Any

from ..kernels.output.records import RECORD
from ..kernels.status import NEEDS_SEARCH, PAUSED
from ..kernels.switches import WHOLE
from .places import read_place
from .results.route import Route
from .routing import has_failed_at_length, search
from .runtime.engine import Engine
from .runtime.session import Session
from .strategies import route_strategies, scope_of

_RECORD_BYTES, _INF = RECORD.itemsize, math.inf


def quick_route(engine: Engine, start: Any, goal: Any) -> Route | None:
    """Signing in is most of a short query's time, so this is `Engine.answer` pared down.

    A session's `shortcut` is the first strategy for such a route, good while the questions and the shelf are the same.
    """
    wanted = engine.ground.version + engine.roster.version + engine.own_danger.version
    if engine.seen < wanted:
        engine.catch_up(wanted)
    try:
        session = engine.idle.pop()
    except IndexError:
        session = None  # answering here would put this error into the traceback of any other
    if session is None:
        return engine.answer(_note_shortcut, start, goal)
    found = None
    with session.lock:
        asks, version, kernel, grid, ask, rows, cols, slots, spaces, fallback = session.shortcut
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
                space.start[0], space.goal[0], space.budget[0] = origin, target, _INF
                while (done := kernel(grid, space.work, ask, space.one, 0, 1)) == PAUSED:
                    pass
                records = space.outcome[0] if done == 1 else done
                if records == NEEDS_SEARCH and fallback:
                    while (done := fallback[0].compiled(grid, space.work, fallback[1], space.one, 0, 1)) == PAUSED:
                        pass
                    records = space.outcome[0] if done == 1 else done
                if records > 0:
                    found = Route(space.records[: records * _RECORD_BYTES].tobytes(), engine.setting)
                is_answered = records > 0 or (not records and not has_failed_at_length(space.work))
                spaces.append(space)
                if is_answered:
                    engine.idle.append(session)
                    return found
    engine.idle.append(session)
    return engine.answer(_note_shortcut, start, goal)


def _note_shortcut(session: Session, start: Any, goal: Any) -> Route | None:
    engine, asks, grid = session.engine, session.asks, session.grid
    strategies = route_strategies(session, asks.travelling, scope_of(session, asks.travelling))
    strategy, ask = next(strategies)
    rows, slots = grid.rows if len(engine.shape) == 2 else 0, asks.crowd.slots if asks.crowd else {}
    session.shortcut = (
        asks,
        engine.shelf.version,
        strategy.compiled,
        grid,
        ask,
        rows,
        grid.cols,
        slots,
        engine.pool.idle,
        # Paths by hubs are often blocked, and whole numbers may overflow or meet an edge that is none.
        next(strategies) if strategy.name == "hubs" or WHOLE in strategy.more else None,
    )
    origin, target = read_place(session, start, "The start"), read_place(session, goal, "The goal")
    return search(session, asks.travelling, origin, target, _INF)
