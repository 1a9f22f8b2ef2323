"""A simpler model of the rules: the things that a hop of the mover's smallest body needs removed.

Each function adds to the bill of the hop in hand. The grid is that of a mover of size 1, with nothing removed.
"""

from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, bundle
from ...compiler.jit import helper, inline
from ...kernels.geometry.bodies import body_cell, has_corner
from ...kernels.geometry.cells import gaps, neighbour
from ...kernels.geometry.directions import DOWN, LEVEL_DIRECTIONS, MOST_ORDERS, UP
from ...kernels.grid import FLOORED, INF, SOLID, Grid, flags_at
from .things import CELL_THINGS, UNBARRING, WAIVING

# What a cell may be needed for. The first three are the kinds of step.
LEVEL, UPWARD, DOWNWARD, AIR, CORNER, LIGHT = range(6)
# The ways to make it serve: as it is, with no door, with no check, with neither, or opened.
WAYS, NO_DOOR, NO_CHECK, OPENED = 5, 1, 2, 4
NOWHERE = -1


@bundle
class Tolls(Bundle):
    toll: Float64s  # by thing: 0 if it is gone already, inf if it has to stay
    serves: Int32s  # by cell: the bit WAYS × purpose + way
    barriers: Int64s  # low cell × cells + high cell, in order
    stops_feet: Bytes  # by barrier
    has_barrier: Bytes  # by cell
    foe: Int32s  # by cell: a creature that cannot be passed, as a thing, or 0
    bystander: Int32s  # one that can, but not stood on
    side: int
    needs_every_order: bool
    bill: Int32s
    count: int


@helper
def is_billed(tolls: Tolls, thing: int) -> bool:
    for number in range(tolls.count):
        if tolls.bill[number] == thing:
            return True
    return False


@helper
def owed(tolls: Tolls, thing: int) -> float:
    return 0.0 if is_billed(tolls, thing) else tolls.toll[thing]


@helper
def charge(tolls: Tolls, thing: int) -> None:
    if owed(tolls, thing):
        tolls.bill[tolls.count] = thing
        tolls.count += 1


@inline
def total(tolls: Tolls) -> float:
    toll = 0.0
    for number in range(tolls.count):
        toll += tolls.toll[tolls.bill[number]]
    return toll


@inline
def refuse(tolls: Tolls) -> None:
    """The last toll is always inf."""
    charge(tolls, len(tolls.toll) - 1)


@inline
def covers(grid: Grid, tolls: Tolls, position: int, cell: int) -> bool:
    if position == NOWHERE or tolls.side == 1:
        return position == cell
    levels, rows, cols = gaps(grid, position, cell)
    return levels == 0 and 0 <= rows < tolls.side and 0 <= cols < tolls.side


@helper
def charge_cell(grid: Grid, tolls: Tolls, cell: int, purpose: int) -> None:
    ways, door, check = tolls.serves[cell] >> WAYS * purpose, UNBARRING * grid.cells + cell, WAIVING * grid.cells + cell
    if ways & 1:
        return
    best, least = OPENED, owed(tolls, cell) if (ways >> OPENED) & 1 else INF
    for way in range(1, OPENED):
        if (ways >> way) & 1:
            toll = (owed(tolls, door) if way & NO_DOOR else 0.0) + (owed(tolls, check) if way & NO_CHECK else 0.0)
            if toll < least:
                best, least = way, toll
    if least == INF:
        refuse(tolls)
    elif best == OPENED:
        charge(tolls, cell)
    else:
        if best & NO_DOOR:
            charge(tolls, door)
        if best & NO_CHECK:
            charge(tolls, check)


@helper
def charge_barriers(grid: Grid, tolls: Tolls, a: int, b: int, is_on_foot: bool) -> None:
    if tolls.has_barrier[a] and tolls.has_barrier[b]:
        key, low, high = min(a, b) * grid.cells + max(a, b), 0, len(tolls.barriers)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if tolls.barriers[middle] < key else (low, middle)
        while low < len(tolls.barriers) and tolls.barriers[low] == key:
            if tolls.stops_feet[low] or not is_on_foot:
                charge(tolls, CELL_THINGS * grid.cells + low)
            low += 1


@helper
def charge_crossing(grid: Grid, tolls: Tolls, position: int, direction: int, hatch: int, is_on_foot: bool) -> None:
    """Charge for thin walls, doors and floors. The cell `hatch` is open already.

    Those that a wider body crosses on the level come to lie within it, and are left to `charge_body`.
    """
    if tolls.side == 1 or direction >= LEVEL_DIRECTIONS:
        for number in range(tolls.side * tolls.side):
            cell = body_cell(grid, position, tolls.side, number)
            other = cell + grid.offset[direction]
            charge_barriers(grid, tolls, cell, other, is_on_foot)
            upper, lower = max(cell, other), min(cell, other)
            if grid.has_floors and (direction == UP or direction == DOWN) and upper != hatch:
                is_hollow = not flags_at(grid, lower) & SOLID or is_billed(tolls, lower) or lower == hatch
                if flags_at(grid, upper) & FLOORED and is_hollow:
                    charge(tolls, upper)


@helper
def charge_body(grid: Grid, tolls: Tolls, position: int, before: int, purpose: int) -> None:
    """Charge for the cells, and the barriers among them, that a body covers and did not `before`."""
    for number in range(tolls.side * tolls.side):
        cell = body_cell(grid, position, tolls.side, number)
        if not covers(grid, tolls, before, cell):
            charge_cell(grid, tolls, cell, purpose)
            for direction in range(LEVEL_DIRECTIONS if tolls.side > 1 and tolls.has_barrier[cell] else 0):
                other = neighbour(grid, cell, direction)
                if other >= 0 and covers(grid, tolls, position, other):
                    charge_barriers(grid, tolls, cell, other, True)


@helper
def meets(grid: Grid, tolls: Tolls, position: int, foe: int) -> bool:
    """Return whether a body overlaps a certain foe or, for 0, any."""
    for number in range(0 if position == NOWHERE else tolls.side * tolls.side):
        there = tolls.foe[body_cell(grid, position, tolls.side, number)]
        if there and (there == foe or not foe):
            return True
    return False


@helper
def charge_foes(grid: Grid, tolls: Tolls, position: int, before: int) -> None:
    for number in range(tolls.side * tolls.side):
        foe = tolls.foe[body_cell(grid, position, tolls.side, number)]
        if foe and not meets(grid, tolls, before, foe):
            charge(tolls, foe)


@helper
def _charge_order(grid: Grid, tolls: Tolls, source: int, first: int, hatch: int, purpose: int) -> None:
    """A way round that a foe stands on is free: the mover might pass there twice, and never be able to enter."""
    here, billed = source, tolls.count
    for leg in range(3):
        axis = grid.orders[first + leg]
        if axis < 0:
            return
        if leg and purpose == CORNER and meets(grid, tolls, here, 0):
            tolls.count = billed
            return
        if leg:
            charge_body(grid, tolls, here, source, purpose)
        charge_crossing(grid, tolls, here, axis, hatch, purpose == CORNER)
        here += grid.offset[axis]


@helper
def charge_corner(grid: Grid, tolls: Tolls, source: int, direction: int, hatch: int, purpose: int) -> None:
    """Charge for every way round the corner of a diagonal step, or for the cheapest."""
    is_any_enough = purpose == LIGHT or not tolls.needs_every_order
    billed, best, least = tolls.count, NOWHERE, INF
    for order in range(MOST_ORDERS if has_corner(grid, direction) else 0):
        first = (direction * MOST_ORDERS + order) * 3
        if grid.orders[first] >= 0:
            _charge_order(grid, tolls, source, first, hatch, purpose)
            if is_any_enough:
                if best == NOWHERE or total(tolls) < least:
                    best, least = first, total(tolls)
                tolls.count = billed
    if best != NOWHERE:
        _charge_order(grid, tolls, source, best, hatch, purpose)
