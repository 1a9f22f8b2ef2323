"""Those whose routes end in a place that is taken: they find another, or wait nearby."""

from ...compiler.jit import helper, inline
from ...kernels.geometry.cells import squared_distance
from ...kernels.geometry.states import cell_in
from .looking import A_NEARER_CELL, A_PLACE, look_for, may_manoeuvre
from .occupancy import VACANT, YIELDING, obstacle_to_rest
from .state import ANOTHER_PLACE, NEARBY, NONE, Company, Orders, Street, company_of
from .strides import arrives_in, goal_cell, is_exact

_NEAR_THE_END = 3**2  # only those this near look for a free place beyond their allies


@inline
def is_settled(orders: Orders, slot: int) -> bool:
    """Return whether a creature with an order has gone as far as it means to."""
    has_cause = orders.has_arrived[slot] or orders.has_no_way[slot] or orders.parking[slot] == NEARBY
    return orders.head[slot] == NONE and has_cause != 0


@inline
def are_bound_alike(orders: Orders, slot: int, other: int) -> bool:
    has_same_order = orders.goal[slot] == orders.goal[other] and orders.company[slot] == orders.company[other]
    return has_same_order or orders.end[slot] == orders.end[other]


@helper
def is_end_taken(street: Street, company: Company, slot: int) -> bool:
    """Return whether somebody means to stay where a route ends, and has as good a claim."""
    orders = street.orders
    kind, other = obstacle_to_rest(street, company, slot, orders.end[slot])
    if kind != YIELDING:
        return kind != VACANT and (other == NONE or orders.head[other] == NONE)
    if other == ~orders.goal[slot]:
        return True
    if not is_settled(orders, other):
        return False
    if orders.has_no_way[slot]:
        return True
    is_choosier = is_exact(street, company, slot) and not is_exact(street, company_of(street, other), other)
    return orders.has_arrived[other] != 0 and not is_choosier


@helper
def park(street: Street, company: Company, slot: int) -> None:
    orders, grid, nodes = street.orders, company.grid, street.nodes
    orders.head[slot], orders.parking[slot], orders.is_crossing[slot] = NONE, NEARBY, 0
    if not may_manoeuvre(street, slot):
        return
    has_choice = not (orders.has_no_way[slot] or is_exact(street, company, slot))
    is_near = squared_distance(grid, orders.anchor[slot], orders.end[slot]) <= _NEAR_THE_END * grid.size**2
    centre = orders.end[slot] if company.is_down_a_field or orders.has_no_way[slot] else goal_cell(orders, slot)
    head, cell = NONE, NONE
    if has_choice and is_near:
        head, cell, _ = look_for(street, company, slot, A_PLACE, centre, NONE)
    if cell == NONE:
        head, cell, _ = look_for(street, company, slot, A_NEARER_CELL, centre, NONE)
    orders.head[slot] = last = head
    while last != NONE and nodes.next[last] != NONE:
        last = nodes.next[last]
    if last != NONE and arrives_in(street, company, slot, nodes.stance[last]):
        orders.parking[slot], orders.end[slot] = ANOTHER_PLACE, cell_in(grid, nodes.stance[last])
