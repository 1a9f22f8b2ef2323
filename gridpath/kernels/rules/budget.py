"""What a budget covers."""

from ...compiler.bits import bits_of, float_of
from ...compiler.jit import inline
from ..grid import INF

_TOLERANCE = 1e-9  # relative: nine steps of 1/9 add up to just over 1, and a budget of 1 must cover them


def most_covered_by(budget: float) -> float:
    """Return the greatest cost that fits a budget, a limit, a range or a pair of lungs."""
    return budget + _TOLERANCE * abs(budget)


with_tolerance = inline(most_covered_by)  # the same, for kernels


@inline
def just_above(limit: float) -> float:
    if limit == INF:
        return limit
    return float_of(bits_of(limit + 0.0) + (1 if limit >= 0 else -1))
