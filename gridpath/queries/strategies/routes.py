"""Picking the strategies that serve a question about a route."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...indexes.regions import UNKNOWN_REGIONS, Regions
from ...indexes.units import WholePrices
from ...kernels.ask import AT_CELL, AT_MARKS, DOWNHILL, Ask, Guide
from ...kernels.switches import WHOLE
from ..runtime.session import Session
from .table import ALGORITHMS, ROUTES, Scope, Strategy

_SERVING = {scope.name: [each for each in ROUTES if each.serves(scope)] for scope in Scope}  # a name hashes faster
# Where the chosen algorithm's answer does not stand, A* mends it.
_CHOICES = {
    name: [each for wanted in dict.fromkeys((name, "astar")) for each in ROUTES if each.name == wanted]
    for name in ALGORITHMS
}


def scope_of(session: Session, ask: Ask) -> Scope:
    if ask.teleports.uses or ask.moves.limits_spending:
        return Scope.LABELS
    if not session.graph.blueprint.is_flat or ask.breaks_ties or len(ask.moves.stop) or ask.goal.kind == DOWNHILL:
        return Scope.GENERAL
    is_plain = not (ask.has_crowd or session.graph.has_danger or session.grid.has_edges or is_guided(ask))
    return Scope.BARE if is_plain and not session.grid.is_hexagonal and ask.goal.kind == AT_CELL else Scope.FLAT


def is_guided(ask: Ask) -> bool:
    return bool(len(ask.guide.costs) or len(ask.guide.weights))


def route_strategies(session: Session, ask: Ask, scope: Scope) -> Iterator[tuple[Strategy, Ask]]:
    """Yield those that serve a question, each with the question as it wants it."""
    shelf = session.engine.shelf
    if regions := shelf.get(Regions):
        ask = ask.but(regions=regions.view())
    may_use_index = session.uses_indexes and not is_guided(ask) and ask.goal.kind <= AT_MARKS
    if may_use_index and session.engine.algorithm:
        yield from _chosen_strategies(session, ask, scope, session.engine.algorithm)
        return
    for strategy in _SERVING[scope._name_]:
        kind, asked = strategy.index, ask
        if kind and (not may_use_index or (kind.needs_preparing and kind not in shelf.built)):
            continue
        if strategy.condition and not (may_use_index and strategy.condition(session, ask)):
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
