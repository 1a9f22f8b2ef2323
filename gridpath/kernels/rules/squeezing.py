"""The steps of a large mover that begin or end squeezed.

The block moves a step, as a token does, and the smaller body moves a step too, from a corner of the one block to a
corner of the next. Where a block fits, any of its corners will do. So no side of the map is favoured.
"""

from ...compiler.bits import lowest_bit, quotient
from ...compiler.jit import helper, inline
from ..geometry.bodies import crossed, danger_at
from ..geometry.cells import direction_across, step_length
from ..geometry.directions import LEVEL_DIRECTIONS, UP
from ..geometry.states import CORNERS, block_fits, block_of, body_of, corner_cell, corner_offset, split, state_of
from ..grid import FITS, INF, IRREGULAR, LEVEL, STRAIGHT_UP, Grid, squeeze_plane
from ..switches import FLAT
from ..work import Work
from .hops import AXES_SHIFT, BY_SQUEEZE, above_direction, add_hop, direction_in, set_step, step_via, steps_from


@inline
def corner_count(grid: Grid, cell: int) -> int:
    """Return how many corners a creature whose own cell this is might be in. `is_stance` says which."""
    return 1 if FLAT or grid.size == 1 or grid.flags[cell] & FITS or grid.price[cell] == INF else CORNERS


@inline
def is_stance(grid: Grid, state: int) -> bool:
    """Return whether the mover is ever in a state: it squeezes only where its block does not fit."""
    if not split(grid, state)[2]:
        return True
    level, row, col = block_of(grid, state)
    return not block_fits(grid, level, row, col)


@inline
def is_passing(grid: Grid, state: int) -> bool:
    """Return whether a state is squeezed at a cell where the world would have the mover at full size."""
    cell, _, corner = split(grid, state)
    return corner != 0 and grid.flags[cell] & FITS != 0


@inline
def _has_full_step(grid: Grid, source: int, direction: int) -> bool:
    edge = grid.edges.first_out[source] if grid.has_edges else 0
    while edge and grid.edges.direction[edge] != direction:
        edge = grid.edges.next_out[edge]
    return edge != 0 or (steps_from(grid, source, False) >> direction) & 1 == 1


@inline
def _price_plane(grid: Grid, source: int, step: int, grown: int) -> tuple[int, int]:
    """Return the plane and the cell of `squeezes.price` for the smaller body's step. `grown` is its block, or -1."""
    squeezes = grid.squeezes
    door = squeezes.has_doors and crossed(grid, source, grid.size - 1, step)[1]
    kind = STRAIGHT_UP if step == UP else quotient(grid.price_start[step], grid.cells) if grid.levels > 1 else 0
    plane = squeeze_plane(squeezes, True, door, kind)
    if grown >= 0 and squeezes.price[plane * grid.cells + grown] < INF:
        return plane, grown
    return squeeze_plane(squeezes, False, door, kind), source + grid.offset[step]


@inline
def squeezes_of(grid: Grid, state: int, backward: bool) -> int:
    """Return a state's mask in `Squeezes.leaving` or `entering`."""
    if FLAT or grid.size == 1:
        return 0
    cell, _, corner = split(grid, state)
    return (grid.squeezes.entering if backward else grid.squeezes.leaving)[CORNERS * cell + corner]


@inline
def add_squeezes(grid: Grid, work: Work, state: int, mask: int, backward: bool) -> None:
    """List the squeezes of a state's mask, or of a part of it."""
    if mask == IRREGULAR:
        _try_every_corner(grid, work, state, backward)
    elif mask:
        _add_level_squeezes(grid, work, state, mask, backward)


@helper
def _add_level_squeezes(grid: Grid, work: Work, state: int, mask: int, backward: bool) -> None:
    """With no door in the way, each costs what the stance that it enters does."""
    cell, odd, own_corner = split(grid, state)
    block = cell - corner_offset(grid, own_corner)
    while mask:
        direction, corner, mask = lowest_bit(mask) & 7, lowest_bit(mask) >> 3, mask & (mask - 1)
        body, other_odd = block + grid.offset[direction] + corner_offset(grid, corner), odd ^ grid.flips[direction]
        entered, is_full = (cell, not own_corner) if backward else (body, not corner)
        is_full &= grid.flags[entered] & FITS != 0
        plane, forward = squeeze_plane(grid.squeezes, is_full, False, LEVEL), direction ^ backward
        price = (
            step_length(grid, forward, other_odd if backward else odd)
            * grid.squeezes.price[plane * grid.cells + entered]
        )
        via, danger = step_via(forward, plane * CORNERS) | BY_SQUEEZE, danger_at(grid, entered, grid.size - 1 + is_full)
        add_hop(work, state_of(grid, body, other_odd, corner), via, price, danger)


@helper
def _try_every_corner(grid: Grid, work: Work, state: int, backward: bool) -> None:
    cell, odd, own_corner = split(grid, state)
    level, row, col = block_of(grid, state)
    own_side = body_of(grid, state)[1]
    is_full = own_side == grid.size
    is_one_price = not backward and not grid.squeezes.has_doors and grid.levels == 1  # whichever corner it leaves
    # Where a full step is legal, both blocks fit.
    untried = grid.every_step & ~steps_from(grid, state, backward) if is_full else grid.every_step
    while untried:
        direction, untried = lowest_bit(untried), untried & (untried - 1)
        to_level, to_row, to_col = (
            level + grid.d_level[direction],
            row + grid.d_row[direction],
            col + grid.d_col[direction],
        )
        forward, to_full = direction ^ backward, block_fits(grid, to_level, to_row, to_col)
        block = corner_cell(grid, to_level, to_row, to_col, 0)
        if is_full and to_full:
            if direction < LEVEL_DIRECTIONS or _has_full_step(grid, block if backward else cell, forward):
                continue
        other_odd = odd ^ grid.flips[direction]
        length = step_length(grid, forward, other_odd if backward else odd)
        grown = -1 if is_full == to_full or is_full != backward else cell if backward else block
        for corner in range(CORNERS):
            body = corner_cell(grid, to_level, to_row, to_col, corner)
            if body < 0 or not (to_full or grid.squeezes.price[body] < INF):
                continue
            other = state_of(grid, block, other_odd, 0) if to_full else state_of(grid, body, other_odd, corner)
            entered, side = (cell, own_side) if backward else body_of(grid, other)
            last_place = -1
            for source_corner in range(own_corner, CORNERS if is_full else own_corner + 1):
                down = grid.d_row[direction] + (corner >> 1) - (source_corner >> 1)
                across = grid.d_col[direction] + (corner & 1) - (source_corner & 1)
                step = direction_across(grid, grid.d_level[direction], down, across)
                if step < 0:
                    continue
                source, step = body if backward else body - grid.offset[step], step ^ backward
                if not (grid.squeezes.exits[source] >> step) & 1:
                    continue
                plane, priced = _price_plane(grid, source, step, grown)
                place = plane * grid.cells + priced
                if place != last_place and grid.squeezes.price[place] < INF:
                    priced_corner = 0 if priced == entered else source_corner if backward else corner
                    via = step_via(forward, plane * CORNERS + priced_corner) | BY_SQUEEZE
                    add_hop(work, other, via, length * grid.squeezes.price[place], danger_at(grid, entered, side))
                    last_place = place
                    if is_one_price:
                        break


@inline
def unfold_squeeze(grid: Grid, work: Work, source: int, target: int, via: int) -> None:
    plane, corner = above_direction(via) // CORNERS, above_direction(via) % CORNERS
    level, row, col = block_of(grid, split(grid, target)[0])
    place = plane * grid.cells + corner_cell(grid, level, row, col, corner)
    direction = direction_in(via)
    axes = abs(grid.d_level[direction]) + abs(grid.d_row[direction]) + abs(grid.d_col[direction])
    price = step_length(grid, direction, split(grid, source)[1]) * grid.squeezes.price[place]
    set_step(work, 0, target, price, grid.squeezes.notes[place] | axes << AXES_SHIFT)
