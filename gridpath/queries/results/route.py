"""`Route`: the cells of a way, and what it costs."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ...kernels.grid import CHECK_MODE_MASK, CHECK_MODE_SHIFT, DC_MASK, DC_SHIFT, MODE_MASK
from ...kernels.output.records import (
    CROWDED,
    MAY_END,
    ODD,
    RECORD,
    SQUEEZED,
    SUBMERGED,
    TUMBLED,
    copy_cells,
    read_record,
)
from ...kernels.rules.budget import most_covered_by
from ...kernels.rules.hops import MIDWAY
from ...model import GridpathError, Mover, World, checking
from ...model.cells import Cell, Indices, index_of
from .drawable import Drawable
from .items import item_number, sliced
from .lengths import length_of
from .rolls import Roll, gather, move_numbers
from .setting import Setting

_SIZE, _CHECKED = RECORD.itemsize, DC_MASK << DC_SHIFT | TUMBLED
_INT64 = np.dtype(np.int64)


class Check(NamedTuple):
    """A skill check that entering a cell needs. Tumbling has no DC."""

    cell: Cell
    mode: str
    dc: int | None


class Route(Sequence[Cell], Drawable):
    """The cells of a way, both ends included, as tuples of `int`. Costs are in the rules' units.

    >>> import gridpath as gp
    >>> route = gp.Pathfinder(gp.World.from_text("..~.", rules=gp.SQUARES)).route((0, 0), (0, 3))
    >>> route[-1], route.cost, route.modes
    ((0, 3), 20.0, ('walk', 'swim', 'walk'))
    """

    __slots__ = ("_bytes", "_complete", "_held_after", "_setting")

    def __init__(self, records: bytes, setting: Setting, complete: bool = True, held_after: float | None = None):
        self._bytes, self._setting, self._complete = records, setting, complete
        self._held_after = held_after  # the breath held once the rest of the move is waited out

    def __len__(self) -> int:
        return len(self._bytes) // _SIZE

    @overload
    def __getitem__(self, position: int) -> Cell: ...
    @overload
    def __getitem__(self, position: slice) -> list[Cell]: ...
    def __getitem__(self, position: int | slice) -> Cell | list[Cell]:
        if isinstance(position, slice):
            return list(sliced(list(self), position))
        return read_record(self._bytes, item_number(position, len(self)) * _SIZE)[-len(self._setting.shape) :]

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self.cells.T.tolist(), strict=True)

    def __contains__(self, cell: object) -> bool:
        try:
            return index_of(cell, self._setting.shape) in indices_in([self])
        except GridpathError:
            return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Route) and (self._bytes, self._complete) == (other._bytes, other._complete)

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __repr__(self) -> str:
        ending = "" if self._complete else ", incomplete"
        return f"<Route {self[0]} to {self[-1]}, {len(self) - 1} steps, cost {self.cost:g}{ending}>"

    def __copy__(self) -> "Route":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Of a crowded world, a tumbler's route takes along only the foes that it may have to name."""
        setting = self._setting
        if setting.mover.tumble:
            setting = copy.copy(setting)
            setting._foes = setting.foes.near(self.cells, setting.mover.size)
        return Route, (self._bytes, setting, self._complete, self._held_after)

    @property
    def world(self) -> World | None:
        """The world that it was found in; None after pickling, which leaves the world behind."""
        return self._setting.world

    @property
    def mover(self) -> Mover:
        return self._setting.mover

    @property
    def spans(self) -> Indices:
        """The side of the mover's body at each cell: its size, or one less where it is squeezed."""
        return self.mover.size - (self._records["note"] & SQUEEZED != 0).astype(np.int64)

    @property
    def cells(self) -> Indices:
        """The cells as an n × ndim array."""
        cells = np.empty((len(self._bytes) // _SIZE, len(self._setting.shape)), _INT64)
        copy_cells(self._bytes, cells)
        return cells

    @property
    def cost(self) -> float:
        """What the movement costs. Danger is not part of it."""
        return read_record(self._bytes, -_SIZE)[0]  # type: ignore[no-any-return,unused-ignore]

    @property
    def costs(self) -> NDArray[np.float64]:
        """The running total of the cost at each cell, from 0."""
        return self._records["cost"].copy()

    @property
    def distance(self) -> float:
        """The ground covered, by the rules' diagonals, whatever it cost. Links and teleports cover none."""
        return length_of(self._records, self._setting.rules) * self._setting.rules.cell_size

    @property
    def danger(self) -> float:
        """The sum of the danger of the cells entered."""
        return float(read_record(self._bytes, -_SIZE)[1])

    @property
    def complete(self) -> bool:
        """False if it stops short of the goal, as after `closest=True`, `truncate`, `advance` or an early move."""
        return self._complete

    @property
    def modes(self) -> tuple[str, ...]:
        """The mode of each step."""
        modes = (self._records["note"][1:] & MODE_MASK).tolist()
        names = {mode: self._setting.mode_name(mode) for mode in set(modes)}
        return tuple(map(names.__getitem__, modes))

    @property
    def checks(self) -> tuple[Check, ...]:
        """A `(cell, mode, dc)` for each check that a step needs."""
        return tuple(check for _, _, check in self._checks())

    def rolls(self, budget: float | None = None) -> tuple[Roll, ...]:
        """Return the `checks` as the rolls that a table makes, in order.

        A move has one roll for all its swimming, one for each creature that it tumbles past, and one for each unbroken
        stretch of any other check. A route that costs more than `budget`, by default the pace, is several moves.

        >>> import gridpath as gp
        >>> river = gp.World.from_text(".~~~~.", rules=gp.SQUARES)
        >>> river.set_check(..., 15, "swim")
        >>> [(roll.move, roll.dc, len(roll.cells)) for roll in gp.Pathfinder(river).route((0, 0), (0, 5)).rolls()]
        [(0, 15, 3), (1, 15, 1)]
        """
        setting, single = self._setting, []
        budget = setting.mover.pace if budget is None else checking.allowance(budget, "budget")
        for step, note, (cell, mode, dc) in self._checks():
            span = setting.mover.size - bool(note & SQUEEZED)
            met: Sequence[str | None] = [] if dc else setting.foes.met_by(cell, span, setting.origin or self[0])
            single += [(step, Roll(mode, dc, (cell,), 0, name)) for name in met or [None]]
        return gather(single, move_numbers(self._records, budget)) if single else ()

    @property
    def crowded(self) -> bool:
        """Whether it ends squeezed, in a `tight` cell, or with another creature."""
        return bool(self._last_note & CROWDED)

    @property
    def odd_diagonal(self) -> bool:
        """Whether the next diagonal costs double, where diagonals alternate."""
        return bool(self._last_note & ODD)

    @property
    def breath_left(self) -> float:
        """The seconds of breath left at the end or, if a drawn path would drown the mover, at its worst: below 0."""
        worst = self._setting.breath_left(float(self._records["held"].max()))
        return worst if worst < 0 else self._setting.breath_left(self._held_at_end)

    @property
    def drop(self) -> float:
        """The distance fallen."""
        return self.modes.count("fall") * self._setting.rules.cell_size

    def truncate(self, budget: float) -> "Route":
        """Return the longest prefix that costs at most `budget` and ends where a move may end."""
        records = self._records
        ceiling = most_covered_by(checking.allowance(budget, "budget"))
        # A free link repeats a running cost; side="right" carries the mover across it.
        affordable = np.searchsorted(records["cost"], ceiling, side="right")
        length = int(np.flatnonzero(records["note"][:affordable] & MAY_END)[-1]) + 1
        return self if length == len(self) else Route(self._bytes[: length * _SIZE], self._setting, False)

    def waypoints(self, radius: float = 0) -> Indices:
        """Return some of the cells, both ends among them, for a sprite that moves at any angle.

        A disc of `radius` cells can slide straight from each to the next, past no wall, foe or cell that is closed to
        the mover, or dearer or more dangerous than the worst on the stretch that it replaces. A step that is too tight
        for that stays, as do both ends of a link, leap, teleport or change of level. The world is as it was when the
        route was found, and a pickled route has none.

        >>> import gridpath as gp
        >>> gp.Pathfinder(gp.World.from_text("....#\\n....#\\n###..")).route((0, 0), (2, 4)).waypoints().tolist()
        [[0, 0], [1, 3], [2, 3], [2, 4]]
        """
        from ..waypoints import waypoint_mask

        return self.cells[waypoint_mask(self, radius)]

    def _checks(self) -> Iterator[tuple[int, int, Check]]:
        """Yield each check after the number and the note of its record."""
        notes = self._records["note"]
        for step in np.flatnonzero(notes & _CHECKED).tolist():
            note = int(notes[step])
            if dc := (note >> DC_SHIFT) & DC_MASK:
                yield (
                    step,
                    note,
                    Check(self[step], self._setting.mode_name(note >> CHECK_MODE_SHIFT & CHECK_MODE_MASK), dc),
                )
            if note & TUMBLED:
                yield step, note, Check(self[step], "tumble", None)

    @property
    def _records(self) -> Any:
        return np.frombuffer(self._bytes, RECORD)

    @property
    def _last_note(self) -> int:
        return int(read_record(self._bytes, -_SIZE)[3])

    @property
    def _held_at_end(self) -> float:
        return read_record(self._bytes, -_SIZE)[2] if self._held_after is None else self._held_after


def indices_in(routes: list[Route]) -> NDArray[np.int32]:
    rows, cols = routes[0]._setting.shape[-2:]
    level, row, col = np.frombuffer(b"".join([route._bytes for route in routes]), RECORD)["cell"].T
    return np.asarray((level * rows + row) * cols + col)


def end_of(route: Route) -> int:
    level, row, col = read_record(route._bytes, -_SIZE)[-3:]
    rows, cols = route._setting.shape[-2:]
    return int((level * rows + row) * cols + col)


def first_hop_end(route: Route) -> int:
    """Return the index of the cell where a route's first step, leap, descent or drop ends, or -1 if it has none."""
    ends = indices_in([route])[1:][route._records["note"][1:] & MIDWAY == 0]
    return int(ends[0]) if ends.size else -1


def is_under_water(route: Route) -> bool:
    return bool(route._last_note & SUBMERGED)


def cut_short(route: Route) -> Route:
    return Route(route._bytes, route._setting, False)
