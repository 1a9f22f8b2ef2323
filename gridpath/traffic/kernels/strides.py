"""A *stride* is all the hops before the next state where a creature may stop. It is paid for and taken whole."""

from ...compiler.jit import helper, inline
from ...kernels.ask import AT_CELL
from ...kernels.entry.downhill import is_at_a_seed
from ...kernels.geometry.states import body_of, cell_in
from ...kernels.rules.budget import with_tolerance
from ...kernels.rules.hops import BY_STEP
from ...kernels.rules.ranges import has_block_in_range
from ...kernels.rules.squeezing import is_passing
from ...kernels.rules.successors import body_in_step, has_many_steps, unfold
from .occupancy import BARRING, VACANT, YIELDING, obstacle, obstacle_to_rest, relocate
from .paths import hop_to, prepend_node, stance_of
from .state import LOST, NEARBY, NONE, UNPARKED, Company, Orders, Street, is_standing

READY, BROKEN, BARRED, ENDLESS = range(4)  # BARRED: by a foe on the way. ENDLESS: there is nowhere to stop
_FORGIVEN = 0.25  # of a step's straying, for each stride. It is below 1, so that detours cannot go on for ever


@inline
def is_exact(street: Street, company: Company, slot: int) -> bool:
    """Return whether just one cell counts as arriving."""
    return company.ask.goal.kind == AT_CELL and street.orders.goal[slot] >= 0


@inline
def goal_cell(orders: Orders, slot: int) -> int:
    goal = orders.goal[slot]
    return goal if goal >= 0 else orders.anchor[~goal]


@helper
def arrives_in(street: Street, company: Company, slot: int, state: int) -> bool:
    orders, grid, goal = street.orders, company.grid, street.orders.goal[slot]
    if company.is_down_a_field:
        return is_at_a_seed(grid, company.ask, state)
    if goal == LOST or is_exact(street, company, slot):
        return cell_in(grid, state) == goal
    span = 1 if goal >= 0 else orders.span[~goal]
    return has_block_in_range(grid, company.work, company.ask, body_of(grid, state), goal_cell(orders, slot), span)


@helper
def note_arrival(street: Street, company: Company, slot: int) -> None:
    """One that is making for a free place, or out of another's way, does not stop short of it."""
    orders = street.orders
    may_stop = orders.head[slot] == NONE or (orders.parking[slot] == UNPARKED and orders.gives_way_to[slot] == NONE)
    orders.has_arrived[slot] = may_stop and arrives_in(street, company, slot, orders.state[slot])
    if orders.has_arrived[slot]:
        orders.head[slot], orders.end[slot], orders.parking[slot] = NONE, orders.anchor[slot], UNPARKED
        orders.has_no_way[slot], orders.gives_way_to[slot] = 0, NONE


@helper
def is_barred(street: Street, company: Company, slot: int, source: int, target: int, via: int) -> bool:
    """Return whether a foe is in the way of a hop, in mid-air or at its end."""
    grid, steps = company.grid, company.work.steps
    if not has_many_steps(via):
        return obstacle(street, company, slot, body_of(grid, target))[0] == BARRING
    for step in range(unfold(grid, company.work, company.ask, source, target, via)):
        if obstacle(street, company, slot, body_in_step(grid, steps.state[step], steps.note[step]))[0] == BARRING:
            return True
    return False


@helper
def _breath_lasts(street: Street, company: Company, node: int, state: int, held: float) -> bool:
    """Return whether a dive gets to its end. A detour may have changed which of its diagonals are the dear ones."""
    while held and state != NONE and street.nodes.next[node] != NONE:
        node = street.nodes.next[node]
        state, _, _, _, held = hop_to(company, state, street.nodes.stance[node], held)
    return state != NONE


@helper
def plan_stride(street: Street, company: Company, slot: int, passes_through: bool) -> int:
    """Put the next stride of a path in `street.turns`. With `passes_through`, it goes on to where nobody stands."""
    orders, nodes, turns, grid = street.orders, street.nodes, street.turns, company.grid
    node, state, held, total = orders.head[slot], orders.state[slot], orders.held[slot], 0.0
    is_long = passes_through or orders.is_crossing[slot] != 0
    while node != NONE:
        other, via, cost, _, held = hop_to(company, state, nodes.stance[node], held)
        if other == NONE:
            return BROKEN
        total, goes_on = total + cost, is_passing(grid, other)
        turns.last_node[slot], turns.landing[slot], turns.cost[slot], turns.held[slot] = node, other, total, held
        if (is_long or goes_on or has_many_steps(via)) and is_barred(street, company, slot, state, other, via):
            return BARRED
        if is_long and not goes_on:
            kind, who = obstacle_to_rest(street, company, slot, cell_in(grid, other))
            goes_on = kind != VACANT and (passes_through or kind != YIELDING or is_standing(orders, who))
        if not goes_on:
            is_diving = grid.alternating and held > 0 and not orders.held[slot]
            return BROKEN if is_diving and not _breath_lasts(street, company, node, other, held) else READY
        node, state = nodes.next[node], other
    return ENDLESS


@inline
def _movement_for(orders: Orders, slot: int, cost: float) -> float:
    return min(orders.saved[slot], cost) + orders.fresh[slot]


@inline
def can_pay(orders: Orders, slot: int, cost: float) -> bool:
    return cost <= with_tolerance(max(_movement_for(orders, slot, cost), 0.0))


@helper
def _leave_footprints(street: Street, company: Company, slot: int, source: int, target: int, via: int) -> None:
    footprints, is_long = street.footprints, has_many_steps(via)
    for step in range(unfold(company.grid, company.work, company.ask, source, target, via) if is_long else 1):
        if footprints.count < len(footprints.cell):
            footprints.slot[footprints.count] = slot
            footprints.cell[footprints.count] = cell_in(
                company.grid, company.work.steps.state[step] if is_long else target
            )
        footprints.count += 1


@helper
def take_stride(street: Street, company: Company, slot: int) -> None:
    """Take the stride that was planned."""
    orders, nodes, turns = street.orders, street.nodes, street.turns
    node, state, held, cost = NONE, orders.state[slot], orders.held[slot], turns.cost[slot]
    while node != turns.last_node[slot]:
        node = orders.head[slot] if node == NONE else nodes.next[node]
        other, via, held_after = turns.landing[slot], BY_STEP, turns.held[slot]
        if company.grid.has_special:  # or else each hop is one step, and needs no second look
            other, via, _, _, held_after = hop_to(company, state, nodes.stance[node], held)
        elif node != turns.last_node[slot]:
            other = nodes.stance[node]
        _leave_footprints(street, company, slot, state, other, via)
        state, held = other, held_after
    orders.fresh[slot], orders.saved[slot] = _movement_for(orders, slot, cost) - cost, 0.0
    orders.head[slot], orders.state[slot], orders.held[slot] = nodes.next[node], state, held
    orders.held_up[slot], orders.strayed[slot] = 0.0, max(orders.strayed[slot] - _FORGIVEN, 0.0)
    turns.has_moved[slot], orders.is_crossing[slot] = 1, 0
    relocate(company.grid, street, slot, cell_in(company.grid, state))
    note_arrival(street, company, slot)


@helper
def way_back(street: Street, company: Company, slot: int) -> int:
    """Return the path for a creature to go on with after it has made room. One that only waits has none."""
    orders = street.orders
    if orders.parking[slot] == NEARBY:
        return NONE
    if orders.head[slot] != NONE or not (orders.has_arrived[slot] or orders.has_no_way[slot]):
        return orders.head[slot]
    orders.rank[slot], orders.has_arrived[slot] = street.next_rank, 0
    street.next_rank += 1
    return prepend_node(street.nodes, stance_of(company, orders.state[slot]), company.grid.cheapest, NONE)
