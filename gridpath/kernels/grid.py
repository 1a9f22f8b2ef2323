"""The priced map as the kernels see it.

A *cell* here is a flat index. A *position* is the cell of a body that may be several cells wide. A *state* is a
position plus, where diagonals alternate, `cells` times its parity.
"""

import math

from ..compiler.bits import quotient
from ..compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, UInt16s, UInt32s, bundle
from ..compiler.jit import inline

INF = math.inf
TIE = 1e-13  # relative: sums that differ by less are the same sum, rounded in another order
BUDGET_TOLERANCE = 1e-9  # relative: nine steps of 1/9 add up to just over 1, and a budget of 1 must cover them

# Flags of one cell.
SOLID, OPAQUE, DOOR, FLOORED, GROUND, WET, TIGHT, NO_TELEPORT = (1 << bit for bit in range(8))
# Flags of a position. WIDE: a creature placed here would occupy its full block.
FITS, FITS_SMALL, WIDE, TAKEOFF, SINKABLE, LEAPABLE = (1 << bit for bit in range(8, 14))

# A step's note: its mode, the mode and DC of its check, and in a trail these marks.
CHECK_MODE_SHIFT, DC_SHIFT, MODE_MASK, DC_MASK = 7, 14, 127, 255
MAY_END, CROWDED, TUMBLED, SUBMERGED, ODD, MIDWAY, OPENS_MOVE = (1 << bit for bit in range(22, 29))
LINK_MODE, DESCEND_MODE, TELEPORT_MODE, FORCED_MODE, FALL_MODE = range(64, 69)

STRICT, LOOSE, IGNORE = range(3)
NO_PARITY = -1  # for a distance in which every diagonal may be a cheap one
LINK = -1  # as the direction of an edge
RUN_UP, LANDING_SHIFT = 8, 16  # bits of `leap_exits`, beside the eight for level runs


@bundle
class Box(Bundle):
    """Half-open ranges of levels, rows and columns."""

    level_0: int
    level_1: int
    row_0: int
    row_1: int
    col_0: int
    col_1: int


@bundle
class Edges(Bundle):
    """Links, and steps whose price is not their cell's. Each is listed by source and by target; 0 ends a list."""

    first_out: Int32s
    first_in: Int32s
    next_out: Int32s
    next_in: Int32s
    source: Int32s
    target: Int32s
    direction: Int32s
    note: Int32s
    price: Float64s
    used: int
    spare: int  # a list of freed edges, through `next_out`
    count: int


@bundle
class Grid(Bundle):
    levels: int
    rows: int
    cols: int
    cells: int
    size: int  # the side of the body

    # By direction.
    offset: Int64s
    d_level: Int64s
    d_row: Int64s
    d_col: Int64s
    length: Float64s  # from an even diagonal; 0 where the rules have no such step
    # Eight each: level from an even and an odd diagonal, and to another level; then all a hair shorter, to let ties by.
    trial_lengths: Float64s
    flips: Int64s  # 1 if the step changes the parity
    price_start: Int64s  # where in `price` and `notes` its plane starts: level, upward or downward
    orders: Int64s  # MOST_ORDERS × 3 axis directions, padded with -1
    direction_of: Int64s  # by 9 × (d_level + 1) + 3 × (d_row + 1) + d_col + 1
    corners: int
    alternating: bool
    second: float  # what the second longest gap between two cells adds to their distance, for each cell of it
    third: float

    # By position.
    price: Float64s  # for a step of length 1; inf where there is none
    exits: Bytes  # bit d: the level step d is legal, at the price of the position that it enters
    entries: Bytes  # bit d: the neighbour in direction d is a place to be, and has an exit to here
    exits_3d: UInt32s  # the same for the directions from 8 on
    entries_3d: UInt32s
    flags: UInt16s  # empty for a bare layer, and then so is `notes`
    notes: Int32s
    bare_note: int
    bare_flags: int
    walls: UInt32s  # bit d: a thin wall towards that neighbour; empty if there are none, and then so is `doors`
    doors: UInt32s
    has_floors: bool
    danger: Float64s  # by cell; empty if there is none

    has_special: bool  # any edges, leaps or descents
    edges: Edges
    has_edges: bool
    link_floor: float  # no link costs less
    link_rate: float  # nor less than this for each unit of the distance that it spans
    leap_price: Float64s  # a plane for level runs and one for upward ones; empty if there are no leaps
    leap_notes: Int32s
    leap_exits: UInt32s
    longest_leap: int
    pace: float
    descend_cost: float  # inf if there are no descents

    cheapest: float  # no step costs less, for each unit of length
    usual_price: float  # the level price of the first open position that was priced
    unusual: int  # how many open positions have another level price than that


@inline
def coordinates(grid: Grid, cell: int) -> tuple[int, int, int]:
    row = quotient(cell, grid.cols)
    level = quotient(row, grid.rows) if grid.levels > 1 else 0
    return level, row - level * grid.rows, cell - row * grid.cols


@inline
def cell_in(grid: Grid, state: int) -> int:
    return state - grid.cells if state >= grid.cells else state


@inline
def on_map(grid: Grid, level: int, row: int, col: int) -> bool:
    return 0 <= level < grid.levels and 0 <= row < grid.rows and 0 <= col < grid.cols


@inline
def flags_at(grid: Grid, cell: int) -> int:
    if len(grid.flags):
        return grid.flags[cell]
    return FITS | WIDE | grid.bare_flags if grid.price[cell] < INF else SOLID | OPAQUE


@inline
def side_at(grid: Grid, position: int) -> int:
    """Return the side of the body at a position: one less than its size where it has to squeeze."""
    return grid.size if grid.size == 1 or grid.flags[position] & FITS else grid.size - 1


@inline
def steps_from(grid: Grid, position: int, backward: bool) -> int:
    """Return the mask of directions in which a position has an exit or, going backward, an entry."""
    mask = grid.entries[position] if backward else grid.exits[position]
    if grid.levels > 1:
        mask |= grid.entries_3d[position] if backward else grid.exits_3d[position]
    return mask


@inline
def step_length(grid: Grid, direction: int, odd: int) -> float:
    return grid.length[direction] + (odd & grid.flips[direction])


@inline
def distance(grid: Grid, levels: int, rows: int, cols: int, odd: int) -> float:
    """Return the length of a walk over open ground that closes three gaps."""
    longest = max(levels, max(rows, cols))
    shortest = min(levels, min(rows, cols))
    middle = levels + rows + cols - longest - shortest
    if grid.alternating:
        return float(longest if odd == NO_PARITY else longest + ((middle + odd) >> 1))
    return longest + grid.second * middle + grid.third * shortest


@inline
def sign(gap: int) -> int:
    return int(gap > 0) - int(gap < 0)


@inline
def direction_towards(grid: Grid, d_level: int, d_row: int, d_col: int) -> int:
    return grid.direction_of[9 * d_level + 3 * d_row + d_col + 13]
