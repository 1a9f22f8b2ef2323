"""Dijkstra's search for the way of least toll, and of those the shortest.

A *hopeful* one never charges more than the rules would, so its answer is a lower bound. The other kind takes only hops
that are likely to be legal. A state is a position, plus `grid.cells` if its cell has been opened, which on a map with
floors makes it a hatch. One more state is the end.
"""

from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline, kernel
from ...kernels.geometry.bodies import body_cell, has_room
from ...kernels.geometry.cells import line_count, line_of, neighbour, squared_distance, straight_on, window
from ...kernels.geometry.directions import LEVEL_DIRECTIONS
from ...kernels.geometry.sight import sees
from ...kernels.grid import INF, LINK, Grid
from ...kernels.rules.hops import steps_from
from ...kernels.search.heap import heap_pop, heap_push
from ...kernels.status import FULL_QUEUE, PAUSED
from ...kernels.work import Heap, Meter
from .tolls import (
    AIR,
    CORNER,
    DOWNWARD,
    LEVEL,
    LIGHT,
    NOWHERE,
    UPWARD,
    Tolls,
    charge,
    charge_body,
    charge_cell,
    charge_corner,
    charge_crossing,
    charge_foes,
    covers,
    meets,
    owed,
    total,
)

_SLICE = 1 << 18  # cells of bodies, after which it returns so that Ctrl-C is heard


@bundle
class Breach(Bundle):
    tolls: Tolls
    is_hopeful: bool
    price: Float64s  # by cell: no step into it costs less, unless it is opened
    open_price: float
    longest_leap: int
    near_air: Bytes  # by cell
    widest_foe: int
    start: int  # the one position where the mover may stay, whoever else is there
    is_end: Bytes  # by position
    must_stop: bool  # at the end, and not just pass
    watched: int  # a cell to see from the end, or NOWHERE
    meter: Meter

    toll: Float64s  # by state, as are the next three
    length: Float64s
    parent: Int32s
    is_settled: Bytes
    level: float  # the toll of the states in `near`
    near: Heap  # by length
    far: Heap  # by toll
    is_full: bool
    traced: int  # if it is a state, `_offer` keeps the bill of the hop to it, and queues nothing
    found: Int32s
    count: int
    effort: int


@helper
def _offer(breach: Breach, source: int, state: int, price: float) -> None:
    """Take the hop whose bill is in hand."""
    tolls = breach.tolls
    toll, length = breach.toll[source] + total(tolls), breach.length[source] + price
    if breach.traced != NOWHERE:
        if state == breach.traced and toll == breach.toll[state] and length == breach.length[state]:
            for number in range(min(tolls.count, len(breach.found) - breach.count)):
                breach.found[breach.count] = tolls.bill[number]
                breach.count += 1
            breach.traced = len(breach.toll)
    elif toll < breach.toll[state] or (toll == breach.toll[state] < INF and length < breach.length[state]):
        heap = breach.near if toll == breach.level else breach.far
        if heap.size == len(heap.items):
            breach.is_full = True
        else:
            heap_push(heap, length if toll == breach.level else toll, state)
        breach.toll[state], breach.length[state], breach.parent[state] = toll, length, source


@inline
def _is_wanted(breach: Breach, state: int) -> bool:
    return not breach.is_settled[state] or state == breach.traced


@helper
def _enter(grid: Grid, breach: Breach, state: int, target: int, direction: int, before: int, price: float) -> None:
    """Offer a body's entry into a position, on top of the bill so far. `direction` is LINK unless it is a step."""
    tolls, billed, source = breach.tolls, breach.tolls.count, state - grid.cells * (state >= grid.cells)
    rise, hatch = 0 if direction == LINK else grid.d_level[direction], source if state >= grid.cells else NOWHERE
    for is_opened in range(1 + grid.has_floors):
        if not _is_wanted(breach, target + is_opened * grid.cells):
            continue
        tolls.count = billed
        if is_opened:
            charge(tolls, target)
        charge_body(grid, tolls, target, before, LEVEL if not rise else UPWARD if rise > 0 else DOWNWARD)
        charge_foes(grid, tolls, target, before)
        step = 0.0
        if direction != LINK:
            charge_crossing(grid, tolls, source, direction, hatch, True)
            charge_corner(grid, tolls, source, direction, hatch, CORNER)
            step = breach.price[target] if owed(tolls, target) else min(breach.price[target], breach.open_price)
            step *= 0.0 if rise < 0 and grid.descend_cost < INF else grid.length[direction]
        # An opened cell has to be known as one, since the floor above it is then in the way.
        if is_opened or not grid.has_floors or owed(tolls, target):
            _offer(breach, state, target + is_opened * grid.cells, price + step)
    tolls.count = billed


@inline
def _take_steps(grid: Grid, breach: Breach, state: int, source: int) -> None:
    tolls = breach.tolls
    legal = steps_from(grid, source, False) if tolls.side == 1 and not grid.has_floors else 0
    for direction in range(grid.directions):
        target = source + grid.offset[direction]
        if (legal >> direction) & 1 and not tolls.foe[target] and grid.descend_cost == INF:
            if _is_wanted(breach, target):
                _offer(breach, state, target, grid.length[direction] * breach.price[target])
        elif grid.length[direction] and neighbour(grid, source, direction) >= 0 and has_room(grid, target, tolls.side):
            _enter(grid, breach, state, target, direction, source, 0.0)


@helper
def _take_leaps(grid: Grid, breach: Breach, state: int, source: int) -> None:
    tolls = breach.tolls
    for take_off in range(LEVEL_DIRECTIONS):
        here, direction, tolls.count, length = source, take_off, 0, 0.0
        for flown in range(breach.longest_leap + 1 if grid.length[take_off] else 0):
            target = neighbour(grid, here, direction)
            if target < 0:
                break
            charge_crossing(grid, tolls, here, direction, NOWHERE, False)
            length += grid.length[direction] * min(grid.cheapest, breach.open_price)
            if flown:
                _enter(grid, breach, state, target, LINK, here, length)
            charge_cell(grid, tolls, target, AIR)
            charge_foes(grid, tolls, target, here)
            here, direction = target, straight_on(grid, target, direction)
    tolls.count = 0


@inline
def _shares_a_thing(grid: Grid, tolls: Tolls, source: int, target: int) -> bool:
    for number in range(tolls.side * tolls.side):
        cell = body_cell(grid, source, tolls.side, number)
        if (tolls.has_barrier[cell] or not tolls.serves[cell] & 1) and covers(grid, tolls, target, cell):
            return True
        if tolls.foe[cell] and meets(grid, tolls, target, tolls.foe[cell]):
            return True
    return False


@helper
def _take_shortcuts(grid: Grid, breach: Breach, state: int, source: int) -> None:
    """A way that left a thing and came back to it would be charged twice, so let it go straight there."""
    tolls = breach.tolls
    reach = tolls.side - 1 + (breach.widest_foe - 1 if meets(grid, tolls, source, 0) else 0)
    if reach and _shares_a_thing(grid, tolls, source, source):
        box = window(grid, source, reach, reach, 0)
        for line in range(line_count(box)):
            for target in line_of(grid, box, line):
                breach.effort += tolls.side * tolls.side
                if has_room(grid, target, tolls.side) and _shares_a_thing(grid, tolls, source, target):
                    _enter(grid, breach, state, target, LINK, source, 0.0)


@helper
def _charge_sight(grid: Grid, breach: Breach, state: int, source: int) -> bool:
    """Return False unless the watched cell is in sight, or straight ahead in some direction."""
    tolls, watched, side = breach.tolls, breach.watched, breach.tolls.side
    if sees(grid, breach.meter, source, watched):
        return True
    direction, nearest = NOWHERE, squared_distance(grid, source, watched)
    for other in range(grid.directions):
        beside = neighbour(grid, source, other)
        if beside >= 0 and squared_distance(grid, beside, watched) < nearest:
            direction, nearest = other, squared_distance(grid, beside, watched)
    here, hatch, tolls.side = source, source if state >= grid.cells else NOWHERE, 1
    while here != watched and neighbour(grid, here, direction) >= 0 and tolls.count < len(tolls.bill) // 2:
        if here != source:
            charge_cell(grid, tolls, here, LIGHT)
        charge_crossing(grid, tolls, here, direction, hatch, False)
        charge_corner(grid, tolls, here, direction, hatch, LIGHT)
        here += grid.offset[direction]
        direction = straight_on(grid, here, direction)
    tolls.side = side
    return here == watched


@helper
def _expand(grid: Grid, breach: Breach, state: int) -> None:
    tolls, source = breach.tolls, state - grid.cells * (state >= grid.cells)
    tolls.count = 0
    if grid.has_floors and state == source and breach.parent[state] == state:
        charge(tolls, source)
        _offer(breach, state, source + grid.cells, 0.0)
        tolls.count = 0
    _take_steps(grid, breach, state, source)
    edge = grid.edges.first_out[source] if grid.has_edges else 0
    while edge:
        if grid.edges.direction[edge] == LINK and has_room(grid, grid.edges.target[edge], tolls.side):
            _enter(grid, breach, state, grid.edges.target[edge], LINK, source, grid.edges.price[edge])
        edge = grid.edges.next_out[edge]
    if breach.longest_leap and breach.near_air[source]:
        _take_leaps(grid, breach, state, source)
    if breach.is_hopeful and (tolls.side > 1 or tolls.foe[source]):
        _take_shortcuts(grid, breach, state, source)
    if breach.is_end[source]:
        for number in range(tolls.side * tolls.side if breach.must_stop and source != breach.start else 0):
            bystander = tolls.bystander[body_cell(grid, source, tolls.side, number)]
            if bystander:
                charge(tolls, bystander)
        if breach.watched == NOWHERE or _charge_sight(grid, breach, state, source):
            _offer(breach, state, len(breach.toll) - 1, 0.0)


@kernel
def find_breach(grid: Grid, breach: Breach) -> int:
    """Go on from the states in `near`. Return 1 with the best way's things in `found`, 0 for none, or a failure."""
    near, far, end, pause_at = breach.near, breach.far, len(breach.toll) - 1, breach.effort + _SLICE
    while (near.size or far.size) and not breach.is_settled[end]:
        if breach.is_full or breach.effort > pause_at:
            return FULL_QUEUE if breach.is_full else PAUSED
        if not near.size:
            breach.level = far.keys[0]
            while far.size and far.keys[0] == breach.level:
                state = heap_pop(far)
                heap_push(near, breach.length[state], state)
        state = heap_pop(near)
        if not breach.is_settled[state]:
            breach.is_settled[state] = 1
            breach.effort += breach.tolls.side * breach.tolls.side
            if state != end:
                _expand(grid, breach, state)
    state = end
    while breach.is_settled[end] and breach.parent[state] != state:
        breach.traced, state = state, breach.parent[state]
        _expand(grid, breach, state)
    return FULL_QUEUE if breach.is_full else breach.is_settled[end]
