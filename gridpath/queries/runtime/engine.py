"""A graph that keeps up with its world, and lets any number of threads read it between edits."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from ...compiler.locking import new_lock
from ...graph.crowd import CrowdView
from ...graph.graph import Graph
from ...indexes.base import Changes, Index
from ...kernels.geometry.boxes import boxes_around
from ...kernels.grid import Box
from ...model import Mover, World
from ...model.ground import Ground
from ...model.guard import Guard
from ...model.terrain import DANGER
from ..results.setting import Setting
from .asks import Asks
from .session import Session
from .shelf import Shelf
from .workspace import pool_for

if TYPE_CHECKING:
    from .snapshots import WorldSnapshot

T = TypeVar("T")
NO_DANGER = Ground((1, 1), {})  # stands in for a finder's own danger until it has any
_CATCHING_UP = -1


class Engine:
    """Everything behind one `Pathfinder`.

    A query holds the lock of its own session, and reads only if `seen` is recent enough. Catching up first clears
    `seen`, and then takes each session's lock in turn, so no kernel ever reads a plane that is being written. Locks are
    taken in the order: `_catching_up`, a session's, the world's.
    """

    algorithm: str | None = None  # the one that its finder was asked to use

    def __init__(
        self, world: World, mover: Mover, ground: Ground, danger: Ground = NO_DANGER, for_sight: bool = False
    ) -> None:
        self.world, self.mover, self.ground, self.roster, self.own_danger = world, mover, ground, world._roster, danger
        self.shape, self._for_sight = ground.shape, for_sight
        self.take_snapshot: Callable[[Engine], WorldSnapshot] | None = None  # if set, `snapshot` is kept up
        self.snapshot: WorldSnapshot | None = None
        self.seen, self._is_torn = _CATCHING_UP, False  # torn: catching up was interrupted
        self._orphans: list[Index] = []  # lasting indexes, between one graph and the next
        self._forget_threads()
        with world._guard.lock:
            self._note_setting()
            self._build()
            self._finish()

    def answer(self, query: Callable[..., T], *arguments: Any) -> T:
        """Return `query(session, *arguments)`, on the world as it is now or at some moment since."""
        wanted = self.ground.version + self.roster.version + self.own_danger.version
        while True:
            if self.seen >= wanted:
                session = self.idle_session()
                with session.lock:
                    if self.seen >= wanted:
                        return session.answer(self, self.pool.take(), query, arguments)
                self.idle.append(session)
            self.catch_up(wanted)

    def latest_version(self) -> int:
        return self.ground.version + self.roster.version + self.own_danger.version

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Lend the session that `answer` would, which is slower, to one that needs several engines' at once."""
        while True:
            self.catch_up(wanted := self.latest_version())
            session = self.idle_session()
            with session.lock:
                if self.seen >= wanted:
                    session.open(self, self.pool.take())
                    try:
                        yield session
                    except BaseException:
                        session.abandon()
                        raise
                    session.close()
                    return
            self.idle.append(session)

    def idle_session(self) -> Session:
        try:
            return self.idle.pop()
        except IndexError:
            session = Session()
            self._locks.append(session.lock)
            return session

    def catch_up(self, wanted: float) -> None:
        if self._forks != Guard.forks:
            with self.world._guard.lock:
                if self._forks != Guard.forks:
                    self._forget_threads()
        with self._catching_up:
            if self.seen < wanted:
                self.seen = _CATCHING_UP
                for lock in self._locks:
                    with lock:
                        pass
                with self.world._guard.lock:
                    was_torn, self._is_torn = self._is_torn, True
                    self._note_setting()
                    if was_torn or not self._follow():
                        self._rebuild()
                    self._finish()

    def _forget_threads(self) -> None:
        """Start with new locks. After a fork, the old ones may belong to threads that are gone."""
        self.idle: list[Session] = []
        self._locks: list[Any] = []
        self._catching_up, self._forks = new_lock(), Guard.forks

    def _build(self) -> None:
        self.graph = graph = Graph(self.ground, self.world._rules, self.mover, self._for_sight)
        graph.sum_danger(self.own_danger, None)
        self.crowd = CrowdView(graph.grid, self.mover, self.roster.parts) if self.roster.slots else None
        self.shelf, self.pool = Shelf(graph), pool_for(graph.grid)
        self._asks_suit: tuple[bool, ...] = ()

    def _rebuild(self) -> None:
        self._orphans += self.shelf.lasting  # where an interrupt will not lose them
        self._build()
        if self._orphans:
            with self._own_session() as session:
                for index in dict.fromkeys(self._orphans):
                    self.shelf.adopt(session, index)
            self._orphans = []

    @contextmanager
    def _own_session(self) -> Iterator[Session]:
        """Lend one while catching up."""
        self._note_asks()
        session = self.idle_session()
        session.open(self, self.pool.take())
        yield session
        session.close()

    def _follow(self) -> bool:
        graph, own, roster = self.graph, self.own_danger, self.roster
        boxes: list[Box] = []
        edited: list[Any] = []
        if graph.version != self.ground.version:
            if (patched := graph.follow()) is None:
                return False
            boxes, edited = patched
        endangered = []
        if own.version != self.danger_version:
            changes = own.changes_since(self.danger_version)
            edited += [slice(None)] if changes is None else [cells for _, cells in changes]
        if edited and (graph.has_danger or DANGER in own.parts or DANGER in self.ground.parts):
            is_anywhere = any(type(cells) is slice for cells in edited)
            graph.sum_danger(own, None if is_anywhere else edited)
            endangered = [graph.blueprint.everything] if is_anywhere else boxes_around(graph.grid, edited)
        has_moved = roster.version != self.roster_version
        if has_moved and self.crowd is not None:
            self.crowd.follow(roster.parts, roster.changes_since(self.roster_version))
        elif has_moved and roster.slots:
            self.crowd = CrowdView(graph.grid, self.mover, roster.parts)
        stirred = self.crowd.stirred if has_moved and self.crowd is not None and self.crowd.stirred.count else None
        if self.shelf.built and (boxes or endangered or stirred is not None):
            with self._own_session() as session:
                self.shelf.follow(session, Changes(boxes, endangered, stirred))
        return True

    def _note_setting(self) -> None:
        """A route keeps the world as it is now, but not this engine."""
        source = None
        if not self._for_sight:
            danger = None if self.own_danger is NO_DANGER else self.own_danger.mark()
            source = weakref.ref(self), self.ground, self.ground.mark(), self.roster.mark(), danger
        self.setting = Setting(self.world, self.mover, source)

    def _note_asks(self) -> None:
        graph = self.graph
        suit = (
            bool(self.roster.slots),
            graph.has_danger,
            graph.grid.has_edges,
        )
        if suit != self._asks_suit:
            self.asks, self._asks_suit = Asks(graph, self.setting, self.crowd if suit[0] else None), suit

    def _finish(self) -> None:
        self._note_asks()
        self.roster_version, self.danger_version = self.roster.version, self.own_danger.version
        self.snapshot = self.take_snapshot and self.take_snapshot(self)
        self._is_torn = False
        self.seen = self.ground.version + self.roster_version + self.danger_version
