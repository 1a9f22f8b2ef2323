"""Leaving a path, and joining it again a few hops on."""

from ...compiler.jit import helper, inline
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF
from ...kernels.rules.successors import list_hops
from .looking import A_STANCE, look_for, may_manoeuvre, step_price
from .occupancy import FIXED, VACANT, YIELDING, obstacle_to_rest
from .state import NONE, Company, Street, is_standing

_NEAREST, _FARTHEST = 4, 12  # hops on, where it joins
_MOST_STRAYED = 8.0  # steps; past this, a new route is likely to be better


@inline
def _is_clear(street: Street, company: Company, slot: int, cell: int) -> bool:
    kind, other = obstacle_to_rest(street, company, slot, cell)
    is_held = kind >= FIXED or (kind == YIELDING and is_standing(street.orders, other))
    return not is_held and company.grid.price[cell] < INF


@helper
def has_elbow_room(street: Street, company: Company, slot: int) -> bool:
    """In the thick of a crowd, looking for a way round is time wasted."""
    hops = company.work.hops
    list_hops(company.grid, company.work, company.ask, street.orders.state[slot], False)
    for hop in range(hops.count):
        if obstacle_to_rest(street, company, slot, cell_in(company.grid, hops.state[hop]))[0] == VACANT:
            return True
    return False


@helper
def take_detour(street: Street, company: Company, slot: int, must_differ: bool) -> bool:
    """Mend the start of a path, and return whether that could be done."""
    orders, nodes = street.orders, street.nodes
    if orders.strayed[slot] > _MOST_STRAYED or not may_manoeuvre(street, slot):
        return False
    head = node = orders.head[slot]
    replaced = nodes.weight[node]
    for count in range(1, _FARTHEST):
        if nodes.next[node] == NONE:
            break
        if count >= _NEAREST and _is_clear(street, company, slot, cell_in(company.grid, nodes.stance[node])):
            break
        node = nodes.next[node]
        replaced += nodes.weight[node]
    first, cell, weight = look_for(street, company, slot, A_STANCE, nodes.stance[node], nodes.next[node])
    if cell == NONE or (must_differ and first != NONE and nodes.stance[first] == nodes.stance[head]):
        return False
    orders.head[slot], orders.is_crossing[slot] = first, 0
    if weight > replaced:
        orders.strayed[slot] += min((weight - replaced) / step_price(company, orders.state[slot]), 2 * _MOST_STRAYED)
    return True
