"""Switches and hooks make variants of a kernel."""

import pytest

from gridpath.compiler.jit import Switch, helper, hook, kernel

DOUBLED, TIPPED, UNREAD = Switch("doubled"), Switch("tipped"), Switch("unread")


@helper
def scaled(price):
    return 2 * price if DOUBLED else price


@hook
def tip(price):
    return 0


@tip.when(TIPPED)
def _(price):
    return scaled(price) // 10


@helper
def count_by(step):
    count = 0
    for _number in range(0, 10, step):
        count += 1
    return count


@kernel
def bill(price: int) -> int:
    return scaled(price) + tip(price)


@kernel
def count(step: int) -> int:
    return count_by(step)


@pytest.mark.parametrize(("on", "total"), [((), 100), ((DOUBLED,), 200), ((TIPPED,), 110), ((TIPPED, DOUBLED), 220)])
def test_switches_reach_helpers_and_hooks(on, total):
    assert bill.variant(*on)(100) == total


def test_variants_that_differ_in_switches_that_nothing_reads_are_one():
    assert bill.heeds(frozenset({TIPPED, UNREAD})) == {TIPPED}
    assert bill.variant(UNREAD, TIPPED) is bill.variant(TIPPED)


def test_an_error_in_a_helper_reaches_python():
    assert count(5) == 2
    with pytest.raises(ValueError, match="must not be zero"):
        count(0)
