"""Turning what a search left behind into a path. Each function works back from the end, and returns False if full."""

from ...compiler.bits import lowest_bit
from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.cells import gaps, straight_on
from ..geometry.directions import AXIS_STEPS
from ..geometry.lines import first_leg, last_leg
from ..geometry.states import body_of, cell_in, danger_of, split, state_of
from ..grid import INF, Grid
from ..rules.hops import BY_SQUEEZE, KIND_MASK, direction_in, step_via, steps_from, take_step
from ..rules.stops import is_stop
from ..rules.successors import list_hops
from ..rules.ties import hitches_of, is_better, lurches
from ..search.best_first import parent_of, rank_after, rank_of
from ..switches import BARE, CHUNKED, FLAT, LABELLED, SKIPPING, UNTYING, WHOLE
from ..work import Path, Work


@inline
def open_path(path: Path, end: int) -> None:
    path.first, path.origin = len(path.via), end


@inline
def prepend(path: Path, source: int, via: int) -> bool:
    """Add the hop from `source` to where the path starts so far."""
    if not path.first:
        return False
    path.first -= 1
    path.state[path.first], path.via[path.first], path.origin = path.origin, via, source
    return True


@inline
def prepend_legs(grid: Grid, path: Path, source: int) -> bool:
    """Add the diagonal-first way from a cell of a flat map."""
    _, rows, cols = gaps(grid, source, path.origin)
    (first, first_steps), (last, last_steps) = first_leg(grid, rows, cols), last_leg(grid, rows, cols)
    if last_steps and not prepend(path, path.origin - last_steps * grid.offset[last], step_via(last, last_steps)):
        return False
    return not first_steps or prepend(path, source, step_via(first, first_steps))


@helper
def _best_hop(grid: Grid, work: Work, ask: Ask, source: int, target: int) -> tuple[int, float]:
    """Return the via and the weight of the best hop between two states."""
    hops, via, best = work.hops, 0, (INF, INF, 0)
    list_hops(grid, work, ask, source, False)
    for hop in range(hops.count):
        if hops.state[hop] == target:
            hitches = 0 if FLAT else hitches_of(grid, work, ask, source, target, hops.via[hop])
            rank = (hops.cost[hop] + ask.caution * hops.danger[hop], hops.danger[hop], hitches)
            if is_better(rank, best):
                via, best = hops.via[hop], rank
    return via, best[0]


@inline
def _prepend_skip(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    parent = parent_of(work.states, state)
    if not BARE and grid.has_edges and grid.edges.first_out[parent]:
        via, weight = _best_hop(grid, work, ask, parent, state)
        if weight <= work.states.weight[state] - work.states.weight[parent] + work.aim.skip_slack:
            return prepend(work.path, parent, via)
    return prepend_legs(grid, work.path, parent)


@inline
def _is_as_good(grid: Grid, work: Work, ask: Ask, other: int, state: int, via: int, price: float) -> bool:
    """Return whether a single step from another state is as good a way into a state as its parent's hop."""
    states = work.states
    if not states.weight[other] < states.weight[state]:
        return False
    if not FLAT and cell_in(grid, other) != work.trip.start and is_stop(grid, ask, body_of(grid, other)):
        return False
    rank = rank_after(grid, work, ask, other, state, via, price, 0.0 if BARE else danger_of(grid, state))
    return not is_better(rank_of(states, ask, state), rank)


@inline
def _equal_parent(grid: Grid, work: Work, ask: Ask, state: int, back: int) -> int:
    """Return the neighbour in the direction `back` if a step from it is as good as the parent's hop, else -1."""
    if UNTYING:  # `untie` has left a mask of those directions
        return state + grid.offset[back] if (work.states.parent[state] >> back) & 1 else -1
    if WHOLE:
        other, units = take_step(grid, state, back, True)[0], work.states.units
        length = 1 if FLAT else 1 + (split(grid, other)[1] & grid.flips[back])
        return other if units[other] + length * ask.units.plane[cell_in(grid, state)] == units[state] else -1
    other, price = take_step(grid, state, back, True)
    return other if _is_as_good(grid, work, ask, other, state, step_via(back ^ 1, 1), price) else -1


@helper
def _smoothest_parent(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """Return a state's parent or, if the squeeze from that lurches, an equally good state from which none does."""
    hops, parent = work.hops, parent_of(work.states, state)
    if ask.breaks_ties or not lurches(grid, parent, state, BY_SQUEEZE):
        return parent
    list_hops(grid, work, ask, state, True)
    for hop in range(hops.count):
        other, via = hops.state[hop], hops.via[hop]
        if via & KIND_MASK == BY_SQUEEZE and not lurches(grid, other, state, via):
            if _is_as_good(grid, work, ask, other, state, via, hops.cost[hop]):
                return other
    return parent


@inline
def _prepend_hop(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """Follow the parent, but among equally good steps go straight on, and take no diagonal that is not needed."""
    path, entries = work.path, steps_from(grid, state, True)
    axes = AXIS_STEPS if grid.has_diagonals and not grid.second else 0
    is_after_step = path.first < len(path.via) and not path.via[path.first] & KIND_MASK
    heading = 1 << straight_on(grid, state, direction_in(path.via[path.first]) ^ 1) if is_after_step else 0
    unbent = entries & heading & (axes if axes else -1)
    others = entries & (-1 if CHUNKED else axes | heading) & ~unbent
    while unbent | others:
        back = lowest_bit(unbent if unbent else others & axes if others & axes else others & heading or others)
        unbent, others = 0, others & ~(1 << back)
        previous = _equal_parent(grid, work, ask, state, back)
        if previous >= 0:
            return prepend(path, previous, step_via(back ^ 1, 1))
    previous = parent_of(work.states, state)
    if not FLAT and grid.size > 1:
        previous = _smoothest_parent(grid, work, ask, state)
    if not BARE and grid.has_special:
        return prepend(path, previous, _best_hop(grid, work, ask, previous, state)[0])
    exits, gap = steps_from(grid, previous, False), cell_in(grid, state) - cell_in(grid, previous)
    while exits and grid.offset[lowest_bit(exits)] != gap:
        exits &= exits - 1
    return prepend(path, previous, step_via(lowest_bit(exits), 1))


@inline
def trace_to(grid: Grid, work: Work, ask: Ask, start: int) -> bool:
    """Extend the path back to a seed. Chunks keep no parents, so they have to be told which state that is."""
    path, has_room = work.path, True
    while has_room and path.origin != (start if CHUNKED else parent_of(work.states, path.origin)):
        has_room = (
            _prepend_skip(grid, work, ask, path.origin) if SKIPPING else _prepend_hop(grid, work, ask, path.origin)
        )
    return has_room


@inline
def trace_best(grid: Grid, work: Work, ask: Ask) -> bool:
    path, end, has_room = work.path, work.best.end, True
    if not LABELLED:
        open_path(path, end)
        return trace_to(grid, work, ask, state_of(grid, work.trip.start, ask.odd, 0))
    labels = work.labels
    open_path(path, labels.state[end])
    while has_room and labels.parent[end]:
        has_room = prepend(path, labels.state[labels.parent[end]], labels.via[end])
        end = labels.parent[end]
    return has_room
