"""Questions about creatures and the places that they might stand in, which need no search."""

from ...compiler.bundle import Float64s, Int32s
from ...compiler.jit import kernel
from ..ask import Ask, Batch, Seeds
from ..geometry.states import danger_of
from ..grid import INF, Grid
from ..hooks import may_be_joined
from ..rules.crowd import identify, may_end, resting_body, stamp
from ..work import Work


@kernel
def identify_movers(ask: Ask, batch: Batch, answers: Int32s) -> None:
    for number in range(len(batch.starts)):
        answers[number] = identify(ask, batch.starts[number])


@kernel
def add_stake(grid: Grid, work: Work, anchor: int, span: int, stake: int) -> None:
    """Add a stake to a block for this query. A span of 0 means the mover's body at rest."""
    stamp(grid, work.stakes, anchor, span if span else resting_body(grid, anchor)[1], stake)


@kernel
def check_resting_places(grid: Grid, work: Work, ask: Ask, batch: Batch, answers: Int32s, origin: int) -> None:
    """Say whether a move might end at each start. `origin` is where it would come from, or -1 for anywhere."""
    work.trip.start = origin
    for number in range(len(batch.starts)):
        cell = batch.starts[number]
        is_joined = origin < 0 or grid.price[origin] == INF or ask.teleports.uses or may_be_joined(ask, origin, cell)
        answers[number] = grid.price[cell] < INF and is_joined and may_end(grid, work, ask, cell)


@kernel
def add_dangers(grid: Grid, cells: Seeds, amounts: Float64s, factor: float) -> None:
    """Add a multiple of the danger of the mover's body at each cell to its amount."""
    for number in range(len(cells.cells)):
        amounts[number] += factor * danger_of(grid, cells.cells[number])
