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
from .states import CORNERS, corner_offset, split, state_of


@inline
def _has_margin(grid: Grid, cell: int) -> bool:
    return (cell > grid.cols) & (cell < grid.cells - grid.cols - 2)


@inline
def _undercut(
    grid: Grid, weights: Float64s, prices: Float64s, priced: int, state: int, bar: tuple[float, int], backward: bool
) -> int:
    """`priced` is the place in `prices` of the middle of the eight or, backward, of the one that they enter."""
    if backward:
        return undercut_at_one_price(prices[priced], weights, state, grid.cols, bar[0], grid.trial_lengths, bar[1])
    return undercut_at_their_price(prices, priced, weights, state, grid.cols, bar[0], grid.trial_lengths, bar[1])


@inline
def _bar(weight: float, ties_too: bool) -> tuple[float, int]:
    """Return the weight to try from, and the first of the `trial_lengths`."""
    return (weight - 4 * TIE * abs(weight), TRIAL_HAIR_SHORTER) if ties_too else (weight + TIE * abs(weight), 0)


@inline
def _undercut_level(
    grid: Grid,
    weights: Float64s,
    prices: Float64s,
    priced: int,
    state: int,
    odd: int,
    bar: tuple[float, int],
    backward: bool,
) -> int:
    better = _undercut(grid, weights, prices, priced, state, bar, backward)
    if not FLAT and grid.alternating:  # a diagonal leads to the other parity
        bar = bar[0], bar[1] + TRIAL_ODD * (odd ^ backward)
        diagonals = _undercut(grid, weights, prices, priced, state + (1 - 2 * odd) * grid.cells, bar, backward)
        better = better & ~DIAGONAL_STEPS | diagonals & DIAGONAL_STEPS
    return better


@inline
def promising_steps(grid: Grid, weights: Float64s, state: int, steps: int, backward: bool, ties_too: bool) -> int:
    """Return a part of a mask of steps that holds all those that would lower the weight of their ends."""
    cell, odd, _ = split(grid, state)
    if not _has_margin(grid, cell) or (not FLAT and not steps):
        return steps
    bar = _bar(weights[state], ties_too)
    better = _undercut_level(grid, weights, grid.price, cell, state, odd, bar, backward) | ~LEVEL_STEPS
    if not FLAT and not grid.alternating and steps & SLOPING_STEPS:
        for vertical in range(UP, DOWN + 1):
            middle = cell + grid.offset[vertical]
            if _has_margin(grid, middle):
                priced = grid.price_start[vertical ^ 1] + cell if backward else grid.price_start[vertical] + middle
                ring = _undercut(grid, weights, grid.price, priced, middle, (bar[0], bar[1] + TRIAL_SLOPING), backward)
                better &= ~steps_to_level(~ring & LEVEL_STEPS, vertical)
    return steps & better


@inline
def promising_squeezes(grid: Grid, weights: Float64s, state: int, mask: int, backward: bool, ties_too: bool) -> int:
    """The same for a mask of level squeezes. Those into one corner end in eight neighbouring states."""
    cell, odd, own_corner = split(grid, state)
    block, bar, better = cell - corner_offset(grid, own_corner), _bar(weights[state], ties_too), 0
    if not (_has_margin(grid, block) & _has_margin(grid, block + corner_offset(grid, CORNERS - 1))):
        return mask
    for corner in range(CORNERS):
        middle = block + corner_offset(grid, corner)
        prices = grid.squeezes.price if (own_corner if backward else corner) else grid.price
        priced, around = cell if backward else middle, state_of(grid, middle, odd, corner)
        better |= _undercut_level(grid, weights, prices, priced, around, odd, bar, backward) << 8 * corner
    return mask & better
