"""With HOPPING: settling the entries that have come due, and sending off all their hops but level steps."""

from ....compiler.bits import lowest_bit, without_lowest_bit
from ....compiler.jit import helper, inline
from ....compiler.lanes import open_below, prefetch
from ...ask import Ask
from ...geometry.cells import cell_at, window
from ...grid import INF, OTHER_LEAPS, TIE, Grid
from ...rules.crowd import is_blocked, may_be_occupied, may_end
from ...rules.leaps import add_leaps_from, takeoffs_of
from ...rules.successors import add_some_hops
from ...rules.teleports import teleport_obstacle, teleport_reach
from ...status import FULL_FOUND, NEEDS_SEARCH
from ...work import Flood, Work
from .entries import BUCKETS, LEAPS, TELEPORTS, bucket_at, file_entry, in_seen, record, take_bucket
from .reserves import reserve_after_step, reserve_after_teleport
from .touching import new_slopes


@inline
def has_room(work: Work, more: int) -> bool:
    """Without room for so many more entries, the flood fails."""
    fits = work.states.count + more < len(work.flood.older)
    if not fits:
        work.meter.fault = NEEDS_SEARCH
    return fits


@inline
def add_entry(work: Work, cell: int, reserve: int) -> int:
    entry = work.states.count
    work.states.touched[entry], work.flood.reserve[entry], work.states.count = cell, reserve, entry + 1
    return entry


@inline
def send(grid: Grid, work: Work, ask: Ask, entry: int, units: int) -> None:
    """File an entry that has its sender's reserve for the time at which a step of so many units ends, if it may."""
    flood, cell = work.flood, work.states.touched[entry]
    reserve = reserve_after_step(grid, work, cell, units, flood.reserve[entry])
    if flood.time + units > flood.limit:
        work.best.has_pruned = True
    elif reserve > 0 and not (may_be_occupied(ask, cell) and is_blocked(grid, work, ask, (cell, 1))):
        flood.reserve[entry] = reserve
        file_entry(flood, entry, bucket_at(flood.time + units))


@inline
def _units_in(work: Work, ask: Ask, cost: float, paid: int) -> int:
    """Return how many more units a hop costs, or -1 if it is not taken. One that no bucket fits fails the flood."""
    if (work.flood.time - paid) * ask.units.unit + cost > work.trip.most:
        work.best.has_pruned = True
        return -1
    units = int(min(cost / ask.units.unit + 0.5, BUCKETS - 1))
    if abs(units * ask.units.unit - cost) > TIE * cost:
        work.meter.fault = NEEDS_SEARCH
        return -1
    return units - paid


@inline
def _send_slopes(grid: Grid, work: Work, ask: Ask, cell: int, reserve: int) -> None:
    """Steps of one kind pay the same for a cell, so the first of each kind is the best of them."""
    steps, prices = grid.exits_3d[cell], ask.units.plane
    steps = new_slopes(grid, work, cell, steps, reserve) if steps else 0
    while steps:
        direction, steps = lowest_bit(steps), without_lowest_bit(steps)
        other = cell + grid.offset[direction]
        place = other + grid.price_start[direction]
        work.flood.seen[in_seen(grid, other if prices[place] == prices[other] else place)] = reserve
        send(grid, work, ask, add_entry(work, other, reserve), prices[place])


@inline
def _send_listed_hops(grid: Grid, work: Work, ask: Ask, reserve: int, paid: int) -> None:
    """They began `paid` units ago."""
    flood, hops = work.flood, work.hops
    for hop in range(hops.count if has_room(work, hops.count) else 0):
        other = hops.state[hop]
        if flood.full_lungs or flood.settled[other] < reserve:
            units = _units_in(work, ask, hops.cost[hop], paid)
            if units >= 0 and (flood.seen[in_seen(grid, other)] < reserve or units < ask.units.plane[other]):
                send(grid, work, ask, add_entry(work, other, reserve), units)
    hops.count = 0


@inline
def _put_off(work: Work, kind: int, cell: int, reserve: int, units: int) -> None:
    """Leaps and teleports pick their landings as late as they can. By then, most have been reached in another way."""
    if units >= 0 and has_room(work, 1):
        file_entry(work.flood, add_entry(work, cell, reserve), kind + bucket_at(work.flood.time + units))


@inline
def _promising_takeoffs(grid: Grid, work: Work, cell: int, reserve: int) -> int:
    """A leap pays for its landing as a step does, so it gains nothing where that has been touched."""
    takeoffs = takeoffs_of(grid, cell)
    short = takeoffs & ((1 << OTHER_LEAPS) - 1)
    while short:
        bit, short = lowest_bit(short), without_lowest_bit(short)
        landing = cell + grid.offset[bit & 7] * (2 + (bit >> 3))
        takeoffs ^= int(work.flood.seen[in_seen(grid, landing)] >= reserve) << bit
    return takeoffs


@inline
def _least_run(grid: Grid, ask: Ask) -> int:
    return int(min(grid.other_floor / ask.units.unit, BUCKETS - 1))


@helper
def _send_leaps(grid: Grid, work: Work, ask: Ask, entry: int) -> None:
    flood, paid = work.flood, _least_run(grid, ask)
    while entry >= 0:
        origin, reserve, entry = work.states.touched[entry], flood.reserve[entry], flood.older[entry]
        flood.waiting -= 1
        add_leaps_from(grid, work, ask, origin, _promising_takeoffs(grid, work, origin, reserve))
        _send_listed_hops(grid, work, ask, reserve, paid)


@inline
def _settle(grid: Grid, work: Work, ask: Ask, entry: int, listed: bool) -> None:
    flood, cell, reserve = work.flood, work.states.touched[entry], work.flood.reserve[entry]
    if not flood.settled[cell]:
        if listed and work.found.count == len(work.found.cell):
            work.meter.fault = FULL_FOUND
        elif not (listed and may_be_occupied(ask, cell)) or may_end(grid, work, ask, cell):
            record(grid, work, cell, flood.time * ask.units.unit, listed)
    flood.settled[cell] = reserve
    prefetch(grid.takeoffs, cell)
    flood.older[entry], flood.newest = flood.newest, entry
    flood.waiting += 1


@helper
def _land_teleports(grid: Grid, work: Work, ask: Ask, launch: int, listed: bool) -> None:
    flood, reach = work.flood, teleport_reach(grid, ask)
    while launch >= 0 and not work.meter.fault:
        origin, reserve, launch = work.states.touched[launch], flood.reserve[launch], flood.older[launch]
        flood.waiting -= 1
        box = window(grid, origin, reach, reach, reach)
        within = (1 << (box[5] - box[4])) - 1
        for level in range(box[0], box[1]):
            for row in range(box[2], box[3]):
                first = cell_at(grid, level, row, box[4])
                targets = open_below(ask.units.plane, flood.settled, first, reserve) & within
                while targets:
                    target, targets = first + lowest_bit(targets), without_lowest_bit(targets)
                    if not teleport_obstacle(grid, work, ask, origin, target, False) and has_room(work, 1):
                        _settle(grid, work, ask, add_entry(work, target, reserve), listed)
        work.meter.effort += (box[1] - box[0]) * (box[3] - box[2])


@inline
def is_due(flood: Flood) -> bool:
    bucket = bucket_at(flood.time)
    return max(flood.buckets[bucket], max(flood.buckets[LEAPS + bucket], flood.buckets[TELEPORTS + bucket])) >= 0


@helper
def settle_bucket(grid: Grid, work: Work, ask: Ask, entry: int, listed: bool) -> int:
    """Return the list of the entries that are due and still matter, with room for their level steps, or -1."""
    flood, touched, count, least_run = work.flood, work.states.touched, 0, _least_run(grid, ask)
    flood.newest, work.hops.count = -1, 0
    while entry >= 0:
        due, entry = entry, flood.older[entry]
        flood.waiting -= 1
        if flood.settled[touched[due]] < flood.reserve[due]:
            _settle(grid, work, ask, due, listed)
    _send_leaps(grid, work, ask, take_bucket(flood, LEAPS + bucket_at(flood.time)))
    _land_teleports(grid, work, ask, take_bucket(flood, TELEPORTS + bucket_at(flood.time)), listed)
    entry, has_other_hops = flood.newest, grid.has_edges or grid.descend_cost < INF
    while entry >= 0 and not work.meter.fault:
        cell, reserve, entry, count = touched[entry], flood.reserve[entry], flood.older[entry], count + 1
        if grid.levels > 1 and has_room(work, grid.directions):
            _send_slopes(grid, work, ask, cell, reserve)
        if has_other_hops:
            add_some_hops(grid, work, ask, cell, 0, 0, False)
            _send_listed_hops(grid, work, ask, reserve, 0)
        if takeoffs_of(grid, cell):
            _put_off(work, LEAPS, cell, reserve, least_run)
        if reserve_after_teleport(ask, reserve):
            units = _units_in(work, ask, ask.teleports.cost, 0)
            _put_off(work, TELEPORTS, cell, reserve_after_teleport(ask, reserve), units)
    work.meter.expansions += count
    return flood.newest if not work.meter.fault and has_room(work, 8 * count) else -1
