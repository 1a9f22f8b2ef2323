"""The straight line of cells, which is the route whenever no other is better."""

from ...compiler.jit import helper, inline
from ..ask import DOWNHILL, EXACT_MARK, RANGED_MARK, Ask
from ..geometry.cells import squared_distance
from ..geometry.lines import lay_cells, line_between, line_step, line_steps
from ..geometry.states import body_of, cell_in
from ..grid import INF, TIE, Grid, price_of_open
from ..rules.hops import step_via
from ..rules.ranges import has_block_in_range
from ..rules.ties import LURCH, is_better
from ..search.endings import best_rank, rank_ending
from ..status import FULL_PATH, FULL_RECORDS, NEEDS_SEARCH
from ..switches import LABELLED, PROPOSING, SKIPPING
from ..work import Work
from .drawn import read_drawing, state_in, trace_drawing
from .writing import write_path

_ASTRAY = 1 << 60  # more than any squared distance


@inline
def lay_line(grid: Grid, work: Work) -> int:
    """On a bare map, make the line to the goal the path, and note its cost if it is legal. Return 0 or FULL_PATH."""
    trip, path = work.trip, work.path
    gap, lag, cell, cost = line_between(grid, trip.start, trip.goal), (0, 0, 0), trip.start, 0.0
    steps = line_steps(grid, gap)
    if steps > len(path.via):
        return FULL_PATH
    path.first, path.origin, trip.line_cost = len(path.via) - steps, cell, INF
    for hop in range(path.first, len(path.via)):
        direction, lag = line_step(grid, cell, gap, steps, lag)
        if not (grid.exits[cell] >> direction) & 1:
            return 0
        cell += grid.offset[direction]
        path.state[hop], path.via[hop] = cell, step_via(direction, 1)
        cost += grid.length[direction] * price_of_open(grid, cell)
    trip.line_cost = cost
    return 0


@helper
def _write_line(grid: Grid, work: Work, ask: Ask, towards: int, weight: float, first: int) -> int:
    """Write the line towards a cell, cut at its best ending. Return 1 if nothing is better, else 0 or a failure."""
    drawing, records = work.drawing, work.records
    gap = line_between(grid, work.trip.start, towards)
    steps, most = line_steps(grid, gap), min(work.trip.most, weight * (1 + 1e-6))
    if steps >= len(drawing.cells):
        return FULL_PATH
    lay_cells(grid, work.trip.start, gap, drawing.cells)
    read_drawing(grid, work, ask, steps, most)
    end, least = -1, INF
    for reading in range((drawing.reached + 1) * grid.layers):
        if drawing.cost[reading] <= most:
            value = rank_ending(grid, work, ask, state_in(grid, drawing, reading), (drawing.cost[reading], 0.0, 0))[0]
            if value + TIE * value < least:
                end, least = reading, value
    if end < 0:
        return 0
    declined = NEEDS_SEARCH if PROPOSING else 0  # a proposed path is lost from here on
    trace_drawing(grid, work, end)
    status = write_path(grid, work, ask, first)
    if status:
        return status if status == FULL_RECORDS else declined
    way = (records.cost + ask.caution * records.danger, records.danger, records.hitches)
    own, best = rank_ending(grid, work, ask, state_in(grid, drawing, end), way), best_rank(work.best)
    if SKIPPING or PROPOSING:  # their weights are a hair off
        return 1 if not way[1] and not way[2] and own[0] <= best[0] + work.aim.skip_slack else declined
    return int(not is_better((best[0], best[1], best[2] // LURCH), (own[0], own[1], own[2] // LURCH)))


@inline
def _heading(grid: Grid, work: Work, ask: Ask, end: int) -> int:
    """Return the nearest goal that an ending arrives at or, failing that, the nearest."""
    headings, body, towards, least = ask.goal.headings, body_of(grid, end), work.trip.goal, _ASTRAY << 1
    for number in range(len(headings)):
        cell = headings[number]
        gap, marks = squared_distance(grid, cell_in(grid, end), cell), work.goal_marks[cell]
        if gap < least and not (marks & EXACT_MARK and not gap):
            gap += _ASTRAY * (not (marks & RANGED_MARK and has_block_in_range(grid, work, ask, body, cell, 1)))
        if gap < least:
            towards, least = cell, gap
    return towards


@inline
def write_straight_line(grid: Grid, work: Work, ask: Ask, first: int) -> int:
    """Try the line to the goal's own cell, and then that to the best ending. Return 1 if one is written."""
    end, weight, status = work.best.end, work.best.value, 0
    if LABELLED:
        if work.labels.moves[end] > 1:
            return 0
        end = work.labels.state[end]
    if work.trip.goal_kind == DOWNHILL:
        weight = work.best.tie
    end, towards = cell_in(grid, end), _heading(grid, work, ask, end)
    for attempt in range(int((towards == end) | (towards == work.trip.start)), 2):
        if not status:
            status = _write_line(grid, work, ask, end if attempt else towards, weight, first)
    return status
