"""Held breath, as the cost of the steps since the last air."""

from ...compiler.jit import inline
from ..ask import Ask
from ..geometry.bodies import body_flags
from ..geometry.states import body_of
from ..grid import INF, WET, Grid
from ..work import Work
from .successors import body_in_step, has_many_steps, unfold


@inline
def is_wet(grid: Grid, body: tuple[int, int]) -> bool:
    return body_flags(grid, body[0], body[1])[1] & WET != 0


def held_after(held: float, cost: float, under_water: bool) -> float:
    """Return the breath that is held after a step, or after waiting out the rest of a move."""
    return held + max(cost, 0.0) if under_water else 0.0


breathe = inline(held_after)  # the same, for kernels


@inline
def hold(grid: Grid, ask: Ask, body: tuple[int, int], cost: float, held: float) -> float:
    """Like `breathe`, but inf from the moment that it is past the lungs."""
    held = breathe(held, cost, held == INF or is_wet(grid, body))
    return held if held <= ask.breath.lungs else INF


@inline
def hold_through(grid: Grid, work: Work, ask: Ask, here: int, other: int, via: int, cost: float, held: float) -> float:
    """Return what is held after a listed hop. Backward, that is the breath that the hop and what follows will need."""
    source, target = (other, here) if ask.backward else (here, other)
    if not has_many_steps(via):
        return hold(grid, ask, body_of(grid, target), cost, held)
    steps, count = work.steps, unfold(grid, work, ask, source, target, via)
    for number in range(count):
        step = count - 1 - number if ask.backward else number
        held = hold(grid, ask, body_in_step(grid, steps.state[step], steps.note[step]), steps.price[step], held)
    return held
