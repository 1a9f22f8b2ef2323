"""One search after another, on the same chunks. They cannot be resumed, so they give up where one would pause.

A *survey* looks for no ending. It settles every cell that could lie on a route below a bound, and the path is chosen
from their weights afterwards.
"""

from ....compiler.jit import helper, inline
from ...ask import AT_CELL, Ask
from ...grid import Grid
from ...status import NEEDS_SEARCH, PAUSED
from ...work import Meter, Work
from ..trips import SLICE, effort_so_far
from .hops import seed_chunks
from .loop import search_chunks
from .planes import open_chunks, put_chunk_away

_NOWHERE = -1


@inline
def allow_a_slice(meter: Meter) -> None:
    meter.pause_at = (
        min(effort_so_far(meter) + SLICE, meter.quota) if meter.is_rationed else effort_so_far(meter) + SLICE
    )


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
