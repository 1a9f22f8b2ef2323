"""A goal that cannot be reached is usually shut in, and a short search back from it finds that out."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.cells import line_count, line_of
from ..geometry.states import cell_in
from ..grid import INF, Grid
from ..hooks import may_be_joined
from ..rules.crowd import is_blocked
from ..rules.squeezing import is_stance
from ..rules.successors import list_hops
from ..rules.teleports import list_teleport_candidates, teleport_obstacle
from ..switches import BARE, FLAT, LABELLED
from ..work import Enclosure, Work
from .endings import arrives
from .heuristics import ending_window, window_count

_WINDOW_CELLS = 16  # so many may be looked at for each that may be searched
_SIGHT_FOR_A_CELL = 64  # and so much effort spent on teleports' lines of sight


@inline
def _include(enclosure: Enclosure, cell: int) -> None:
    enclosure.cells[enclosure.count] = cell
    enclosure.count += 1 - enclosure.inside[cell]
    enclosure.inside[cell] = 1


@inline
def _include_endings(grid: Grid, work: Work, ask: Ask, most: int) -> bool:
    """Return False if there are too many to look at."""
    trip, looks = work.trip, _WINDOW_CELLS * most
    if BARE:
        _include(work.enclosure, trip.goal)
        return True
    for number in range(window_count(work, ask)):
        box = ending_window(grid, work, ask, number)
        looks -= line_count(box) * (box[5] - box[4])
        if looks < 0:
            return False
        for line in range(line_count(box)):
            for cell in line_of(grid, box, line):
                if grid.price[cell] < INF and (ask.teleports.uses or may_be_joined(ask, trip.start, cell)):
                    if arrives(grid, work, ask, cell):
                        _include(work.enclosure, cell)
    return window_count(work, ask) > 0


@inline
def _include_sources(grid: Grid, work: Work, ask: Ask, cell: int) -> None:
    for layer in range(1 if FLAT else grid.layers):
        if is_stance(grid, cell + layer * grid.cells):
            list_hops(grid, work, ask, cell + layer * grid.cells, True)
            for hop in range(work.hops.count):
                _include(work.enclosure, cell_in(grid, work.hops.state[hop]))
    if LABELLED and ask.teleports.uses:
        list_teleport_candidates(grid, work, ask, cell)
        for number in range(work.light.count):
            origin = work.light.cells[number]
            if not work.enclosure.inside[origin] and grid.price[origin] < INF:
                if not teleport_obstacle(grid, work, ask, origin, cell, False):
                    _include(work.enclosure, origin)


@helper
def is_shut_in(grid: Grid, work: Work, ask: Ask, most: int) -> bool:
    """Return whether at most `most` cells lead to the goal, and the start is not among them."""
    enclosure, start, done = work.enclosure, work.trip.start, 0
    enclosure.count, most_effort = 0, work.meter.effort + _SIGHT_FOR_A_CELL * most
    is_small = grid.price[start] < INF and _include_endings(grid, work, ask, most)
    while is_small and done < enclosure.count:
        cell = enclosure.cells[done]
        done += 1
        if grid.size > 1 or not is_blocked(grid, work, ask, (cell, 1)):
            _include_sources(grid, work, ask, cell)
        is_small = enclosure.count <= most and not enclosure.inside[start] and work.meter.effort <= most_effort
    for number in range(enclosure.count):
        enclosure.inside[enclosure.cells[number]] = 0
    if not is_small:
        enclosure.count = 0
    return is_small
