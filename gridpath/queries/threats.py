"""What areas have in range: threat maps, and whom a move can strike."""

import functools
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..kernels.ask import Seeds
from ..kernels.entry.ranges import Threats, count_threats, find_strikes
from ..kernels.geometry.boxes import grow, hull
from ..kernels.geometry.rays import new_strip, wire
from ..kernels.geometry.tables import lay_out
from ..kernels.geometry.tiles import LONGEST_REACH, Circuit
from ..model.cells import Cell, Indices, cell_of
from .goals import Range
from .places import identify, only
from .runtime.asks import BARE_ASK
from .runtime.session import Int32s, Session
from .runtime.snapshots import WorldSnapshot

Count = TypeVar("Count", np.bool_, np.int32)
Group = tuple[Int32s, Indices]  # the cells of some areas, and where each area starts in them


def count_areas(snapshot: WorldSnapshot, groups: list[Group], reach: Range, dtype: type[Count]) -> NDArray[Count]:
    """Return a map of how many areas have each cell in range or, with no range, hold it."""
    counts = np.zeros(snapshot.world.shape, dtype if reach.within is None else np.int32)
    if reach.within is None:
        for indices, _ in groups:
            np.add.at(counts.reshape(-1), indices, dtype(1))
    else:
        snapshot.answer(_count_threats, groups, reach, counts.reshape(-1), among_creatures=False)
    return counts.astype(dtype, copy=False)


def _count_threats(session: Session, groups: list[Group], reach: Range, counts: Int32s) -> None:
    grid, rules, ask = session.grid, session.engine.world.rules, BARE_ASK.but(goal=reach.goal())
    threats = Threats(counts=counts)
    # Wiring takes time in proportion to the cube of the range, and a few cells would not repay it.
    is_worth_wiring = ask.goal.within <= LONGEST_REACH and ask.goal.within**3 <= sum(len(cells) for cells, _ in groups)
    if is_worth_wiring and grid.levels == 1 and not (reach.least and grid.size > 1):
        circuit = _circuit(rules.grid, rules.diagonals, reach, reach.sight and len(grid.walls) > 0)
        threats = threats.but(has_circuit=True, circuit=circuit, strip=new_strip(grid, circuit))
    for indices, offsets in groups:
        cells = np.require(indices, requirements="W")  # unpickling may have left it read-only
        session.run(count_threats, ask, threats.but(cells=cells, offsets=offsets))


@functools.lru_cache(maxsize=64)
def _circuit(layout: str, diagonals: Any, reach: Range, has_walls: bool) -> Circuit:
    return wire(lay_out((1, 1), diagonals, "strict", 1, layout), reach.goal(), has_walls)


def strikes(session: Session, start: int, cells: Int32s, reach: Range) -> dict[str, Cell]:
    """Return, for each creature that is neither the mover nor an ally, the first of some cells that has it in range."""
    crowd, grid, team = session.crowd, session.grid, session.engine.mover.team
    if crowd is None or not len(cells):
        return {}
    ask, spans = session.asks.walking.but(goal=reach.goal()), np.asarray(crowd.planes.span)
    box = grow(grid, hull(grid, cells), ask.goal.within + int(spans.max()), ask.goal.within + grid.size, 0)
    _, rows, cols = np.unravel_index(np.where(spans > 0, crowd.planes.anchor, 0), (grid.levels, grid.rows, grid.cols))
    is_near = (spans > 0) & (box.row_0 <= rows) & (rows < box.row_1) & (box.col_0 <= cols) & (cols < box.col_1)
    mover = identify(session, only(start))[0]
    slots = [
        slot
        for slot in np.flatnonzero(is_near).tolist()
        if slot != mover and (team is None or crowd.who[slot][1] != team)
    ]
    found = np.array(slots, np.int32)
    session.run(find_strikes, ask, Seeds(cells=cells), found)
    pairs = zip(slots, found.tolist(), strict=True)
    return {crowd.who[slot][0]: cell_of(index, session.engine.shape) for slot, index in pairs if index >= 0}
