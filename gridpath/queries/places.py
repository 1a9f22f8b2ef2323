"""Reading what users name as *places*: a cell's index, or the complement of a creature's slot."""

import contextlib
import struct
from itertools import chain
from typing import Any

import numpy as np

from ..kernels.ask import NOBODY, Batch
from ..kernels.entry.creatures import identify_movers
from ..kernels.status import WRONG_CREATURE
from ..model import InvalidValueError, checking, planes
from ..model.cells import index_of, indices_of
from ..model.creatures import unknown_creature
from ..model.errors import brief
from .runtime.session import Int32s, Session


def listed(given: Any, what: str) -> Any:
    """Run a generator, or any other iterable of a user's, before a session opens: its code may query or edit."""
    planes.check_nested_size(given, what)
    is_inert = isinstance(given, list | tuple | str | np.ndarray)
    return given if is_inert else checking.collection(given, what)


def read_place(session: Session, given: Any, what: str) -> int:
    if not isinstance(given, str):
        return index_of(given, session.engine.shape, what)
    crowd = session.crowd
    if crowd is None or given not in crowd.slots:
        raise unknown_creature(given, crowd.slots if crowd else ())
    return ~crowd.slots[given]


def only(place: int) -> Int32s:
    return np.array([place], np.int32)


def read_places(session: Session, given: Any, noun: str) -> Int32s:
    """Read a cell, a name, a collection of those, an n × ndim array or a mask."""
    shape, what = session.engine.shape, f"The {noun}"
    if isinstance(given, str):
        return only(read_place(session, given, what))
    if isinstance(given, np.ma.MaskedArray):
        given = planes.numbers(given, what)
    if isinstance(given, np.ndarray) and given.dtype.kind in "UOT" and given.ndim == 1:
        given = given.tolist()
    if not isinstance(given, np.ndarray):
        if len(given) == 1 and type(given[0]) is tuple and len(given[0]) == len(shape):
            return only(index_of(given[0], shape, what))
        kinds = set(map(type, given))
        if any(issubclass(kind, str) for kind in kinds):
            return _read_names(session, given, what)
        try:
            given = _tuples_as_array(given, len(shape)) if kinds == {tuple} else np.array(given)
        except (ValueError, TypeError):  # they are ragged, and this names the one at fault
            return indices_of(given, shape, what).astype(np.int32)
    if given.ndim == 1 and given.size and given.dtype.kind in "biuf":
        return only(index_of(given, shape, what))
    if given.dtype == np.bool_:
        return np.flatnonzero(planes.mask(given, shape, f"The mask of {noun}s")).astype(np.int32)
    if given.ndim != 2 and given.size:
        raise InvalidValueError(f"{what}s must be cells, names or a boolean mask, not {brief(given)}.")
    return indices_of(given, shape, what).astype(np.int32)


def _tuples_as_array(cells: Any, axes: int) -> Any:
    """Return what `np.array` would, in a third of the time if they are all cells."""
    if set(map(len, cells)) == {axes} and type(cells[0][0]) is int:
        with contextlib.suppress(struct.error):
            packed = struct.pack(f"{axes * len(cells)}q", *chain.from_iterable(cells))
            return np.frombuffer(packed, np.int64).reshape(-1, axes)
    return np.array(cells)


def _read_names(session: Session, given: list[Any], what: str) -> Int32s:
    if crowd := session.crowd:
        try:
            return ~np.fromiter(map(crowd.slots.__getitem__, given), np.int32, len(given))
        except (KeyError, TypeError):
            pass  # there are cells among them, or a name at fault
    return np.array([read_place(session, each, what) for each in given], np.int32)


def cell_at(session: Session, place: int) -> int:
    return place if place >= 0 or session.crowd is None else int(session.crowd.planes.anchor[~place])


def cells_at(session: Session, places: Int32s) -> Int32s:
    if session.crowd is None or not np.count_nonzero(are_named := places < 0):
        return places
    return np.where(are_named, np.asarray(session.crowd.planes.anchor).take(~places, mode="clip"), places)


def identify(session: Session, starts: Int32s) -> Int32s:
    """Return the slot of the creature that is the mover at each start, or NOBODY. Raise if another stands there."""
    slots = np.full(len(starts), NOBODY, np.int32)
    if session.crowd is not None:
        identify_movers(session.asks.walking, Batch(starts=starts), slots)
        if slots.min(initial=0) == WRONG_CREATURE:
            session.check(WRONG_CREATURE, int(starts[slots.argmin()]))
    return slots


def read_known_start(session: Session, given: Any) -> int:
    """Read a start, and raise now if a creature stands there that is not the mover."""
    start = read_place(session, given, "The start")
    identify(session, only(start))
    return start
