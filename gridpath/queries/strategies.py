"""The one table of ways to answer, from which queries pick and `warm_up` compiles."""

import enum
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..compiler.chunks.cells import SIDE
from ..compiler.jit import Kernel, Switch
from ..indexes.base import Index
from ..indexes.hubs import Hubs
from ..indexes.jumps import Jumps
from ..indexes.landmarks import Landmarks
from ..indexes.regions import UNKNOWN_REGIONS, Regions
from ..indexes.thorough import ThoroughHubs
from ..indexes.units import WholePrices
from ..kernels.ask import AT_CELL, AT_MARKS, DOWNHILL, Ask, Guide, Teleports
from ..kernels.entry import teleporting  # noqa: F401  (it fills a hook)
from ..kernels.entry.routes import find_routes
from ..kernels.entry.spreads import spread
from ..kernels.entry.tours import find_tour
from ..kernels.rules.budget import most_covered_by
from ..kernels.rules.teleports import SHORT_RANGE
from ..kernels.search.flood.reserves import MOST_RESERVE
from ..kernels.search.swatch import MOST_RADIUS, MOST_UNITS
from ..kernels.switches import (
    AIMED,
    BARE,
    CHUNKED,
    FLAT,
    FLOODING,
    HOPPING,
    LABELLED,
    LARGE,
    LEADING,
    PROPOSING,
    SWATCHED,
    TELEPORTING,
    UNTYING,
    WHOLE,
)
from .runtime.session import Session


class Scope(enum.Enum):
    """How much of the rules a question needs, as the switches of the leanest variant that has that much."""

    BARE = (FLAT, BARE)
    FLAT = (FLAT,)
    GENERAL = ()
    LABELS = (LABELLED,)


@dataclass(frozen=True)
class Strategy:
    name: str
    kernel: Kernel
    scope: Scope
    index: type[Index] | None = None
    more: tuple[Switch, ...] = ()
    also_serves: Scope | None = None  # a leaner scope, which is not worth a variant of its own
    stands_in: Scope | None = None  # a richer scope, some of whose questions it serves in place of those of its own

    def serves(self, scope: Scope) -> bool:
        return (self.stands_in or self.scope) is scope or self.also_serves is scope

    @property
    def switches(self) -> tuple[Switch, ...]:
        aimed = (AIMED, *Regions.switches) if self.kernel is find_routes else ()
        return (*aimed, *self.scope.value, *(self.index.switches if self.index else ()), *self.more)

    @cached_property
    def compiled(self) -> Callable[..., int]:
        return self.kernel.variant(*self.switches)  # type: ignore[no-any-return,unused-ignore]


_CHUNKS = (CHUNKED, WHOLE), (CHUNKED,)
UNTYING_CHUNKS = Strategy("chunks", find_routes, Scope.FLAT, None, (*_CHUNKS[0], UNTYING), stands_in=Scope.GENERAL)
TELEPORTING_CHUNKS = Strategy(
    "chunks", find_routes, Scope.FLAT, None, (*_CHUNKS[0], PROPOSING, TELEPORTING), stands_in=Scope.LABELS
)
# Fastest first.
ROUTES = (
    *(Strategy("hubs", find_routes, scope, ThoroughHubs, (PROPOSING,)) for scope in (Scope.BARE, Scope.FLAT)),
    Strategy("hubs", find_routes, Scope.FLAT, ThoroughHubs, (LEADING,), also_serves=Scope.BARE),
    Strategy("hubs", find_routes, Scope.GENERAL, ThoroughHubs, (LEADING,)),
    *(Strategy("hubs", find_routes, scope, Hubs) for scope in (Scope.BARE, Scope.FLAT)),
    *(Strategy("jump", find_routes, scope, Jumps) for scope in (Scope.BARE, Scope.FLAT)),
    *(
        Strategy("chunks", find_routes, scope, index, more)
        for index in (Landmarks, None)
        for scope in (Scope.BARE, Scope.FLAT)
        for more in _CHUNKS
    ),
    Strategy("chunks", find_routes, Scope.GENERAL, more=(CHUNKED, WHOLE)),
    UNTYING_CHUNKS,
    TELEPORTING_CHUNKS,
    Strategy("landmarks", find_routes, Scope.FLAT, Landmarks, also_serves=Scope.BARE),
    Strategy("landmarks", find_routes, Scope.GENERAL, Landmarks),
    *(Strategy("astar", find_routes, scope) for scope in (Scope.BARE, Scope.FLAT, Scope.GENERAL)),
    Strategy("astar", find_routes, Scope.LABELS),
    # A* with a guide of zeros, so these compile nothing more.
    Strategy("dijkstra", find_routes, Scope.FLAT, also_serves=Scope.BARE),
    *(Strategy("dijkstra", find_routes, scope) for scope in (Scope.GENERAL, Scope.LABELS)),
)
_SERVING = {scope.name: [each for each in ROUTES if each.serves(scope)] for scope in Scope}  # a name hashes faster
ALGORITHMS = ("dijkstra", "astar", "jump", "landmarks", "hubs")
# Where the chosen algorithm's answer does not stand, A* mends it.
_CHOICES = {
    name: [each for wanted in dict.fromkeys((name, "astar")) for each in ROUTES if each.name == wanted]
    for name in ALGORITHMS
}
TOUR = Strategy("astar", find_tour, Scope.LABELS, more=(AIMED,))
WHOLE_CHUNKS, CHUNKS = (Strategy("chunks", spread, Scope.FLAT, None, more) for more in _CHUNKS)
ALTERNATING_CHUNKS = Strategy("chunks", spread, Scope.GENERAL, more=(CHUNKED, WHOLE))
SWATCH = Strategy("swatch", spread, Scope.FLAT, more=(SWATCHED,))
FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING,))
LARGE_FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING, LARGE))
HOPPING_FLOOD = Strategy("flood", spread, Scope.GENERAL, WholePrices, (FLOODING, HOPPING))
SPREADS = {
    Scope.GENERAL: Strategy("dijkstra", spread, Scope.GENERAL),
    Scope.LABELS: Strategy("labels", spread, Scope.LABELS),
}
_FLOODS = FLOOD, LARGE_FLOOD, HOPPING_FLOOD
STRATEGIES = (*ROUTES, TOUR, SWATCH, WHOLE_CHUNKS, CHUNKS, ALTERNATING_CHUNKS, *_FLOODS, *SPREADS.values())
INDEXES: tuple[type[Index], ...] = (Regions, *dict.fromkeys(each.index for each in STRATEGIES if each.index))


def scope_of(session: Session, ask: Ask) -> Scope:
    if ask.teleports.uses or ask.moves.limits_spending:
        return Scope.LABELS
    if not session.graph.blueprint.is_flat or ask.breaks_ties or len(ask.moves.stop) or ask.goal.kind == DOWNHILL:
        return Scope.GENERAL
    is_plain = not (ask.has_crowd or session.graph.has_danger or session.grid.has_edges or is_guided(ask))
    return Scope.BARE if is_plain and not session.grid.is_hexagonal and ask.goal.kind == AT_CELL else Scope.FLAT


def is_guided(ask: Ask) -> bool:
    return bool(len(ask.guide.costs) or len(ask.guide.weights))


def has_room_for_chunks(session: Session) -> bool:
    return session.graph.blueprint.is_plain and min(session.grid.rows, session.grid.cols) >= SIDE


def route_strategies(session: Session, ask: Ask, scope: Scope) -> Iterator[tuple[Strategy, Ask]]:
    """Yield those that serve a question, each with the question as it wants it."""
    shelf = session.engine.shelf
    if regions := shelf.get(Regions):
        ask = ask.but(regions=regions.view())
    may_use_index = session.uses_indexes and not is_guided(ask) and ask.goal.kind <= AT_MARKS
    if may_use_index and session.engine.algorithm:
        yield from _chosen_strategies(session, ask, scope, session.engine.algorithm)
        return
    may_chunk = may_use_index and has_room_for_chunks(session)
    may_survey = may_chunk and _suits_a_survey(session, ask, scope)
    if scope is Scope.GENERAL:  # of all that this scope adds, chunks know only parity
        may_chunk = may_chunk and session.grid.alternating and not (ask.breaks_ties or len(ask.moves.stop))
    for strategy in _SERVING[scope._name_]:
        kind, asked = strategy.index, ask
        if kind and (not may_use_index or (kind.needs_preparing and kind not in shelf.built)):
            continue
        if CHUNKED in strategy.more and not (may_survey if strategy.stands_in else may_chunk):
            continue
        if WHOLE in strategy.more:
            if ask.caution or not (units := shelf.fetch(WholePrices, session, may_take_a_pass=False)):
                continue
            asked = ask.but(units=units.view())
            if ask.teleports.uses:  # they join regions
                asked.regions = UNKNOWN_REGIONS
        if kind is None:
            yield strategy, asked
        elif index := shelf.fetch(kind, session, may_take_a_pass=False):
            yield strategy, asked.but(index=session.view(index))


def _suits_a_survey(session: Session, ask: Ask, scope: Scope) -> bool:
    """Return whether ties, or else one teleport, are all that keep a question from the chunks."""
    blueprint, teleports = session.graph.blueprint, ask.teleports
    if scope is Scope.LABELS:
        fits = teleports.uses == 1 and _is_short(teleports) and blueprint.has_open_steps and not ask.breaks_ties
    else:
        fits = ask.breaks_ties
    return (
        fits and blueprint.is_flat and not (session.grid.has_edges or ask.moves.limits_spending or len(ask.moves.stop))
    )


def _is_short(teleports: Teleports) -> bool:
    return most_covered_by(teleports.range) < SHORT_RANGE + 1


def _chosen_strategies(session: Session, ask: Ask, scope: Scope, algorithm: str) -> Iterator[tuple[Strategy, Ask]]:
    for strategy in _CHOICES[algorithm]:
        if not strategy.serves(scope):
            continue
        if strategy.name == "dijkstra":
            yield strategy, ask.but(guide=_no_heuristic(session.grid.cells * session.grid.layers))
        elif strategy.index is None:
            yield strategy, ask
        elif (index := session.engine.shelf.built.get(strategy.index)) and not index.hindrance():
            yield strategy, ask.but(index=session.view(index))


@lru_cache(maxsize=4)
def _no_heuristic(states: int) -> Guide:
    """Pages that are never written take no memory."""
    return Guide(costs=np.zeros(states))


def spread_strategy(
    session: Session, ask: Ask, starts_at_zero: bool, is_large: bool, failed: Strategy | None = None
) -> tuple[Strategy, Ask]:
    """Return the fastest that is exact for a question with no goal, and the question as it wants it.

    `failed` is the last that was tried, if that needed a more careful one.
    """
    if ask.moves.most > 1:
        return SPREADS[Scope.LABELS], ask
    grid, may_dive, teleports = session.grid, ask.breath.lungs < math.inf, ask.teleports.uses
    if not (len(ask.moves.stop) or failed is HOPPING_FLOOD):
        may_chunk = not (failed or teleports) and has_room_for_chunks(session) and not (may_dive and grid.has_edges)
        may_flood = grid.steps_are_equal and not (failed and grid.has_edges)  # an edge that fails one fails both
        if starts_at_zero and not ask.caution and (may_chunk or may_flood):
            if index := session.engine.shelf.fetch(WholePrices, session, is_large):
                whole = ask.but(units=index.view())
                if may_chunk:
                    return ALTERNATING_CHUNKS if grid.alternating else WHOLE_CHUNKS, whole
                if flood := _flood_for(session, whole):
                    return flood, whole
        if may_chunk and not grid.alternating:
            return CHUNKS, ask
    return SPREADS[Scope.LABELS if teleports else Scope.GENERAL], ask


def _flood_for(session: Session, ask: Ask) -> Strategy | None:
    grid, units, lungs, teleports = session.grid, ask.units, ask.breath.lungs, ask.teleports
    has_hops = teleports.uses or grid.has_edges or not session.graph.blueprint.pays_to_enter
    if not (has_hops or units.dear_slopes or lungs < math.inf):
        return FLOOD if grid.size == 1 else LARGE_FLOOD
    if teleports.uses:
        fits = lungs == math.inf and teleports.uses < MOST_RESERVE and _is_short(teleports)
    else:
        has_long_hops = grid.drop_levels or not session.graph.blueprint.pays_to_enter  # they may surface midway
        fits = lungs == math.inf or (lungs / units.unit < MOST_RESERVE and not has_long_hops)
    return HOPPING_FLOOD if fits and grid.size == 1 and not ask.backward else None


def fits_a_swatch(session: Session, ask: Ask, budget: float) -> bool:
    """Return whether `SWATCH` lists the areas that `WHOLE_CHUNKS` would."""
    grid = session.grid
    is_near = budget <= min(MOST_RADIUS * grid.cheapest, (MOST_UNITS - 1) * ask.units.unit)
    return is_near and not (grid.has_special or ask.has_claims or ask.breath.lungs < math.inf)
