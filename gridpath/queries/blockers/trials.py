"""Asking a question again, of the engine itself, in a world that lacks some things."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...kernels.rules.budget import most_covered_by
from ...kernels.search.trips import EFFORT_PER_EXPANSION
from ...model import World
from .. import spreading, touring
from ..goals import Range
from ..results.report import Blocker
from ..results.route import Route
from ..runtime.engine import Engine
from ..runtime.session import Session
from .things import TERRAIN, Ids, Mask, Things

_A_HAIR_LESS = 1 - 1e-7
_AMPLE_BREATH = 1e150  # seconds
_OVERHEAD = 4000  # what any trial takes, in cells of the map


class Question(NamedTuple):
    """The arguments of `route`."""

    start: Any
    goal: Any
    via: Any
    budget: Any
    closest: Any
    reach: Range
    odd_diagonal: Any
    breath_left: Any


class Trials:
    def __init__(self, things: Things, question: Question) -> None:
        self.things, self.question = things, question._replace(closest=False)
        self.effort = 0  # in cells
        self._has_water = bool(things.tagged("underwater").any())
        self._pass = things.cells * (4 if things.mover.size > 1 else 1) * (4 if len(things.shape) == 3 else 1)

    def spend(self) -> None:
        """Count one pass over the map."""
        self.effort += self._pass + _OVERHEAD

    def engine(self, world: World, breath: float | None = math.inf) -> Engine:
        self.spend()
        return Engine(world, self.things.mover._replace(breath=breath), world._ground)

    def _route(
        self, world: World, breath: float | None = math.inf, budget: Any = None, left: Any = None
    ) -> Route | None:
        question = self.question._replace(budget=budget, breath_left=left)
        return self.engine(world, breath).answer(self._metered_route, question)

    def _metered_route(self, session: Session, question: Question) -> Route | None:
        def count(_: object) -> None:
            self.effort += session.work.meter.expansions + session.work.meter.effort // EFFORT_PER_EXPANSION

        session.watcher = count  # the engine serves this one trial
        return touring.route(session, *question)

    def route(self, ids: Ids) -> Route | None:
        """Return the cheapest route once some things are gone, with no regard for budget or breath."""
        return self._route(self.things.without(ids))

    def may_have_route(self, kind: int, ids: Ids) -> bool:
        """Return False if there is none, whichever things up to a kind go as well."""
        return self._route(self.things.cleared(kind, ids)) is not None

    def reached(self, kind: int, ids: Ids, start: int) -> Mask:
        """Return where the mover might then get to, teleports aside."""
        engine = self.engine(self.things.cleared(kind, ids))
        costs = engine.answer(spreading.distances, [np.unravel_index(start, engine.shape)], None)
        return costs.reshape(-1) < math.inf

    def wants(self, ids: Ids, cheapest: Route) -> list[Blocker]:
        """Return the budget and the breath that are still lacking where there is such a route."""
        budget, left = self.question.budget, self.question.breath_left
        world, own = self.things.without(ids), self.things.mover.breath
        breathing = self._route(world, own, left=left) if self._has_water else cheapest
        if breathing is not None:
            return [] if self._fits(breathing) else [Blocker("budget", breathing.cost)]
        if self._fits(cheapest):
            return [Blocker("breath", self._least_breath(world, cheapest, budget)[0])]
        seconds, route = self._least_breath(world, cheapest, None)
        return [Blocker("budget", route.cost), Blocker("breath", seconds)]

    def least_wants(self, kind: int) -> list[Blocker]:
        """Return what is lacking whichever things up to a kind go, as far as that is known."""
        things = self.things
        layers = things.world._ground.planes("layer").values()
        has_bargains = things.boost > 1 or any(((0 < it) & (it < 1)).any() for it in layers)
        if has_bargains or (kind >= TERRAIN and things.graph.grid.drop_levels):  # a removal could make a way dearer
            return []
        route = self.route(ids := things.up_to(kind))
        return self.wants(ids, route) if route else []

    def _fits(self, route: Route) -> bool:
        return self.question.budget is None or route.cost <= most_covered_by(float(self.question.budget))

    def _least_breath(self, world: World, route: Route, budget: Any) -> tuple[float, Route]:
        """Bisect, and after each half see whether the best so far can be beaten at all."""
        if not (counted := self._route(world, _AMPLE_BREATH, budget=budget)):  # with gills, dives are not added up
            return math.inf, route
        route, too_little, is_halving = counted, 0.0, False
        while enough := self._longest_dive(route):
            seconds = (too_little + enough) / 2 if is_halving else enough * _A_HAIR_LESS
            if shorter := self._route(world, seconds, budget=budget):
                route = shorter
            elif is_halving:
                too_little = seconds
            else:
                break
            is_halving = not is_halving
        return enough, route

    def _longest_dive(self, route: Route) -> float:
        held, pace = float(route._records["held"].max()), self.things.mover.pace
        return held * self.things.world.rules.move_seconds / pace if held else 0.0
