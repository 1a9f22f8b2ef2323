"""Locks, and one compile at a time that neither a fork nor Ctrl-C can leave half done. It does not import Numba."""

import _thread
import contextlib
import logging  # noqa: F401  # Numba logs as it compiles, so a fork must take logging's lock after ours: see `at_fork`
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any


class _PolledLock:
    """Under gevent, locks belong to greenlets, and one that waits on another native thread may never be woken."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def acquire(self, *_: object) -> None:
        while not self._lock.acquire(blocking=False):
            time.sleep(1e-4)

    def release(self, *_: object) -> None:
        self._lock.release()

    __enter__, __exit__ = acquire, release


def new_lock() -> Any:
    """Return a reentrant lock that works between threads, and between greenlets."""
    lock = threading.RLock()
    return lock if type(lock) is _NATIVE_LOCK else _PolledLock()


_NATIVE_LOCK = _thread.RLock
_LOCK = new_lock()
_held_interrupts: list[Callable[[], object]] = []


def at_fork(
    *, before: Callable[[], object], after_in_parent: Callable[[], object], after_in_child: Callable[[], object]
) -> None:
    """Like `os.register_at_fork`, for a lock whose holder may compile.

    Python runs the `before` handlers from the last registered to the first. The compile lock's is registered when this
    module is imported, so a fork takes that lock after any that is registered here, and cannot deadlock on the two.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=before, after_in_parent=after_in_parent, after_in_child=after_in_child)


at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Keep Ctrl-C until `heed_interrupt`. Inside Numba, it could leak a lock or be swallowed by a callback."""
    usual = signal.getsignal(signal.SIGINT)
    with contextlib.ExitStack() as undo:
        if callable(usual):
            with contextlib.suppress(ValueError):  # not the main thread, which alone hears signals
                signal.signal(signal.SIGINT, lambda *heard: _held_interrupts.append(lambda: usual(*heard)))
                undo.callback(heed_interrupt)
                undo.callback(signal.signal, signal.SIGINT, usual)
        yield


def heed_interrupt() -> None:
    """Act on a Ctrl-C that was held back. Call it where a compile may safely be given up."""
    if _held_interrupts and threading.current_thread() is threading.main_thread():
        handle = _held_interrupts.pop()
        _held_interrupts.clear()
        handle()


def exclusively(work: Callable[[], object]) -> None:
    """Run `work` under the compile lock."""
    with _LOCK, _interrupts_held():
        work()
