"""Where the members of a pack stand while they move one after another."""

from ...compiler.bundle import Bundle, Int32s, Int64s, bundle
from ...compiler.jit import inline, kernel
from ..grid import Grid
from ..rules.crowd import ALLY, SHARER, resting_body, stamp
from ..work import Work

AT_REST = 0  # as a span: whatever the mover's body is there


@bundle
class Pack(Bundle):
    anchor: Int32s
    span: Int32s
    stake: Int64s


@inline
def _stake(grid: Grid, work: Work, pack: Pack, number: int, sign: int) -> None:
    anchor, span = pack.anchor[number], pack.span[number]
    span = resting_body(grid, anchor)[1] if span == AT_REST else span
    stamp(grid, work.stakes, anchor, span, sign * pack.stake[number])


@kernel
def stake_pack(grid: Grid, work: Work, pack: Pack, sign: int) -> None:
    for number in range(len(pack.anchor)):
        _stake(grid, work, pack, number, sign)


@kernel
def pick_up(grid: Grid, work: Work, pack: Pack, number: int) -> int:
    """Take a member's stake off the map, and return it."""
    _stake(grid, work, pack, number, -1)
    stake, pack.stake[number] = pack.stake[number], 0
    return stake


@kernel
def put_down(grid: Grid, work: Work, pack: Pack, number: int, cell: int, stake: int) -> None:
    """Those who move later have to find the cell taken, even if they may share with this one."""
    if cell != pack.anchor[number]:
        pack.anchor[number], pack.span[number] = cell, AT_REST
    pack.stake[number] = ALLY if stake == SHARER else stake
    _stake(grid, work, pack, number, 1)
