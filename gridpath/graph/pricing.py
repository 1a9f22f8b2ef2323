"""What each cell is, and what it costs a body to enter each position."""

from ..compiler.bits import bits_of, float_of, lowest_bit
from ..compiler.bundle import Bundle, Float64s, bundle
from ..compiler.jit import Switch, helper, inline, kernel
from ..kernels.bodies import body_flags, is_divided
from ..kernels.grid import (
    CHECK_MODE_SHIFT,
    DC_SHIFT,
    FITS,
    FITS_SMALL,
    FLOORED,
    INF,
    LEAPABLE,
    MODE_MASK,
    OPAQUE,
    SINKABLE,
    SOLID,
    TAKEOFF,
    WIDE,
    Box,
    Grid,
)
from .geometry import DOWNWARD, LEVEL, UPWARD
from .tariff import HATCH, TIGHT_TAG, Tariff

SPECIAL = Switch("special")  # large bodies, levels, leaps or descents
_SAME_PRICE = 1e-12
_CELL_FLAGS = FITS - 1


@bundle
class BareLayer(Bundle):
    """The only layer of a flat world that has nothing else."""

    costs: Float64s
    scale: float


@inline
def _tags_of(tariff: Tariff, cell: int) -> int:
    tags = 0
    for tag in range(len(tariff.tags)):
        if len(tariff.tags[tag]):
            tags |= tariff.tags[tag][cell] << tag
    return tags


@helper
def price_cell(tariff: Tariff, cell: int, kind: int, added_tags: int, ways: int) -> tuple[float, int]:
    """Return the price and the note of the cheapest of some ways into a cell."""
    tags = _tags_of(tariff, cell) | added_tags
    least, note = INF, 0
    while ways:
        way = lowest_bit(ways)
        ways &= ways - 1
        cost = tariff.layers[way][cell]
        if not 0 < cost < INF:
            continue
        factor, rest = tariff.factor[way], tags
        while rest:
            factor *= tariff.tag_factor[way * len(tariff.tags) + lowest_bit(rest)]
            rest &= rest - 1
        dc = tariff.checks[way][cell] if len(tariff.checks[way]) else 0
        if factor and dc <= tariff.max_dc[way]:
            price = (cost / factor + tariff.extra[3 * way + kind]) * tariff.scale[way]
            margin = _SAME_PRICE * price
            if price + margin < least or (price - margin <= least and dc < note >> DC_SHIFT):
                least, note = price, tariff.mode[way] | tariff.mode[way] << CHECK_MODE_SHIFT | dc << DC_SHIFT
    return least, note


@inline
def _dearer(price: float, note: int, other_price: float, other_note: int) -> tuple[float, int]:
    """Merge two cells of a body: the dearer gives the mode, the harder the check, and the rules' order breaks ties."""
    margin = _SAME_PRICE * other_price
    mode, other_mode = note & MODE_MASK, other_note & MODE_MASK
    if other_price - margin > price or (other_price + margin >= price and other_mode < mode):
        mode = other_mode
    check, other_check = note & ~MODE_MASK, other_note & ~MODE_MASK
    if other_check >> DC_SHIFT > check >> DC_SHIFT or (
        other_check >> DC_SHIFT == check >> DC_SHIFT and other_check < check
    ):
        check = other_check
    return max(price, other_price), mode | check


@helper
def price_body(
    grid: Grid, tariff: Tariff, position: int, side: int, kind: int, added_tags: int, ways: int, digs_out: bool
) -> tuple[float, int]:
    """Return the price and the note of entering a block that is on the map."""
    price, note = -1.0, MODE_MASK | MODE_MASK << CHECK_MODE_SHIFT
    for row in range(side):
        for cell in range(position + row * grid.cols, position + row * grid.cols + side):
            own, own_note = price_cell(tariff, cell, kind, added_tags, ways)
            if own == INF and digs_out:
                own, own_note = price_cell(tariff, cell - grid.rows * grid.cols, kind, added_tags, tariff.digging)
            if own == INF:
                return INF, 0
            price, note = _dearer(price, note, own, own_note)
    return price, note


@helper
def _price_leap(grid: Grid, tariff: Tariff, position: int, kind: int, ways: int) -> tuple[float, int]:
    price, note = -1.0, MODE_MASK | MODE_MASK << CHECK_MODE_SHIFT
    for row in range(grid.size):
        for cell in range(position + row * grid.cols, position + row * grid.cols + grid.size):
            own, own_note = price_cell(tariff, cell, kind, 0, ways)
            if own < INF:
                price, note = _dearer(price, note, own, own_note)
            elif grid.size == 1 or price_cell(tariff, cell, LEVEL, 0, tariff.ordinary)[0] == INF:
                return INF, 0
    return (price if price >= 0 else INF), note


@inline
def _can_take_off(grid: Grid, tariff: Tariff, position: int) -> bool:
    for row in range(grid.size):
        for cell in range(position + row * grid.cols, position + row * grid.cols + grid.size):
            if price_cell(tariff, cell, LEVEL, 0, tariff.taking_off)[0] < INF:
                return True
    return False


@helper
def _price_position(grid: Grid, tariff: Tariff, position: int, room: int) -> int:
    """Price every kind of step into a position, with `room` cells to the map's nearer edge, and return its flags."""
    size, doors_divide = grid.size, not tariff.passes_doors
    flags, side, tags = 0, size, 0
    price, note = INF, 0
    has_room = size <= room and (size == 1 or not is_divided(grid, position, size, doors_divide))
    if has_room:
        price, note = price_body(grid, tariff, position, size, LEVEL, 0, tariff.ordinary, False)
    if price < INF:
        flags = FITS | FITS_SMALL
    elif 0 < size - 1 <= room and not is_divided(grid, position, size - 1, doors_divide):
        side, tags = size - 1, TIGHT_TAG
        if price_body(grid, tariff, position, side, LEVEL, 0, tariff.ordinary, False)[0] < INF:
            flags = FITS_SMALL
            price, note = price_body(grid, tariff, position, side, LEVEL, tags, tariff.ordinary, False)
    if size <= room and not body_flags(grid, position, size)[0] & SOLID and not is_divided(grid, position, size, False):
        flags |= WIDE
    grid.price[position], grid.notes[position] = price, note
    fits = price < INF

    for kind in range(UPWARD, DOWNWARD + 1 if grid.levels > 1 else UPWARD):
        if fits:
            price, note = price_body(grid, tariff, position, side, kind, tags, tariff.ordinary, False)
        grid.price[kind * grid.cells + position], grid.notes[kind * grid.cells + position] = price, note
        grid.cheapest = min(grid.cheapest, price)
    if (
        fits
        and grid.descend_cost < INF
        and price_body(grid, tariff, position, side, LEVEL, tags, tariff.flying, False)[0] < INF
    ):
        flags |= SINKABLE
    if len(grid.leap_price):
        for kind in range(UPWARD + 1 if grid.levels > 1 else UPWARD):
            ways = tariff.leaping_up if kind == UPWARD else tariff.leaping
            price, note = _price_leap(grid, tariff, position, kind, ways) if has_room else (INF, 0)
            grid.leap_price[kind * grid.cells + position], grid.leap_notes[kind * grid.cells + position] = price, note
            grid.cheapest = min(grid.cheapest, price)
        if grid.leap_price[position] < INF:
            flags |= LEAPABLE
        if flags & FITS and _can_take_off(grid, tariff, position):
            flags |= TAKEOFF
    return flags


@inline
def _survey(grid: Grid, first: int, last: int, sign: int) -> None:
    """Count a run of level prices in (sign 1) or out (sign -1) of the grid's summary."""
    if sign > 0 and not grid.usual_price:
        for cell in range(first, last):
            if grid.price[cell] < INF:
                grid.usual_price = grid.price[cell]
                break
    least, unusual, usual = bits_of(grid.cheapest), 0, grid.usual_price
    for cell in range(first, last):
        price = grid.price[cell]
        least = min(least, bits_of(price))
        unusual += int(price != usual) & int(price < INF)
    grid.cheapest = float_of(least)
    grid.unusual += sign * unusual


@inline
def _is_everything(grid: Grid, box: Box) -> bool:
    """Pricing the whole map also forgets prices that are no longer there, and reads none that were never set."""
    everything = (box.level_1 - box.level_0) * (box.row_1 - box.row_0) * (box.col_1 - box.col_0) == grid.cells
    if everything:
        grid.cheapest, grid.usual_price, grid.unusual = INF, 0.0, 0
    return everything


@kernel
def describe_cells(grid: Grid, tariff: Tariff, box: Box) -> None:
    for level in range(box.level_0, box.level_1):
        for row in range(box.row_0, box.row_1):
            first = (level * grid.rows + row) * grid.cols
            for cell in range(first + box.col_0, first + box.col_1):
                flags, admitted = 0, False
                for layer in range(len(tariff.every_layer)):
                    if 0 < tariff.every_layer[layer][cell] < INF:
                        flags, admitted = flags | tariff.layer_flags[layer], True
                tags = _tags_of(tariff, cell)
                while tags:
                    flags |= tariff.tag_flags[lowest_bit(tags)]
                    tags &= tags - 1
                flags = (flags & ~FLOORED if flags & HATCH else flags) | (0 if admitted else SOLID | OPAQUE)
                grid.flags[cell] = grid.flags[cell] & ~_CELL_FLAGS | flags & _CELL_FLAGS


@kernel
def price_positions(grid: Grid, tariff: Tariff, box: Box) -> None:
    """Price the positions of a box whose cells are described."""
    everything = _is_everything(grid, box)
    for level in range(box.level_0, box.level_1):
        for row in range(box.row_0, box.row_1):
            first = (level * grid.rows + row) * grid.cols
            for sign in range(1 if everything else -1, 2, 2):
                for col in range(box.col_0, box.col_1 if sign > 0 else 0):
                    cell = first + col
                    if SPECIAL:
                        flags = _price_position(grid, tariff, cell, min(grid.rows - row, grid.cols - col))
                    else:
                        grid.price[cell], grid.notes[cell] = price_cell(tariff, cell, LEVEL, 0, tariff.ordinary)
                        flags = FITS if grid.price[cell] < INF else 0
                    grid.flags[cell] = grid.flags[cell] & _CELL_FLAGS | flags
                _survey(grid, first + box.col_0, first + box.col_1, sign)


@kernel
def price_bare_layer(grid: Grid, layer: BareLayer, box: Box) -> None:
    everything = _is_everything(grid, box)
    for row in range(box.row_0, 1 if everything else box.row_1):
        first, last = row * grid.cols + box.col_0, grid.cells if everything else row * grid.cols + box.col_1
        for sign in range(1 if everything else -1, 2, 2):
            for cell in range(first, last if sign > 0 else first):
                grid.price[cell] = layer.costs[cell] * layer.scale if layer.costs[cell] else INF
            _survey(grid, first, last, sign)
