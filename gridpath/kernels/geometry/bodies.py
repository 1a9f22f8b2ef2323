"""What a square body covers, and what stands between neighbouring cells."""

from ...compiler.bits import quotient
from ...compiler.jit import helper, inline
from ..grid import FITS, FLOORED, SOLID, Grid, flags_at
from ..switches import FLAT
from .cells import coordinates
from .directions import DOWN, LEVEL_DIRECTIONS, MOST_ORDERS, UP


@inline
def side_at(grid: Grid, position: int) -> int:
    """Return the side of the body whose first cell is a position: one less than its size where it has to squeeze."""
    if FLAT:
        return 1
    return grid.size if grid.size == 1 or grid.flags[position] & FITS else grid.size - 1


@inline
def extent(grid: Grid, position: int, side: int) -> tuple[int, int]:
    """Return how many of a body's rows and columns are on the map."""
    if side == 1:
        return 1, 1
    _, row, col = coordinates(grid, position)
    return min(side, grid.rows - row), min(side, grid.cols - col)


@inline
def body_size(grid: Grid, position: int, side: int) -> tuple[int, int]:
    """Return how many cells of a body are on the map, and the width that `body_cell` wants."""
    height, width = extent(grid, position, side)
    return height * width, width


@inline
def body_cell(grid: Grid, position: int, width: int, number: int) -> int:
    return position + number + quotient(number, width) * (grid.cols - width) if number else position


@inline
def body_flags(grid: Grid, position: int, side: int) -> tuple[int, int]:
    """Return the flags that any of a body's cells has, and those that all have."""
    some, every = 0, -1
    count, width = body_size(grid, position, side)
    for number in range(count):
        flags = flags_at(grid, body_cell(grid, position, width, number))
        some |= flags
        every &= flags
    return some, every


@inline
def danger_at(grid: Grid, position: int, side: int) -> float:
    worst = 0.0
    if len(grid.danger):
        count, width = body_size(grid, position, side)
        for number in range(count):
            worst = max(worst, grid.danger[body_cell(grid, position, width, number)])
    return worst


@inline
def has_room(grid: Grid, position: int, side: int) -> bool:
    """Return whether a body is wholly on the map."""
    return extent(grid, position, side) == (side, side)


@helper
def crossed(grid: Grid, position: int, side: int, direction: int) -> tuple[bool, bool]:
    """Return whether some cell of a body meets a thin wall or floor, and a closed door, in one step on the map."""
    walls = doors = 0
    vertical = grid.has_floors and (direction == UP or direction == DOWN)
    if vertical or len(grid.walls):
        count, width = body_size(grid, position, side)
        for number in range(count):
            cell = body_cell(grid, position, width, number)
            if len(grid.walls):
                walls |= grid.walls[cell]
                doors |= grid.doors[cell]
            if vertical:
                other = cell + grid.offset[direction]
                if grid.flags[max(cell, other)] & FLOORED and not grid.flags[min(cell, other)] & SOLID:
                    walls = -1
    return (walls >> direction) & 1 == 1, (doors >> direction) & 1 == 1


@inline
def is_shut(grid: Grid, position: int, side: int, direction: int) -> bool:
    wall, door = crossed(grid, position, side, direction)
    return wall or door


@helper
def is_divided(grid: Grid, position: int, side: int, doors_too: bool) -> bool:
    """Return whether a thin wall lies between two cells of a body that is on the map."""
    if len(grid.walls):
        for row in range(side):
            for col in range(side):
                cell = position + row * grid.cols + col
                shut = grid.walls[cell] | grid.doors[cell] if doors_too else grid.walls[cell]
                if shut:
                    for direction in range(LEVEL_DIRECTIONS):
                        inside = 0 <= row + grid.d_row[direction] < side and 0 <= col + grid.d_col[direction] < side
                        if inside and (shut >> direction) & 1:
                            return True
    return False


@inline
def has_corner(grid: Grid, direction: int) -> bool:
    return grid.orders[direction * MOST_ORDERS * 3 + 1] >= 0


@helper
def rounds_corner(
    grid: Grid, position: int, side: int, direction: int, needed: int, barred: int, doors_bar: bool, every: bool
) -> bool:
    """Return whether one order of axis steps (or `every` one) leads round the corner of a diagonal step.

    A position on the way must have one of the flags `needed`, if there are any, and cover no cell with one `barred`.
    """
    for order in range(MOST_ORDERS):
        first = (direction * MOST_ORDERS + order) * 3
        if grid.orders[first] < 0:
            break
        here, passable = position, True
        for leg in range(3):
            axis = grid.orders[first + leg]
            if axis < 0:
                break
            if leg and needed and not flags_at(grid, here) & needed:
                passable = False
            elif leg and barred and body_flags(grid, here, side)[0] & barred:
                passable = False
            elif grid.has_floors or len(grid.walls):
                wall, door = crossed(grid, here, side, axis)
                passable = not (wall or (door and doors_bar))
            if not passable:
                break
            here += grid.offset[axis]
        if passable != every:
            return passable
    return every
