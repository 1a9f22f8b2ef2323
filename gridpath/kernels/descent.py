"""Single moves down a field, whose values by state are `ask.guide` and whose seeds' own values are `ask.endings`."""

from ..compiler.bundle import Bundle, Int32s, bundle
from ..compiler.jit import helper, inline, kernel
from .crowd import ALLY, is_blocked, lift, may_end, resting_side, stamp, start_slot
from .goals import is_better
from .grid import INF, TIE, Grid, cell_in, side_at
from .moves import is_wet, list_moves
from .work import WRONG_CREATURE, Ask, Work


@bundle
class Slope(Bundle):
    steps: Int32s  # by state: 1 + its steps to go, or 0 if that is not yet known


@inline
def _is_seed(grid: Grid, ask: Ask, state: int) -> bool:
    return ask.endings[cell_in(grid, state)] <= ask.guide[state] + TIE * abs(ask.guide[state])


@inline
def _weight(work: Work, ask: Ask, move: int) -> float:
    return work.move_cost[move] + ask.caution * work.move_danger[move]


@kernel
def count_steps_to_go(grid: Grid, work: Work, ask: Ask, slope: Slope) -> int:
    """Count every state's steps, breadth first from the seeds. Only a field with free moves needs this."""
    waiting, count, done = work.touched, 0, 0
    work.fault = 0
    for state in range(len(ask.guide)):
        slope.steps[state] = 0
        if ask.guide[state] < INF and _is_seed(grid, ask, state):
            slope.steps[state], waiting[count] = 1, state
            count += 1
    while done < count:
        state = waiting[done]
        done += 1
        list_moves(grid, work, ask, state, True)
        for move in range(work.move_count):
            other, value = work.move_state[move], ask.guide[state] + _weight(work, ask, move)
            margin = 4 * TIE * max(abs(value), abs(ask.guide[state]))
            if not slope.steps[other] and value - margin <= ask.guide[other] < INF:
                slope.steps[other], waiting[count] = slope.steps[state] + 1, other
                count += 1
    return work.fault


@helper
def _steps_to_go(grid: Grid, work: Work, ask: Ask, slope: Slope, state: int) -> int:
    """Count a state's steps by walking down from it, and remember the count of each state on the way."""
    walked = 0
    while not slope.steps[state]:
        onward, least = -1, INF
        if not _is_seed(grid, ask, state):
            list_moves(grid, work, ask, state, False)
            for move in range(work.move_count):
                other = work.move_state[move]
                if ask.guide[other] < ask.guide[state] and ask.guide[other] + _weight(work, ask, move) < least:
                    onward, least = other, ask.guide[other] + _weight(work, ask, move)
        if onward < 0:
            slope.steps[state] = 1
        else:
            work.touched[walked], state = state, onward
            walked += 1
    steps = slope.steps[state]
    for number in range(walked):
        slope.steps[work.touched[number]] = steps + walked - number
    return steps + walked


@helper
def _step_down(grid: Grid, work: Work, ask: Ask, slope: Slope, state: int, preferred: int) -> int:
    """Return where the best move that gets nearer ends, or -1."""
    list_moves(grid, work, ask, state, False)
    for move in range(work.move_count if preferred >= 0 else 0):
        if cell_in(grid, work.move_state[move]) == preferred and may_end(grid, work, ask, preferred):
            return preferred
    own, measurable = ask.guide[state], ask.guide[state] < INF
    if not measurable:  # the mover blocked its own cell, or stands where it could not enter
        own = ask.endings[cell_in(grid, state)] if grid.price[cell_in(grid, state)] < INF else INF
        for move in range(work.move_count):
            own = min(own, ask.guide[work.move_state[move]] + _weight(work, ask, move))
    margin = TIE * abs(own) if own < INF else 0.0
    best, least, least_danger = -1, INF, INF
    for move in range(work.move_count):
        other, danger = work.move_state[move], work.move_danger[move]
        value, position = ask.guide[other], cell_in(grid, other)
        total = value + _weight(work, ask, move)
        if value == INF or value > own + margin:
            continue
        # The level axis steps come after the diagonals, and win their ties.
        wins_ties = work.move_via[move] & 7 == 0 and work.move_via[move] >> 3 < 8
        if (
            is_better(least, least_danger, total, danger)
            if wins_ties
            else not is_better(total, danger, least, least_danger)
        ):
            continue
        if is_blocked(grid, work, ask, position, side_at(grid, position)) or not may_end(grid, work, ask, position):
            continue
        if ask.lungs < INF and is_wet(grid, position, side_at(grid, position)):
            continue  # only a route knows whether there is breath for that
        if value >= own - margin and not measurable and own >= ask.endings[cell_in(grid, state)]:
            continue  # it has arrived
        if value >= own - margin and measurable:
            nearer = _steps_to_go(grid, work, ask, slope, other) < _steps_to_go(grid, work, ask, slope, state)
            list_moves(grid, work, ask, state, False)  # counting used the list
            if not nearer:
                continue
        best, least, least_danger = position, total, danger
    return best


@inline
def _claim(grid: Grid, work: Work, position: int, sign: int) -> None:
    stamp(grid, work.lifted, position, resting_side(grid, position), sign * ALLY)


@kernel
def take_steps(grid: Grid, work: Work, ask: Ask, slope: Slope) -> int:
    """Put in `ask.tallies` where each of `ask.starts` steps to, or -1. No two get one cell, or another's start.

    `ask.goals`, if given, holds for each a cell to be preferred, or -1.
    """
    count = len(ask.starts)
    for number in range(count):
        if start_slot(ask, number) == WRONG_CREATURE:
            work.start = ask.starts[number]
            return WRONG_CREATURE
    work.fault = 0
    for number in range(count):
        _claim(grid, work, ask.starts[number], 1)
    for number in range(count):
        start, slot = ask.starts[number], start_slot(ask, number)
        work.start = start
        lift(grid, work, ask, slot, 1)
        _claim(grid, work, start, -1)
        end = _step_down(
            grid, work, ask, slope, start + ask.odd * grid.cells, ask.goals[number] if len(ask.goals) else -1
        )
        _claim(grid, work, start, 1)
        lift(grid, work, ask, slot, -1)
        ask.tallies[number] = end
        if end >= 0:
            _claim(grid, work, end, 1)
    for number in range(count):
        _claim(grid, work, ask.starts[number], -1)
        if ask.tallies[number] >= 0:
            _claim(grid, work, ask.tallies[number], -1)
    return work.fault
