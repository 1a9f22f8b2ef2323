"""The best place for one teleport: a survey from each end, and the lightest pair of their cells that it can join.

Steps have to go both ways. A walk back from the goal then pays for the same cells as the walk there, but for its ends.
"""

from ...compiler.bits import lowest_bit, without_lowest_bit
from ...compiler.chunks.cells import SIDE, cell_in_chunk, cells_below
from ...compiler.jit import helper, inline
from ..ask import AT_CELL, Ask
from ..geometry.cells import distance_between, window
from ..grid import INF, TIE, Grid
from ..hooks import propose_path
from ..output.tracing import open_path, prepend, trace_to
from ..rules.budget import just_above, with_tolerance
from ..rules.hops import BY_TELEPORT
from ..rules.teleports import teleport_obstacle, teleport_reach
from ..search.chunks.arrival import cells_between
from ..search.chunks.planes import WRITTEN, as_value, begin_chunks, corner_of, put_chunk_away, unreached, weight_at
from ..search.chunks.surveys import allow_a_slice, search_from, survey
from ..search.endings import keep_best
from ..search.heuristics import set_frame, weight_to_come
from ..status import FULL_PATH, NEEDS_SEARCH
from ..switches import TELEPORTING
from ..work import Work

Teleport = tuple[float, int, int]  # the weight that a route has to be below to beat it, its origin and its landing
_DETOUR = 3  # times the usual cost of the distance. Surveys that go further could take longer than labels


@inline
def _join(grid: Grid, work: Work, ask: Ask, landing: int, onward: float, best: Teleport) -> Teleport:
    """Try the teleports to a landing from the cells of the last search. `onward` is their cost and the walk after."""
    reach = teleport_reach(grid, ask)
    box = window(grid, landing, reach, reach, 0)
    for top in range(box[2], box[3] if onward < best[0] else 0, SIDE):
        for left in range(box[4], box[5], SIDE):
            row, col = min(top, grid.rows - SIDE), min(left, grid.cols - SIDE)
            corner = row * grid.cols + col
            cells = cells_below(work.states.units, corner, grid.cols, as_value(ask, max(best[0] - onward, 0.0)))
            cells &= cells_between(top - row, box[3] - row, left - col, box[5] - col) if cells else 0
            while cells:
                origin, cells = cell_in_chunk(corner, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
                weight = weight_at(work, ask, origin) + onward
                if weight < best[0] and not teleport_obstacle(grid, work, ask, origin, landing, False):
                    best = (weight - 2 * TIE * weight, origin, landing)
    return best


@helper
def _join_landings(grid: Grid, work: Work, ask: Ask, count: int, best: Teleport) -> Teleport:
    for number in range(0 if work.meter.fault else count):
        onward = ask.teleports.cost + work.states.held[number]
        best = _join(grid, work, ask, work.states.touched[number], onward, best)
    work.meter.effort += 4 * count
    return best


@helper
def _trace(grid: Grid, work: Work, ask: Ask, start: int) -> None:
    """Extend the path back to where the last search began."""
    if not work.meter.fault and not trace_to(grid, work, ask, start):
        work.meter.fault = FULL_PATH


@inline
def _list_walk(grid: Grid, work: Work, ask: Ask) -> int:
    """List the cells of the walk that has been found in `States.touched`, and what is left of it in `States.held`."""
    path, states = work.path, work.states
    open_path(path, work.trip.goal)
    _trace(grid, work, ask, work.trip.start)
    for number in range(len(path.via) - path.first):
        cell = states.touched[number] = path.state[path.first + number]
        states.held[number] = work.best.value - weight_at(work, ask, cell)
    return len(path.via) - path.first


@inline
def _list_landings(grid: Grid, work: Work, ask: Ask, bound: float) -> int:
    """The same, for every cell from which a walk to the goal could end a route whose walks weigh less than a bound."""
    states, goal, reach, count = work.states, work.trip.goal, teleport_reach(grid, ask) + 1, 0
    prices, unit = ask.units.plane, ask.units.unit
    # The survey has to get to the cell after a landing, and so it gets to the landing, whatever the price of that.
    set_frame(work.aim.frame, window(grid, work.trip.start, reach, reach, 0))
    survey(grid, work, ask, goal, max(bound - (prices[goal] - 0.5) * unit, unit))
    for number in range(work.chunks.count):
        chunk = work.chunks.touched[number]
        if not work.chunks.status[chunk] & WRITTEN:  # any values in it are its neighbours', which list and wipe them
            continue
        corner = corner_of(grid, work.chunks, chunk)
        cells = cells_below(states.units, corner, grid.cols, unreached())
        while cells:
            cell, cells = cell_in_chunk(corner, grid.cols, lowest_bit(cells)), without_lowest_bit(cells)
            onward = (states.units[cell] - prices[cell] + prices[goal]) * unit
            states.touched[count], states.held[count] = cell, onward
            count += onward + weight_to_come(grid, work, ask, cell) < bound + unit / 2
        put_chunk_away(grid, work, number, False)  # so that its neighbours do not repeat a cell
    return count


@inline
def _walk(grid: Grid, work: Work, ask: Ask, start: int, bound: float) -> float:
    """Extend the path back to a cell, by a walk that is known to weigh less than the bound. Return its weight."""
    goal, work.trip.goal = work.trip.goal, work.path.origin
    set_frame(work.aim.frame, window(grid, work.path.origin, 0, 0, 0))
    search_from(grid, work, ask, start, bound)
    work.trip.goal = goal
    if work.best.end < 0 and not work.meter.fault:
        work.meter.fault = NEEDS_SEARCH
    _trace(grid, work, ask, start)
    return work.best.value


@inline
def _better_teleport(grid: Grid, work: Work, ask: Ask, best: Teleport) -> Teleport:
    trip, reach, bound = work.trip, teleport_reach(grid, ask), best[0] - ask.teleports.cost
    count = _list_landings(grid, work, ask, bound)
    set_frame(work.aim.frame, window(grid, trip.goal, reach, reach, 0))
    survey(grid, work, ask, trip.start, bound)
    return _join_landings(grid, work, ask, count, best)


@inline
def _choose_teleport(grid: Grid, work: Work, ask: Ask, length: float, limit: float) -> Teleport:
    """Its origin is -1 if none helps. Its landing is then the start, or -1 if no route is below the limit."""
    trip, teleports = work.trip, ask.teleports
    least = teleports.cost + grid.cheapest * max(length - int(with_tolerance(teleports.range)), 0.0)
    search_from(grid, work, ask, trip.start, limit)
    has_walk, best, slack = work.best.end >= 0, (work.best.bound, -1, trip.start), SIDE * grid.cheapest
    if has_walk:  # a teleport along it makes the surveys much narrower, or needless
        best = _join_landings(grid, work, ask, _list_walk(grid, work, ask), best)
    while True:
        if not has_walk:  # a loose bound makes them dear, so it is raised by degrees
            best, slack = (min(least + slack, limit), -1, -1), 4 * slack
        if least < best[0]:
            best = _better_teleport(grid, work, ask, best)
        if best[2] >= 0 or best[0] == limit or work.meter.fault:
            return best


@propose_path.when(TELEPORTING)
def _(grid: Grid, work: Work, ask: Ask) -> int:
    trip, meter = work.trip, work.meter
    if trip.goal_kind != AT_CELL or grid.price[trip.start] == INF:
        return NEEDS_SEARCH
    length = distance_between(grid, trip.start, trip.goal, 0)
    limit = min(just_above(trip.most), _DETOUR * max(grid.usual_price, grid.cheapest) * (length + SIDE))
    begin_chunks(grid, work, ask, limit)
    allow_a_slice(meter)
    _, origin, landing = _choose_teleport(grid, work, ask, length, limit)
    if landing < 0:
        work.best.has_pruned = True
        return meter.fault if meter.fault or limit > trip.most else NEEDS_SEARCH
    open_path(work.path, trip.goal)
    weight = _walk(grid, work, ask, landing, limit)
    if origin >= 0:
        if not prepend(work.path, origin, BY_TELEPORT):
            meter.fault = FULL_PATH
        weight += ask.teleports.cost + _walk(grid, work, ask, trip.start, limit)
    keep_best(work.best, trip.goal, (weight, 0.0, 0))
    work.aim.skip_slack = 16 * TIE * weight
    return meter.fault
