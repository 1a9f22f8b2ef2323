"""The paths that creatures keep: laying them, finding their hops again, and checking them after edits."""

from ...compiler.bundle import Bundle, Int64s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.geometry.cells import direction_between
from ...kernels.geometry.states import cell_in, danger_of, split, state_of
from ...kernels.grid import INF
from ...kernels.rules.breath import hold_through
from ...kernels.rules.budget import with_tolerance
from ...kernels.rules.hops import step_via, steps_from, take_step
from ...kernels.rules.successors import list_hops
from .state import NEARBY, NONE, NOTHING, SEARCHING, UNPARKED, Company, Nodes, Orders, Street, company_of

_MOST_MOVED = 1 << 15  # nodes in a tick
Hop = tuple[int, int, float, float, float]  # the state that it ends in or NONE, its via, cost, weight and breath held


@bundle
class Ways(Bundle):
    """Paths for some creatures, one after another, each with its start first."""

    slots: Int64s
    lengths: Int64s
    stances: Int64s
    fall_short: bool  # they only get as near as can be


@inline
def stance_of(company: Company, state: int) -> int:
    cell, _, corner = split(company.grid, state)
    return state_of(company.grid, cell, 0, corner)


@helper
def _best_listed_hop(company: Company, state: int, stance: int, held: float) -> Hop:
    grid, work, ask, hops = company.grid, company.work, company.ask, company.work.hops
    best = (NONE, 0, INF, INF, 0.0)
    list_hops(grid, work, ask, state, False)
    for hop in range(hops.count):
        other, via, cost, after = hops.state[hop], hops.via[hop], hops.cost[hop], 0.0
        weight = cost + ask.caution * hops.danger[hop]
        if weight < best[3] and stance_of(company, other) == stance:
            if ask.breath.lungs < INF:
                after = hold_through(grid, work, ask, state, other, via, cost, held)
            if after < INF:
                best = (other, via, cost, weight, after)
    return best


@helper
def hop_to(company: Company, state: int, stance: int, held: float) -> Hop:
    """Return the best hop from a state to a stance that the lungs allow, whoever stands there."""
    grid = company.grid
    if grid.has_special or company.ask.breath.lungs < INF:
        return _best_listed_hop(company, state, stance, held)
    direction = direction_between(grid, cell_in(grid, state), stance)
    if direction < 0 or not (steps_from(grid, state, False) >> direction) & 1:
        return NONE, 0, INF, INF, 0.0
    other, cost = take_step(grid, state, direction, False)
    danger = company.ask.caution * danger_of(grid, other) if company.ask.caution else 0.0
    return other, step_via(direction, 1), cost, cost + danger, 0.0


@helper
def prepend_node(nodes: Nodes, stance: int, weight: float, following: int) -> int:
    """Return a new node. If there is no room, `count` shows it, and the tick has to be made again."""
    node = nodes.count & (len(nodes.stance) - 1)
    nodes.count += 1
    if nodes.count > nodes.limit:
        return following
    nodes.stance[node], nodes.weight[node], nodes.next[node] = stance, weight, following
    return node


@inline
def prepend_hop(nodes: Nodes, company: Company, source: int, target: int, following: int) -> int:
    return prepend_node(nodes, target, hop_to(company, source, target, 0.0)[3], following)


@helper
def survey(street: Street, company: Company, slot: int) -> tuple[bool, int]:
    """Return whether no hop of a path has closed or become dearer, and how many were looked at."""
    nodes, node, count = street.nodes, street.orders.head[slot], 1
    while node != NONE and nodes.next[node] != NONE:
        following = nodes.next[node]
        weight = hop_to(company, nodes.stance[node], nodes.stance[following], 0.0)[3]
        if weight > with_tolerance(nodes.weight[following]):
            return False, count
        node, count = following, count + 1
    return True, count


@kernel
def lay_ways(street: Street, ways: Ways) -> None:
    """Give their new paths to those that still wait for one. There is room for the nodes."""
    orders, first = street.orders, 0
    for number in range(len(ways.slots)):
        slot, last = ways.slots[number], first + ways.lengths[number] - 1
        if last >= first and orders.need[slot] == SEARCHING:
            company = company_of(street, slot)
            grid, start, head = company.grid, ways.stances[first], NONE
            end = cell_in(grid, ways.stances[last])
            stays_parked = ways.fall_short and orders.parking[slot] == NEARBY and orders.end[slot] == end
            if not stays_parked:
                orders.born[slot], orders.is_crossing[slot] = street.nodes.count, 0
                for place in range(last, first, -1):
                    head = prepend_hop(street.nodes, company, ways.stances[place - 1], ways.stances[place], head)
                cell, odd, _ = split(grid, orders.state[slot])
                if cell == cell_in(grid, start):  # a squeezed creature may set out from any corner
                    orders.state[slot] = state_of(grid, cell, odd, split(grid, start)[2])
                else:  # it has made room while the search went on
                    head = prepend_node(street.nodes, start, INF, head)
                orders.head[slot], orders.end[slot], orders.parking[slot] = head, end, UNPARKED
            orders.need[slot], orders.has_no_way[slot], orders.has_no_way_round[slot] = NOTHING, ways.fall_short, 0
            orders.strayed[slot], orders.gives_way_to[slot], orders.surveyed[slot] = 0.0, NONE, street.edition
        first = last + 1


@helper
def _copy_path(orders: Orders, slot: int, old: Nodes, new: Nodes) -> None:
    """If there is no room for all of it, it stays where it is."""
    node, born, mask = orders.head[slot], new.count, len(new.stance) - 1
    while node != NONE:
        following = old.next[node]
        prepend_node(new, old.stance[node], old.weight[node], NONE if following == NONE else (new.count + 1) & mask)
        node = following
    if new.count > new.limit:
        new.count = born
    else:
        orders.head[slot], orders.born[slot] = NONE if new.count == born else born & mask, born


@kernel
def copy_paths(orders: Orders, old: Nodes, new: Nodes) -> None:
    """Move every path to a ring that has room for them."""
    for slot in range(len(orders.head)):
        _copy_path(orders, slot, old, new)


@kernel
def recycle_nodes(orders: Orders, nodes: Nodes) -> None:
    """Free the nodes older than any path, and move a few old paths, so that no one tick has to move them all."""
    oldest, ring = nodes.count, len(nodes.stance)
    for slot in range(len(orders.head)):
        if orders.head[slot] == NONE:
            orders.born[slot] = nodes.count
        oldest = min(oldest, orders.born[slot])
    nodes.limit, too_old, enough = oldest + ring, nodes.count - ring // 2, nodes.count + min(ring // 16, _MOST_MOVED)
    for slot in range(len(orders.head) if oldest < too_old else 0):
        if orders.born[slot] < too_old and nodes.count < enough:
            _copy_path(orders, slot, nodes, nodes)
