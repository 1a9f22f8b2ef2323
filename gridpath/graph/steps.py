"""Which steps are legal: corners, walls, doors, floors, digging out, squeezes, leaps and drops."""

from ..compiler.jit import helper, inline, kernel
from ..kernels.geometry.bodies import body_flags, crossed, has_corner, is_shut, rounds_corner
from ..kernels.geometry.cells import coordinates, has_neighbour, line_count, line_of, window_of
from ..kernels.geometry.directions import LEVEL_DIRECTIONS, LEVEL_STEPS, UP
from ..kernels.grid import (
    CLEAR,
    CLEAR_SMALL,
    FITS,
    FITS_SMALL,
    IGNORE,
    INF,
    LANDING_SHIFT,
    LEAPABLE,
    MODE_MASK,
    RUN_UP,
    SOLID,
    STRAIGHT_UP,
    STRICT,
    TAKEOFF,
    Box,
    Grid,
    squeeze_plane,
)
from .drops import mark_drops
from .edges import add_edge, drop_edges
from .price_list import DOOR_TAG, PriceList
from .pricing import note_other_price, price_body


@helper
def _passes_corner(
    grid: Grid, prices: PriceList, source: int, side: int, direction: int, note: int, needed: int, has_door: bool
) -> bool:
    if not has_corner(grid, direction):
        return True
    if grid.corners == IGNORE:
        return not (grid.has_floors or len(grid.walls)) or rounds_corner(
            grid, source, side, direction, 0, 0, not has_door, False
        )
    barred = SOLID if prices.has_solid_tag else 0
    if barred and note & MODE_MASK == prices.dig_mode:
        barred &= ~body_flags(grid, source + grid.offset[direction], side)[0]
    return rounds_corner(grid, source, side, direction, needed, barred, not has_door, grid.corners == STRICT)


@inline
def _barriers(grid: Grid, source: int, side: int, direction: int) -> tuple[bool, bool]:
    return crossed(grid, source, side, direction) if grid.has_floors or len(grid.walls) else (False, False)


@inline
def _price_step(grid: Grid, prices: PriceList, source: int, direction: int) -> tuple[float, int, bool]:
    """Return the price and note of a step at full size, and whether they are just its target's own."""
    target, (wall, door) = source + grid.offset[direction], _barriers(grid, source, grid.size, direction)
    price, note = grid.price[grid.price_start[direction] + target], grid.notes[grid.price_start[direction] + target]
    is_plain = not door and not (direction == UP and prices.digging and price == INF)
    if not is_plain and not wall:
        kind = STRAIGHT_UP if direction == UP else grid.price_start[direction] // grid.cells
        price, note = price_body(grid, prices, target, grid.size, kind, DOOR_TAG * door, prices.ordinary)
    if price < INF and not wall and _passes_corner(grid, prices, source, grid.size, direction, note, CLEAR, door):
        return price, note, is_plain
    return INF, 0, False


@inline
def _may_squeeze(grid: Grid, prices: PriceList, source: int, direction: int) -> bool:
    target, (wall, door) = source + grid.offset[direction], _barriers(grid, source, grid.size - 1, direction)
    if wall or (door and not prices.passes_doors) or not grid.flags[target] & FITS_SMALL:
        return False
    place = squeeze_plane(grid.squeezes, False, door, grid.price_start[direction] // grid.cells) * grid.cells + target
    note = grid.squeezes.notes[place] if grid.squeezes.price[place] < INF else MODE_MASK
    return _passes_corner(grid, prices, source, grid.size - 1, direction, note, CLEAR_SMALL, door)


@helper
def _leap_bits(grid: Grid, prices: PriceList, source: int, direction: int) -> int:
    """Return the bits of `leap_exits` for going on, and for landing, in one direction."""
    target = source + grid.offset[direction]
    if is_shut(grid, source, grid.size, direction):
        return 0
    if direction == UP:
        return int(grid.leap_price[grid.cells + target] < INF) << RUN_UP
    bits = 0
    if grid.flags[target] & LEAPABLE and _passes_corner(
        grid, prices, source, grid.size, direction, MODE_MASK, CLEAR | LEAPABLE, False
    ):
        bits = 1 << direction
    if grid.flags[target] & FITS and _passes_corner(
        grid, prices, source, grid.size, direction, grid.notes[target], CLEAR | LEAPABLE, False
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
    if back < LEVEL_DIRECTIONS:
        grid.entries[target] = grid.entries[target] & ~(1 << back) | legal << back
    else:
        grid.entries_3d[target] = grid.entries_3d[target] & ~(1 << back) | legal << back


@helper
def _mark_position(grid: Grid, prices: PriceList, source: int) -> None:
    if grid.has_edges and grid.edges.first_out[source]:
        drop_edges(grid.edges, source, -1)
    exits = leap_exits = squeezes = 0
    leaps, is_full = _may_leap_from(grid, source), grid.size == 1 or grid.flags[source] & FITS != 0
    level, row, col = coordinates(grid, source)
    for direction in range(grid.directions):
        if not grid.length[direction] or not has_neighbour(grid, level, row, col, direction):
            continue
        target, legal = source + grid.offset[direction], 0
        if is_full and grid.flags[target] & FITS:
            price, note, is_plain = _price_step(grid, prices, source, direction)
            legal = int(is_plain)
            if price < INF and not is_plain:
                add_edge(grid.edges, source, target, direction, price, note)
                note_other_price(grid, price)
        exits |= legal << direction
        _set_entry(grid, target, direction ^ 1, legal & (grid.price[source] < INF))
        if grid.size > 1:
            legal, back = int(_may_squeeze(grid, prices, source, direction)), direction ^ 1
            squeezes |= legal << direction
            grid.squeezes.entries[target] = grid.squeezes.entries[target] & ~(1 << back) | legal << back
        if leaps and (direction < LEVEL_DIRECTIONS or direction == UP):
            leap_exits |= _leap_bits(grid, prices, source, direction)
    grid.exits[source] = exits & LEVEL_STEPS
    if grid.levels > 1:
        grid.exits_3d[source] = exits & ~LEVEL_STEPS
    if grid.size > 1:
        grid.squeezes.exits[source] = squeezes
    if len(grid.leap_exits):
        grid.leap_exits[source] = leap_exits
    if grid.drop_levels and grid.flags[source] & FITS and level:
        mark_drops(grid, prices, source)


@kernel
def mark_steps(grid: Grid, prices: PriceList, box: Box, first: int) -> int:
    """Find the steps from the positions of a box, from the index `first` on. Return -1, or where edges ran out."""
    for line in range(line_count(window_of(box))):
        for source in line_of(grid, window_of(box), line):
            if grid.has_edges and grid.edges.count + grid.directions >= len(grid.edges.price):
                return max(source, first)
            if source >= first:
                _mark_position(grid, prices, source)
    return -1
