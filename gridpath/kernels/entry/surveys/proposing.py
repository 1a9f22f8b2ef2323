"""Where surveys join `find_routes`."""

from ...ask import AT_CELL, Ask
from ...grid import INF, TIE, Grid
from ...hooks import propose_path
from ...rules.budget import just_above
from ...search.chunks.planes import begin_chunks
from ...search.exploring import explore
from ...search.trips import SLICE, effort_so_far
from ...status import NEEDS_SEARCH
from ...switches import CHUNKED, PROPOSING, SURVEYING, WHOLE
from ...work import Work
from .teleporting import propose_teleport
from .untying import propose_untied

SURVEY = (CHUNKED, WHOLE, PROPOSING, SURVEYING)


@propose_path.when(SURVEYING)
def _(grid: Grid, work: Work, ask: Ask) -> int:
    meter, trip = work.meter, work.trip
    if meter.is_rationed or grid.price[trip.start] == INF or (ask.teleports.uses and trip.goal_kind != AT_CELL):
        return NEEDS_SEARCH
    if ask.teleports.uses:
        begin_chunks(grid, work, ask, INF)
        meter.pause_at = SLICE  # surveys cannot be resumed, so they give up there
        propose_teleport(grid, work, ask)
    else:
        status = explore(grid, work, ask, just_above(trip.most))
        if status or work.best.end < 0:
            return status
        meter.pause_at = effort_so_far(meter) + SLICE
        propose_untied(grid, work, ask)
    work.aim.skip_slack = 16 * TIE * work.best.value
    return meter.fault
