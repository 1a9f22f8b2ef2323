"""Paths that are given, not searched for. A *reading* is a state of a drawn cell: its place × layers + its layer."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.cells import direction_between
from ..geometry.states import body_of, cell_in, state_of
from ..grid import INF, TIE, Grid
from ..rules.crowd import is_blocked
from ..rules.hops import KIND_MASK, add_hop, step_via, steps_from, take_step
from ..rules.squeezing import corner_count, is_stance
from ..rules.stops import is_stop
from ..rules.successors import add_special_hops, unfold
from ..work import Drawing, Work
from .tracing import open_path, prepend


@inline
def state_in(grid: Grid, drawing: Drawing, reading: int) -> int:
    return drawing.cells[reading // grid.layers] + reading % grid.layers * grid.cells


@inline
def _open_place(grid: Grid, drawing: Drawing, place: int) -> None:
    for reading in range(place * grid.layers, (place + 1) * grid.layers):
        drawing.cost[reading] = INF
    drawing.reached = place


@inline
def _offer(grid: Grid, work: Work, ask: Ask, source: int, place: int, state: int, via: int, cost: float) -> None:
    """A plain step wins its ties."""
    drawing, total = work.drawing, work.drawing.cost[source] + cost
    if not is_blocked(grid, work, ask, body_of(grid, state)):
        while drawing.reached < place:
            _open_place(grid, drawing, drawing.reached + 1)
        target = place * grid.layers + state // grid.cells
        if total * (1 + TIE if via & KIND_MASK else 1 - TIE) < drawing.cost[target]:
            drawing.cost[target], drawing.before[target], drawing.via[target] = total, source, via


@inline
def _read_on(grid: Grid, work: Work, ask: Ask, reading: int, steps: int) -> None:
    drawing, hops = work.drawing, work.hops
    place, state = reading // grid.layers, state_in(grid, drawing, reading)
    direction = direction_between(grid, drawing.cells[place], drawing.cells[place + 1])
    hops.count = 0
    if direction >= 0 and (steps_from(grid, state, False) >> direction) & 1:
        other, price = take_step(grid, state, direction, False)
        add_hop(work, other, step_via(direction, 1), price, 0.0)
    add_special_hops(grid, work, ask, state, False)
    for hop in range(hops.count):
        count, matched = unfold(grid, work, ask, state, hops.state[hop], hops.via[hop]), 0
        while matched < min(count, steps - place):
            if cell_in(grid, work.steps.state[matched]) != drawing.cells[place + matched + 1]:
                break
            matched += 1
        if matched == count:
            _offer(grid, work, ask, reading, place + count, hops.state[hop], hops.via[hop], hops.cost[hop])


@helper
def read_drawing(grid: Grid, work: Work, ask: Ask, steps: int, most: float) -> None:
    """Find the cheapest run of hops to each reading, as far as `most` pays for."""
    drawing, start = work.drawing, work.drawing.cells[0]
    _open_place(grid, drawing, 0)
    for corner in range(corner_count(grid, start)):
        if is_stance(grid, state_of(grid, start, ask.odd, corner)):
            drawing.cost[state_of(grid, 0, ask.odd, corner) // grid.cells] = 0.0
    reading = 0
    while reading < min(steps, drawing.reached + 1) * grid.layers:
        if drawing.cost[reading] < INF and drawing.cost[reading] <= most:
            if reading < grid.layers or not is_stop(grid, ask, body_of(grid, state_in(grid, drawing, reading))):
                _read_on(grid, work, ask, reading, steps)
        reading += 1


@inline
def trace_drawing(grid: Grid, work: Work, reading: int) -> None:
    """The path has room for as many hops as the drawing has cells."""
    drawing = work.drawing
    open_path(work.path, state_in(grid, drawing, reading))
    while reading >= grid.layers:
        prepend(work.path, state_in(grid, drawing, drawing.before[reading]), drawing.via[reading])
        reading = drawing.before[reading]
