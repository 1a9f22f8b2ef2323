"""Single machine instructions that Python lacks. Each has a plain twin, which runs when the JIT is off."""

import struct

from llvmlite import ir

from .intrinsics import instruction as _instruction

_WORD = (1 << 64) - 1
_I32, _I64, _FALSE = ir.IntType(32), ir.IntType(64), ir.IntType(1)(0)


@_instruction(lambda builder, word: builder.cttz(word, _FALSE))
def lowest_bit(word: int) -> int:
    """Return the position of the lowest set bit, or 64 if there is none."""
    return (word & -word).bit_length() - 1 if word & _WORD else 64


@_instruction(lambda builder, word: builder.sub(_I64(63), builder.ctlz(word, _FALSE)))
def highest_bit(word: int) -> int:
    """Return the position of the highest set bit of a 64-bit word, or -1 if there is none."""
    return (word & _WORD).bit_length() - 1


@_instruction(lambda builder, word: builder.and_(word, builder.sub(word, _I64(1))))
def without_lowest_bit(word: int) -> int:
    return _signed(word & (word - 1) & _WORD)


@_instruction(lambda builder, word, count: builder.lshr(word, count))
def shift_down(word: int, count: int) -> int:
    """Shift a 64-bit word right by 0 to 63, filling with zeros."""
    return _signed((word & _WORD) >> count)


@_instruction(lambda builder, word, count: builder.shl(word, count))
def shift_up(word: int, count: int) -> int:
    """Shift a 64-bit word left by 0 to 63, dropping what overflows."""
    return _signed((word << count) & _WORD)


@_instruction(lambda builder, a, b: builder.zext(builder.udiv(builder.trunc(a, _I32), builder.trunc(b, _I32)), _I64))
def quotient(dividend: int, divisor: int) -> int:
    """Divide two numbers from 0 to 2³² − 1, without the sign and zero tests of `//`."""
    return dividend // divisor


@_instruction(lambda builder, number: builder.bitcast(number, _I64))
def bits_of(number: float) -> int:
    """Return a float's bits. They sort as positive floats do, and a loop that takes their minimum vectorises."""
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_instruction(lambda builder, word: builder.bitcast(word, ir.DoubleType()))
def float_of(word: int) -> float:
    """Undo `bits_of`."""
    return float(struct.unpack("d", struct.pack("q", word))[0])


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)
