"""A binary min-heap of integer items under float keys. Callers see to it that there is room before a push."""

import math
from collections.abc import Iterator

import numpy as np

from ...compiler.bits import bits_of
from ...compiler.jit import helper, inline
from ..work import Heap, Piles

_SLOTS = 251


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


def new_piles(capacity: int) -> Piles:
    bottoms, below = np.empty(_SLOTS, np.int32), np.empty(capacity, np.int32)
    return Piles(heap=new_heap(capacity), keys=np.empty(_SLOTS), bottoms=bottoms, below=below)


def items_in(piles: Piles) -> Iterator[int]:
    for item in piles.heap.items[: piles.heap.size].tolist():
        while item:
            yield item
            item = int(piles.below[item])


@inline
def _slot(key: float) -> int:
    return (bits_of(key) >> 20) % _SLOTS


@inline
def clear_piles(piles: Piles) -> None:
    piles.heap.size = 0
    for slot in range(_SLOTS):
        piles.keys[slot] = math.nan


@inline
def pile_up(piles: Piles, key: float, item: int) -> None:
    """Add an item above 0. Where prices are whole, few keys differ, and only those go through the heap."""
    slot = _slot(key)
    if piles.keys[slot] == key:
        bottom = piles.bottoms[slot]
        piles.below[item], piles.below[bottom] = piles.below[bottom], item
    else:
        piles.keys[slot], piles.bottoms[slot], piles.below[item] = key, item, 0
        heap_push(piles.heap, key, item)


@inline
def take_from_piles(piles: Piles) -> int:
    """Remove and return the newest item of a pile with the least key."""
    bottom = piles.heap.items[0]
    top = piles.below[bottom]
    if top:
        piles.below[bottom] = piles.below[top]
        return top
    slot = _slot(piles.heap.keys[0])
    if piles.bottoms[slot] == bottom:
        piles.keys[slot] = math.nan
    return heap_pop(piles.heap)
