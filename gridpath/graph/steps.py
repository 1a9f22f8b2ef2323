"""Which steps are legal: corners, walls, doors, floors, squeezing between levels, digging out, and leaps."""

from ..compiler.bundle import Bundle, Bytes, bundle
from ..compiler.jit import helper, inline, kernel
from ..kernels.bodies import body_flags, crossed, is_shut, rounds_corner
from ..kernels.directions import EAST, MOST_ORDERS, NORTH, SOUTH, UP, WEST
from ..kernels.grid import (
    FITS,
    FITS_SMALL,
    IGNORE,
    INF,
    LANDING_SHIFT,
    LEAPABLE,
    MODE_MASK,
    RUN_UP,
    SOLID,
    STRICT,
    TAKEOFF,
    Box,
    Grid,
    on_map,
    side_at,
)
from .edges import add_edge, drop_edges
from .pricing import price_body
from .tariff import DOOR_TAG, TIGHT_TAG, Tariff


@bundle
class OpenSteps(Bundle):
    """Where to write the exits of a flat map on which only closed cells are in the way."""

    exits: Bytes
    allowed: int  # a mask of directions
    corners: int


@inline
def _open_exits(grid: Grid, steps: OpenSteps, cell: int, up: int, down: int, left: int, right: int) -> int:
    """Each of the four gaps is 0 at the map's edge."""
    price = grid.price
    north, south = int(price[cell - up] < INF) & int(up > 0), int(price[cell + down] < INF) & int(down > 0)
    west, east = int(price[cell - left] < INF) & left, int(price[cell + right] < INF) & right
    diagonals = (
        int(price[cell - up - left] < INF) & int(up > 0) & left
        | (int(price[cell + down + right] < INF) & int(down > 0) & right) << 1
        | (int(price[cell - up + right] < INF) & int(up > 0) & right) << 2
        | (int(price[cell + down - left] < INF) & int(down > 0) & left) << 3
    )
    # The two cells beside each diagonal, in the same order of bits.
    vertical, horizontal = north * 0b0101 | south * 0b1010, west * 0b1001 | east * 0b0110
    passable = (
        vertical & horizontal | (vertical | horizontal) & -int(steps.corners != STRICT) | -int(steps.corners == IGNORE)
    )
    return (diagonals & passable | north << NORTH | south << SOUTH | west << WEST | east << EAST) & steps.allowed


@kernel
def mark_open_steps(grid: Grid, steps: OpenSteps, box: Box) -> None:
    """What `mark_steps` would find on such a map, many cells at a time."""
    row = box.row_0
    while row < box.row_1:
        up, down = grid.cols if row else 0, grid.cols if row < grid.rows - 1 else 0
        # Whole inner rows make one long run. It gets their first and last columns wrong, and those are done after it.
        last_row = min(box.row_1, grid.rows - 1) - 1 if up and down and box.col_1 - box.col_0 == grid.cols else row
        for cell in range(row * grid.cols + max(box.col_0, 1), last_row * grid.cols + min(box.col_1, grid.cols - 1)):
            steps.exits[cell] = _open_exits(grid, steps, cell, up, down, 1, 1)
        col = 0
        while col < box.col_1:
            left, right = int(col > 0), int(col < grid.cols - 1)
            for line in range(row, last_row + 1 if col >= box.col_0 else row):
                steps.exits[line * grid.cols + col] = _open_exits(
                    grid, steps, line * grid.cols + col, up, down, left, right
                )
            col = max(col + 1, grid.cols - 1)
        row = last_row + 1


@inline
def _passes_corner(
    grid: Grid, tariff: Tariff, source: int, side: int, direction: int, note: int, needed: int, has_door: bool
) -> bool:
    if grid.orders[direction * MOST_ORDERS * 3 + 1] < 0:  # along an axis
        return True
    if grid.corners == IGNORE:
        return not (grid.has_floors or len(grid.walls)) or rounds_corner(
            grid, source, side, direction, 0, 0, not has_door, False
        )
    barred = SOLID if tariff.has_solid_tag else 0
    if barred and note & MODE_MASK == tariff.dig_mode:
        target = source + grid.offset[direction]
        barred &= ~body_flags(grid, target, side_at(grid, target))[0]
    return rounds_corner(grid, source, side, direction, needed, barred, not has_door, grid.corners == STRICT)


@helper
def _price_step(grid: Grid, tariff: Tariff, source: int, direction: int, target_side: int) -> tuple[float, int, bool]:
    """Return the price and note of a step that ends at a given side, and whether they are just its target's own."""
    target = source + grid.offset[direction]
    side = min(side_at(grid, source), target_side)
    wall = door = False
    if grid.has_floors or len(grid.walls):
        wall, door = crossed(grid, source, side, direction)
    if wall:
        return INF, 0, False
    price, note = grid.price[grid.price_start[direction] + target], grid.notes[grid.price_start[direction] + target]
    digs_out = direction == UP and tariff.digging != 0
    usual = not door and target_side == side_at(grid, target) and not (digs_out and price == INF)
    if not usual:
        tags = (DOOR_TAG if door else 0) | (TIGHT_TAG if target_side < grid.size else 0)
        kind = grid.price_start[direction] // grid.cells
        price, note = price_body(grid, tariff, target, target_side, kind, tags, tariff.ordinary, digs_out)
    needed = FITS if side == grid.size else FITS_SMALL
    if price < INF and _passes_corner(grid, tariff, source, side, direction, note, needed, door):
        return price, note, usual
    return INF, 0, False


@helper
def _leap_bits(grid: Grid, tariff: Tariff, source: int, direction: int) -> int:
    """Return the bits of `leap_exits` for going on, and for landing, in one direction."""
    target = source + grid.offset[direction]
    if is_shut(grid, source, grid.size, direction):
        return 0
    if direction == UP:
        return int(grid.leap_price[grid.cells + target] < INF) << RUN_UP
    bits = 0
    if grid.flags[target] & LEAPABLE and _passes_corner(
        grid, tariff, source, grid.size, direction, MODE_MASK, FITS | LEAPABLE, False
    ):
        bits = 1 << direction
    if grid.flags[target] & FITS and _passes_corner(
        grid, tariff, source, grid.size, direction, grid.notes[target], FITS | LEAPABLE, False
    ):
        bits |= 1 << (LANDING_SHIFT + direction)
    return bits


@inline
def _may_leap_from(grid: Grid, position: int) -> bool:
    if not len(grid.leap_price):
        return False
    return grid.flags[position] & (TAKEOFF | LEAPABLE) != 0 or (
        grid.levels > 1 and grid.leap_price[grid.cells + position] < INF
    )


@inline
def _set_entry(grid: Grid, target: int, back: int, legal: int) -> None:
    if back < 8:
        grid.entries[target] = grid.entries[target] & ~(1 << back) | legal << back
    else:
        grid.entries_3d[target] = grid.entries_3d[target] & ~(1 << back) | legal << back


@helper
def _mark_position(grid: Grid, tariff: Tariff, level: int, row: int, col: int) -> None:
    source = (level * grid.rows + row) * grid.cols + col
    if grid.has_edges and grid.edges.first_out[source]:
        drop_edges(grid.edges, source, -1)
    exits = leap_exits = 0
    leaps = _may_leap_from(grid, source)
    for direction in range(26 if grid.levels > 1 else 8):
        if not grid.length[direction]:
            continue
        if not on_map(grid, level + grid.d_level[direction], row + grid.d_row[direction], col + grid.d_col[direction]):
            continue
        target, legal = source + grid.offset[direction], 0
        if grid.price[target] < INF:
            price, note, usual = _price_step(grid, tariff, source, direction, side_at(grid, target))
            if price == INF and direction >= 8 and grid.size > 1 and grid.flags[target] & FITS:
                price, note, usual = _price_step(grid, tariff, source, direction, grid.size - 1)
            legal = int(usual)
            if price < INF and not usual:
                add_edge(grid.edges, source, target, direction, price, note)
                grid.cheapest = min(grid.cheapest, price)
        exits |= legal << direction
        _set_entry(grid, target, direction ^ 1, legal & int(grid.price[source] < INF))
        if leaps and (direction < 8 or direction == UP):
            leap_exits |= _leap_bits(grid, tariff, source, direction)
    grid.exits[source] = exits & 0xFF
    if grid.levels > 1:
        grid.exits_3d[source] = exits & ~0xFF
    if len(grid.leap_exits):
        grid.leap_exits[source] = leap_exits


@kernel
def mark_steps(grid: Grid, tariff: Tariff, box: Box, done: int) -> int:
    """Find the steps from each position of a box, after the first `done`. Return -1, or how far the edges had room."""
    width, height = box.col_1 - box.col_0, box.row_1 - box.row_0
    for line in range(done // width, height * (box.level_1 - box.level_0)):
        for across in range(max(done - line * width, 0), width):
            if grid.has_edges and grid.edges.count + 27 > len(grid.edges.price):
                return line * width + across
            _mark_position(grid, tariff, box.level_0 + line // height, box.row_0 + line % height, box.col_0 + across)
    return -1
