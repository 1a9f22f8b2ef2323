"""Answering `explain`, from what each search leaves in its workspace."""

from typing import Any

import numpy as np

from ..model.cells import cell_of
from . import approaching
from .places import cell_at, read_place
from .results.report import Report
from .runtime.session import Session
from .strategies import Scope, Strategy


class _Tally:
    """Adds up the searches of one query."""

    def __init__(self, session: Session) -> None:
        self._work, self.algorithm, self.expanded = session.work, "astar", 0
        self.searched = np.zeros(session.grid.cells, np.bool_)

    def __call__(self, strategy: Strategy) -> None:
        states, labels, expanded = self._work.states, self._work.labels, self._work.meter.expansions
        if strategy.scope is not Scope.LABELS:
            touched = np.asarray(states.touched[: states.count])
            taken = touched[np.asarray(states.parent)[touched] >= 0]
            expanded = max(expanded, len(taken))  # the meter misses the last round, but counts what was reopened
        elif expanded:
            taken = np.delete(labels.state[: labels.count], np.append(labels.heap.items[: labels.heap.size], 0))
            expanded = len(taken)
        else:
            taken = np.zeros(0, np.int32)
        self.searched[taken % len(self.searched)] = True
        self.algorithm, self.expanded = strategy.name, self.expanded + expanded


def explain(session: Session, start: Any, goal: Any, *options: Any) -> Report:
    engine = session.engine
    session.watcher = tally = _Tally(session)
    try:
        route = approaching.route(session, start, goal, *options)
    finally:
        session.watcher = None
    first, last = (cell_of(cell_at(session, read_place(session, it, "A place")), engine.shape) for it in (start, goal))
    searched = tally.searched.reshape(engine.shape)
    return Report(route, tally.algorithm, tally.expanded, searched, (), True, first, last, engine.world)
