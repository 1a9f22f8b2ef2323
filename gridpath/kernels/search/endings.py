"""Where a route may end, and how good it is to end there."""

from ...compiler.jit import helper, inline
from ..ask import AT_CELL, AT_MARKS, AT_SEEDS, DOWNHILL, EXACT_MARK, Ask
from ..geometry.cells import squared_distance
from ..geometry.states import body_of, cell_in, split, state_of
from ..grid import INF, TIE, Grid
from ..rules.breath import is_wet
from ..rules.crowd import may_end
from ..rules.ranges import has_block_in_range, has_mark_in_range
from ..rules.squeezing import is_passing
from ..rules.ties import SWERVE, Rank
from ..switches import BARE, FLAT
from ..work import Best, Work
from .heuristics import distance_to_goal

_TINY = 1e-300


@inline
def forget_best(best: Best, bound: float) -> None:
    best.end, best.value, best.tie, best.hitches, best.bound, best.has_pruned = -1, INF, INF, 0, bound, False


@inline
def best_rank(best: Best) -> Rank:
    return best.value, best.tie, best.hitches


@inline
def keep_best(best: Best, end: int, rank: Rank) -> None:
    best.end, best.value, best.tie, best.hitches = end, rank[0], rank[1], rank[2]


@inline
def arrives(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """For a goal that is a cell, a creature or marks."""
    trip = work.trip
    if BARE:
        return state == trip.goal
    if trip.goal_kind == AT_CELL:
        return cell_in(grid, state) == trip.goal and may_end(grid, work, ask, state)
    return not distance_to_goal(grid, work, state, 0) and _arrives_in_frame(grid, work, ask, state)


@helper
def _arrives_in_frame(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    trip, body = work.trip, body_of(grid, state)
    if trip.goal_kind != AT_MARKS:
        is_there = has_block_in_range(grid, work, ask, body, trip.goal, trip.goal_span)
    else:
        is_there = work.goal_marks[body[0]] & EXACT_MARK != 0
        is_there = is_there or (len(ask.goal.ranged) > 0 and has_mark_in_range(grid, work, ask, body))
    return is_there and may_end(grid, work, ask, state)


@helper
def _rank_downhill(grid: Grid, work: Work, ask: Ask, state: int, way: Rank) -> Rank:
    """Movement within the budget is there to be spent, and the next move begins on an even diagonal."""
    cell, _, corner = split(grid, state)
    height = ask.guide.weights[state_of(grid, cell, 0, corner)]
    is_seed = ask.seeds.by_cell[cell] <= height
    if not may_end(grid, work, ask, state) or (
        ask.goal.must_be_dry and not is_seed and is_wet(grid, body_of(grid, state))
    ):
        return INF, INF, 0
    value = height - ask.seeds.least + ask.caution * way[1]
    if not is_seed:
        value += 16 * TIE * value + _TINY  # where a free hop leads on to an ending of the same value, it is taken
    return value, way[0], way[2] + SWERVE * squared_distance(grid, work.trip.start, cell)


@inline
def rank_ending(grid: Grid, work: Work, ask: Ask, state: int, way: Rank) -> Rank:
    """Rank a way that has this weight, danger and hitches, if it ends at a state. The value is inf if it cannot."""
    if not FLAT and work.trip.goal_kind == DOWNHILL:
        return _rank_downhill(grid, work, ask, state, way)
    if work.trip.goal_kind == AT_SEEDS:
        value = INF if is_passing(grid, state) else ask.seeds.by_cell[cell_in(grid, state)]
        return way[0] + (value - ask.seeds.least), way[1], way[2]
    return (way[0] if arrives(grid, work, ask, state) else INF), way[1], way[2]
