"""The hooks. On a flat map the index proposes its path. Elsewhere, or if that fails, it is the *lead* of a search.

The search runs along the lead for as long as nothing is in its way, and has nearly exact bounds where it leaves it.
"""

import numpy as np

from ...compiler.bits import lowest_bit
from ...compiler.bundle import Bundle, Bytes, Int32s, bundle, reader
from ...compiler.jit import Switch, helper, inline
from ...kernels.ask import Ask
from ...kernels.geometry.bodies import danger_at
from ...kernels.geometry.states import cell_in, state_of
from ...kernels.grid import INF, Grid
from ...kernels.hooks import index_bound, is_well_guided, lead_from, prefetch_index, prime_index, propose_path
from ...kernels.rules.crowd import is_blocked
from ...kernels.rules.hops import step_via, steps_from, take_step
from ...kernels.rules.squeezing import corner_count, is_stance
from ...kernels.search.heuristics import distance_to_goal
from ...kernels.status import FULL_PATH, NEEDS_SEARCH
from ...kernels.switches import BARE, FLAT, PROPOSING
from ...kernels.work import Work
from ..endings import count_candidates, list_endings
from ..hierarchy.lists import prefetch_list
from .compass import (
    MOST_ROOTS,
    Compass,
    add_ending,
    add_start,
    aim_at_endings,
    least_to_goal,
    note_cost_to_goal,
    plot_path,
)

THOROUGH = Switch("thorough")
_GAP_MASK = (1 << 13) - 1
_NO_STEP, _NEVER = -1, 1 << 62
_NEAR, _FEW_EXPANSIONS, _FEW_CANDIDATES = 10, 32, 128


@bundle
class Rivalry(Bundle):
    gives_way: bool  # where a lead is not soon got round, to jump search, which crosses open ground faster


@bundle
class Guidance(Bundle):
    compass: Compass
    rivalry: Rivalry  # threads share it
    direction_of_gap: Bytes  # a guess, by the low bits of the difference between two cells
    endings: Int32s
    is_aimed: bool
    aim_at: int  # so many expansions
    place: Int32s  # by state: where it is in the path, if it is there at all
    heading: Int32s  # by place: the direction of the plain step to the next state, or _NO_STEP


_read = reader(Guidance)


def new_guidance(compass: Compass, rivalry: Rivalry, offsets: np.ndarray) -> Guidance:
    directions, room = np.zeros(_GAP_MASK + 1, np.uint8), len(compass.path)
    directions[offsets[::-1] & _GAP_MASK] = np.arange(len(offsets))[::-1]
    place, heading = np.zeros(len(compass.survey.toll), np.int32), np.empty(room, np.int32)
    return Guidance(
        compass=compass,
        rivalry=rivalry,
        endings=np.empty(MOST_ROOTS, np.int32),
        direction_of_gap=directions,
        place=place,
        heading=heading,
    )


@inline
def _step_between(grid: Grid, guidance: Guidance, source: int, target: int) -> int:
    """Return the direction of the plain step that joins two states now, or _NO_STEP."""
    steps, gap = steps_from(grid, source, False), cell_in(grid, target) - cell_in(grid, source)
    direction = guidance.direction_of_gap[gap & _GAP_MASK]
    while not ((steps >> direction) & 1 and take_step(grid, source, direction, False)[0] == target):
        steps &= ~(1 << direction)
        if not steps:
            return _NO_STEP
        direction = lowest_bit(steps)
    return direction


@inline
def _add_endings(grid: Grid, work: Work, ask: Ask, guidance: Guidance) -> None:
    compass = guidance.compass
    compass.near.fans = compass.goal.fans = 0
    if BARE:
        add_ending(compass, work.trip.goal)
    else:
        for number in range(list_endings(grid, work, ask, guidance.endings)):
            add_ending(compass, guidance.endings[number])


@inline
def _is_worth_aiming(grid: Grid, work: Work, candidates: int) -> bool:
    """Aiming takes longer than a short search, or than one that has very many endings."""
    return candidates <= _FEW_CANDIDATES and distance_to_goal(grid, work, work.trip.start, 0) > _NEAR


@helper
def _sidestep(grid: Grid, work: Work, ask: Ask, before: int, cell: int, after: int) -> int:
    """Return the cell through which two steps between two others weigh least, or -1. Most foes are passed for free."""
    exits, best, least = grid.exits[before], -1, INF
    while exits:
        middle, price = take_step(grid, before, lowest_bit(exits), False)
        exits &= exits - 1
        onward = _step_between(grid, _read(ask.index), middle, after)
        if onward != _NO_STEP and not is_blocked(grid, work, ask, (middle, 1)):
            price += take_step(grid, middle, onward, False)[1]
            if price < least or (price == least and middle == cell):
                best, least = middle, price
    return best


@propose_path.when(THOROUGH)
def _propose(grid: Grid, work: Work, ask: Ask) -> int:
    guidance, trip, path, best = _read(ask.index), work.trip, work.path, work.best
    compass, cells = guidance.compass, guidance.compass.path
    if grid.price[trip.start] == INF:
        return NEEDS_SEARCH
    if not BARE and not _is_worth_aiming(grid, work, count_candidates(grid, work, ask, _FEW_CANDIDATES)):
        return NEEDS_SEARCH
    _add_endings(grid, work, ask, guidance)
    add_start(compass, trip.start)
    aim_at_endings(compass, False)
    cost = plot_path(compass)
    work.aim.skip_slack, last = 1e-11 * cost, compass.length - 1
    if not cost < (trip.line_cost * (1 - 1e-12) if BARE else INF):  # the line, or its absence, is the answer
        return 0
    if last < 0 or last >= len(path.via):
        return NEEDS_SEARCH if last < 0 else FULL_PATH
    path.first, path.origin, path.is_doubtful = len(path.via) - last, trip.start, False
    for place in range(1, last + 1):
        before, cell = cells[place - 1], cells[place]
        is_changed = compass.survey.edited and compass.survey.is_edited[cell]
        if place < last and (is_changed or is_blocked(grid, work, ask, (cell, 1))):
            cell = cells[place] = _sidestep(grid, work, ask, before, cell, cells[place + 1])
        direction = _NO_STEP if cell < 0 else _step_between(grid, guidance, before, cell)
        if direction == _NO_STEP or (not BARE and danger_at(grid, cell, 1)):
            return NEEDS_SEARCH
        path.state[path.first + place - 1], path.via[path.first + place - 1] = cell, step_via(direction, 1)
    best.end, best.value, best.tie, best.hitches = cells[last], cost, 0.0, 0
    return 0


@helper
def _lay_lead(grid: Grid, guidance: Guidance, to_goal: float) -> None:
    """Where nothing has been edited, the bound falls by just the price of each step."""
    compass = guidance.compass
    for place in range(compass.length):
        state, direction = compass.path[place], _NO_STEP
        guidance.place[state] = place
        note_cost_to_goal(compass, state, to_goal)
        if place + 1 < compass.length:
            direction = _step_between(grid, guidance, state, compass.path[place + 1])
            if direction == _NO_STEP or compass.survey.is_edited[state]:
                to_goal = least_to_goal(compass, compass.path[place + 1])
            else:
                to_goal -= take_step(grid, state, direction, False)[1]
        guidance.heading[place] = direction


@helper
def _aim(grid: Grid, work: Work, ask: Ask) -> None:
    guidance, start = _read(ask.index), work.trip.start
    compass = guidance.compass
    guidance.is_aimed, guidance.aim_at = True, _NEVER
    _add_endings(grid, work, ask, guidance)
    aim_at_endings(compass, True)
    if grid.price[start] < INF:
        for corner in range(1 if FLAT else corner_count(grid, start)):
            if is_stance(grid, state_of(grid, start, ask.odd, corner)):
                add_start(compass, state_of(grid, start, ask.odd, corner))
        cost = plot_path(compass)
        work.aim.least = cost if cost < INF else 0.0
        _lay_lead(grid, guidance, cost)


@prime_index.when(THOROUGH)
def _prime(grid: Grid, work: Work, ask: Ask) -> None:
    """A search that is not worth aiming gets a chance to end first."""
    if not PROPOSING:
        guidance, candidates = _read(ask.index), count_candidates(grid, work, ask, MOST_ROOTS)
        guidance.is_aimed, guidance.compass.length, work.aim.least = False, 0, 0.0
        guidance.aim_at = _FEW_EXPANSIONS + candidates if candidates <= MOST_ROOTS else _NEVER
        if _is_worth_aiming(grid, work, candidates):
            _aim(grid, work, ask)


@inline
def _is_on_lead(guidance: Guidance, state: int) -> bool:
    place = guidance.place[state]
    return place < guidance.compass.length and guidance.compass.path[place] == state


@index_bound.when(THOROUGH)
def _bound(grid: Grid, work: Work, ask: Ask, state: int) -> float:
    guidance = _read(ask.index)
    return least_to_goal(guidance.compass, state) if guidance.is_aimed else 0.0


@inline
def _should_give_way(grid: Grid, ask: Ask, expansions: int) -> bool:
    """Once it has taken about as long as jump search would, or chunks. Danger makes those slower, and search twice."""
    guidance = _read(ask.index)
    length = guidance.compass.length
    if guidance.rivalry.gives_way:
        return expansions > length >> 4
    patience = (_FEW_EXPANSIONS + (length * length >> 9)) * (4 if ask.caution else 1)
    return grid.steps_are_equal and guidance.is_aimed and expansions > patience


@lead_from.when(THOROUGH)
def _lead_from(grid: Grid, work: Work, ask: Ask, state: int) -> int:
    guidance, meter = _read(ask.index), work.meter
    if FLAT and _should_give_way(grid, ask, meter.expansions - _FEW_EXPANSIONS):
        meter.fault = meter.fault if meter.fault else NEEDS_SEARCH
    elif meter.expansions >= guidance.aim_at:
        _aim(grid, work, ask)
    return guidance.heading[guidance.place[state]] if _is_on_lead(guidance, state) else _NO_STEP


@prefetch_index.when(THOROUGH)
def _prefetch(ask: Ask, state: int) -> None:
    prefetch_list(_read(ask.index).compass.hierarchy.out.links, state)


@is_well_guided.when(THOROUGH)
def _is_well_guided() -> bool:
    return True
