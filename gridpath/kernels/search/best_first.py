"""The loop that keeps one weight for each state: A*, Dijkstra and jump search."""

import math

from ...compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ...compiler.jit import helper, inline
from ...compiler.lanes import prefetch
from ..ask import DOWNHILL, Ask
from ..geometry.directions import LEVEL_STEPS
from ..geometry.states import body_of, danger_of
from ..geometry.trials import promising_steps
from ..grid import INF, TIE, Grid
from ..hooks import is_well_guided, lead_from, list_skips, prefetch_index
from ..rules.breath import hold_through
from ..rules.crowd import is_blocked
from ..rules.hops import step_via, steps_from, take_step
from ..rules.stops import is_stop
from ..rules.successors import add_promising_hops
from ..rules.ties import Rank, hitches_of, is_better
from ..status import FULL_QUEUE, NEEDS_LABELS, PAUSED, RESTART
from ..switches import AIMED, BARE, FLAT, LEADING, SKIPPING
from ..work import States, Work
from .endings import best_rank, forget_best, keep_best, rank_ending
from .heuristics import weight_to_come
from .queue import advance_by_weight, bucket_is_empty, offer, open_queue, pop, push_offers
from .trips import is_due_to_pause

LANES = 8  # states that are expanded together
_FINE, _COARSE = 64, 8  # buckets for the cheapest step, in A* and in Dijkstra
_PATIENT = 1 - 2 / _FINE  # a heuristic this much too low puts every step into a later bucket, so nothing is reopened
_MOST_STEPS = 8 * LANES + 18  # that one round can queue
_FEW, _FEW_ROUND_A_BLOCK = 256, 16
_CELLS_IN_CACHE = 1 << 14


@inline
def _breaks_ties(ask: Ask) -> bool:
    return ask.breaks_ties if AIMED and not FLAT else False


@inline
def _is_backward(ask: Ask) -> bool:
    return False if AIMED else ask.backward


@inline
def _tracks_breath(ask: Ask) -> bool:
    """A route's breath is checked as it is written."""
    return False if AIMED or FLAT else ask.breath.lungs < INF


@inline
def begin(grid: Grid, work: Work, ask: Ask, bound: float, careful: bool) -> None:
    """Start a search that keeps keys below `bound`. A `careful` one pops them in exact order."""
    forget_best(work.best, bound)
    work.aim.discount = _PATIENT if careful or _breaks_ties(ask) else 1.0
    scale = 1 / work.aim.skip_unit if SKIPPING else (_FINE if AIMED else _COARSE) / grid.cheapest
    origin = work.aim.discount * work.aim.least if LEADING else 0.0 if AIMED else ask.seeds.least
    open_queue(work.queue, origin, math.nan if careful else scale)


@inline
def seed(work: Work, ask: Ask, state: int, weight: float) -> None:
    states = work.states
    if work.queue.size == len(work.queue.item):
        work.meter.fault = FULL_QUEUE
    elif weight < states.weight[state] and weight < work.best.bound:
        _reach(work, state, state, weight, weight)
        push_offers(work.queue)
        if _breaks_ties(ask):
            states.danger[state], states.hitches[state] = 0.0, 0
        if _tracks_breath(ask):
            states.held[state] = ask.breath.held


@inline
def _reach(work: Work, state: int, parent: int, weight: float, key: float) -> None:
    states = work.states
    states.touched[states.count] = state
    states.count += states.weight[state] == INF
    states.weight[state], states.parent[state] = weight, ~parent
    offer(work.queue, key, state)


@inline
def clean(states: States) -> None:
    for number in range(states.count):
        states.weight[states.touched[number]] = INF


@inline
def parent_of(states: States, state: int) -> int:
    parent = states.parent[state]
    return ~parent if parent < 0 else parent


@inline
def rank_of(states: States, ask: Ask, state: int) -> Rank:
    if not FLAT and _breaks_ties(ask):
        return states.weight[state], states.danger[state], states.hitches[state]
    return states.weight[state], 0.0, 0


@inline
def rank_after(grid: Grid, work: Work, ask: Ask, state: int, other: int, via: int, cost: float, danger: float) -> Rank:
    """Rank the way to `other` that ends with a hop from a state that has been reached."""
    own = rank_of(work.states, ask, state)
    weight = own[0] + cost if BARE else own[0] + cost + ask.caution * danger
    if not FLAT and _breaks_ties(ask):
        return weight, own[1] + danger, own[2] + hitches_of(grid, work, ask, state, other, via)
    return weight, 0.0, 0


@inline
def _with_margin(work: Work, weight: float) -> float:
    """Return a weight that has to be lower than another for the two to differ."""
    if SKIPPING:
        return weight + work.aim.skip_tie
    return weight * (1 + TIE) if AIMED else weight + TIE * abs(weight)


@inline
def _consider_ending(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    best, slack = work.best, work.aim.skip_slack if SKIPPING else TIE * weight
    if BARE:
        if state == work.trip.goal:
            best.end, best.bound = state, weight - slack
        return
    rank = rank_ending(grid, work, ask, state, rank_of(work.states, ask, state))
    if rank[0] < INF and is_better(rank, best_rank(best)):
        keep_best(best, state, rank)
        if work.trip.goal_kind != DOWNHILL:  # while there is danger or a hitch to shed, routes that tie still matter
            best.bound = min(best.bound, rank[0] * (1 + 2 * TIE) if rank[1] or rank[2] else rank[0] - slack)
        elif not rank[0]:
            best.bound = min(best.bound, weight * (1 + 2 * TIE))


@inline
def _expand(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> int:
    """Return the mask of plain steps worth trying from a state, and list its other hops."""
    states, backward = work.states, _is_backward(ask)
    if SKIPPING:
        list_skips(grid, work, ask, state, states.parent[state])
        return 0
    if _tracks_breath(ask) and states.held[state] == INF:
        work.meter.fault = NEEDS_LABELS
    if not FLAT and states.parent[state] != state and is_stop(grid, ask, body_of(grid, state)):
        return 0
    add_promising_hops(grid, work, ask, state, backward, _breaks_ties(ask))
    steps = steps_from(grid, state, backward)
    return promising_steps(grid, states.weight, state, steps, backward, _breaks_ties(ask))


@inline
def _look_ahead(grid: Grid, work: Work, ask: Ask, state: int, parent: int) -> None:
    """Start loading what lies beyond a state that has just been queued. On a large map, it is not in cache."""
    if SKIPPING:
        prefetch_index(ask, state)
    elif not LEADING and grid.cells > _CELLS_IN_CACHE:
        beyond = 2 * state - parent
        prefetch(work.states.weight, beyond)
        prefetch(grid.price, beyond)
        prefetch(work.states.parent, beyond)
        prefetch_index(ask, beyond)


@inline
def _relax(grid: Grid, work: Work, ask: Ask, state: int, other: int, via: int, cost: float, danger: float) -> None:
    states, rank = work.states, rank_after(grid, work, ask, state, other, via, cost, danger)
    if not FLAT and _breaks_ties(ask):
        if not is_better(rank, rank_of(states, ask, other)):
            return
    elif not _with_margin(work, rank[0]) < states.weight[other]:
        return
    if not BARE and is_blocked(grid, work, ask, body_of(grid, other)):
        return
    key = rank[0] + work.aim.discount * weight_to_come(grid, work, ask, other) if AIMED else rank[0]
    if not key < work.best.bound:
        work.best.has_pruned = True
        return
    _reach(work, other, state, rank[0], key)
    _look_ahead(grid, work, ask, other, state)
    if not FLAT and _breaks_ties(ask):
        states.danger[other], states.hitches[other] = rank[1], rank[2]
    if not AIMED and not FLAT and _tracks_breath(ask):
        states.held[other] = hold_through(grid, work, ask, state, other, via, cost, states.held[state])


@inline
def _relax_step(grid: Grid, work: Work, ask: Ask, state: int, direction: int) -> None:
    other, cost = take_step(grid, state, direction, _is_backward(ask))
    danger = 0.0
    if not BARE and (ask.caution or _breaks_ties(ask)):
        danger = danger_of(grid, state if _is_backward(ask) else other)
    _relax(grid, work, ask, state, other, step_via(direction, 1), cost, danger)


@inline
def _prefetch_bounds(grid: Grid, work: Work, ask: Ask, steps: int) -> None:
    """Each label is a few misses of the cache, which had better overlap."""
    while steps:
        source = work.states.expanding[lowest_bit(steps) >> 3]
        prefetch_index(ask, take_step(grid, source, lowest_bit(steps) & 7, False)[0])
        steps = without_lowest_bit(steps)


@helper
def _run_ahead(grid: Grid, work: Work, ask: Ask, expanded: int) -> None:
    """Queue the states along an index's path, until something is in the way. The furthest will be the first to pop."""
    states, state = work.states, expanded
    while work.queue.size < len(work.queue.item) and (
        state == expanded or not is_stop(grid, ask, body_of(grid, state))
    ):
        direction = lead_from(grid, work, ask, state)
        if direction < 0:
            return
        other = take_step(grid, state, direction, False)[0]
        before = states.weight[other]
        if state != expanded:
            _relax_step(grid, work, ask, state, direction)
            push_offers(work.queue)
        if states.weight[other] == (INF if state == expanded else before) or states.parent[other] != ~state:
            return
        state = other


@helper
def search(grid: Grid, work: Work, ask: Ask) -> int:
    """Settle states outwards from the seeds, until none can beat the bound. Return 0, PAUSED or a failure.

    Several states of one bucket are taken together, and their steps go into one word of bits. How many steps a state
    has is not predictable, so this saves most of the wrong guesses at the end of the loop over them.
    """
    queue, states, meter, hops = work.queue, work.states, work.meter, work.hops
    while queue.size and not meter.fault:
        if is_due_to_pause(meter):
            return PAUSED
        steps, other_levels, lane, hops.count = 0, 0, LANES, 0
        if LEADING and bucket_is_empty(queue):  # a way round what blocked the lead is likeliest to be near that
            advance_by_weight(queue, states.weight)
        while True:
            key, state = pop(queue)
            parent = states.parent[state]
            if parent < 0 and key < work.best.bound:
                states.parent[state] = ~parent
                if AIMED:
                    _consider_ending(grid, work, ask, state, states.weight[state])
                lane -= 1
                states.expanding[lane] = state
                mask = _expand(grid, work, ask, state, states.weight[state])
                steps |= shift_up(mask & LEVEL_STEPS, 8 * lane)
                other_levels = 0 if FLAT else mask & ~LEVEL_STEPS
            # In the first bucket the heuristic has been exact so far, and going deep alone gets there soonest.
            is_exact = not queue.bucket and not LEADING
            if SKIPPING or not lane or other_levels or hops.count or is_exact or bucket_is_empty(queue):
                break
            # So good a bound keeps a short search nearly as narrow.
            if is_well_guided() and meter.expansions < (_FEW_ROUND_A_BLOCK if LEADING else _FEW):
                break
        if queue.floor >= work.best.bound:
            break
        meter.expansions += LANES - lane
        # Steps that cost nearly nothing beyond the heuristic can reopen states of one bucket without end.
        if meter.expansions > 2 * states.count + 64 and queue.scale > 0:
            return RESTART
        if queue.size + hops.count + _MOST_STEPS > len(queue.item):
            return FULL_QUEUE
        if LEADING:
            _prefetch_bounds(grid, work, ask, steps)
        while not SKIPPING and steps | other_levels:
            if not FLAT and other_levels:  # the last state's
                source, direction = state, lowest_bit(other_levels)
                other_levels = without_lowest_bit(other_levels)
            else:
                source, direction = states.expanding[lowest_bit(steps) >> 3], lowest_bit(steps) & 7
                steps = without_lowest_bit(steps)
            _relax_step(grid, work, ask, source, direction)
        if SKIPPING or not BARE:
            for hop in range(hops.count):
                _relax(grid, work, ask, state, hops.state[hop], hops.via[hop], hops.cost[hop], hops.danger[hop])
        push_offers(queue)
        if LEADING:
            for expanded in range(lane, LANES):
                _run_ahead(grid, work, ask, states.expanding[expanded])
    return meter.fault
