"""Taking one trip of a batch in hand, and the meter that lets a long search pause."""

from ...compiler.jit import inline
from ..ask import AT_CELL, FROM_SEEDS, NEAR_CELL, NOBODY, Ask, Batch
from ..grid import Grid
from ..rules.budget import with_tolerance
from ..rules.crowd import cell_of_place, identify, lift
from ..status import WRONG_CREATURE
from ..switches import AIMED, BARE
from ..work import Meter, Work

EFFORT_PER_EXPANSION = 16
SLICE = 1 << 24  # of effort: some hundredths of a second, after which a kernel returns so that Ctrl-C is heard
_FIRST_PAUSE = 2048 * EFFORT_PER_EXPANSION


@inline
def effort_so_far(meter: Meter) -> int:
    return meter.effort + EFFORT_PER_EXPANSION * meter.expansions


@inline
def is_due_to_pause(meter: Meter) -> bool:
    return effort_so_far(meter) >= meter.pause_at


@inline
def set_out(grid: Grid, work: Work, ask: Ask, batch: Batch, number: int) -> int:
    """Lift the mover off its start, until `come_back`. Return 0 or WRONG_CREATURE."""
    trip, meter, start = work.trip, work.meter, batch.starts[number]
    meter.quota -= effort_so_far(meter)
    meter.fault = meter.expansions = meter.effort = work.states.count = work.chunks.count = 0
    meter.pause_at = _FIRST_PAUSE if AIMED else SLICE
    trip.start = cell_of_place(ask, start)
    trip.budget = batch.budgets[min(number, len(batch.budgets) - 1)]
    trip.most = with_tolerance(trip.budget)
    if AIMED:
        goal = batch.goals[number]
        trip.goal = cell_of_place(ask, goal)
        if not BARE:
            trip.goal_span = 1 if goal >= 0 else ask.crowd.span[~goal]
            trip.goal_kind = NEAR_CELL if goal < 0 and ask.goal.kind == AT_CELL else ask.goal.kind
    if BARE:
        return 0
    trip.mover = NOBODY if start == FROM_SEEDS else identify(ask, start)
    lift(grid, work, ask, trip.mover, 1)
    return WRONG_CREATURE if trip.mover == WRONG_CREATURE else 0


@inline
def come_back(grid: Grid, work: Work, ask: Ask) -> None:
    if not BARE:
        lift(grid, work, ask, work.trip.mover, -1)
