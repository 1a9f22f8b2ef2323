"""Breath or teleports, but not both, as a flood's *reserve*: one more than how many units or uses are left."""

from ....compiler.jit import inline
from ...ask import Ask
from ...grid import INF, WET, Grid
from ...work import Work
from .entries import in_seen

MOST_RESERVE = 255


@inline
def begin_reserves(work: Work, ask: Ask) -> None:
    work.flood.full_lungs = int(ask.breath.lungs / ask.units.unit) + 1 if ask.breath.lungs < INF else 0


@inline
def first_reserve(work: Work, ask: Ask) -> int:
    if work.flood.full_lungs:
        return int((ask.breath.lungs - ask.breath.held) / ask.units.unit) + 1
    return max(ask.teleports.uses, 0) + 1


@inline
def reserve_after_step(grid: Grid, work: Work, cell: int, units: int, reserve: int) -> int:
    """It is not above 0 if the mover would drown."""
    flood = work.flood
    if not flood.full_lungs:
        return reserve
    return reserve - units if grid.flags[cell] & WET else flood.full_lungs


@inline
def note_air(grid: Grid, work: Work, cell: int) -> None:
    """Air fills any lungs, so there the first touch is final."""
    if work.flood.full_lungs and not grid.flags[cell] & WET:
        work.flood.seen[in_seen(grid, cell)] = MOST_RESERVE


@inline
def reserve_after_teleport(ask: Ask, reserve: int) -> int:
    """It is 0 if there is none to use."""
    return reserve - (ask.teleports.uses > 0) if ask.teleports.uses else 0
