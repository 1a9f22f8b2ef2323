"""Going down a field: whole routes, and single steps."""

import math
from typing import Any

import numpy as np

from ..kernels.ask import AT_SEEDS, NOBODY, Ask, Batch, Goal, Guide, Seeds
from ..kernels.entry.downhill import NEEDS_ROUTE, STAYS, Slope, count_hops_to_go, take_steps
from ..kernels.grid import TIE
from ..model import InvalidValueError
from .fields import Slopes, waivers
from .nearby import plane_of
from .places import cells_at, identify, only, read_known_start, read_place, read_places
from .results.route import Route, first_hop_end
from .routing import search
from .runtime.lending import Lender
from .runtime.session import Int32s, Session
from .terms import continued

_NO_BUDGET = np.array([math.inf])


class Descent:
    """What going down one field needs, made when it is first wanted."""

    def __init__(self, slopes: Slopes, lender: Lender) -> None:
        self.slopes = slopes
        self._slope: Slope | None = None
        by_cell = plane_of(lender, len(slopes.values), slopes.seeds, slopes.seed_values)
        self.seeds = Seeds(cells=slopes.seeds, by_cell=by_cell, least=slopes.seed_values.min(initial=0.0))
        self.guide, self._goal = Guide(weights=slopes.weights), Goal(kind=AT_SEEDS, headings=slopes.goals.headings)

    def guided(self, ask: Ask) -> Ask:
        return ask.but(guide=self.guide, seeds=self.seeds, goal=self._goal)

    def route(self, session: Session, ask: Ask, cell: int, slot: int) -> Route | None:
        """A mover that covers a goal itself is lifted whole."""
        stakes = [stake for covering, stake in waivers(session, self.slopes.goals).items() if covering != slot]
        with session.staked(stakes):
            return search(session, self.guided(ask).but(mover=slot), cell, cell, math.inf)

    def route_from(self, session: Session, start: Any, name: str | None, *leg: Any) -> Route | None:
        """Another creature at the start is no error: it may have left since."""
        cell, slot = read_place(session, start, "The start"), NOBODY
        if session.crowd is not None and name is not None:
            slot = session.crowd.slots.get(name, NOBODY)
        elif session.crowd is not None:
            try:
                slot = int(identify(session, only(cell))[0])
            except InvalidValueError:
                pass
        return self.route(session, continued(session, session.asks.walking, *leg), cell, slot)

    def steps(self, session: Session, given: Any, is_alone: bool, *leg: Any) -> tuple[Int32s, Int32s]:
        """Return the cell of each start, and where it steps to or STAYS."""
        starts = only(read_known_start(session, given)) if is_alone else read_places(session, given, "start")
        slots, cells = identify(session, starts), cells_at(session, starts)
        walking = continued(session, session.asks.walking, *leg)
        ask = self.guided(walking if is_alone else session.asks.claiming).but(breaks_ties=session.asks.may_tie)
        batch, ends = Batch(starts=starts, goals=cells[:0], budgets=_NO_BUDGET), np.empty_like(starts)
        slope = self._slope or self._make_slope(session, ask)
        session.run(take_steps, ask, batch, slope, ends)
        if ends.min(initial=0) == NEEDS_ROUTE:
            preferred = np.full_like(starts, STAYS)
            for number in np.flatnonzero(ends == NEEDS_ROUTE).tolist():
                route = self.route(session, walking, int(cells[number]), int(slots[number]))
                preferred[number] = first_hop_end(route) if route else STAYS
            session.run(take_steps, ask, batch.but(goals=preferred), slope, ends)
        return cells, ends

    def _make_slope(self, session: Session, ask: Ask) -> Slope:
        grid, lender, states, reached = (
            session.grid,
            session.engine.pool.lender,
            len(self.slopes.weights),
            self.slopes.reached,
        )
        hops = np.zeros(states, np.int32) if reached is None else lender.lend(lender.take(states, np.int32), reached)
        slope = Slope(hops=hops)
        least_hop = min(grid.cheapest, grid.descend_cost, grid.link_floor)
        highest = np.abs(self.slopes.seed_values).max(initial=0.0)
        if least_hop <= 1e3 * TIE * max(highest, grid.cheapest):  # some hop may leave the value as it is
            session.run(count_hops_to_go, ask.but(has_crowd=False), slope)
        self._slope = slope
        return slope
