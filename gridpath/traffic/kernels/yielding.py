"""Making room for an ally."""

from ...compiler.jit import helper, inline
from ...kernels.geometry.bodies import body_cell, body_size
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF
from ...kernels.rules.crowd import resting_body, stamp
from ...kernels.rules.successors import has_many_steps, list_hops
from .looking import A_REFUGE, costs_breath, is_on_lane, look_for, may_manoeuvre, step_price
from .occupancy import YIELDING, occupant
from .paths import hop_to, prepend_node, stance_of
from .state import NONE, Company, Street, company_of, is_standing
from .strides import READY, can_pay, plan_stride, take_stride, way_back

MADE_ROOM, WILL_MAKE_ROOM, CANNOT = range(3)
_LANE_HOPS, _SKIPPED_HOPS = 8, 2
_TO_TRADE = 0.5  # steps: one that trades places may be carried along by the next to come, so stepping aside is better
_LONGEST_WAIT = 12.0  # steps, for one that is held up itself


@helper
def _mark_lane(street: Street, slot: int, sign: int) -> None:
    grid, nodes, node = company_of(street, slot).grid, street.nodes, street.orders.head[slot]
    for _ in range(_LANE_HOPS):
        if node != NONE:
            cell, side = resting_body(grid, cell_in(grid, nodes.stance[node]))
            stamp(grid, street.lane, cell, side, sign)
            node = nodes.next[node]


@inline
def _best_side(street: Street, company: Company, slot: int, passer: int) -> int:
    """Return the best stance for a small creature to make room in: free and off the lane, or the passer's."""
    orders, grid, hops = street.orders, company.grid, company.work.hops
    state, best, least = orders.state[slot], NONE, INF
    list_hops(grid, company.work, company.ask, state, False)
    for hop in range(hops.count):
        other, cell = hops.state[hop], cell_in(grid, hops.state[hop])
        weight = hops.cost[hop] + company.ask.caution * hops.danger[hop]
        if cell == orders.anchor[passer] and occupant(street, company, slot, cell)[0] == YIELDING:
            weight += _TO_TRADE * step_price(company, state)
        elif street.cover[cell] or street.lane[cell] or has_many_steps(hops.via[hop]):
            continue
        if weight < least and not costs_breath(company, other):
            is_two_way = hop_to(company, other, stance_of(company, state), 0.0)[0] != NONE
            list_hops(grid, company.work, company.ask, state, False)  # that may have used the list
            if is_two_way:
                best, least = stance_of(company, other), weight
    return best


@helper
def step_aside(street: Street, slot: int, passer: int) -> int:
    """Have one small creature make room for another, which then has to move."""
    orders, company = street.orders, company_of(street, slot)
    if costs_breath(company, orders.state[slot]) or not may_manoeuvre(street, passer):
        return CANNOT
    _mark_lane(street, passer, 1)
    side = _best_side(street, company, slot, passer)
    _mark_lane(street, passer, -1)
    return CANNOT if side == NONE else _hop_aside(street, company, slot, side)


@helper
def _hop_aside(street: Street, company: Company, slot: int, side: int) -> int:
    orders = street.orders
    _, _, cost, weight, _ = hop_to(company, orders.state[slot], side, orders.held[slot])
    if not can_pay(orders, slot, cost):
        return WILL_MAKE_ROOM
    rest, orders.is_crossing[slot] = way_back(street, company, slot), 0
    orders.head[slot] = prepend_node(street.nodes, side, weight, rest)
    if orders.head[slot] == rest or plan_stride(street, company, slot, False) != READY:
        orders.head[slot] = rest
        return CANNOT
    take_stride(street, company, slot)
    return MADE_ROOM


@helper
def trade_if_it_gains(street: Street, slot: int, passer: int) -> bool:
    """Have a small creature that is held up take another's place, if a hop from there skips some of its own path."""
    orders, nodes, company = street.orders, street.nodes, company_of(street, slot)
    side, node = orders.anchor[passer], orders.head[slot]
    if costs_breath(company, orders.state[slot]) or costs_breath(company, side):
        return False
    if occupant(street, company, slot, side)[0] != YIELDING:
        return False
    weight, replaced = hop_to(company, orders.state[slot], side, 0.0)[3], nodes.weight[node]
    for _ in range(_SKIPPED_HOPS):
        node = nodes.next[node]
        if node == NONE or costs_breath(company, nodes.stance[node]):
            return False
        replaced += nodes.weight[node]
        onward = hop_to(company, side, nodes.stance[node], 0.0)[3]
        if weight + onward < replaced + _TO_TRADE * step_price(company, side):
            if not may_manoeuvre(street, passer) or not can_pay(orders, slot, weight):
                return False
            orders.head[slot] = prepend_node(nodes, nodes.stance[node], onward, nodes.next[node])
            return _hop_aside(street, company, slot, side) == MADE_ROOM
    return False


@inline
def _seek_refuge(street: Street, slot: int, passer: int) -> bool:
    orders, company = street.orders, company_of(street, slot)
    if orders.gives_way_to[slot] == passer and orders.refuge[slot] != NONE and orders.head[slot] != NONE:
        return True
    is_mutual = orders.gives_way_to[passer] == slot
    if is_mutual and company_of(street, passer).grid.size <= company.grid.size:
        return False
    if costs_breath(company, orders.state[slot]) or not may_manoeuvre(street, passer):
        return False
    rank, had_arrived = orders.rank[slot], orders.has_arrived[slot]
    head, cell, _ = look_for(street, company, slot, A_REFUGE, 0, way_back(street, company, slot))
    if cell == NONE:
        orders.rank[slot], orders.has_arrived[slot] = rank, had_arrived
        return False
    orders.head[slot], orders.gives_way_to[slot], orders.refuge[slot] = head, passer, cell
    orders.patience[slot], orders.is_crossing[slot] = orders.held_up[passer] + _LONGEST_WAIT, 0
    street.turns.landing[slot] = NONE
    if is_mutual:
        orders.gives_way_to[passer] = NONE
    return True


@helper
def clear_the_way(street: Street, company: Company, slot: int) -> bool:
    """Send all who stand where a stride lands off its taker's lane. Return whether they can all go."""
    grid, can_all_go = company.grid, True
    position, side = resting_body(grid, cell_in(grid, street.turns.landing[slot]))
    count, width = body_size(grid, position, side)
    _mark_lane(street, slot, 1)
    for number in range(count):
        kind, other = occupant(street, company, slot, body_cell(grid, position, width, number))
        if kind == YIELDING and not _seek_refuge(street, other, slot):
            can_all_go = False
    _mark_lane(street, slot, -1)
    return can_all_go


@helper
def is_giving_way(street: Street, company: Company, slot: int) -> bool:
    """Return whether a creature that has reached its refuge should stay there for now."""
    orders, passer = street.orders, street.orders.gives_way_to[slot]
    if orders.anchor[slot] == orders.refuge[slot]:
        orders.refuge[slot] = NONE
    if not is_standing(orders, passer) and orders.held_up[passer] < orders.patience[slot]:
        if orders.refuge[slot] != NONE:
            return False
        _mark_lane(street, passer, 1)
        stamp(company.grid, street.lane, orders.anchor[passer], orders.span[passer], 1)
        would_cross = is_on_lane(street, company, cell_in(company.grid, street.turns.landing[slot]))
        stamp(company.grid, street.lane, orders.anchor[passer], orders.span[passer], -1)
        _mark_lane(street, passer, -1)
        if would_cross:
            return True
    orders.gives_way_to[slot] = NONE
    return False
