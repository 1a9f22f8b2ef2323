"""Vector instructions for a *strip*: 64 consecutive bytes of a plane. As for chunks, each has a plain twin."""

from typing import Any

from llvmlite import ir

from .bits import shift_up
from .bundle import Bytes
from .chunks.cells import ACROSS, DOWN
from .intrinsics import vectorised
from .vectors import LONG, load

STRIP = 64
_BYTE = ir.IntType(8)


def _emit_copy(builder: Any, source: Any, first: Any, target: Any, to: Any) -> Any:
    load(builder, source, first, STRIP).store(target, to)
    return to


@vectorised(_emit_copy)
def copy_strip(source: Bytes, first: int, target: Bytes, to: int) -> int:
    for lane in range(STRIP):
        target[to + lane] = source[first + lane]
    return to


def _emit_below(builder: Any, plane: Any, first: Any, bound: Any) -> Any:
    return (load(builder, plane, first, STRIP) < builder.trunc(bound, _BYTE)).bits()


@vectorised(_emit_below)
def lanes_below(plane: Bytes, first: int, bound: int) -> int:
    """Return a bit for each byte that is below another."""
    bits = 0
    for lane in range(STRIP):
        bits |= shift_up(int(plane[first + lane] < bound), lane)
    return bits


def _emit_step(builder: Any, before: Any, after: Any, first: Any, width: Any, masks: Any, prices: Any) -> Any:
    own, mask, price = (load(builder, plane, first, STRIP) for plane in (before, masks, prices))
    least = own
    for direction, (down, across) in enumerate(zip(DOWN, ACROSS, strict=True)):
        gap = builder.add(builder.mul(width, LONG(down)), LONG(across))
        other = load(builder, before, builder.add(first, gap), STRIP)
        least = mask.has([1 << direction] * STRIP).choose(least.least(other), least)
    value = price.equals(0).choose(own, own.least(least + price))
    value.store(after, first)
    return value.differs(own).bits()


@vectorised(_emit_step)
def step_strip(before: Bytes, after: Bytes, first: int, width: int, masks: Bytes, prices: Bytes) -> int:
    """Write the values that one more step gives, in rows of some `width`. Return a bit for each that fell.

    A cell's mask has the directions that its value may come from, for its price. One without a price is closed.
    """
    fallen = 0
    for cell in range(first, first + STRIP):
        value, price = int(before[cell]), int(prices[cell])
        for direction in range(8 if price else 0):
            if (masks[cell] >> direction) & 1:
                value = min(value, int(before[cell + DOWN[direction] * width + ACROSS[direction]]) + price)
        after[cell], fallen = value, fallen | shift_up(int(value < before[cell]), cell - first)
    return fallen
