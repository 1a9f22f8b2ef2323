"""Searches that take only so much effort in each tick.

A search cannot go on over a graph that has changed, and a game may edit its world in every tick. So an errand has an
engine of its own, which catches up only between errands. It is put to sleep in the middle of whichever query it is
making, and for that it needs a thread; but it runs only while the tick waits for it.
"""

import math
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from ..kernels.ask import Ask
from ..kernels.search.trips import EFFORT_PER_EXPANSION, SLICE
from ..kernels.status import PAUSED
from ..queries.runtime.engine import Engine
from ..queries.runtime.session import Cancelled, Session
from .heritage import BOUNDS, may_lend_indexes, prepared_indexes, put_prepared_indexes

# In states: about what else takes as long as searching them does.
_FOR_A_CALL, _FOR_A_SLAB, _FOR_A_RECORD = 256, 1 << 15, 2
_UNLIMITED = 1 << 50


class RationedSession(Session):
    """A session that sleeps whenever it has spent what it was granted."""

    def __init__(self) -> None:
        super().__init__()
        self.spent, self.granted, self.first_grant = 0, 0.0, 0.0  # in states
        self.ration = math.inf  # what each later tick is expected to grant
        self.results: list[tuple[int, Any]] = []  # each with what had been spent when it was found
        self.error: BaseException | None = None
        self.is_over = self.is_asleep = self.is_cancelled = False
        self.turn = threading.Condition()

    @property
    def is_late(self) -> bool:
        """Whether the tick in which the errand began has had its effort."""
        return self.spent >= self.first_grant

    def run(self, kernel: Callable[..., int], ask: Ask, *arguments: Any) -> int:
        while True:
            self._sleep_while_short()
            meter, records = self.work.meter, self.work.records
            if not meter.is_paused:
                meter.effort = meter.expansions = records.count = 0
            before = meter.effort + EFFORT_PER_EXPANSION * meter.expansions
            quota = before + int(min(self._next_pause() - self.spent, _UNLIMITED)) * EFFORT_PER_EXPANSION
            meter.quota, meter.is_rationed = quota, True
            status = kernel(self.grid, self.work, ask, *arguments)
            meter.is_rationed = False
            effort = quota - meter.quota + meter.effort + EFFORT_PER_EXPANSION * meter.expansions - before
            self.spent += max(effort, 0) // EFFORT_PER_EXPANSION
            if not PAUSED <= status < 0:
                self.spent += min(_FOR_A_CALL + _FOR_A_RECORD * records.count, int(min(self.first_grant, SLICE)) // 8)
                return self.check(status) if status < 0 else status
            if status != PAUSED:
                self.space.grow(status)

    def run_bare(self, kernel: Callable[..., int], *arguments: Any) -> int:
        self.spent += min(_FOR_A_SLAB, self.grid.cells // 2)
        return super().run_bare(kernel, *arguments)

    def _next_pause(self) -> float:
        """A batch ends where it pauses, so an errand that is finished early must pause where the ticks would."""
        ticks = max((self.spent - self.first_grant) // self.ration + 1, 0)
        return min(self.granted, self.first_grant + ticks * self.ration)

    def _sleep_while_short(self) -> None:
        with self.turn:
            while self.spent >= self.granted and not self.is_cancelled:
                self.is_asleep = True
                self.turn.notify_all()
                self.turn.wait()
            if self.is_cancelled:
                raise Cancelled

    def serve(self, job: Callable[[Session], Iterable[Any]]) -> None:
        try:
            for result in job(self):
                self.results.append((self.spent, result))
            self.engine.pool.give_back(self.space)
        except BaseException as error:
            self.error = error
        with self.turn:
            self.is_over = True
            self.turn.notify_all()

    def call_off(self) -> None:
        with self.turn:
            self.is_cancelled = True
            self.turn.notify_all()


class Errand:
    """What it has found is shown only once the effort for it has been granted, even if it was finished early."""

    def __init__(
        self, engine: Engine, job: Callable[[Session], Iterable[Any]], first_grant: float, ration: float
    ) -> None:
        self._session = session = RationedSession()
        session.open(engine, engine.pool.take())
        session.granted = session.first_grant = first_grant
        session.ration = ration
        self._thread: threading.Thread | None = threading.Thread(target=session.serve, args=(job,), daemon=True)
        weakref.finalize(self, session.call_off).atexit = False
        self._thread.start()

    def work_until(self, granted: float) -> tuple[list[Any], float | None]:
        """Return all the results that this much effort gives and, if that ends the errand, how much is left."""
        session = self._session
        with session.turn:
            if granted > session.granted:
                session.granted, session.is_asleep = granted, False
                session.turn.notify_all()
            is_alive = self._thread is not None and self._thread.is_alive()  # a fork leaves it behind
            while is_alive and not (session.is_over or session.is_asleep):
                session.turn.wait()
        if session.error is not None and not session.is_cancelled:
            session.is_cancelled = True  # it is raised once
            raise session.error
        results = [result for spent, result in session.results if spent < granted]
        has_ended = (session.is_over or not is_alive) and session.spent < granted
        return results, granted - session.spent if has_ended else None

    def cancel(self) -> None:
        self._session.call_off()
        if self._thread is not None:
            self._thread.join()

    def __getstate__(self) -> tuple[int, list[tuple[int, Any]]]:
        self.work_until(math.inf)
        return self._session.spent, self._session.results

    def __setstate__(self, state: tuple[int, list[tuple[int, Any]]]) -> None:
        self._session, self._thread = RationedSession(), None
        self._session.spent, self._session.results = state


class Understudy:
    """The engine that a finder's errands use."""

    def __init__(self, lead: Engine) -> None:
        self._lead, self._engine = lead, Engine(lead.world, lead.mover, lead.ground, lead.own_danger)
        self._engine.pool.give_back(self._engine.pool.take())  # an errand needs a workspace beside the tick's

    def caught_up(self) -> Engine:
        """Return it as the finder's own is now, with the loan of what that has prepared."""
        lead, engine = self._lead, self._engine
        if engine.own_danger is not lead.own_danger:
            engine = self._engine = Engine(lead.world, lead.mover, lead.ground, lead.own_danger)
        put_prepared_indexes(engine, {})
        engine.catch_up(engine.latest_version())
        for name in BOUNDS:
            setattr(engine.graph.grid, name, getattr(lead.graph.grid, name))
        put_prepared_indexes(engine, prepared_indexes(lead) if may_lend_indexes(lead) else {})
        return engine
