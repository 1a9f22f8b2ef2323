"""Memory that is used again, so that a small question need not fill a whole map, nor a batch ask for new pages."""

import weakref
from collections import defaultdict, deque
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_KEPT = 4  # of each kind
_FEWEST_COPIED, MOST_COPIED = 1 << 13, 1 << 19  # items


class Lender:
    """A blank plane is all inf or, of integers, all 0. A deque's `append` and `pop` are atomic, so it needs no lock."""

    def __init__(self) -> None:
        self._returned: defaultdict[Any, deque[Any]] = defaultdict(partial(deque, maxlen=_MOST_KEPT))

    def take(self, length: int, kind: type = np.float64) -> NDArray[Any]:
        """Return a blank plane. It is the taker's own, unless it is given back or lent."""
        blank = np.inf if kind is np.float64 else 0
        try:
            plane, written = self._returned[length, kind].pop()
        except IndexError:
            return np.full(length, blank, kind) if blank else np.zeros(length, kind)
        plane[written] = blank
        return plane  # type: ignore[no-any-return,unused-ignore]

    def give_back(self, plane: NDArray[Any]) -> None:
        """The plane is blank again."""
        self._returned[len(plane), plane.dtype.type].append((plane, slice(0)))

    def lend(self, plane: NDArray[Any], written: NDArray[np.int32] | slice) -> NDArray[Any]:
        """Return an alias of a plane that is blank but at some places. It comes back when no view of that is left."""
        alias = np.asarray(plane.data)  # numpy takes it for the owner, so its views keep it alive
        returned = self._returned[len(plane), plane.dtype.type]
        weakref.finalize(alias, returned.append, (plane, written)).atexit = False
        return alias

    def copies(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        """Copy arrays of one length, the widest first. Fresh pages would take longer than filling them does."""
        count = len(arrays[0])
        if not _FEWEST_COPIED <= count <= MOST_COPIED:
            return [np.array(array) for array in arrays]
        room = sum(array.itemsize for array in arrays) << (count - 1).bit_length()
        block, copies = self.lend(self.take(room, np.ubyte), slice(0)), []  # only copies use bytes, so it stays unwiped
        for array in arrays:
            copy, block = block[: array.nbytes].view(array.dtype), block[array.nbytes :]
            copy[:] = array
            copies.append(copy)
        return copies
