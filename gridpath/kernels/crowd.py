"""Creatures during a search: who blocks, where a move may end, and lifting the mover off its own cells."""

from ..compiler.bundle import Int64s
from ..compiler.jit import helper, inline, kernel
from .bodies import extent
from .grid import WIDE, Grid, flags_at, side_at
from .work import ANYONE, NOBODY, WRONG_CREATURE, Ask, Crowd, Work

# A creature's stake in a cell's count. Each kind has 20 bits.
FOE, ALLY, SHARER = 1, 1 << 20, 1 << 40
FOES, ALLIES, SHARERS = ALLY - FOE, SHARER - ALLY, (SHARER << 20) - SHARER
# How likely a creature at the start is to be the mover.
OTHER_SHARER, UNLIKE, LIKE_SHARER, LIKE = range(4)


@helper
def stamp(grid: Grid, counts: Int64s, anchor: int, span: int, stake: int) -> None:
    height, width = extent(grid, anchor, span)
    for row in range(height):
        for col in range(width):
            counts[anchor + row * grid.cols + col] += stake


@inline
def occupants(grid: Grid, work: Work, ask: Ask, position: int, side: int) -> int:
    """Return a word to test against FOES, ALLIES and SHARERS for who overlaps a body."""
    found = 0
    if ask.has_crowd:
        height, width = extent(grid, position, side)
        for row in range(height):
            for col in range(width):
                cell = position + row * grid.cols + col
                found |= ask.crowd.counts[cell] + work.lifted[cell]
    return found


@inline
def is_blocked(grid: Grid, work: Work, ask: Ask, position: int, side: int) -> bool:
    return occupants(grid, work, ask, position, side) & FOES != 0 and not ask.crowd.tumbles


@inline
def resting_side(grid: Grid, position: int) -> int:
    """Return the larger of the body's side and the side that the world would give it there."""
    return grid.size if flags_at(grid, position) & WIDE else side_at(grid, position)


@helper
def may_end(grid: Grid, work: Work, ask: Ask, position: int) -> bool:
    if not ask.has_crowd or position == work.start:
        return True
    return not occupants(grid, work, ask, position, resting_side(grid, position)) & (FOES | ALLIES)


@helper
def identify(ask: Ask, start: int, slot: int) -> int:
    """Return the slot of the creature that is the mover, NOBODY, or WRONG_CREATURE."""
    if not ask.has_crowd:
        return NOBODY
    if slot != ANYONE:
        return slot
    crowd = ask.crowd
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
    if slot >= 0:
        crowd = ask.crowd
        stamp(grid, work.lifted, crowd.anchor[slot], crowd.span[slot], -sign * crowd.stake[slot])


@inline
def start_slot(ask: Ask, number: int) -> int:
    """Identify the creature at one start of a batch."""
    return identify(ask, ask.starts[number], ask.start_slots[number] if len(ask.start_slots) else ANYONE)


@kernel
def identify_starts(ask: Ask) -> None:
    for number in range(len(ask.starts)):
        ask.tallies[number] = start_slot(ask, number)


@kernel
def stamp_lifted(grid: Grid, work: Work, anchor: int, span: int, stake: int) -> None:
    """Add a stake to a block for this query. A span of 0 means the mover's body at rest."""
    stamp(grid, work.lifted, anchor, span if span else resting_side(grid, anchor), stake)


@helper
def restamp(grid: Grid, crowd: Crowd, slot: int, sign: int) -> None:
    """Enter a creature in the crowd's planes (sign 1), or strike it from them (sign -1)."""
    anchor, span = crowd.anchor[slot], crowd.span[slot]
    if not span:
        return
    stamp(grid, crowd.counts, anchor, span, sign * crowd.stake[slot])
    height, width = extent(grid, anchor, span)
    for row in range(height):
        for col in range(width):
            cell = anchor + row * grid.cols + col
            crowd.occupied[cell] = crowd.counts[cell] != 0
    # The list stays in order of slot, so that the choice among like creatures does not depend on history.
    before, entry = 0, crowd.first_at[anchor]
    while entry and entry <= slot:
        before, entry = entry, crowd.next_at[entry - 1]
    if sign > 0:
        crowd.next_at[slot] = entry
    follower = slot + 1 if sign > 0 else crowd.next_at[slot]
    if before:
        crowd.next_at[before - 1] = follower
    else:
        crowd.first_at[anchor] = follower
