"""A binary min-heap of integer items under float keys."""

import numpy as np

from ..compiler.bundle import Bundle, Float64s, Int32s, bundle
from ..compiler.jit import helper


@bundle
class Heap(Bundle):
    """`keys[0]` is the least key while `size` > 0. Callers see to it that `size < len(keys)` before a push."""

    size: int
    keys: Float64s
    items: Int32s

    def reserve(self, capacity: int) -> None:
        """Empty the heap and give it room for `capacity` items."""
        self.size, self.keys, self.items = 0, np.empty(capacity), np.empty(capacity, np.int32)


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
