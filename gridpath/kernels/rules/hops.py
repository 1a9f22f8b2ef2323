"""A *hop* is all that is taken at once: a step, an edge, a leap, a descent, a drop, a squeeze, a teleport or a rest.

Its *via* says how it is made: the kind in the low three bits, and above them whatever that kind needs.
"""

from ...compiler.jit import inline
from ..geometry.cells import step_length
from ..geometry.states import split, state_of
from ..grid import Grid
from ..status import FULL_HOPS
from ..switches import FLAT
from ..work import Work

BY_STEP, BY_EDGE, BY_LEAP, BY_DESCENT, BY_SQUEEZE, BY_TELEPORT, BY_RESTING, BY_DROP = range(8)
KIND_BITS, KIND_MASK = 3, 7
DIRECTION_BITS, DIRECTION_MASK = 5, 31
AIRBORNE = -(1 << 31)  # in the note of a step in mid-air: at full size, and nothing ends here
MIDWAY = 1 << 29  # in the note of any step but a hop's last
AXES_SHIFT, AXES_MASK = 27, 3  # in the note of a squeeze: how many axes its block crosses, which its cells do not tell


@inline
def step_via(direction: int, count: int) -> int:
    """On a flat map, one via may stand for a run of steps."""
    return (count << DIRECTION_BITS | direction) << KIND_BITS | BY_STEP


@inline
def direction_in(via: int) -> int:
    return (via >> KIND_BITS) & DIRECTION_MASK


@inline
def above_direction(via: int) -> int:
    return via >> (KIND_BITS + DIRECTION_BITS)


@inline
def add_hop(work: Work, state: int, via: int, cost: float, danger: float) -> None:
    hops = work.hops
    count = hops.count
    if count == len(hops.state):
        work.meter.fault = FULL_HOPS
    else:
        hops.state[count], hops.via[count], hops.cost[count], hops.danger[count] = state, via, cost, danger
        hops.count = count + 1


@inline
def set_step(work: Work, step: int, state: int, price: float, note: int) -> None:
    work.steps.state[step], work.steps.price[step], work.steps.note[step] = state, price, note


@inline
def steps_from(grid: Grid, state: int, backward: bool) -> int:
    """Return the mask of directions in which a state has a plain step or, going backward, is entered by one."""
    cell, _, corner = split(grid, state)
    mask = grid.entries[cell] if backward else grid.exits[cell]
    if not FLAT and grid.levels > 1:
        mask |= grid.entries_3d[cell] if backward else grid.exits_3d[cell]
    return 0 if corner else mask


@inline
def take_step(grid: Grid, state: int, direction: int, backward: bool) -> tuple[int, float]:
    """Return the next state in a direction, and the price of the plain step to it or, backward, from it."""
    cell, odd, _ = split(grid, state)
    other = cell + grid.offset[direction]
    if FLAT:
        return other, grid.length[direction] * grid.price[cell if backward else other]
    other_odd = odd ^ grid.flips[direction]
    if backward:
        price = step_length(grid, direction, other_odd) * grid.price[grid.price_start[direction ^ 1] + cell]
    else:
        price = step_length(grid, direction, odd) * grid.price[grid.price_start[direction] + other]
    return state_of(grid, other, other_odd, 0), price
