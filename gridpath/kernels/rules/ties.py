"""Choosing among routes of equal weight: the less dangerous, and then the one with fewer *hitches*."""

from ...compiler.jit import helper, inline
from ..ask import Ask
from ..geometry.bodies import has_corner
from ..geometry.cells import direction_between
from ..geometry.states import cell_in
from ..grid import DC_MASK, DC_SHIFT, TIE, Grid
from ..switches import BARE
from ..work import Work
from .crowd import FOES, occupants
from .hops import BY_SQUEEZE, BY_STEP, KIND_MASK, direction_in
from .successors import body_in_step, unfold

# One number counts hitches of three ranks.
CHECK = 1 << 40  # or a tumble
LURCH = 1 << 28  # a squeeze after which the mover's own cell is not next to the one before
SWERVE = 1  # a diagonal step in a plan, or a unit of the squared distance that a move goes downhill

Rank = tuple[float, float, int]  # what is minimised, what breaks its ties, and hitches


@inline
def is_better(own: Rank, other: Rank) -> bool:
    """Sums that differ only by rounding are equal."""
    margin = TIE * abs(own[0])
    if own[0] + margin < other[0] or own[0] - margin > other[0]:
        return own[0] < other[0]
    margin = TIE * own[1]
    return own[1] + margin < other[1] or (own[1] - margin <= other[1] and own[2] < other[2])


@inline
def checks_in(grid: Grid, work: Work, ask: Ask, body: tuple[int, int], note: int) -> int:
    tumbles = not BARE and occupants(grid, work, ask, body) & FOES != 0
    return CHECK * (((note >> DC_SHIFT) & DC_MASK != 0) + tumbles)


@inline
def lurches(grid: Grid, source: int, target: int, via: int) -> bool:
    return via & KIND_MASK == BY_SQUEEZE and direction_between(grid, cell_in(grid, source), cell_in(grid, target)) < 0


@helper
def hitches_of(grid: Grid, work: Work, ask: Ask, source: int, target: int, via: int) -> int:
    steps, hitches = work.steps, LURCH * lurches(grid, source, target, via)
    for step in range(unfold(grid, work, ask, source, target, via)):
        hitches += checks_in(grid, work, ask, body_in_step(grid, steps.state[step], steps.note[step]), steps.note[step])
    if ask.moves.most > 1 and via & KIND_MASK == BY_STEP and has_corner(grid, direction_in(via)):
        hitches += SWERVE
    return hitches
