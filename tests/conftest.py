"""Hypothesis profiles. The default is quick and repeatable; `--hypothesis-profile=thorough` tries many fresh cases."""

import os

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
