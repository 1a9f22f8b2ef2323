"""A priority queue for searches: a ring of narrow buckets, with a heap for the keys beyond it.

Within a bucket the newest entry pops first, so the order is exact only to a bucket's width. `floor` says how low a key
may still be, and a search that reopens states until `floor` reaches its answer is exact.
"""

import numpy as np

from ...compiler.bits import lowest_bit, shift_down, shift_up, without_lowest_bit
from ...compiler.bundle import Float64s
from ...compiler.jit import helper, inline
from ..work import Queue
from .heap import heap_pop, heap_push, new_heap

RING = 4096
_WORDS = RING // 64


def new_queue(capacity: int) -> Queue:
    (item, offered_item), (key, offered_key) = np.empty((2, capacity), np.int32), np.empty((2, capacity))
    queue = Queue(
        item=item,
        key=key,
        offered_item=offered_item,
        offered_key=offered_key,
        heap=new_heap(capacity),
        sorting=new_heap(capacity),
    )
    queue.heads, queue.filled = np.full(RING, -1, np.int32), np.zeros(_WORDS, np.int64)
    queue.older = np.arange(1, capacity + 1, dtype=np.int32)
    return queue


@inline
def _unfile(queue: Queue, slot: int) -> int:
    """Move the newest entry of a bucket to the spare list, where it stays readable until the next push."""
    entry = queue.heads[slot]
    queue.heads[slot], queue.older[entry], queue.spare = queue.older[entry], queue.spare, entry
    return entry


@inline
def open_queue(queue: Queue, origin: float, scale: float) -> None:
    """Empty the queue, for keys from `origin` up."""
    for word in range(_WORDS):
        bits = queue.filled[word]
        queue.filled[word] = 0
        while bits:
            slot = word * 64 + lowest_bit(bits)
            while queue.heads[slot] >= 0:
                _unfile(queue, slot)
            bits = without_lowest_bit(bits)
    queue.origin = queue.floor = origin
    queue.scale = scale
    queue.bucket = queue.size = queue.heap.size = 0


@inline
def _file(queue: Queue, bucket: int, key: float, item: int) -> None:
    entry = queue.spare
    queue.spare = queue.older[entry]
    slot = bucket & (RING - 1)
    queue.item[entry], queue.key[entry], queue.older[entry] = item, key, queue.heads[slot]
    queue.heads[slot] = entry
    queue.filled[slot >> 6] |= shift_up(1, slot & 63)


@inline
def push(queue: Queue, key: float, item: int) -> None:
    """Add an item. The caller sees to it that `size < len(item)`."""
    queue.size += 1
    place = (key - queue.origin) * queue.scale
    if place < queue.bucket + RING:
        _file(queue, int(place) if place > queue.bucket else queue.bucket, key, item)
    else:
        heap_push(queue.heap, key, item)


@inline
def offer(queue: Queue, key: float, item: int) -> None:
    """Set an item aside. Its key picks its bucket, so filing it now would stall the processor on that key."""
    queue.offered_key[queue.offered], queue.offered_item[queue.offered] = key, item
    queue.offered += 1


@inline
def push_offers(queue: Queue) -> None:
    for number in range(queue.offered):
        push(queue, queue.offered_key[number], queue.offered_item[number])
    queue.offered = 0


@inline
def bucket_is_empty(queue: Queue) -> bool:
    return queue.heads[queue.bucket & (RING - 1)] < 0


@inline
def pop(queue: Queue) -> tuple[float, int]:
    """Remove and return the key and item of an entry of the lowest bucket. The queue is not empty."""
    if bucket_is_empty(queue):
        _advance(queue)
    entry = _unfile(queue, queue.bucket & (RING - 1))
    queue.size -= 1
    return queue.key[entry], queue.item[entry]


@inline
def peek(queue: Queue) -> int:
    """Return the item that is likely to pop next, or -1 if that would take long to find."""
    slot = queue.bucket & (RING - 1)
    if queue.heads[slot] < 0:
        slot = (slot + 1 + lowest_bit(shift_down(queue.filled[slot >> 6], slot & 63) >> 1)) & (RING - 1)
    return queue.item[queue.heads[slot]] if queue.heads[slot] >= 0 else -1


@helper
def advance_by_weight(queue: Queue, weights: Float64s) -> None:
    """Leave an empty bucket, and sort the next so that the item of the greatest weight pops first."""
    _advance(queue)
    slot, heap = queue.bucket & (RING - 1), queue.sorting
    while queue.heads[slot] >= 0:
        entry = queue.heads[slot]
        queue.heads[slot] = queue.older[entry]
        heap_push(heap, weights[queue.item[entry]], entry)
    while heap.size:
        entry = heap_pop(heap)
        queue.older[entry], queue.heads[slot] = queue.heads[slot], entry


@helper
def _advance(queue: Queue) -> None:
    """Leave an empty bucket for the next that has an entry, and take from the heap what the ring now covers."""
    heap = queue.heap
    slot = queue.bucket & (RING - 1)
    queue.filled[slot >> 6] &= ~shift_up(1, slot & 63)
    if queue.size == heap.size:
        queue.origin = queue.floor = heap.keys[0]
        queue.bucket = 0
        _file(queue, queue.bucket, queue.origin, heap_pop(heap))
    else:
        bucket = queue.bucket
        bits = shift_down(queue.filled[slot >> 6], slot & 63)
        while not bits:
            bucket = (bucket | 63) + 1
            bits = queue.filled[(bucket >> 6) & (_WORDS - 1)]
        queue.bucket = bucket + lowest_bit(bits)
        queue.floor = queue.origin + queue.bucket / queue.scale
    while heap.size:
        key = heap.keys[0]
        place = (key - queue.origin) * queue.scale
        if not place < queue.bucket + RING:
            break
        _file(queue, int(place) if place > queue.bucket else queue.bucket, key, heap_pop(heap))
