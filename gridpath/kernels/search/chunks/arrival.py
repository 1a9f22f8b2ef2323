"""Finding the endings in a chunk."""

from ....compiler.bits import lowest_bit, shift_down, shift_up, without_lowest_bit
from ....compiler.chunks.cells import SIDE, cell_in_chunk, cells_below, nonzero_cells
from ....compiler.jit import helper, inline
from ...ask import AT_MARKS, Ask
from ...geometry.cells import squared_distance
from ...geometry.states import cell_in
from ...grid import INF, TIE, Grid
from ...switches import BARE
from ...work import Work
from ..endings import arrives
from .planes import as_value, values_of, weight_at

_FIRST_COLUMN = 0x0101010101010101


@inline
def framed_cells(work: Work, row: int, col: int) -> int:
    frame = work.aim.frame
    return cells_between(frame.row_0 - row, frame.row_1 - row, frame.col_0 - col, frame.col_1 - col)


@inline
def cells_between(first_row: int, end_row: int, first_col: int, end_col: int) -> int:
    """Return a bit for each cell in half-open ranges of a chunk's rows and columns, which may reach beyond it."""
    top, bottom, left, right = max(first_row, 0), min(end_row, SIDE), max(first_col, 0), min(end_col, SIDE)
    if (top >= bottom) | (left >= right):
        return 0
    return shift_up(shift_down(_FIRST_COLUMN, SIDE * (SIDE - bottom + top)) * ((1 << right) - (1 << left)), SIDE * top)


@helper
def consider_endings(grid: Grid, work: Work, ask: Ask, corner: int, cells: int) -> None:
    """Of equally good endings in one chunk, take that which faces the goal most squarely."""
    best, goal = work.best, work.trip.goal
    if not BARE and work.trip.goal_kind == AT_MARKS and not len(ask.goal.ranged):
        cells &= nonzero_cells(work.goal_marks, cell_in(grid, corner), grid.cols)
    cells &= cells_below(values_of(work), corner, grid.cols, as_value(ask, best.bound))
    while cells:
        state, cells = cell_in_chunk(corner, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
        weight = weight_at(work, ask, state)
        is_better = weight < best.bound or (
            not BARE
            and weight <= best.value
            and squared_distance(grid, cell_in(grid, state), goal)
            < squared_distance(grid, cell_in(grid, best.end), goal)
        )
        if is_better and arrives(grid, work, ask, state):
            best.end, best.value, best.bound = state, weight, weight - TIE * weight
            best.tie = INF if ask.breaks_ties else 0.0  # if ties are in the weights, any danger is as good
