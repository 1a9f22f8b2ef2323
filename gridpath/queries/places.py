"""Reading the cells and creatures that users name, and telling who stands at a start."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.crowd import LIKE_SHARER, identify_starts
from ..kernels.work import ANYONE, NOBODY, WRONG_CREATURE
from ..model import InvalidValueError, checking, planes
from ..model.cells import index_of, indices_of
from ..model.creatures import unknown_creature
from ..model.errors import brief
from .session import NO_CELLS, Int32s, Session


class Places(NamedTuple):
    indices: Int32s
    slots: Int32s = NO_CELLS  # of named creatures, and ANYONE for a cell; empty if all are cells

    @classmethod
    def one(cls, index: int, slot: int = ANYONE) -> "Places":
        return cls(np.array([index], np.int32), NO_CELLS if slot == ANYONE else np.array([slot], np.int32))

    def slot(self, number: int) -> int:
        return int(self.slots[number]) if len(self.slots) else ANYONE


def listed(given: Any, what: str) -> Any:
    """Run a generator, or any other iterable of a user's, before a session opens: its code may query or edit."""
    planes.check_nested_size(given, what)
    is_inert = isinstance(given, list | tuple | str | np.ndarray)
    return given if is_inert else checking.collection(given, what)


def locate(session: Session, place: Any, what: str) -> tuple[int, int]:
    """Return the index of a cell or of a named creature, and that creature's slot or ANYONE."""
    if not isinstance(place, str):
        return index_of(place, session.engine.shape, what), ANYONE
    crowd = session.crowd
    if crowd is None or place not in crowd.slots:
        raise unknown_creature(place, crowd.slots if crowd else ())
    return int(crowd.planes.anchor[crowd.slots[place]]), crowd.slots[place]


def read_places(session: Session, given: Any, noun: str) -> Places:
    """Read a cell, a name, a collection of those, an n × ndim array or a mask."""
    shape, what = session.engine.shape, f"The {noun}"
    if isinstance(given, str):
        return Places.one(*locate(session, given, what))
    if isinstance(given, np.ma.MaskedArray):
        given = planes.numbers(given, what)
    if isinstance(given, np.ndarray) and given.dtype.kind in "UOT" and given.ndim == 1:
        given = given.tolist()
    if not isinstance(given, np.ndarray):
        if len(given) == 1 and type(given[0]) is tuple and len(given[0]) == len(shape):
            return Places.one(index_of(given[0], shape, what))
        if any(isinstance(each, str) for each in given):
            return _read_names(session, given, what)
        try:
            given = np.array(given)
        except (ValueError, TypeError):  # they are ragged, and this names the one at fault
            return Places(indices_of(given, shape, what).astype(np.int32))
    if given.ndim == 1 and given.size and given.dtype.kind in "biuf":
        return Places.one(index_of(given, shape, what))
    if given.dtype == np.bool_:
        return Places(np.flatnonzero(planes.mask(given, shape, f"The mask of {noun}s")).astype(np.int32))
    if given.ndim != 2 and given.size:
        raise InvalidValueError(f"{what}s must be cells, names or a boolean mask, not {brief(given)}.")
    return Places(indices_of(given, shape, what).astype(np.int32))


def _read_names(session: Session, given: list[Any], what: str) -> Places:
    if crowd := session.crowd:
        try:
            slots = np.fromiter(map(crowd.slots.__getitem__, given), np.int32, len(given))
            return Places(np.asarray(crowd.planes.anchor)[slots], slots)
        except (KeyError, TypeError):
            pass  # there are cells among them, or a name at fault
    return Places(*np.array([locate(session, each, what) for each in given], np.int32).T.copy())


def read_start(session: Session, start: Any) -> int:
    """Return the index of the start, and note in the question who stands there if it was named."""
    index, slot = locate(session, start, "The start")
    if slot != ANYONE and session.crowd and session.crowd.planes.likeness[slot] < LIKE_SHARER:
        raise session.not_the_mover(slot)
    session.ask.mover_slot = slot
    return index


def read_known_start(session: Session, start: Any) -> int:
    """Like `read_start`, but also settle who stands at a cell, raising if that is not the mover."""
    index = read_start(session, start)
    if session.ask.mover_slot == ANYONE and session.crowd and session.crowd.planes.first_at[index]:
        [session.ask.mover_slot] = identify(session, Places.one(index))
    return index


def read_starts(session: Session, given: Any) -> Places:
    """Read the starts of a batch into the question."""
    starts = read_places(session, given, "start")
    if len(starts.slots) and session.crowd:
        named = starts.slots[starts.slots >= 0]
        if (unlike := named[np.asarray(session.crowd.planes.likeness)[named] < LIKE_SHARER]).size:
            raise session.not_the_mover(int(unlike[0]))
    session.ask.starts, session.ask.start_slots = starts
    return starts


def identify(session: Session, starts: Places) -> list[int]:
    """Return the slot of the creature that is the mover at each start, or NOBODY."""
    if session.crowd is None:
        return [NOBODY] * len(starts.indices)
    ask = session.ask.but()
    ask.starts, ask.start_slots, ask.tallies = *starts, np.empty_like(starts.indices)
    identify_starts(ask)
    slots: list[int] = ask.tallies.tolist()
    if WRONG_CREATURE in slots:
        session.check(WRONG_CREATURE, starts.indices[slots.index(WRONG_CREATURE)])
    return slots
