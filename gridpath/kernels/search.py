"""The loop that keeps one weight for each state: A*, Dijkstra and jump search."""

import math

from ..compiler.bits import lowest_bit, shift_up, without_lowest_bit
from ..compiler.jit import helper, inline
from ..compiler.lanes import prefetch_byte, prefetch_float, prefetch_int, undercut_at_one_price, undercut_at_their_price
from .bodies import danger_at
from .crowd import is_blocked
from .directions import DOWN, UP, steps_to_level
from .goals import estimate, is_better, score
from .grid import INF, TIE, Grid, cell_in, side_at, steps_from
from .jump import list_jumps
from .moves import add_special_moves, hold_breath, is_stop, may_have_special, step_move
from .queue import bucket_is_empty, open_queue, pop, push
from .sight import MOST_EFFORT
from .work import (
    AIMED,
    BACKWARD,
    DOWNHILL,
    FULL_QUEUE,
    GENERAL,
    JUMPING,
    LANDMARK_COLUMNS,
    LANDMARKS,
    RESTART,
    TOO_MUCH_EFFORT,
    TOO_SIMPLE,
    Ask,
    Work,
)

_FINE = 64  # buckets for the cheapest step, in A*
_PATIENT = 1 - 2 / _FINE  # a heuristic this much too low puts every step into a later bucket, so nothing is reopened
_FEW = 256
_JUMP_TIE = 2.0**-30  # in cells: well below the nudge that tells a diagonal from an axis step


@inline
def begin(grid: Grid, work: Work, ask: Ask, careful: bool) -> None:
    """Start a search that keeps keys below `work.bound`. A `careful` one pops them in exact order."""
    work.touched_count = work.fault = 0
    work.pruned = False
    work.best = work.best_tie = INF
    work.best_end = -1
    work.haste = _PATIENT if careful or (GENERAL and ask.weighs_danger) else 1.0
    scale = 1.0 if JUMPING else (_FINE if AIMED else 8) / grid.cheapest
    open_queue(work.queue, 0.0 if AIMED else ask.least, math.nan if careful else scale)


@inline
def seed(work: Work, ask: Ask, state: int, weight: float) -> None:
    if work.queue.size == len(work.queue.item):
        work.fault = FULL_QUEUE
    elif weight < work.weight[state] and weight < work.bound:
        _reach(work, state, state, weight, weight)
        if GENERAL and ask.weighs_danger:
            work.danger[state] = 0.0
        if GENERAL and not AIMED:
            work.held[state] = ask.held


@inline
def _reach(work: Work, state: int, parent: int, weight: float, key: float) -> None:
    work.touched[work.touched_count] = state
    work.touched_count += work.weight[state] == INF
    work.weight[state], work.parent[state] = weight, ~parent
    push(work.queue, key, state)


@inline
def clean(work: Work) -> None:
    for number in range(work.touched_count):
        work.weight[work.touched[number]] = INF


@inline
def parent_of(work: Work, state: int) -> int:
    parent = work.parent[state]
    return ~parent if parent < 0 else parent


@inline
def _undercut(grid: Grid, work: Work, cell: int, state: int, base: float, first: int) -> int:
    """`cell` is the place in `grid.price` of the middle of the eight or, backward, of the position that they enter."""
    if BACKWARD:
        return undercut_at_one_price(grid.price[cell], work.weight, state, grid.cols, base, grid.trial_lengths, first)
    return undercut_at_their_price(grid.price, cell, work.weight, state, grid.cols, base, grid.trial_lengths, first)


@inline
def _promising_on_level(grid: Grid, work: Work, cell: int, vertical: int, base: float, first: int) -> int:
    """Like `_promising`, for the eight diagonal steps to the level above or below."""
    middle = cell + grid.offset[vertical]
    if not grid.cols < middle < grid.cells - grid.cols - 2:
        return -1
    priced = grid.price_start[vertical ^ 1] + cell if BACKWARD else grid.price_start[vertical] + middle
    return ~steps_to_level(~_undercut(grid, work, priced, middle, base, first) & 0xFF, vertical)


@inline
def _promising(grid: Grid, work: Work, ask: Ask, state: int, cell: int, weight: float) -> int:
    """Return a mask that holds every direction whose step may improve on its end.

    Whether a step does is a coin toss to the branch predictor, so the eight level ones are tried at once.
    """
    if not grid.cols < cell < grid.cells - grid.cols - 2:
        return -1
    if not GENERAL:
        return _undercut(grid, work, cell, state, weight + TIE * abs(weight), 0)
    base, first = (weight - 4 * TIE * abs(weight), 24) if ask.weighs_danger else (weight + TIE * abs(weight), 0)
    better = _undercut(grid, work, cell, state, base, first) | ~0xFF
    if grid.alternating:  # a diagonal leads to the other parity
        odd = int(state != cell)
        first += 8 * (1 - odd if BACKWARD else odd)
        better = better & ~0xF | _undercut(grid, work, cell, cell + (1 - odd) * grid.cells, base, first) & 0xF
    elif grid.levels > 1 and steps_from(grid, cell, bool(BACKWARD)) & 0xFFFF00:
        better &= _promising_on_level(grid, work, cell, UP, base, first + 16)
        better &= _promising_on_level(grid, work, cell, DOWN, base, first + 16)
    return better


@inline
def _look_ahead(grid: Grid, work: Work, ask: Ask, state: int, parent: int) -> None:
    """Start loading what lies beyond a state that has just been queued. On a large map, it is not in cache."""
    beyond = 2 * state - parent
    prefetch_float(work.weight, beyond)
    prefetch_float(grid.price, beyond)
    prefetch_int(work.parent, beyond)
    if LANDMARKS:
        prefetch_int(ask.landmarks, beyond * LANDMARK_COLUMNS)


@inline
def _consider_ending(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    if not GENERAL:
        if state == work.goal:
            work.best_end = state
            work.bound = weight - ask.jumps.enough if JUMPING else weight - TIE * weight
        return
    value, tie = score(grid, work, ask, state, weight, work.danger[state] if ask.weighs_danger else 0.0)
    if value < INF and is_better(value, tie, work.best, work.best_tie):
        work.best, work.best_tie, work.best_end = value, tie, state
        if ask.aim != DOWNHILL:  # while there is danger to shed, routes that tie still matter
            work.bound = min(work.bound, value + 2 * TIE * value) if tie else value - TIE * value
        elif not value:
            work.bound = weight - TIE * weight


@inline
def _list_successors(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> int:
    """Return the mask of steps worth trying from a state, and list its other moves."""
    if JUMPING:
        list_jumps(grid, work, ask, state, work.parent[state])
        return 0
    if not GENERAL:
        mask = grid.entries[state] if BACKWARD else grid.exits[state]
        return mask & _promising(grid, work, ask, state, state, weight)
    cell = cell_in(grid, state)
    if work.effort > MOST_EFFORT:
        work.fault = TOO_MUCH_EFFORT
    if not AIMED and ask.lungs < INF and work.held[state] == INF:
        work.fault = TOO_SIMPLE
    if ask.has_stops and work.parent[state] != state and is_stop(grid, ask, cell, side_at(grid, cell)):
        return 0
    if grid.has_special and may_have_special(grid, cell, bool(BACKWARD)):
        add_special_moves(grid, work, ask, cell, int(state != cell), bool(BACKWARD))
    return steps_from(grid, cell, bool(BACKWARD)) & _promising(grid, work, ask, state, cell, weight)


@inline
def _relax(grid: Grid, work: Work, ask: Ask, state: int, other: int, via: int, cost: float, danger: float) -> None:
    total = work.weight[state] + cost
    if GENERAL and ask.weighs_danger:
        total += ask.caution * danger
        danger += work.danger[state]
        if not is_better(total, danger, work.weight[other], work.danger[other]):
            return
    elif not total + (_JUMP_TIE if JUMPING else TIE * abs(total)) < work.weight[other]:
        return
    if GENERAL and ask.has_crowd:
        position = cell_in(grid, other)
        if is_blocked(grid, work, ask, position, side_at(grid, position)):
            return
    key = total + estimate(grid, work, ask, other) if AIMED else total
    if not key < work.bound:
        work.pruned = True
        return
    _reach(work, other, state, total, key)
    if JUMPING:
        prefetch_byte(grid.exits, other)
    else:
        _look_ahead(grid, work, ask, other, state)
    if GENERAL and ask.weighs_danger:
        work.danger[other] = danger
    if GENERAL and not AIMED and ask.lungs < INF:  # a route's breath is checked as it is written
        work.held[other] = hold_breath(grid, work, ask, state, other, via, cost, work.held[state], bool(BACKWARD))


@inline
def _relax_step(grid: Grid, work: Work, ask: Ask, state: int, direction: int) -> None:
    danger = 0.0
    if GENERAL:
        cell = cell_in(grid, state)
        other, odd, cost = step_move(grid, cell, int(state != cell), direction, bool(BACKWARD))
        if ask.weighs_danger:
            entered = cell if BACKWARD else other
            danger = danger_at(grid, entered, side_at(grid, entered))
        other += odd * grid.cells
    else:
        other = state + grid.offset[direction]
        cost = grid.length[direction] * grid.price[state if BACKWARD else other]
    _relax(grid, work, ask, state, other, 0, cost, danger)


@helper
def search(grid: Grid, work: Work, ask: Ask) -> int:
    """Settle states outwards from the seeds, until none can beat `work.bound`. Return 0 or a failure.

    Several states of one bucket are taken together, and their steps go into one word of bits. How many steps a state
    has is not predictable, so this saves most of the wrong guesses at the end of the loop over them.
    """
    queue, taken = work.queue, work.taken
    expansions = 0
    while queue.size and not work.fault:
        steps, other_levels, lane = 0, 0, 8
        work.move_count = 0
        while True:
            key, state = pop(queue)
            parent = work.parent[state]
            if parent < 0 and key < work.bound:
                work.parent[state] = ~parent
                weight = work.weight[state]
                if AIMED:
                    _consider_ending(grid, work, ask, state, weight)
                lane -= 1
                taken[lane] = state
                mask = _list_successors(grid, work, ask, state, weight)
                steps |= shift_up(mask & 0xFF, 8 * lane)
                other_levels = mask & ~0xFF if GENERAL else 0
            # In the first bucket the heuristic has been exact so far, and going deep alone gets there soonest.
            if JUMPING or not lane or other_levels or work.move_count or not queue.bucket or bucket_is_empty(queue):
                break
            if LANDMARKS and expansions < _FEW:  # a bound this good keeps a short search nearly as narrow
                break
        if queue.floor >= work.bound:
            break
        # Steps that cost nearly nothing beyond the heuristic can reopen states of one bucket without end.
        expansions += 8 - lane
        if expansions > 2 * work.touched_count + 64 and queue.scale > 0:
            return RESTART
        if queue.size + work.move_count + 64 + 18 > len(queue.item):
            return FULL_QUEUE
        while not JUMPING and steps | other_levels:
            if GENERAL and other_levels:  # the last state's
                source, direction = state, lowest_bit(other_levels)
                other_levels = without_lowest_bit(other_levels)
            else:
                source, direction = taken[lowest_bit(steps) >> 3], lowest_bit(steps) & 7
                steps = without_lowest_bit(steps)
            _relax_step(grid, work, ask, source, direction)
        if JUMPING or GENERAL:
            for move in range(work.move_count):
                via, cost, danger = work.move_via[move], work.move_cost[move], work.move_danger[move]
                _relax(grid, work, ask, state, work.move_state[move], via, cost, danger)
    return work.fault
