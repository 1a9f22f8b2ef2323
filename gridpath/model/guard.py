"""One world's lock, and edits that are whole or not made."""

import threading
import weakref
from collections.abc import Callable
from typing import Any

from ..compiler.locking import at_fork, new_lock
from .store import Store


class Guard:
    """`lock` is held for every edit, and while a finder reads the world to catch up. Searches run without it.

    Its holder never waits for a query, so it is always soon free.
    """

    __slots__ = ("__weakref__", "_unfinished", "lock")
    forks = 0  # how many this process is from the one that imported gridpath

    def __init__(self) -> None:
        self.lock = new_lock()
        self._unfinished: tuple[Store, ...] = ()
        _GUARDS.add(weakref.ref(self, _GUARDS.discard))

    def edit(self, stores: tuple[Store, ...], change: Callable[..., Any], *arguments: Any) -> None:
        """Call a function that writes to some stores. If anything interrupts it, even Ctrl-C, its writes are undone."""
        with self.lock:
            try:
                for store in self._unfinished:  # only if undoing was itself interrupted
                    store.roll_back()
                for store in stores:
                    store.commit()
                self._unfinished = stores
                change(*arguments)
                self._unfinished = ()
            except BaseException:
                for store in self._unfinished:
                    store.roll_back()
                self._unfinished = ()
                raise
            for store in stores:
                store.commit()


_GUARDS: set[weakref.ref[Guard]] = set()
_FORKING = threading.local()


def _before_fork() -> None:
    """A child must not inherit half an edit."""
    _FORKING.locks = []
    for guard in sorted(filter(None, (each() for each in _GUARDS.copy())), key=id):
        guard.lock.acquire()
        _FORKING.locks.append(guard.lock)


def _after_fork_in_parent() -> None:
    while _FORKING.locks:
        _FORKING.locks.pop().release()


def _after_fork_in_child() -> None:
    Guard.forks += 1
    for guard in filter(None, (each() for each in _GUARDS.copy())):
        guard.lock = new_lock()


at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child)
