"""Searches with no goal: the cost of every state, the cells of areas, and `distances`."""

import math
from typing import Any

import numpy as np

from ..compiler.chunks.cells import SIDE
from ..kernels.ask import FROM_SEEDS, Ask, Batch, Seeds
from ..kernels.grid import FITS, WET
from ..kernels.status import NEEDS_LABELS, NEEDS_SEARCH
from ..model import checking
from .places import cells_at, read_places
from .runtime.asks import BARE_ASK, GILLS
from .runtime.session import Floats, Int32s, Session
from .strategies import SPREADS, SWATCH, WHOLE_CHUNKS, Scope, Strategy, fits_a_swatch, spread_strategy

_NO_VALUE = np.zeros(1)
_FINE_BAND, COARSE_BAND = 1e-12, 1 / 12  # of the budget
_MOST_FINE_LABELS = 400_000


def seeds_at(cells: Int32s, values: Floats | None = None) -> Seeds:
    if values is None or not values.any():
        return Seeds(cells=cells, values=_NO_VALUE)
    return Seeds(cells=cells, values=values, least=values.min())


def _unless_breath_suffices(ask: Ask, farthest: float) -> Ask:
    breath = ask.breath
    return (
        ask.but(breath=GILLS)
        if breath.lungs < math.inf and breath.lungs - breath.held >= farthest * (1 + 1e-6)
        else ask
    )


def spread_from(session: Session, ask: Ask, seeds: Seeds, limit: float = math.inf, out: Floats | None = None) -> Floats:
    """Return the least weight of each state from the seeds or, backward, to them. `out`, if given, is all inf."""
    states = session.work.states
    if out is None:
        out = np.empty(len(states.weight))
        out.fill(math.inf)
    states.count = session.work.chunks.count = 0
    if limit >= seeds.least:
        ask = _unless_breath_suffices(ask, limit - seeds.least)
        starts_at_zero = len(seeds.values) == 1 and not seeds.values[0]
        strategy, ask = spread_strategy(session, ask.but(seeds=seeds), starts_at_zero, is_large=True)
        batch = session.trip(FROM_SEEDS, 0, limit)
        own, states.weight = states.weight, out
        try:
            session.run(strategy.compiled, ask, batch, 0, 1)
            while session.space.outcome[0] == NEEDS_SEARCH:
                strategy, ask = spread_strategy(session, ask, starts_at_zero, is_large=True, failed=strategy)
                session.run(strategy.compiled, ask, batch, 0, 1)
            if session.space.outcome[0] == NEEDS_LABELS:
                session.run(SPREADS[Scope.LABELS].compiled, ask, batch, 0, 1)
        finally:
            states.weight = own
        session.check(session.space.outcome[0])
    return out


def touched_states(session: Session) -> Int32s:
    """Return the states that the last search gave a weight, perhaps with repeats and with others beside them."""
    states, chunks = session.work.states, session.work.chunks
    if not chunks.count:
        return np.array(states.touched[: states.count])
    grid, (layer, row, col) = session.grid, np.indices((session.grid.layers, SIDE, SIDE), np.int32, sparse=True)
    within = layer * grid.cells + row * grid.cols + col
    return np.add.outer(chunks.corners[: chunks.count], within).reshape(-1)


def by_cell(session: Session, weights: Floats, either_parity: bool, cells: Any = slice(None)) -> Floats:
    """Return the least weight of the states that count as being at each cell."""
    grid = session.grid
    if grid.layers == 1:
        return weights[cells]
    layers = weights.reshape(-1, 1 + grid.parity_bits, grid.cells)[:, :, cells]
    corners = layers.min(axis=1) if either_parity else layers[:, 0]
    if grid.size == 1:
        return corners[0]
    return np.where(np.asarray(grid.flags)[cells] & FITS, corners[0], corners.min(axis=0))


def with_bands(session: Session, ask: Ask, budget: float, width: float) -> Ask:
    """Return a question about several moves that is held to its breath; see `dominance.choose_home`."""
    grid, breath = session.grid, ask.breath.but(is_waived=False)
    if 0 < budget < math.inf:
        if not len(breath.dive_costs):
            breath.dive_costs = _dive_costs(session, budget) if grid.size == 1 else np.zeros(grid.cells * grid.layers)
        breath.band_width, breath.most_labels = width * budget, _MOST_FINE_LABELS if width == _FINE_BAND else 0
    return ask.but(breath=breath)


def more_careful(session: Session, ask: Ask, budget: float) -> Ask:
    """Return the question to ask after one about several moves has drowned the mover, or had too many labels."""
    return with_bands(session, ask, budget, _FINE_BAND if ask.breath.is_waived else COARSE_BAND)


def _dive_costs(session: Session, budget: float) -> Floats:
    grid, ask = session.grid, BARE_ASK.but(backward=True)
    is_wet = np.asarray(grid.flags) & WET != 0
    to_water, to_air = (
        spread_from(session, ask, seeds_at(np.flatnonzero(cells).astype(np.int32)), budget)
        for cells in (is_wet, ~is_wet)
    )
    return np.where(np.tile(is_wet, grid.layers), to_air, to_water)


def area_strategy(session: Session, ask: Ask, farthest: float, is_large: bool) -> tuple[Strategy, Ask]:
    """Areas count movement alone."""
    ask = _unless_breath_suffices(ask.but(caution=0.0) if ask.caution else ask, farthest * ask.moves.most)
    strategy, ask = spread_strategy(session, ask, True, is_large)
    return SWATCH if strategy is WHOLE_CHUNKS and fits_a_swatch(session, ask, farthest) else strategy, ask


def list_areas(session: Session, strategy: Strategy, ask: Ask, batch: Batch, first: int, last: int) -> tuple[int, Ask]:
    """Put some of a batch's areas into the found cells. Return the number of the next, and the question that served."""
    done = session.run(strategy.compiled, ask, batch, first, last)
    outcomes = session.work.outcomes
    if session.space.outcome[done - first - 1] >= 0:
        return done, ask
    if done - first > 1:  # one that fails ends the call; it is listed alone by the next
        return done - 1, ask
    start, budget = int(batch.starts[first]), float(batch.budgets[min(first, len(batch.budgets) - 1)])
    if session.check(int(outcomes[0]), start) == NEEDS_SEARCH:
        careful = spread_strategy(session, ask, True, is_large=True, failed=strategy)
    else:
        careful = SPREADS[Scope.LABELS], more_careful(session, ask, budget) if ask.moves.most > 1 else ask
    return first + 1, list_areas(session, *careful, session.trip(start, 0, budget), 0, 1)[1]


def reachable_cells(session: Session, ask: Ask, start: int, budget: float) -> Int32s:
    """Return the cells where one move from a start may end."""
    list_areas(session, *area_strategy(session, ask, budget, is_large=True), session.trip(start, 0, budget), 0, 1)
    return np.array(session.work.found.cell[: session.work.found.count])


def distances(session: Session, sources: Any, limit: Any) -> Floats:
    places, ask = read_places(session, sources, "source"), session.asks.walking
    limit = math.inf if limit is None else checking.allowance(limit, "limit")
    if ask.caution:
        ask = ask.but(caution=0.0)
    if session.crowd is None:
        costs = spread_from(session, ask, seeds_at(places), limit)
    else:
        crowd, cells = session.crowd.planes, cells_at(session, places)
        lifted, first_at = set((~places[places < 0]).tolist()), np.asarray(crowd.first_at)[places[places >= 0]]
        for entry in first_at[first_at > 0].tolist():
            while entry:
                lifted.add(entry - 1)
                entry = int(crowd.next_at[entry - 1])
        with session.staked([session.stake_of(slot, -1) for slot in lifted]):
            costs = spread_from(session, ask, seeds_at(cells), limit)
    return by_cell(session, costs, either_parity=True).reshape(session.engine.shape)
