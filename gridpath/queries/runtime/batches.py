"""Spreading the items of a batch over threads."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ...model import LimitError, checking
from ...model.limits import MAX_RESULT_CELLS
from .session import Cancelled, Session

Job = Callable[[Session, int, int], int]  # does some of the items from `first` to `last`, and returns the next to do
_MOST_WORKERS = 256
_SECONDS_TO_JUDGE = 3e-4  # a shorter trial is mostly the cost of its calls
_SECONDS_WORTH_THREADS = 2e-3
_GROWTH = 4
_SHARES = 4  # a worker takes this fraction of its share of what is left, so that all finish together


def check_workers(workers: Any) -> int:
    if workers is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(checking.whole(workers, "workers", 1), _MOST_WORKERS)


def check_result_size(cells: int) -> None:
    if cells > MAX_RESULT_CELLS:
        raise LimitError(f"This batch's results hold more than the limit of {MAX_RESULT_CELLS:,} cells. Split it up.")


def run_batch(session: Session, count: int, workers: int, job: Job) -> None:
    """Do items 0 to `count`. Ever longer runs are done here, until it is plain that the rest are worth threads."""
    done, began = 0, time.perf_counter()
    while done < count:
        last = count if workers == 1 else min(count, _GROWTH * done + 1)
        done = job(session, done, last)
        while session.work.meter.is_paused:  # only this session can finish that trip
            done = job(session, done, last)
        spent = time.perf_counter() - began
        is_long = spent > _SECONDS_TO_JUDGE and spent * (count - done) > _SECONDS_WORTH_THREADS * done
        if is_long and workers > 1 and count - done > 1:
            _run_on_threads(session, done, count, min(workers, count - done), job)
            return


def _run_on_threads(session: Session, first: int, count: int, workers: int, job: Job) -> None:
    lock, failed = threading.Lock(), threading.Event()

    def claim() -> tuple[int, int]:
        nonlocal first
        with lock:
            start, first = first, min(count, first + max(1, (count - first) // (_SHARES * workers)))
            return start, first

    def work_through(own: Session) -> None:
        own.cancel = failed
        try:
            while (claimed := claim())[0] < count:
                done, last = claimed
                while done < last:
                    if failed.is_set():
                        raise Cancelled
                    done = job(own, done, last)
        except BaseException:
            failed.set()
            raise

    def assist() -> None:
        with contextlib.suppress(Cancelled), session.helper() as own:
            work_through(own)

    with ThreadPoolExecutor(workers - 1) as pool:
        try:
            helpers = [pool.submit(assist) for _ in range(workers - 1)]
            assist()
            for helper in helpers:
                helper.result()
        finally:
            failed.set()
