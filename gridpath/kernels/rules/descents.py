"""Descents: a flyer sinks any distance for one flat cost. A large one keeps to one corner where it has to squeeze."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.bodies import danger_at, is_shut
from ..geometry.directions import DOWN, UP
from ..geometry.states import CORNERS, block_fits, block_of, body_of, corner_cell, split, state_of
from ..grid import DESCEND_MODE, INF, SINKABLE, SINKABLE_SMALL, Grid
from ..work import Work
from .hops import BY_DESCENT, KIND_BITS, MIDWAY, add_hop, set_step
from .stops import may_pass


@inline
def _state_on(grid: Grid, rise: int, state: int, corner: int) -> int:
    """Return the state that a state's block has so many levels higher."""
    if grid.size == 1:
        return state + rise * grid.offset[UP]
    level, row, col = block_of(grid, state)
    level += rise
    corner = 0 if block_fits(grid, level, row, col) else corner
    return state_of(grid, corner_cell(grid, level, row, col, corner), split(grid, state)[1], corner)


@helper
def add_descents(grid: Grid, work: Work, ask: Ask, state: int, backward: bool) -> None:
    top, row, col = block_of(grid, state)
    is_free = grid.size > 1 and body_of(grid, state)[1] == grid.size
    own = split(grid, state)[2]
    for corner in range(own, CORNERS if is_free else own + 1):
        level, here, danger, has_squeezed = top, state, 0.0, not is_free
        while 0 <= level + (1 if backward else -1) < grid.levels:
            level += 1 if backward else -1
            other = _state_on(grid, level - top, state, corner)
            upper, upper_side = body_of(grid, other if backward else here)
            lower, side = body_of(grid, here if backward else other)
            if min(side, upper_side) < grid.size:
                upper, has_squeezed = corner_cell(grid, level + (not backward), row, col, corner), True
            if not grid.flags[lower] & (SINKABLE if side == grid.size else SINKABLE_SMALL):
                break
            if is_shut(grid, upper, min(side, upper_side), DOWN):
                break
            danger += danger_at(grid, lower, side)
            body = body_of(grid, other)
            is_place = (grid.price[body[0]] if body[1] == grid.size else grid.squeezes.price[body[0]]) < INF
            if is_place and (has_squeezed or not corner):
                add_hop(work, other, corner << KIND_BITS | BY_DESCENT, grid.descend_cost, danger)
            if not may_pass(grid, work, ask, body):
                break
            here = other


@inline
def unfold_descent(grid: Grid, work: Work, source: int, target: int, via: int) -> int:
    count = block_of(grid, source)[0] - block_of(grid, target)[0]
    for step in range(count):
        state = _state_on(grid, -step - 1, source, via >> KIND_BITS)
        set_step(work, step, state, 0.0 if step else grid.descend_cost, DESCEND_MODE | MIDWAY * (step < count - 1))
    return count
