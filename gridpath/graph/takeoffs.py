"""Which runs from each position may end in a landing. Most do not, and a search need not try those."""

from ..compiler.bits import lowest_bit, without_lowest_bit
from ..compiler.jit import inline, kernel
from ..kernels.geometry.cells import line_count, line_of, straight_on, window_of
from ..kernels.grid import OTHER_LEAPS, RUN_UP, SHORT_LEAP, TAKEOFF, Box, Grid
from ..kernels.rules.budget import with_tolerance
from ..kernels.rules.leaps import RUNS, in_air, landings_at, may_run, run_of

LOOKAHEAD = SHORT_LEAP + 1  # cells of a run. Looking further would make each edit reach further


@inline
def _takeoffs(grid: Grid, origin: int, bit: int) -> int:
    here, run, least, takeoffs = origin, run_of(bit), 0.0, 0
    for flown in range(LOOKAHEAD):
        if not may_run(grid, here, run):
            return takeoffs
        here += grid.offset[run]
        least += grid.leap_price[in_air(grid, run, here)]
        if least > with_tolerance(grid.pace):
            return takeoffs
        run = straight_on(grid, here, run)
        if landings_at(grid, here, run, least):
            takeoffs |= 1 << (bit + (OTHER_LEAPS if bit == RUN_UP or grid.is_hexagonal else 8 * flown))
    return takeoffs | int(may_run(grid, here, run)) << (bit + OTHER_LEAPS)


@kernel
def mark_takeoffs(grid: Grid, box: Box) -> None:
    """The steps within `LOOKAHEAD` of the box are marked."""
    for line in range(line_count(window_of(box))):
        for origin in line_of(grid, window_of(box), line):
            runs, takeoffs = grid.leap_exits[origin] & RUNS if grid.flags[origin] & TAKEOFF else 0, 0
            while runs:
                takeoffs, runs = takeoffs | _takeoffs(grid, origin, lowest_bit(runs)), without_lowest_bit(runs)
            grid.takeoffs[origin] = takeoffs
