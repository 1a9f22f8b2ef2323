"""Lower bounds on what is still to come."""

from ...compiler.jit import helper, inline
from ..ask import AT_CELL, AT_MARKS, DOWNHILL, NEAR_CELL, Ask
from ..geometry.cells import NO_PARITY, Window, distance, window
from ..geometry.directions import LONGEST_LEVEL_STEP
from ..geometry.hexagons import hexagon_steps_into
from ..geometry.states import block_of, split
from ..grid import INF, LINK, Box, Grid
from ..hooks import index_bound, prime_index
from ..switches import BARE, FLAT
from ..work import Work

_MOST_LINKS_WEIGHED = 256


@inline
def window_count(work: Work, ask: Ask) -> int:
    """Return how many windows hold the blocks where the route may end: 0 if that may be anywhere."""
    if BARE or work.trip.goal_kind <= NEAR_CELL:
        return 1
    return len(ask.goal.exact) + len(ask.goal.ranged) if work.trip.goal_kind == AT_MARKS else 0


@inline
def goal_window(grid: Grid, work: Work, ask: Ask, number: int) -> Window:
    if BARE:
        return window(grid, work.trip.goal, 0, 0, 0)
    trip, goal = work.trip, ask.goal
    cell, span, is_exact = trip.goal, trip.goal_span, trip.goal_kind == AT_CELL
    if trip.goal_kind == AT_MARKS:
        span, is_exact = 1, number < len(goal.exact)
        cell = goal.exact[number] if is_exact else goal.ranged[number - len(goal.exact)]
    within = 0 if is_exact else goal.within
    return window(grid, cell, min(grid.size - 1, 1) if is_exact else within + grid.size - 1, within + span - 1, within)


@inline
def ending_window(grid: Grid, work: Work, ask: Ask, number: int) -> Window:
    """Like `goal_window`, for the mover's own cell, which in a squeeze may lie one further on than its block."""
    box, more = goal_window(grid, work, ask, number), 0 if FLAT else int(grid.size > 1)
    return box[0], box[1], box[2], min(box[3] + more, grid.rows), box[4], min(box[5] + more, grid.cols)


@inline
def set_frame(frame: Box, box: Window) -> None:
    frame.level_0, frame.level_1, frame.row_0, frame.row_1, frame.col_0, frame.col_1 = box


@helper
def _frame_goals(grid: Grid, work: Work, ask: Ask) -> None:
    aim, frame, count = work.aim, work.aim.frame, window_count(work, ask)
    set_frame(
        frame, (grid.cells, 0, grid.cells, 0, grid.cells, 0) if count else (0, grid.levels, 0, grid.rows, 0, grid.cols)
    )
    for number in range(count):
        box = goal_window(grid, work, ask, number)
        frame.level_0, frame.level_1 = min(frame.level_0, box[0]), max(frame.level_1, box[1])
        frame.row_0, frame.row_1 = min(frame.row_0, box[2]), max(frame.row_1, box[3])
        frame.col_0, frame.col_1 = min(frame.col_0, box[4]), max(frame.col_1, box[5])
    if grid.size > 1:  # a block may hang over the edge
        frame.row_0, frame.col_0 = frame.row_0 - (frame.row_0 == 0), frame.col_0 - (frame.col_0 == 0)
    aim.keeps_parity = ask.moves.most == 1 and not ask.teleports.uses
    # A route that takes a link costs at least that link and the walk on from its far end.
    aim.link_cap = INF
    if grid.has_edges and grid.edges.used > _MOST_LINKS_WEIGHED:
        aim.link_cap = grid.link_floor
    elif grid.has_edges:
        for edge in range(1, grid.edges.used + 1):
            if grid.edges.direction[edge] == LINK:
                onward = grid.cheapest * distance_to_goal(grid, work, grid.edges.target[edge], NO_PARITY)
                aim.link_cap = min(aim.link_cap, grid.edges.price[edge] + onward)


@inline
def take_aim(grid: Grid, work: Work, ask: Ask) -> None:
    # A few cheap cells need not flatten the bound: all together, they save only so much.
    work.aim.rate = min(grid.low_price, grid.other_floor) if grid.low_price < INF else grid.cheapest
    work.aim.rebate = grid.bargains * grid.layers * LONGEST_LEVEL_STEP * (work.aim.rate - grid.cheapest)
    if BARE:
        set_frame(work.aim.frame, goal_window(grid, work, ask, 0))
    else:
        _frame_goals(grid, work, ask)
    prime_index(grid, work, ask)


@inline
def distance_to_goal(grid: Grid, work: Work, state: int, odd: int) -> float:
    frame = work.aim.frame
    level, row, col = block_of(grid, state)
    if not BARE and grid.is_hexagonal:
        return float(hexagon_steps_into(grid, row, col, frame))
    if BARE:
        return distance(grid, 0, row - frame.row_0, col - frame.col_0, 0)
    above = 0 if FLAT or grid.sinks_freely else level - frame.level_1 + 1
    return distance(
        grid,
        max(0, max(frame.level_0 - level, above)),
        max(0, max(frame.row_0 - row, row - frame.row_1 + 1)),
        max(0, max(frame.col_0 - col, col - frame.col_1 + 1)),
        odd,
    )


@inline
def _least_cost(grid: Grid, work: Work, length: float) -> float:
    """Of a walk with no links."""
    return max(grid.cheapest * length, work.aim.rate * length - work.aim.rebate)


@inline
def cost_to_come(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    if BARE:
        return max(_least_cost(grid, work, distance_to_goal(grid, work, state, 0)), index_bound(grid, work, ask, state))
    if len(ask.guide.costs):
        return ask.guide.costs[state]
    length = distance_to_goal(grid, work, state, split(grid, state)[1] if work.aim.keeps_parity else NO_PARITY)
    bound = _least_cost(grid, work, length)
    if bound > work.aim.link_cap:
        bound = max(work.aim.link_cap, min(grid.cheapest, grid.link_rate) * length)
    return max(bound, index_bound(grid, work, ask, state))


@inline
def weight_to_come(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    if not BARE and len(ask.guide.weights) and work.trip.goal_kind != DOWNHILL:
        return ask.guide.weights[state] - ask.seeds.least
    return cost_to_come(grid, work, ask, state)
