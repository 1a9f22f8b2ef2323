"""The one definition of a route's record: what a result knows of each of its cells."""

import struct

import numpy as np

from ...compiler.bundle import Int32s, Int64s
from ...compiler.jit import inline, kernel
from ..work import Records

# `cost` and `danger` are running totals of the move. `held` is the breath held, as a cost.
RECORD = np.dtype([("cost", "f8"), ("danger", "f8"), ("held", "f8"), ("note", "i4"), ("cell", "i4", 3)])
_FLOATS, _INTS = RECORD.itemsize // 8, RECORD.itemsize // 4
_COST, _DANGER, _HELD = (RECORD.fields[name][1] // 8 for name in ("cost", "danger", "held"))  # type: ignore[index]
_NOTE, _CELL = (RECORD.fields[name][1] // 4 for name in ("note", "cell"))  # type: ignore[index]

read_record = struct.Struct("=dddi3i").unpack_from  # gives its fields in that order, with the cell's three last

Totals = tuple[float, float, float]  # cost, danger and held

# Marks in a record's note, beside its step's mode and check.
MAY_END, CROWDED, TUMBLED, SUBMERGED, ODD, OPENS_MOVE = (1 << bit for bit in range(21, 27))
SQUEEZED = 1 << 30


@inline
def has_room(records: Records, count: int) -> bool:
    """Return whether `count` more would fit."""
    return _FLOATS * (records.count + count) <= len(records.floats)


@inline
def put_record(records: Records, number: int, cell: tuple[int, int, int], note: int, totals: Totals) -> None:
    floats, ints = _FLOATS * number, _INTS * number
    records.floats[floats + _COST], records.floats[floats + _DANGER], records.floats[floats + _HELD] = totals
    records.ints[ints + _CELL], records.ints[ints + _CELL + 1], records.ints[ints + _CELL + 2] = cell
    records.ints[ints + _NOTE] = note


@inline
def restate_held(records: Records) -> None:
    """Bring the last record up to date with `records.held`."""
    records.floats[_FLOATS * (records.count - 1) + _HELD] = records.held


@kernel
def copy_cells(records: Int32s, cells: Int64s) -> None:
    """Fill an array of a row for each record, with two columns or three. numpy takes twice as long over it."""
    count = len(records) // _INTS
    if len(cells) == 2 * count:
        for number in range(count):
            row = _INTS * number + _CELL + 1
            cells[2 * number], cells[2 * number + 1] = records[row], records[row + 1]
    else:
        for number in range(count):
            for axis in range(3):
                cells[3 * number + axis] = records[_INTS * number + _CELL + axis]
