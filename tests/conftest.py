"""Hypothesis profiles. The default is quick and repeatable; `--hypothesis-profile=thorough` tries many fresh cases."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

# Before gridpath's compiler is imported: a misspelt field, or the wrong kind of bundle, is an error.
os.environ["GRIDPATH_STRICT"] = "1"

# No deadline: whichever example comes first pays for compiling.
settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],  # a seed does not shrink, and trying takes minutes
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=1500, derandomize=False, print_blob=True
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def warm_up_covers_every_variant_that_a_test_used():
    yield
    from gridpath.compiler.jit import KERNELS
    from gridpath.queries.warming import every_variant

    listed = {(kernel, kernel.heeds(frozenset(switches))) for kernel, switches in every_variant()}
    ours = [kernel for kernel in KERNELS if kernel.function.__module__.startswith("gridpath.")]
    used = {(kernel, kernel.heeds(frozenset(switches))) for kernel in ours for switches in kernel._entry_points}
    assert not [(kernel.function.__name__, switches) for kernel, switches in used - listed]
