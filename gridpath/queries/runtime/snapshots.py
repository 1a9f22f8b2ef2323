"""The world as it stood when a result was made, for the questions that the result can still be asked."""

import math
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ...graph.crowd import CrowdView
from ...model import Mover, World
from ...model.creatures import WHO
from ...model.ground import Ground
from ...model.packing import pack, unpack
from ...model.store import Parts, Snapshot, Store
from ..results.route import Route
from ..results.setting import Setting
from .asks import Asks
from .engine import NO_DANGER, Engine
from .session import Session

T = TypeVar("T")
_LONG_AGO = -1  # a version that no live store has
_TOO_LATE: Any = object()


class WorldSnapshot:
    """Until something is edited, this is the finder's own engine. After that the past is rebuilt, once, if needed."""

    __slots__ = ("_danger", "_ground", "_past", "_roster", "engine")

    def __init__(self, engine: Engine) -> None:
        """The caller holds the world's lock."""
        self.engine, self._ground, self._roster = engine, engine.ground.snapshot(), engine.roster.snapshot()
        self._danger = None if engine.own_danger is NO_DANGER else engine.own_danger.snapshot()

    @classmethod
    def of(cls, setting: Setting) -> "WorldSnapshot":
        """Return that of a route, whose finder may be gone."""
        source = setting.source
        if isinstance(source, cls):
            return source
        assert setting.world is not None
        snapshot, (engine, ground, *marks) = cls.__new__(cls), source
        snapshot.engine = engine() or Engine(setting.world, setting.mover, ground)
        snapshot._ground, snapshot._roster, snapshot._danger = (mark and Snapshot(*mark) for mark in marks)
        setting.source = snapshot  # so that all its routes share the past, if that has to be rebuilt
        return snapshot

    @property
    def world(self) -> World:
        return self.engine.world

    def answer(self, query: Callable[..., T], *arguments: Any, among_creatures: bool = True) -> T:
        """Like `Engine.answer`, on the terrain of then and, if they matter, among the creatures of then."""
        if among_creatures:
            query, arguments = self._among_creatures, (query, arguments)
        engine, result = self.engine, _TOO_LATE
        if self._has_terrain(engine.ground.version, engine.own_danger.version):
            result = engine.answer(self._answer_now, query, arguments)
        return self._old_engine().answer(query, *arguments) if result is _TOO_LATE else result

    def answer_nearby(self, cell: int, budget: float, query: Callable[..., T], *arguments: Any) -> T:
        """Like `answer`, for a search on foot from a cell. Edits beyond its budget do not rebuild the past."""

        def answer_if_untouched(session: Session) -> Any:
            is_untouched = session.graph.is_as_it_was(self._ground.version, cell, budget)
            if is_untouched and self._has_terrain(self._ground.version, session.engine.danger_version):
                return self._among_creatures(session, query, arguments)
            return _TOO_LATE

        result = self.engine.answer(answer_if_untouched)
        return self.answer(query, *arguments) if result is _TOO_LATE else result

    def _has_terrain(self, ground: int, danger: int) -> bool:
        return ground == self._ground.version and danger == (self._danger.version if self._danger else 0)

    def _answer_now(self, session: Session, query: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        is_in_time = self._has_terrain(session.graph.version, session.engine.danger_version)
        return query(session, *arguments) if is_in_time else _TOO_LATE

    def _among_creatures(self, session: Session, query: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        engine = session.engine
        if self._roster.version != engine.roster_version:
            crowds = self._roster.derived
            if engine.mover not in crowds:
                with self.world._guard.lock:
                    roster = self._roster.restore()
                crowds[engine.mover] = CrowdView(session.grid, engine.mover, roster) if roster[WHO] else None
            session.asks = Asks(engine.graph, engine.setting, crowds[engine.mover])
        session.uses_indexes = False  # the choice among equal routes must not depend on what has been built since
        result = query(session, *arguments)
        if isinstance(result, Route) and self._roster.version != engine.roster_version:
            result._setting = Setting(engine.world, engine.mover, self)  # what it is asked later is about then, too
        return result

    def _old_engine(self) -> Engine:
        """Snapshots that differ only in their creatures share one, for as long as any of them is kept."""
        engine, key = self.engine, (self.engine.mover, self._danger)
        with self.world._guard.lock:
            engines = self._ground.derived.setdefault("engines", WeakValueDictionary())
            past: Engine | None = engines.get(key)
            if past is None:
                danger = NO_DANGER if self._danger is None else Ground(engine.shape, self._danger.restore())
                past = engines[key] = Engine(
                    engine.world, engine.mover, Ground(engine.shape, self._ground.restore()), danger
                )
        self._past = past
        return past

    def __getstate__(self) -> tuple[World, Mover, Parts | None, list[Parts | None]]:
        """The world and the finder's danger as they are now, and whichever of the three stores were otherwise."""
        engine = self.engine
        with self.world._guard.lock:
            pairs = zip(
                (self._ground, self._roster, self._danger),
                (engine.ground, engine.roster, engine.own_danger),
                strict=True,
            )
            past = [
                None if then and then.version == now.version else pack(then.restore() if then else {})
                for then, now in pairs
            ]
            return engine.world, engine.mover, pack(engine.own_danger.parts), past

    def __setstate__(self, state: Any) -> None:
        world, mover, danger, past = state
        engine = Engine(world, mover, world._ground, Ground(world.shape, unpack(danger)))
        with world._guard.lock:
            self.__init__(engine)  # type: ignore[misc]
        for name, parts in zip(("_ground", "_roster", "_danger"), past, strict=True):
            if parts is not None and (name != "_danger" or parts or len(danger) > len(NO_DANGER.parts)):
                setattr(self, name, _snapshot_of(unpack(parts)))


def _snapshot_of(parts: Parts) -> Snapshot:
    store = Store(parts, 0)
    store.version = _LONG_AGO
    return store.snapshot()


def answer_with_snapshot(engine: Engine, query: Callable[..., T], *arguments: Any) -> T:
    """Return `query(session, snapshot, *arguments)`, where the snapshot is of just what the session sees."""
    while (result := engine.answer(_answer_if_in_time, query, arguments)) is _TOO_LATE:
        engine.take_snapshot = WorldSnapshot  # another thread edits, so from now on take them while catching up
        engine.catch_up(math.inf)
    return result  # type: ignore[no-any-return,unused-ignore]


def _answer_if_in_time(session: Session, query: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    engine = session.engine
    snapshot = engine.snapshot
    if snapshot is None:
        with engine.world._guard.lock:
            versions = engine.ground.version, engine.roster.version, engine.own_danger.version
            if versions != (engine.graph.version, engine.roster_version, engine.danger_version):
                return _TOO_LATE
            snapshot = WorldSnapshot(engine)
    return query(session, snapshot, *arguments)
