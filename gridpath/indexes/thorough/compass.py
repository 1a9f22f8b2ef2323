"""One thread's lower bounds and paths between a start and a goal, through the hierarchy and the portals."""

import numpy as np

from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline
from ...kernels.grid import INF, TIE
from ..hierarchy.descending import Descent, begin_descent, descend, new_descent
from ..hierarchy.lists import Lists, Table, clear, entries, least_total, lower, lower_all, new_table
from ..hierarchy.meeting import (
    Scratch,
    Side,
    add_fan,
    chosen_root,
    climb,
    join_halves,
    meet,
    new_scratch,
    new_side,
    tabulate,
    write_climb,
)
from ..hierarchy.tables import Hierarchy
from .survey import Survey

MOST_PORTALS = 256
MOST_ROOTS = 1 << 14
_GOAL = -1  # in place of a portal


@bundle
class Portals(Bundle):
    """See `portals`. The lists are by portal."""

    count: int
    state: Int32s
    exits: Lists  # where a leg from it may begin,
    entrances: Lists  # and where one to it may end
    leaving: Lists  # its labels
    entering: Lists
    between: Float64s  # the cost of a leg, at count × where it ends + where it begins


@bundle
class Compass(Bundle):
    hierarchy: Hierarchy  # threads share these three
    survey: Survey
    portals: Portals
    scratch: Scratch
    near: Side  # the ends of one leg
    far: Side
    goal: Side
    descent: Descent  # to the goal
    from_start: Table  # empty between uses
    to_goal: Float64s  # by portal, as are the next two
    next_portal: Int32s
    is_settled: Bytes
    path: Int32s  # states
    length: int  # of that; 0 if there is none


def new_compass(hierarchy: Hierarchy, survey: Survey, portals: Portals) -> Compass:
    states = len(hierarchy.height)
    near, far, goal = (new_side(hierarchy, MOST_ROOTS, backward=backward) for backward in (False, True, True))
    return Compass(
        hierarchy=hierarchy,
        survey=survey,
        portals=portals,
        scratch=new_scratch(hierarchy),
        near=near,
        far=far,
        goal=goal,
        descent=new_descent(hierarchy),
        from_start=new_table(states),
        to_goal=np.empty(MOST_PORTALS),
        next_portal=np.empty(MOST_PORTALS, np.int32),
        is_settled=np.empty(MOST_PORTALS, np.uint8),
        path=np.empty(2 * states + 8, np.int32),
    )


@inline
def add_start(compass: Compass, state: int) -> None:
    add_fan(compass.near, state, -compass.survey.toll[state])


@inline
def add_ending(compass: Compass, state: int) -> None:
    add_fan(compass.goal, state, compass.survey.toll[state])


@helper
def stand_at(compass: Compass, side: Side, doorsteps: Lists, portal: int) -> None:
    side.fans = 0
    for entry in entries(doorsteps, portal):
        add_fan(side, doorsteps.node[entry], doorsteps.cost[entry])
    climb(compass.hierarchy, compass.scratch, side)


@helper
def aim_at_endings(compass: Compass, wants_bounds: bool) -> None:
    """Get ready for `plot_path` and, if that is wanted, for `least_to_goal`."""
    portals, hubs = compass.portals, compass.descent.hubs
    climb(compass.hierarchy, compass.scratch, compass.goal)
    if wants_bounds or portals.count:
        begin_descent(compass.descent, compass.goal)
    for portal in range(portals.count):
        compass.to_goal[portal] = least_total(portals.leaving, entries(portals.leaving, portal), hubs.cost)
        compass.next_portal[portal], compass.is_settled[portal] = _GOAL, 0
    portal = _settle(compass, _GOAL)
    while portal != _GOAL:
        if wants_bounds:
            first = portals.entering.first[portal]
            lower_all(hubs, portals.entering, first, first + portals.entering.count[portal], compass.to_goal[portal])
        portal = _settle(compass, portal)


@inline
def _settle(compass: Compass, portal: int) -> int:
    """Take one step of Dijkstra's search back from the goal, over the portals. Return the next to settle."""
    portals, to_goal, least, nearest = compass.portals, compass.to_goal, INF, _GOAL
    if portal != _GOAL:
        compass.is_settled[portal] = 1
    for other in range(portals.count):
        if not compass.is_settled[other]:
            cost = INF if portal == _GOAL else portals.between[portal * portals.count + other] + to_goal[portal]
            if cost < to_goal[other]:
                to_goal[other], compass.next_portal[other] = cost, portal
            if to_goal[other] < least:
                least, nearest = to_goal[other], other
    return nearest


@inline
def least_to_goal(compass: Compass, state: int) -> float:
    hierarchy = compass.hierarchy
    return descend(hierarchy, compass.descent, hierarchy.out.links, state) - compass.survey.toll[state]


@inline
def note_cost_to_goal(compass: Compass, state: int, cost: float) -> None:
    """Spare `least_to_goal` the work, for a state whose answer is known."""
    lower(compass.descent.known, state, cost + compass.survey.toll[state])


@helper
def _first_portal(compass: Compass, direct: float) -> tuple[int, float]:
    """Return where the first leg of the best route ends, and that route's cost."""
    portals, first, best = compass.portals, _GOAL, direct
    tabulate(compass.near, compass.from_start)
    for portal in range(portals.count):
        if compass.to_goal[portal] < best:
            leg = least_total(portals.entering, entries(portals.entering, portal), compass.from_start.cost)
            if (leg + compass.to_goal[portal]) * (1 + TIE) < best:
                first, best = portal, leg + compass.to_goal[portal]
    clear(compass.from_start)
    return first, best


@helper
def plot_path(compass: Compass) -> float:
    """Write the cheapest path from the starts that have been added, and return its cost. No route costs less."""
    portals, scratch, near, portal = compass.portals, compass.scratch, compass.near, _GOAL
    climb(compass.hierarchy, scratch, near)
    cost, compass.length = meet(scratch, near, compass.goal), 0
    if portals.count:
        portal, cost = _first_portal(compass, cost)
    while cost < INF:
        if portal != _GOAL:
            stand_at(compass, compass.far, portals.entrances, portal)
        far = compass.goal if portal == _GOAL else compass.far
        if portal != _GOAL or compass.length:
            meet(scratch, near, far)
        if not _write_leg(compass, far) or portal == _GOAL:
            break
        _add_waypoint(compass, portals.state[portal])
        stand_at(compass, near, portals.exits, portal)
        portal = compass.next_portal[portal]
    return max(cost, 0.0)


@inline
def _add_waypoint(compass: Compass, state: int) -> None:
    compass.length += not compass.length or compass.path[compass.length - 1] != state
    compass.path[compass.length - 1] = state


@inline
def _write_leg(compass: Compass, far: Side) -> bool:
    """Only hops that cost nothing can make a path too long for its room. Then there is none."""
    hierarchy, path, near, last = compass.hierarchy, compass.path, compass.near, len(compass.path) - 3
    _add_waypoint(compass, near.node[chosen_root(near)])
    middle = min(write_climb(hierarchy, compass.scratch, near, path, compass.length), last)
    path[middle] = far.node[chosen_root(far)]
    end = write_climb(hierarchy, compass.scratch, far, path, middle + 1)
    compass.length = join_halves(path, middle, end) if end < last else 0
    return end < last
