"""Drops: a step off an edge, and the fall that follows. A large mover takes as many steps as clear the edge."""

from ...compiler.jit import helper
from ..ask import Ask
from ..geometry.bodies import danger_at
from ..geometry.cells import direction_towards, gaps, sign, step_length
from ..geometry.directions import DOWN
from ..geometry.states import cell_in, split, state_of
from ..grid import DROP_MODE, Grid
from ..work import Work
from .hops import AIRBORNE, BY_DROP, MIDWAY, add_hop, set_step
from .stops import may_pass


@helper
def unfold_drop(grid: Grid, work: Work, source: int, landing: int) -> int:
    """Its ends tell all: `source` is a state, and `landing` a cell."""
    here, odd, _ = split(grid, source)
    levels, rows, cols = gaps(grid, here, landing)
    direction, out = direction_towards(grid, 0, sign(rows), sign(cols)), max(abs(rows), abs(cols))
    count = out - levels
    for step in range(count):
        price, note = 0.0, DROP_MODE
        if step < out:
            price, note = step_length(grid, direction, odd) * grid.drop_price, grid.drop_mode
            odd ^= grid.flips[direction]
        here += grid.offset[direction if step < out else DOWN]
        set_step(work, step, state_of(grid, here, odd, 0), price, note | (MIDWAY | AIRBORNE) * (step < count - 1))
    return count


@helper
def add_drop(grid: Grid, work: Work, ask: Ask, edge: int, odd: int, backward: bool) -> None:
    """`odd` is the parity before it or, backward, after it."""
    steps, origin, landing = work.steps, grid.edges.source[edge], grid.edges.target[edge]
    if backward and grid.alternating:
        _, rows, cols = gaps(grid, origin, landing)
        odd ^= min(abs(rows), abs(cols)) & 1
    source = state_of(grid, origin, odd, 0)
    count, cost, danger = unfold_drop(grid, work, source, landing), 0.0, 0.0
    for step in range(count):
        position = cell_in(grid, steps.state[step])
        if step < count - 1 and not may_pass(grid, work, ask, (position, grid.size)):
            return
        cost, danger = cost + steps.price[step], danger + danger_at(grid, position, grid.size)
    add_hop(work, source if backward else steps.state[count - 1], BY_DROP, cost, danger)
