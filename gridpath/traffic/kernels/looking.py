"""Looking a few cells around, among the creatures as they stand at this moment. Routes are left to the finder."""

import math

from ...compiler.jit import helper, inline
from ...kernels.geometry.bodies import body_cell, body_size
from ...kernels.geometry.cells import NO_PARITY, distance_between, squared_distance
from ...kernels.geometry.states import body_of, cell_in
from ...kernels.grid import INF
from ...kernels.rules.breath import is_wet
from ...kernels.rules.crowd import resting_body
from ...kernels.rules.squeezing import is_passing
from ...kernels.rules.successors import has_many_steps, list_hops
from ...kernels.search.best_first import clean
from ...kernels.search.heap import heap_pop, heap_push
from .occupancy import FIXED, VACANT, obstacle, obstacle_to_rest
from .paths import prepend_hop, stance_of
from .state import NONE, Company, Street, is_standing
from .strides import arrives_in, is_barred

# What is looked for: a stance; a free place to arrive in; a free cell nearer to another; a free cell off the lane.
A_STANCE, A_PLACE, A_NEARER_CELL, A_REFUGE = range(4)
_MOST_STATES, _MOST_FOR_A_PLACE = 96, 768
HEAP_SIZE = 8 * _MOST_FOR_A_PLACE
_TO_DISTURB, _TO_FOLLOW = 4.5, 0.75  # in steps: what it is worth to avoid an ally that stands, and one that walks
_WALK_FOR_A_CELL = 4.0  # steps that are worth taking to wait one cell nearer
_FARTHEST_REFUGE = 5.0  # steps
_MOST_MANOEUVRES = 64  # in one tick, however long, so that it ends


@inline
def may_manoeuvre(street: Street, slot: int) -> bool:
    street.turns.manoeuvres[slot] += 1
    return street.turns.manoeuvres[slot] <= _MOST_MANOEUVRES


@helper
def step_price(company: Company, state: int) -> float:
    """Return about what a step costs around a state."""
    price = company.grid.price[cell_in(company.grid, state)]
    return price if price < INF else company.grid.cheapest


@helper
def costs_breath(company: Company, state: int) -> bool:
    """Under water a creature keeps to its route, which is the only way that its breath is known to last."""
    return company.ask.breath.lungs < INF and is_wet(company.grid, body_of(company.grid, state))


@helper
def is_on_lane(street: Street, company: Company, cell: int) -> bool:
    count, width = body_size(company.grid, cell, resting_body(company.grid, cell)[1])
    for number in range(count):
        if street.lane[body_cell(company.grid, cell, width, number)]:
            return True
    return False


@inline
def _toll(street: Street, company: Company, slot: int, purpose: int, state: int) -> float:
    """Return how many steps it is worth to keep out of a state, for who is there."""
    orders = street.orders
    kind, other = obstacle(street, company, slot, body_of(company.grid, state))
    if kind == VACANT:
        return 0.0
    if (
        kind >= FIXED
        or purpose == A_NEARER_CELL
        or (orders.span[other] > 1 and orders.span[other] >= orders.span[slot])
    ):
        return INF
    if purpose == A_REFUGE:
        return _TO_FOLLOW
    return _TO_DISTURB if is_standing(orders, other) else _TO_FOLLOW


@helper
def _merit(street: Street, company: Company, slot: int, purpose: int, target: int, state: int, steps: float) -> float:
    """Return how good it is to end in a state: the lower the better, and inf if it will not do."""
    grid, cell = company.grid, cell_in(company.grid, state)
    if purpose == A_STANCE:
        return 0.0 if stance_of(company, state) == target else INF
    if is_passing(grid, state) or obstacle_to_rest(street, company, slot, cell)[0] != VACANT:
        return INF
    if purpose == A_REFUGE:
        return INF if steps > _FARTHEST_REFUGE or is_on_lane(street, company, cell) else 0.0
    if arrives_in(street, company, slot, state):
        return 0.0
    if purpose == A_PLACE:
        return INF
    return 1.0 + math.sqrt(squared_distance(grid, cell, target)) + steps / _WALK_FOR_A_CELL


@helper
def look_for(
    street: Street, company: Company, slot: int, purpose: int, target: int, then: int
) -> tuple[int, int, float]:
    """Return the first node of a way that goes on to the node `then`, the cell where it ends, and its weight.

    The cell is NONE if there is no way. Nothing is changed but the pool of nodes.
    """
    grid, work, ask, heap = company.grid, company.work, company.ask, street.heap
    states, hops, start = work.states, work.hops, street.orders.state[slot]
    unit, best, least = step_price(company, start), NONE, INF
    goal = cell_in(grid, target)
    # The price hereabouts is no lower bound, but the map's cheapest would have it look all round in mud.
    pull = min(unit, step_price(company, target)) if purpose == A_STANCE else 0.0
    left = _MOST_FOR_A_PLACE if purpose == A_PLACE else _MOST_STATES
    heap.size, states.count, states.touched[0], states.weight[start], states.parent[start] = 0, 1, start, 0.0, ~start
    heap_push(heap, 0.0, start)
    while heap.size and left:
        state = heap_pop(heap)
        if states.parent[state] >= 0:
            continue
        states.parent[state], left = ~states.parent[state], left - 1
        merit = _merit(street, company, slot, purpose, target, state, states.weight[state] / unit)
        if merit < least:
            best, least = state, merit
        if not merit or (purpose == A_NEARER_CELL and states.weight[state] / unit > _WALK_FOR_A_CELL * least):
            break
        list_hops(grid, work, ask, state, False)
        for hop in range(hops.count):
            other, via = hops.state[hop], hops.via[hop]
            weight, before = (
                states.weight[state] + hops.cost[hop] + ask.caution * hops.danger[hop],
                states.weight[other],
            )
            if weight >= before or (before < INF and states.parent[other] >= 0) or heap.size == len(heap.keys):
                continue
            weight += unit * _toll(street, company, slot, purpose, other)
            if weight >= before or costs_breath(company, other):
                continue
            if has_many_steps(via) and is_barred(street, company, slot, state, other, via):
                continue
            states.touched[states.count] = other
            states.count += before == INF
            states.weight[other], states.parent[other] = weight, ~state
            to_go = pull * distance_between(grid, cell_in(grid, other), goal, NO_PARITY)
            heap_push(heap, weight + to_go, other)
    head, total, state = then, 0.0, best
    while best != NONE and state != start:
        parent = states.parent[state]
        head = prepend_hop(street.nodes, company, stance_of(company, parent), stance_of(company, state), head)
        total, state = total + (0.0 if head == NONE else street.nodes.weight[head]), parent
    clean(states)
    return head, NONE if best == NONE else cell_in(grid, best), total
