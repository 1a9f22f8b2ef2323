"""Tables of costs, read from the labels alone."""

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import kernel
from ...kernels.grid import Grid
from ...kernels.rules.squeezing import is_stance
from .compass import Compass, add_ending, aim_at_endings, least_to_goal


@bundle
class Column(Bundle):
    starts: Int32s  # states
    endings: Int32s  # cells; at most MOST_ROOTS states
    costs: Float64s  # by start


@kernel
def fill_column(grid: Grid, compass: Compass, column: Column) -> None:
    """Write the least cost from each start to any ending, on a map that has not been edited."""
    compass.goal.fans = 0
    for number in range(len(column.endings)):
        for state in range(column.endings[number], grid.layers * grid.cells, grid.cells):
            if is_stance(grid, state):
                add_ending(compass, state)
    aim_at_endings(compass, True)
    for number in range(len(column.starts)):
        column.costs[number] = max(least_to_goal(compass, column.starts[number]), 0.0)
