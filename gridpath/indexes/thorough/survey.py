"""Reads the hops of every state into a graph."""

import numpy as np

from ...compiler.bits import bits_of
from ...compiler.bundle import Bundle, Bytes, Float64s, Int64s, bundle
from ...compiler.jit import helper, kernel
from ...graph.graph import Graph
from ...kernels.ask import Ask
from ...kernels.geometry.states import cell_in
from ...kernels.grid import INF, Grid
from ...kernels.rules.successors import list_hops
from ...kernels.work import Work
from ..endings import is_place_to_be
from ..hierarchy.graph import SLICE_WORK, Draft, add_edge, may_go_on

SURVEY_BYTES = 17  # for each state
_WIDEST_PRICES = 1024  # the dearest over the cheapest; beyond this, tolls would round small prices away
_MIXER, _WORD, _DIGEST = 0x1E3779B97F4A7C15, (1 << 63) - 1, (1 << 61) - 1


@bundle
class Survey(Bundle):
    """The states as they were when the hierarchy was built.

    An edge costs what its hop does, plus the *toll* of its source, less that of its target. Along a route, those cancel
    but for its ends. Where all steps are equally long, half a cell's price as its toll makes the graph symmetric.
    """

    toll: Float64s
    digest: Int64s  # of each state's hops
    is_edited: Bytes  # whether its hops are no longer those
    edited: int  # how many are


def new_survey(graph: Graph) -> tuple[Survey, bool]:
    """Return one that is yet to be taken, and whether its graph will be symmetric."""
    grid = graph.grid
    states, price = grid.cells * grid.layers, np.asarray(grid.price)
    survey = Survey(toll=np.zeros(states), digest=np.empty(states, np.int64), is_edited=np.zeros(states, np.uint8))
    if not graph.blueprint.has_open_steps or grid.has_special or grid.layers > 1:
        return survey, False
    is_open = price < INF
    least, most = price.min(), price.max(initial=0, where=is_open)
    if grid.steps_are_equal and most / _WIDEST_PRICES <= least:
        survey.toll = np.where(is_open, price / 2, 0)
        return survey, True
    return survey, bool(least == most)


@helper
def list_and_digest(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    """List the hops from a state, if it is a place to be. Return a hash of them that ignores their order."""
    hops, digest = work.hops, 0
    hops.count = 0
    if is_place_to_be(grid, cell_in(grid, state), state):
        list_hops(grid, work, ask, state, False)
    for hop in range(hops.count):
        mixed = bits_of(hops.cost[hop])
        for word in (hops.state[hop], hops.state[hop] >> 7, 1):
            mixed = ((mixed ^ mixed >> 31 ^ word) * _MIXER) & _WORD
        digest = (digest + (mixed >> 2)) & _DIGEST
    return digest


@kernel
def survey_some(grid: Grid, work: Work, ask: Ask, survey: Survey, draft: Draft, state: int) -> int:
    """Add the edges of one slice of states, from `state` on. Return the next state, or a failure.

    Doing a state again, as after a full buffer, changes nothing.
    """
    hops, toll, until_work = work.hops, survey.toll, draft.work + SLICE_WORK
    work.meter.fault = 0
    while state < len(toll) and may_go_on(draft, until_work):
        survey.digest[state] = list_and_digest(grid, work, ask, state)
        if work.meter.fault:
            return work.meter.fault
        for hop in range(hops.count):
            other = hops.state[hop]
            if other > state or (other < state and not draft.is_symmetric):
                add_edge(draft, state, other, hops.cost[hop] + (toll[state] - toll[other]), ~other)
        draft.work += 32 * (hops.count + 1)
        state += 1
    return state
