"""One query's hold on an engine: a workspace, a question, and the running of kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..graph.crowd import CrowdView
from ..kernels.crowd import UNLIKE, stamp_lifted
from ..kernels.sight import MOST_EFFORT
from ..kernels.work import TOO_LONG_A_LEAP, TOO_MUCH_EFFORT, WRONG_CREATURE, Ask
from ..model import InvalidTypeError, InvalidValueError, LimitError, checking, planes
from ..model.cells import cell_of
from ..model.limits import MAX_LEAP_CELLS
from .engine import Engine
from .route import Route
from .workspace import RECORD_BYTES, call_with_room, equip

Int32s = NDArray[np.int32]
NO_CELLS: Int32s = np.zeros(0, np.int32)
Stamp = tuple[int, int, int]  # a block's anchor and span, and what to add to its cells' counts


class Session:
    """Use it in a `with` block, in which the engine's graph does not change."""

    __slots__ = ("_is_reader", "_pool", "ask", "crowd", "engine", "grid", "work")

    def __init__(self, engine: Engine) -> None:
        engine.enter()
        try:
            self._borrow(engine, engine.crowd, is_reader=True)
        except BaseException:
            engine.leave()
            raise

    def _borrow(self, engine: Engine, crowd: CrowdView | None, is_reader: bool) -> None:
        self.engine, self.grid, self._pool, self._is_reader = engine, engine.graph.grid, engine.pool, is_reader
        self.work = self._pool.take()
        self.see(crowd)

    def see(self, crowd: CrowdView | None) -> None:
        """Start a fresh question, among these creatures."""
        self.crowd, self.ask = crowd, self.engine.new_ask(crowd)
        if crowd is not None:
            equip(self.grid, self.work)

    def imagine_crowd(self) -> None:
        """Let stamps count in a world that has no creatures."""
        equip(self.grid, self.work)
        self.ask.has_crowd, self.ask.crowd = True, self.engine.empty_crowd.planes

    def helper(self) -> "Session":
        """Return a session with its own workspace and a copy of the question, to be ended before this one."""
        twin = Session.__new__(Session)
        twin._borrow(self.engine, self.crowd, is_reader=False)
        twin.ask = self.ask.but()
        return twin

    @contextmanager
    def asking(self, ask: Ask | None = None) -> Iterator[Ask]:
        """Ask another question for the length of a block: by default, a copy of this one to change."""
        own = self.ask
        self.ask = own.but() if ask is None else ask
        try:
            yield self.ask
        finally:
            self.ask = own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        # After an interrupt or a limit, the workspace may be untidy or huge. A bad argument leaves it as it was.
        if error is None or issubclass(error, InvalidValueError | InvalidTypeError):
            self._pool.idle.append(self.work)
        if self._is_reader:
            self.engine.leave()

    def run(self, kernel: Callable[..., int], *arguments: Any) -> int:
        """Call a kernel until its buffers are large enough, and raise for the failures that are final."""
        status = call_with_room(kernel, self.grid, self.work, self.ask, *arguments)
        return self.check(status, self.work.start) if status < 0 else status

    def check(self, status: int, start: int) -> int:
        if status == WRONG_CREATURE:
            assert self.crowd is not None
            crowd = self.crowd.planes
            is_culprit = (crowd.anchor == start) & (crowd.span > 0) & (crowd.likeness == UNLIKE)
            raise self.not_the_mover(int(np.argmax(is_culprit)))
        if status == TOO_MUCH_EFFORT:
            raise LimitError(
                f"This query needs more than the limit of {MOST_EFFORT:,} tests of sight, range and labels. "
                "Give it a shorter range or a smaller budget."
            )
        if status == TOO_LONG_A_LEAP:
            raise LimitError(f"This mover could leap further than the limit of {MAX_LEAP_CELLS} cells.")
        return status

    def route(self, records: int) -> Route:
        """Return the route that a kernel has just written."""
        return Route(self.work.trail[: records * RECORD_BYTES].tobytes(), self.engine.setting, self.ask.held)

    def continue_from(self, odd_diagonal: Any, breath_left: Any) -> None:
        """Make the question go on from an earlier leg."""
        self.ask.odd = checking.flag(odd_diagonal, "odd_diagonal") and self.grid.alternating
        if breath_left is not None:
            self.ask.held = self.engine.setting.held_at(checking.allowance(breath_left, "breath_left"))

    def stop_at(self, stop: Any) -> None:
        if stop is not None:
            self.ask.has_stops = True
            self.ask.stop = planes.mask(stop, self.engine.shape, "stop").astype(np.uint8)

    def removal(self, slot: int) -> Stamp:
        """Return the stamp that takes a creature out of a query."""
        assert self.crowd is not None
        crowd = self.crowd.planes
        return int(crowd.anchor[slot]), int(crowd.span[slot]), -int(crowd.stake[slot])

    @contextmanager
    def stamped(self, stamps: list[Stamp]) -> Iterator[Callable[[Stamp], None]]:
        """Apply stamps for the length of a block, and yield a function that applies more."""
        applied: list[Stamp] = []

        def apply(stamp: Stamp) -> None:
            stamp_lifted(self.grid, self.work, *stamp)
            applied.append(stamp)

        try:
            for stamp in stamps:
                apply(stamp)
            yield apply
        finally:
            for anchor, span, stake in applied:
                stamp_lifted(self.grid, self.work, anchor, span, -stake)

    def not_the_mover(self, slot: int) -> InvalidValueError:
        assert self.crowd is not None
        (name, team, size), mover = self.crowd.who[slot], self.engine.mover
        cell = cell_of(self.crowd.planes.anchor[slot], self.engine.shape)
        return InvalidValueError(
            f"{name!r} at {cell} has team {team!r} and size {size}, but this finder's mover has team {mover.team!r} "
            f"and size {mover.size}. Use a Mover that matches it."
        )
