"""Emptying the buckets in order of time, which is counted in units."""

from ....compiler.jit import inline
from ...ask import Ask
from ...geometry.states import body_of
from ...grid import Grid
from ...rules.crowd import is_blocked, may_be_occupied, may_end
from ...status import FULL_FOUND, PAUSED
from ...switches import HOPPING, LARGE
from ...work import Work
from ..best_first import clean
from ..trips import SLICE, is_due_to_pause
from .entries import bucket_at, file_entry, in_seen, record, take_bucket, touch, units_of, wipe_marks
from .reserves import begin_reserves, first_reserve, note_air
from .settling import add_entry, has_room, is_due, send, settle_bucket
from .touching import gather

_CELLS_IN_CACHE = 1 << 17
_CELLS_A_SLICE = SLICE // 4


@inline
def begin_flood(work: Work, ask: Ask) -> None:
    work.flood.time = work.flood.waiting = 0
    work.flood.limit = int(min(work.trip.most / ask.units.unit, 2.0**62))
    work.best.has_pruned = False
    if HOPPING:
        begin_reserves(work, ask)


@inline
def pour(grid: Grid, work: Work, ask: Ask, cell: int, listed: bool) -> None:
    """Add a source, at no cost."""
    flood, states = work.flood, work.states
    if HOPPING:
        if has_room(work, 1):
            file_entry(flood, add_entry(work, cell, first_reserve(work, ask)), 0)
    elif not flood.seen[in_seen(grid, cell)]:
        file_entry(flood, states.count, units_of(grid, ask, cell) if ask.backward else 0)
        states.count = touch(grid, work, ask, cell, 1, states.count, False)
        record(grid, work, cell, 0.0, listed)


@inline
def _finalise(grid: Grid, work: Work, ask: Ask, first: int, count: int, listed: bool) -> None:
    """Record the cells that have just been touched, and file them for when they are left."""
    flood, touched, unit = work.flood, work.states.touched, ask.units.unit
    time, limit, backward = flood.time, flood.limit, not listed and ask.backward
    for entry in range(first, count):
        cell = touched[entry]
        due = time + units_of(grid, ask, cell)
        units = time if backward else due
        if units > limit:
            work.best.has_pruned = True
            continue
        if not LARGE and not may_be_occupied(ask, cell):
            record(grid, work, cell, units * unit, listed)
        elif is_blocked(grid, work, ask, body_of(grid, cell) if LARGE else (cell, 1)):
            continue
        elif not listed or may_end(grid, work, ask, cell):
            record(grid, work, cell, units * unit, listed)
        if due < limit + backward:
            file_entry(flood, entry, bucket_at(due))
        else:
            work.best.has_pruned = True


@inline
def _end_flood(grid: Grid, work: Work, listed: bool) -> None:
    found, states = work.found, work.states
    if LARGE and listed:  # the cells of earlier areas may be among these, and are clear already
        for number in range(max(found.count - states.count, 0), found.count):
            found.is_listed[found.cell[number]] = 0
    wipe_marks(grid, work)
    if work.meter.fault:
        for bucket in range(len(work.flood.buckets)):
            take_bucket(work.flood, bucket)
        if HOPPING and not listed:
            clean(states)
    if not HOPPING:
        work.meter.expansions = states.count >> 2


@inline
def spread_flood(grid: Grid, work: Work, ask: Ask, listed: bool) -> int:
    """Spread from the sources. Costs go to the states' weights or, if `listed`, with their cells to `work.found`."""
    flood, states, meter = work.flood, work.states, work.meter
    is_wide, pause_at = not listed and grid.cells > _CELLS_IN_CACHE, states.count + _CELLS_A_SLICE
    while flood.waiting and not meter.fault:
        if is_due_to_pause(meter) if HOPPING else states.count > pause_at:
            return PAUSED
        bucket = bucket_at(flood.time)
        entry = take_bucket(flood, bucket)
        if HOPPING:
            entry = settle_bucket(grid, work, ask, entry, listed)
        first = states.count
        count = states.count = gather(grid, work, ask, entry, first, is_wide)
        if HOPPING:
            for entry in range(first, count):
                note_air(grid, work, states.touched[entry])
                send(grid, work, ask, entry, units_of(grid, ask, states.touched[entry]))
        elif listed and work.found.count + count - first > len(work.found.cell):
            meter.fault = FULL_FOUND
        else:
            _finalise(grid, work, ask, first, count, listed)
        flood.time += not HOPPING or not is_due(flood)  # a hop may be free
    _end_flood(grid, work, listed)
    return meter.fault
