"""The ways that cells tile a map, and what hexagons rule out."""

import math
from typing import Any

from .errors import InvalidValueError

SQUARE = "square"
GRIDS = (SQUARE, "odd-r", "even-r", "odd-q", "even-q")
HEXAGON_PITCH = math.sqrt(3) / 2  # from one row of hexagons to the next, where neighbours' centres are 1 apart


def is_shifted(grid: str, row: Any, col: Any) -> Any:
    """Return 1 for the hexagons that lie half a cell further right, or down, and 0 for the others."""
    return ((row if grid.endswith("r") else col) + grid.startswith("even")) & 1


def layout_from(grid: str, row: int, col: int) -> str:
    """Return the layout of the part of a map that begins at a cell."""
    return grid if grid == SQUARE else f"{'even' if is_shifted(grid, row, col) else 'odd'}-{grid[-1]}"


def touch(grid: str, a: Any, b: Any) -> Any:
    """Return whether cells whose rows and columns differ by at most 1 touch. Each is a row and a column, or arrays."""
    if grid == SQUARE:
        return True
    down, across = b[0] - a[0], b[1] - a[1]
    onward = across if grid.endswith("r") else down
    return (down == 0) | (across == 0) | (onward == 2 * is_shifted(grid, a[0], a[1]) - 1)


def check_levels(grid: str, shape: tuple[int, ...]) -> None:
    if grid != SQUARE and len(shape) == 3:
        raise InvalidValueError(f"A map of hexagons cannot have levels, but this {grid} one has the shape {shape}.")


def check_size(grid: str, size: int) -> None:
    if grid != SQUARE and size > 1:
        raise InvalidValueError(f"size is {size}, but on hexagons every creature has the size 1.")
