"""Seeding one of the loops that have a queue, and running it until it ends or has to pause."""

from ...compiler.bits import lowest_bit
from ...compiler.jit import inline
from ..ask import FROM_SEEDS, Ask
from ..geometry.states import body_of, danger_of, split, state_of
from ..grid import INF, Grid
from ..rules.crowd import is_blocked
from ..rules.hops import take_step
from ..rules.squeezing import corner_count, is_stance
from ..status import MOST_EFFORT, PAUSED, RESTART, TOO_MUCH_EFFORT
from ..switches import AIMED, BARE, CHUNKED, FLAT, FLOODING, HOPPING, LABELLED, LARGE, UNTYING
from ..work import Work
from .best_first import begin, clean, search, seed
from .chunks.hops import seed_chunks
from .chunks.loop import search_chunks
from .chunks.planes import begin_chunks, end_chunks
from .chunks.untying import untie
from .enclosure import is_shut_in
from .flood.loop import begin_flood, pour, spread_flood
from .labels import begin_labels, end_labels, search_labels, seed_label
from .trips import EFFORT_PER_EXPANSION, SLICE, effort_so_far

_LOOKING_BACK = 32 * EFFORT_PER_EXPANSION  # for so much effort forward, one cell may be searched back from the goal
_MOST_LOOKED_BACK = 1 << 16


@inline
def _may_seed(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """A start may be anywhere, but a goal has to be a place to be."""
    if AIMED or not ask.backward:
        return True
    return grid.price[split(grid, state)[0]] < INF and not is_blocked(grid, work, ask, body_of(grid, state))


@inline
def _is_outbid(grid: Grid, work: Work, ask: Ask, cell: int) -> bool:
    """Return whether a step to another seed beats a seed's own value. Where every cell is a seed, most are."""
    if AIMED or CHUNKED or FLOODING or LABELLED or not len(ask.seeds.by_cell) or ask.breath.lungs < INF:
        return False
    exits, values = grid.exits[cell], ask.seeds.by_cell
    while exits:
        other, price = take_step(grid, state_of(grid, cell, grid.parity_bits, 0), lowest_bit(exits), False)
        exits &= exits - 1
        if not BARE:
            price += ask.caution * danger_of(grid, other)
        if values[split(grid, other)[0]] + price < values[cell] and _may_seed(grid, work, ask, other):
            return True
    return False


@inline
def seed_cell(grid: Grid, work: Work, ask: Ask, cell: int, weight: float) -> None:
    if FLAT or (FLOODING and not LARGE):
        layers = first = 0
    else:
        layers = (corner_count(grid, cell) << grid.parity_bits) - 1
        first = 0 if ask.backward else ask.odd
    for layer in range(first, layers + 1, 1 if FLAT or ask.backward else 1 + grid.parity_bits):
        state = cell + layer * grid.cells
        if is_stance(grid, state) and _may_seed(grid, work, ask, state):
            if CHUNKED:
                seed_chunks(grid, work, ask, state, weight)
            elif FLOODING:
                pour(grid, work, ask, state, work.trip.start != FROM_SEEDS)
            elif LABELLED:
                seed_label(grid, work, ask, state, weight)
            else:
                seed(work, ask, state, weight)


@inline
def _begin(grid: Grid, work: Work, ask: Ask, bound: float, careful: bool) -> None:
    work.states.count = work.meter.expansions = 0
    if CHUNKED:
        begin_chunks(grid, work, ask, bound)
    elif FLOODING:
        begin_flood(work, ask)
    elif LABELLED:
        begin_labels(work, ask, bound)
    else:
        begin(grid, work, ask, bound, careful)
    if AIMED:
        seed_cell(grid, work, ask, work.trip.start, 0.0)
        return
    seeds, has_start = ask.seeds, work.trip.start != FROM_SEEDS
    for number in range(1 if has_start else len(seeds.cells)):
        cell = work.trip.start if has_start else seeds.cells[number]
        if not _is_outbid(grid, work, ask, cell):
            seed_cell(grid, work, ask, cell, 0.0 if has_start else seeds.values[min(number, len(seeds.values) - 1)])


@inline
def _go_on(grid: Grid, work: Work, ask: Ask) -> int:
    if CHUNKED:
        return search_chunks(grid, work, ask)
    if HOPPING:
        return spread_flood(grid, work, ask, work.trip.start != FROM_SEEDS)
    if FLOODING:
        if work.trip.start == FROM_SEEDS:  # each case is compiled by itself
            return spread_flood(grid, work, ask, False)
        return spread_flood(grid, work, ask, True)
    return search_labels(grid, work, ask) if LABELLED else search(grid, work, ask)


@inline
def explore(grid: Grid, work: Work, ask: Ask, bound: float) -> int:
    """Search for weights below `bound`, or go on with the search that was paused. Return 0, PAUSED or a failure."""
    meter, careful, must_begin = work.meter, False, not work.meter.is_paused
    meter.is_paused = False
    while True:
        if must_begin:
            _begin(grid, work, ask, bound, careful)
        pause_at = meter.pause_at
        meter.pause_at = min(pause_at, meter.quota) if meter.is_rationed else pause_at
        status = _go_on(grid, work, ask)
        meter.pause_at = pause_at
        must_begin = careful = status == RESTART
        if must_begin:
            clean(work.states)
        elif status != PAUSED:
            return untie(grid, work, ask) if UNTYING and not status and work.best.end >= 0 else status
        elif meter.effort > MOST_EFFORT:
            return TOO_MUCH_EFFORT
        elif meter.is_rationed and effort_so_far(meter) >= meter.quota:
            meter.is_paused = True
            return PAUSED
        else:
            effort = effort_so_far(meter)
            if AIMED and work.best.end < 0 and effort < _MOST_LOOKED_BACK * _LOOKING_BACK:
                if is_shut_in(grid, work, ask, effort // _LOOKING_BACK):
                    work.best.has_pruned = True
                    return 0
            meter.pause_at = effort + min(3 * effort, SLICE)
            if FLOODING or 4 * effort >= SLICE:
                meter.is_paused = True
                return PAUSED


@inline
def tidy(grid: Grid, work: Work, keeps_weights: bool) -> None:
    """Leave the workspace as the next search expects it."""
    if LABELLED:
        end_labels(work.labels)
    if CHUNKED:
        end_chunks(grid, work, keeps_weights)
    elif not keeps_weights:
        clean(work.states)
