"""The cells that edges and list entries stand for.

A *trail* is the waypoints of one edge: corner, bend, corner, bend, … corner, where a bend may repeat a corner. Its
number is even, and the next odd number names the same trail backwards. A *way* is a trail and then another way, so
all the ways to one hub share their tails.
"""

import numpy as np

from ...compiler.bundle import Bundle, Int32s, bundle
from ...compiler.jit import helper, inline

ARRIVED = -1  # the way that has no trail


@bundle
class Ways(Bundle):
    full: bool  # something did not fit, so the contents are not to be trusted
    trails: int  # how many there are, counting each once
    trail_first: Int32s  # where each starts in `cells`, and so where the one before it ends
    cells: Int32s
    count: int
    trail: Int32s  # of each way
    rest: Int32s

    def trimmed(self) -> "Ways":
        """Return a copy with no room to spare."""
        return Ways(
            trail_first=self.trail_first[: self.trails + 1].copy(),
            cells=self.cells[: self.trail_first[self.trails]].copy(),
            trail=self.trail[: self.count].copy(),
            rest=self.rest[: self.count].copy(),
        )


def new_ways(waypoints: int, ways: int) -> Ways:
    return Ways(
        trail_first=np.zeros(waypoints // 3 + 1, np.int32),  # no trail is shorter than 3
        cells=np.empty(waypoints, np.int32),
        trail=np.empty(ways, np.int32),
        rest=np.empty(ways, np.int32),
    )


@inline
def locate(ways: Ways, trail: int) -> tuple[int, int, int]:
    """Return where in `cells` a trail begins, 1 or -1 for the way to read on, and how many waypoints follow."""
    first, last = ways.trail_first[trail >> 1], ways.trail_first[(trail >> 1) + 1] - 1
    backwards = trail & 1
    return first + backwards * (last - first), 1 - 2 * backwards, last - first


@inline
def _open_trail(ways: Ways, length: int) -> int:
    """Number a new trail and return where to write it, or -1 if there is no room."""
    at = ways.trail_first[ways.trails]
    if at + length > len(ways.cells):
        ways.full = True
        return -1
    ways.trails += 1
    ways.trail_first[ways.trails] = at + length
    return at


@inline
def add_trail(ways: Ways, origin: int, bend: int, target: int) -> int:
    at = _open_trail(ways, 3)
    if at >= 0:
        ways.cells[at], ways.cells[at + 1], ways.cells[at + 2] = origin, bend, target
    return 2 * ways.trails - 2


@helper
def join_trails(ways: Ways, before: int, after: int) -> int:
    """Add the trail that follows one and then the other."""
    before_at, before_stride, before_length = locate(ways, before)
    after_at, after_stride, after_length = locate(ways, after)
    at = _open_trail(ways, before_length + after_length + 1)
    if at >= 0:
        for step in range(before_length):
            ways.cells[at + step] = ways.cells[before_at + step * before_stride]
        for step in range(after_length + 1):
            ways.cells[at + before_length + step] = ways.cells[after_at + step * after_stride]
    return 2 * ways.trails - 2


@inline
def add_way(ways: Ways, trail: int, rest: int) -> int:
    way = ways.count
    if way == len(ways.trail):
        ways.full = True
        return ARRIVED
    ways.trail[way], ways.rest[way] = trail, rest
    ways.count = way + 1
    return way
