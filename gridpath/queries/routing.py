"""Answering `route`, `nearest` and `plan`: choosing the search, and trying a more careful one where that fell short."""

import math
from collections.abc import Callable
from threading import get_ident
from typing import Any

import numpy as np

from ..compiler.jit import Switch
from ..kernels.grid import BUDGET_TOLERANCE
from ..kernels.routing import find_route
from ..kernels.work import (
    AIMED,
    AT_CELL,
    DETAILED,
    DOWNHILL,
    GENERAL,
    GUIDED,
    HIERARCHY,
    JUMPING,
    LABELLED,
    LANDMARKS,
    TOO_SIMPLE,
)
from ..model import checking
from ..model.cells import cell_of, cells_of
from .engine import Engine
from .goals import Goals, Range
from .places import Places, locate, read_known_start, read_places, read_start
from .route import Route, cut_short, split_moves
from .session import Session
from .sweeps import bare_distances, reachable_cells
from .workspace import RECORD_BYTES

Loop = tuple[Switch, ...]
ENDLESS_MOVES = 1 << 30
_SMALL_BUDGET = 32  # cheapest steps: within this, labels take less than finding out whether they are needed
_SMALL_FAILURE = 64  # states: a search that gave up this soon is cheaper to repeat than regions are to label
_INF = math.inf


def quick_route(engine: Engine, start: Any, goal: Any) -> Route | None:
    """Answer `route(start, goal)`. This is most of a short query's time, so it repeats what `Session` would do."""
    readers, thread = engine.readers, get_ident()
    try:
        readers[thread] = None
        if engine.ground.version + engine.roster.version != engine.seen:
            engine.enter()
        if type(start) is type(goal) is tuple and len(start) == len(goal) == len(engine.shape) == 2:
            (row, col), (to_row, to_col), (rows, cols) = start, goal, engine.shape
            if (
                type(row) is type(col) is type(to_row) is type(to_col) is int
                and 0 <= row < rows
                and 0 <= col < cols
                and 0 <= to_row < rows
                and 0 <= to_col < cols
            ):
                kernel, grid, ask = engine.quick or _choose_quick(engine)
                pool = engine.pool
                work = pool.take()
                records = kernel(grid, work, ask, row * cols + col, to_row * cols + to_col, _INF)
                if records > 0:
                    found = Route(work.trail[: records * RECORD_BYTES].tobytes(), engine.setting)
                    pool.idle.append(work)
                    return found
                if not records:
                    learn_from_failure(engine, work)
                pool.idle.append(work)
                if not records:
                    return None
    finally:
        readers.pop(thread, None)
    with Session(engine) as session:
        return route(session, start, goal, None, False, Range(None, True))


def _choose_quick(engine: Engine) -> tuple[Callable[..., int], Any, Any]:
    ask = engine.new_ask(engine.crowd)
    engine.allow_teleports(ask)
    quick = engine.quick = find_route.variant(*loops_for(engine, ask)[0]), engine.graph.grid, ask
    return quick


def loops_for(engine: Engine, ask: Any) -> list[Loop]:
    """Return the loops to try in turn, fastest first, and give the question what they read."""
    graph, shortcuts = engine.graph, engine.shortcuts
    grid, regions, prepared = graph.grid, shortcuts.regions, shortcuts.prepared
    if regions is not None:
        ask.regions = regions
    if prepared is not None and (ask.unprepared or not prepared.is_usable):
        prepared = None
    to_a_cell, is_guided = ask.aim == AT_CELL, ask.aim != DOWNHILL and len(ask.guide) > 0
    bound: Loop = (AIMED, GUIDED) if is_guided else (AIMED,)
    if prepared and prepared.landmarks and to_a_cell and not is_guided:
        bound = AIMED, LANDMARKS
        ask.landmarks, ask.landmark_unit, ask.landmark_slack, ask.landmarks_reverse = prepared.landmarks
    general = (*bound, GENERAL, DETAILED)
    if ask.teleports or ask.rations:
        return [(*general, LABELLED)]
    loops = [general, (*general, LABELLED)]
    if not to_a_cell or grid.levels > 1 or grid.has_special or grid.alternating or ask.has_stops:
        return loops
    is_bare = not (ask.has_crowd or ask.weighs_danger)
    detail = () if is_bare and graph.blueprint.is_bare else (DETAILED,)
    if not is_guided and shortcuts.is_uniform:  # so much faster that it pays to hope that nothing is in the way
        ask.jumps = shortcuts.jumps().planes
        loops.insert(0, (AIMED, JUMPING, *detail))
        if prepared and prepared.hierarchy:
            ask.hierarchy = prepared.hierarchy
            loops.insert(0, (AIMED, JUMPING, HIERARCHY, *detail))
    elif is_bare:
        loops[0] = (*bound, *detail)
    return loops


def learn_from_failure(engine: Engine, work: Any) -> None:
    """After a search that found nothing, label the regions, so that the next such goal needs none."""
    searched = work.touched_count * (_SMALL_FAILURE if engine.shortcuts.is_uniform else 1)
    if searched > _SMALL_FAILURE and not work.pruned and engine.shortcuts.refresh_regions(work):
        engine.quick = None


def search(session: Session, start: int, goal: int, budget: float) -> Route | None:
    """Return the best route for the session's question as it stands."""
    for loop in loops_for(session.engine, session.ask):
        records = session.run(find_route.variant(*loop), start, goal, budget)
        if records > 0:
            return session.route(records)
        if records != TOO_SIMPLE:
            learn_from_failure(session.engine, session.work)
            return None
    if session.ask.ignores_breath:
        session.ask.ignores_breath = False
        return search(session, start, goal, budget)
    raise AssertionError("labels found a route that breaks a limit")


def best_route(session: Session, start: int, goals: Goals, budget: float) -> Route | None:
    """Return the route of least cost + caution × danger that is within the budget."""
    if budget == _INF or not session.ask.caution:
        with goals.marked(session) as goal:
            return search(session, start, goal, budget)
    with session.asking() as ask, goals.marked(session) as goal:
        if budget > _SMALL_BUDGET * session.grid.cheapest and not ask.teleports:
            caution, ask.caution = ask.caution, 0.0
            cheapest = search(session, start, goal, budget)
            ask.caution = caution
            if cheapest is None or not cheapest.danger:
                return cheapest
            safest = search(session, start, goal, _INF)
            if safest is not None and safest.cost <= budget * (1 + BUDGET_TOLERANCE):
                return safest
            _guide_if_long(session, goals, cheapest)
        ask.rations = True
        return search(session, start, goal, budget)


def _guide_if_long(session: Session, goals: Goals, scouted: Route) -> None:
    """Labels are dear, so on a long way it pays to learn the exact cost to go from everywhere first."""
    if 64 * len(scouted) ** 2 > session.grid.cells:
        session.ask.guide = bare_distances(session, goals.places(session)[0], backward=True)


def one_goal(session: Session, goal: Any, reach: Range) -> tuple[int, Goals]:
    """Return a goal's own cell, and what it takes to arrive."""
    index, slot = locate(session, goal, "The goal")
    return index, Goals.of(session, Places.one(index, slot), reach)


def check_budget(budget: Any, default: float) -> float:
    return default if budget is None else checking.allowance(budget, "budget")


def route(session: Session, start: Any, goal: Any, budget: Any, closest: bool, reach: Range) -> Route | None:
    origin, (target, goals) = read_start(session, start), one_goal(session, goal, reach)
    budget = check_budget(budget, _INF)
    session.engine.allow_teleports(session.ask)
    found = best_route(session, origin, goals, budget)
    return closest_route(session, origin, target, budget) if found is None and closest else found


def nearest(session: Session, start: Any, goals: Any, budget: Any, reach: Range) -> Route | None:
    origin, targets = read_known_start(session, start), Goals.of(session, read_places(session, goals, "goal"), reach)
    budget = check_budget(budget, _INF)
    session.engine.allow_teleports(session.ask)
    return best_route(session, origin, targets, budget) if len(targets.owners) else None


def closest_cells(session: Session, start: int, target: int, budget: float) -> Any:
    """Return those of the cells where a move from the start may end that are nearest to a target in a straight line."""
    reached = reachable_cells(session, start, budget)
    gaps = cells_of(reached, session.engine.shape) - cell_of(target, session.engine.shape)
    squares = np.einsum("ij,ij->i", gaps, gaps)
    return reached[squares == squares.min()]


def closest_route(session: Session, start: int, target: int, budget: float) -> Route:
    cells = Places(closest_cells(session, start, target, budget))
    found = best_route(session, start, Goals.of(session, cells, Range(None, True)), budget)
    assert found is not None
    return cut_short(found)


def plan_moves(session: Session, start: int, goals: Goals, budget: float, most_moves: int) -> list[Route] | None:
    """Return the fewest moves, and then the cheapest, that arrive. A mover that is there has one move, of no steps."""
    ask, grid = session.ask, session.grid
    ask.caution = 0.0
    with goals.marked(session) as goal:
        if most_moves == ENDLESS_MOVES and not ask.teleports:
            # One plain search tells whether there is any way, and whether it is long enough to be worth a guide.
            with session.asking() as scout:
                scout.has_stops, scout.lungs, scout.weighs_danger = False, _INF, False
                direct = search(session, start, goal, _INF)
            if direct is None:
                return None
            # Each move starts on an even diagonal, so where diagonals alternate, the cost of one walk bounds nothing.
            if direct.cost > 2 * budget and not grid.alternating:
                _guide_if_long(session, goals, direct)
        ask.most_moves, ask.rations, ask.ignores_breath = most_moves, most_moves > 1, most_moves > 1
        whole = search(session, start, goal, budget)
    return None if whole is None else split_moves(whole, budget)


def plan(session: Session, start: Any, goal: Any, budget: Any, stop: Any, reach: Range) -> list[Route] | None:
    origin, (_, goals) = read_start(session, start), one_goal(session, goal, reach)
    budget = check_budget(budget, session.engine.mover.pace)
    session.stop_at(stop)
    session.engine.allow_teleports(session.ask)
    moves = plan_moves(session, origin, goals, budget, ENDLESS_MOVES)
    return [] if moves is not None and len(moves) == len(moves[0]) == 1 else moves
