"""Going down a field, whose values by state are `ask.guide.weights` and whose seeds' own are `ask.seeds.by_cell`."""

from ...compiler.bundle import Bundle, Bytes, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ..ask import Ask, Batch
from ..geometry.directions import LEVEL_DIRECTIONS
from ..geometry.states import body_of, cell_in, state_of
from ..grid import INF, TIE, Grid
from ..rules.breath import is_wet
from ..rules.budget import with_tolerance
from ..rules.crowd import ALLY, cell_of_place, is_blocked, may_end, resting_body, stamp
from ..rules.hops import KIND_MASK, direction_in
from ..rules.squeezing import corner_count, is_passing, is_stance
from ..rules.stops import is_stop
from ..rules.successors import has_many_steps, list_hops
from ..rules.ties import CHECK, hitches_of, is_better
from ..search.trips import come_back, set_out
from ..work import Work

STAYS, NEEDS_ROUTE = -1, -2  # in place of the cell where a step ends
_UNTRIED, _LEADS_ON, _FAILS = range(3)


@bundle
class Slope(Bundle):
    hops: Int32s  # by state: 1 + its hops to go, or 0 if that is not yet known


@bundle
class Walk(Bundle):
    """What `walk_down` finds out."""

    rests: Int32s  # the cells on the way where a move may end
    count: int  # how many of them the first move may get to
    verdicts: Bytes  # by cell: what came of an earlier walk with this budget that rested here


@inline
def is_at_a_seed(grid: Grid, ask: Ask, state: int) -> bool:
    cell, height = cell_in(grid, state), ask.guide.weights[state]
    return ask.seeds.by_cell[cell] <= height + TIE * abs(height) < INF and not is_passing(grid, state)


@inline
def _weight(work: Work, ask: Ask, hop: int) -> float:
    return work.hops.cost[hop] + ask.caution * work.hops.danger[hop]


@helper
def _steepest_hop(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """List a state's hops, and return the best of those that lead lower, or -1."""
    heights, best, least = ask.guide.weights, -1, INF
    list_hops(grid, work, ask, state, False)
    for hop in range(work.hops.count):
        height = heights[work.hops.state[hop]]
        if height < heights[state] and height + _weight(work, ask, hop) <= least:
            best, least = hop, height + _weight(work, ask, hop)
    return best


@kernel
def count_hops_to_go(grid: Grid, work: Work, ask: Ask, slope: Slope) -> int:
    """Count every state's hops, breadth first from the seeds. Only a field with free hops needs this."""
    heights, waiting, count, done = ask.guide.weights, work.states.touched, 0, 0
    work.meter.fault = 0
    for number in range(len(ask.seeds.cells)):
        for state in range(ask.seeds.cells[number], len(heights), grid.cells):
            if not slope.hops[state] and heights[state] < INF and is_at_a_seed(grid, ask, state):
                slope.hops[state], waiting[count] = 1, state
                count += 1
    while done < count:
        state = waiting[done]
        done += 1
        list_hops(grid, work, ask, state, True)
        for hop in range(work.hops.count):
            other, value = work.hops.state[hop], heights[state] + _weight(work, ask, hop)
            if not slope.hops[other] and value - 4 * TIE * max(abs(value), abs(heights[state])) <= heights[other] < INF:
                slope.hops[other], waiting[count] = slope.hops[state] + 1, other
                count += 1
    for number in range(count if work.meter.fault else 0):  # it will be asked again
        slope.hops[waiting[number]] = 0
    return work.meter.fault


@helper
def _hops_to_go(grid: Grid, work: Work, ask: Ask, slope: Slope, state: int) -> int:
    """Count a state's hops by walking down from it, and remember the count of each state on the way."""
    walked, trail = 0, work.states.touched
    while not slope.hops[state]:
        hop = -1 if is_at_a_seed(grid, ask, state) else _steepest_hop(grid, work, ask, state)
        if hop < 0:
            slope.hops[state] = 1
        else:
            trail[walked], state = state, work.hops.state[hop]
            walked += 1
    for number in range(walked):
        slope.hops[trail[number]] = slope.hops[state] + walked - number
    return slope.hops[state] + walked


@inline
def _lowest_stance(grid: Grid, ask: Ask, cell: int) -> int:
    best = state_of(grid, cell, ask.odd, 0)
    for corner in range(1, corner_count(grid, cell)):
        state = state_of(grid, cell, ask.odd, corner)
        if is_stance(grid, state) and ask.guide.weights[state] < ask.guide.weights[best]:
            best = state
    return best


@inline
def _step_down(grid: Grid, work: Work, ask: Ask, slope: Slope, may_ask: bool) -> int:
    """Return where the best hop that gets nearer ends. Only a route knows about breath and passing squeezes."""
    cell, hops, heights = work.trip.start, work.hops, ask.guide.weights
    state = _lowest_stance(grid, ask, cell)
    holds_breath = ask.breath.lungs < INF
    if may_ask and holds_breath and is_wet(grid, body_of(grid, state)):
        return NEEDS_ROUTE
    list_hops(grid, work, ask, state, False)
    own, is_measured = heights[state], heights[state] < INF
    if not is_measured:  # the mover blocked its own cell, or stands where it could not enter
        own = ask.seeds.by_cell[cell] if grid.price[cell] < INF else INF
        for hop in range(hops.count):
            own = min(own, heights[hops.state[hop]] + _weight(work, ask, hop))
    margin = TIE * abs(own) if own < INF else 0.0
    end, best, count, is_best_lower = STAYS, (INF, INF, 0), hops.count, False
    for turn in range(2 * count):  # hops that keep the value come second, since it takes long to see if they get nearer
        is_level = turn >= count
        if turn == count and best[0] <= own + margin and not grid.has_special:
            break
        hop = turn - count * is_level
        other, via = hops.state[hop], hops.via[hop]
        height, body = heights[other], body_of(grid, other)
        if height == INF or height > own + margin or (height >= own - margin) != is_level:
            continue
        hitches = hitches_of(grid, work, ask, state, other, via) if ask.breaks_ties else 0
        rank = (height + _weight(work, ask, hop), hops.danger[hop], hitches)
        # The level axis steps come after the diagonals, and win their ties.
        if (
            is_better(best, rank)
            if not via & KIND_MASK and direction_in(via) < LEVEL_DIRECTIONS and not (is_level and is_best_lower)
            else not is_better(rank, best)
        ):
            continue
        is_doubtful = is_passing(grid, other) or (holds_breath and is_wet(grid, body))
        if is_blocked(grid, work, ask, body) or not (may_ask if is_doubtful else may_end(grid, work, ask, other)):
            continue
        if is_level:
            if not is_measured and own >= ask.seeds.by_cell[cell]:
                continue  # it has arrived
            is_nearer = not is_measured or (
                _hops_to_go(grid, work, ask, slope, other) < _hops_to_go(grid, work, ask, slope, state)
            )
            list_hops(grid, work, ask, state, False)  # counting used the list
            if not is_nearer:
                continue
        end, best, is_best_lower = NEEDS_ROUTE if is_doubtful else body[0], rank, not is_level
    return end


@inline
def _claim(grid: Grid, work: Work, position: int, sign: int) -> None:
    if position >= 0:
        stamp(grid, work.stakes, position, resting_body(grid, position)[1], sign * ALLY)


@kernel
def take_steps(grid: Grid, work: Work, ask: Ask, batch: Batch, slope: Slope, ends: Int32s) -> int:
    """Say where each start steps to. No two get one cell, or another's start.

    Once those that NEEDS_ROUTE have one, ask again with `batch.goals`: for each, where its route goes first, or STAYS.
    """
    count, status = len(batch.starts), 0
    for number in range(count):
        _claim(grid, work, cell_of_place(ask, batch.starts[number]), 1)
    for number in range(count):
        status = min(status, set_out(grid, work, ask, batch, number))
        _claim(grid, work, work.trip.start, -1)
        end = batch.goals[number] if len(batch.goals) else STAYS
        if end < 0 or not may_end(grid, work, ask, end):
            end = _step_down(grid, work, ask, slope, not len(batch.goals))
        ends[number], status = end, min(status, work.meter.fault)
        _claim(grid, work, work.trip.start, 1)
        _claim(grid, work, end, 1)
        come_back(grid, work, ask)
    for number in range(count):
        _claim(grid, work, cell_of_place(ask, batch.starts[number]), -1)
        _claim(grid, work, ends[number], -1)
    return status


@kernel
def has_way_down(grid: Grid, work: Work, ask: Ask, start: int) -> bool:
    """A start that is no place to be, or is blocked, has no value of its own, but may lead to a state that has."""
    state = _lowest_stance(grid, ask, start)
    return ask.guide.weights[state] < INF or _steepest_hop(grid, work, ask, state) >= 0


@kernel
def walk_down(grid: Grid, work: Work, ask: Ask, start: int, budget: float, walk: Walk) -> bool:
    """Return whether going straight down, move after move, comes to rest at a seed, with no dive and no check."""
    hops, heights, most, work.trip.start = work.hops, ask.guide.weights, with_tolerance(budget), start
    state, rest, rests, stage, left = start, start, 0, 0.0, most
    walk.count, verdict = 0, _UNTRIED
    while not verdict and not is_at_a_seed(grid, ask, state):
        hop = _steepest_hop(grid, work, ask, state)
        if hop < 0:
            verdict = _FAILS
            break
        other, via, stage, left = hops.state[hop], hops.via[hop], stage + hops.cost[hop], left - hops.cost[hop]
        body, is_rest = body_of(grid, other), may_end(grid, work, ask, other)
        if (
            stage > most
            or is_blocked(grid, work, ask, body)
            or (not heights[cell_in(grid, other)] < heights[rest] if is_rest else is_stop(grid, ask, body))
            or (ask.breath.lungs < INF and (has_many_steps(via) or is_wet(grid, body)))
            or (ask.breaks_ties and hitches_of(grid, work, ask, state, other, via) >= CHECK)
        ):
            verdict = _FAILS
        elif is_rest:  # the next move begins on an even diagonal
            other = rest = walk.rests[rests] = cell_in(grid, other)
            rests, stage = rests + 1, 0.0
            walk.count, left = rests if left >= 0 else walk.count, -1.0 if is_stop(grid, ask, body) else left
            verdict = walk.verdicts[rest] if left <= 0 or walk.verdicts[rest] == _FAILS else _UNTRIED
        state = other
    if not verdict:
        verdict = _LEADS_ON if state == rest else _FAILS
    for number in range(rests):
        walk.verdicts[walk.rests[number]] = verdict
    return verdict == _LEADS_ON


@kernel
def find_bottom(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """Return the cell of the seed where the way straight down ends, or STAYS."""
    while not is_at_a_seed(grid, ask, state):
        hop = _steepest_hop(grid, work, ask, state)
        if hop < 0 or is_blocked(grid, work, ask, body_of(grid, work.hops.state[hop])):
            return STAYS
        state = work.hops.state[hop]
    return cell_in(grid, state)
