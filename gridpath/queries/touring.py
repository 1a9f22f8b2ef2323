"""Answering `route`, which may have to pass some places on the way."""

import math
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..kernels.ask import Ask
from ..kernels.entry.tours import Tour
from ..kernels.grid import FITS, TIE
from ..kernels.rules.budget import most_covered_by
from ..model import InvalidValueError, checking
from ..model.cells import cell_of
from . import approaching
from .goals import ON_THE_SPOT, Range
from .places import cell_at, identify, only, read_place, read_places
from .results.moves import join_moves
from .results.route import Route
from .routing import best_route
from .runtime.session import Session
from .strategies import TOUR
from .terms import check_budget, continued

_WIDENING = 8  # of the slack, from one try to the next


def route(
    session: Session, start: Any, goal: Any, via: Any, budget: Any, closest: Any, reach: Range, *leg: Any
) -> Route | None:
    if not (stops := read_via(session, via)):
        return approaching.route(session, start, goal, budget, closest, reach, *leg)
    if checking.flag(closest, "closest"):
        raise InvalidValueError("closest cannot be combined with via. Ask for the route to each place in turn.")
    places = [read_place(session, start, "The start"), *stops, read_place(session, goal, "The goal")]
    ask = continued(session, session.asks.travelling, *leg).but(mover=int(identify(session, only(places[0]))[0]))
    return _best_tour(session, ask, places, reach, check_budget(budget, math.inf))


def read_via(session: Session, via: Any) -> list[int]:
    if via is None:
        return []
    if isinstance(via, np.ndarray) and via.dtype == np.bool_:
        raise InvalidValueError("via must list its places in order, which a mask cannot.")
    return read_places(session, via, "via place").tolist()  # type: ignore[no-any-return,unused-ignore]


def _best_tour(session: Session, ask: Ask, places: list[int], reach: Range, budget: float) -> Route | None:
    """Each leg by itself gives a lower bound. Mostly, the legs that meet it join up."""
    is_free = not any(_is_occupied(session, ask, place) for place in [cell_at(session, places[0]), *places[1:-1]])
    alone = ask if is_free else ask.but(has_crowd=False)
    afresh = alone.but(breath=ask.breath.but(held=0.0)) if ask.breath.held else alone
    legs: list[Route] = []
    floors, may_join, odd, excess = [], is_free, False, 0.0
    for number, (source, target) in enumerate(pairwise(places)):
        if number and source < 0:  # it begins anywhere beside a creature
            floors.append(0.0)
            may_join = False
            continue
        asks = [afresh.but(odd=odd) for odd in range(1 + session.grid.alternating)] if number else [alone]
        aim = reach if number == len(places) - 2 else ON_THE_SPOT
        aim = aim._replace(within=1) if target < 0 and aim.within is None else aim
        ways = [best_route(session, aim.aimed(each), cell_at(session, source), target, budget) for each in asks]
        if not any(ways):
            return None
        ranks = [_rank(session, ask, way) for way in ways]
        floors.append(min(ranks)[0])
        may_join = may_join and ranks[odd] == min(ranks) and not (legs and _leaves_a_debt(session, legs[-1]))
        if way := ways[odd]:
            legs.append(way)
            odd, excess = way.odd_diagonal, excess + ranks[odd][0] - floors[-1]
    if may_join:
        whole = join_moves(legs)
        is_in_uses = ask.teleports.uses <= 0 or whole.modes.count("teleport") <= ask.teleports.uses
        if is_in_uses and whole.cost <= most_covered_by(budget):
            return whole
    return _search_whole(session, ask, places, reach, budget, list(accumulate(floors)), excess)


def _is_occupied(session: Session, ask: Ask, place: int) -> bool:
    """Return whether another creature may overlap the mover at a cell, so that it could pass there but not stop."""
    if place < 0 or session.crowd is None:
        return False
    shape, size = session.engine.shape, session.grid.size
    *level, row, col = cell_of(place, shape)
    body: Any = (*level, slice(row, row + size), slice(col, col + size))
    counts = np.asarray(session.crowd.planes.counts).reshape(shape)[body]
    anchor, span, stake = session.stake_of(ask.mover) if ask.mover >= 0 else (0, 0, 0)
    *own_level, own_row, own_col = cell_of(anchor, shape)
    height, width = (max(0, min(a + size, b + span) - max(a, b)) for a, b in ((row, own_row), (col, own_col)))
    return bool(counts.sum() != stake * height * width * (level == own_level))


def _rank(session: Session, ask: Ask, way: Route | None) -> tuple[float, float, int]:
    if way is None:
        return math.inf, 0.0, 0
    return way.cost + ask.caution * way.danger, way.danger, len(way.checks) if session.asks.may_tie else 0


def _leaves_a_debt(session: Session, leg: Route) -> bool:
    """Return whether a leg ends short of breath or squeezed, unlike the start of the next."""
    grid, setting = session.grid, session.engine.setting
    is_squeezed = grid.size > 1 and not np.asarray(grid.flags).reshape(setting.shape)[leg[-1]] & FITS
    return is_squeezed or (setting.breath < math.inf and leg._held_at_end > 0)


def _search_whole(
    session: Session, ask: Ask, places: list[int], reach: Range, budget: float, floors: list[float], slack: float
) -> Route | None:
    """Search among the ways that are never more than some slack above the `floors`, and widen it until one arrives."""
    ceiling = math.inf if ask.caution else most_covered_by(budget)
    moves = ask.moves.but(limits_spending=bool(ask.caution) and budget < math.inf)
    ask = ask.but(breaks_ties=session.asks.may_tie, moves=moves)
    tour, step = Tour(places=np.array(places[1:], np.int32), passing=ask), min(session.grid.cheapest, 1e100)
    while True:
        is_last = floors[-1] + slack >= ceiling or slack > _WIDENING * (floors[-1] + step * session.grid.cells**0.5)
        slack = max(ceiling - floors[-1], 0.0) if is_last else slack
        tour.bounds = (np.array(floors) + slack) * (1 + 1e4 * TIE) + 1e-300
        count = session.run(TOUR.compiled, reach.aimed(ask), session.trip(places[0], places[-1], budget), tour)
        if session.watcher:
            session.watcher(TOUR)
        if count:
            return session.written_route()
        if is_last or not session.work.best.has_pruned:
            return None
        slack = max(_WIDENING * slack, 2 * step)
