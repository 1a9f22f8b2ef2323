"""Picking the strategy for a question with no goal."""

import math

from ...indexes.units import WholePrices
from ...kernels.ask import Ask
from ...kernels.search.flood.reserves import MOST_RESERVE
from ..runtime.session import Session
from .conditions import has_room_for_chunks, is_short
from .table import ALTERNATING_CHUNKS, CHUNKS, FLOOD, HOPPING_FLOOD, LARGE_FLOOD, SPREADS, WHOLE_CHUNKS, Scope, Strategy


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
        may_chunk = (
            not (failed or teleports) and has_room_for_chunks(session, ask) and not (may_dive and grid.has_edges)
        )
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
        fits = lungs == math.inf and teleports.uses < MOST_RESERVE and is_short(teleports)
    else:
        has_long_hops = grid.drop_levels or not session.graph.blueprint.pays_to_enter  # they may surface midway
        fits = lungs == math.inf or (lungs / units.unit < MOST_RESERVE and not has_long_hops)
    return HOPPING_FLOOD if fits and grid.size == 1 and not ask.backward else None
