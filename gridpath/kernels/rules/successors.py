"""Listing the hops from or to a state, and writing one out as its steps. A new kind of hop is added to both here."""

from ...compiler.bits import lowest_bit
from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.cells import step_length
from ..geometry.directions import UP
from ..geometry.states import body_of, cell_in, danger_of, split, state_of
from ..geometry.trials import promising_squeezes
from ..grid import DROP, INF, IRREGULAR, LINK, TELEPORT_MODE, Grid, note_at
from ..switches import BARE, FLAT
from ..work import Work
from .descents import add_descents, unfold_descent
from .drops import add_drop, unfold_drop
from .hops import (
    AIRBORNE,
    BY_DESCENT,
    BY_DROP,
    BY_EDGE,
    BY_LEAP,
    BY_STEP,
    BY_TELEPORT,
    KIND_BITS,
    KIND_MASK,
    add_hop,
    direction_in,
    set_step,
    step_via,
    steps_from,
    take_step,
)
from .leaps import add_leaps_from, add_leaps_to, takeoffs_of, unfold_leap
from .squeezing import add_squeezes, squeezes_of, unfold_squeeze


@helper
def list_hops(grid: Grid, work: Work, ask: Ask, state: int, backward: bool) -> None:
    """List every hop but teleports and rests, plain steps first. Nothing here asks who stands on its far end."""
    work.hops.count = 0
    mask = steps_from(grid, state, backward)
    while mask:
        direction = lowest_bit(mask)
        mask &= mask - 1
        other, price = take_step(grid, state, direction, backward)
        danger = 0.0 if BARE else danger_of(grid, state if backward else other)
        add_hop(work, other, step_via(direction ^ backward, 1), price, danger)
    add_special_hops(grid, work, ask, state, backward)


@inline
def add_special_hops(grid: Grid, work: Work, ask: Ask, state: int, backward: bool) -> None:
    """Most states have none, and that is told without a call."""
    add_some_hops(grid, work, ask, state, squeezes_of(grid, state, backward), takeoffs_of(grid, state), backward)


@inline
def add_promising_hops(grid: Grid, work: Work, ask: Ask, state: int, backward: bool, ties_too: bool) -> None:
    """Like `add_special_hops`, but leave out squeezes that would not lower the weight of their ends."""
    squeezes = squeezes_of(grid, state, backward)
    if not FLAT and 0 < squeezes < IRREGULAR:
        squeezes = promising_squeezes(grid, work.states.weight, state, squeezes, backward, ties_too)
    add_some_hops(grid, work, ask, state, squeezes, takeoffs_of(grid, state), backward)


@inline
def add_some_hops(grid: Grid, work: Work, ask: Ask, state: int, squeezes: int, takeoffs: int, backward: bool) -> None:
    """Of a state's squeezes, and of its leaps forward, only those of two masks are listed."""
    if not BARE and grid.has_special:
        if not FLAT:
            add_squeezes(grid, work, state, squeezes, backward)
        cell = cell_in(grid, state)
        has_edges = grid.has_edges and (grid.edges.first_in[cell] if backward else grid.edges.first_out[cell]) != 0
        if FLAT:
            if has_edges:
                _add_edges(grid, work, ask, state, backward)
        elif (
            has_edges
            or (grid.descend_cost < INF and (backward or cell >= grid.offset[UP]))
            or (len(grid.leap_exits) if backward else takeoffs)
        ):
            _add_every_kind(grid, work, ask, state, takeoffs, backward)


@helper
def _add_every_kind(grid: Grid, work: Work, ask: Ask, state: int, takeoffs: int, backward: bool) -> None:
    if not split(grid, state)[2]:
        if grid.has_edges:
            _add_edges(grid, work, ask, state, backward)
        if len(grid.leap_exits) and backward:
            add_leaps_to(grid, work, ask, state)
        else:
            add_leaps_from(grid, work, ask, state, takeoffs)
    if grid.descend_cost < INF:
        add_descents(grid, work, ask, state, backward)


@inline
def _edge_price(grid: Grid, edge: int, odd: int) -> float:
    direction = grid.edges.direction[edge]
    return grid.edges.price[edge] * (1.0 if direction == LINK else step_length(grid, direction, odd))


@helper
def _add_edges(grid: Grid, work: Work, ask: Ask, state: int, backward: bool) -> None:
    edges = grid.edges
    cell, odd, _ = split(grid, state)
    for links in range(2):  # a step wins a tie with a link or a drop by coming first
        edge = edges.first_in[cell] if backward else edges.first_out[cell]
        while edge:
            other, direction = edges.source[edge] if backward else edges.target[edge], edges.direction[edge]
            if not FLAT and direction == DROP:
                if links:
                    add_drop(grid, work, ask, edge, odd, backward)
            elif grid.price[other] < INF and (direction == LINK) == links:
                other_odd = odd if links else odd ^ grid.flips[direction]
                price, danger = (
                    _edge_price(grid, edge, other_odd if backward else odd),
                    danger_of(grid, edges.target[edge]),
                )
                add_hop(work, state_of(grid, other, other_odd, 0), edge << KIND_BITS | BY_EDGE, price, danger)
            edge = edges.next_in[edge] if backward else edges.next_out[edge]


@helper
def unfold(grid: Grid, work: Work, ask: Ask, source: int, target: int, via: int) -> int:
    """Write out the steps of a hop between two states, and return how many there are."""
    kind = via & KIND_MASK
    if kind == BY_STEP:
        note = note_at(grid, grid.price_start[direction_in(via)] + cell_in(grid, target))
        set_step(work, 0, target, take_step(grid, source, direction_in(via), False)[1], note)
    elif kind == BY_EDGE:
        edge = via >> KIND_BITS
        set_step(work, 0, target, _edge_price(grid, edge, split(grid, source)[1]), grid.edges.note[edge])
    elif BARE:
        return 0
    elif FLAT or kind == BY_TELEPORT:
        set_step(work, 0, target, ask.teleports.cost, TELEPORT_MODE)
    elif kind == BY_LEAP:
        return unfold_leap(grid, work, source, via)
    elif kind == BY_DESCENT:
        return unfold_descent(grid, work, source, target, via)
    elif kind == BY_DROP:
        return unfold_drop(grid, work, source, cell_in(grid, target))
    else:
        unfold_squeeze(grid, work, source, target, via)
    return 1


@inline
def has_many_steps(via: int) -> bool:
    return via & KIND_MASK == BY_LEAP or via & KIND_MASK == BY_DESCENT or via == BY_DROP


@inline
def body_in_step(grid: Grid, state: int, note: int) -> tuple[int, int]:
    return (cell_in(grid, state), grid.size) if not FLAT and note & AIRBORNE else body_of(grid, state)
