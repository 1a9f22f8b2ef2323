"""One search after another, on the same chunks."""

from ....compiler.jit import helper, inline
from ...ask import AT_CELL, Ask
from ...grid import Grid
from ...output.tracing import trace_to
from ...search.chunks.hops import seed_chunks
from ...search.chunks.loop import search_chunks
from ...search.chunks.planes import open_chunks, put_chunk_away
from ...status import FULL_PATH, NEEDS_SEARCH, PAUSED
from ...work import Work

_NOWHERE = -1


@helper
def search_from(grid: Grid, work: Work, ask: Ask, start: int, bound: float) -> None:
    """Forget the last search, and look for the trip's goal. A failure is left on the meter, and stops the rest."""
    for number in range(work.chunks.count):
        put_chunk_away(grid, work, number, False)
    open_chunks(grid, work, ask, bound)
    if not work.meter.fault:
        seed_chunks(grid, work, ask, start, 0.0)
        status = search_chunks(grid, work, ask)
        work.meter.fault = NEEDS_SEARCH if status == PAUSED else status


@inline
def survey(grid: Grid, work: Work, ask: Ask, start: int, bound: float) -> None:
    """Settle every cell on a way from `start` into the frame that weighs less than the bound."""
    trip = work.trip
    goal, kind, trip.goal, trip.goal_kind = trip.goal, trip.goal_kind, _NOWHERE, AT_CELL
    search_from(grid, work, ask, start, bound)
    trip.goal, trip.goal_kind = goal, kind


@helper
def trace_leg(grid: Grid, work: Work, ask: Ask, start: int) -> None:
    """Extend the path back to where the last search began."""
    if not work.meter.fault and not trace_to(grid, work, ask, start):
        work.meter.fault = FULL_PATH
