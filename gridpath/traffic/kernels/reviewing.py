"""The start of a tick: seeing what has changed, and who needs a route."""

from ...compiler.bundle import Bundle, Int64s, bundle
from ...compiler.jit import inline, kernel
from ...kernels.ask import Ask
from ...kernels.geometry.cells import squared_distance
from ...kernels.geometry.states import cell_in, split, state_of
from ...kernels.grid import Grid
from ...kernels.rules.crowd import FOE, stamp
from ...kernels.rules.squeezing import is_passing, is_stance
from ...kernels.work import Work
from .looking import costs_breath
from .parking import is_end_taken, is_settled
from .paths import survey
from .state import LOST, NEARBY, NONE, NOTHING, ROUTE, UNPARKED, Company, Street, ask_for, company_of
from .strides import goal_cell, note_arrival

_DRIFT = 8**2  # a route serves until its goal has moved by an eighth of the distance
_SURVEYED_A_TICK, _SURVEYED_FOR_EACH = 2048, 4  # hops. A path that has to wait is mended when it is found to be shut


@bundle
class Bystanders(Bundle):
    company: Int64s  # by slot
    are_avoided: bool  # those with no order count as foes


@kernel
def stake_bystanders(grid: Grid, work: Work, ask: Ask, bystanders: Bystanders, sign: int) -> None:
    """Take all but foes out of a search, since they may have moved on by the time that they matter."""
    crowd = ask.crowd
    for slot in range(len(bystanders.company)):
        if crowd.span[slot] and crowd.stake[slot] != FOE:
            is_avoided = bystanders.are_avoided and bystanders.company[slot] == NONE
            stamp(
                grid, work.stakes, crowd.anchor[slot], crowd.span[slot], sign * (FOE * is_avoided - crowd.stake[slot])
            )


@inline
def _follow_the_world(street: Street, company: Company, slot: int) -> None:
    """The game may have moved the creature, or changed the ground under it."""
    orders, grid, state = street.orders, company.grid, street.orders.state[slot]
    is_elsewhere = cell_in(grid, state) != orders.anchor[slot]
    if is_elsewhere or not is_stance(grid, state) or is_passing(grid, state):
        orders.state[slot] = state_of(grid, orders.anchor[slot], split(grid, state)[1], 0)
        orders.head[slot], orders.parking[slot], orders.has_no_way[slot], orders.need[slot] = NONE, UNPARKED, 0, NOTHING
    if orders.held[slot] and not costs_breath(company, orders.state[slot]):
        orders.held[slot] = 0.0


@inline
def _has_goal_drifted(street: Street, company: Company, slot: int) -> bool:
    orders, grid = street.orders, company.grid
    if orders.goal[slot] >= 0 or orders.has_no_way[slot]:
        return False
    cell = goal_cell(orders, slot)
    drift = squared_distance(grid, cell, orders.aimed_at[slot])
    return drift > 0 and _DRIFT * drift >= squared_distance(grid, cell, orders.anchor[slot])


@inline
def _needs_route(street: Street, company: Company, slot: int) -> bool:
    orders = street.orders
    if orders.head[slot] == NONE and not is_settled(orders, slot):
        return True
    if orders.parking[slot] == NEARBY and not is_end_taken(street, company, slot):
        return True
    return _has_goal_drifted(street, company, slot)


@kernel
def review(street: Street) -> None:
    orders, count = street.orders, len(street.queue)
    for number in range(count):
        slot = street.queue[number]
        company = company_of(street, slot)
        _follow_the_world(street, company, slot)
        note_arrival(street, company, slot)
        if orders.goal[slot] == LOST:
            orders.has_no_way[slot], orders.routed[slot] = 1, street.edition
        if orders.has_arrived[slot]:
            orders.need[slot] = NOTHING
    left = _SURVEYED_A_TICK + _SURVEYED_FOR_EACH * count
    first = street.clock * 40503 % max(count, 1)  # so that all get their turn to be surveyed
    for number in range(count):
        slot = street.queue[first + number if first + number < count else first + number - count]
        if orders.has_arrived[slot] or orders.goal[slot] == LOST or orders.need[slot] != NOTHING:
            continue
        company, head = company_of(street, slot), orders.head[slot]
        if _needs_route(street, company, slot):
            ask_for(street, slot, ROUTE)
        elif left > 0 and head != NONE and orders.surveyed[slot] != street.edition:
            is_sound, looks = survey(street, company, slot)
            orders.surveyed[slot], left = street.edition, left - looks
            if not is_sound:
                ask_for(street, slot, ROUTE)
