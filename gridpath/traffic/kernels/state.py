"""What a tick reads and writes."""

from ...compiler.bundle import Bundle, Float64s, Int32s, Int64s, bundle, reader
from ...compiler.jit import inline
from ...kernels.ask import Ask
from ...kernels.grid import Grid
from ...kernels.work import Heap, Work

NONE = -1  # as a slot, a node, a state or a company
LOST = 2**31 - 1  # as a goal: the creature has been removed
MOVING, WAITING, ARRIVED, NO_WAY = range(4)
# What a creature needs of the searches. A WAY_ROUND avoids those that it could pass but that will not make room.
NOTHING, ROUTE, WAY_ROUND, SEARCHING = range(4)
# Where one is bound whose route ends in a place that is taken.
UNPARKED, ANOTHER_PLACE, NEARBY = range(3)


@bundle
class Orders(Bundle):
    """By slot. A *stance* is a state with no parity, and times are counted in steps that could have been taken."""

    company: Int64s  # NONE if it has no order
    goal: Int64s  # a place
    status: Int64s
    rank: Int64s  # the lower goes first: it has been on its way for longer
    anchor: Int64s  # of every creature, with or without an order
    span: Int64s

    state: Int64s
    held: Float64s  # breath
    saved: Float64s  # movement from earlier ticks, which pays for one stride at most
    fresh: Float64s  # what is left of this tick's

    head: Int64s  # the next node of its path
    born: Int64s  # no node of that path was made before `Nodes.count` was this
    end: Int64s  # the cell where its route ends
    aimed_at: Int64s  # where its goal was when that was found
    need: Int64s
    asked: Int64s  # the tick since when it has had that need, or in which it last had one
    routed: Int64s  # the `Street.edition` of its route,
    surveyed: Int64s  # and of the last check of its path
    outlook: Int64s  # with no way: a digest of all that could open one

    has_arrived: Int64s
    has_no_way: Int64s
    has_no_way_round: Int64s
    is_crossing: Int64s  # its next stride is through those that stand, to a cell that another has yet to leave
    parking: Int64s
    held_up: Float64s  # for how long
    strayed: Float64s  # how much its recent detours have added
    gives_way_to: Int64s
    refuge: Int64s  # the cell that it is making for to do so
    patience: Float64s  # it stays there until the other has been held up for this long
    lean: Float64s  # how far it is shown towards the cell `facing`
    facing: Int64s


@bundle
class Turns(Bundle):
    """By slot, for one tick."""

    round: Int64s  # the last in which it had a turn
    outcome: Int64s  # of that turn
    manoeuvres: Int64s
    has_moved: Int64s
    # The stride that it has in mind.
    last_node: Int64s
    landing: Int64s
    cost: Float64s
    held: Float64s


@bundle
class Nodes(Bundle):
    """Paths, as lists in a ring whose length is a power of two.

    A node is never changed while it is in a path, so undoing a tick is only forgetting the new ones.
    """

    stance: Int32s
    next: Int32s
    weight: Float64s  # of the hop to here, as it was when the node was made
    count: int  # ever made
    limit: int  # from this count on, a new node would overwrite one that may be in use


@bundle
class Footprints(Bundle):
    """The cells entered in this tick."""

    slot: Int32s
    cell: Int32s
    count: int  # past the planes' length, if they are too short


@bundle
class Company(Bundle):
    """The orders that have one finder and one way to arrive."""

    grid: Grid
    work: Work
    ask: Ask  # it heeds no creatures, though it has their planes
    is_down_a_field: bool
    tumbles: bool
    next: Bundle


@bundle
class Street(Bundle):
    orders: Orders
    turns: Turns
    nodes: Nodes
    footprints: Footprints
    companies: Company
    cover: Int64s  # by cell: see `occupancy`; all 0 between ticks
    lane: Int64s  # by cell: where a creature is about to go; all 0 between uses
    heap: Heap
    queue: Int64s  # the slots that have orders, by rank
    active: Int64s
    chain: Int64s
    clock: int  # in ticks
    edition: int  # rises when terrain or danger is edited
    next_rank: int


_as_company = reader(Company)


@inline
def company_of(street: Street, slot: int) -> Company:
    company = street.companies
    for _ in range(street.orders.company[slot]):
        company = _as_company(company.next)
    return company


@inline
def ask_for(street: Street, slot: int, need: int) -> None:
    orders = street.orders
    if orders.need[slot] == NOTHING and orders.goal[slot] != LOST:
        orders.need[slot], orders.asked[slot] = need, street.clock


@inline
def is_standing(orders: Orders, slot: int) -> bool:
    return orders.head[slot] == NONE or orders.need[slot] == SEARCHING


@inline
def is_due(street: Street, slot: int) -> bool:
    """Spread what need not be done in every tick over several."""
    return (street.clock + street.orders.rank[slot]) & 3 == 0
