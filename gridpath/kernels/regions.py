"""Regions: a union-find forest in which positions that some move joins, either way, share a root."""

from ..compiler.bits import lowest_bit
from ..compiler.bundle import Int32s
from ..compiler.jit import inline, kernel
from .grid import INF, Box, Grid, cell_in, steps_from
from .moves import add_special_moves
from .work import GENERAL, Ask, Work


@inline
def _root(regions: Int32s, position: int) -> int:
    while regions[position] != position:
        regions[position] = regions[regions[position]]
        position = regions[position]
    return position


@inline
def _join(regions: Int32s, a: int, b: int) -> None:
    if regions[a] != regions[b]:
        a, b = _root(regions, a), _root(regions, b)
        regions[max(a, b)] = min(a, b)


@kernel
def join_regions(grid: Grid, work: Work, ask: Ask, box: Box) -> int:
    """Join the ends of every move that starts in a box."""
    regions = ask.regions
    work.fault = 0
    for level in range(box.level_0, box.level_1):
        for row in range(box.row_0, box.row_1):
            first = (level * grid.rows + row) * grid.cols
            for position in range(first + box.col_0, first + box.col_1):
                if grid.price[position] == INF:
                    continue
                exits = steps_from(grid, position, False)
                while exits:
                    _join(regions, position, position + grid.offset[lowest_bit(exits)])
                    exits &= exits - 1
                if GENERAL:
                    work.move_count = 0
                    for odd in range(1 + grid.alternating):
                        add_special_moves(grid, work, ask, position, odd, False)
                    for move in range(work.move_count):
                        _join(regions, position, cell_in(grid, work.move_state[move]))
    return work.fault


@kernel
def flatten_regions(ask: Ask) -> None:
    """Point every position at its root. A parent is always lower than its child, so one pass does it."""
    for position in range(len(ask.regions)):
        ask.regions[position] = ask.regions[ask.regions[position]]
