"""The waypoints that edges and the entries of labels stand for.

A *trail* is the waypoints of one edge, from the node whose list holds it. A stored one has an even number, and the next
odd number names it backwards. An edge with nothing between its ends stores none: its trail is the complement of its far
end. A *chain* is a trail and then another chain, so all the chains to one hub share their tails.
"""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline
from ...compiler.lanes import prefetch

ARRIVED = -1  # the chain that has no trail
CHAIN_BYTES = 8


@bundle
class Chains(Bundle):
    full: bool  # something did not fit, so the contents are not to be trusted
    trails: int  # how many there are, counting each once
    trail_first: Int32s  # where each starts in `waypoints`, and so where the one before it ends
    waypoints: Int32s
    count: int
    trail: Int32s  # of each chain
    rest: Int32s

    def in_use(self) -> dict[str, np.ndarray]:
        """Return the written part of each plane."""
        return {
            "trail_first": self.trail_first[: self.trails + 1],
            "waypoints": self.waypoints[: self.trail_first[self.trails]],
            "trail": self.trail[: self.count],
            "rest": self.rest[: self.count],
        }


def new_chains(waypoints: int, chains: int) -> Chains:
    return Chains(
        trail_first=np.zeros(waypoints // 3 + 1, np.int32),  # no stored trail is shorter than 3
        waypoints=np.empty(waypoints, np.int32),
        trail=np.empty(chains, np.int32),
        rest=np.empty(chains, np.int32),
    )


@inline
def reverse_trail(trail: int, origin: int) -> int:
    return ~origin if trail < 0 else trail ^ 1


@inline
def locate(chains: Chains, trail: int) -> tuple[int, int, int]:
    """Return where a stored trail begins, 1 or -1 for the direction to read in, and how many waypoints follow."""
    first, last = chains.trail_first[trail >> 1], chains.trail_first[(trail >> 1) + 1] - 1
    backwards = trail & 1
    return first + backwards * (last - first), 1 - 2 * backwards, last - first


@inline
def trail_length(chains: Chains, trail: int) -> int:
    """Return how many waypoints follow the first."""
    return 1 if trail < 0 else locate(chains, trail)[2]


@inline
def copy_trail(chains: Chains, trail: int, out: Int32s, count: int) -> int:
    """Write the waypoints that follow the first, after `count` others. Return the new count."""
    if trail < 0:
        out[count] = ~trail
        return count + 1
    at, stride, length = locate(chains, trail)
    for step in range(length):
        out[count + step] = chains.waypoints[at + (step + 1) * stride]
    return count + length


@inline
def prefetch_chain(chains: Chains, first: int) -> None:
    """Start loading all its trails. Copying them would meet those misses of the cache one after another."""
    chain = first
    while chain != ARRIVED:
        prefetch(chains.trail_first, max(chains.trail[chain], 0) >> 1)
        chain = chains.rest[chain]
    while first != ARRIVED:
        prefetch(chains.waypoints, chains.trail_first[max(chains.trail[first], 0) >> 1])
        first = chains.rest[first]


@inline
def _open_trail(chains: Chains, length: int) -> int:
    """Number a new trail and return where to write it, or -1 if there is no room."""
    at = chains.trail_first[chains.trails]
    if at + length > len(chains.waypoints):
        chains.full = True
        return -1
    chains.trails += 1
    chains.trail_first[chains.trails] = at + length
    return at


@inline
def add_trail(chains: Chains, origin: int, bend: int, target: int) -> int:
    at = _open_trail(chains, 3)
    if at >= 0:
        chains.waypoints[at], chains.waypoints[at + 1], chains.waypoints[at + 2] = origin, bend, target
    return 2 * chains.trails - 2


@helper
def join_trails(chains: Chains, origin: int, before: int, after: int) -> int:
    """Add the trail that follows one from the node `origin`, and then the other."""
    at = _open_trail(chains, 1 + trail_length(chains, before) + trail_length(chains, after))
    if at >= 0:
        chains.waypoints[at] = origin if before < 0 else chains.waypoints[locate(chains, before)[0]]
        copy_trail(chains, after, chains.waypoints, copy_trail(chains, before, chains.waypoints, at + 1))
    return 2 * chains.trails - 2


@inline
def add_chain(chains: Chains, trail: int, rest: int) -> int:
    chain = chains.count
    if chain == len(chains.trail):
        chains.full = True
        return ARRIVED
    chains.trail[chain], chains.rest[chain] = trail, rest
    chains.count = chain + 1
    return chain
