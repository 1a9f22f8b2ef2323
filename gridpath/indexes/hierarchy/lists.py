"""A list of (other node, cost, tag) for each node, and tables of one cost a node to match them against."""

import numpy as np

from ...compiler.bits import bits_of, float_of
from ...compiler.bundle import Bundle, Float64s, Int32s, bundle
from ...compiler.jit import helper, inline
from ...compiler.lanes import prefetch
from ...kernels.grid import INF

ENTRY_BYTES = 16
ROUNDED_UP = 1 + 2.0**-47  # a cost times this is no less than the same sum, taken in another order


@bundle
class Lists(Bundle):
    """A list that outgrows its room moves to the end."""

    full: bool  # an entry was dropped for lack of room
    used: int
    first: Int32s
    count: Int32s
    room: Int32s  # empty once they have stopped growing
    node: Int32s
    cost: Float64s
    tag: Int32s


def new_lists(nodes: int, room: int) -> Lists:
    first, count, each_room = np.zeros((3, nodes), np.int32)
    node, tag = np.empty((2, room), np.int32)
    return Lists(first=first, count=count, room=each_room, node=node, cost=np.empty(room), tag=tag)


def lists_of_lengths(count: np.ndarray) -> Lists:
    """Return lists with no room to spare, whose entries are yet to be put."""
    first, total = np.cumsum(count, dtype=np.int32) - count, int(count.sum())
    node, tag = np.empty((2, total), np.int32)
    return Lists(used=total, first=first, count=count, node=node, cost=np.empty(total), tag=tag)


@inline
def entries(lists: Lists, owner: int) -> range:
    return range(lists.first[owner], lists.first[owner] + lists.count[owner])


@inline
def prefetch_list(lists: Lists, owner: int) -> None:
    """Start loading the first lines of cache that a list takes up."""
    first = lists.first[owner]
    for line in range(3):
        prefetch(lists.node, first + 16 * line)
        prefetch(lists.cost, first + 16 * line)
        prefetch(lists.cost, first + 16 * line + 8)


@inline
def put(lists: Lists, entry: int, node: int, cost: float, tag: int) -> None:
    lists.node[entry], lists.cost[entry], lists.tag[entry] = node, cost, tag


@helper
def copy_list(lists: Lists, owner: int, target: Lists, first: int) -> None:
    for entry in entries(lists, owner):
        put(target, first + entry - lists.first[owner], lists.node[entry], lists.cost[entry], lists.tag[entry])


@helper
def reserve(lists: Lists, owner: int, room: int) -> bool:
    """Move a list to where it has this much room, unless there is none."""
    if lists.used + room > len(lists.node):
        lists.full = True
        return False
    copy_list(lists, owner, lists, lists.used)
    lists.first[owner], lists.room[owner] = lists.used, room
    lists.used += room
    return True


@helper
def append(lists: Lists, owner: int, node: int, cost: float, tag: int) -> None:
    count = lists.count[owner]
    if count < lists.room[owner] or reserve(lists, owner, count + max(count >> 1, 4)):
        put(lists, lists.first[owner] + count, node, cost, tag)
        lists.count[owner] = count + 1


@inline
def spread(lists: Lists, owner: int, costs: Float64s) -> None:
    """Write a list's costs into a plane that has one item a node."""
    for entry in entries(lists, owner):
        costs[lists.node[entry]] = lists.cost[entry]


@inline
def unspread(lists: Lists, owner: int, costs: Float64s) -> None:
    for entry in entries(lists, owner):
        costs[lists.node[entry]] = INF


@inline
def meets_within(lists: Lists, owner: int, costs: Float64s, limit: float) -> bool:
    """Tell whether a list shares a node with the one spread over `costs`, at a total of `limit` or less."""
    for entry in entries(lists, owner):
        if costs[lists.node[entry]] + lists.cost[entry] <= limit:
            return True
    return False


@inline
def least_total(lists: Lists, span: range, costs: Float64s) -> float:
    """Return the least sum of an entry's cost and its node's. None is below 0, so their bits sort as they do."""
    least = bits_of(INF)
    for entry in span:
        least = min(least, bits_of(costs[lists.node[entry]] + lists.cost[entry]))
    return float_of(least)


@bundle
class Table(Bundle):
    """A cost for each node, of which few are not inf."""

    cost: Float64s
    listed: Int32s  # those few
    count: int


def new_table(nodes: int) -> Table:
    return Table(cost=np.full(nodes, INF), listed=np.empty(nodes + 1, np.int32))


@inline
def lower(table: Table, node: int, cost: float) -> None:
    """`cost` is finite."""
    before = table.cost[node]
    table.listed[table.count] = node
    table.count += before == INF
    table.cost[node] = cost if cost < before else before


@helper
def lower_all(table: Table, lists: Lists, first: int, end: int, base: float) -> None:
    for entry in range(first, end):
        lower(table, lists.node[entry], base + lists.cost[entry])


@helper
def clear(table: Table) -> None:
    for number in range(table.count):
        table.cost[table.listed[number]] = INF
    table.count = 0
