"""Every bargain begins or ends at a *portal*, so any route is a few *legs* through the hierarchy between them."""

from collections import Counter

import numpy as np

from ...compiler.jit import helper, kernel
from ..hierarchy.lists import Lists, append, clear, entries, least_total, lists_of_lengths, new_lists, reserve
from ..hierarchy.meeting import Side, tabulate
from .bargains import Bargains
from .compass import MOST_PORTALS, Compass, Portals, stand_at

_FIRST_ROOM = 512  # entries for each portal's label

Bargain = tuple[int, int, float]  # its source, target and cost


def open_portals(compass: Compass, bargains: Bargains) -> bool:
    """Make the portals match the bargains. Return False if so many are needed that a search would be faster."""
    planes = (bargains.source, bargains.target, bargains.cost)
    hops: list[Bargain] = sorted(zip(*(plane[: bargains.count].tolist() for plane in planes), strict=True))
    states, portals, toll = _cover(hops), compass.portals, compass.survey.toll
    portals.count = 0
    if len(states) > min(max(len(toll) ** 0.5 / 2, MOST_PORTALS // 2), MOST_PORTALS):
        return False
    portals.state = np.array(states, np.int32)
    portals.exits = _doorsteps(states, hops, toll, -1)
    portals.entrances = _doorsteps(states, [(target, source, cost) for source, target, cost in hops], toll, 1)
    portals.between, room = np.empty(len(states) ** 2), _FIRST_ROOM * len(states)
    while True:
        portals.leaving, portals.entering = new_lists(len(states), room), new_lists(len(states), room)
        label_portals(compass, portals)
        if not (portals.leaving.full or portals.entering.full):
            portals.count = len(states)
            return True
        room *= 4


def _cover(hops: list[Bargain]) -> list[int]:
    """Return few states, among which is an end of each hop."""
    uses = Counter(state for hop in hops for state in hop[:2])
    chosen: set[int] = set()
    for source, target, _ in sorted(hops, key=lambda hop: -max(uses[hop[0]], uses[hop[1]])):
        if source not in chosen and target not in chosen:
            chosen.add(source if uses[source] >= uses[target] else target)
    return sorted(chosen)


def _doorsteps(states: list[int], hops: list[Bargain], toll: np.ndarray, sign: int) -> Lists:
    """List each portal itself and the other ends of the hops that begin with it, as the roots of a side."""
    ends = {state: [(state, 0.0)] for state in states}
    for own, other, cost in hops:
        if own in ends:
            ends[own].append((other, cost))
    lists = lists_of_lengths(np.array([len(each) for each in ends.values()], np.int32))
    lists.node[:] = [state for each in ends.values() for state, _ in each]
    lists.cost[:] = [cost + sign * toll[state] for each in ends.values() for state, cost in each]
    return lists


@helper
def _store_label(compass: Compass, side: Side, doorsteps: Lists, labels: Lists, portal: int) -> None:
    table = compass.descent.hubs
    clear(table)
    stand_at(compass, side, doorsteps, portal)
    tabulate(side, table)
    if reserve(labels, portal, table.count):
        for number in range(table.count):
            append(labels, portal, table.listed[number], table.cost[table.listed[number]], 0)


@kernel
def label_portals(compass: Compass, portals: Portals) -> None:
    count, leaving = len(portals.state), portals.leaving
    for portal in range(count):
        _store_label(compass, compass.near, portals.exits, leaving, portal)
    for portal in range(count):
        _store_label(compass, compass.far, portals.entrances, portals.entering, portal)
        for source in range(count):
            cost = least_total(leaving, entries(leaving, source), compass.descent.hubs.cost)
            portals.between[portal * count + source] = max(cost, 0.0)
