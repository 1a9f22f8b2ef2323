"""What the environment asks of the compiler. Read once, on import."""

import os

from numba import config

INTERPRETED = bool(config.DISABLE_JIT)
CHECKS_BOUNDS = bool(config.BOUNDSCHECK)
# For tests: check every field that is set and every bundle that a kernel is given, and do not hide a failed shortcut.
STRICT = os.environ.get("GRIDPATH_STRICT") == "1"
PUBLIC_NUMBA_ONLY = os.environ.get("GRIDPATH_PUBLIC_NUMBA") == "1"
