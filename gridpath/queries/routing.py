"""Answering `nearest`, and finding any one route: trying the strategies in turn, until one's answer stands."""

import math
from typing import Any

from ..indexes.regions import Regions
from ..kernels.ask import AT_MARKS, EXACT_MARK, RANGED_MARK, Ask, Guide
from ..kernels.grid import TIE
from ..kernels.rules.budget import most_covered_by
from ..kernels.status import NEEDS_LABELS, NEEDS_SEARCH, NEEDS_TIES
from ..kernels.switches import CHUNKED, LEADING
from ..kernels.work import Work
from .goals import Goals, Range
from .places import read_known_start, read_places
from .results.route import Route
from .runtime.asks import BARE_ASK
from .runtime.session import Floats, Session
from .spreading import more_careful, seeds_at, spread_from
from .strategies import Scope, Strategy, route_strategies, scope_of
from .terms import check_budget, continued

_SMALL_BUDGET = 32  # cheapest steps: within this, labels take less than finding out whether they are needed
_SMALL_FAILURE = 32  # expansions: a search that gave up this soon is cheaper to repeat than regions are to label
_HAIR = 1e-3  # of the cheapest step: what a route's danger is made to weigh, on top of its due
_FINEST_DANGER = 1e-6  # relative: that has to tell apart dangers which differ by so much
_MOST_BARGAINS = 12
_INF = math.inf


def search(session: Session, ask: Ask, start: int, goal: int, budget: float) -> Route | None:
    """Return the best route between two places, for the question as it stands."""
    if ask.goal.kind != AT_MARKS:
        return try_strategies(session, ask, start, goal, budget)
    marks, exact, ranged = session.work.goal_marks, ask.goal.exact, ask.goal.ranged
    try:
        marks[exact] = EXACT_MARK
        marks[ranged] |= RANGED_MARK
        return try_strategies(session, ask, start, start, budget)
    finally:
        marks[exact] = marks[ranged] = 0


def _attempt(session: Session, strategy: Strategy, ask: Ask, start: int, goal: int, budget: float) -> int:
    session.run(strategy.compiled, ask, session.trip(start, goal, budget), 0, 1)
    if session.watcher:
        session.watcher(strategy)
    return session.space.outcome[0]  # type: ignore[no-any-return,unused-ignore]


def try_strategies(
    session: Session,
    ask: Ask,
    start: int,
    goal: int,
    budget: float,
    tried: tuple[Strategy, ...] = (),
    outcome: int = NEEDS_SEARCH,
) -> Route | None:
    """It can go on from some that have been `tried` in this workspace, the last of them with this `outcome`."""
    scope = scope_of(session, ask)
    while True:
        if outcome != NEEDS_SEARCH:
            strategy = tried[-1]
        else:
            for strategy, asked in route_strategies(session, ask, scope):
                if strategy in tried:
                    continue
                if (outcome := _attempt(session, strategy, asked, start, goal, budget)) != NEEDS_SEARCH:
                    break
        if outcome > 0:
            return session.written_route()
        if not session.check(outcome, start):
            learn_from_failure(session)
            return None
        if outcome == NEEDS_TIES:
            if scope is Scope.FLAT and _shed_danger(session, strategy, ask, start, goal):
                return session.written_route()
            ask, scope = ask.but(breaks_ties=True), scope if scope is Scope.LABELS else Scope.GENERAL
        elif outcome == NEEDS_LABELS and scope is not Scope.LABELS:
            scope = Scope.LABELS
        else:
            assert ask.breath.is_waived or ask.breath.most_labels, "a search found a route that breaks a rule"
            ask = more_careful(session, ask, budget)
        tried, outcome = (), NEEDS_SEARCH


def _shed_danger(session: Session, last: Strategy, ask: Ask, start: int, goal: int) -> bool:
    """Try to write the least dangerous of the best routes with chunks, which know nothing of ties.

    A hair more caution finds it, if the route that it gives is as good as the best by the true caution. A search that
    has a lead is faster still.
    """
    tied = ask.but(caution=ask.caution or 1.0, breaks_ties=True)
    chunks = (each for each in route_strategies(session, tied, Scope.FLAT) if CHUNKED in each[0].more)
    if session.work.records.hitches or LEADING in last.more or (found := next(chunks, None)) is None:
        return False

    def weight() -> float:
        return session.work.records.cost + ask.caution * session.work.records.danger

    def weight_with(caution: float) -> float:
        is_found = _attempt(session, found[0], found[1].but(caution=caution), start, goal, _INF) > 0
        return weight() if is_found else math.nan

    least, hair = weight() if CHUNKED in last.more else weight_with(ask.caution), _HAIR * session.grid.cheapest
    if not TIE * least < _FINEST_DANGER * hair:
        return False
    danger = session.work.records.danger
    is_best = not danger or weight_with(ask.caution + hair / danger) <= least * (1 + TIE)
    return is_best and not session.work.records.hitches


def has_failed_at_length(work: Work) -> bool:
    return not work.best.has_pruned and work.meter.expansions > _SMALL_FAILURE


def learn_from_failure(session: Session) -> None:
    """After a search that found nothing, label the regions, so that the next such goal needs none."""
    if has_failed_at_length(session.work):
        session.engine.shelf.renew(Regions, session)


def best_route(session: Session, ask: Ask, start: int, goal: int, budget: float) -> Route | None:
    """Return the route of least cost + caution × danger that is within the budget."""
    if budget == _INF or not ask.caution:
        return search(session, ask, start, goal, budget)
    if budget > _SMALL_BUDGET * session.grid.cheapest and not ask.teleports.uses:
        cheapest = search(session, ask.but(caution=0.0), start, goal, budget)
        if cheapest is None or not cheapest.danger:
            return cheapest
        safest = search(session, ask, start, goal, _INF)
        assert safest is not None
        if safest.cost <= most_covered_by(budget):
            return safest
        if is_long(session, cheapest):
            ask = ask.but(guide=_guide_between(session, ask, start, goal, budget, cheapest, safest))
    return search(session, ask.but(breaks_ties=True, moves=ask.moves.but(limits_spending=True)), start, goal, budget)


def _guide_between(
    session: Session, ask: Ask, start: int, goal: int, budget: float, within: Route, past: Route
) -> Guide:
    """Find the caution at which the best route just keeps to the budget. Its weights make the tightest bound."""
    caution = ask.caution
    for _ in range(_MOST_BARGAINS):
        if not within.danger > past.danger:
            break
        caution = min((past.cost - within.cost) / (within.danger - past.danger), ask.caution)
        found = search(session, ask.but(caution=caution, breaks_ties=True), start, goal, _INF)
        assert found is not None
        if most_covered_by(found.cost + caution * found.danger) >= within.cost + caution * within.danger:
            break
        within, past = (found, past) if found.cost <= budget else (within, found)
    seeds = seeds_at(Goals.asked(session, ask, goal).positions(session)[0])
    weights = spread_from(session, BARE_ASK.but(backward=True, caution=caution), seeds) * (1 - 1e-11)
    return Guide(costs=costs_to_goal(session, ask, goal), weights=weights, stretch=ask.caution / caution - 1)


def is_long(session: Session, scouted: Route) -> bool:
    """Labels are dear, so on a long way it pays to learn the exact cost to go from everywhere first."""
    return 64 * len(scouted) ** 2 > session.grid.cells


def costs_to_goal(session: Session, ask: Ask, goal: int) -> Floats:
    goals = Goals.asked(session, ask, goal)
    return session.bare_distances(goals.positions(session)[0], backward=True)


def nearest(session: Session, start: Any, goals: Any, budget: Any, reach: Range, *leg: Any) -> Route | None:
    ask = continued(session, session.asks.travelling, *leg)
    origin, places = read_known_start(session, start), read_places(session, goals, "goal")
    budget = check_budget(budget, _INF)
    if len(places) == 1:
        return best_route(session, reach.aimed(ask), origin, int(places[0]), budget)
    return (
        best_route(session, Goals.of(session, places, reach).aimed(ask), origin, origin, budget)
        if len(places)
        else None
    )
