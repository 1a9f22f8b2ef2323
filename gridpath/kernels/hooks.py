"""The places where an index joins a search. Each does nothing until a module in `indexes` fills it."""

from ..compiler.jit import hook
from .ask import Ask
from .grid import INF, Grid
from .work import Work


@hook
def prime_index(grid: Grid, work: Work, ask: Ask) -> None:
    """Get ready for the trip, whose goal is framed."""


@hook
def index_bound(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    """Return a lower bound on the cost from a state to the goal."""
    return -INF


@hook
def list_skips(grid: Grid, work: Work, ask: Ask, state: int, parent: int) -> None:
    """With SKIPPING: list the hops from a state. Each is an edge, or goes the way that `prepend_legs` does."""


@hook
def propose_path(grid: Grid, work: Work, ask: Ask) -> int:
    """With PROPOSING: write a path, and in `work.best` its end and a cost that nothing beats. Return 0 or a failure."""
    return 0


@hook
def lead_from(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """With LEADING: return the direction of the legal step by which the index's path leaves a state, or -1.

    It is asked of every expanded state, so the index may also use it to raise its bounds, or to set a fault.
    """
    return -1


@hook
def may_be_joined(ask: Ask, a: int, b: int) -> bool:
    """Return False if no hops but teleports lead from one place to be to another."""
    return True


@hook
def prefetch_index(ask: Ask, state: int) -> None:
    """Start loading what `index_bound` will read of a state, which need not exist."""


@hook
def is_well_guided() -> bool:
    """Return whether `index_bound` is nearly exact."""
    return False
