"""The goals of a query: cells to stand on, and cells to have in range."""

from typing import Any, NamedTuple

import numpy as np

from ..indexes.regions import Regions
from ..kernels.ask import AT_CELL, AT_MARKS, NEAR_CELL, Ask, Batch, Goal, Seeds
from ..kernels.entry.creatures import Answers, check_resting_places
from ..kernels.entry.ranges import find_places_in_range
from ..model import checking
from .places import cells_at, only
from .runtime.asks import BARE_ASK
from .runtime.session import NO_CELLS, Floats, Int32s, Session

_MOST_HEADINGS = 64


class Range(NamedTuple):
    """The arguments `within_cells` and `sight`, checked."""

    within: int | None
    sight: bool

    @classmethod
    def of(cls, within_cells: Any, sight: Any) -> "Range":
        within = None
        if within_cells is not None:
            clipped = min(checking.allowance(within_cells, "within_cells"), 2.0**28)
            within = checking.whole(within_cells if clipped < 2.0**28 else clipped, "within_cells")
        return cls(within, checking.flag(sight, "sight"))

    def aimed(self, ask: Ask) -> Ask:
        """Return a question about coming this near to a trip's own goal."""
        if self == (None, True):
            return ask
        kind, within = (AT_CELL, 1) if self.within is None else (NEAR_CELL, self.within)
        return ask.but(goal=Goal(kind=kind, within=within, needs_sight=self.sight))


ON_THE_SPOT = Range(None, True)


class Goals(NamedTuple):
    exact: Int32s  # the mover's own cell has to be one of these,
    ranged: Int32s  # or its body has to have one of these in range
    within: int
    sight: bool
    owners: Int32s  # for each of `exact` and then of `ranged`, its number among the goals as they were given
    headings: Int32s  # their own cells, if they are few

    @classmethod
    def of(cls, session: Session, places: Int32s, reach: Range = ON_THE_SPOT) -> "Goals":
        within, cells = 1 if reach.within is None else reach.within, cells_at(session, places)
        numbers, headings = np.arange(len(places), dtype=np.int32), cells if len(cells) <= _MOST_HEADINGS else NO_CELLS
        if session.crowd is None or places.min(initial=0) >= 0:
            exact, ranged = (cells, NO_CELLS) if reach.within is None else (NO_CELLS, cells)
            return cls(exact, ranged, within, reach.sight, numbers, headings)
        if len(places) == 1 and session.crowd.planes.span[~places[0]] == 1:  # the usual chase, at a tenth of the time
            return cls(NO_CELLS, cells, within, reach.sight, numbers, headings)
        is_exact = (places >= 0) & (reach.within is None)
        spans = np.where(places >= 0, 1, np.asarray(session.crowd.planes.span)[(~places).clip(0)])
        owners = np.repeat(numbers[~is_exact], spans[~is_exact] ** 2)
        rows, cols = np.divmod(np.arange(len(owners)) - np.searchsorted(owners, owners), spans[owners])
        ranged = (cells[owners] + rows * session.grid.cols + cols).astype(np.int32)
        return cls(cells[is_exact], ranged, within, reach.sight, np.concatenate([numbers[is_exact], owners]), headings)

    @classmethod
    def asked(cls, session: Session, ask: Ask, goal: int) -> "Goals":
        """Return the goals of a question whose trip has this one."""
        aim = ask.goal
        if aim.kind != AT_MARKS:
            return cls.of(session, only(goal), Range(aim.within if aim.kind == NEAR_CELL else None, aim.needs_sight))
        owners = np.arange(len(aim.exact) + len(aim.ranged), dtype=np.int32)
        return cls(np.asarray(aim.exact), np.asarray(aim.ranged), aim.within, aim.needs_sight, owners, NO_CELLS)

    @property
    def cells(self) -> Int32s:
        return np.concatenate([self.exact, self.ranged])

    def aimed(self, ask: Ask) -> Ask:
        goal = Goal(kind=AT_MARKS, exact=self.exact, ranged=self.ranged, headings=self.headings)
        return ask.but(goal=goal.but(within=self.within, needs_sight=self.sight))

    def positions(self, session: Session, values: Floats | None = None) -> tuple[Int32s, Floats]:
        """Return the positions that meet a goal, and the value of each: that of its goal, or 0."""
        values = np.zeros(len(self.owners)) if values is None else values[self.owners]
        if not len(self.ranged):
            return self.exact, values
        exact_values, ranged_values = values[: len(self.exact)], values[len(self.exact) :]
        order = np.argsort(ranged_values, kind="stable")
        ask = BARE_ASK.but(goal=Goal(within=self.within, needs_sight=self.sight))
        session.run(find_places_in_range, ask, Seeds(cells=self.ranged[order], values=ranged_values[order]))
        found = session.work.found
        cells, found_values = found.cell[: found.count], found.value[: found.count]
        return np.concatenate([self.exact, cells]), np.concatenate([exact_values, found_values])


def resting_places(session: Session, ask: Ask, cells: Int32s, origin: int = -1) -> Int32s:
    """Return those of some cells where a move might end, if it came from `origin` or from anywhere."""
    answers = np.empty_like(cells)
    if regions := session.index(Regions):
        ask = ask.but(regions=regions.view())
    check_resting_places.variant(*Regions.switches)(
        session.grid, session.work, ask, Batch(starts=cells), Answers(each=answers), origin
    )
    return cells[answers > 0]
