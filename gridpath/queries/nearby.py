"""Spreads with a limit, in time that follows what they reach and not the size of the map."""

import math

import numpy as np

from ..kernels.ask import Ask, Seeds
from .runtime.lending import Lender
from .runtime.session import Floats, Int32s, Session
from .spreading import spread_from, touched_states

SMALLEST_LENT = 1 << 15  # states: a shorter plane is filled sooner than it is lent
_LARGEST_LENT_WHOLE = 1 << 19  # new pages are slow to come by, until numpy asks for huge ones
_WIPING = 8  # so many items are filled in the time that one is wiped


def spread_within(session: Session, ask: Ask, seeds: Seeds, limit: float) -> tuple[Floats, Int32s | None]:
    """Return what `spread_from` does and, if they are few, the states that have a weight, perhaps with repeats."""
    lender, states = session.engine.pool.lender, session.grid.cells * session.grid.layers
    if states < SMALLEST_LENT or (limit == math.inf and states > _LARGEST_LENT_WHOLE):
        return spread_from(session, ask, seeds, limit), None
    weights = spread_from(session, ask, seeds, limit, lender.take(states))
    if limit == math.inf:
        return lender.lend(weights, slice(None)), None
    if _WIPING * len(touched := touched_states(session)) > states:
        return weights, None
    reached = touched[weights[touched] < math.inf]
    return lender.lend(weights, reached), reached


def plane_of(lender: Lender, size: int, cells: Int32s, values: Floats) -> Floats:
    """Return a plane with the least value of each cell, and inf elsewhere."""
    is_lent = size >= max(SMALLEST_LENT, _WIPING * len(cells))
    plane = lender.take(size) if is_lent else np.full(size, math.inf)
    np.minimum.at(plane, cells, values)
    return lender.lend(plane, cells) if is_lent else plane
