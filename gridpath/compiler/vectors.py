"""Writing LLVM's vector instructions as Python's operators. Whole numbers have no sign, and their sums saturate."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from .bundle_types import ADDRESS, call

SHORT, INT, LONG, DOUBLE = ir.IntType(16), ir.IntType(32), ir.IntType(64), ir.DoubleType()


class Vector:
    """The other operand of an operation may also be a number, a list of them, or one that the program computes."""

    def __init__(self, builder: Any, value: Any) -> None:
        self._builder, self.value, self.item, self.lanes = builder, value, value.type.element, value.type.count

    def like(self, other: Any) -> "Vector":
        if isinstance(other, Vector):
            return other
        if isinstance(other, ir.Value):
            return repeated(self._builder, other, self.lanes)
        numbers = other if isinstance(other, list) else [other] * self.lanes
        return Vector(self._builder, _constant(self.item, *numbers))

    @property
    def infinity(self) -> "Vector":
        return self.like(float("inf") if self.item == DOUBLE else -1)

    def _emit(self, instruction: str, other: Any, *before: str) -> "Vector":
        return Vector(self._builder, getattr(self._builder, instruction)(*before, self.value, self.like(other).value))

    def _compare(self, relation: str, other: Any) -> "Vector":
        return self._emit("fcmp_ordered" if self.item == DOUBLE else "icmp_unsigned", other, relation)

    def __add__(self, other: Any) -> "Vector":
        if self.item == DOUBLE:
            return self._emit("fadd", other)
        name = f"llvm.uadd.sat.v{self.lanes}{self.item}"
        return Vector(self._builder, call(self._builder, name, self.value.type, self.value, self.like(other).value))

    def wrapped_sum(self, other: Any) -> "Vector":
        return self._emit("add", other)

    def __sub__(self, other: Any) -> "Vector":
        return self._emit("fsub", other)

    def __mul__(self, other: Any) -> "Vector":
        return self._emit("fmul", other)

    def __and__(self, other: Any) -> "Vector":
        return self._emit("and_", other)

    def __or__(self, other: Any) -> "Vector":
        return self._emit("or_", other)

    def __lshift__(self, other: Any) -> "Vector":
        return self._emit("shl", other)

    def __rshift__(self, other: Any) -> "Vector":
        return self._emit("lshr", other)

    def __lt__(self, other: Any) -> "Vector":
        return self._compare("<", other)

    def equals(self, other: Any) -> "Vector":
        return self._compare("==", other)

    def differs(self, other: Any) -> "Vector":
        return self._compare("!=", other)

    def has(self, bits: list[int]) -> "Vector":
        """Test one bit, or none, in each lane. Where lanes are wide, it is shifted to the sign, which blends read."""
        if self.item == LONG:
            return (self << [64 - bit.bit_length() & 63 for bit in bits])._emit("icmp_signed", 0, "<")
        return (self & bits).differs(0)

    def choose(self, if_true: "Vector", if_false: "Vector") -> "Vector":
        return Vector(self._builder, self._builder.select(self.value, if_true.value, if_false.value))

    def least(self, other: "Vector") -> "Vector":
        return (self < other).choose(self, other)

    def greatest(self, other: "Vector") -> "Vector":
        return (other < self).choose(self, other)

    def cast(self, item: Any) -> "Vector":
        """Widen whole numbers."""
        widen = self._builder.uitofp if item == DOUBLE else self._builder.zext
        return Vector(self._builder, widen(self.value, ir.VectorType(item, self.lanes)))

    def bits(self) -> Any:
        """Return truths as the bits of one word."""
        return self._builder.zext(self._builder.bitcast(self.value, ir.IntType(self.lanes)), LONG)

    def any(self) -> Any:
        return self._builder.icmp_unsigned("!=", self.bits(), LONG(0))

    def pick(self, lanes: Sequence[int], more: "Vector | None" = None) -> "Vector":
        """Return some of its lanes, or of those that follow them in `more`."""
        order = _constant(INT, *lanes)
        return Vector(self._builder, self._builder.shuffle_vector(self.value, (more or self).value, order))

    def split(self, lanes: int) -> list["Vector"]:
        return [self.pick(range(first, first + lanes)) for first in range(0, self.lanes, lanes)]

    def store(self, plane: Any, start: Any) -> None:
        self._builder.store(self.value, _address(self._builder, plane, start, self.lanes), align=1)


@functools.cache
def _constant(item: Any, *numbers: float) -> Any:
    return ir.Constant(ir.VectorType(item, len(numbers)), [item(number) for number in numbers])


def _address(builder: Any, plane: Any, start: Any, lanes: int) -> Any:
    pointer = builder.gep(builder.extract_value(plane, 0), [start], inbounds=True)
    return builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, lanes).as_pointer())


def load(builder: Any, plane: Any, start: Any, lanes: int) -> Vector:
    return Vector(builder, builder.load(_address(builder, plane, start, lanes), align=1))


def prefetch_item(builder: Any, plane: Any, index: Any) -> Any:
    address = builder.bitcast(builder.gep(builder.extract_value(plane, 0), [index]), ADDRESS)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))
    return index


def repeated(builder: Any, number: Any, lanes: int) -> Vector:
    first = builder.insert_element(ir.Constant(ir.VectorType(number.type, 1), None), number, INT(0))
    return Vector(builder, first).pick([0] * lanes)


def joined(parts: Sequence[Vector]) -> Vector:
    """Return a power of two of vectors, end to end."""
    if len(parts) == 1:
        return parts[0]
    first, second = joined(parts[: len(parts) // 2]), joined(parts[len(parts) // 2 :])
    return first.pick(range(2 * first.lanes), second)


def transposed(rows: list[Vector]) -> list[Vector]:
    """Turn each square of 8 × 8 lanes, by the shuffles that processors have for items of that size."""
    lanes = rows[0].lanes
    for span in (1, 2, 4):
        turned = []
        for row in range(8):
            if rows[0].item == DOUBLE:  # swap the corners of ever larger squares
                first, second, own = rows[row & ~span], rows[row | span], row & span
                order = [lanes * (lane & span > 0) + (lane & ~span | own) for lane in range(lanes)]
            else:  # riffle the two halves of the rows
                first, second, own = rows[row >> 1], rows[4 + (row >> 1)], 4 * (row & 1)
                order = [lanes * (lane & 1) + (lane & ~7) + own + ((lane & 7) >> 1) for lane in range(lanes)]
            turned.append(first.pick(order, second))
        rows = turned
    return rows


def _merged(builder: Any, *ways: tuple[list[Vector], Any]) -> list[Vector]:
    """Return the vectors of whichever block led here."""
    merged = [Vector(builder, builder.phi(vector.value.type)) for vector in ways[0][0]]
    for vectors, block in ways:
        _lead_in(merged, vectors, block)
    return merged


def _lead_in(merged: list[Vector], vectors: list[Vector], block: Any) -> None:
    for own, vector in zip(merged, vectors, strict=True):
        own.value.add_incoming(vector.value, block)


def either(builder: Any, truth: Any, *ways: Callable[[], list[Vector]]) -> list[Vector]:
    """Branch, and return what the first of two functions builds if `truth` holds, and else what the second does."""
    results = []
    with builder.if_else(truth) as branches:
        for branch, way in zip(branches, ways, strict=True):
            with branch:
                results.append((way(), builder.block))
    return _merged(builder, *results)


def fixed_point(
    builder: Any, start: list[Vector], step: Callable[[list[Vector]], list[Vector]], falls: Callable[..., Vector]
) -> list[Vector]:
    """Loop on `step`, for as long as `falls(after, before)` holds in some lane."""
    entry, loop, end = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    before = _merged(builder, (start, entry))
    after = step(before)
    _lead_in(before, after, builder.block)
    builder.cbranch(functools.reduce(operator.or_, map(falls, after, before)).any(), loop, end)
    builder.position_at_end(end)
    return after
