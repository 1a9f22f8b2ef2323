"""The searches' priority queue, driven by a kernel of its own."""

import numpy as np
import pytest

from gridpath.compiler.bundle import Bundle, Float64s, Int64s, bundle
from gridpath.compiler.jit import kernel
from gridpath.kernels.search.queue import new_queue, open_queue, pop, push
from gridpath.kernels.work import Queue


@bundle
class Sorting(Bundle):
    keys: Float64s
    order: Int64s


@kernel
def drain(sorting: Sorting, queue: Queue, scale: float) -> None:
    open_queue(queue, 0.0, scale)
    for item in range(len(sorting.keys)):
        push(queue, sorting.keys[item], item)
    for place in range(len(sorting.keys)):
        sorting.order[place] = pop(queue)[1]


@pytest.mark.parametrize("scale", [1.0, float("nan")])
def test_the_queue_sorts_keys_in_its_ring_and_far_beyond(scale):
    keys = np.random.default_rng(0).permutation(np.r_[np.arange(3000.0) * 3, 1e9, 1e30, 1e100])
    sorting, queue = Sorting(keys=keys, order=np.zeros(len(keys), np.int64)), new_queue(len(keys))
    drain(sorting, queue, scale)
    assert sorting.order.tolist() == np.argsort(keys).tolist()
