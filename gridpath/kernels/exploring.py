"""Running `search` or `labels` from the seeds that a question has."""

from ..compiler.bits import bits_of, float_of, lowest_bit
from ..compiler.jit import inline
from .bodies import danger_at
from .crowd import is_blocked
from .grid import BUDGET_TOLERANCE, INF, Grid, side_at
from .labels import begin_labels, search_labels, seed_label
from .moves import step_move
from .search import begin, clean, search, seed
from .work import AIMED, BACKWARD, FULL_LABELS, GENERAL, LABELLED, RESTART, UNEQUIPPED, Ask, Work


@inline
def with_tolerance(limit: float) -> float:
    return limit + BUDGET_TOLERANCE * abs(limit)


@inline
def just_above(limit: float) -> float:
    if limit == INF:
        return limit
    return float_of(bits_of(limit + 0.0) + (1 if limit >= 0 else -1))


@inline
def may_seed(grid: Grid, work: Work, ask: Ask, position: int) -> bool:
    """A start may be anywhere, but a goal has to be a place to be."""
    if not BACKWARD:
        return True
    if ask.has_crowd and is_blocked(grid, work, ask, position, side_at(grid, position)):
        return False
    return grid.price[position] < INF


@inline
def _is_outbid(grid: Grid, work: Work, ask: Ask, position: int) -> bool:
    """Return whether a step to another seed beats a seed's own value. Where every cell is a seed, most are."""
    if not len(ask.endings) or ask.lungs < INF:
        return False
    exits = grid.exits[position]
    while exits:
        other, _, price = step_move(grid, position, 1, lowest_bit(exits), False)
        exits &= exits - 1
        if GENERAL:
            price += ask.caution * danger_at(grid, other, side_at(grid, other))
        if ask.endings[other] + price < ask.endings[position] and may_seed(grid, work, ask, other):
            return True
    return False


@inline
def _seed(grid: Grid, work: Work, ask: Ask, state: int, weight: float) -> None:
    if LABELLED:
        seed_label(grid, work, ask, state, weight)
    else:
        seed(work, ask, state, weight)


@inline
def _seed_all(grid: Grid, work: Work, ask: Ask) -> None:
    if AIMED or work.start >= 0:
        _seed(grid, work, ask, work.start + ask.odd * grid.cells, 0.0)
        return
    for number in range(len(ask.starts)):
        position = ask.starts[number]
        if may_seed(grid, work, ask, position) and not (BACKWARD and _is_outbid(grid, work, ask, position)):
            for odd in range(2 if GENERAL and BACKWARD and grid.alternating else 1):
                _seed(grid, work, ask, position + odd * grid.cells, ask.amounts[min(number, len(ask.amounts) - 1)])


@inline
def explore(grid: Grid, work: Work, ask: Ask, bound: float) -> int:
    """Search from `work.start` or, if that is -1, from `ask.starts`, for weights below `bound`."""
    work.effort = work.touched_count = 0
    if GENERAL and not len(work.lifted):
        return UNEQUIPPED
    if LABELLED:
        if not len(work.labels.first):
            return FULL_LABELS
        work.bound = bound
        begin_labels(work, ask)
        _seed_all(grid, work, ask)
        return search_labels(grid, work, ask)
    careful = False
    while True:
        work.bound = bound
        begin(grid, work, ask, careful)
        _seed_all(grid, work, ask)
        status = search(grid, work, ask)
        if status != RESTART:
            return status
        clean(work)
        careful = True
