"""Whether one cell or body is in range of another."""

import math

from ...compiler.jit import helper, inline
from ..ask import CIRCLE, DIAMOND, SQUARE, USUAL_SHAPE, Goal
from ..grid import Grid
from ..work import Meter
from .bodies import extent
from .cells import coordinates, distance_across, point_gaps, squared_length
from .sight import sees

Body = tuple[int, int]  # its first cell and its side


@inline
def is_square_range(grid: Grid, goal: Goal) -> bool:
    return goal.shape == SQUARE or (goal.shape == USUAL_SHAPE and grid.has_diagonals)


@inline
def _measure(grid: Grid, goal: Goal, levels: int, down: int, across: int) -> float:
    """Return how far the signed gaps between two points are, by the goal's shape."""
    if is_square_range(grid, goal):
        return float(max(abs(levels), max(abs(down), abs(across))))
    if goal.shape == DIAMOND:
        return float(abs(levels) + abs(down) + abs(across))
    if goal.shape == CIRCLE:
        return math.sqrt(squared_length(grid, levels, down, across))
    return distance_across(grid, levels, down, across, 0)


@inline
def _farthest(goal: Goal) -> float:
    return float(goal.within) if goal.shape == USUAL_SHAPE else goal.most


@inline
def gaps_are_in_range(grid: Grid, goal: Goal, levels: int, down: int, across: int) -> bool:
    return goal.least <= _measure(grid, goal, levels, down, across) <= _farthest(goal)


@inline
def cells_are_in_range(grid: Grid, goal: Goal, a: int, b: int) -> bool:
    levels, down, across = point_gaps(grid, a, b)
    return gaps_are_in_range(grid, goal, levels, down, across)


@helper
def _apart(grid: Grid, goal: Goal, a: Body, b: Body) -> float:
    """Return how far apart the nearest cells of two bodies are."""
    levels, down, across = point_gaps(grid, a[0], b[0])
    down, across = max(0, max(down - a[1], -down - b[1]) + 1), max(0, max(across - a[1], -across - b[1]) + 1)
    return _measure(grid, goal, levels, down, across)


@helper
def in_range(grid: Grid, meter: Meter, goal: Goal, body: Body, cell: int, whole: Body, needs_sight: bool) -> bool:
    """Return whether a body has in range a cell of another, `whole`, no part of which is too near."""
    meter.effort += 1
    if _apart(grid, goal, body, (cell, 1)) > _farthest(goal):
        return False
    if goal.least > 0 and _apart(grid, goal, body, whole) < goal.least:
        return False
    if not needs_sight:
        return True
    if body[1] == 1:
        return sees(grid, meter, body[0], cell)
    (_, row, col), (_, to_row, to_col) = coordinates(grid, body[0]), coordinates(grid, cell)
    height, width = extent(grid, body[0], body[1])
    for down in range(max(0, to_row - row - goal.within), min(height, to_row - row + goal.within + 1)):
        for across in range(max(0, to_col - col - goal.within), min(width, to_col - col + goal.within + 1)):
            part = body[0] + down * grid.cols + across
            if _apart(grid, goal, (part, 1), (cell, 1)) <= _farthest(goal) and sees(grid, meter, part, cell):
                return True
    return False


@inline
def whole_of(goal: Goal, number: int, cell: int) -> Body:
    """Return the body that one of `goal.ranged` belongs to."""
    return (goal.anchors[number], goal.spans[number]) if len(goal.anchors) else (cell, 1)
