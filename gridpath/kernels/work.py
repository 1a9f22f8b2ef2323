"""One thread's buffers, which are all that a query writes. Each bundle names the module that owns it."""

from ..compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, UInt16s, bundle
from .grid import Box


@bundle
class Heap(Bundle):
    """`search.heap`. `keys[0]` is the least key while `size` > 0."""

    size: int
    keys: Float64s
    items: Int32s


@bundle
class Piles(Bundle):
    """`search.heap`: a heap in which items with one key are piled on the first, which alone has an entry."""

    heap: Heap
    below: Int32s  # by item: the next of its pile, or 0; of a bottom, the top
    keys: Float64s  # by hash: the key of a pile that is still in the heap, or NaN
    bottoms: Int32s


@bundle
class Queue(Bundle):
    """`search.queue`."""

    heads: Int32s  # the newest entry of each bucket, or -1
    filled: Int64s  # a bit for each bucket that may have one
    item: Int32s  # by entry
    key: Float64s
    older: Int32s  # the next entry of its bucket, or of the spare list
    offered_item: Int32s  # the first `offered` wait for `push_offers`
    offered_key: Float64s
    offered: int
    heap: Heap
    sorting: Heap  # empty between uses
    origin: float  # the key at which bucket 0 starts
    scale: float  # buckets for each unit of key; NaN sends everything through the heap, in exact order
    bucket: int
    floor: float
    size: int
    spare: int  # every entry that is in no bucket is on this list


@bundle
class Meter(Bundle):
    """`search.exploring`: how far a search has got."""

    fault: int
    expansions: int
    effort: int
    pause_at: int  # see `is_due_to_pause`
    is_paused: bool
    is_rationed: bool
    quota: int  # if it is: the effort at which this trip has to pause. Each trip leaves the rest to the next


@bundle
class Trip(Bundle):
    """`search.trips`: the one start and goal in hand."""

    start: int  # a cell, or FROM_SEEDS
    mover: int  # its slot, or NOBODY
    goal: int
    goal_span: int
    goal_kind: int
    budget: float
    most: float  # the budget with its tolerance
    line_cost: float  # of the straight line, if that is legal


@bundle
class Aim(Bundle):
    """`search.heuristics`, and the hook `prime_index`."""

    frame: Box  # holds every block where the route may end
    least: float  # with LEADING: no route costs less
    discount: float  # the heuristic is multiplied by this
    rate: float  # a walk costs at least its length times this, less the rebate
    rebate: float
    link_cap: float  # no route by a link costs less
    keeps_parity: bool  # the route is one walk, so every second diagonal of it is dear
    skip_unit: float  # with SKIPPING: the width of a bucket,
    skip_tie: float  # the difference below which two weights are the same,
    skip_slack: float  # and how near to the lower bound an answer is optimal


@bundle
class Best(Bundle):
    """`search.endings`: the best ending so far."""

    end: int  # a state or a label; -1 if there is none yet
    value: float
    tie: float
    hitches: int
    bound: float  # no key from here up can matter
    has_pruned: bool  # something was left out for that


@bundle
class States(Bundle):
    """`search.best_first`; the other loops leave their answers here too. Between queries `weight` is all inf."""

    weight: Float64s  # cost + caution × danger
    units: UInt16s  # the same in whole units, for `search.chunks`; between queries, all UNREACHED
    parent: Int32s  # its complement while the state waits in the queue
    danger: Float64s
    hitches: Int64s
    held: Float64s
    touched: Int32s  # those whose weight is set
    count: int
    expanding: Int32s


@bundle
class Labels(Bundle):
    """`search.labels`: paths to states. A label is an index into these planes."""

    first: Int32s  # by home: a list of labels that nothing dominates; 0 ends it
    settled: Int32s  # by state: its best label
    next: Int32s
    home: Int32s  # the state or, for a label with a band, a hash past the states
    band: Int64s
    state: Int32s
    parent: Int32s
    via: Int32s
    moves: Int32s
    teleports: Bytes
    status: Bytes
    weight: Float64s
    danger: Float64s
    hitches: Int64s
    spent: Float64s  # in this move
    held: Float64s
    piles: Piles
    count: int
    last_key: float


@bundle
class Flood(Bundle):
    """`search.flood`. An entry is an index into `States.touched`."""

    # The greatest reserve that has touched each state, with a margin of cols + 1 before and 2 × cols + 3 after. With
    # levels, it has a plane for each kind of step. It and `settled` are all 0 between queries.
    seen: Bytes
    settled: Bytes  # by state: the greatest reserve that has come due there
    buckets: Int32s  # the newest entry of each, or -1
    older: Int32s  # by entry
    reserve: Bytes
    gathering: Int32s
    time: int  # in units
    limit: int
    waiting: int
    newest: int  # of the entries that have just been settled
    full_lungs: int  # as a reserve; 0 if breath does not count


@bundle
class Chunks(Bundle):
    """`search.chunks`."""

    across: int  # how many there are in a row, with the margin
    rows_before: int  # how far the first lies outside the map
    cols_before: int
    key: Float64s  # by chunk, while it is queued; all inf between queries
    status: Bytes  # all 0 between queries
    touched: Int32s  # those that have one
    corners: Int32s  # once the search has ended, the first cell of each of those
    reached: Int64s  # unless it is empty, a bit for each of their cells that had a value then
    count: int
    visits: int
    is_noted: Bytes  # by state, for `diving` and `untying`; all 0 between uses
    rim_weights: Float64s  # of the chunk in hand
    rim_units: UInt16s
    keys_around: Float64s  # by direction


@bundle
class Swatch(Bundle):
    """`search.swatch`. The planes are by its own cells, row after row."""

    corner: int  # the first of those, as an index into the map that may lie off it
    width: int
    masks: Bytes
    prices: Bytes
    occupied: Bytes
    values: Bytes
    spare: Bytes


@bundle
class Enclosure(Bundle):
    """`search.enclosure`: the cells from which the goal can be reached, if the start is not among them."""

    inside: Bytes  # by cell; all 0 between uses
    cells: Int32s
    count: int


@bundle
class Light(Bundle):
    """`geometry.light`."""

    cells: Int32s
    count: int
    low: Float64s  # by beam
    high: Float64s
    next_beam: int
    last_beam: int  # where the room for the next rank's ends
    is_rough: bool  # beams have been merged, and may hold slopes that are not lit


@bundle
class Hops(Bundle):
    """`rules.hops`: those from or to one state."""

    state: Int32s
    via: Int32s
    cost: Float64s
    danger: Float64s
    count: int


@bundle
class Steps(Bundle):
    """`rules.hops`: those of one hop."""

    state: Int32s
    note: Int32s
    price: Float64s


@bundle
class Path(Bundle):
    """`output.tracing`: hops, as the state that each ends in and how it is made, from `first` to the planes' end."""

    origin: int  # the state that it starts in
    state: Int32s
    via: Int32s
    first: int
    is_doubtful: bool  # with PROPOSING: cells may have closed since the index was built, so each step is checked


@bundle
class Drawing(Bundle):
    """`output.drawn`: cells to be followed and, for each state of each, the cheapest reading up to there."""

    cells: Int32s
    cost: Float64s
    before: Int32s
    via: Int32s
    reached: int  # how many steps could be taken


@bundle
class Records(Bundle):
    """`output.records`. Both planes view the same bytes. The totals are those of the move being written."""

    floats: Float64s
    ints: Int32s
    count: int
    cost: float
    danger: float
    held: float
    hitches: int  # of all its moves
    has_danger: bool  # in any of them


@bundle
class Found(Bundle):
    """`entry`: cells with a number each, such as an area."""

    cell: Int32s
    value: Float64s
    moves: Int32s
    count: int
    is_listed: Bytes  # by cell; all 0 between queries
    next_source: int  # where a paused look for cells in range goes on
    next_candidate: int
    is_cast: bool  # the candidates are known to be in sight
    last_cast: int  # how many the latest shadow casting gave


@bundle
class Work(Bundle):
    meter: Meter
    trip: Trip
    aim: Aim
    best: Best
    states: States
    queue: Queue
    labels: Labels
    chunks: Chunks
    flood: Flood
    swatch: Swatch
    enclosure: Enclosure
    light: Light
    hops: Hops
    steps: Steps
    path: Path
    drawing: Drawing
    records: Records
    found: Found
    outcomes: Int32s  # for each trip of one call: how many records or cells it gave, or its failure
    stakes: Int64s  # by cell: added to `Crowd.counts`; all 0 between queries
    goal_marks: Bytes  # by cell; all 0 between queries
