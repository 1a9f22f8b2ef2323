"""Editable state with a log of what changed, for finders to follow, and cheap snapshots, for results to keep."""

import weakref
from collections import deque
from collections.abc import Hashable
from itertools import islice
from typing import Any

import numpy as np

Parts = dict[Hashable, Any]  # each a flat array or a dict
Undo = tuple[Hashable, Any, Any]  # a part's key, an index and what was there; or None, a key and the old part
_ENTRY_WEIGHT = 16  # an entry of a log takes about as much room and time as this many cells


class Store:
    """Flat arrays and dicts that change only through these methods, within `Guard.edit`."""

    __slots__ = ("_changes", "_era", "_journal", "_latest", "_patience", "_weight", "parts", "version")

    def __init__(self, parts: Parts, size: int) -> None:
        self.parts = parts
        self.version = 0
        self._changes: deque[tuple[Any, int]] = deque()
        self._weight = 0
        self._patience = size + 4096 * _ENTRY_WEIGHT  # past this much history, starting afresh is as cheap
        self._era: weakref.ref[_Era] | None = None
        self._latest: weakref.ref[Snapshot] | None = None
        self._journal: list[Undo] = []  # of the edit in hand

    def log(self, change: Any, cells: int = 1) -> None:
        """Start a new version, noting for followers what is about to change."""
        self._changes.append((change, cells + _ENTRY_WEIGHT))
        self._weight += cells + _ENTRY_WEIGHT
        self.version += 1
        while self._weight > self._patience:
            self._weight -= self._changes.popleft()[1]

    def outrun_followers(self) -> None:
        """Start a new version whose change is too large to note."""
        self._changes.clear()
        self._weight = 0
        self.version += 1

    def changes_since(self, version: int) -> list[Any] | None:
        """Return what was logged after `version`, newest first, or None if that is too long ago."""
        count = self.version - version
        if count > len(self._changes):
            return None
        return [change for change, _ in islice(reversed(self._changes), count)]

    def write(self, key: Hashable, index: Any, value: Any) -> None:
        """Set `parts[key][index]`. In a dict, None removes the entry."""
        part = self.parts[key]
        self._remember(key, index, part.get(index) if type(part) is dict else part[index])
        _assign(part, index, value)

    def write_many(self, key: Hashable, indices: list[Any], value: Any) -> None:
        """`write` one value to many entries of a dict."""
        self._end_era()
        part = self.parts[key]
        self._journal += [(key, index, part.get(index)) for index in indices]
        if value is None:
            for index in indices:
                part.pop(index, None)
        else:
            part.update(dict.fromkeys(indices, value))

    def replace(self, key: Hashable, part: Any) -> None:
        """Add a part, or swap it for another."""
        self._remember(None, key, self.parts.get(key))
        _assign(self.parts, key, part)

    def commit(self) -> None:
        self._journal.clear()

    def roll_back(self) -> None:
        """Undo the edit in hand. If this is interrupted in turn, it can be called again."""
        if self._journal:
            self.outrun_followers()
            self._end_era()
            for key, index, old in reversed(self._journal):
                if key is None or key in self.parts:
                    _assign(self.parts if key is None else self.parts[key], index, old)
            self._recount()
            self.commit()

    def _recount(self) -> None:
        """Work out again whatever follows from the parts."""

    def snapshot(self) -> "Snapshot":
        """Return a handle on the present state. It copies nothing until it is both out of date and read."""
        latest = self._latest() if self._latest else None
        if latest is None or latest.version != self.version:
            latest = Snapshot(*self.mark())
            self._latest = weakref.ref(latest)
        return latest

    def mark(self) -> "Mark":
        """Return the arguments of a snapshot, for a holder that will seldom need one."""
        era = self._era() if self._era else None
        if era is None:
            era = _Era(self.parts)
            self._era = weakref.ref(era)
        return self.version, era, len(era.undo)

    def _open_era(self) -> "_Era | None":
        return self._era() if self._era else None

    def _remember(self, key: Hashable, index: Any, old: Any) -> None:
        self._journal.append((key, index, old))
        if self._era is None:
            return
        era = self._era()
        if era is None or era.weight > self._patience:  # a result kept for ever must not keep every later edit
            self._end_era()
        else:
            era.undo.append((key, index, old))
            era.weight += _ENTRY_WEIGHT + (old.size if isinstance(old, np.ndarray) else 1)

    def _end_era(self) -> None:
        """Give the snapshots so far a copy of the parts, so that later writes need not be remembered."""
        if era := self._open_era():
            era.parts = _copy(self.parts)
        self._era = None


class _Era:
    """The writes to undo, from `parts` backwards, for all the snapshots that share it."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.undo: list[Undo] = []
        self.weight = 0


Mark = tuple[int, _Era, int]


class Snapshot:
    """One version of a store."""

    __slots__ = ("__weakref__", "_era", "_position", "derived", "version")

    def __init__(self, version: int, era: _Era, position: int) -> None:
        self.version = version
        self.derived: dict[Any, Any] = {}  # what its holders worked out from it, for each other
        self._era = era
        self._position = position

    def restore(self) -> Parts:
        """Return a copy of the store's parts as they were. The caller holds the world's lock."""
        parts = _copy(self._era.parts)
        for key, index, old in reversed(self._era.undo[self._position :]):
            if key is None:
                _assign(parts, index, None if old is None else old.copy())
            else:
                _assign(parts[key], index, old)
        return parts


def _assign(part: Any, index: Any, value: Any) -> None:
    if value is None:
        part.pop(index, None)
    else:
        part[index] = value


def _copy(parts: Parts) -> Parts:
    return {key: part.copy() for key, part in parts.items()}
