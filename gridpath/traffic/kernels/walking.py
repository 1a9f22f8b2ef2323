"""Walking everybody, in rounds of one stride each.

A creature whose way is blocked by an ally lets that one go first, and so on along the *chain*. A chain that closes on
itself moves all at once, which is how two trade places. Otherwise its last has to get past what is in its way.
"""

from ...compiler.bundle import Int64s
from ...compiler.jit import helper, inline, kernel
from ...compiler.lanes import prefetch
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF
from .detours import has_elbow_room, take_detour
from .looking import step_price
from .occupancy import BARRING, FIXED, VACANT, YIELDING, obstacle_to_rest
from .parking import are_bound_alike, is_end_taken, is_settled, park
from .state import (
    ARRIVED,
    MOVING,
    NEARBY,
    NO_WAY,
    NONE,
    ROUTE,
    UNPARKED,
    WAITING,
    WAY_ROUND,
    Company,
    Street,
    ask_for,
    company_of,
    is_due,
    is_standing,
)
from .strides import BARRED, BROKEN, ENDLESS, READY, can_pay, note_arrival, plan_stride, take_stride
from .yielding import CANNOT, MADE_ROOM, clear_the_way, is_giving_way, step_aside, trade_if_it_gains

# How a turn ends. One that is QUEUEING will get on in time by waiting, and one that is STUCK may not.
STANDING, SAVING, STRODE, QUEUEING, STUCK, IN_CHAIN = range(6)
_AHEAD = 4  # creatures
_PATIENCE, _LONG_PATIENCE = 2.0, 6.0  # steps


@helper
def _prepare(street: Street, company: Company, slot: int) -> int:
    """Plan a creature's next stride. Return IN_CHAIN if it can pay for it, or else how its turn ends."""
    orders = street.orders
    for attempt in range(2):
        if is_standing(orders, slot):
            return STANDING
        plan = plan_stride(street, company, slot, False)
        if plan != READY and orders.is_crossing[slot]:
            orders.is_crossing[slot] = 0
            plan = plan_stride(street, company, slot, False)
        if plan == READY:
            if orders.gives_way_to[slot] != NONE and is_giving_way(street, company, slot):
                return STUCK
            return IN_CHAIN if can_pay(orders, slot, street.turns.cost[slot]) else SAVING
        if attempt or not take_detour(street, company, slot, False):
            if plan != BARRED:
                orders.head[slot], orders.parking[slot], orders.has_no_way[slot] = NONE, UNPARKED, 0
            if not orders.has_no_way[slot]:
                ask_for(street, slot, ROUTE)
            break
        note_arrival(street, company, slot)
    return STUCK


@inline
def _in_the_way(street: Street, company: Company, slot: int) -> tuple[int, int]:
    return obstacle_to_rest(street, company, slot, cell_in(company.grid, street.turns.landing[slot]))


@helper
def _stride_if_free(street: Street, company: Company, slot: int) -> int:
    """Go on along a path that has just been changed."""
    outcome = _prepare(street, company, slot)
    if outcome != IN_CHAIN:
        return outcome
    if _in_the_way(street, company, slot)[0] != VACANT:
        return QUEUEING
    take_stride(street, company, slot)
    return STRODE


@helper
def _pass_through(street: Street, company: Company, slot: int) -> int:
    plan = plan_stride(street, company, slot, True)
    if plan == BROKEN:
        ask_for(street, slot, ROUTE)
    if plan != READY:
        street.orders.is_crossing[slot] = plan == ENDLESS
        if plan_stride(street, company, slot, False) != READY:
            street.orders.is_crossing[slot] = 0
        return STUCK
    if not can_pay(street.orders, slot, street.turns.cost[slot]):
        return QUEUEING
    take_stride(street, company, slot)
    return STRODE


@inline
def _should_park(street: Street, company: Company, slot: int, kind: int, other: int) -> bool:
    orders = street.orders
    if orders.gives_way_to[slot] != NONE:
        return False
    if orders.parking[slot] == NEARBY:
        return kind != YIELDING or is_standing(orders, other)
    is_last = street.nodes.next[street.turns.last_node[slot]] == NONE
    is_at_the_back = kind == YIELDING and is_settled(orders, other) and are_bound_alike(orders, slot, other)
    if not is_last and kind == FIXED:
        is_last = plan_stride(street, company, slot, True) != READY
        plan_stride(street, company, slot, False)
    return (is_last or is_at_the_back) and is_end_taken(street, company, slot)


@inline
def _get_past_stranger(street: Street, company: Company, slot: int, kind: int, other: int) -> int:
    """Get past a foe, or anybody else who will not make room."""
    orders = street.orders
    if take_detour(street, company, slot, True):
        return _stride_if_free(street, company, slot)
    if kind == FIXED and (orders.has_no_way_round[slot] or orders.parking[slot] != UNPARKED):
        outcome = _pass_through(street, company, slot)
        if outcome == STUCK and orders.held_up[slot] >= _PATIENCE and is_due(street, slot):
            ask_for(street, slot, ROUTE)
        return outcome
    may_move_on = other != NONE and orders.head[other] != NONE and orders.held_up[slot] < _PATIENCE
    if not may_move_on and not (kind == BARRING and orders.has_no_way[slot]):
        ask_for(street, slot, ROUTE if kind == BARRING else WAY_ROUND)
    return QUEUEING if may_move_on else STUCK


@inline
def _goes_the_same_way(street: Street, slot: int, other: int) -> bool:
    nodes, after = street.nodes, street.nodes.next[street.turns.last_node[slot]]
    return after != NONE and nodes.stance[after] == nodes.stance[street.orders.head[other]]


@inline
def _follow(street: Street, company: Company, slot: int, other: int) -> int:
    """Take the place of one that has just made room."""
    street.turns.outcome[other] = STRODE
    take_stride(street, company, slot)
    return STRODE


@inline
def _get_past_ally(street: Street, company: Company, slot: int, other: int) -> int:
    orders, turns = street.orders, street.turns
    waited, stands = orders.held_up[slot], is_standing(orders, other)
    is_flowing = not stands and turns.outcome[other] <= QUEUEING
    size, other_size = company.grid.size, company_of(street, other).grid.size
    if size == other_size == 1 and not stands and QUEUEING <= turns.outcome[other] <= STUCK:
        if trade_if_it_gains(street, other, slot):
            return _follow(street, company, slot, other)
    is_slower = company_of(street, other).grid.pace < company.grid.pace
    is_time_to_look = is_due(street, slot) if waited >= _PATIENCE else is_slower or not is_flowing
    should_look = stands or (is_time_to_look and has_elbow_room(street, company, slot))
    if should_look and take_detour(street, company, slot, True):
        return _stride_if_free(street, company, slot)
    if is_flowing and (size == 1 or waited < _PATIENCE):
        return QUEUEING
    if size == other_size == 1:
        if not stands and (waited < _PATIENCE or _goes_the_same_way(street, slot, other)):
            return STUCK if waited < _LONG_PATIENCE else _pass_through(street, company, slot)
        room = step_aside(street, other, slot)
        if room == MADE_ROOM:
            return _follow(street, company, slot, other)
        if room != CANNOT:
            return QUEUEING
    if size > other_size and clear_the_way(street, company, slot) and waited < _LONG_PATIENCE:
        return QUEUEING
    outcome = _pass_through(street, company, slot)
    if outcome == STUCK and size <= other_size and (stands or waited >= _LONG_PATIENCE):
        if plan_stride(street, company, slot, False) == READY:
            clear_the_way(street, company, slot)
    return outcome


@helper
def _get_past(street: Street, company: Company, slot: int, kind: int, other: int) -> int:
    if _should_park(street, company, slot, kind, other):
        park(street, company, slot)
        return _stride_if_free(street, company, slot)
    if kind == YIELDING:
        return _get_past_ally(street, company, slot, other)
    return _get_past_stranger(street, company, slot, kind, other)


@inline
def _finish_turn(street: Street, slot: int) -> int:
    company = company_of(street, slot)
    if street.turns.landing[slot] == NONE:  # it has been sent out of somebody's way
        return _stride_if_free(street, company, slot)
    kind, other = _in_the_way(street, company, slot)
    if kind != VACANT:
        return _get_past(street, company, slot, kind, other)
    take_stride(street, company, slot)
    return STRODE


@inline
def _close_ring(street: Street, length: int, first: int) -> int:
    """Move the end of the chain all at once, from `first` on, if all are small. Return the length that is left."""
    start = length
    while start == length or street.chain[start] != first:
        start -= 1
        if company_of(street, street.chain[start]).grid.size > 1:
            return length
    for link in range(start, length):
        slot = street.chain[link]
        take_stride(street, company_of(street, slot), slot)
        street.turns.outcome[slot] = STRODE
    return start


@helper
def _take_turns(street: Street, slot: int, round_number: int) -> None:
    """Give a turn to a creature, and before it to those that it waits for."""
    turns, length = street.turns, 0
    while turns.round[slot] != round_number:
        company = company_of(street, slot)
        turns.round[slot], turns.outcome[slot] = round_number, _prepare(street, company, slot)
        if turns.outcome[slot] != IN_CHAIN:
            break
        street.chain[length] = slot
        length += 1
        kind, slot = _in_the_way(street, company, slot)
        if kind != YIELDING:
            break
        if turns.outcome[slot] == IN_CHAIN:
            length = _close_ring(street, length, slot)
    for link in range(length - 1, -1, -1):
        slot = street.chain[link]
        if turns.outcome[slot] == IN_CHAIN:
            turns.outcome[slot] = _finish_turn(street, slot)


@inline
def _may_go_on(street: Street, slot: int) -> bool:
    grid = company_of(street, slot).grid
    if is_standing(street.orders, slot) or street.turns.outcome[slot] == SAVING:
        return False
    return grid.has_special or can_pay(street.orders, slot, grid.cheapest)


@inline
def _lean(street: Street, company: Company, slot: int) -> None:
    """Note how far a creature is into its next cell. It leans on nobody who is not getting out of the way."""
    orders, turns = street.orders, street.turns
    orders.lean[slot] = 0.0
    if is_standing(orders, slot) or not orders.saved[slot] > 0 or turns.outcome[slot] == STUCK:
        return
    if plan_stride(street, company, slot, False) == READY and turns.cost[slot]:
        orders.facing[slot] = cell_in(company.grid, turns.landing[slot])
        kind, other = _in_the_way(street, company, slot)
        most = 1.0 if kind == VACANT else 0.0
        if kind == YIELDING and not is_standing(orders, other):
            is_trading = street.nodes.stance[orders.head[other]] == orders.anchor[slot]
            most = 1.0 if is_trading else orders.lean[other]
        orders.lean[slot] = min(orders.saved[slot] / turns.cost[slot], most)


@inline
def _close_tick(street: Street, slot: int, moves: float) -> None:
    orders, turns, company = street.orders, street.turns, company_of(street, slot)
    orders.saved[slot] += orders.fresh[slot]
    is_held_up = turns.outcome[slot] >= QUEUEING and not turns.has_moved[slot]
    if is_held_up and company.grid.cheapest < INF:
        orders.held_up[slot] += moves * company.grid.pace / step_price(company, orders.state[slot])
    if orders.goal[slot] < 0:  # what it follows may have moved since
        note_arrival(street, company, slot)
    if orders.has_arrived[slot]:
        orders.status[slot] = ARRIVED
    elif orders.has_no_way[slot]:
        orders.status[slot] = NO_WAY
    else:
        is_moving = turns.has_moved[slot] or not (is_held_up or is_standing(orders, slot))
        orders.status[slot] = MOVING if is_moving else WAITING
    _lean(street, company, slot)


@helper
def _load_ahead(street: Street, slots: Int64s, number: int, count: int) -> None:
    """Those that are next in rank are far apart, both among the nodes and on the map, which the nodes lead to."""
    orders, nodes = street.orders, street.nodes
    head = orders.head[slots[min(number + 2 * _AHEAD, count - 1)]]
    prefetch(nodes.stance, head)
    prefetch(nodes.next, head)
    slot = slots[min(number + _AHEAD, count - 1)]
    if orders.head[slot] != NONE:
        grid, cell, next_cell = company_of(street, slot).grid, orders.anchor[slot], nodes.stance[orders.head[slot]]
        prefetch(grid.exits, cell)
        prefetch(street.cover, cell)
        prefetch(street.cover, next_cell)
        prefetch(grid.price, next_cell)


@kernel
def walk(street: Street, moves: float) -> None:
    orders, turns, active, count = street.orders, street.turns, street.active, len(street.queue)
    for number in range(count):
        slot = active[number] = street.queue[number]
        company = company_of(street, slot)
        orders.fresh[slot] = moves * company.grid.pace
        turns.round[slot] = turns.manoeuvres[slot] = turns.has_moved[slot] = 0
        turns.outcome[slot] = STANDING
        if orders.parking[slot] == NEARBY and orders.head[slot] == NONE and is_due(street, slot):
            park(street, company, slot)
    round_number, before = 0, -1
    while count and street.footprints.count > before:
        round_number, before, kept = round_number + 1, street.footprints.count, 0
        for number in range(count):
            _load_ahead(street, active, number, count)
            _take_turns(street, active[number], round_number)
        for number in range(count):
            active[kept] = active[number]
            kept += _may_go_on(street, active[number])
        count = kept
    for number in range(len(street.queue)):
        _load_ahead(street, street.queue, number, len(street.queue))
        _close_tick(street, street.queue[number], moves)
