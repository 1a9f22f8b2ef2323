"""Cells as users give them, and the flat indices that everything else uses: `index = np.ravel_multi_index(cell)`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import checking
from .errors import InvalidTypeError, InvalidValueError, LimitError, brief
from .layouts import touch
from .limits import MAX_CELLS

Cell = tuple[int, ...]
Shape = tuple[int, ...]
Indices = NDArray[np.int64]


def check_shape(shape: Shape, what: str) -> Shape:
    """Return the shape of a map: two or three axes, none empty, within the limit."""
    if len(shape) not in (2, 3) or 0 in shape:
        raise InvalidValueError(f"{what} has the shape {shape}; a map is (rows, cols) or (levels, rows, cols), none 0.")
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"{what} has the shape {shape}, past the limit of {MAX_CELLS:,} cells.")
    return shape


def index_of(cell: Any, shape: Shape, what: str = "The cell") -> int:
    """Return the flat index of one cell, or raise if it is not a cell of the map."""
    if not isinstance(cell, tuple | list) and not (isinstance(cell, np.ndarray) and cell.ndim == 1):
        raise InvalidTypeError(f"{what} must be {_form(shape)}, not {brief(cell)}.")
    if len(cell) != len(shape):
        raise InvalidValueError(f"{what} {brief(cell)} must be {_form(shape)} on a map of shape {shape}.")
    index = 0
    for axis, extent in enumerate(shape):
        coordinate = cell[axis]
        if type(coordinate) is not int:
            number = checking.real(coordinate, f"Each coordinate of {what.lower()}")
            if not number.is_integer():
                raise InvalidValueError(f"{what} {brief(cell)} must have whole coordinates.")
            coordinate = int(number)
        if not 0 <= coordinate < extent:
            raise InvalidValueError(f"{what} {brief(_plain(cell))} is off the map, whose shape is {shape}.")
        index = index * extent + coordinate
    return index


def indices_of(cells: Any, shape: Shape, what: str = "The cell") -> Indices:
    """Return the flat indices of an n × ndim array, or a list, of cells."""
    if type(cells) is np.ndarray and cells.dtype.kind in "iu" and cells.shape[1:] == (len(shape),):
        if len(cells) > MAX_CELLS:
            raise LimitError(f"There are {len(cells):,} cells in one list, past the limit of {MAX_CELLS:,}.")
        try:
            return np.ravel_multi_index(tuple(cells.T), shape).astype(np.int64, copy=False)
        except (ValueError, TypeError):
            pass  # the loop below names the cell at fault
    return np.array([index_of(cell, shape, what) for cell in checking.collection(cells, "cells")], np.int64)


def cell_of(index: int, shape: Shape) -> Cell:
    """Return the cell at a flat index."""
    row, col = divmod(int(index), shape[-1])
    return (row, col) if len(shape) == 2 else (*divmod(row, shape[1]), col)


def cells_of(indices: NDArray[np.integer], shape: Shape) -> Indices:
    """Return the n × ndim array of the cells at flat indices."""
    cells = np.empty((len(indices), len(shape)), np.int64)
    rest = indices
    for axis in range(len(shape) - 1, 0, -1):
        higher = rest // shape[axis]
        cells[:, axis] = rest - higher * shape[axis]
        rest = higher
    cells[:, 0] = rest
    return cells


def neighbours(a: Any, b: Any, shape: Shape, grid: str) -> tuple[int, int]:
    """Return the indices of two neighbouring cells, lower first."""
    low, high = sorted((index_of(a, shape), index_of(b, shape)))
    first, second = cell_of(low, shape), cell_of(high, shape)
    if max(abs(x - y) for x, y in zip(first, second, strict=True)) != 1:
        raise InvalidValueError(f"The cells {_plain(a)} and {_plain(b)} are not neighbours.")
    if not touch(grid, first, second):
        raise InvalidValueError(f"The cells {_plain(a)} and {_plain(b)} are not neighbours on {grid} hexagons.")
    return low, high


def neighbour_pairs(pairs: Any, shape: Shape, grid: str) -> Indices:
    """Return `neighbours` for each of many pairs of cells, as an n × 2 array."""
    firsts: Any
    seconds: Any
    if isinstance(pairs, np.ndarray) and pairs.shape[1:] == (2, len(shape)):
        firsts, seconds = pairs[:, 0], pairs[:, 1]
    else:
        firsts, seconds = [], []
        for pair in checking.collection(pairs, "pairs"):
            if len(ends := checking.collection(pair, "Each of pairs")) != 2:
                raise InvalidValueError(f"Each of pairs must be two cells, not {brief(pair)}.")
            firsts.append(ends[0])
            seconds.append(ends[1])
    a, b = indices_of(firsts, shape), indices_of(seconds, shape)
    ones, others = cells_of(a, shape).T, cells_of(b, shape).T
    for number in np.flatnonzero(~((np.abs(ones - others).max(axis=0) == 1) & touch(grid, ones, others)))[:1]:
        neighbours(firsts[number], seconds[number], shape, grid)  # raises
    return np.stack([np.minimum(a, b), np.maximum(a, b)], axis=1)


def _form(shape: Shape) -> str:
    return "(row, col)" if len(shape) == 2 else "(level, row, col)"


def _plain(cell: Any) -> tuple[Any, ...]:
    return tuple(x.item() if isinstance(x, np.generic) else x for x in cell)
