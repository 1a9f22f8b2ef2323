"""What each cell is, and what it costs a body to enter each position."""

from ..compiler.bits import bits_of, float_of, lowest_bit
from ..compiler.bundle import Float64s
from ..compiler.jit import Switch, helper, inline, kernel
from ..kernels.geometry.bodies import body_cell, body_flags, has_room, is_divided
from ..kernels.geometry.cells import line_count, line_of, window_of
from ..kernels.geometry.directions import DOWN
from ..kernels.grid import (
    CELL_FLAGS,
    CHECK_MODE_MASK,
    CHECK_MODE_SHIFT,
    CLEAR,
    CLEAR_SMALL,
    CLINGS,
    DC_SHIFT,
    DOOR,
    DOWNWARD,
    FITS,
    FITS_SMALL,
    FLOORED,
    INF,
    LEAPABLE,
    LEVEL,
    MODE_MASK,
    OPAQUE,
    OPEN_AIR,
    SINKABLE,
    SINKABLE_SMALL,
    SOLID,
    STRAIGHT_UP,
    TAKEOFF,
    UPWARD,
    WIDE,
    Box,
    Grid,
    squeeze_plane,
)
from .price_list import DOOR_TAG, HATCH, TIGHT_TAG, PriceList

SPECIAL = Switch("special")  # large bodies, levels, leaps or descents
_SAME_PRICE = 1e-12
_SAMPLE = 128  # positions, from which the usual price is judged


@inline
def note_other_price(grid: Grid, price: float) -> None:
    grid.cheapest, grid.other_floor = min(grid.cheapest, price), min(grid.other_floor, price)


@inline
def _tags_of(prices: PriceList, cell: int) -> int:
    tags = 0
    for tag in range(len(prices.tags)):
        if len(prices.tags[tag]):
            tags |= prices.tags[tag][cell] << tag
    return tags


@helper
def price_cell(prices: PriceList, cell: int, kind: int, added_tags: int, modes: int) -> tuple[float, int]:
    """Return the price and the note of the cheapest of some modes into a cell."""
    tags = _tags_of(prices, cell) | added_tags
    least, note = INF, 0
    while modes:
        mode = lowest_bit(modes)
        modes &= modes - 1
        cost = prices.layers[mode][cell]
        if not 0 < cost < INF:
            continue
        factor, rest = prices.factor[mode], tags
        while rest:
            factor *= prices.tag_factor[mode * len(prices.tags) + lowest_bit(rest)]
            rest &= rest - 1
        dc = prices.checks[mode][cell] if len(prices.checks[mode]) else 0
        if factor and dc <= prices.max_dc[mode]:
            price = (cost / factor + prices.extra[3 * mode + kind]) * prices.scale[mode]
            margin = _SAME_PRICE * price
            if price + margin < least or (price - margin <= least and dc < note >> DC_SHIFT):
                least, note = price, prices.mode[mode] | prices.mode[mode] << CHECK_MODE_SHIFT | dc << DC_SHIFT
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


@inline
def is_open(prices: PriceList, cell: int, modes: int) -> bool:
    return price_cell(prices, cell, LEVEL, 0, modes)[0] < INF


@helper
def price_body(
    grid: Grid, prices: PriceList, position: int, side: int, kind: int, tags: int, modes: int
) -> tuple[float, int]:
    """Return the price and the note of entering a body that is on the map. Going STRAIGHT_UP, it may dig out."""
    price, note, slope = -1.0, MODE_MASK | CHECK_MODE_MASK << CHECK_MODE_SHIFT, UPWARD if kind == STRAIGHT_UP else kind
    for number in range(side * side):
        cell = body_cell(grid, position, side, number)
        own, own_note = price_cell(prices, cell, slope, tags, modes)
        if own == INF and kind == STRAIGHT_UP and cell + grid.offset[DOWN] >= 0:
            own, own_note = price_cell(prices, cell + grid.offset[DOWN], slope, tags, prices.digging)
        if own == INF:
            return INF, 0
        price, note = _dearer(price, note, own, own_note)
    return price, note


@inline
def _admits(grid: Grid, prices: PriceList, position: int, side: int, tags: int, modes: int) -> bool:
    return price_body(grid, prices, position, side, LEVEL, tags, modes)[0] < INF


@helper
def _price_leaps(grid: Grid, prices: PriceList, position: int, has_space: bool) -> int:
    """Price a position in mid-air, for each kind of run, and return its flags."""
    flags = 0
    for kind in range(UPWARD + 1 if grid.levels > 1 else UPWARD):
        price, note = -1.0, MODE_MASK | CHECK_MODE_MASK << CHECK_MODE_SHIFT
        for number in range(grid.size * grid.size if has_space else 0):
            cell = body_cell(grid, position, grid.size, number)
            own, own_note = price_cell(prices, cell, kind, 0, prices.leaping_up if kind == UPWARD else prices.leaping)
            if own < INF:
                price, note = _dearer(price, note, own, own_note)
            elif not is_open(prices, cell, prices.ordinary):
                price = INF
            if kind == LEVEL and is_open(prices, cell, prices.taking_off):
                flags |= TAKEOFF
        price = price if price >= 0 else INF
        grid.leap_price[kind * grid.cells + position], grid.leap_notes[kind * grid.cells + position] = price, note
        note_other_price(grid, price)
    return flags | LEAPABLE * (grid.leap_price[position] < INF)


@helper
def _price_squeezes(grid: Grid, prices: PriceList, position: int, flags: int) -> None:
    squeezes = grid.squeezes
    for kind in range(squeezes.kinds):
        for is_full in range(2):
            for door in range(1 + squeezes.has_doors):
                price, note, tags = INF, 0, (0 if is_full else TIGHT_TAG) | door * DOOR_TAG
                if flags & (FITS if is_full else FITS_SMALL):
                    price, note = price_body(
                        grid, prices, position, grid.size - 1 + is_full, kind, tags, prices.ordinary
                    )
                place = squeeze_plane(squeezes, is_full == 1, door == 1, kind) * grid.cells + position
                if place >= grid.cells and not is_full and squeezes.price[position] == INF:
                    price = INF  # it cannot be there squeezed
                squeezes.price[place], squeezes.notes[place] = price, note
                note_other_price(grid, price)


@inline
def _has_space(grid: Grid, position: int, side: int, doors_divide: bool) -> bool:
    return has_room(grid, position, side) and (side == 1 or not is_divided(grid, position, side, doors_divide))


@helper
def _may_be_cut(grid: Grid, prices: PriceList, position: int, side: int) -> bool:
    """Return whether nothing keeps the mover from a position but such cells as pits and ponds."""
    if not _has_space(grid, position, side, not prices.passes_doors):
        return False
    for number in range(side * side):
        cell = body_cell(grid, position, side, number)
        if grid.flags[cell] & (SOLID | DOOR) and not is_open(prices, cell, prices.ordinary):
            return False
    return True


@helper
def _price_position(grid: Grid, prices: PriceList, position: int) -> int:
    """Price every kind of step into a position, and return its flags."""
    size, flags, price, note = grid.size, 0, INF, 0
    has_space = _has_space(grid, position, size, not prices.passes_doors)
    if has_space:
        price, note = price_body(grid, prices, position, size, LEVEL, 0, prices.ordinary)
    if price < INF:
        flags = FITS | FITS_SMALL | CLEAR | CLEAR_SMALL
    elif size > 1 and _has_space(grid, position, size - 1, not prices.passes_doors):
        flags = (FITS_SMALL | CLEAR_SMALL) * _admits(grid, prices, position, size - 1, 0, prices.ordinary)
    if grid.cuts_corners and not flags & FITS:
        flags |= CLEAR * _may_be_cut(grid, prices, position, size)
        flags |= CLEAR_SMALL * (size > 1 and _may_be_cut(grid, prices, position, size - 1))
    if size > 1:
        _price_squeezes(grid, prices, position, flags)
        if _has_space(grid, position, size, False) and not body_flags(grid, position, size)[0] & SOLID:
            flags |= WIDE
        if not flags & FITS:
            price, note = grid.squeezes.price[position], grid.squeezes.notes[position]
    grid.price[position], grid.notes[position] = price, note
    for kind in range(UPWARD, DOWNWARD + 1 if grid.levels > 1 else UPWARD):
        price, note = price_body(grid, prices, position, size, kind, 0, prices.ordinary) if flags & FITS else (INF, 0)
        grid.price[kind * grid.cells + position], grid.notes[kind * grid.cells + position] = price, note
        note_other_price(grid, price)
    if grid.descend_cost < INF:
        if flags & FITS and _admits(grid, prices, position, size, 0, prices.flying):
            flags |= SINKABLE
        if size > 1 and flags & FITS_SMALL and _admits(grid, prices, position, size - 1, TIGHT_TAG, prices.flying):
            flags |= SINKABLE_SMALL
    if len(grid.leap_price):
        flags |= _price_leaps(grid, prices, position, has_space) & (-1 if flags & FITS else ~TAKEOFF)
    return flags


@inline
def _count_prices(grid: Grid, cells: range, sign: int) -> None:
    """Count a run of level prices in (sign 1) or out (sign -1) of the grid's summary."""
    least, unusual, bargains, usual, low = bits_of(grid.cheapest), 0, 0, grid.usual_price, grid.low_price
    for cell in cells:
        price = grid.price[cell]
        least = min(least, bits_of(price))
        unusual += (price != usual) & (price < INF)
        bargains += price < low
    grid.cheapest = float_of(least)
    grid.bargains += sign * bargains
    grid.unusual += sign * unusual


@inline
def _summarise(grid: Grid) -> None:
    """A price that most of a sample has is the last one standing in a vote."""
    lead = grid.unusual = grid.bargains = 0
    grid.low_price = INF
    for number in range(_SAMPLE):
        price = grid.price[(number * 0x9E3779B1 & 0xFFFFFFFF) * grid.cells >> 32]
        if price < INF:
            grid.usual_price, grid.low_price = grid.usual_price if lead else price, min(grid.low_price, price)
            lead += 1 if price == grid.usual_price else -1
    _count_prices(grid, range(grid.cells), 1)


@inline
def _finish(grid: Grid, everything: bool) -> None:
    if everything:
        _summarise(grid)
    elif not grid.bargains:
        grid.cheapest = min(grid.low_price, grid.other_floor)


@inline
def _is_everything(grid: Grid, box: Box) -> bool:
    """Pricing the whole map also forgets prices that are no longer there, and reads none that were never set."""
    everything = line_count(window_of(box)) * (box.col_1 - box.col_0) == grid.cells
    if everything:
        grid.cheapest, grid.other_floor, grid.usual_price = INF, INF, 0.0
    return everything


@kernel
def describe_cells(grid: Grid, prices: PriceList, box: Box) -> None:
    for line in range(line_count(window_of(box))):
        for cell in line_of(grid, window_of(box), line):
            flags, admitted = 0, False
            for layer in range(len(prices.every_layer)):
                if 0 < prices.every_layer[layer][cell] < INF:
                    flags, admitted = flags | prices.layer_flags[layer], True
            tags = _tags_of(prices, cell)
            while tags:
                flags |= prices.tag_flags[lowest_bit(tags)]
                tags &= tags - 1
            if SPECIAL and (flags & HATCH or not flags & OPEN_AIR) and is_open(prices, cell, prices.ordinary):
                flags |= OPEN_AIR | CLINGS * (not is_open(prices, cell, prices.ordinary & ~prices.climbing))
            flags = (flags & ~FLOORED if flags & HATCH else flags) | (0 if admitted else SOLID | OPAQUE)
            grid.flags[cell] = grid.flags[cell] & ~CELL_FLAGS | flags & CELL_FLAGS


@kernel
def price_positions(grid: Grid, prices: PriceList, box: Box) -> None:
    """Price the positions of a box whose cells are described."""
    everything = _is_everything(grid, box)
    for line in range(line_count(window_of(box))):
        cells = line_of(grid, window_of(box), line)
        _count_prices(grid, range(0) if everything else cells, -1)
        for cell in cells:
            if SPECIAL:
                flags = _price_position(grid, prices, cell)
            else:
                grid.price[cell], grid.notes[cell] = price_cell(prices, cell, LEVEL, 0, prices.ordinary)
                is_soft = grid.cuts_corners and not grid.flags[cell] & (SOLID | DOOR)
                flags = FITS | CLEAR if grid.price[cell] < INF else CLEAR * is_soft
            grid.flags[cell] = grid.flags[cell] & CELL_FLAGS | flags
        _count_prices(grid, range(0) if everything else cells, 1)
    _finish(grid, everything)


@kernel
def price_bare_layer(grid: Grid, costs: Float64s, scale: float, box: Box) -> None:
    """Price a flat world that has one layer and nothing else."""
    everything, prices = _is_everything(grid, box), grid.price
    for line in range(1 if everything else box.row_1 - box.row_0):
        cells = range(grid.cells) if everything else line_of(grid, window_of(box), line)
        _count_prices(grid, range(0) if everything else cells, -1)
        for cell in cells:
            prices[cell] = max(costs[cell] * scale, 0.0 if costs[cell] else INF)
        _count_prices(grid, range(0) if everything else cells, 1)
    _finish(grid, everything)
