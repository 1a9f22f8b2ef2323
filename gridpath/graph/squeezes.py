"""Working out each stance's level squeezes ahead, so that a search reads a word where it would try every corner."""

import functools
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..compiler.bits import lowest_bit
from ..compiler.jit import helper, inline, kernel
from ..kernels.geometry.bodies import body_cell, body_size
from ..kernels.geometry.cells import coordinates, line_count, line_of, window_of
from ..kernels.geometry.directions import LEVEL_DIRECTIONS, LEVEL_STEPS, STEPS
from ..kernels.geometry.states import CORNERS, EACH_CORNER, block_fits, corner_offset
from ..kernels.grid import FITS, INF, IRREGULAR, STRAIGHT_UP, Box, Grid, Squeezes
from ..kernels.rules.hops import steps_from


def new_squeezes(grid: Grid, has_doors: bool) -> Squeezes:
    kinds = 1 if grid.levels == 1 else STRAIGHT_UP + 1
    places = 2 * kinds * (1 + has_doors) * grid.cells
    squeezes = Squeezes(price=np.empty(places), notes=np.empty(places, np.int32), kinds=kinds, has_doors=has_doors)
    squeezes.exits, squeezes.entries = np.zeros((2, grid.cells), np.uint32)
    squeezes.leaving, squeezes.entering = np.zeros((2, CORNERS * grid.cells), np.uint32)
    squeezes.block_steps = _block_steps()
    return squeezes


@functools.cache
def _block_steps() -> NDArray[np.uint32]:
    table, masks = np.zeros((CORNERS, LEVEL_STEPS + 1), np.uint32), np.arange(LEVEL_STEPS + 1, dtype=np.uint32)
    for own, corner, direction in product(range(CORNERS), range(CORNERS), range(LEVEL_DIRECTIONS)):
        _, down, across = STEPS[direction]
        step = 0, down + (corner >> 1) - (own >> 1), across + (corner & 1) - (own & 1)
        if step in STEPS:
            table[own] |= (masks >> STEPS.index(step) & 1) << LEVEL_DIRECTIONS * corner + direction
    return table.reshape(-1)


@inline
def _has_door(grid: Grid, position: int) -> bool:
    doors = 0
    if grid.squeezes.has_doors:
        count, width = body_size(grid, position, grid.size - 1)
        for number in range(count):
            doors |= grid.doors[body_cell(grid, position, width, number)]
    return doors != 0


@helper
def _squeezes_of(grid: Grid, block: int, own: int, is_full: bool, fitting: int, backward: bool) -> int:
    """`fitting` has the directions in which the next block fits. `block` is only an origin: it may be off the map."""
    squeezes, ways = grid.squeezes, 0
    for corner in range(own, CORNERS if is_full else own + 1):
        body = block + corner_offset(grid, corner)
        steps = squeezes.entries[body] if backward else squeezes.exits[body]
        if steps > LEVEL_STEPS or _has_door(grid, body):
            return IRREGULAR
        ways |= squeezes.block_steps[corner * (LEVEL_STEPS + 1) + steps]
    ways &= (grid.every_step & LEVEL_STEPS) * EACH_CORNER
    found = 0 if is_full else (ways | ways >> 8 | ways >> 16 | ways >> 24) & fitting
    ways &= ~(fitting * EACH_CORNER)
    while ways:
        bit, ways = lowest_bit(ways), ways & (ways - 1)
        found |= int(squeezes.price[block + grid.offset[bit & 7] + corner_offset(grid, bit >> 3)] < INF) << bit
    return found


@inline
def _mark_stance(grid: Grid, cell: int, corner: int) -> None:
    level, row, col = coordinates(grid, cell)
    row, col, leaving, entering = row - (corner >> 1), col - (corner & 1), 0, 0
    is_full = not corner and grid.flags[cell] & FITS != 0
    if is_full:
        has_any = steps_from(grid, cell, False) & steps_from(grid, cell, True) != grid.every_step
    else:
        has_any = grid.squeezes.exits[cell] | grid.squeezes.entries[cell] != 0 and not block_fits(grid, level, row, col)
    if has_any:
        block, fitting = cell - corner_offset(grid, corner), 0
        for direction in range(LEVEL_DIRECTIONS):
            fitting |= block_fits(grid, level, row + grid.d_row[direction], col + grid.d_col[direction]) << direction
        leaving = _squeezes_of(grid, block, corner, is_full, fitting, False)
        entering = _squeezes_of(grid, block, corner, is_full, fitting, True)
        if entering != IRREGULAR and not is_full and grid.squeezes.price[cell] == INF:
            entering = 0
    grid.squeezes.leaving[CORNERS * cell + corner], grid.squeezes.entering[CORNERS * cell + corner] = leaving, entering


@kernel
def mark_squeezes(grid: Grid, box: Box) -> None:
    """The steps within two cells of the box are marked."""
    for line in range(line_count(window_of(box))):
        for cell in line_of(grid, window_of(box), line):
            for corner in range(CORNERS):
                _mark_stance(grid, cell, corner)
