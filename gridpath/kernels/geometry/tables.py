"""The part of a grid that follows from the map's shape and the rules' layout, diagonals and corners."""

import math
from typing import Any

import numpy as np

from ...compiler.jit import in_python
from ..grid import DOWNWARD, IGNORE, LEVEL, LOOSE, STRICT, TIE, UPWARD, Grid
from .cells import row_divider, squared_length
from .directions import LEVEL_DIRECTIONS, MOST_ORDERS, STEPS, axis_orders
from .hexagons import point_of

_HEXAGON_HEADINGS = (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)  # in turn, where rows are shifted
_SQUARE_CORNERS = (3, -3), (3, 3), (3, 3), (-3, 3)  # see `sectors.far_corner`
_HEXAGON_CORNERS = (2, -2), (4, 2), (2, 4), (-2, 2)
_point_of: Any = in_python(point_of)
_squared_length: Any = in_python(squared_length)


def lay_out(shape: tuple[int, ...], diagonals: str | float, corners: str, size: int, layout: str) -> Grid:
    """Return a grid with its dimensions and its table of steps, and no planes yet."""
    is_hexagonal, shifts_rows = layout != "square", layout.endswith("-r")
    if is_hexagonal:
        diagonals, corners = "equal", "ignore"
    levels, rows, cols = (1, *shape)[-3:]
    cells = levels * rows * cols
    d_level, d_row, d_col = np.array(STEPS, np.int64).T.copy()
    axes = np.count_nonzero(STEPS, axis=1)
    two, three = diagonal_lengths(diagonals)
    orders = np.full((len(STEPS), MOST_ORDERS, 3), -1, np.int64)
    for direction in range(len(STEPS)):
        found = [(direction,)] if is_hexagonal else axis_orders(direction)
        orders[direction, : len(found), : len(found[0])] = found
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
        sectors=_sectors(is_hexagonal, shifts_rows).reshape(-1),
        far_corners=np.array(_HEXAGON_CORNERS if is_hexagonal else _SQUARE_CORNERS, np.int64).reshape(-1),
        is_hexagonal=is_hexagonal,
        halves_rows=layout.endswith("-q"),
        halves_cols=shifts_rows,
        stagger=layout.startswith("even"),
        corners={"strict": STRICT, "solid": STRICT, "loose": LOOSE, "ignore": IGNORE}[corners],
        cuts_corners=corners == "solid" and diagonals != "none",
        has_diagonals=diagonals != "none" and not is_hexagonal,
        alternating=alternating,
        parity_bits=alternating,
        steps_are_equal=bool(length.max() == 1 and not alternating),
        second=two - 1,
        third=three - two,
    )


def _sectors(is_hexagonal: bool, shifts_rows: bool) -> Any:
    if is_hexagonal:
        headings = np.array(_HEXAGON_HEADINGS, np.int64)[:, :: 1 if shifts_rows else -1]
        return np.hstack([headings, np.roll(headings, -2, axis=0)])
    wedges = [((down, 0), (0, across)) for down in (1, -1) for across in (1, -1)]
    return np.array([wedge[::order] for wedge in wedges for order in (1, -1)], np.int64)


def diagonal_lengths(diagonals: str | float) -> tuple[float, float]:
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
    shape = grid.levels, grid.rows, grid.cols
    (levels, *cells), (level, *cell) = np.unravel_index(sources, shape), np.unravel_index(target, shape)
    (ys, xs), (y, x) = _point_of(grid, *cells), _point_of(grid, *cell)
    return _squared_length(grid, levels - level, ys - y, xs - x)


def pushed_length(grid: Grid, direction: int, odd: int) -> float:
    """Return the length of a step in any direction, also one that the rules give no mover."""
    axes = sum(map(abs, STEPS[direction]))
    return 1 + (axes > 1) * (grid.second + odd) + (axes > 2) * grid.third
