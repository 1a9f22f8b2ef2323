"""The best place for one teleport: a survey from each end, and the lightest pair of their cells that it can join.

Steps have to go both ways. A walk back from the goal then pays for the same cells as the walk there, but for its ends.
"""

from ....compiler.bits import lowest_bit, without_lowest_bit
from ....compiler.chunks.cells import SIDE, cell_in_chunk, cells_below
from ....compiler.jit import helper, inline
from ...ask import Ask
from ...geometry.cells import distance_between, window
from ...grid import TIE, Grid
from ...output.tracing import open_path, prepend
from ...rules.budget import just_above
from ...rules.hops import BY_TELEPORT
from ...rules.teleports import teleport_obstacle, teleport_reach
from ...search.chunks.arrival import cells_between
from ...search.chunks.planes import as_value, corner_of, put_chunk_away, unreached, weight_at
from ...search.endings import keep_best
from ...search.heuristics import set_frame, weight_to_come
from ...status import FULL_PATH, NEEDS_SEARCH
from ...work import Work
from .searching import search_from, survey, trace_leg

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


@inline
def _list_walk(grid: Grid, work: Work, ask: Ask) -> int:
    """List the cells of the walk that has been found in `States.touched`, and what is left of it in `States.held`."""
    path, states = work.path, work.states
    open_path(path, work.trip.goal)
    trace_leg(grid, work, ask, work.trip.start)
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
        corner = corner_of(grid, work.chunks, work.chunks.touched[number])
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
    trace_leg(grid, work, ask, start)
    return work.best.value


@inline
def propose_teleport(grid: Grid, work: Work, ask: Ask) -> None:
    trip, cost, reach = work.trip, ask.teleports.cost, teleport_reach(grid, ask)
    usual = max(grid.usual_price, grid.cheapest) * (distance_between(grid, trip.start, trip.goal, 0) + SIDE)
    limit = min(just_above(trip.most), _DETOUR * usual)
    search_from(grid, work, ask, trip.start, limit)
    has_walk, best = work.best.end >= 0, (work.best.bound, -1, trip.start)
    if has_walk:  # a teleport along it makes the surveys much narrower
        best = _join_landings(grid, work, ask, _list_walk(grid, work, ask), best)
    if cost < best[0]:
        count = _list_landings(grid, work, ask, best[0] - cost)
        set_frame(work.aim.frame, window(grid, trip.goal, reach, reach, 0))
        survey(grid, work, ask, trip.start, best[0] - cost)
        best = _join_landings(grid, work, ask, count, best)
    _, origin, landing = best
    if not has_walk and origin < 0:
        work.best.has_pruned = True
        if limit <= trip.most and not work.meter.fault:
            work.meter.fault = NEEDS_SEARCH
        return
    open_path(work.path, trip.goal)
    weight = _walk(grid, work, ask, landing, limit)
    if origin >= 0:
        if not prepend(work.path, origin, BY_TELEPORT):
            work.meter.fault = FULL_PATH
        weight += cost + _walk(grid, work, ask, trip.start, limit)
    set_frame(work.aim.frame, window(grid, trip.goal, 0, 0, 0))
    keep_best(work.best, trip.goal, (weight, 0.0, 0))
