"""Why a kernel stopped short. All are negative, to share a return value with a count."""

# Kernels cannot allocate. The caller grows the buffer and asks again.
FULL_QUEUE, FULL_HOPS, FULL_PATH, FULL_RECORDS, FULL_FOUND, FULL_LABELS = range(-1, -7, -1)
# So that Ctrl-C is heard. The same call goes on where this one stopped.
PAUSED = -7
# A quick strategy's answer does not stand, so a more careful one is needed.
NEEDS_SEARCH, NEEDS_TIES, NEEDS_LABELS, NEEDS_COARSER_BANDS = range(-8, -12, -1)
# Errors for the user.
TOO_MUCH_EFFORT, TOO_LONG_A_LEAP, WRONG_CREATURE = range(-12, -15, -1)
# Within a kernel only.
RESTART = -15

MOST_EFFORT = 10**9  # cells of sight lines, range tests and comparisons of labels, in one search
