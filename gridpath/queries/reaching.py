"""Answering `reach` and `reach_many`."""

from typing import Any

import numpy as np

from ..kernels.ask import Ask, Batch
from ..model import InvalidValueError, checking, planes
from .places import cell_at, cells_at, read_place, read_places
from .results.area import Area, Areas, Listing, Terms
from .runtime.batches import check_result_size, run_batch
from .runtime.lending import MOST_COPIED
from .runtime.session import Session
from .runtime.snapshots import WorldSnapshot
from .spreading import area_strategy, list_areas
from .terms import ENDLESS_MOVES, check_budget, continued, in_moves, stopping_at


def reach(session: Session, snapshot: WorldSnapshot, start: Any, budget: Any, moves: Any, stop: Any, *leg: Any) -> Area:
    origin, budget = read_place(session, start, "The start"), check_budget(budget, session.engine.mover.pace)
    ask, terms = _read_terms(session, snapshot, continued(session, session.asks.travelling, *leg), moves, stop)
    _, ask = list_areas(session, *area_strategy(session, ask, budget, False), session.trip(origin, 0, budget), 0, 1)
    return Area(terms, origin, cell_at(session, origin), budget, _take_found(session, ask))


def reach_many(
    session: Session, snapshot: WorldSnapshot, starts: Any, budget: Any, moves: Any, stop: Any, workers: int
) -> Areas:
    origins = read_places(session, starts, "start")
    count = len(origins)
    budgets = _check_budgets(budget, count, session.engine.mover.pace)
    ask, terms = _read_terms(session, snapshot, session.asks.travelling, moves, stop)
    strategy, ask = area_strategy(session, ask, float(budgets.max(initial=0)), 256 * count > session.grid.cells)
    batch, sizes, cells = Batch(starts=origins, budgets=budgets), np.zeros(count, np.int32), 0
    parts: dict[int, Listing] = {}

    def job(own: Session, first: int, last: int) -> int:
        nonlocal cells
        if len(own.work.found.cell) < MOST_COPIED:
            own.space.reserve_found(MOST_COPIED)
        done, served = list_areas(own, strategy, ask, batch, first, last)
        cells += own.work.found.count
        check_result_size(cells)
        sizes[first:done], parts[first] = own.work.outcomes[: done - first], _take_found(own, served)
        return done

    run_batch(session, count, workers, job)
    return Areas(terms, origins, cells_at(session, origins), budgets, sizes, parts)


def _read_terms(session: Session, snapshot: WorldSnapshot, ask: Ask, moves: Any, stop: Any) -> tuple[Ask, Terms]:
    if type(moves) is not int or moves != 1:
        moves = min(checking.whole(moves, "moves", 1), ENDLESS_MOVES - 1)
    ask = in_moves(stopping_at(session, ask, stop), moves)
    return ask, Terms(
        snapshot, {}, moves, None if stop is None else np.asarray(ask.moves.stop), ask.odd, ask.breath.held
    )


def _take_found(session: Session, ask: Ask) -> Listing:
    found, copies = session.work.found, session.engine.pool.lender.copies
    costs, cells = found.value[: found.count], found.cell[: found.count]
    if ask.moves.most == 1:
        costs, cells = copies(costs, cells)
        return Listing(cells, costs)
    costs, cells, moves = copies(costs, cells, found.moves[: found.count])
    return Listing(cells, costs, moves, ask.breath.band_width > 0 == ask.breath.most_labels)


def _check_budgets(budget: Any, count: int, pace: float) -> Any:
    if not isinstance(budget, np.ndarray | list | tuple | range) or getattr(budget, "ndim", 1) == 0:
        return np.array([check_budget(budget[()] if isinstance(budget, np.ndarray) else budget, pace)])
    budgets = planes.numbers(budget, "budget").astype(np.float64)
    if budgets.shape != (count,):
        raise InvalidValueError(
            f"budget has the shape {budgets.shape}. Give one number, or one for each of {count} starts."
        )
    if not (budgets >= 0).all():
        number = int(np.argmin(budgets >= 0))
        checking.allowance(float(budgets[number]), f"budget[{number}]")
    return budgets
