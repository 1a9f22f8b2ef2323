"""Who stands where in the course of a tick, and what they are to each other."""

from ...compiler.jit import helper, inline, kernel
from ...compiler.lanes import prefetch
from ...kernels.geometry.bodies import body_cell, body_size
from ...kernels.grid import Grid
from ...kernels.rules.crowd import ALLY, FOE, FOES, resting_body, stamp
from .state import NONE, Company, Street

_AHEAD = 16  # creatures
_ONE = 1 << 40  # a cell's cover is this for each creature on it, plus their slots
VACANT, YIELDING, FIXED, BARRING = range(4)  # from the least to the most in the way. One that is FIXED can be passed


@inline
def _cover(grid: Grid, street: Street, slot: int, sign: int) -> None:
    orders = street.orders
    if orders.span[slot] == 1:
        street.cover[orders.anchor[slot]] += sign * (_ONE + slot)
    elif orders.span[slot]:
        stamp(grid, street.cover, orders.anchor[slot], orders.span[slot], sign * (_ONE + slot))


@kernel
def cover_all(street: Street, sign: int) -> None:
    """Put every creature on the street (sign 1), or take them all off (sign -1)."""
    for slot in range(len(street.orders.span)):
        prefetch(street.cover, street.orders.anchor[min(slot + _AHEAD, len(street.orders.span) - 1)])
        _cover(street.companies.grid, street, slot, sign)


@helper
def relocate(grid: Grid, street: Street, slot: int, cell: int) -> None:
    _cover(grid, street, slot, -1)
    street.orders.anchor[slot], street.orders.span[slot] = resting_body(grid, cell)
    _cover(grid, street, slot, 1)


@helper
def _covers(grid: Grid, street: Street, slot: int, cell: int) -> bool:
    anchor = street.orders.anchor[slot]
    count, width = body_size(grid, anchor, street.orders.span[slot])
    for number in range(count):
        if body_cell(grid, anchor, width, number) == cell:
            return True
    return False


@helper
def occupant(street: Street, company: Company, slot: int, cell: int) -> tuple[int, int]:
    """Return how much a cell is in a creature's way, and who is on it: NONE, if nobody or several."""
    cover, crowd = street.cover[cell], company.ask.crowd
    if cover >= 2 * _ONE and _covers(company.grid, street, slot, cell):
        cover -= _ONE + slot
    if not cover or cover == _ONE + slot:
        return VACANT, NONE
    if cover >= 2 * _ONE:
        return BARRING if crowd.counts[cell] & FOES and not company.tumbles else FIXED, NONE
    other = cover - _ONE
    if crowd.stake[other] == FOE and not company.tumbles:
        return BARRING, other
    return YIELDING if crowd.stake[other] == ALLY and street.orders.company[other] != NONE else FIXED, other


@helper
def _worst_occupant(street: Street, company: Company, slot: int, position: int, side: int) -> tuple[int, int]:
    worst, who = VACANT, NONE
    count, width = body_size(company.grid, position, side)
    for number in range(count):
        kind, other = occupant(street, company, slot, body_cell(company.grid, position, width, number))
        if kind > worst or (kind == worst == YIELDING and street.orders.head[other] == NONE):
            worst, who = kind, other
    return worst, who


@inline
def obstacle(street: Street, company: Company, slot: int, body: tuple[int, int]) -> tuple[int, int]:
    """Like `occupant`, for whoever is most in the way of a body."""
    if body[1] == 1 and not street.cover[body[0]]:
        return VACANT, NONE
    return _worst_occupant(street, company, slot, body[0], body[1])


@helper
def obstacle_to_rest(street: Street, company: Company, slot: int, cell: int) -> tuple[int, int]:
    return obstacle(street, company, slot, resting_body(company.grid, cell))
