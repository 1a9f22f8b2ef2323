"""Finding the ways that creatures need, by the finder's own strategies."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ..kernels.ask import NOBODY, Ask, Batch, Guide
from ..kernels.output.records import RECORD
from ..kernels.rules.crowd import FOE, FOES
from ..kernels.rules.hops import MIDWAY
from ..queries.approaching import closest_route
from ..queries.goals import Goals
from ..queries.pairs import should_share_a_search
from ..queries.places import cell_at
from ..queries.results.route import Route
from ..queries.routing import learn_from_failure, search
from ..queries.runtime.asks import GILLS
from ..queries.runtime.session import Int32s, Session
from ..queries.spreading import seeds_at, spread_from
from ..queries.strategies import route_strategies, scope_of
from .companies import Terms
from .errands import RationedSession
from .kernels.reviewing import Bystanders, stake_bystanders
from .ledger import Slots

_NO_BUDGET = np.array([math.inf])
_ROOMY = 1 << 16  # records
_TRIPS_A_RATION = 16
_FEWEST_TO_SHARE = 4
_NO_SLOTS: Slots = np.zeros(0, np.int64)


class Request(NamedTuple):
    """Creatures that can be searched for in one batch, the longest waiting first."""

    terms: Terms
    slots: Slots
    goals: Int32s
    odd: int
    held: float
    is_way_round: bool
    companies: Slots  # of every slot


class Found(NamedTuple):
    """As `Ways`. A length of 0 means that there is no way round."""

    slots: Slots
    lengths: Slots
    stances: Slots
    fall_short: bool


def find_ways(session: Session, request: Request) -> Iterator[Found]:
    """Yield ways for all or, if effort runs out, for those that are in hand by then."""
    with _among_foes(session, request) as ask:
        searcher = _Searcher(session, request)
        for members, is_shared in _parties(session, ask, request):
            yield from searcher.serve(ask, members, is_shared)
            if _is_late(session):
                break


def _is_late(session: Session) -> bool:
    return isinstance(session, RationedSession) and session.is_late


@contextmanager
def _among_foes(session: Session, request: Request) -> Iterator[Ask]:
    ask = request.terms.ask(session)
    ask = ask.but(odd=request.odd, breath=ask.breath.but(held=request.held))
    if request.is_way_round:
        ask, session.uses_indexes = ask.but(blockers=FOES), False  # an index knows only of real foes
    elif request.goals.min() >= 0 and not np.any((ask.crowd.stake == FOE) & (ask.crowd.span > 0)):
        yield ask.but(has_crowd=False)
        return
    ask = ask.but(mover=NOBODY) if session.engine.mover.team is not None else ask
    bystanders = Bystanders(company=request.companies, are_avoided=request.is_way_round)
    stake_bystanders(session.grid, session.work, ask, bystanders, 1)
    try:
        yield ask
    finally:
        stake_bystanders(session.grid, session.work, ask, bystanders, -1)
        session.uses_indexes = True


def _parties(session: Session, ask: Ask, request: Request) -> list[tuple[Slots, bool]]:
    """Split a request into those that share a search, goal by goal, and the rest."""
    is_alone, parties = np.ones(len(request.slots), bool), []
    if len(request.slots) >= _FEWEST_TO_SHARE and request.terms.field is None:
        goals, counts = np.unique(request.goals, return_counts=True)
        for goal in goals[counts >= _FEWEST_TO_SHARE]:
            members = np.flatnonzero(request.goals == goal)
            if should_share_a_search(session, ask, (~request.slots[members]).astype(np.int32), request.goals[members]):
                parties.append((members, True))
                is_alone[members] = False
    parties += [(np.flatnonzero(is_alone), False)] if is_alone.any() else []
    return sorted(parties, key=lambda party: party[0][0])


class _Searcher:
    """Its *members* are positions in a request."""

    def __init__(self, session: Session, request: Request) -> None:
        self._session, self._request = session, request
        self._cells = np.asarray(session.asks.walking.crowd.anchor)[request.slots]
        # One with no team is a foe to itself, and has to be named so as to be lifted.
        self._starts = (~request.slots).astype(np.int32) if session.engine.mover.team is None else self._cells
        self._failed: list[int] = []

    def serve(self, ask: Ask, members: Slots, is_shared: bool) -> Iterator[Found]:
        request, self._failed = self._request, []
        asked = self._guided(ask, int(request.goals[members[0]])) if is_shared else ask
        yield from self._routes(asked, members, request.goals[members], False, may_stop=not is_shared)
        failed = np.array(self._failed, np.int64)
        if request.is_way_round:
            yield Found(request.slots[failed], np.zeros_like(failed), _NO_SLOTS, False)
        elif request.terms.field is not None:
            yield from self._down_to_the_foes(ask, failed)
        else:
            for goal in dict.fromkeys(request.goals[failed].tolist()):
                yield from self._as_near_as_can_be(ask, failed[request.goals[failed] == goal], goal)

    def _guided(self, ask: Ask, goal: int) -> Ask:
        """Search back from a goal once, so that each route to it is found with hardly a state to spare."""
        session = self._session
        seeds = seeds_at(Goals.asked(session, ask, goal).positions(session)[0])
        backward = ask.but(backward=True, breath=GILLS, has_crowd=ask.has_crowd and ask.mover == NOBODY)
        costs = spread_from(session, backward, seeds)
        return ask.but(guide=Guide(weights=costs) if ask.caution else Guide(costs=costs))

    def _routes(self, ask: Ask, members: Slots, goals: Int32s, fall_short: bool, may_stop: bool) -> Iterator[Found]:
        session, slots, starts = self._session, self._request.slots[members], self._starts[members]
        batch, scope = Batch(starts=starts, goals=goals, budgets=_NO_BUDGET), scope_of(session, ask)
        if len(session.space.records) < _ROOMY * RECORD.itemsize:
            session.space.reserve_records(_ROOMY)
        # A record does not tell which corner a large mover is squeezed into, and only the last path is kept.
        most = 1 if session.grid.size > 1 else _TRIPS_A_RATION if isinstance(session, RationedSession) else len(slots)
        first, doubtful, meter = 0, [], session.work.meter
        while first < len(slots):
            is_last = may_stop and first > 0 and _is_late(session)
            if not meter.is_paused:
                if is_last:
                    break
                strategy, asked = next(route_strategies(session, ask, scope))
            last = first + 1 if is_last else min(first + most, len(slots))
            done = session.run(strategy.compiled, asked, batch, first, last)
            outcomes = np.array(session.work.outcomes[: done - first], np.int64)
            records = session.space.records[: session.work.records.count * RECORD.itemsize]
            if len(records):
                yield self._found(slots[first:done][outcomes > 0], outcomes[outcomes > 0], records, fall_short)
            if outcomes.min() <= 0:
                self._failed += members[first:done][outcomes == 0].tolist()
                doubtful += (first + np.flatnonzero(outcomes < 0)).tolist()
            if not outcomes[-1] and not meter.is_paused:
                learn_from_failure(session)
            first = done
        for number in doubtful:
            if (route := search(session, ask, int(starts[number]), int(goals[number]), math.inf)) is None:
                self._failed.append(int(members[number]))
            else:
                yield self._found_alone(members[number], route, fall_short)

    def _found(self, slots: Slots, lengths: Slots, written: Any, fall_short: bool) -> Found:
        grid, path = self._session.grid, self._session.work.path
        if grid.size > 1:
            layers, cells = np.divmod(np.append(path.origin, path.state[path.first :]).astype(np.int64), grid.cells)
            return Found(slots, np.array([len(cells)]), cells + (layers & ~grid.parity_bits) * grid.cells, fall_short)
        records = np.frombuffer(written, RECORD)
        level, row, col = records["cell"].T
        cells = ((level * grid.rows + row) * grid.cols + col).astype(np.int64)
        if grid.has_special:
            ends_a_hop = records["note"] & MIDWAY == 0
            cells, lengths = (
                cells[ends_a_hop],
                np.add.reduceat(ends_a_hop, np.cumsum(lengths) - lengths, dtype=np.int64),
            )
        return Found(slots, lengths, cells, fall_short)

    def _found_alone(self, member: int, route: Route, fall_short: bool) -> Found:
        return self._found(self._request.slots[[member]], np.array([len(route)]), route._bytes, fall_short)

    def _as_near_as_can_be(self, ask: Ask, members: Slots, goal: int) -> Iterator[Found]:
        """The cell that is nearest for one is so for all who can reach it."""
        session = self._session
        ask = ask.but(goal=session.asks.walking.goal)
        while len(members):
            route = closest_route(session, ask, int(self._starts[members[0]]), cell_at(session, goal), math.inf)
            yield (found := self._found_alone(members[0], route, True))
            end, members, self._failed = int(found.stances[-1]) % session.grid.cells, members[1:], []
            ends = np.full(len(members), end, np.int32)
            is_shared = should_share_a_search(session, ask, self._cells[members], ends)
            yield from self._routes(self._guided(ask, end) if is_shared else ask, members, ends, True, may_stop=False)
            members = np.array(self._failed, np.int64)

    def _down_to_the_foes(self, ask: Ask, members: Slots) -> Iterator[Found]:
        """Where foes close the way down a field, go as far as them. Where terrain does, stay."""
        self._failed = []
        yield from self._routes(ask.but(blockers=0), members, self._request.goals[members], True, may_stop=False)
        staying = np.array(self._failed, np.int64)
        yield Found(self._request.slots[staying], np.ones_like(staying), self._cells[staying].astype(np.int64), True)
