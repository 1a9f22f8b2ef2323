"""Bundles carry what Python sets into kernels, and refuse what a kernel would misread."""

import numpy as np
import pytest

from gridpath.compiler.bundle import Bundle, Bytes, Int32s, ListOfFloat64s, bundle, reader
from gridpath.compiler.jit import helper, kernel
from gridpath.compiler.settings import CHECKS_BOUNDS


@bundle
class Bonus(Bundle):
    amount: int


@bundle
class Sample(Bundle):
    total: float
    counts: Bytes
    rows: ListOfFloat64s
    bonus: Bonus
    anything: Bundle


as_bonus = reader(Bonus)


@helper
def weigh(sample, place):
    return sample.rows[1][place] * (sample.counts[place] + 1)


@kernel
def add_up(sample: Sample) -> int:
    for place in range(len(sample.counts)):
        sample.total += weigh(sample, place)
    return len(sample.counts)


@kernel
def add_bonuses(sample: Sample) -> int:
    return sample.bonus.amount + as_bonus(sample.anything).amount


@kernel
def widen(counts: Bytes, wide: Int32s) -> int:
    for place in range(len(wide)):
        wide[place] = counts[place] + 1
    return len(counts)


def test_any_contiguous_buffer_serves_as_a_kernels_plane():
    wide = np.zeros((2, 2), np.int32)
    assert (widen(bytes([1, 2, 3, 255, 5]), wide), wide.tolist()) == (5, [[2, 3], [4, 256]])
    assert widen(b"", wide[:0]) == 0
    with pytest.raises(TypeError, match="int32"):
        widen(bytes(4), np.zeros(4))
    with pytest.raises(ValueError, match="contiguous"):
        widen(bytes(4), wide[:, 0])


def test_kernels_read_planes_and_write_numbers_and_bytes_do_not_wrap():
    sample = Sample(counts=np.array([255, 0], np.uint8), rows=[np.zeros(2), np.full(2, 2.0)])
    assert (add_up(sample), sample.total) == (2, 514)


def test_a_plane_that_was_never_set_is_empty():
    assert add_up(Sample()) == 0


def test_a_copy_shares_what_it_does_not_change():
    sample = Sample(bonus=Bonus(amount=1), anything=Bonus(amount=10))
    twin = sample.but(anything=Bonus(amount=20))
    sample.bonus.amount = 2
    assert (add_bonuses(sample), add_bonuses(twin)) == (12, 22)


@pytest.mark.parametrize("array", [np.zeros(4), np.zeros((2, 2), np.uint8), np.zeros(8, np.uint8)[::2]])
def test_a_plane_refuses_what_a_kernel_would_misread(array):
    with pytest.raises(TypeError):
        Sample(counts=array)


@pytest.mark.parametrize(
    "set_field",
    [
        lambda name, value: Sample(**{name: value}),
        lambda name, value: Sample().but(**{name: value}),
        lambda name, value: setattr(Sample(), name, value),
    ],
)
def test_a_misspelt_field_or_the_wrong_bundle_is_an_error(set_field):
    with pytest.raises(AttributeError, match="Sample has no field 'totl'"):
        set_field("totl", 1.0)
    with pytest.raises(TypeError, match=r"Sample\.bonus takes a Bonus, not a Sample"):
        set_field("bonus", Sample())
    with pytest.raises(TypeError, match="takes a Bundle"):
        set_field("anything", np.zeros(1))


@pytest.mark.parametrize("wrong", [Bonus(), None])
def test_a_kernel_refuses_the_wrong_bundle(wrong):
    with pytest.raises(TypeError, match="add_up's sample takes a Sample"):
        add_up(wrong)


@pytest.mark.skipif(not CHECKS_BOUNDS, reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_checks_reach_planes_in_helpers():
    with pytest.raises(IndexError):
        add_up(Sample(counts=np.zeros(3, np.uint8), rows=[np.zeros(2), np.zeros(2)]))
