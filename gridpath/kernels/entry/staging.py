"""A field that knows what one move can cross.

A *rest* is a state in which a move may end, and a *stage* is the hops from one rest to the next. There is a plan
wherever no stage costs more than the budget, so this is Dijkstra over rests. Between them, among allies or in a
squeeze, a way is a label, which is kept while no lighter one has spent as little on its stage. Forward, it tells only
which rests can be reached.

Of a rest, `States.parent` is the next on its way, and `hitches` says whether that way dives.
"""

from ...compiler.bits import lowest_bit, without_lowest_bit
from ...compiler.bundle import Bundle, bundle
from ...compiler.jit import inline, kernel
from ...compiler.lanes import prefetch
from ..ask import Ask
from ..geometry.states import body_of, cell_in, danger_of, split, state_of
from ..grid import INF, Grid
from ..rules.breath import is_wet
from ..rules.budget import with_tolerance
from ..rules.crowd import is_blocked, may_end
from ..rules.hops import step_via, steps_from, take_step
from ..rules.squeezing import corner_count, is_stance
from ..rules.stops import is_stop
from ..rules.successors import add_special_hops, has_many_steps
from ..rules.ties import CHECK, hitches_of
from ..search.best_first import clean
from ..search.floors import lowering
from ..search.labels import end_labels
from ..search.queue import offer, open_queue, pop, push_offers
from ..status import FULL_LABELS, FULL_QUEUE
from ..work import Work
from .downhill import Walk

UNKNOWN, NO_WAY, DRY_WAY, WET_WAY, NO_REST = range(5)
NOWHERE = -1  # as the cell to settle
_BUCKETS = 8  # for the cheapest step
_NUDGE = 1e-9  # relative: what a free hop or a check weighs, so that every stage leads down and checks lose ties
_SLACK = 1e3 * _NUDGE  # so that nudges do not count against the budget

Way = tuple[float, float, int, int]  # its weight, the cost of its stage, the rest that this ends at, and if it dives


@bundle
class Staging(Bundle):
    budget: float
    has_begun: bool


@inline
def _dives(grid: Grid, ask: Ask, state: int, via: int) -> int:
    return int(ask.breath.lungs < INF and (has_many_steps(via) or is_wet(grid, body_of(grid, state))))


@inline
def _has_dived(work: Work, ask: Ask, rest: int) -> int:
    return work.states.hitches[rest] if ask.breath.lungs < INF else 0


@inline
def _is_beaten(work: Work, state: int, spent: float) -> bool:
    rival = work.labels.first[state]
    return rival != 0 and work.labels.spent[rival] <= spent


@inline
def _offer_rest(grid: Grid, work: Work, ask: Ask, state: int, way: Way) -> None:
    states, (cell, odd, corner) = work.states, split(grid, state)
    state = state_of(grid, cell, 0, corner)  # a move begins on an even diagonal
    is_new = states.weight[state] == INF
    if not (odd and ask.backward) and (is_new or (way[0] < states.weight[state] and states.parent[state] < 0)):
        states.touched[states.count] = state
        states.count += is_new
        states.weight[state], states.parent[state] = way[0], ~way[2]
        if ask.breath.lungs < INF:
            states.hitches[state] = way[3]
        offer(work.queue, way[0], state)


@inline
def _offer_label(grid: Grid, work: Work, ask: Ask, state: int, way: Way) -> None:
    labels, label, body = work.labels, work.labels.count, body_of(grid, state)
    if not (is_blocked(grid, work, ask, body) or is_stop(grid, ask, body) or _is_beaten(work, state, way[1])):
        labels.home[label], labels.spent[label], labels.parent[label] = state, way[1], way[2]
        labels.hitches[label], labels.count = way[3], label + 1
        offer(work.queue, way[0], ~label)


@inline
def _expand(grid: Grid, work: Work, ask: Ask, state: int, way: Way, most: float) -> None:
    hops, weights, backward = work.hops, work.states.weight, ask.backward
    hops.count, steps = 0, lowering(grid, weights, state, way[0], steps_from(grid, state, backward), backward, False)
    add_special_hops(grid, work, ask, state, backward)
    if work.queue.size + hops.count + grid.directions > len(work.queue.item):
        work.meter.fault = FULL_QUEUE
    elif work.labels.count + hops.count + grid.directions > len(work.labels.home):
        work.meter.fault = FULL_LABELS
    nudge = _NUDGE * (abs(way[0]) + abs(ask.seeds.least) + grid.cheapest)
    while (steps or hops.count) and not work.meter.fault:
        if steps:
            (other, cost), via = take_step(grid, state, lowest_bit(steps), backward), step_via(lowest_bit(steps) ^ 1, 1)
            steps, danger = without_lowest_bit(steps), danger_of(grid, state)
        else:
            hop = hops.count = hops.count - 1
            other, via, cost, danger = hops.state[hop], hops.via[hop], hops.cost[hop], hops.danger[hop]
        if way[1] + cost <= most:
            weight = way[0] + max(cost, nudge) + ask.caution * danger
            if backward and ask.breaks_ties:
                weight += nudge * (hitches_of(grid, work, ask, other, state, via) // CHECK)
            onward = weight, way[1] + cost, way[2], way[3] | _dives(grid, ask, other, via)
            if may_end(grid, work, ask, other):
                _offer_rest(grid, work, ask, other, onward)
            else:
                _offer_label(grid, work, ask, other, onward)
            prefetch(weights, 2 * other - state)
            prefetch(grid.price, 2 * other - state)
            prefetch(work.states.parent, 2 * other - state)
    push_offers(work.queue)


@inline
def _begin(grid: Grid, work: Work, ask: Ask) -> None:
    seeds, work.states.count, work.labels.count = ask.seeds, 0, 1  # label 0 is none
    open_queue(work.queue, seeds.least, _BUCKETS / grid.cheapest)
    for number in range(len(seeds.cells)):
        cell, value = seeds.cells[number], seeds.values[min(number, len(seeds.values) - 1)]
        for corner in range(corner_count(grid, cell)):
            state = state_of(grid, cell, 0, corner)
            if work.queue.size == len(work.queue.item):
                work.meter.fault = FULL_QUEUE
            elif is_stance(grid, state) and may_end(grid, work, ask, state):
                _offer_rest(grid, work, ask, state, (value, 0.0, state, _dives(grid, ask, state, 0)))
                push_offers(work.queue)


@inline
def _settle_next(grid: Grid, work: Work, ask: Ask, most: float) -> None:
    states, labels, (weight, state) = work.states, work.labels, pop(work.queue)
    if state < 0:
        label, state, parities = ~state, labels.home[~state], 1
        way = weight, labels.spent[label], labels.parent[label], labels.hitches[label]
        if _is_beaten(work, state, way[1]):
            return
        labels.first[state] = label
    elif states.parent[state] < 0:
        states.parent[state], parities = ~states.parent[state], 1 + grid.parity_bits if ask.backward else 1
        way = states.weight[state], 0.0, state, _has_dived(work, ask, state)
    else:
        return
    for odd in range(parities):
        _expand(grid, work, ask, state + odd * grid.cells, way, most)


@inline
def _settled_stance(grid: Grid, work: Work, cell: int) -> int:
    """Return the lightest settled state of a cell, or -1."""
    states, best, least = work.states, -1, INF
    for corner in range(0 if cell == NOWHERE else corner_count(grid, cell)):
        state = state_of(grid, cell, 0, corner)
        if states.weight[state] < least and states.parent[state] >= 0:
            best, least = state, states.weight[state]
    return best


@inline
def _end(work: Work, staging: Staging) -> None:
    clean(work.states)
    end_labels(work.labels)
    work.states.count, work.labels.count, staging.has_begun = 0, 0, False


@kernel
def end_staging(work: Work, staging: Staging) -> None:
    _end(work, staging)


@kernel
def stage_to(grid: Grid, work: Work, ask: Ask, staging: Staging, cell: int, quota: int) -> int:
    """Go on from the seeds until a cell is settled, for at most `quota` states. Return what is known, or a failure."""
    if not len(work.labels.first):
        return FULL_LABELS
    work.trip.start, work.meter.fault = NOWHERE, 0
    if cell != NOWHERE and not (grid.price[cell] < INF and may_end(grid, work, ask, cell)):
        return NO_REST
    if not staging.has_begun:
        staging.has_begun = True
        _begin(grid, work, ask)
    while not work.meter.fault:
        state = _settled_stance(grid, work, cell)
        if state >= 0:
            return WET_WAY if _has_dived(work, ask, state) else DRY_WAY
        if not quota or not work.queue.size:
            return UNKNOWN if work.queue.size else NO_WAY
        _settle_next(grid, work, ask, with_tolerance(staging.budget))
        quota -= 1
    _end(work, staging)  # the larger buffer will be empty
    return work.meter.fault


@kernel
def list_rests(grid: Grid, work: Work, ask: Ask, staging: Staging, cell: int, walk: Walk) -> None:
    """List the rests on a settled cell's way that one move may get to. It can get to the first."""
    states, state, left = work.states, _settled_stance(grid, work, cell), with_tolerance(staging.budget)
    walk.count = 0
    while states.parent[state] != state:
        after = states.parent[state]
        left -= states.weight[state] - states.weight[after] - ask.caution * danger_of(grid, after)
        if walk.count and left < -_SLACK * abs(states.weight[state]):
            break
        state = after
        walk.rests[walk.count] = cell_in(grid, state)
        walk.count += 1
        if is_stop(grid, ask, body_of(grid, state)):
            break
