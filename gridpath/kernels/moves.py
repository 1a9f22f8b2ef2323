"""The moves that lead from or to a state: steps, edges, leaps and descents.

A *via* says how a move is made: its kind in the low three bits, and above them a direction, an edge, or a leap's shape.
"""

from ..compiler.bits import lowest_bit
from ..compiler.jit import helper, inline
from .bodies import body_flags, danger_at, extent, is_shut
from .crowd import is_blocked
from .directions import DOWN, NORTH, UP
from .grid import (
    BUDGET_TOLERANCE,
    DESCEND_MODE,
    INF,
    LANDING_SHIFT,
    LINK,
    MIDWAY,
    ODD,
    RUN_UP,
    SINKABLE,
    TAKEOFF,
    TELEPORT_MODE,
    WET,
    Grid,
    cell_in,
    coordinates,
    direction_towards,
    flags_at,
    side_at,
    step_length,
    steps_from,
)
from .work import FULL_MOVES, TOO_LONG_A_LEAP, Ask, Work

BY_STEP, BY_EDGE, BY_LEAP, BY_DESCENT, BY_TELEPORT, BY_RESTING = range(6)
_RUNS = (2 << RUN_UP) - 1
AIRBORNE = 1 << 30  # in the note of an unfolded step: at full size, and nothing ends here


@inline
def add_move(work: Work, state: int, via: int, cost: float, danger: float) -> None:
    count = work.move_count
    if count == len(work.move_state):
        work.fault = FULL_MOVES
    else:
        work.move_state[count], work.move_via[count] = state, via
        work.move_cost[count], work.move_danger[count] = cost, danger
        work.move_count = count + 1


@inline
def is_stop(grid: Grid, ask: Ask, position: int, side: int) -> bool:
    if ask.has_stops:
        height, width = extent(grid, position, side)
        for row in range(height):
            for col in range(width):
                if ask.stop[position + row * grid.cols + col]:
                    return True
    return False


@inline
def is_wet(grid: Grid, position: int, side: int) -> bool:
    return (flags_at(grid, position) if side == 1 else body_flags(grid, position, side)[1]) & WET != 0


@inline
def step_move(grid: Grid, cell: int, odd: int, direction: int, backward: bool) -> tuple[int, int, float]:
    """Return the neighbour in a direction, its parity, and the price of the step to it or, backward, from it."""
    other, other_odd = cell + grid.offset[direction], odd ^ grid.flips[direction]
    if backward:
        price = step_length(grid, direction, other_odd) * grid.price[grid.price_start[direction ^ 1] + cell]
    else:
        price = step_length(grid, direction, odd) * grid.price[grid.price_start[direction] + other]
    return other, other_odd, price


@helper
def list_moves(grid: Grid, work: Work, ask: Ask, state: int, backward: bool) -> None:
    """List every move, ordinary steps first. Nothing here asks who stands on its far end."""
    cell = cell_in(grid, state)
    odd = int(state != cell)
    work.move_count = 0
    mask = steps_from(grid, cell, backward)
    while mask:
        direction = lowest_bit(mask)
        mask &= mask - 1
        other, other_odd, price = step_move(grid, cell, odd, direction, backward)
        entered = cell if backward else other
        danger = danger_at(grid, entered, side_at(grid, entered))
        add_move(work, other + other_odd * grid.cells, (direction ^ backward) << 3, price, danger)
    if grid.has_special and may_have_special(grid, cell, backward):
        add_special_moves(grid, work, ask, cell, odd, backward)


@inline
def may_have_special(grid: Grid, cell: int, backward: bool) -> bool:
    """Most cells have none, and this tells without a call."""
    if grid.has_edges and (grid.edges.first_in[cell] if backward else grid.edges.first_out[cell]):
        return True
    return grid.descend_cost < INF or (len(grid.leap_exits) > 0 and (backward or grid.leap_exits[cell] & _RUNS != 0))


@helper
def add_special_moves(grid: Grid, work: Work, ask: Ask, cell: int, odd: int, backward: bool) -> None:
    if grid.has_edges:
        for links in range(2):  # a step wins a tie with a link by coming first
            _add_edges(grid, work, cell, odd, backward, links == 1)
    if len(grid.leap_exits):
        if backward:
            _add_leaps_to(grid, work, ask, cell, odd)
        elif grid.flags[cell] & TAKEOFF:
            _add_leaps_from(grid, work, ask, cell, odd)
    if grid.descend_cost < INF:
        _add_descents(grid, work, ask, cell, odd, backward)


@helper
def _add_edges(grid: Grid, work: Work, cell: int, odd: int, backward: bool, links: bool) -> None:
    edges = grid.edges
    edge = edges.first_in[cell] if backward else edges.first_out[cell]
    while edge:
        other = edges.source[edge] if backward else edges.target[edge]
        if grid.price[other] < INF and (edges.direction[edge] == LINK) == links:
            price, other_odd, direction = edges.price[edge], odd, edges.direction[edge]
            if direction != LINK:
                other_odd ^= grid.flips[direction]
                price *= step_length(grid, direction, other_odd if backward else odd)
            entered = edges.target[edge]
            danger = danger_at(grid, entered, side_at(grid, entered))
            add_move(work, other + other_odd * grid.cells, edge << 3 | BY_EDGE, price, danger)
        edge = edges.next_in[edge] if backward else edges.next_out[edge]


@helper
def _add_descents(grid: Grid, work: Work, ask: Ask, cell: int, odd: int, backward: bool) -> None:
    here, danger = cell, 0.0
    while True:
        other = here + grid.offset[UP if backward else DOWN]
        if not 0 <= other < grid.cells:
            return
        upper, lower = max(here, other), min(here, other)
        side = side_at(grid, lower)
        if not grid.flags[lower] & SINKABLE or is_shut(grid, upper, min(side, side_at(grid, upper)), DOWN):
            return
        danger += danger_at(grid, lower, side)
        if grid.price[other] < INF:
            add_move(work, other + odd * grid.cells, BY_DESCENT, grid.descend_cost, danger)
        if not _may_pass(grid, work, ask, other, side_at(grid, other)):
            return
        here = other


@inline
def _may_pass(grid: Grid, work: Work, ask: Ask, position: int, side: int) -> bool:
    return not (is_blocked(grid, work, ask, position, side) or is_stop(grid, ask, position, side))


@inline
def _run_bit(run: int) -> int:
    return 1 << min(run, RUN_UP)


@inline
def _leap_price(grid: Grid, run: int, position: int) -> float:
    return grid.leap_price[position + grid.cells if run == UP else position]


@inline
def _add_leaps_from(grid: Grid, work: Work, ask: Ask, origin: int, odd: int) -> None:
    runs = grid.leap_exits[origin] & _RUNS
    while runs:
        run = lowest_bit(runs)
        runs &= runs - 1
        run = UP if run == RUN_UP else run
        here, count, least = origin, 0, 0.0
        while grid.leap_exits[here] & _run_bit(run):
            here += grid.offset[run]
            count += 1
            least += _leap_price(grid, run, here)
            if not _may_leap_on(grid, work, ask, here, count, least):
                break
            landings = (grid.leap_exits[here] >> LANDING_SHIFT) & (0xF0 if run == UP else 1 << run)
            while landings:
                landing = lowest_bit(landings)
                if _fits_a_move(grid, least + grid.price[here + grid.offset[landing]]):  # most fail this cheap test
                    _add_leap(grid, work, ask, origin, odd, _leap_via(run, count, landing), False)
                landings &= landings - 1


@helper
def _add_leaps_to(grid: Grid, work: Work, ask: Ask, target: int, odd: int) -> None:
    for landing in range(8):
        last = target - grid.offset[landing]
        if not (0 <= last < grid.cells and (grid.leap_exits[last] >> (LANDING_SHIFT + landing)) & 1):
            continue
        for upward in range(2 if landing >= NORTH and grid.levels > 1 else 1):
            run = UP if upward else landing
            here, count, least = last, 0, 0.0
            while 0 <= here - grid.offset[run] < grid.cells and grid.leap_exits[here - grid.offset[run]] & _run_bit(
                run
            ):
                count += 1
                least += _leap_price(grid, run, here)
                if not _may_leap_on(grid, work, ask, here, count, least):
                    break
                here -= grid.offset[run]
                if grid.flags[here] & TAKEOFF:
                    flips = (count + 1) & grid.flips[run]
                    _add_leap(grid, work, ask, here, odd ^ flips, _leap_via(run, count, landing), True)


@inline
def _fits_a_move(grid: Grid, cost: float) -> bool:
    return cost <= grid.pace * (1 + BUDGET_TOLERANCE)


@inline
def _may_leap_on(grid: Grid, work: Work, ask: Ask, position: int, count: int, least: float) -> bool:
    if not _fits_a_move(grid, least) or not _may_pass(grid, work, ask, position, grid.size):
        return False
    if count > grid.longest_leap:
        work.fault = TOO_LONG_A_LEAP
    return count <= grid.longest_leap


@inline
def _leap_via(run: int, count: int, landing: int) -> int:
    return (count << 8 | landing << 5 | run) << 3 | BY_LEAP


@helper
def _add_leap(grid: Grid, work: Work, ask: Ask, origin: int, odd: int, via: int, backward: bool) -> None:
    count = _unfold_leap(grid, work, origin, odd, via)
    cost = danger = 0.0
    for step in range(count):
        cost += work.step_price[step]
        danger += danger_at(grid, work.step_cell[step], grid.size)
    if _fits_a_move(grid, cost):
        end = work.step_cell[count - 1] + (grid.cells if work.step_note[count - 1] & ODD else 0)
        add_move(work, origin + odd * grid.cells if backward else end, via, cost, danger)


@inline
def _set_step(work: Work, step: int, cell: int, price: float, note: int, odd: int) -> None:
    work.step_cell[step], work.step_price[step], work.step_note[step] = cell, price, note | odd * ODD


@helper
def _unfold_leap(grid: Grid, work: Work, here: int, odd: int, via: int) -> int:
    run, landing, count = (via >> 3) & 31, (via >> 8) & 7, via >> 11
    for step in range(count):
        here += grid.offset[run]
        price = step_length(grid, run, odd) * _leap_price(grid, run, here)
        odd ^= grid.flips[run]
        note = grid.leap_notes[here + grid.cells if run == UP else here]
        _set_step(work, step, here, price, note | MIDWAY | AIRBORNE, odd)
    here, odd, price = step_move(grid, here, odd, landing, False)
    _set_step(work, count, here, price, grid.notes[here], odd)
    return count + 1


@helper
def unfold(grid: Grid, work: Work, ask: Ask, source: int, target: int, via: int) -> int:
    """Write out the steps of a move between two states, and return how many there are."""
    origin, end = cell_in(grid, source), cell_in(grid, target)
    odd, end_odd = int(source != origin), int(target != end)
    kind, detail, count = via & 7, via >> 3, 1
    if kind == BY_STEP:
        note = grid.notes[grid.price_start[detail] + end] if len(grid.notes) else grid.bare_note
        _set_step(work, 0, end, step_move(grid, origin, odd, detail, False)[2], note, end_odd)
    elif kind == BY_EDGE:
        direction = grid.edges.direction[detail]
        length = 1.0 if direction == LINK else step_length(grid, direction, odd)
        _set_step(work, 0, end, length * grid.edges.price[detail], grid.edges.note[detail], end_odd)
    elif kind == BY_LEAP:
        count = _unfold_leap(grid, work, origin, odd, via)
    elif kind == BY_DESCENT:
        count = 0
        while origin != end:
            origin += grid.offset[DOWN]
            note = DESCEND_MODE if origin == end else DESCEND_MODE | MIDWAY
            _set_step(work, count, origin, 0.0 if count else grid.descend_cost, note, odd)
            count += 1
    else:
        _set_step(work, 0, end, ask.teleport_cost, TELEPORT_MODE, odd)
    return count


@inline
def step_side(grid: Grid, position: int, note: int) -> int:
    return grid.size if note & AIRBORNE else side_at(grid, position)


@inline
def _breathe(grid: Grid, ask: Ask, position: int, side: int, price: float, held: float) -> float:
    if held < INF and not is_wet(grid, position, side):
        return 0.0
    return held + price if held + price <= ask.lungs else INF


@inline
def hold_breath(
    grid: Grid, work: Work, ask: Ask, here: int, other: int, via: int, cost: float, held: float, backward: bool
) -> float:
    """Return the cost of the wet run that is open after a listed move, or inf once any run is past the lungs."""
    source, target = (other, here) if backward else (here, other)
    if via & 7 != BY_LEAP and via & 7 != BY_DESCENT:
        position = cell_in(grid, target)
        return _breathe(grid, ask, position, side_at(grid, position), cost, held)
    count = unfold(grid, work, ask, source, target, via)
    for number in range(count):
        step = count - 1 - number if backward else number
        position = work.step_cell[step]
        held = _breathe(
            grid, ask, position, step_side(grid, position, work.step_note[step]), work.step_price[step], held
        )
    return held


@inline
def direction_between(grid: Grid, a: int, b: int) -> int:
    """Return the direction from one cell to another, or -1 if they are not neighbours."""
    level, row, col = coordinates(grid, a)
    to_level, to_row, to_col = coordinates(grid, b)
    if max(abs(to_level - level), max(abs(to_row - row), abs(to_col - col))) != 1:
        return -1
    return direction_towards(grid, to_level - level, to_row - row, to_col - col)
