"""A binary min-heap of integer items under float keys. Callers see to it that there is room before a push."""

import numpy as np

from ...compiler.jit import helper
from ..work import Heap


def new_heap(capacity: int) -> Heap:
    return Heap(keys=np.empty(capacity), items=np.empty(capacity, np.int32))


@helper
def heap_push(heap: Heap, key: float, item: int) -> None:
    keys, items = heap.keys, heap.items
    hole = heap.size
    heap.size = hole + 1
    while hole > 0:
        parent = (hole - 1) >> 1
        if keys[parent] < key:  # among equal keys the newest rises, which sends a search on in depth
            break
        keys[hole], items[hole] = keys[parent], items[parent]
        hole = parent
    keys[hole], items[hole] = key, item


@helper
def heap_pop(heap: Heap) -> int:
    """Remove and return the item with the least key."""
    keys, items = heap.keys, heap.items
    top = items[0]
    size = heap.size = heap.size - 1
    key, hole, child = keys[size], 0, 1
    while child < size:
        child += keys[child + 1] < keys[child]  # at worst this reads the last key, which is still in place
        if key <= keys[child]:
            break
        keys[hole], items[hole] = keys[child], items[child]
        hole, child = child, 2 * child + 1
    keys[hole], items[hole] = key, items[size]
    return top
