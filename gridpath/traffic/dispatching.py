"""Choosing whose searches a tick makes, and handing out what they find."""

import functools
import math
import zlib

import numpy as np

from ..kernels.rules.crowd import FOE
from ..queries import Pathfinder
from ..queries.runtime.session import Session
from .errands import Errand, Understudy
from .kernels.paths import Ways, lay_ways
from .kernels.state import LOST, NONE, NOTHING, ROUTE, SEARCHING, UNPARKED, WAY_ROUND, Street
from .ledger import Ledger, Slots
from .searching import Found, Request, find_ways

_RETRIED_GOALS = 16  # in one tick, of those to which there was no way
_MOST_ON_AN_ERRAND = 128  # besides those with the goal of the first
_RECONSIDERED_EVERY = 64  # one more tick passes between second thoughts for each so many creatures


class Dispatcher:
    """It serves for one tick."""

    def __init__(self, ledger: Ledger, street: Street, sessions: dict[Pathfinder, Session]) -> None:
        self._ledger, self._orders, self._street, self._sessions = ledger, ledger.orders, street, sessions

    def dispatch(self, effort: float, understudies: dict[Pathfinder, Understudy]) -> None:
        ledger, is_rationed = self._ledger, effort < math.inf
        self._retry_the_hopeless()
        if not is_rationed:
            self._reconsider_one()
        left = self._go_on(effort) if ledger.errand else effort
        while left > 0 and (request := self._next_request(is_rationed)):
            finder = request.terms.finder
            if is_rationed:
                job = functools.partial(find_ways, request=request)
                ledger.errand = Errand(understudies[finder].caught_up(), job, left, effort)
                ledger.granted = ledger.delivered = 0
                left = self._go_on(left)
            else:
                for found in find_ways(self._sessions[finder], request):
                    self._deliver(found)

    def _go_on(self, effort: float) -> float:
        """Grant the errand more effort, and return what it leaves."""
        ledger, need = self._ledger, self._orders.need
        assert ledger.errand is not None
        ledger.granted += effort
        results, left = ledger.errand.work_until(ledger.granted)
        for found in results[ledger.delivered :]:
            self._deliver(found)
        ledger.delivered = len(results)
        if left is not None:
            ledger.errand, need[need == SEARCHING] = None, ROUTE
        return left or 0

    def _next_request(self, is_rationed: bool) -> Request | None:
        """Take up the one that has waited longest, and all that can be searched for with it."""
        orders, queue = self._orders, np.asarray(self._street.queue)
        if not orders.need.any():
            return None
        waiting = queue[orders.need[queue] != NOTHING]
        waiting = waiting[np.argsort(orders.asked[waiting], kind="stable")]
        first, terms = waiting[0], self._ledger.terms[orders.company[waiting[0]]]
        grid, need, held = self._sessions[terms.finder].grid, orders.need[first], float(orders.held[first])
        odds = orders.state[waiting] // grid.cells & grid.parity_bits
        is_alike = (orders.company[waiting] == orders.company[first]) & (orders.need[waiting] == need)
        slots = waiting[is_alike & (odds == odds[0]) & (orders.held[waiting] == held)]
        if is_rationed and len(slots) > _MOST_ON_AN_ERRAND:  # the rest may walk on along their old paths
            slots = slots[(np.arange(len(slots)) < _MOST_ON_AN_ERRAND) | (orders.goal[slots] == orders.goal[first])]
        orders.need[slots], orders.routed[slots] = SEARCHING, self._ledger.edition
        orders.aimed_at[slots], orders.outlook[slots] = self._goal_cells(slots), self._outlooks(slots)
        goals, companies = orders.goal[slots].astype(np.int32), np.array(orders.company)
        return Request(terms, slots, goals, int(odds[0]), held, bool(need == WAY_ROUND), companies)

    def _deliver(self, found: Found) -> None:
        ledger, orders = self._ledger, self._orders
        if not len(found.stances):
            cornered = found.slots[orders.need[found.slots] == SEARCHING]
            orders.need[cornered], orders.has_no_way_round[cornered] = NOTHING, 1
            return
        ledger.make_room(len(found.stances))
        self._street.nodes = ledger.nodes
        planes = {name: np.array(getattr(found, name)) for name in ("slots", "lengths", "stances")}
        lay_ways(self._street, Ways(**planes, fall_short=found.fall_short))

    def _goal_cells(self, slots: Slots) -> Slots:
        goals = self._orders.goal[slots]
        return np.where(goals < 0, self._orders.anchor[(~goals).clip(0)], goals)

    def _outlooks(self, slots: Slots) -> Slots:
        """Return a digest, for each of some creatures, of the terrain, its foes and where its goal is."""
        orders, by_company = self._orders, np.zeros(len(self._ledger.terms), np.int64)
        for company in np.flatnonzero(np.bincount(orders.company[slots])).tolist():
            is_foe = self._sessions[self._ledger.terms[company].finder].asks.walking.crowd.stake == FOE
            foes = np.sort(orders.anchor[is_foe & (orders.span > 0)])
            by_company[company] = zlib.crc32(foes.tobytes(), self._ledger.edition)
        return by_company[orders.company[slots]] << 31 | self._goal_cells(slots)

    def _retry_the_hopeless(self) -> None:
        orders = self._orders
        if not orders.has_no_way.any():
            return
        slots = np.asarray(self._street.queue)
        slots = slots[(orders.has_no_way[slots] > 0) & (orders.need[slots] == NOTHING) & (orders.goal[slots] != LOST)]
        slots = slots[orders.outlook[slots] != self._outlooks(slots)]
        goals = orders.goal[slots[np.argsort(orders.asked[slots], kind="stable")]]
        chosen = goals[np.sort(np.unique(goals, return_index=True)[1])[:_RETRIED_GOALS]]
        slots = slots[np.isin(orders.goal[slots], chosen)]
        orders.need[slots], orders.asked[slots] = ROUTE, self._ledger.clock

    def _reconsider_one(self) -> None:
        """An edit may have opened a shorter way."""
        ledger, orders, slots = self._ledger, self._orders, np.asarray(self._street.queue)
        if ledger.clock % (1 + len(slots) // _RECONSIDERED_EVERY) == 0:
            slots = slots[(orders.routed[slots] != ledger.edition) & (orders.head[slots] != NONE)]
            is_free = (orders.parking[slots] == UNPARKED) & (orders.gives_way_to[slots] == NONE)
            if len(slots := slots[is_free & (orders.need[slots] == NOTHING)]):
                slot = slots[np.argmin(orders.routed[slots])]
                orders.need[slot], orders.asked[slot] = ROUTE, ledger.clock
