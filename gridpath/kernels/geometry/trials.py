"""Trying all of a cell's neighbours at once. Whether one step improves on its end is a coin toss to the processor."""

from ...compiler.bundle import Float64s
from ...compiler.jit import inline
from ...compiler.lanes import undercut_at_one_price, undercut_at_their_price
from ..grid import TIE, Grid
from ..switches import FLAT
from .directions import (
    DIAGONAL_STEPS,
    DOWN,
    LEVEL_STEPS,
    SLOPING_STEPS,
    TRIAL_HAIR_SHORTER,
    TRIAL_ODD,
    TRIAL_SLOPING,
    UP,
    steps_to_level,
)
from .states import split


@inline
def _has_margin(grid: Grid, cell: int) -> bool:
    return (cell > grid.cols) & (cell < grid.cells - grid.cols - 2)


@inline
def _undercut(grid: Grid, weights: Float64s, priced: int, state: int, base: float, first: int, backward: bool) -> int:
    """`priced` is the place in `grid.price` of the middle of the eight or, backward, of the one that they enter."""
    if backward:
        return undercut_at_one_price(grid.price[priced], weights, state, grid.cols, base, grid.trial_lengths, first)
    return undercut_at_their_price(grid.price, priced, weights, state, grid.cols, base, grid.trial_lengths, first)


@inline
def promising_steps(grid: Grid, weights: Float64s, state: int, steps: int, backward: bool, ties_too: bool) -> int:
    """Return a part of a mask of steps that holds all those that would lower the weight of their ends."""
    cell, odd, _ = split(grid, state)
    if not _has_margin(grid, cell) or (not FLAT and not steps):
        return steps
    weight = weights[state]
    base, first = (weight - 4 * TIE * abs(weight), TRIAL_HAIR_SHORTER) if ties_too else (weight + TIE * abs(weight), 0)
    better = _undercut(grid, weights, cell, state, base, first, backward) | ~LEVEL_STEPS
    if not FLAT and grid.alternating:  # a diagonal leads to the other parity
        first += TRIAL_ODD * (odd ^ backward)
        diagonals = _undercut(grid, weights, cell, cell + (1 - odd) * grid.cells, base, first, backward)
        better = better & ~DIAGONAL_STEPS | diagonals & DIAGONAL_STEPS
    elif not FLAT and steps & SLOPING_STEPS:
        for vertical in range(UP, DOWN + 1):
            middle = cell + grid.offset[vertical]
            if _has_margin(grid, middle):
                priced = grid.price_start[vertical ^ 1] + cell if backward else grid.price_start[vertical] + middle
                ring = _undercut(grid, weights, priced, middle, base, first + TRIAL_SLOPING, backward)
                better &= ~steps_to_level(~ring & LEVEL_STEPS, vertical)
    return steps & better
