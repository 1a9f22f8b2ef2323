"""Answering `explain`, from what each search leaves in its workspace."""

from typing import Any

import numpy as np

from ..compiler.chunks.cells import SIDE
from ..kernels.search.heap import items_in
from ..kernels.switches import CHUNKED
from ..model import World
from ..model.cells import cell_of
from ..model.terrain import DANGER
from . import touring
from .blockers import Question, find_blockers
from .places import cell_at, identify, only, read_place
from .results.report import Blocker, Report
from .runtime.engine import Engine
from .runtime.session import Session
from .runtime.snapshots import WorldSnapshot, answer_with_snapshot
from .spreading import touched_states
from .strategies import Scope, Strategy


class _Tally:
    """Adds up the searches of one query."""

    def __init__(self, session: Session) -> None:
        self._session, self._work, self.algorithm, self.expanded = session, session.work, "astar", 0
        self.searched = np.zeros(session.grid.cells, np.bool_)

    def __call__(self, strategy: Strategy) -> None:
        states, labels, expanded = self._work.states, self._work.labels, self._work.meter.expansions
        if CHUNKED in strategy.switches and expanded:
            reached = np.asarray(self._work.chunks.reached[: self._work.chunks.count])
            bits = np.unpackbits(reached.astype("<i8").view(np.uint8), bitorder="little").reshape(-1, SIDE**2)
            cells = touched_states(self._session).reshape(len(bits), -1, SIDE**2)[:, 0]
            taken, reached[:] = np.unique(cells[bits > 0]), 0
            expanded = len(taken)
        elif strategy.scope is not Scope.LABELS:
            touched = np.asarray(states.touched[: states.count])
            taken = touched[np.asarray(states.parent)[touched] >= 0]
            expanded = max(expanded, len(taken))  # the meter misses the last round, but counts what was reopened
        elif expanded:
            taken = np.delete(labels.state[: labels.count], [0, *items_in(labels.piles)])
            expanded = len(taken)
        else:
            taken = np.zeros(0, np.int32)
        self.searched[taken % len(self.searched)] = True
        self.algorithm, self.expanded = strategy.name, self.expanded + expanded


def explain(engine: Engine, question: Question) -> Report:
    snapshot, route, tally, places, (start, goal), own = answer_with_snapshot(engine, _watch, question)
    blockers: tuple[Blocker, ...] = ()
    is_fewest = True
    if route is None or not route.complete:
        with engine.world._guard.lock:
            ground, roster = snapshot._ground.restore(), snapshot._roster.restore()
        ground.pop(DANGER, None)  # it closes nothing
        world = World._from_parts(engine.world.rules, engine.shape, ground, roster)
        blockers, is_fewest = find_blockers(world, engine.mover, question, places, own)
    searched = tally.searched.reshape(engine.shape)
    return Report(route, tally.algorithm, tally.expanded, searched, blockers, is_fewest, start, goal, engine.world)


def _watch(session: Session, snapshot: WorldSnapshot, question: Question) -> tuple[Any, ...]:
    session.watcher = tally = _Tally(session)
    chunks = session.work.chunks
    session.work.chunks = chunks.but(reached=np.zeros(len(chunks.touched), np.int64))
    try:
        route = touring.route(session, *question)
    finally:
        session.watcher, session.work.chunks = None, chunks
    start, goal = (read_place(session, place, "A place") for place in (question.start, question.goal))
    places = [start, *touring.read_via(session, question.via), goal]
    cells = [cell_of(cell_at(session, place), session.engine.shape) for place in (start, goal)]
    return snapshot, route, tally, places, cells, int(identify(session, only(start))[0])
