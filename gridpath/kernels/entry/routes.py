"""Finding routes."""

from ...compiler.jit import helper, inline, kernel
from ..ask import AT_CELL, Ask, Batch
from ..geometry.cells import distance_between
from ..grid import INF, TIE, Grid
from ..hooks import may_be_joined, propose_path
from ..output.straight import lay_line, write_straight_line
from ..output.tracing import trace_best
from ..output.writing import write_path
from ..rules.budget import just_above
from ..rules.crowd import may_end
from ..rules.ties import CHECK, LURCH
from ..search.exploring import explore, tidy
from ..search.heuristics import take_aim
from ..search.trips import SLICE, come_back, effort_so_far, set_out
from ..status import FULL_LABELS, FULL_PATH, NEEDS_LABELS, NEEDS_SEARCH, NEEDS_TIES, PAUSED
from ..switches import BARE, LABELLED, PROPOSING, SKIPPING
from ..work import Work

_SHORT = 16  # cells: a longer route is not searched for again only to spare it a lurch


@inline
def _is_hopeless(grid: Grid, work: Work, ask: Ask) -> bool:
    """Return whether there is plainly no route, without a search."""
    start, goal = work.trip.start, work.trip.goal
    if start == goal or (not BARE and work.trip.goal_kind != AT_CELL):
        return False
    if grid.price[goal] == INF or (not BARE and not may_end(grid, work, ask, goal)):
        return True
    return not (LABELLED and ask.teleports.uses) and grid.price[start] < INF and not may_be_joined(ask, start, goal)


@inline
def _line_is_plainly_best(grid: Grid, work: Work) -> bool:
    trip = work.trip
    return trip.line_cost * (1 - TIE) <= grid.cheapest * distance_between(grid, trip.start, trip.goal, 0)


@inline
def _bound(work: Work, ask: Ask) -> float:
    """Only a cheaper route replaces the line."""
    bound = INF if LABELLED and ask.moves.limits_spending else just_above(work.trip.most)
    if SKIPPING:
        return min(bound + work.aim.skip_slack, work.trip.line_cost - work.aim.skip_slack if BARE else INF)
    return min(bound, work.trip.line_cost * (1 - 2 * TIE)) if BARE else bound


@helper
def _write_answer(grid: Grid, work: Work, ask: Ask, first: int) -> int:
    """Write the best ending's path or, on a bare map with none, the line. Return 0 or a failure."""
    records, is_found = work.records, work.best.end >= 0
    if not is_found and not (BARE and work.trip.line_cost < just_above(work.trip.most)):
        return 0
    status = 0 if BARE else write_straight_line(grid, work, ask, first)
    if not status:
        is_traced = PROPOSING or not is_found or trace_best(grid, work, ask)
        status = write_path(grid, work, ask, first) if is_traced else FULL_PATH
    if status < 0:
        return NEEDS_SEARCH if (SKIPPING or PROPOSING) and status == NEEDS_LABELS else status
    if PROPOSING and is_found and records.cost > work.best.value + work.aim.skip_slack:
        return NEEDS_SEARCH
    has_hitches = records.hitches >= (LURCH if records.count - first <= _SHORT else CHECK)
    return NEEDS_TIES if (has_hitches or records.has_danger) and not ask.breaks_ties else 0


@inline
def _route(grid: Grid, work: Work, ask: Ask, first: int) -> int:
    status, work.best.end = 0, work.best.end if work.meter.is_paused else -1
    if not work.meter.is_paused:
        work.enclosure.count = 0
        if _is_hopeless(grid, work, ask):
            return 0
        if BARE and lay_line(grid, work):
            return FULL_PATH
    has_to_look = not (BARE and _line_is_plainly_best(grid, work))
    if has_to_look:
        if not work.meter.is_paused:
            take_aim(grid, work, ask)
        status = propose_path(grid, work, ask) if PROPOSING else explore(grid, work, ask, _bound(work, ask))
    if not status:
        status = _write_answer(grid, work, ask, first)
    if has_to_look and status != PAUSED:
        tidy(grid, work, False)
    return status


@kernel
def find_routes(grid: Grid, work: Work, ask: Ask, batch: Batch, first: int, last: int) -> int:
    """Write the records of some trips' best routes one after another, and return the number of the next to do.

    Each one's outcome is how many records it has, 0 if there is no route, or what it needs. If not even the first trip
    is done, for want of room or time, return that failure.
    """
    records, effort = work.records, 0
    records.count = 0
    if LABELLED and not len(work.labels.first):
        return FULL_LABELS
    for number in range(first, min(last, first + len(work.outcomes))):
        before = records.count
        status = 0 if work.meter.is_paused else set_out(grid, work, ask, batch, number)
        if not status:
            status = _route(grid, work, ask, before)
        if status != PAUSED:
            come_back(grid, work, ask)
        if status:
            records.count = before
        if PAUSED <= status < 0:
            return status if number == first else number
        work.outcomes[number - first] = status if status else records.count - before
        effort += effort_so_far(work.meter) + 4 * (records.count - before)
        # A search that failed is worth hearing of at once: fresh regions may spare the rest.
        if effort > SLICE or (records.count == before and not status and work.meter.expansions):
            break
    return number + 1
