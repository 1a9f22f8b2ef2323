"""Where a route may end, and how far off that is at least."""

from ..compiler.bits import quotient
from ..compiler.bundle import Int32s
from ..compiler.jit import helper, inline
from ..compiler.lanes import greatest_rise, least_rise
from .crowd import may_end
from .grid import INF, LINK, NO_PARITY, TIE, Grid, cell_in, coordinates, distance
from .sight import has_goal_in_range, window
from .work import (
    AT_CELL,
    AT_MARKS,
    AT_SEEDS,
    DOWNHILL,
    EXACT_MARK,
    GENERAL,
    GUIDED,
    JUMPING,
    LANDMARK_COLUMNS,
    LANDMARKS,
    Ask,
    Work,
)

_MOST_LINKS_WEIGHED = 256
_TINY = 1e-300
_MOST_PLACES_CHECKED = 1 << 16


@inline
def _include(work: Work, box: tuple[int, int, int, int, int, int]) -> None:
    work.low_level, work.high_level = min(work.low_level, box[0]), max(work.high_level, box[1] - 1)
    work.low_row, work.high_row = min(work.low_row, box[2]), max(work.high_row, box[3] - 1)
    work.low_col, work.high_col = min(work.low_col, box[4]), max(work.high_col, box[5] - 1)


@helper
def _frame_goals(grid: Grid, work: Work, ask: Ask) -> None:
    work.keeps_parity = ask.most_moves == 1 and not ask.teleports
    work.low_level = work.low_row = work.low_col = grid.cells
    work.high_level = work.high_row = work.high_col = -1
    if ask.aim == AT_CELL:
        _include(work, window(grid, work.goal, 0, 0, 0))
    elif ask.aim == AT_MARKS:
        for number in range(len(ask.exact_goals)):
            _include(work, window(grid, ask.exact_goals[number], 0, 0, 0))
        for number in range(len(ask.ranged_goals)):
            _include(work, window(grid, ask.ranged_goals[number], ask.within + grid.size - 1, ask.within, ask.within))
    else:
        _include(work, (0, grid.levels, 0, grid.rows, 0, grid.cols))
    # A route that takes a link costs at least that link and the walk on from its far end.
    work.heuristic_cap = INF
    if grid.has_edges:
        edges = grid.edges
        if edges.used > _MOST_LINKS_WEIGHED:
            work.heuristic_cap = grid.link_floor
        else:
            for edge in range(1, edges.used + 1):
                if edges.direction[edge] == LINK:
                    onward = grid.cheapest * distance_to_goal(grid, work, edges.target[edge], NO_PARITY)
                    work.heuristic_cap = min(work.heuristic_cap, edges.price[edge] + onward)


@inline
def take_aim(grid: Grid, work: Work, ask: Ask) -> None:
    """Set up `estimate` for the goal."""
    if GENERAL:
        _frame_goals(grid, work, ask)
    else:
        work.low_row = quotient(work.goal, grid.cols)
        work.low_col = work.goal - work.low_row * grid.cols
    if LANDMARKS:
        for column in range(LANDMARK_COLUMNS):
            work.target[column] = ask.landmarks[work.goal * LANDMARK_COLUMNS + column]


@inline
def distance_to_goal(grid: Grid, work: Work, position: int, odd: int) -> float:
    level, row, col = coordinates(grid, position)
    above = 0 if grid.descend_cost < INF else level - work.high_level
    return distance(
        grid,
        max(0, max(work.low_level - level, above)),
        max(0, max(work.low_row - row, row - work.high_row)),
        max(0, max(work.low_col - col, col - work.high_col)),
        odd,
    )


@inline
def estimate(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    """Return a lower bound on the weight still to come, times `work.haste`."""
    if GUIDED:
        return work.haste * (ask.guide[state] - ask.least)
    if GENERAL:
        position = cell_in(grid, state)
        odd = int(state != position) if work.keeps_parity else NO_PARITY
        length = distance_to_goal(grid, work, position, odd)
        bound = grid.cheapest * length
        if bound > work.heuristic_cap:
            bound = max(work.heuristic_cap, min(grid.cheapest, grid.link_rate) * length)
    else:
        row = quotient(state, grid.cols)
        rows, cols = abs(row - work.low_row), abs(state - row * grid.cols - work.low_col)
        longer, shorter = (rows, cols) if rows > cols else (cols, rows)
        if JUMPING:
            return work.haste * (longer + (ask.jumps.diagonal - 1) * shorter)
        bound = grid.cheapest * (longer + grid.second * shorter)
    if LANDMARKS:
        rise = greatest_rise(work.target, ask.landmarks, state * LANDMARK_COLUMNS)
        bound = max(bound, (rise - ask.landmark_slack) * ask.landmark_unit)
        if ask.landmarks_reverse:  # the way back costs the same, but for which of its two ends is paid for
            fall = -least_rise(work.target, ask.landmarks, state * LANDMARK_COLUMNS)
            ends = grid.price[work.goal] - grid.price[state]
            bound = max(bound, (fall - ask.landmark_slack) * ask.landmark_unit + ends)
    return work.haste * bound


@inline
def is_better(value: float, tie: float, other_value: float, other_tie: float) -> bool:
    """Compare by value and then by tie, where sums that differ only by rounding are equal."""
    margin = TIE * abs(value)
    return value + margin < other_value or (value - margin <= other_value and tie + TIE * tie < other_tie)


@helper
def score(grid: Grid, work: Work, ask: Ask, state: int, weight: float, danger: float) -> tuple[float, float]:
    """Return what is minimised, and what breaks its ties, for ending at a state; inf if that is no ending."""
    position = cell_in(grid, state)
    if ask.aim == AT_SEEDS:
        return weight + (ask.endings[position] - ask.least), danger
    if ask.aim == DOWNHILL:  # movement within the budget is there to be spent
        value = ask.guide[state] - ask.least + ask.caution * danger
        is_end = ask.endings[position] <= ask.guide[state] if len(ask.endings) else work.marks[position] != 0
        if not is_end:  # where a free move leads on to an ending of the same value, it should be taken
            value += 16 * TIE * value + _TINY
        return (value if may_end(grid, work, ask, position) else INF), weight
    if ask.aim == AT_CELL:
        return (weight if position == work.goal else INF), danger
    arrived = work.marks[position] & EXACT_MARK or (
        len(ask.ranged_goals)
        and not distance_to_goal(grid, work, position, 0)
        and has_goal_in_range(grid, work, ask, position)
    )
    return (weight if arrived and may_end(grid, work, ask, position) else INF), danger


@inline
def region_of(regions: Int32s, position: int) -> int:
    while regions[position] != position:
        position = regions[position]
    return position


@helper
def _borders_region(grid: Grid, ask: Ask, region: int) -> bool:
    """Return whether a region may hold a position where a route to the marks ends."""
    for number in range(len(ask.exact_goals)):
        if region_of(ask.regions, ask.exact_goals[number]) == region:
            return True
    checked = 0
    for number in range(len(ask.ranged_goals)):
        box = window(grid, ask.ranged_goals[number], ask.within + grid.size - 1, ask.within, ask.within)
        for level in range(box[0], box[1]):
            for row in range(box[2], box[3]):
                for col in range(box[4], box[5]):
                    checked += 1
                    position = (level * grid.rows + row) * grid.cols + col
                    if checked > _MOST_PLACES_CHECKED or region_of(ask.regions, position) == region:
                        return True
    return False


@inline
def is_hopeless(grid: Grid, work: Work, ask: Ask) -> bool:
    """Return whether there is plainly no route, without a search."""
    start, goal = work.start, work.goal
    if ask.aim == AT_CELL and start != goal and grid.price[goal] == INF:
        return True
    if not len(ask.regions) or ask.teleports or grid.price[start] == INF:
        return False
    if GENERAL and ask.aim != AT_CELL:
        return ask.aim == AT_MARKS and not _borders_region(grid, ask, region_of(ask.regions, start))
    return region_of(ask.regions, start) != region_of(ask.regions, goal)
