"""A world's creatures, as one mover sees them."""

import numpy as np

from ..compiler.bundle import Bundle, Int32s, Int64s, bundle
from ..compiler.jit import helper, kernel
from ..kernels.ask import Crowd
from ..kernels.geometry.bodies import body_cell, body_size
from ..kernels.grid import Grid
from ..kernels.rules.crowd import ALLY, FOE, LIKE, LIKE_SHARER, OTHER_SHARER, SHARER, UNLIKE
from ..model import Mover
from ..model.checking import Team
from ..model.creatures import ANCHOR, SPAN, WHO
from ..model.store import Parts

_BY_SLOT = {"next_at": np.int32, "anchor": np.int32, "span": np.int32, "stake": np.int64, "likeness": np.uint8}


@bundle
class Moved(Bundle):
    slots: Int64s
    anchor: Int32s  # the world's, by slot
    span: Int32s


@bundle
class Stirred(Bundle):
    """The cells that foes have entered or left. If `count` is past the plane's length, there were too many to list."""

    cells: Int32s
    count: int


@helper
def _restamp(grid: Grid, crowd: Crowd, stirred: Stirred, slot: int, sign: int) -> None:
    """Enter a creature in the crowd's planes (sign 1), or strike it from them (sign -1)."""
    anchor, stake = crowd.anchor[slot], crowd.stake[slot]
    if not crowd.span[slot]:
        return
    count, width = body_size(grid, anchor, crowd.span[slot])
    for number in range(count):
        cell = body_cell(grid, anchor, width, number)
        crowd.counts[cell] += sign * stake
        crowd.occupied[cell] = crowd.counts[cell] != 0
        if stake == FOE and stirred.count < len(stirred.cells):
            stirred.cells[stirred.count] = cell
        stirred.count += stake == FOE
        crowd.foes += sign * (stake == FOE)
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


@kernel
def _move(grid: Grid, crowd: Crowd, moved: Moved, stirred: Stirred, stake: int, likeness: int) -> None:
    """Restamp some creatures where the world has them now; a `stake` other than 0 says that they are new."""
    for number in range(len(moved.slots)):
        slot = moved.slots[number]
        _restamp(grid, crowd, stirred, slot, -1)
        crowd.anchor[slot], crowd.span[slot] = moved.anchor[slot], moved.span[slot]
        if stake:
            crowd.stake[slot], crowd.likeness[slot] = stake, likeness
        _restamp(grid, crowd, stirred, slot, 1)


class CrowdView:
    """A copy of where creatures stand, so that queries read nothing that an edit writes."""

    def __init__(self, grid: Grid, mover: Mover, roster: Parts | None) -> None:
        self._grid, self._mover = grid, mover
        self.who: dict[int, tuple[str, Team, int]] = {}
        self.slots: dict[str, int] = {}
        self.planes = Crowd(
            counts=np.zeros(grid.cells, np.int64),
            occupied=np.zeros(grid.cells, np.uint8),
            first_at=np.zeros(grid.cells, np.int32),
            **{name: np.zeros(0, dtype) for name, dtype in _BY_SLOT.items()},
        )
        self._moved, self.stirred = Moved(), Stirred(cells=np.empty(grid.cells // 32 + 64, np.int32))
        if roster is not None:
            self.follow(roster, None)

    def follow(self, roster: Parts, changes: list[int | np.ndarray] | None) -> None:
        """Catch up with the slots in a roster's log, or with all of them."""
        self.stirred.count = 0
        if (more := len(roster[SPAN]) - len(self.planes.span)) > 0:
            for name, dtype in _BY_SLOT.items():
                setattr(self.planes, name, np.concatenate([getattr(self.planes, name), np.zeros(more, dtype)]))
        if self._moved.span is not roster[SPAN]:
            self._moved.anchor, self._moved.span = roster[ANCHOR], roster[SPAN]
        if changes is None:
            changes = list(range(len(roster[SPAN])))
        groups: dict[tuple[int, int], list[int]] = {}
        for slot in {change for change in changes if isinstance(change, int)}:
            now, before = roster[WHO].get(slot), self.who.get(slot)
            groups.setdefault((0, 0) if now is None or now is before else self._role(*now), []).append(slot)
        for role, slots in groups.items():
            self._restamp(np.array(slots, np.int64), *role)
            self._rename(slots, roster[WHO])
        for change in changes:
            if not isinstance(change, int):
                self._restamp(change, 0, 0)

    def _restamp(self, slots: np.ndarray, stake: int, likeness: int) -> None:
        self._moved.slots = slots
        _move(self._grid, self.planes, self._moved, self.stirred, stake, likeness)

    def _rename(self, slots: list[int], who: dict[int, tuple[str, Team, int]]) -> None:
        for slot in slots:
            before, now = self.who.pop(slot, None), who.get(slot)
            if before and self.slots.get(before[0]) == slot:
                del self.slots[before[0]]
            if now:
                self.who[slot], self.slots[now[0]] = now, slot

    def _role(self, name: str, team: Team, size: int) -> tuple[int, int]:
        mover = self._mover
        alike = team == mover.team and size == mover.size
        if name in mover.shares:
            return SHARER, LIKE_SHARER if alike else OTHER_SHARER
        return ALLY if team is not None and team == mover.team else FOE, LIKE if alike else UNLIKE
