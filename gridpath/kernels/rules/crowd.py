"""Creatures during a search: who blocks, where a move may end, and lifting the mover off its own cells."""

from ...compiler.bundle import Int64s
from ...compiler.jit import helper, inline
from ..ask import ANYONE, NOBODY, Ask
from ..geometry.bodies import body_cell, body_size, side_at
from ..geometry.states import cell_in
from ..grid import WIDE, Grid, flags_at
from ..status import WRONG_CREATURE
from ..switches import BARE, FLAT
from ..work import Work
from .squeezing import is_passing

# A creature's stake in a cell's count. Each kind has 20 bits.
FOE, ALLY, SHARER = 1, 1 << 20, 1 << 40
FOES, ALLIES, SHARERS = ALLY - FOE, SHARER - ALLY, (SHARER << 20) - SHARER
# How likely a creature at the start is to be the mover.
OTHER_SHARER, UNLIKE, LIKE_SHARER, LIKE = range(4)


@helper
def stamp(grid: Grid, counts: Int64s, anchor: int, span: int, stake: int) -> None:
    count, width = body_size(grid, anchor, span)
    for number in range(count):
        counts[body_cell(grid, anchor, width, number)] += stake


@inline
def occupants(grid: Grid, work: Work, ask: Ask, body: tuple[int, int]) -> int:
    """Return a word to test against FOES, ALLIES and SHARERS for who overlaps a body."""
    found = 0
    if not BARE and ask.has_crowd:
        count, width = body_size(grid, body[0], body[1])
        for number in range(count):
            cell = body_cell(grid, body[0], width, number)
            if ask.crowd.occupied[cell]:
                found |= ask.crowd.counts[cell] + work.stakes[cell]
            elif ask.has_claims:
                found |= work.stakes[cell]
    return found


@inline
def may_be_occupied(ask: Ask, cell: int) -> bool:
    """Return False if a cell has no `occupants`, which takes less cache to learn than who they are."""
    return ask.has_crowd and (ask.has_claims or ask.crowd.occupied[cell] != 0)


@inline
def may_be_blocked(ask: Ask) -> bool:
    """Return False if no creature anywhere stands in the way."""
    return ask.crowd.foes != 0 or ask.has_claims or ask.blockers & ALLIES != 0


@inline
def is_blocked(grid: Grid, work: Work, ask: Ask, body: tuple[int, int]) -> bool:
    return occupants(grid, work, ask, body) & ask.blockers != 0


@inline
def resting_body(grid: Grid, position: int) -> tuple[int, int]:
    """Return the larger of the mover's body and the one that the world would give it there."""
    return position, grid.size if not FLAT and flags_at(grid, position) & WIDE else side_at(grid, position)


@inline
def may_end(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    cell = cell_in(grid, state)
    if is_passing(grid, state):
        return False
    return not occupants(grid, work, ask, resting_body(grid, cell)) & (FOES | ALLIES) or cell == work.trip.start


@inline
def cell_of_place(ask: Ask, place: int) -> int:
    return place if BARE or place >= 0 else ask.crowd.anchor[~place]


@helper
def identify(ask: Ask, start: int) -> int:
    """Return the slot of the creature that is the mover at a place, NOBODY, or WRONG_CREATURE."""
    if not ask.has_crowd:
        return NOBODY
    crowd = ask.crowd
    if ask.mover != ANYONE:
        return ask.mover
    if start < 0:
        return ~start if crowd.likeness[~start] >= LIKE_SHARER else WRONG_CREATURE
    slot, likeness = NOBODY, OTHER_SHARER
    entry = crowd.first_at[start]
    while entry:
        if crowd.likeness[entry - 1] > likeness:
            slot, likeness = entry - 1, crowd.likeness[entry - 1]
        entry = crowd.next_at[entry - 1]
    return WRONG_CREATURE if likeness == UNLIKE else slot


@inline
def lift(grid: Grid, work: Work, ask: Ask, slot: int, sign: int) -> None:
    """Take a creature out of this query (sign 1), or put it back (sign -1)."""
    if not BARE and slot >= 0:
        crowd = ask.crowd
        stamp(grid, work.stakes, crowd.anchor[slot], crowd.span[slot], -sign * crowd.stake[slot])
