"""The buffers that one thread searches in: making, growing and lending them."""

import math
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from ...compiler.chunks.cells import SIDE, UNREACHED
from ...kernels import work as parts
from ...kernels.ask import Batch
from ...kernels.grid import Box, Grid
from ...kernels.output.records import RECORD
from ...kernels.search.best_first import LANES
from ...kernels.search.chunks.planes import new_chunks
from ...kernels.search.flood.entries import most_entries, new_flood
from ...kernels.search.heap import new_piles
from ...kernels.search.queue import new_queue
from ...kernels.search.swatch import new_swatch
from ...kernels.status import FULL_FOUND, FULL_HOPS, FULL_PATH, FULL_QUEUE, FULL_RECORDS
from ...model import LimitError
from ...model.limits import MAX_LABELS, MAX_LEAP_CELLS, MAX_SIZE
from .lending import Lender

Size = tuple[int, int, int, int]  # levels, rows, columns and layers
_TRIPS_A_CALL = 4096
_MOST_KEPT_ITEMS = 1 << 21  # a workspace whose labels, records or found cells have outgrown this is not used again
_MOST_SPARE_STATES = 1 << 20


class Workspace:
    """Most planes are written only where a search goes, and their other pages take no memory."""

    __slots__ = ("budget", "goal", "is_bloated", "one", "outcome", "records", "size", "start", "unlimited", "work")

    def __init__(self, size: Size) -> None:
        levels, rows, cols, layers = self.size = size
        cells = levels * rows * cols
        states, steps = cells * layers, max(levels + MAX_SIZE, MAX_LEAP_CELLS + 1)
        self.work = parts.Work(
            meter=parts.Meter(),
            trip=parts.Trip(),
            aim=parts.Aim(frame=Box()),
            best=parts.Best(),
            states=parts.States(
                weight=np.full(states, np.inf),
                units=np.full(states * (levels == 1 and layers <= 2), UNREACHED, np.uint16),
                parent=_ints(states),
                danger=np.empty(states),
                hitches=np.empty(states, np.int64),
                held=np.empty(states),
                touched=_ints(most_entries(states)),
                expanding=_ints(LANES),
            ),
            queue=new_queue(1 << 13),
            labels=parts.Labels(),
            chunks=new_chunks(rows, cols, states),
            flood=new_flood(levels, cols, states),
            swatch=new_swatch(),
            enclosure=parts.Enclosure(inside=np.zeros(cells, np.uint8), cells=_ints(cells + 1)),
            light=parts.Light(
                cells=_ints(cells + 4 * (rows + cols) + 1), low=_lines(rows, cols), high=_lines(rows, cols)
            ),
            steps=parts.Steps(state=_ints(steps), note=_ints(steps), price=np.empty(steps)),
            found=parts.Found(is_listed=np.zeros(cells, np.uint8)),
            outcomes=_ints(_TRIPS_A_CALL),
            stakes=np.zeros(cells, np.int64),
            goal_marks=np.zeros(cells, np.uint8),
        )
        self.one = Batch(starts=_ints(1), goals=_ints(1), budgets=np.empty(1))
        self.unlimited = self.one.but(budgets=np.full(1, np.inf))
        # An item of a memoryview is set or read in half the time of an array's.
        self.start, self.goal, self.budget = self.one.starts.data, self.one.goals.data, self.one.budgets.data
        self.outcome = self.work.outcomes.data
        self.is_bloated = False
        self._reserve_hops(256)
        self._reserve_path(1 << 10)
        self.reserve_records(1 << 12)
        self.reserve_found(1 << 12)

    def grow(self, full: int) -> None:
        """Enlarge the buffer that a kernel ran out of."""
        work = self.work
        if full == FULL_QUEUE:
            work.queue = new_queue(4 * len(work.queue.item))
        elif full == FULL_HOPS:
            self._reserve_hops(4 * len(work.hops.state))
        elif full == FULL_PATH:
            # The search has to be made again, so make room for a path through all that it saw.
            seen = min(
                max(work.states.count, work.labels.count, SIDE * SIDE * work.chunks.count), _MOST_KEPT_ITEMS // 2
            )
            self._reserve_path(max(4 * len(work.path.via), seen))
            if seen > len(self.records) // RECORD.itemsize:
                self.reserve_records(seen)
        elif full == FULL_RECORDS:
            self.reserve_records(4 * len(self.records) // RECORD.itemsize)
        elif full == FULL_FOUND:
            self.reserve_found(4 * len(work.found.cell))
        else:
            self._grow_labels()

    def reserve_records(self, capacity: int) -> None:
        floats = np.empty(capacity * RECORD.itemsize // 8)
        self.work.records, self.records = (
            parts.Records(floats=floats, ints=floats.view(np.int32)),
            floats.data.cast("B"),
        )
        self.is_bloated |= capacity > _MOST_KEPT_ITEMS

    def reserve_found(self, capacity: int) -> None:
        self.work.found = self.work.found.but(cell=_ints(capacity), value=np.empty(capacity), moves=_ints(capacity))
        self.is_bloated |= capacity > 4 * _MOST_KEPT_ITEMS

    def _reserve_hops(self, capacity: int) -> None:
        cost, danger = np.empty((2, capacity))
        self.work.hops = parts.Hops(state=_ints(capacity), via=_ints(capacity), cost=cost, danger=danger)

    def _reserve_path(self, capacity: int) -> None:
        readings = capacity * self.size[-1]
        self.work.path = parts.Path(state=_ints(capacity), via=_ints(capacity))
        self.work.drawing = parts.Drawing(
            cells=_ints(capacity), cost=np.empty(readings), before=_ints(readings), via=_ints(readings)
        )

    def _grow_labels(self) -> None:
        states, before = len(self.work.states.weight), len(self.work.labels.state)
        limit = MAX_LABELS + 2 * states
        if before >= limit:
            raise LimitError(
                f"This query needs more than the limit of {limit:,} labels (paths to a cell that differ in breath, "
                "teleports, moves or danger). Give it a smaller budget, fewer moves or a nearer goal."
            )
        capacity = min(max(8 * before, min(3 * states, _MOST_KEPT_ITEMS) if before else 1 << 16), limit)
        labels = parts.Labels(
            first=np.zeros(states + capacity + 1, np.int32), settled=_ints(states), piles=new_piles(capacity)
        )
        labels.next, labels.home, labels.state, labels.parent, labels.via, labels.moves = np.empty(
            (6, capacity), np.int32
        )
        labels.teleports, labels.status = np.empty((2, capacity), np.uint8)
        labels.weight, labels.danger, labels.spent, labels.held = np.empty((4, capacity))
        labels.band, labels.hitches = np.empty((2, capacity), np.int64)
        self.work.labels = labels
        self.is_bloated |= capacity > _MOST_KEPT_ITEMS


def _ints(count: int) -> NDArray[np.int32]:
    return np.empty(count, np.int32)


def _lines(rows: int, cols: int) -> NDArray[np.float64]:
    return np.empty(2 * min(rows + cols, 8 * min(rows, cols)))


class Pool:
    """What finders on maps of one size share. `idle.pop` and `idle.append` are atomic, so no lock is needed."""

    # One small workspace outlives its finders, for programs that build a finder for each route.
    _spare: list[Workspace] = []  # noqa: RUF012

    def __init__(self, size: Size) -> None:
        self.idle: list[Workspace] = []
        self.lender = Lender()
        self._size = size

    def __del__(self) -> None:
        for space in self.idle[:1]:
            if len(space.work.states.weight) <= _MOST_SPARE_STATES and not len(space.work.labels.first):
                self._spare[:] = [space]

    def take(self) -> Workspace:
        for spaces in (self.idle, self._spare):
            try:
                space = spaces.pop()
            except IndexError:
                continue
            if space.size == self._size:
                return space
        return Workspace(self._size)

    def give_back(self, space: Workspace) -> None:
        if not space.is_bloated:
            self.idle.append(space)

    @contextmanager
    def plane(self) -> Iterator[NDArray[np.float64]]:
        """Lend a plane by state that is all inf, and has to be left so."""
        plane = self.lender.take(math.prod(self._size))
        yield plane
        self.lender.give_back(plane)


_POOLS: weakref.WeakValueDictionary[Size, Pool] = weakref.WeakValueDictionary()


def pool_for(grid: Grid) -> Pool:
    size = grid.levels, grid.rows, grid.cols, grid.layers
    pool = _POOLS.get(size)
    if pool is None:
        pool = _POOLS[size] = Pool(size)
    return pool
