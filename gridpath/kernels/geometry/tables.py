"""The part of a grid that follows from the map's shape and the rules' diagonals and corners."""

import math
from typing import Any

import numpy as np

from ..grid import DOWNWARD, IGNORE, LEVEL, LOOSE, STRICT, TIE, UPWARD, Grid
from .cells import row_divider
from .directions import LEVEL_DIRECTIONS, MOST_ORDERS, STEPS, axis_orders


def lay_out(shape: tuple[int, ...], diagonals: str | float, corners: str, size: int) -> Grid:
    """Return a grid with its dimensions and its table of steps, and no planes yet."""
    levels, rows, cols = (1, *shape)[-3:]
    cells = levels * rows * cols
    d_level, d_row, d_col = np.array(STEPS, np.int64).T.copy()
    axes = np.count_nonzero(STEPS, axis=1)
    two, three = _diagonal_lengths(diagonals)
    orders = np.full((len(STEPS), MOST_ORDERS, 3), -1, np.int64)
    for direction in range(len(STEPS)):
        found = axis_orders(direction)
        orders[direction, : len(found), : axes[direction]] = found
    direction_of = np.full((3, 3, 3), -1, np.int64)
    direction_of[d_level + 1, d_row + 1, d_col + 1] = np.arange(len(STEPS))
    alternating = diagonals == "alternating"
    length = np.array([0, 1, 0, 0] if diagonals == "none" else [0, 1, two, three], np.float64)[axes]
    flips = ((axes > 1) & alternating).astype(np.int64)
    directions = LEVEL_DIRECTIONS if levels == 1 else len(STEPS)
    return Grid(
        levels=levels,
        rows=rows,
        cols=cols,
        **row_divider(cols),
        cells=cells,
        size=size,
        layers=(1 + alternating) * (1 if size == 1 else 4),
        directions=directions,
        every_step=sum(1 << direction for direction in range(directions) if length[direction]),
        offset=(d_level * rows + d_row) * cols + d_col,
        d_level=d_level,
        d_row=d_row,
        d_col=d_col,
        length=length,
        trial_lengths=np.outer([1, 1 - 4 * TIE], [length[:8], length[:8] + flips[:8], length[8:24:2]]).reshape(-1),
        flips=flips,
        price_start=np.array([LEVEL, UPWARD, DOWNWARD], np.int64)[d_level] * cells,
        orders=orders.reshape(-1),
        direction_of=direction_of.reshape(-1),
        corners={"strict": STRICT, "loose": LOOSE, "ignore": IGNORE}[corners],
        has_diagonals=diagonals != "none",
        alternating=alternating,
        parity_bits=alternating,
        steps_are_equal=bool(length.max() == 1 and not alternating),
        second=two - 1,
        third=three - two,
    )


def _diagonal_lengths(diagonals: str | float) -> tuple[float, float]:
    """Return how far it is to a neighbour across two axes and across three."""
    if not isinstance(diagonals, str):
        return diagonals, diagonals
    return {"none": (2, 3), "exact": (math.sqrt(2), math.sqrt(3))}.get(diagonals, (1, 1))


def _gaps(grid: Grid, sources: Any, targets: Any) -> list[Any]:
    shape = grid.levels, grid.rows, grid.cols
    return [to - at for to, at in zip(np.unravel_index(targets, shape), np.unravel_index(sources, shape), strict=True)]


def direction_numbers(grid: Grid, sources: Any, targets: Any) -> Any:
    """Return the direction from each of some cells to a neighbour."""
    return np.asarray(grid.direction_of).reshape(3, 3, 3)[tuple(gap + 1 for gap in _gaps(grid, sources, targets))]


def squared_distances(grid: Grid, sources: Any, target: int) -> Any:
    """Return the square of the straight line from each of some cells to one."""
    return sum(gap * gap for gap in _gaps(grid, sources, target))


def pushed_length(grid: Grid, direction: int, odd: int) -> float:
    """Return the length of a step in any direction, also one that the rules give no mover."""
    axes = sum(map(abs, STEPS[direction]))
    return 1 + (axes > 1) * (grid.second + odd) + (axes > 2) * grid.third
