"""The ways that a pack can make move by move, worked out once for all, and only as far as someone asks."""

import math
from contextlib import ExitStack

import numpy as np

from ..kernels.ask import Ask, Guide, Seeds
from ..kernels.entry.downhill import Walk
from ..kernels.entry.staging import DRY_WAY, NO_WAY, NOWHERE, UNKNOWN, Staging, end_staging, list_rests, stage_to
from .places import only
from .runtime.session import Session
from .spreading import seeds_at

_FIRST_QUOTA, _LAST_QUOTA = 1 << 12, 1 << 19  # states, between looks from the mover's side
_LOOKING_AHEAD = 8  # for so many states searched back from the goals, one may be searched from the mover


class Stages:
    """A search back from some goals among the creatures that `clear` sees. It holds a workspace until `cleanup`."""

    def __init__(self, clear: Session, cleanup: ExitStack, ask: Ask, seeds: Seeds, budget: float) -> None:
        self._clear, self._own = clear, cleanup.enter_context(clear.helper())
        self._ask, self._staging, work = ask.but(backward=True, seeds=seeds), Staging(budget=budget), self._own.work
        cleanup.callback(setattr, work, "stakes", work.stakes)
        work.stakes = np.asarray(clear.work.stakes)
        self.guide = Guide(weights=np.asarray(work.states.weight))
        self._go_on(NOWHERE, 0)
        cleanup.callback(end_staging, work, self._staging)

    def way_from(self, cell: int) -> int:
        """Return NO_WAY, DRY_WAY or WET_WAY or, for a cell where no move may end, NO_REST."""
        quota = _FIRST_QUOTA
        while (way := self._go_on(cell, quota)) == UNKNOWN:
            if self._is_penned(cell, quota // _LOOKING_AHEAD):
                return NO_WAY
            quota = min(2 * quota, _LAST_QUOTA)
        return way

    def is_known_dry(self, cell: int) -> bool:
        return self._go_on(cell, 0) == DRY_WAY

    def list_rests(self, cell: int, walk: Walk) -> None:
        list_rests(self._own.grid, self._own.work, self._ask, self._staging, cell, walk)

    def _go_on(self, cell: int, quota: int) -> int:
        return self._own.run(stage_to, self._ask, self._staging, cell, quota)

    def _is_penned(self, cell: int, quota: int) -> bool:
        """A mover with no way is usually shut in, which the search from the goals would learn last of all."""
        clear, states, staging = self._clear, self._clear.work.states, Staging(budget=self._staging.budget)
        ask = self._ask.but(backward=False, seeds=seeds_at(only(cell)))
        is_penned = clear.run(stage_to, ask, staging, NOWHERE, quota) == NO_WAY
        is_penned = is_penned and self.guide.weights[states.touched[: states.count]].min(initial=math.inf) == math.inf
        end_staging(clear.work, staging)
        return is_penned
