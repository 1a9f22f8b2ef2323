"""The goals of a query: cells to stand on, and cells to have in range."""

from typing import Any, NamedTuple

import numpy as np

from ..indexes.regions import Regions
from ..kernels.ask import (
    AT_CELL,
    AT_MARKS,
    CIRCLE,
    DIAMOND,
    NEAR_CELL,
    SQUARE,
    STEPS,
    USUAL_SHAPE,
    Ask,
    Batch,
    Goal,
    Seeds,
)
from ..kernels.entry.creatures import check_resting_places
from ..kernels.entry.ranges import find_places_in_range
from ..kernels.rules.budget import most_covered_by
from ..model import InvalidValueError, Rules, checking, layouts, ranges
from .places import cells_at, only
from .runtime.asks import BARE_ASK
from .runtime.session import NO_CELLS, Floats, Int32s, Session

_MOST_HEADINGS = 64
_FARTHEST = 2.0**28
_SHAPES = {None: USUAL_SHAPE, "square": SQUARE, "diamond": DIAMOND, "circle": CIRCLE, "steps": STEPS}


class Range(NamedTuple):
    """The arguments `within_cells` and `sight`, checked, in the terms of a `Goal`."""

    within: int | None
    sight: bool
    shape: int = USUAL_SHAPE
    least: float = 0.0
    most: float = 0.0

    @classmethod
    def of(cls, within_cells: Any, sight: Any, rules: Rules) -> "Range":
        sight = checking.flag(sight, "sight")
        if within_cells is None:
            return cls(None, sight)
        if not isinstance(within_cells, ranges.Range):
            clipped = min(checking.allowance(within_cells, "within_cells"), _FARTHEST)
            return cls(checking.whole(within_cells if clipped < _FARTHEST else clipped, "within_cells"), sight)
        shape, most, stretch = within_cells.shape, most_covered_by(min(within_cells.most, _FARTHEST)), 1.0
        if rules.grid != layouts.SQUARE and shape is not None:
            if shape not in ranges.HEXAGON_SHAPES:
                raise InvalidValueError(f"Hexagons have no range of the shape {shape!r}. Use 'steps' or 'circle'.")
            stretch = 1 / layouts.HEXAGON_PITCH if shape == "circle" else 1.0
        return cls(int(most * stretch), sight, _SHAPES[shape], within_cells.least / most_covered_by(1.0), most)

    def goal(self, **fields: Any) -> Goal:
        """Return a goal with this range. Where there is none, a creature is met beside it."""
        within = 1 if self.within is None else self.within
        return Goal(within=within, needs_sight=self.sight, shape=self.shape, least=self.least, most=self.most, **fields)

    def aimed(self, ask: Ask) -> Ask:
        """Return a question about coming this near to a trip's own goal."""
        if self == ON_THE_SPOT:
            return ask
        return ask.but(goal=self.goal(kind=AT_CELL if self.within is None else NEAR_CELL))


ON_THE_SPOT = Range(None, True)


class Goals(NamedTuple):
    exact: Int32s  # the mover's own cell has to be one of these,
    ranged: Int32s  # or its body has to have one of these in range
    reach: Range
    owners: Int32s  # for each of `exact` and then of `ranged`, its number among the goals as they were given
    headings: Int32s  # their own cells, if they are few
    anchors: Int32s = NO_CELLS  # for each of `ranged`, the body that it is part of, if one can be too near
    spans: Int32s = NO_CELLS

    @classmethod
    def of(cls, session: Session, places: Int32s, reach: Range = ON_THE_SPOT) -> "Goals":
        cells = cells_at(session, places)
        numbers, headings = np.arange(len(places), dtype=np.int32), cells if len(cells) <= _MOST_HEADINGS else NO_CELLS
        if session.crowd is None or places.min(initial=0) >= 0:
            exact, ranged = (cells, NO_CELLS) if reach.within is None else (NO_CELLS, cells)
            return cls(exact, ranged, reach, numbers, headings)
        if len(places) == 1 and session.crowd.planes.span[~places[0]] == 1:  # the usual chase, at a tenth of the time
            return cls(NO_CELLS, cells, reach, numbers, headings)
        is_exact = (places >= 0) & (reach.within is None)
        spans = np.where(places >= 0, 1, np.asarray(session.crowd.planes.span)[(~places).clip(0)])
        owners = np.repeat(numbers[~is_exact], spans[~is_exact] ** 2)
        rows, cols = np.divmod(np.arange(len(owners)) - np.searchsorted(owners, owners), spans[owners])
        ranged = (cells[owners] + rows * session.grid.cols + cols).astype(np.int32)
        bodies = (cells[owners], spans[owners].astype(np.int32)) if reach.least and spans.max() > 1 else ()
        return cls(cells[is_exact], ranged, reach, np.concatenate([numbers[is_exact], owners]), headings, *bodies)

    @classmethod
    def asked(cls, session: Session, ask: Ask, goal: int) -> "Goals":
        """Return the goals of a question whose trip has this one."""
        aim = ask.goal
        reach = Range(aim.within, aim.needs_sight, aim.shape, aim.least, aim.most)
        if aim.kind != AT_MARKS:
            return cls.of(session, only(goal), reach if aim.kind == NEAR_CELL else Range(None, aim.needs_sight))
        owners = np.arange(len(aim.exact) + len(aim.ranged), dtype=np.int32)
        exact, ranged, anchors, spans = map(np.asarray, (aim.exact, aim.ranged, aim.anchors, aim.spans))
        return cls(exact, ranged, reach, owners, NO_CELLS, anchors, spans)

    @property
    def cells(self) -> Int32s:
        return np.concatenate([self.exact, self.ranged])

    def aimed(self, ask: Ask) -> Ask:
        goal = self.reach.goal(kind=AT_MARKS, exact=self.exact, ranged=self.ranged, headings=self.headings)
        goal.anchors, goal.spans = self.anchors, self.spans
        return ask.but(goal=goal)

    def positions(self, session: Session, values: Floats | None = None) -> tuple[Int32s, Floats]:
        """Return the positions that meet a goal, and the value of each: that of its goal, or 0."""
        values = np.zeros(len(self.owners)) if values is None else values[self.owners]
        if not len(self.ranged):
            return self.exact, values
        exact_values, ranged_values = values[: len(self.exact)], values[len(self.exact) :]
        order = np.argsort(ranged_values, kind="stable")
        ask = BARE_ASK.but(goal=self.reach.goal())
        if len(self.anchors):
            ask.goal.anchors, ask.goal.spans = self.anchors[order], self.spans[order]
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
        session.grid, session.work, ask, Batch(starts=cells), answers, origin
    )
    return cells[answers > 0]
