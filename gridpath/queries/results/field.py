"""`Field`: the cost to the nearest goal from everywhere, and moving down it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model import Mover, World, checking
from ...model.cells import Cell, Indices, cell_of, cells_of
from ..fields import Slopes, away_from
from ..goals import Goals
from ..places import cell_at, listed, read_known_start
from ..runtime.session import Session
from ..runtime.snapshots import WorldSnapshot
from ..stepping import Descent
from .drawable import Drawable
from .route import Route


class Field(Drawable):
    """The least cost + caution × danger from each cell to a goal. One field serves a whole pack.

    >>> import gridpath as gp
    >>> field = gp.Pathfinder(gp.World.from_text("..3.")).field([(0, 3)])
    >>> field.values.tolist(), field.step((0, 0))
    ([[5.0, 4.0, 1.0, 0.0]], (0, 1))
    """

    def __init__(self, snapshot: WorldSnapshot, slopes: Slopes) -> None:
        self._snapshot, self._slopes = snapshot, slopes

    def __repr__(self) -> str:
        return f"<Field {self.world.shape}>"

    def __getstate__(self) -> tuple[WorldSnapshot, Slopes]:
        return self._snapshot, self._slopes

    def __setstate__(self, state: tuple[WorldSnapshot, Slopes]) -> None:
        self._snapshot, slopes = state
        self._slopes = Slopes(*map(_writable, slopes._replace(goals=Goals(*map(_writable, slopes.goals)))))

    @property
    def world(self) -> World:
        """The world that it was found in."""
        return self._snapshot.world

    @property
    def mover(self) -> Mover:
        return self._snapshot.engine.mover

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """A read-only map of the values, from full lungs and an even diagonal; `inf` where no goal can be reached."""
        return np.asarray(self._slopes.values.data.toreadonly()).reshape(self.world.shape)  # others may reuse the plane

    def route(self, cell: Cell | str, *, odd_diagonal: bool = False, breath_left: float | None = None) -> Route | None:
        """Return the best route from a cell or a creature to a goal, or None if there is none."""
        name = cell if isinstance(cell, str) else None
        start = cell if name is None else self._snapshot.engine.answer(_where_it_stands, name)
        return self._snapshot.answer(self._descent.route_from, start, name, odd_diagonal, breath_left)

    def step(self, cell: Cell | str, *, odd_diagonal: bool = False, breath_left: float | None = None) -> Cell | None:
        """Return where the best step, link, leap or descent that gets nearer ends, or None if there is none.

        It looks at the terrain and the creatures as they are now, and ends only where a move may end.
        """
        [end] = self._snapshot.engine.answer(self._descent.steps, cell, True, odd_diagonal, breath_left)[1].tolist()
        return None if end < 0 else cell_of(end, self.world.shape)

    def steps(self, cells: Any) -> Indices:
        """Return `step` for many cells or creatures, as an n × ndim array in which who cannot step stays.

        No cell is given twice, and none that another is leaving, so the moves can be made in any order.
        """
        starts, ends = self._snapshot.engine.answer(self._descent.steps, listed(cells, "cells"), False, False, None)
        return cells_of(np.where(ends < 0, starts, ends), self.world.shape)

    def flee(self, factor: float = 1.2) -> "Field":
        """Return a field that leads away from the goals. Above 1, `factor` makes it worth passing them to get far."""
        factor = checking.multiplier(factor, "factor")
        return Field(self._snapshot, self._snapshot.answer(away_from, self._slopes, factor))

    @cached_property
    def _descent(self) -> Descent:
        return Descent(self._slopes, self._snapshot.engine.pool.lender)


def _where_it_stands(session: Session, name: str) -> Cell:
    return cell_of(cell_at(session, read_known_start(session, name)), session.engine.shape)


def _writable(part: Any) -> Any:
    """An unpickled array may arrive read-only."""
    return np.require(part, requirements="W") if isinstance(part, np.ndarray) else part
