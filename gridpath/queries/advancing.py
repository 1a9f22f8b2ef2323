"""Answering `advance`: one move each, nearest first, to distinct cells.

A mover goes as far down a field as one move takes it. The field knows nothing of budgets, so that is kept only if the
rest of the way down can be made move by move. If not, the mover takes the first move of a plan. Either the field's
value or the plan's length then falls with every turn, and it cannot stall.
"""

import functools
import math
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..kernels.ask import DOWNHILL, NOBODY, Ask, Goal
from ..kernels.entry.downhill import STAYS, Walk, walk_down
from ..kernels.grid import WET
from ..kernels.rules.crowd import ALLY, FOE, SHARER
from ..model import InvalidValueError
from ..model.cells import cell_of
from .courses import Course, courses_down, courses_to
from .given import given_steps, read_cells
from .goals import Range, resting_places
from .places import cells_at, identify, read_place, read_places
from .planning import plan_moves
from .results.field import Field
from .results.moves import Moves
from .results.route import Route, after_waiting, end_of, has_checks, indices_in, is_under_water
from .routing import best_route, costs_to_goal, search
from .runtime.asks import BARE_ASK, NO_GUIDE
from .runtime.session import Int32s, Session, Stake
from .terms import ENDLESS_MOVES, check_budget, continued, stopping_at

_AT_REST = 0  # as a stake's span: whatever the mover's body is there


def advance(
    session: Session, starts: Any, goal: Any, budget: Any, stop: Any, breath_left: Any, reach: Range
) -> list[Route]:
    places = read_places(session, starts, "start")
    budget, slots = check_budget(budget, session.engine.mover.pace), identify(session, places).tolist()
    origins, breaths = cells_at(session, places), _each_breath(breath_left, len(places))
    _check_distinct(session, origins, slots)
    ask = stopping_at(session, session.asks.claiming, stop).but(mover=NOBODY, breaks_ties=session.asks.may_tie)
    asks = [continued(session, ask, False, breath) for breath in breaths]
    own_stake = FOE if session.engine.mover.team is None else ALLY
    standing = [
        session.stake_of(slot) if slot >= 0 else (origin, _AT_REST, own_stake)
        for origin, slot in zip(origins.tolist(), slots, strict=True)
    ]
    unplaced = [stake for stake, slot in zip(standing, slots, strict=True) if slot < 0]
    with ExitStack() as cleanup:
        # `clear` sees only those who will not make way: creatures outside the pack, and those that have arrived.
        clear = cleanup.enter_context(session.helper())
        add, add_to_clear = (cleanup.enter_context(each.staked(unplaced)) for each in (session, clear))

        def make_way(numbers: Int32s) -> None:
            for number in numbers.tolist():
                add_to_clear(_opposite(standing[number]))

        if isinstance(goal, Field):
            courses = courses_down(clear, ask, goal, origins, make_way)
        else:
            courses = courses_to(
                clear, cleanup, ask, read_place(session, goal, "The goal"), reach, budget, origins, make_way
            )
        turn, moves = _Turn(session, clear, budget), {}
        for number in sorted(range(len(origins)), key=lambda number: courses[number].nearness(int(origins[number]))):
            origin, course, stake = int(origins[number]), courses[number], standing[number]
            add(_opposite(stake))
            move = turn.move(asks[number], origin, course)
            # Those who move later have to find the cell taken, even if they may share with this one.
            end, amount = end_of(move), ALLY if stake[2] == SHARER else stake[2]
            add((stake[0], stake[1], amount) if end == origin else (end, _AT_REST, amount))
            moves[number] = move if course.is_end(end) else after_waiting(move, budget)
    return Moves(map(moves.__getitem__, range(len(origins))))


class _Turn:
    def __init__(self, session: Session, clear: Session, budget: float) -> None:
        self._session, self._clear, self._budget = session, clear, budget
        self._walks: dict[int, Walk] = {}  # by the id of a course
        self._asks: dict[tuple[int, int], tuple[Ask, Ask]] = {}  # by the ids of a mover's question and course
        self._hopeless: set[int] = set()  # cells from which a search has shown that there is no plan
        self._costs: dict[Any, Any] = {}

    def move(self, ask: Ask, origin: int, course: Course) -> Route:
        if course.guide is None:
            return given_steps(self._session, ask, origin, [])
        ask, downhill = self._asks_for(ask, course)
        move = self._downhill(ask, downhill, origin)
        end = end_of(move)
        if not course.may_plan or (course.is_end(end) and (end == origin or not has_checks(move))):
            return move
        if (walk := self._walks.get(id(course))) is None:
            walk = self._walks[id(course)] = Walk(leads_on=np.zeros(self._clear.grid.cells, np.uint8))
        if end != origin and not has_checks(move) and self._leads_on(ask, end, walk):
            return move
        if self._leads_on(ask, origin, walk):
            return best_route(self._session, _unguided(ask), origin, walk.first_rest, self._budget) or move
        return self._planned(_unguided(ask), origin, course, walk.seed) or move

    def _asks_for(self, ask: Ask, course: Course) -> tuple[Ask, Ask]:
        """Return the question guided by a course, and that for one move down it."""
        key = id(ask), id(course)
        if key not in self._asks:
            guided = ask.but(guide=course.guide, seeds=course.seeds)
            # Only a plan knows whether there is breath to go on from under water.
            goal = Goal(kind=DOWNHILL, headings=course.headings, must_be_dry=ask.breath.lungs < math.inf)
            self._asks[key] = guided, guided.but(goal=goal, moves=ask.moves.but(limits_spending=bool(ask.caution)))
        return self._asks[key]

    def _downhill(self, ask: Ask, downhill: Ask, origin: int) -> Route:
        move = search(self._session, downhill, origin, origin, self._budget)
        if move is None and downhill.goal.must_be_dry:
            wet = downhill.but(goal=downhill.goal.but(must_be_dry=False))
            move = search(self._session, wet, origin, origin, self._budget)
        return move or given_steps(self._session, ask, origin, [])

    def _leads_on(self, ask: Ask, cell: int, walk: Walk) -> bool:
        clear = self._clear
        walk.seed = STAYS
        return clear.grid.size == 1 and walk_down(clear.grid, clear.work, ask, cell, self._budget, walk)

    def _planned(self, ask: Ask, origin: int, course: Course, seed: int) -> Route | None:
        """Return as much of a plan's first move as the pack leaves room for."""
        clear, budget = self._clear, self._budget
        ask = ask.but(breaks_ties=False, moves=ask.moves.but(per_danger=ask.caution / budget if budget else 0.0))
        for key, aimed, goal in course.aims(clear, ask, seed):
            if origin in self._hopeless:
                break
            costs = self._costs.setdefault(key, functools.cache(functools.partial(costs_to_goal, clear, aimed, goal)))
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


def _unguided(ask: Ask) -> Ask:
    return ask.but(guide=NO_GUIDE, seeds=BARE_ASK.seeds)


def _opposite(stake: Stake) -> Stake:
    return stake[0], stake[1], -stake[2]


def _each_breath(breath_left: Any, count: int) -> list[Any]:
    if not isinstance(breath_left, list | tuple | np.ndarray) or getattr(breath_left, "ndim", 1) == 0:
        return [breath_left[()] if isinstance(breath_left, np.ndarray) else breath_left] * count
    if len(breath_left) != count:
        raise InvalidValueError(
            f"breath_left has {len(breath_left)} numbers. Give one, or one for each of {count} starts."
        )
    return list(breath_left)


def _check_distinct(session: Session, origins: Int32s, slots: list[int]) -> None:
    seen = set()
    for mover in zip(origins.tolist(), slots, strict=True):
        if mover in seen:
            raise InvalidValueError(f"The start {cell_of(mover[0], session.engine.shape)} is given twice.")
        seen.add(mover)
