"""Finding one route, or many."""

from ..compiler.jit import helper, inline, kernel
from .crowd import identify, lift, may_end
from .drawn import draw_line, follow
from .exploring import explore, just_above, with_tolerance
from .goals import is_better, is_hopeless, take_aim
from .grid import INF, TIE, Grid, cell_in, coordinates, distance
from .hierarchy import find_waypoints
from .labels import end_labels
from .search import clean
from .tracing import prepend_legs, trace_jumps, trace_labels, trace_parents
from .trail import write_trail
from .work import (
    ANYONE,
    AT_CELL,
    DETAILED,
    FULL_PATH,
    GENERAL,
    HIERARCHY,
    JUMPING,
    LABELLED,
    TOO_SIMPLE,
    UNEQUIPPED,
    WRONG_CREATURE,
    Ask,
    Work,
)

_STATES_A_CALL = 1 << 21  # a batch returns to Python about this often, so that Ctrl-C is heard


@inline
def _route_by_hierarchy(grid: Grid, work: Work, ask: Ask) -> int:
    waypoints = work.touched
    count = find_waypoints(ask.hierarchy, work.scratch, work.start, work.goal, waypoints)
    work.path_first = len(work.path_via)
    for number in range(count - 1, 0, -1):
        if not prepend_legs(grid, work, waypoints[number - 1], waypoints[number]):
            return FULL_PATH
    return write_trail(grid, work, ask) if count else 0


@inline
def _route_on_bare_map(grid: Grid, work: Work, ask: Ask) -> int:
    """The straight line goes first: it may be plainly the best, and otherwise only a cheaper route replaces it."""
    steps = draw_line(grid, work, work.goal)
    if steps < 0:
        return steps
    line_cost = work.trail_cost if steps or work.start == work.goal else INF
    _, row, col = coordinates(grid, work.start)
    _, to_row, to_col = coordinates(grid, work.goal)
    if line_cost - TIE * line_cost <= grid.cheapest * distance(grid, 0, abs(to_row - row), abs(to_col - col), 0):
        return write_trail(grid, work, ask)
    if work.start != work.goal and not (JUMPING and steps):
        if HIERARCHY:
            return _route_by_hierarchy(grid, work, ask) if grid.price[work.start] < INF else TOO_SIMPLE
        take_aim(grid, work, ask)
        if JUMPING:  # it counts in cells, with its own diagonal
            bound = work.budget / grid.usual_price * (1 + 1e-6) + 1
        else:
            bound = min(just_above(work.budget), line_cost * (1 - 2 * TIE))
        status = explore(grid, work, ask, bound)
        found = not status and work.best_end >= 0
        if found and not (trace_jumps(grid, work) if JUMPING else trace_parents(grid, work, ask)):
            status = FULL_PATH
        clean(work)
        if status or not (found or steps):
            return status
    return write_trail(grid, work, ask)


@helper
def _write_straight_line(grid: Grid, work: Work, ask: Ask) -> int:
    """Write the straight line to the end that was found, if it is as good as the way that was found; else return 0."""
    if LABELLED:
        labels, label = work.labels, work.best_end
        if labels.moves[label] > 1:
            return 0
        end, weight, danger = labels.state[label], labels.weight[label], labels.danger[label]
    else:
        end, weight = work.best_end, work.weight[work.best_end]
        danger = work.danger[end] if ask.weighs_danger else 0.0
    steps = draw_line(grid, work, cell_in(grid, end))
    if steps < 0:
        return steps
    if follow(grid, work, ask, steps) < steps:
        return 0
    status = write_trail(grid, work, ask)
    line_weight = work.trail_cost + ask.caution * work.trail_danger
    return (
        0
        if status == TOO_SIMPLE or (status > 0 and is_better(weight, danger, line_weight, work.trail_danger))
        else status
    )


@inline
def _route_in_general(grid: Grid, work: Work, ask: Ask) -> int:
    take_aim(grid, work, ask)
    status = explore(grid, work, ask, INF if ask.rations else just_above(work.budget))
    if not status and work.best_end >= 0:
        status = _write_straight_line(grid, work, ask)
        if not status:
            traced = trace_labels(work) if LABELLED else trace_parents(grid, work, ask)
            status = write_trail(grid, work, ask) if traced else FULL_PATH
    if LABELLED:
        end_labels(work)
    else:
        clean(work)
    return status


@inline
def _route(grid: Grid, work: Work, ask: Ask, start: int, goal: int, budget: float, slot: int) -> int:
    work.start, work.goal, work.budget = start, goal, with_tolerance(budget)
    work.touched_count = status = 0
    if DETAILED:
        if not len(work.lifted) and (GENERAL or ask.has_crowd):
            return UNEQUIPPED
        slot = identify(ask, start, slot)
        if slot == WRONG_CREATURE:
            return slot
        lift(grid, work, ask, slot, 1)
    if not is_hopeless(grid, work, ask) and (not DETAILED or ask.aim != AT_CELL or may_end(grid, work, ask, goal)):
        status = _route_in_general(grid, work, ask) if GENERAL else _route_on_bare_map(grid, work, ask)
    if DETAILED:
        lift(grid, work, ask, slot, -1)
    return status


@kernel
def find_route(grid: Grid, work: Work, ask: Ask, start: int, goal: int, budget: float) -> int:
    """Write the best route as the trail. Return its records, 0 if there is no route, or a failure."""
    work.trail_size = 0
    return _route(grid, work, ask, start, goal, budget, ask.mover_slot)


@kernel
def find_routes(grid: Grid, work: Work, ask: Ask, first: int, last: int) -> int:
    """Write routes between `ask.starts` and `ask.goals` one after another, and return the number of the next to do.

    Each one's outcome goes to `ask.tallies`. It stops early at a full buffer, whose failure is in `work.fault`.
    """
    work.trail_size = states = 0
    for number in range(first, last):
        slot = ask.start_slots[number] if len(ask.start_slots) else ANYONE
        status = _route(grid, work, ask, ask.starts[number], ask.goals[number], INF, slot)
        if UNEQUIPPED <= status < 0:
            work.fault = status
            return number
        ask.tallies[number] = status
        work.trail_size += max(status, 0)
        states += work.labels.count if LABELLED else work.touched_count
        # A search that failed is worth hearing of at once: fresh regions may spare the rest.
        if states > _STATES_A_CALL or (not status and work.touched_count):
            work.fault = 0
            return number + 1
    work.fault = 0
    return last
