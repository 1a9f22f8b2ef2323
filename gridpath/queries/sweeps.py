"""Choosing and running the search for the cost of every cell."""

import math
from contextlib import nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiler.jit import Switch
from ..kernels.sweeping import find_areas, sweep
from ..kernels.work import BACKWARD, DETAILED, FLOODING, GENERAL, LABELLED, TOO_SIMPLE, Ask
from ..model import checking
from .places import read_places
from .session import Int32s, Session
from .workspace import grow

NO_VALUE = np.zeros(1)
Floats = NDArray[np.float64]


def loop_for(session: Session, farthest: float, may_flood: bool, is_large: bool) -> tuple[Switch, ...]:
    """Return the fastest loop that is exact for a question with no goal, and set the question up for it."""
    ask, grid = session.ask, session.grid
    if ask.lungs - ask.held >= farthest * (1 + 1e-6):
        ask.lungs = math.inf
    if ask.teleports or ask.most_moves > 1:
        return GENERAL, DETAILED, LABELLED
    is_simple = not (ask.weighs_danger or ask.lungs < math.inf or ask.has_stops)
    if is_simple and may_flood and (units := session.engine.shortcuts.units(is_large)):
        ask.units, ask.unit = units.plane, units.unit
        return (FLOODING, DETAILED) if ask.has_crowd else (FLOODING,)
    if is_simple and not (ask.has_crowd or grid.has_special or grid.alternating or grid.levels > 1):
        return ()
    return GENERAL, DETAILED


def spread(
    session: Session, seeds: Int32s, values: Floats, limit: float, backward: bool, out: Floats | None = None
) -> Floats:
    """Return the least weight of each state from the seeds or, backward, to them. `out`, if given, is all inf."""
    asked, work = session.ask, session.work
    ask = session.ask = asked.but()
    ask.starts, ask.amounts = seeds, values
    ask.least, most = (0.0, 0.0) if values is NO_VALUE or not values.size else (values.min(), values.max())
    ask.weighs_danger = ask.caution > 0
    if out is None:
        out = np.empty(len(work.weight))
        out.fill(math.inf)
    own, work.weight = work.weight, out
    try:
        if limit >= ask.least:
            loop = loop_for(session, limit - ask.least, ask.least == most == 0, is_large=True)
            direction = (BACKWARD,) if backward else ()
            if session.run(sweep.variant(*loop, *direction), limit) == TOO_SIMPLE:
                session.run(sweep.variant(*loop, *direction, LABELLED), limit)
        else:
            work.touched_count = 0
    finally:
        work.weight, session.ask = own, asked
    return out


def bare_distances(session: Session, seeds: Int32s, backward: bool) -> Floats:
    """Return costs that no creature, danger or lack of air adds to, and so that bound those of any route."""
    with session.asking(Ask(lungs=math.inf, most_moves=1)):
        return spread(session, seeds, NO_VALUE, math.inf, backward)


def area_loop(session: Session, farthest: float, is_large: bool) -> tuple[Switch, ...]:
    """Set the question up for areas, which count movement alone, and return their loop."""
    ask = session.ask
    ask.caution, ask.weighs_danger = 0.0, False
    ask.rations = ask.ignores_breath = ask.most_moves > 1
    return loop_for(session, farthest * ask.most_moves, True, is_large)


def list_areas(session: Session, loop: tuple[Switch, ...], first: int, last: int) -> int:
    """Put some of the areas of the question's starts into the found cells, and return the number of the next.

    An area that needs a more careful loop is listed alone.
    """
    ask, work = session.ask, session.work
    while (done := find_areas.variant(*loop)(session.grid, work, ask, first, last)) == first:
        if work.fault == TOO_SIMPLE:
            with session.asking() as careful:
                careful.ignores_breath = False
                return list_areas(session, (*loop, LABELLED), first, first + 1)
        grow(session.grid, work, session.check(work.fault, ask.starts[first]))
    return int(done)


def reachable_cells(session: Session, start: int, budget: float) -> Int32s:
    """Return the cells where one move from a start may end."""
    with session.asking() as ask:
        ask.starts, ask.start_slots = np.array([[start], [ask.mover_slot]], np.int32)
        ask.amounts, ask.tallies = np.array([budget]), np.zeros(1, np.int32)
        list_areas(session, area_loop(session, budget, is_large=True), 0, 1)
    return np.array(session.work.found_cell[: session.work.found_size])


def distances(session: Session, sources: Any, limit: Any) -> Floats:
    places = read_places(session, sources, "source")
    limit = math.inf if limit is None else checking.allowance(limit, "limit")
    session.ask.caution = 0.0
    lifted = set()
    if session.crowd is not None:
        lifted.update(places.slots[places.slots >= 0].tolist())
        crowd = session.crowd.planes
        cells = places.indices[places.slots < 0] if len(places.slots) else places.indices
        for entry in np.asarray(crowd.first_at)[cells[np.asarray(crowd.first_at)[cells] > 0]].tolist():
            while entry:
                lifted.add(entry - 1)
                entry = int(crowd.next_at[entry - 1])
    with session.stamped([session.removal(slot) for slot in lifted]) if lifted else nullcontext():
        costs = spread(session, places.indices, NO_VALUE, limit, backward=False)
    return (costs.reshape(2, -1).min(axis=0) if session.grid.alternating else costs).reshape(session.engine.shape)
