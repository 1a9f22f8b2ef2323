"""Finding a route that passes some places in order, where what one leg spends matters to the next.

It is the label loop, a leg at a time. The labels that reach a leg's end are the seeds of the next, parents and all.
"""

from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import inline, kernel
from ..ask import AT_CELL, NEAR_CELL, Ask, Batch
from ..grid import Grid
from ..output.tracing import trace_best
from ..output.writing import write_path
from ..rules.crowd import cell_of_place
from ..search.dominance import DEAD, enlist
from ..search.endings import arrives
from ..search.exploring import seed_cell
from ..search.heap import pile_up
from ..search.heuristics import take_aim
from ..search.labels import begin_labels, end_labels, search_labels
from ..search.trips import SLICE, come_back, effort_so_far, set_out
from ..status import FULL_LABELS, FULL_PATH, MOST_EFFORT, PAUSED, TOO_MUCH_EFFORT
from ..work import Work

_NOWHERE = -1


@bundle
class Tour(Bundle):
    places: Int32s  # to pass, and then the goal
    bounds: Float64s  # for each, the weight from which a way there is of no interest
    passing: Ask  # the question of every leg but the last, with the same mover
    leg: int
    oldest: int  # no earlier label belongs to this leg


@inline
def _aim(grid: Grid, work: Work, ask: Ask, place: int) -> None:
    trip = work.trip
    trip.goal, trip.goal_span = cell_of_place(ask, place), 1 if place >= 0 else ask.crowd.span[~place]
    trip.goal_kind = NEAR_CELL if place < 0 else ask.goal.kind
    take_aim(grid, work, ask)


@inline
def _turn(grid: Grid, work: Work, tour: Tour, start: int) -> None:
    """Queue the labels that have reached the leg's end, and forget the others."""
    labels, trip, ask, place = work.labels, work.trip, tour.passing, tour.places[tour.leg]
    count, first = labels.count, tour.oldest
    for label in range(first, count):
        labels.first[labels.home[label]] = 0
    _aim(grid, work, ask, place)
    trip.start = place if place >= 0 else start  # whoever stands at a start, a move may end there
    tour.oldest = count
    for label in range(first, count):
        if labels.status[label] != DEAD and arrives(grid, work, ask, labels.state[label]):
            enlist(grid, work, ask, label)
            pile_up(labels.piles, 0.0, label)
            tour.oldest = min(tour.oldest, label)
        else:
            labels.status[label] = DEAD
    labels.count, trip.start = count, start
    tour.leg += 1


@inline
def _search_legs(grid: Grid, work: Work, ask: Ask, tour: Tour) -> int:
    while True:
        is_last = tour.leg == len(tour.places) - 1
        own = ask if is_last else tour.passing
        _aim(grid, work, own, tour.places[tour.leg])
        work.best.bound = tour.bounds[tour.leg]
        if not is_last:  # the aim stays, but the loop goes on past the first arrival
            work.trip.goal, work.trip.goal_kind = _NOWHERE, AT_CELL
        status = search_labels(grid, work, own)
        if status or is_last:
            return status
        _turn(grid, work, tour, work.trip.start)


@kernel
def find_tour(grid: Grid, work: Work, ask: Ask, batch: Batch, tour: Tour) -> int:
    """Write the records of the best route within the bounds. Return how many there are, 0 for none, or a failure."""
    meter, status = work.meter, 0
    if not len(work.labels.first):
        return FULL_LABELS
    if not meter.is_paused:
        set_out(grid, work, ask, batch, 0)
        begin_labels(work, ask, tour.bounds[0])
        seed_cell(grid, work, ask, work.trip.start, 0.0)
        tour.leg, tour.oldest = 0, 1
    meter.pause_at, work.records.count = effort_so_far(meter) + SLICE, 0
    status = _search_legs(grid, work, ask, tour)
    meter.is_paused = status == PAUSED and meter.effort <= MOST_EFFORT
    if meter.is_paused:
        return PAUSED
    if not status and work.best.end >= 0:
        status = write_path(grid, work, ask, 0) if trace_best(grid, work, ask) else FULL_PATH
    end_labels(work.labels)
    come_back(grid, work, ask)
    return TOO_MUCH_EFFORT if status == PAUSED else status if status else work.records.count
