"""Searches with no goal: the cost of every cell, and the areas around many starts."""

from ...compiler.jit import inline, kernel
from ..ask import FROM_SEEDS, Ask, Batch
from ..geometry.states import cell_in
from ..grid import INF, Grid
from ..output.gathering import gather_area, gather_weights
from ..rules.budget import just_above
from ..rules.crowd import may_end
from ..rules.squeezing import corner_count
from ..search.exploring import explore, tidy
from ..search.swatch import list_swatch
from ..search.trips import SLICE, come_back, effort_so_far, set_out
from ..status import FULL_FOUND, FULL_LABELS, PAUSED
from ..switches import CHUNKED, FLAT, FLOODING, LABELLED, SWATCHED
from ..work import Work


@inline
def _moves_to(work: Work, state: int) -> int:
    return work.labels.moves[work.labels.settled[state]] if LABELLED else 1


@inline
def _is_best_at_its_cell(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """Of equally good states, the one that was touched first is listed."""
    cell, weights = cell_in(grid, state), work.states.weight
    for layer in range(corner_count(grid, cell) << grid.parity_bits):
        other = cell + layer * grid.cells
        if weights[other] < INF and may_end(grid, work, ask, other):
            if (_moves_to(work, other), weights[other]) < (_moves_to(work, state), weights[state]):
                return False
    return not work.found.is_listed[cell]


@inline
def _list_endings(grid: Grid, work: Work, ask: Ask) -> int:
    states, found = work.states, work.found
    first, has_twins = found.count, not FLAT and grid.layers > 1
    if found.count + states.count > len(found.cell):
        return FULL_FOUND
    for number in range(states.count):
        state = states.touched[number]
        if may_end(grid, work, ask, state) and (not has_twins or _is_best_at_its_cell(grid, work, ask, state)):
            found.cell[found.count], found.value[found.count] = cell_in(grid, state), states.weight[state]
            if LABELLED:
                found.moves[found.count] = _moves_to(work, state)
            if has_twins:
                found.is_listed[cell_in(grid, state)] = 1
            found.count += 1
    for number in range(first, found.count if has_twins else first):
        found.is_listed[found.cell[number]] = 0
    return 0


@kernel
def spread(grid: Grid, work: Work, ask: Ask, batch: Batch, first: int, last: int) -> int:
    """List the areas of some trips one after another, each with its start first. It returns as `find_routes` does.

    A trip FROM_SEEDS lists nothing: it leaves the least weight of each state, up to its budget, in `work.states`.
    """
    found, effort = work.found, 0
    if LABELLED and not len(work.labels.first):
        return FULL_LABELS
    if not (FLOODING and work.meter.is_paused):  # a flood lists its cells as it goes
        found.count = 0
    for number in range(first, min(last, first + len(work.outcomes))):
        before, is_area = 0 if number == first else found.count, batch.starts[number] != FROM_SEEDS
        if before == len(found.cell):
            return number
        status = 0 if work.meter.is_paused else set_out(grid, work, ask, batch, number)
        if SWATCHED:
            status = status if status else list_swatch(grid, work, ask)
            come_back(grid, work, ask)
        elif not status:
            while True:
                status = explore(grid, work, ask, INF if LABELLED and is_area else just_above(work.trip.most))
                if not (FLOODING and status == PAUSED and number > first):  # the areas before it would be lost
                    break
            if is_area and not status and not FLOODING:
                status = gather_area(grid, work, ask) if CHUNKED else _list_endings(grid, work, ask)
            elif CHUNKED and not status:
                gather_weights(grid, work, ask)
            if status != PAUSED:
                tidy(grid, work, True if FLOODING else not (status or (is_area and not CHUNKED)))
                come_back(grid, work, ask)
        if PAUSED <= status < 0 and number == first:
            return status
        if status:
            found.count = before
        if PAUSED <= status < 0:
            return number
        work.outcomes[number - first] = status if status else found.count - before
        effort += effort_so_far(work.meter)
        if effort > SLICE or status:
            break
    return number + 1
