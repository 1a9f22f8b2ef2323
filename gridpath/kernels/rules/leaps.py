"""Leaps: a straight run through the air, and a landing."""

from ...compiler.bits import lowest_bit
from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.bodies import danger_at
from ..geometry.cells import step_length, straight_on
from ..geometry.directions import AXIS_STEPS, LEVEL_DIRECTIONS, LEVEL_STEPS, NORTH, UP
from ..geometry.states import cell_in, split, state_of
from ..grid import LANDING_SHIFT, OTHER_LEAPS, RUN_UP, TAKEOFF, Grid
from ..status import TOO_LONG_A_LEAP
from ..switches import FLAT
from ..work import Work
from .budget import with_tolerance
from .hops import AIRBORNE, BY_LEAP, MIDWAY, above_direction, add_hop, direction_in, set_step, step_via, take_step
from .stops import may_pass

RUNS = (2 << RUN_UP) - 1


@inline
def run_of(bit: int) -> int:
    return UP if bit == RUN_UP else bit


@inline
def may_run(grid: Grid, position: int, run: int) -> bool:
    return 0 <= position < grid.cells and (grid.leap_exits[position] >> min(run, RUN_UP)) & 1 == 1


@inline
def in_air(grid: Grid, run: int, position: int) -> int:
    """Return a position's place in `leap_price` and `leap_notes`."""
    return position + grid.cells if run == UP else position


@inline
def landings_at(grid: Grid, position: int, run: int, least: float) -> int:
    """Return the directions in which a run that costs at least so much may land within the pace."""
    landings = untried = (grid.leap_exits[position] >> LANDING_SHIFT) & (AXIS_STEPS if run == UP else 1 << run)
    while untried:
        landing, untried = lowest_bit(untried), untried & (untried - 1)
        landings ^= int(least + grid.price[position + grid.offset[landing]] > with_tolerance(grid.pace)) << landing
    return landings


@inline
def _may_leap_on(grid: Grid, work: Work, ask: Ask, position: int, count: int, least: float) -> bool:
    if least > with_tolerance(grid.pace) or not may_pass(grid, work, ask, (position, grid.size)):
        return False
    if count > grid.longest_leap:
        work.meter.fault = TOO_LONG_A_LEAP
    return count <= grid.longest_leap


@inline
def _via(run: int, count: int, landing: int) -> int:
    return step_via(run, count * LEVEL_DIRECTIONS + landing) | BY_LEAP


@helper
def unfold_leap(grid: Grid, work: Work, origin: int, via: int) -> int:
    run, count, landing = direction_in(via), above_direction(via) >> 3, above_direction(via) & (LEVEL_DIRECTIONS - 1)
    here, odd, _ = split(grid, origin)
    for step in range(count):
        here += grid.offset[run]
        place = in_air(grid, run, here)
        price = step_length(grid, run, odd) * grid.leap_price[place]
        odd ^= grid.flips[run]
        set_step(work, step, state_of(grid, here, odd, 0), price, grid.leap_notes[place] | MIDWAY | AIRBORNE)
        run = straight_on(grid, here, run)
    end, price = take_step(grid, state_of(grid, here, odd, 0), landing, False)
    set_step(work, count, end, price, grid.notes[cell_in(grid, end)])
    return count + 1


@helper
def _add_leap(grid: Grid, work: Work, origin: int, via: int, backward: bool) -> None:
    count = unfold_leap(grid, work, origin, via)
    cost = danger = 0.0
    for step in range(count):
        cost += work.steps.price[step]
        danger += danger_at(grid, cell_in(grid, work.steps.state[step]), grid.size)
    if cost <= with_tolerance(grid.pace):
        add_hop(work, origin if backward else work.steps.state[count - 1], via, cost, danger)


@inline
def takeoffs_of(grid: Grid, state: int) -> int:
    return 0 if FLAT or not len(grid.takeoffs) else grid.takeoffs[cell_in(grid, state)]


@inline
def add_leaps_from(grid: Grid, work: Work, ask: Ask, state: int, takeoffs: int) -> None:
    """List the leaps along the runs of a state's `takeoffs`, or of a part of them."""
    origin, is_simple = cell_in(grid, state), grid.steps_are_equal and not len(grid.danger)
    runs = (takeoffs | takeoffs >> 8) & LEVEL_STEPS | takeoffs >> OTHER_LEAPS
    while runs:
        run = take_off = run_of(lowest_bit(runs))
        runs &= runs - 1
        here, count, least = origin, 0, 0.0
        while may_run(grid, here, run):
            here += grid.offset[run]
            count += 1
            least += grid.leap_price[in_air(grid, run, here)]
            if not _may_leap_on(grid, work, ask, here, count, least):
                break
            run = straight_on(grid, here, run)
            landings = landings_at(grid, here, run, least)
            while landings:
                via, end = _via(take_off, count, lowest_bit(landings)), here + grid.offset[lowest_bit(landings)]
                if is_simple:
                    add_hop(work, end, via, least + grid.price[end], 0.0)
                else:
                    _add_leap(grid, work, state, via, False)
                landings &= landings - 1


@helper
def add_leaps_to(grid: Grid, work: Work, ask: Ask, state: int) -> None:
    target, odd, _ = split(grid, state)
    for landing in range(LEVEL_DIRECTIONS):
        last = target - grid.offset[landing]
        if not (0 <= last < grid.cells and (grid.leap_exits[last] >> (LANDING_SHIFT + landing)) & 1):
            continue
        for upward in range(2 if landing >= NORTH and grid.levels > 1 else 1):
            run = UP if upward else straight_on(grid, last, landing ^ 1) ^ 1
            here, count, least = last, 0, 0.0
            while may_run(grid, here - grid.offset[run], run):
                count += 1
                least += grid.leap_price[in_air(grid, run, here)]
                if not _may_leap_on(grid, work, ask, here, count, least):
                    break
                here -= grid.offset[run]
                if grid.flags[here] & TAKEOFF:
                    origin = state_of(grid, here, odd ^ ((count + 1) & grid.flips[run]), 0)
                    _add_leap(grid, work, origin, _via(run, count, landing), True)
                run = straight_on(grid, here, run ^ 1) ^ 1
