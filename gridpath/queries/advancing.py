"""Answering `advance`: one move each, nearest first, to distinct cells.

A mover goes as far down a field as one move takes it. The field knows nothing of budgets, so that is kept only if the
rest of the way down can be made move by move. If not, it goes down the pack's `Stages`, which know nothing of breath;
and if their way dives, it takes the first move of a plan. A mover never falls back to a later one of these three, and
the value of its own falls with every turn, so it cannot stall.
"""

import functools
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from typing import Any

import numpy as np

from ..kernels.ask import DOWNHILL, NOBODY, Ask, Goal
from ..kernels.entry.downhill import STAYS, Walk, find_bottom, walk_down
from ..kernels.entry.packs import AT_REST, Pack, pick_up, put_down, stake_pack
from ..kernels.entry.staging import DRY_WAY, NO_WAY
from ..kernels.grid import WET
from ..kernels.rules.crowd import ALLY, FOE
from ..kernels.rules.ties import CHECK
from ..model import InvalidValueError
from ..model.cells import cell_of
from .courses import Course, courses_down, courses_to, nearest_first
from .given import given_steps, read_cells
from .goals import Range, resting_places
from .places import cells_at, identify, read_place, read_places
from .planning import least_costs, plan_moves
from .results.field import Field
from .results.moves import Moves, after_waiting
from .results.route import Route, end_of, indices_in, is_under_water
from .routing import best_route, search
from .runtime.session import Int32s, Session
from .staging import Stages
from .strategies import route_strategies, scope_of
from .terms import ENDLESS_MOVES, check_budget, continued, stopping_at


def advance(
    session: Session, starts: Any, goal: Any, budget: Any, stop: Any, breath_left: Any, reach: Range
) -> list[Route]:
    places = read_places(session, starts, "start")
    budget, slots = check_budget(budget, session.engine.mover.pace), identify(session, places)
    origins, grid, work = cells_at(session, places), session.grid, session.work
    ask = stopping_at(session, session.asks.claiming, stop).but(mover=NOBODY, breaks_ties=session.asks.may_tie)
    asks, cells = _each_breath(session, ask, breath_left, len(places)), origins.tolist()
    _check_distinct(session, cells, slots.tolist())
    pack = _pack_of(session, origins, slots)
    stakes = np.array(pack.stake)
    placed, moves = stakes * (slots >= 0), {}
    with ExitStack() as cleanup:
        # `clear` sees only those who will not make way: creatures outside the pack, and those that have arrived.
        clear = cleanup.enter_context(session.helper())

        def make_way(numbers: Int32s) -> None:
            changes = stakes - placed
            changes[numbers] = -placed[numbers]
            cleanup.enter_context(_staked(clear, pack.but(stake=changes)))

        if isinstance(goal, Field):
            courses = courses_down(clear, ask, goal, origins, make_way)
        else:
            courses = courses_to(
                clear, cleanup, ask, read_place(session, goal, "The goal"), reach, budget, origins, make_way
            )
        moving = Pack(anchor=origins.copy(), span=np.array(pack.span), stake=stakes.copy())
        cleanup.enter_context(_staked(session, pack.but(stake=-placed)))
        cleanup.enter_context(_staked(session, moving))
        for course, numbers in groupby(nearest_first(courses, cells), courses.__getitem__):
            with ExitStack() as held:
                march = _March(session, clear, held, ask, course, budget)
                for number in numbers:
                    stake = pick_up(grid, work, moving, number)
                    move = march.move(asks[number], cells[number])
                    put_down(grid, work, moving, number, end := end_of(move), stake)
                    moves[number] = move if course.is_end(end) else after_waiting(move, budget)
    return Moves(map(moves.__getitem__, range(len(cells))))


class _Downhill:
    """Single moves down one guide."""

    def __init__(self, session: Session, guided: Ask, course: Course, budget: float) -> None:
        self._session, self._budget = session, budget
        # Only a plan knows whether there is breath to go on from under water.
        goal = Goal(kind=DOWNHILL, headings=course.headings, must_be_dry=guided.breath.lungs < math.inf)
        ask = guided.but(goal=goal, moves=guided.moves.but(limits_spending=bool(guided.caution)))
        self._strategy, self._ask = next(route_strategies(session, ask, scope_of(session, ask)))

    def move(self, own: Ask, origin: int) -> tuple[Route, bool]:
        """Return the move of one whose breath is as in `own`, and whether it needs a check."""
        session, budget = self._session, self._budget
        ask = self._ask if own.breath is self._ask.breath else self._ask.but(breath=own.breath)
        session.run(self._strategy.compiled, ask, session.trip(origin, origin, budget), 0, 1)
        if session.space.outcome[0] > 0:
            return session.written_route(), session.work.records.hitches >= CHECK
        move = search(session, ask, origin, origin, budget)
        if move is None and ask.goal.must_be_dry:
            move = search(session, ask.but(goal=ask.goal.but(must_be_dry=False)), origin, origin, budget)
        move = move or given_steps(session, own, origin, [])
        return move, bool(move.checks)


class _March:
    """The moves of those who share a course."""

    def __init__(self, session: Session, clear: Session, held: ExitStack, ask: Ask, course: Course, budget: float):
        self._session, self._clear, self._held = session, clear, held
        self._ask, self._course, self._budget = ask, course, budget
        self._hopeless: set[int] = set()  # cells from which a search has shown that there is no plan
        self._costs: dict[Any, Any] = {}
        if course.guide is not None:
            self._guided = ask.but(guide=course.guide, seeds=course.seeds)
            self._downhill = _Downhill(session, self._guided, course, budget)

    def move(self, ask: Ask, origin: int) -> Route:
        course = self._course
        if course.guide is None:
            return given_steps(self._session, ask, origin, [])
        move, has_checks = self._downhill.move(ask, origin)
        end = end_of(move)
        if course.endings is None or (course.is_end(end) and not has_checks):
            return move
        if end != origin and not has_checks and self._leads_on(end):
            return move
        if self._leads_on(origin) and (along := self._along_the_walk(ask, origin)):
            return along
        return self._by_stages(ask, origin) or move

    @functools.cached_property
    def _walk(self) -> Walk:
        grid = self._clear.grid
        return Walk(rests=np.empty(grid.cells * grid.layers, np.int32), verdicts=np.zeros(grid.cells, np.uint8))

    def _leads_on(self, cell: int) -> bool:
        clear = self._clear
        return clear.grid.size == 1 and walk_down(clear.grid, clear.work, self._guided, cell, self._budget, self._walk)

    def _along_the_walk(self, ask: Ask, origin: int) -> Route | None:
        """Return a move to one of the furthest rests that the pack leaves free, or failing that to the first."""
        rests, back = self._walk.rests[: self._walk.count].tolist() or [origin], 1
        while not (move := best_route(self._session, ask, origin, rests[-back], self._budget)) and back < len(rests):
            back = min(back + 1 + back // 4, len(rests))
        return move

    @functools.cached_property
    def _staged(self) -> tuple[Stages, _Downhill]:
        assert self._course.endings is not None
        stages = Stages(self._clear, self._held, self._ask, self._course.endings(), self._budget)
        return stages, _Downhill(self._session, self._guided.but(guide=stages.guide), self._course, self._budget)

    def _by_stages(self, ask: Ask, origin: int) -> Route | None:
        stages, downhill = self._staged
        way = stages.way_from(origin)
        if way == NO_WAY and not self._clear.grid.alternating:  # a stage that begins on an odd diagonal may cost less
            return None
        if way != DRY_WAY:
            return self._planned(ask, origin)
        move, has_checks = downhill.move(ask, origin)
        is_dry = ask.breath.lungs == math.inf or stages.is_known_dry(end_of(move))
        if is_dry and not has_checks:
            return move
        stages.list_rests(origin, self._walk)
        return self._along_the_walk(ask, origin) or (move if is_dry else given_steps(self._session, ask, origin, []))

    def _planned(self, ask: Ask, origin: int) -> Route | None:
        """Return as much of a plan's first move as the pack leaves room for."""
        clear, budget = self._clear, self._budget
        seed = find_bottom(clear.grid, clear.work, self._guided, origin) if clear.grid.size == 1 else STAYS
        ask = ask.but(breaks_ties=False, moves=ask.moves.but(per_danger=ask.caution / budget if budget else 0.0))
        for key, aimed, goal in self._course.aims(clear, ask, seed):
            if origin in self._hopeless:
                break
            costs = self._costs.setdefault(key, functools.cache(functools.partial(least_costs, clear, aimed, goal)))
            clear.work.labels.count = 0
            if moves := plan_moves(clear, aimed, origin, goal, budget, ENDLESS_MOVES, costs):
                return self._among_the_pack(ask, origin, moves[0])
        labels, grid = clear.work.labels, clear.grid
        if labels.count and grid.size == 1 and not clear.work.enclosure.count:
            cells = np.asarray(labels.state[1 : labels.count]) % grid.cells
            self._hopeless.update(
                (cells[np.asarray(grid.flags)[cells] & WET == 0] if len(grid.flags) else cells).tolist()
            )
        return None

    def _among_the_pack(self, ask: Ask, origin: int, move: Route) -> Route | None:
        session, cells = self._session, indices_in([move])
        while (drawn := read_cells(session, ask, origin, cells[1:])) is None:
            cells = cells[: session.work.drawing.reached + 1]
        if len(drawn) == len(move) and len(resting_places(session, ask, cells[-1:], origin)):
            return move if move.checks == drawn.checks else drawn
        drawn = drawn.truncate(self._budget)
        return None if is_under_water(drawn) and ask.breath.lungs < math.inf else drawn


def _pack_of(session: Session, origins: Int32s, slots: Int32s) -> Pack:
    spans = np.full(len(slots), AT_REST, np.int32)
    stakes = np.full(len(slots), FOE if session.engine.mover.team is None else ALLY, np.int64)
    if session.crowd is not None:
        crowd, is_placed = session.crowd.planes, slots >= 0
        spans[is_placed], stakes[is_placed] = crowd.span[slots[is_placed]], crowd.stake[slots[is_placed]]
    return Pack(anchor=origins, span=spans, stake=stakes)


@contextmanager
def _staked(session: Session, pack: Pack) -> Iterator[None]:
    """Add a pack's stakes for the length of a block, and then take them from wherever it has got to."""
    stake_pack(session.grid, session.work, pack, 1)
    try:
        yield
    finally:
        stake_pack(session.grid, session.work, pack, -1)


def _each_breath(session: Session, ask: Ask, breath_left: Any, count: int) -> list[Ask]:
    if not isinstance(breath_left, list | tuple | np.ndarray) or getattr(breath_left, "ndim", 1) == 0:
        breath = breath_left[()] if isinstance(breath_left, np.ndarray) else breath_left
        return [continued(session, ask, False, breath)] * count
    if len(breath_left) != count:
        raise InvalidValueError(
            f"breath_left has {len(breath_left)} numbers. Give one, or one for each of {count} starts."
        )
    return [continued(session, ask, False, breath) for breath in breath_left]


def _check_distinct(session: Session, origins: list[int], slots: list[int]) -> None:
    seen = set()
    for mover in zip(origins, slots, strict=True):
        if mover in seen:
            raise InvalidValueError(f"The start {cell_of(mover[0], session.engine.shape)} is given twice.")
        seen.add(mover)
