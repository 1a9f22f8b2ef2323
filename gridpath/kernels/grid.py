"""The priced map as the kernels see it. `graph` writes it, and all else only reads it."""

import math

from ..compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, UInt32s, bundle
from ..compiler.jit import inline

INF = math.inf
TIE = 1e-13  # relative: sums that differ by less are the same sum, rounded in another order

# Flags of one cell. CLINGS: the mover can only climb here. OPEN_AIR: it may teleport here, even if it cannot stay.
SOLID, OPAQUE, DOOR, FLOORED, GROUND, WET, TIGHT, NO_TELEPORT, CLINGS, OPEN_AIR = (1 << bit for bit in range(10))
# Flags of a position, at full size or SMALL. WIDE: a creature placed here would occupy its full block.
FITS, FITS_SMALL, WIDE, TAKEOFF, SINKABLE, SINKABLE_SMALL, LEAPABLE = (1 << bit for bit in range(10, 17))
CLEAR, CLEAR_SMALL = 1 << 17, 1 << 18  # a diagonal step may pass the corner of this position
CELL_FLAGS = FITS - 1

# A step's note: its mode, and the mode and DC of its check. `output.records` adds marks above these.
CHECK_MODE_SHIFT, DC_SHIFT, MODE_MASK, CHECK_MODE_MASK, DC_MASK = 7, 13, 127, 63, 255
LINK_MODE, DESCEND_MODE, TELEPORT_MODE, FORCED_MODE, FALL_MODE = range(64, 69)
DROP_MODE = 69  # a fall that the mover chose

STRICT, LOOSE, IGNORE = range(3)
LEVEL, UPWARD, DOWNWARD, STRAIGHT_UP = range(4)  # the kinds of step. Only `Squeezes` prices the last apart
LINK, DROP, FREED = -1, -2, -3  # as the direction of an edge
IRREGULAR = 0xFFFFFFFF  # for a mask of squeezes: some may change level or pass a door, so they have to be worked out
RUN_UP, LANDING_SHIFT = 8, 16  # bits of `leap_exits`, beside the eight for level runs
SHORT_LEAP = 2  # cells in the air. `takeoffs` has a byte of directions for each length of a level leap up to this,
OTHER_LEAPS = 8 * SHORT_LEAP  # and from this bit on, the runs that may land in any other way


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
    """Links, drops, and steps at a price of their own. Each is listed by source and by target; 0 ends a list."""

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
class Squeezes(Bundle):
    """The steps of a large mover's smaller body, and the squeezes that they make."""

    exits: UInt32s  # bit d: walls, floors and corners let that body take the step d
    entries: UInt32s  # bit d: they let it come here from the neighbour in direction d
    leaving: UInt32s  # by 4 × cell + corner. Bit 8c + d: a squeeze moves the block in direction d, into its corner c
    entering: UInt32s  # the same, from the corner c of the block in direction d. Either may be IRREGULAR
    block_steps: UInt32s  # by 256 × corner + a mask of the body's level steps: the bits that those could stand for
    price: Float64s  # in the planes that `squeeze_plane` numbers
    notes: Int32s
    kinds: int  # of step
    has_doors: bool  # thin ones, which the mover can pass


@bundle
class Grid(Bundle):
    levels: int
    rows: int
    cols: int
    per_row: int  # see `row_of`
    per_row_shift: int
    cells: int
    size: int  # the side of the full block
    layers: int  # states for each cell

    # The geometry; planes are by direction.
    directions: int  # how many there are, on one level or on several
    every_step: int  # the mask of those that the rules have
    offset: Int64s
    d_level: Int64s
    d_row: Int64s
    d_col: Int64s
    length: Float64s  # from an even diagonal; 0 where the rules have no such step
    trial_lengths: Float64s  # see `directions.TRIAL_ODD`
    flips: Int64s  # 1 if the step changes the parity
    price_start: Int64s  # where in `price` and `notes` the plane of its kind starts
    orders: Int64s  # MOST_ORDERS × 3 axis directions, padded with -1
    direction_of: Int64s  # by 9 × (d_level + 1) + 3 × (d_row + 1) + d_col + 1
    sectors: Int64s  # see `geometry.sectors`
    far_corners: Int64s
    is_hexagonal: bool
    halves_rows: int  # 1 if columns of hexagons are shifted down
    halves_cols: int  # 1 if rows of them are shifted right
    stagger: int  # 1 if it is the even ones that are
    corners: int
    cuts_corners: bool  # with STRICT: a closed cell is clear unless it is solid or a door
    has_diagonals: bool  # hexagons have none, though they use those directions
    alternating: bool
    parity_bits: int  # in a layer: 1 where diagonals alternate
    steps_are_equal: bool  # in length
    second: float  # what the second longest gap between two cells adds to their distance, for each cell of it
    third: float

    # By position.
    price: Float64s  # for a step of length 1; inf where there is none
    exits: Bytes  # bit d: the level step d is legal at full size, at the price of the position that it enters
    entries: Bytes  # bit d: the neighbour in direction d is a place to be, and has an exit to here
    exits_3d: UInt32s  # the same for the other directions
    entries_3d: UInt32s
    flags: UInt32s  # empty for a bare layer, and then so is `notes`
    notes: Int32s
    bare_note: int
    bare_flags: int
    walls: UInt32s  # bit d: a thin wall towards that neighbour; empty if there are none, and then so is `doors`
    doors: UInt32s
    has_floors: bool
    danger: Float64s  # by cell; empty if there is none

    has_special: bool  # any edges, squeezes, leaps or descents
    edges: Edges
    has_edges: bool
    link_floor: float  # no link costs less
    link_rate: float  # nor less than this for each unit of the distance that it spans
    squeezes: Squeezes
    leap_price: Float64s  # a plane for level runs and one for upward ones; empty if there are no leaps
    leap_notes: Int32s
    leap_exits: UInt32s
    takeoffs: UInt32s  # the leaps that may land within the pace, if no creature is in the way
    longest_leap: int
    pace: float
    descend_cost: float  # inf if there are no descents
    drop_levels: int  # the most that a drop may fall; 0 if there are none
    drop_price: float  # of a step off an edge
    drop_mode: int
    sinks_freely: bool  # a hop may go down many levels for the price of one step, or less

    cheapest: float  # no step costs less, for each unit of length
    usual_price: float  # the commonest level price in a sample of the open positions
    unusual: int  # how many open positions have another
    low_price: float  # the lowest in that sample
    bargains: int  # how many positions have a lower one
    other_floor: float  # no price but those level ones is lower


@inline
def flags_at(grid: Grid, cell: int) -> int:
    if len(grid.flags):
        return grid.flags[cell]
    return FITS | WIDE | grid.bare_flags if grid.price[cell] < INF else SOLID | OPAQUE


@inline
def price_of_open(grid: Grid, position: int) -> float:
    """Return the level price of a place to be. Where they all have one, that spares a miss of the cache."""
    return grid.price[position] if grid.unusual else grid.usual_price


@inline
def note_at(grid: Grid, place: int) -> int:
    """Return the note that goes with `grid.price[place]`."""
    return grid.notes[place] if len(grid.notes) else grid.bare_note


@inline
def squeeze_plane(squeezes: Squeezes, is_full: bool, door: bool, kind: int) -> int:
    """Number the plane for entering a full or a squeezed position, through a closed thin door or not."""
    return (2 * kind + is_full) * (1 + squeezes.has_doors) + door
