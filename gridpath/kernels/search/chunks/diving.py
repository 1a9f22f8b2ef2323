"""Chunks know nothing of breath. Their weights stand if a best way to each wet cell comes up for air in time."""

from ....compiler.bits import lowest_bit, without_lowest_bit
from ....compiler.chunks.cells import cell_in_chunk, cells_below, cells_with
from ....compiler.jit import helper, inline
from ...ask import Ask
from ...geometry.directions import LONGEST_LEVEL_STEP
from ...geometry.states import cell_in, danger_of
from ...grid import TIE, WET, Grid
from ...rules.hops import steps_from, take_step
from ...work import Work
from .planes import as_value, corner_of, hides_steps, layers_of, values_of, weight_at


@inline
def _nearer_to_air(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """Return a state that gave this one its weight, a dry one if there is any, or -1 at a seed."""
    steps, own, nearer = steps_from(grid, state, not ask.backward), weight_at(work, ask, state), -1
    while steps:
        other, price = take_step(grid, state, lowest_bit(steps), not ask.backward)
        steps, weight = without_lowest_bit(steps), weight_at(work, ask, other)
        price += ask.caution * danger_of(grid, other if ask.backward else state)
        if weight < own and weight + price <= own + TIE * max(abs(own), abs(weight)):
            if not grid.flags[cell_in(grid, other)] & WET:
                return other
            nearer = other
    return nearer


@inline
def _is_in_time(grid: Grid, work: Work, ask: Ask, state: int) -> bool:
    """`States.held` notes what the dive to a state weighs, for the sake of the dives that go on from it."""
    held, is_noted, here, total = work.states.held, work.chunks.is_noted, state, 0.0
    while grid.flags[cell_in(grid, here)] & WET and not is_noted[here]:
        nearer = _nearer_to_air(grid, work, ask, here)
        if nearer < 0:  # a seed, or else the first step from one that is no place to be
            total += LONGEST_LEVEL_STEP * grid.price[cell_in(grid, here)]
            break
        total, here = total + (weight_at(work, ask, here) - weight_at(work, ask, nearer)), nearer
    held[state], is_noted[state] = total + (held[here] if is_noted[here] else 0.0), 1
    first_step = LONGEST_LEVEL_STEP * grid.price[cell_in(grid, state)] if ask.backward else 0.0
    is_in_time = ask.breath.held + held[state] + first_step < ask.breath.lungs
    return is_in_time and not hides_steps(grid, weight_at(work, ask, state))


@helper
def is_breath_enough(grid: Grid, work: Work, ask: Ask) -> bool:
    """Return True only if it is, on a map with no edges."""
    chunks, bound, is_enough = work.chunks, as_value(ask, work.best.bound), True
    for is_tidying in range(2):
        for number in range(chunks.count):
            corner = corner_of(grid, chunks, chunks.touched[number])
            for first in layers_of(grid, corner):
                wet = cells_with(grid.flags, corner, grid.cols, WET)
                wet &= cells_below(values_of(work), first, grid.cols, bound) if wet else 0
                while wet and (is_enough or is_tidying):
                    state, wet = cell_in_chunk(first, grid.cols, lowest_bit(wet)), without_lowest_bit(wet)
                    if is_tidying:
                        chunks.is_noted[state] = 0
                    else:
                        is_enough = _is_in_time(grid, work, ask, state)
    return is_enough
