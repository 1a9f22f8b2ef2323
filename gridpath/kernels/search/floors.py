"""Ruling out most of a label's steps at once.

While the label loop runs, `States.weight` holds each state's *floor*, which is the weight of its lightest label, and
`States.held` that label's *load*: its moves and spending if those are limited, and otherwise its breath. A step that
lowers neither is dominated, and `promising_steps` tests all eight in a few instructions.
"""

from ...compiler.bundle import Float64s
from ...compiler.jit import inline
from ..ask import Ask
from ..geometry.trials import promising_steps
from ..grid import INF, Grid
from ..rules.hops import steps_from
from ..work import Work
from .dominance import heeds_breath, rests_as_it_is


@inline
def _load(work: Work, ask: Ask, label: int) -> float:
    labels = work.labels
    if ask.moves.limits_spending:
        return 2 * work.trip.most * (labels.moves[label] - 1) + labels.spent[label]
    return labels.held[label]


@inline
def has_floors(work: Work, ask: Ask, teleports: int) -> bool:
    """Return whether floors say anything of a label that has used so many teleports."""
    if ask.moves.limits_spending and (len(ask.breath.dive_costs) or not 0 < work.trip.most < INF):
        return False
    return teleports >= ask.teleports.uses


@inline
def has_loads(ask: Ask) -> bool:
    return ask.moves.limits_spending or heeds_breath(ask)


@inline
def _may_be_floor(grid: Grid, work: Work, ask: Ask, label: int) -> bool:
    labels = work.labels
    if heeds_breath(ask) and labels.held[label]:  # only a step forward into water is sure to add its price
        return not (ask.moves.limits_spending or ask.backward) and labels.parent[label] != 0
    return ask.moves.most == 1 or rests_as_it_is(grid, work, ask, labels.state[label])


@inline
def lower_floor(grid: Grid, work: Work, ask: Ask, label: int) -> None:
    states, state, weight = work.states, work.labels.state[label], work.labels.weight[label]
    floor, load = states.weight[state], _load(work, ask, label)
    if (weight < floor or (weight == floor and load < states.held[state])) and _may_be_floor(grid, work, ask, label):
        states.touched[states.count] = state
        states.count += floor == INF
        states.weight[state], states.held[state] = weight, load


@inline
def lowering(grid: Grid, plane: Float64s, state: int, own: float, steps: int, backward: bool, ties: bool) -> int:
    """Return the `promising_steps` of a way whose value at a state may not be the plane's."""
    kept = plane[state]
    if kept == own:  # the vector load would wait for a store
        return promising_steps(grid, plane, state, steps, backward, ties)
    plane[state] = own
    steps, plane[state] = promising_steps(grid, plane, state, steps, backward, ties), kept
    return steps


@inline
def steps_worth_trying(grid: Grid, work: Work, ask: Ask, label: int, backward: bool) -> int:
    labels, states, state = work.labels, work.states, work.labels.state[label]
    steps = steps_from(grid, state, backward)
    if not has_floors(work, ask, labels.teleports[label]):
        return steps
    lighter = lowering(grid, states.weight, state, labels.weight[label], steps, backward, ask.breaks_ties)
    if not has_loads(ask):
        return lighter
    return lighter | lowering(grid, states.held, state, _load(work, ask, label), steps, backward, False)
