"""Finding the drops from a position. Each is an edge, which `kernels.rules.drops` unfolds."""

from ..compiler.bits import lowest_bit
from ..compiler.jit import helper, inline
from ..kernels.geometry.bodies import body_cell, body_flags
from ..kernels.geometry.cells import neighbour
from ..kernels.geometry.directions import DOWN, LEVEL_STEPS
from ..kernels.grid import DROP, FITS, GROUND, SOLID, Grid
from ..kernels.rules.forced import is_falling, way_is_open
from .edges import add_edge
from .price_list import PriceList
from .pricing import is_open, note_other_price


@inline
def _has_footing(grid: Grid, prices: PriceList, position: int) -> bool:
    for number in range(grid.size * grid.size):
        if is_open(prices, body_cell(grid, position, grid.size, number), prices.taking_off):
            return True
    return False


@inline
def _landing(grid: Grid, source: int, direction: int) -> int:
    """Return where the mover lands after going straight out until nothing holds it up, or -1 if it may not."""
    here, size, levels = neighbour(grid, source, direction), grid.size, 0
    if here < 0 or body_flags(grid, here, size)[1] & (GROUND | SOLID):  # so it is with most
        return -1
    here = source
    for step in range(size):
        if step and not body_flags(grid, here, size)[0] & GROUND:
            break
        if not way_is_open(grid, here, size, direction):
            return -1
        here += grid.offset[direction]
    while levels <= grid.drop_levels and is_falling(grid, here, size):
        here, levels = here + grid.offset[DOWN], levels + 1
    return here if 0 < levels <= grid.drop_levels and grid.flags[here] & FITS else -1


@helper
def mark_drops(grid: Grid, prices: PriceList, source: int) -> None:
    """The mover fits at `source`."""
    directions = grid.every_step & LEVEL_STEPS if _has_footing(grid, prices, source) else 0
    while directions:
        target = _landing(grid, source, lowest_bit(directions))
        directions &= directions - 1
        if target >= 0:
            add_edge(grid.edges, source, target, DROP, grid.drop_price, grid.drop_mode)
            note_other_price(grid, grid.drop_price)
