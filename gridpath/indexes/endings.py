"""The states where the trip in hand may end, for the indexes that aim at each of them."""

from ..compiler.bundle import Int32s
from ..compiler.jit import inline
from ..kernels.ask import Ask
from ..kernels.geometry.cells import line_count, line_of
from ..kernels.grid import INF, Grid
from ..kernels.rules.squeezing import is_stance
from ..kernels.search.endings import arrives
from ..kernels.search.heuristics import ending_window, window_count
from ..kernels.switches import FLAT
from ..kernels.work import Work


@inline
def is_place_to_be(grid: Grid, cell: int, state: int) -> bool:
    return grid.price[cell] < INF and is_stance(grid, state)


@inline
def count_candidates(grid: Grid, work: Work, ask: Ask, most: int) -> int:
    """Return how many states `list_endings` has to look at, or else some number above `most`."""
    count = 0
    for number in range(min(window_count(work, ask), most + 1)):
        box = ending_window(grid, work, ask, number)
        count += line_count(box) * (box[5] - box[4]) * (1 if FLAT else grid.layers)
    return count


@inline
def list_endings(grid: Grid, work: Work, ask: Ask, endings: Int32s) -> int:
    """Write them and return their number, or -1 if there are more candidates than there is room for."""
    if count_candidates(grid, work, ask, len(endings)) > len(endings):
        return -1
    count = 0
    for number in range(window_count(work, ask)):
        box = ending_window(grid, work, ask, number)
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                for state in range(cell, (1 if FLAT else grid.layers) * grid.cells, grid.cells):
                    endings[count] = state
                    count += is_place_to_be(grid, cell, state) and arrives(grid, work, ask, state)
    return count
