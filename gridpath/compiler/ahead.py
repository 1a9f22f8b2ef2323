"""Compiling many variants ahead of their use, on every core.

Numba compiles one thing at a time in a process, so workers in other processes fill the cache and this one loads it.
They are only a help: whatever they leave undone, for any reason, is compiled here.
"""

import contextlib
import os
import queue
from collections.abc import Callable, Generator, Iterable

from . import cache
from .building import announce, entry_point, load_if_cached
from .jit import Kernel
from .sources import Switch, Variant
from .workers import Worker, can_start_workers

MOST_WORKERS = 8  # each holds a few hundred megabytes, and compiles the common helpers again
BYTECODE_FOR_A_WORKER = 20_000  # less than this compiles in about the time that a worker takes to start


def compile_all(
    variants: Iterable[tuple[Kernel, tuple[Switch, ...]]], progress: Callable[[float], object] | None = None
) -> None:
    """Make every variant ready to call.

    `progress` is given the fraction done, in this thread and with no lock held. It rises, and ends at 1.
    """
    left = {variant: variant.parts() for variant in (kernel.fixed(frozenset(on)) for kernel, on in variants)}
    total = sum(map(_size, left.values()))
    report = progress or (lambda _: None)

    def tick_off(variant: Variant) -> None:
        del left[variant]
        if left:
            report(1 - sum(map(_size, left.values())) / total)

    for variant in filter(load_if_cached, list(left)):
        tick_off(variant)
    if left and progress is None:
        announce()
    with contextlib.closing(_compiled_by_workers(dict(left))) as compiled:
        for variant in filter(load_if_cached, compiled):
            tick_off(variant)
    for variant in list(left):
        entry_point(variant, quietly=True)
        tick_off(variant)
    report(1.0)


def _size(parts: Iterable[Variant]) -> int:
    return sum(len(part.source.function.__code__.co_code) for part in parts)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _compiled_by_workers(jobs: dict[Variant, set[Variant]]) -> Generator[Variant, None, None]:
    """Yield each variant that a worker has finished with. The workers are stopped when this is closed."""
    count = min(_cores(), MOST_WORKERS, len(jobs), _size(set().union(*jobs.values())) // BYTECODE_FOR_A_WORKER)
    if count < 2 or not can_start_workers() or cache.writable_folder() is None:
        return
    answers: queue.Queue[tuple[Worker, Variant | None]] = queue.Queue()
    seen: dict[Worker, set[Variant]] = {}  # of each worker that is busy: the helpers that it has met

    def employ(worker: Worker) -> None:
        if jobs:
            variant = _choose(jobs, seen[worker], [parts for other, parts in seen.items() if other is not worker])
            seen[worker] |= jobs.pop(variant)
            worker.start_compiling(variant)
        else:
            del seen[worker]

    with contextlib.ExitStack() as workers:
        with contextlib.suppress(OSError, RuntimeError):  # no more processes or threads can be had
            for _ in range(count):
                seen[workers.enter_context(Worker(answers.put))] = set()
        for worker in list(seen):
            employ(worker)
        while seen:
            worker, variant = answers.get()
            if variant is None:
                seen.pop(worker, None)
            else:
                employ(worker)
                yield variant


def _choose(jobs: dict[Variant, set[Variant]], own: set[Variant], others: list[set[Variant]]) -> Variant:
    """Prefer a large job, so that the last are short, and one whose helpers this worker has met and no other has."""

    def merit(variant: Variant) -> int:
        parts = jobs[variant]
        return _size(parts) + 2 * (_size(parts & own) - max((_size(parts & other) for other in others), default=0))

    return max(jobs, key=merit)
