"""Each function that compiles to vector instructions gives what its plain twin does."""

import math

import numpy as np
import pytest

from gridpath.compiler import lanes, strips
from gridpath.compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, UInt16s, bundle
from gridpath.compiler.chunks import cells, keys, settling
from gridpath.compiler.chunks.cells import RIM, UNREACHED, cells_below, cells_with, prefetch_chunk, wipe
from gridpath.compiler.chunks.keys import find_keys
from gridpath.compiler.chunks.settling import MOST_WHOLE, OVERFLOWED, settle
from gridpath.compiler.jit import Source, in_python, kernel
from gridpath.compiler.settings import CHECKS_BOUNDS, INTERPRETED
from gridpath.compiler.strips import STRIP, copy_strip, lanes_below, step_strip

pytestmark = pytest.mark.skipif(CHECKS_BOUNDS or INTERPRETED, reason="only the twins run")

ROWS, COLS = 10, 11
CELLS = ROWS * COLS


@bundle
class Planes(Bundle):
    units: UInt16s  # two layers
    weights: Float64s
    rim_units: UInt16s
    rim_weights: Float64s
    unit_keys: Float64s
    weight_keys: Float64s
    before: Bytes
    after: Bytes
    masks: Bytes
    counts: Bytes
    prices: Float64s
    dangers: Float64s
    table: Int32s
    stakes: Int64s
    words: Int64s


@kernel
def settle_units(it: Planes, corner: int, barred: int, backward: bool) -> int:
    units, rim, firsts = it.units, it.rim_units, (corner,)
    return settle(
        True, units, firsts, rim, corner, COLS, it.masks, barred, it.counts, 1.0, it.dangers, 0.0, backward, 0.0
    )


@kernel
def settle_layers(it: Planes, corner: int, barred: int, backward: bool) -> int:
    units, rim, firsts = it.units, it.rim_units, (corner + CELLS * backward, corner + CELLS * (not backward))
    return settle(
        True, units, firsts, rim, corner, COLS, it.masks, barred, it.counts, 1.0, it.dangers, 0.0, backward, 0.0
    )


@kernel
def settle_weights(it: Planes, corner: int, barred: int, backward: bool, caution: float) -> int:
    weights, rim, masks, prices, dangers = it.weights, it.rim_weights, it.masks, it.prices, it.dangers
    return settle(
        False, weights, (corner,), rim, corner, COLS, masks, barred, prices, 1.5, dangers, caution, backward, 0.0
    )


@kernel
def find_both_keys(it: Planes, rate: float, second: float, top: int, left: int, more: int) -> None:
    find_keys(True, it.rim_units, it.unit_keys, 0.25, rate, second, top, top + more, left, left + more)
    find_keys(False, it.rim_weights, it.weight_keys, 1.0, rate, second, top, top + more, left, left + more)


@kernel
def read_and_wipe(it: Planes, corner: int, most: float, bound: float) -> None:
    words = it.words
    words[0], words[1] = cells_below(it.units, corner, COLS, most), cells_below(it.weights, corner, COLS, bound)
    words[2], words[3] = cells_with(it.counts, corner, COLS, -1), cells_with(it.table, corner, COLS, 6)
    words[4], words[5] = cells_with(it.stakes, corner, COLS, -1), prefetch_chunk(it.weights, corner, COLS)
    words[6], words[7] = wipe(True, it.units, corner, COLS), wipe(False, it.weights, corner, COLS)


@kernel
def look_around(it: Planes, cell: int, base: float) -> None:
    words, lengths = it.words, it.prices
    words[0] = lanes.undercut_at_their_price(it.prices, cell, it.weights, cell + 1, COLS, base, lengths, 3)
    words[1] = lanes.undercut_at_one_price(1.5, it.weights, cell, COLS, base, lengths, 3)
    words[2] = lanes.neighbours_above(it.prices, cell, COLS, it.dangers)
    words[3], words[4] = lanes.neighbours_below(it.counts, cell, COLS, 130), lanes.prefetch(it.table, cell)
    words[5], words[6] = lanes.greatest_rise(it.table, it.table, cell), lanes.least_rise(it.table, it.table, cell)
    words[7] = lanes.open_below(it.counts, it.masks, cell, 200)


@kernel
def use_strips(it: Planes, first: int, bound: int) -> None:
    it.words[0] = step_strip(it.before, it.after, first, COLS, it.masks, it.counts)
    it.words[1], it.words[2] = lanes_below(it.after, first, bound), copy_strip(it.after, first, it.masks, 3)


def random_planes(rng):
    """Every float is a multiple of a quarter, so that sums are exact in any order."""

    def some(size, low, high, others, share):
        return np.where(rng.random(size) < share, rng.integers(low, high, size), others)

    reached, least = rng.choice([0.03, 0.3, 1]), rng.choice([0, 32_700])
    return {
        "units": some(2 * CELLS, least, least + 900, UNREACHED, reached).astype(np.uint16),
        "weights": some(CELLS, -200, 200, math.inf, reached) / 4,
        "rim_units": some(2 * RIM, 0, MOST_WHOLE, UNREACHED, reached).astype(np.uint16),
        "rim_weights": some(RIM, -200, 200, math.inf, reached) / 4,
        "unit_keys": np.zeros(8),
        "weight_keys": np.zeros(8),
        "before": some(CELLS, 0, 256, 255, reached).astype(np.uint8),
        "after": np.zeros(CELLS, np.uint8),
        "masks": some(CELLS, 0, 256, 255, rng.choice([0, 0.5, 1])).astype(np.uint8),
        "counts": some(CELLS, 1, rng.choice([3, 255]), 0, 0.8).astype(np.uint8),
        "prices": some(CELLS, 1, 20, math.inf, 0.8) / 4,
        "dangers": some(CELLS, 1, 20, 0, 0.7) / 4,
        "table": some(CELLS, -(1 << 20), 1 << 20, 0, 0.5).astype(np.int32),
        "stakes": some(CELLS, -2, 2, 0, 0.5).astype(np.int64) << 40,
        "words": np.zeros(8, np.int64),
    }


def run_both(function, planes, *arguments):
    """Return what the compiled function and the plain one return, and the planes that each leaves."""
    copies = [{name: plane.copy() for name, plane in planes.items()} for _ in range(2)]
    compiled = function(Planes(**copies[0]), *arguments)
    with pytest.MonkeyPatch.context() as patch:
        for module in (cells, keys, lanes, settling, strips):
            for name, value in vars(module).items():
                if isinstance(value, Source):
                    patch.setattr(module, name, in_python(value))
        return compiled, function.function(Planes(**copies[1]), *arguments), *copies


def assert_twins(function, planes, *arguments):
    compiled, plain, compiled_planes, plain_planes = run_both(function, planes, *arguments)
    assert compiled == plain
    np.testing.assert_equal(compiled_planes, plain_planes)


def any_corner(rng):
    return int(rng.integers(ROWS - 7) * COLS + rng.integers(COLS - 7))


@pytest.mark.parametrize("backward", [False, True])
@pytest.mark.parametrize(
    ("function", "more"),
    [(settle_units, ()), (settle_layers, ()), (settle_weights, (0.0,)), (settle_weights, (0.5,))],
    ids=["units", "layers", "weights", "danger"],
)
def test_settling(function, more, backward):
    rng = np.random.default_rng(0)
    for turn in range(16):
        barred = int(np.bitwise_and.reduce(rng.integers(-(2**63), 2**63, 3))) if turn % 2 else 0
        assert_twins(function, random_planes(rng), any_corner(rng), barred, backward, *more)


@pytest.mark.parametrize(("least", "overflows"), [(MOST_WHOLE - 7 * 254, False), (MOST_WHOLE - 7 * 254 + 1, True)])
def test_settling_at_the_most_that_sixteen_bits_may_hold(least, overflows):
    planes = random_planes(np.random.default_rng(0))
    planes["units"][:], planes["masks"][:], planes["counts"][:] = UNREACHED, 255, 254
    planes["units"][0] = least
    compiled, plain, *_ = run_both(settle_units, planes, 0, 0, False)
    assert compiled == plain and (compiled == OVERFLOWED) == overflows


def test_keys():
    rng = np.random.default_rng(1)
    for _ in range(40):
        frame = *rng.integers(-12, 20, 2).tolist(), int(rng.integers(6))
        assert_twins(find_both_keys, random_planes(rng), *rng.choice([0, 0.5, 1], 2).tolist(), *frame)


def test_reading_and_wiping():
    rng = np.random.default_rng(2)
    for most, bound in [(0.0, -math.inf), (450.0, -3.0), (33_000.0, 12.5), (float(UNREACHED), math.inf)] * 5:
        assert_twins(read_and_wipe, random_planes(rng), any_corner(rng), most, bound)


def test_neighbours():
    rng = np.random.default_rng(3)
    for cell in range(COLS + 1, CELLS - 2 * COLS, 3):
        assert_twins(look_around, random_planes(rng), cell, float(rng.integers(-50, 50)))


def test_strips():
    rng = np.random.default_rng(4)
    for first in range(COLS + 1, CELLS - STRIP - COLS):
        assert_twins(use_strips, random_planes(rng), first, int(rng.choice([0, 1, 100, 200, 255])))
