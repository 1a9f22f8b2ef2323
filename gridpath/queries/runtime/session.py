"""One query's hold on an engine: a workspace, and the running of kernels."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...compiler.bundle import Bundle
from ...compiler.locking import new_lock
from ...graph.crowd import CrowdView
from ...graph.graph import Graph
from ...indexes.base import Index
from ...kernels.ask import Ask, Batch
from ...kernels.entry.creatures import add_stake
from ...kernels.output.records import RECORD
from ...kernels.rules.crowd import UNLIKE
from ...kernels.status import MOST_EFFORT, PAUSED, TOO_LONG_A_LEAP, TOO_MUCH_EFFORT, WRONG_CREATURE
from ...model import InvalidTypeError, InvalidValueError, LimitError, UnknownNameError
from ...model.cells import cell_of
from ...model.limits import MAX_LEAP_CELLS
from ..results.route import Route
from .asks import BARE_ASK
from .workspace import Workspace

if TYPE_CHECKING:
    from .engine import Engine

T = TypeVar("T")
Int32s = NDArray[np.int32]
Floats = NDArray[np.float64]
NO_CELLS: Int32s = np.zeros(0, np.int32)
Stake = tuple[int, int, int]  # a block's anchor and span, and what to add to its cells' counts
_BAD_ARGUMENTS = InvalidValueError, InvalidTypeError, UnknownNameError  # these leave a workspace as it was


class Cancelled(Exception):
    """Another thread of the batch has failed."""


class Session:
    """An engine keeps one for each thread that asks at once. While it is open, the engine's graph does not change."""

    __slots__ = (
        "_views",
        "asks",
        "cancel",
        "engine",
        "grid",
        "lock",
        "shortcut",
        "space",
        "uses_indexes",
        "watcher",
        "work",
    )

    def __init__(self) -> None:
        self.lock = new_lock()
        self.cancel: threading.Event | None = None
        self.watcher: Callable[[Any], None] | None = None  # is told the strategy of each search for a route
        self.shortcut: Any = (None,) * 8  # see `quick_route`
        self._views: dict[type[Index], tuple[Index, Bundle]] = {}

    def open(self, engine: "Engine", space: Workspace) -> None:
        self.engine, self.asks, self.grid, self.uses_indexes = engine, engine.asks, engine.graph.grid, True
        self.space, self.work = space, space.work

    def answer(self, engine: "Engine", space: Workspace, query: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """Return `query(self, *arguments)`, open for just that long. The caller holds the lock."""
        self.open(engine, space)
        try:
            result = query(self, *arguments)
        except _BAD_ARGUMENTS:
            self.close()
            raise
        except BaseException:
            self.abandon()
            raise
        self.close()
        return result

    def close(self) -> None:
        self.engine.pool.give_back(self.space)
        self.abandon()

    def abandon(self) -> None:
        """Close, but let the workspace go: after an interrupt or a limit, it may be untidy or huge."""
        idle = self.engine.idle
        del self.engine, self.space, self.work
        self.cancel = None
        idle.append(self)

    @contextmanager
    def helper(self) -> Iterator["Session"]:
        """Lend a session with a workspace of its own, which this one's lock covers."""
        twin = self.engine.idle_session()
        twin.open(self.engine, self.engine.pool.take())
        twin.asks, twin.uses_indexes = self.asks, self.uses_indexes
        try:
            yield twin
        except BaseException:
            twin.abandon()
            raise
        twin.close()

    @property
    def graph(self) -> Graph:
        return self.engine.graph

    @property
    def crowd(self) -> CrowdView | None:
        return self.asks.crowd

    def index(self, kind: type[Index]) -> Any:
        return self.engine.shelf.get(kind)

    def view(self, index: Index) -> Any:
        kept = self._views.get(type(index))
        if kept is None or kept[0] is not index:
            kept = self._views[type(index)] = index, index.view()
        return kept[1]

    def trip(self, start: int, goal: int = 0, budget: float = math.inf) -> Batch:
        """Return a batch of one, which is good until the next."""
        space = self.space
        space.start[0], space.goal[0], space.budget[0] = start, goal, budget
        return space.one

    def run(self, kernel: Callable[..., int], ask: Ask, *arguments: Any) -> int:
        """Call a kernel until it has had room and time enough, and raise for the limits that it meets."""
        while PAUSED <= (status := kernel(self.grid, self.work, ask, *arguments)) < 0:
            if status != PAUSED:
                self.space.grow(status)
            elif self.cancel is not None and self.cancel.is_set():
                raise Cancelled
        return self.check(status) if status < 0 else status

    def run_bare(self, kernel: Callable[..., int], *arguments: Any) -> int:
        try:
            return self.run(kernel, BARE_ASK, *arguments)
        except LimitError:
            return TOO_MUCH_EFFORT

    def bare_distances(self, cells: Int32s, backward: bool) -> Floats:
        from ..spreading import seeds_at, spread_from

        return spread_from(self, BARE_ASK.but(backward=backward), seeds_at(cells))

    def check(self, status: int, start: int = 0) -> int:
        """Return a status, unless it is an error for the user. `start` is the place of the trip that had it."""
        if status == WRONG_CREATURE:
            raise self._not_the_mover(start)
        if status == TOO_MUCH_EFFORT:
            raise LimitError(
                f"This query needs more than the limit of {MOST_EFFORT:,} tests of sight, range and labels. "
                "Give it a shorter range or a smaller budget."
            )
        if status == TOO_LONG_A_LEAP:
            raise LimitError(f"This mover could leap further than the limit of {MAX_LEAP_CELLS} cells.")
        return status

    def written_route(self) -> Route:
        """Return the route that a kernel has just written."""
        return Route(self.space.records[: self.work.records.count * RECORD.itemsize].tobytes(), self.engine.setting)

    def stake_of(self, slot: int, sign: int = 1) -> Stake:
        """Return what a creature adds to the counts or, with the sign -1, what takes it out of a query."""
        assert self.crowd is not None
        crowd = self.crowd.planes
        return int(crowd.anchor[slot]), int(crowd.span[slot]), sign * int(crowd.stake[slot])

    @contextmanager
    def staked(self, stakes: list[Stake]) -> Iterator[Callable[[Stake], None]]:
        """Add stakes for the length of a block, and yield a function that adds more."""
        added: list[Stake] = []

        def add(stake: Stake) -> None:
            add_stake(self.grid, self.work, *stake)
            added.append(stake)

        try:
            for stake in stakes:
                add(stake)
            yield add
        finally:
            for anchor, span, amount in added:
                add_stake(self.grid, self.work, anchor, span, -amount)

    def _not_the_mover(self, start: int) -> InvalidValueError:
        assert self.crowd is not None
        crowd, mover = self.crowd.planes, self.engine.mover
        slot = (
            ~start if start < 0 else np.argmax((crowd.anchor == start) & (crowd.span > 0) & (crowd.likeness == UNLIKE))
        )
        (name, team, size), cell = self.crowd.who[int(slot)], cell_of(crowd.anchor[slot], self.engine.shape)
        return InvalidValueError(
            f"{name!r} at {cell} has team {team!r} and size {size}, but this finder's mover has team {mover.team!r} "
            f"and size {mover.size}. Use a Mover that matches it."
        )
