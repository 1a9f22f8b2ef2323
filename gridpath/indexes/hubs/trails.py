"""The cells that edges and list entries stand for.

A *trail* is the waypoints of one edge: corner, bend, corner, bend, … corner, where a bend may repeat a corner. Its
number is even, and the next odd number names the same trail backwards. A *chain* is a trail and then another chain, so
all the chains to one hub share their tails.
"""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline

ARRIVED = -1  # the chain that has no trail


@bundle
class Chains(Bundle):
    full: bool  # something did not fit, so the contents are not to be trusted
    trails: int  # how many there are, counting each once
    trail_first: Int32s  # where each starts in `cells`, and so where the one before it ends
    cells: Int32s
    count: int
    trail: Int32s  # of each chain
    rest: Int32s

    def trimmed(self) -> "Chains":
        """Return a copy with no room to spare."""
        return Chains(
            trail_first=self.trail_first[: self.trails + 1].copy(),
            cells=self.cells[: self.trail_first[self.trails]].copy(),
            trail=self.trail[: self.count].copy(),
            rest=self.rest[: self.count].copy(),
        )


def new_chains(waypoints: int, chains: int) -> Chains:
    return Chains(
        trail_first=np.zeros(waypoints // 3 + 1, np.int32),  # no trail is shorter than 3
        cells=np.empty(waypoints, np.int32),
        trail=np.empty(chains, np.int32),
        rest=np.empty(chains, np.int32),
    )


@inline
def locate(chains: Chains, trail: int) -> tuple[int, int, int]:
    """Return where in `cells` a trail begins, 1 or -1 for the direction to read in, and how many waypoints follow."""
    first, last = chains.trail_first[trail >> 1], chains.trail_first[(trail >> 1) + 1] - 1
    backwards = trail & 1
    return first + backwards * (last - first), 1 - 2 * backwards, last - first


@inline
def _open_trail(chains: Chains, length: int) -> int:
    """Number a new trail and return where to write it, or -1 if there is no room."""
    at = chains.trail_first[chains.trails]
    if at + length > len(chains.cells):
        chains.full = True
        return -1
    chains.trails += 1
    chains.trail_first[chains.trails] = at + length
    return at


@inline
def add_trail(chains: Chains, origin: int, bend: int, target: int) -> int:
    at = _open_trail(chains, 3)
    if at >= 0:
        chains.cells[at], chains.cells[at + 1], chains.cells[at + 2] = origin, bend, target
    return 2 * chains.trails - 2


@helper
def join_trails(chains: Chains, before: int, after: int) -> int:
    """Add the trail that follows one and then the other."""
    before_at, before_stride, before_length = locate(chains, before)
    after_at, after_stride, after_length = locate(chains, after)
    at = _open_trail(chains, before_length + after_length + 1)
    if at >= 0:
        for step in range(before_length):
            chains.cells[at + step] = chains.cells[before_at + step * before_stride]
        for step in range(after_length + 1):
            chains.cells[at + before_length + step] = chains.cells[after_at + step * after_stride]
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
