"""What a kernel is asked (`Ask`), the buffers that it works in (`Work`), and the ways that it can fail."""

from ..compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, bundle
from ..compiler.jit import Switch
from ..compiler.lanes import RISE_LANES
from .heap import Heap
from .hierarchy import Hierarchy, Scratch
from .queue import Queue

# Variants of the loops.
GENERAL = Switch("general")  # levels, parity, special moves, creatures, danger, breath, stops, and any kind of goal
DETAILED = Switch("detailed")  # trails carry modes, checks, creatures and danger
AIMED = Switch("aimed")  # A*, not Dijkstra
BACKWARD = Switch("backward")  # costs to the seeds, not from them
LANDMARKS = Switch("landmarks")
GUIDED = Switch("guided")  # `ask.guide` bounds the cost to go
JUMPING = Switch("jumping")
HIERARCHY = Switch("hierarchy")
FLOODING = Switch("flooding")
LABELLED = Switch("labelled")

# Kernels cannot allocate. They return one of these, and the caller grows that buffer and asks again.
FULL_QUEUE, FULL_PATH, FULL_TRAIL, FULL_FOUND, FULL_LABELS, FULL_MOVES, UNEQUIPPED = range(-1, -8, -1)
# The answer of this variant broke a condition that it left out, so a more careful one is needed.
TOO_SIMPLE = -8
# Past a limit.
TOO_MUCH_EFFORT, TOO_LONG_A_LEAP = -9, -10
WRONG_CREATURE = -11  # the one at the start is not the mover
RESTART = -12  # within a kernel only

# What `Ask.aim` may be.
AT_CELL, AT_MARKS, AT_SEEDS, DOWNHILL = range(4)
EXACT_MARK, RANGED_MARK, DONE_MARK = 1, 2, 4

ANYONE, NOBODY = -1, -2  # as the slot of the mover: whoever stands at the start, or no creature
LANDMARK_COLUMNS = RISE_LANES


@bundle
class Crowd(Bundle):
    """The creatures, as one mover sees them."""

    counts: Int64s  # by cell: the sum of the `stake`s of those that cover it
    occupied: Bytes  # by cell: whether that is not 0, in less cache
    first_at: Int32s  # by cell: a list of the slots, each plus 1, whose own cell it is
    next_at: Int32s  # by slot, as are the rest
    anchor: Int32s
    span: Int32s
    stake: Int64s
    likeness: Bytes
    tumbles: bool


@bundle
class Jumps(Bundle):
    """What jump search reads on a uniform map."""

    pattern: Bytes  # by cell: its exits, with the diagonal ones even where the rules have none
    successors: Bytes  # by 256 × the direction of arrival + the cell's pattern
    onward: Bytes  # by direction: its successors on open ground
    bits: Int64s  # for each axis direction and 64 cells, a word of where a run stops and a word of where it forks
    layout: Int64s  # by 3 × direction: the bit of cell (0, 0) in its plane, and what a row and a column add
    scanned: int  # the directions that have runs; the others are swept a cell at a time
    diagonal: float  # strictly between 1 and 2, or 2 where there are no diagonals
    enough: float  # an answer this close to the lower bound is optimal in the true lengths


@bundle
class Ask(Bundle):
    """One question. Kernels only read it, so threads may share one."""

    has_crowd: bool
    crowd: Crowd
    mover_slot: int
    caution: float
    weighs_danger: bool  # if only to break ties
    odd: int  # the parity at the start
    lungs: float  # what consecutive wet steps may cost; inf if that cannot matter
    held: float  # how much of that is spent at the start
    ignores_breath: bool  # labels track it, to see whether it matters, but are not held to it
    has_stops: bool
    stop: Bytes  # cells that end a move
    most_moves: int
    rations: bool  # the budget is a limit of its own, not a bound on what is minimised

    aim: int
    ranged_goals: Int32s  # the cells with RANGED_MARK
    exact_goals: Int32s
    within: int
    needs_sight: bool
    guide: Float64s  # by state: no way on to the goal weighs less
    endings: Float64s  # by cell, for AT_SEEDS: what it adds to end there
    least: float  # the least value of any seed

    teleports: int  # how many; -1 for any number
    teleport_range: float  # in cells
    teleport_cost: float
    teleport_sight: bool

    regions: Int32s  # a union-find forest over positions, or empty
    unprepared: bool  # the choice among equal routes must not depend on whether the finder was prepared
    jumps: Jumps
    hierarchy: Hierarchy
    landmarks: Int32s  # by position, LANDMARK_COLUMNS potentials: none rises by more than a move costs
    landmark_unit: float
    landmark_slack: int
    landmarks_reverse: bool  # every step goes both ways and is equally long
    units: Bytes  # by position: its price as a multiple of `unit`
    unit: float

    starts: Int32s  # of a batch, or the seeds of a sweep
    start_slots: Int32s  # or empty, for ANYONE
    goals: Int32s
    amounts: Float64s  # a budget for each start or a value for each seed; if there is one, it serves all
    tallies: Int32s  # out: how many records each start gave, or its failure


@bundle
class Labels(Bundle):
    """Ways to reach states. A label is an index into these planes."""

    first: Int32s  # by state: a list of its labels that nothing dominates; 0 ends it
    next: Int32s
    state: Int32s
    parent: Int32s
    via: Int32s
    moves: Int32s
    jumps: Bytes  # teleports spent
    status: Bytes
    weight: Float64s
    danger: Float64s
    spent: Float64s  # in this move
    held: Float64s
    heap: Heap
    count: int


@bundle
class Work(Bundle):
    """One thread's buffers. Between queries `weight` is all inf, and `lifted`, `marks` and `seen` are all 0."""

    weight: Float64s  # by state: cost + caution × danger
    parent: Int32s  # by state; its complement while the state waits in the queue
    danger: Float64s
    held: Float64s
    touched: Int32s  # the states whose weight is set
    touched_count: int
    taken: Int32s  # the few states that are being expanded
    queue: Queue
    labels: Labels
    scratch: Scratch

    seen: Bytes  # for flood, with a margin of cols + 1 before it and cols + 2 after
    buckets: Int32s
    lifted: Int64s  # added to `crowd.counts` for this query
    marks: Bytes
    target: Int32s  # the goal's landmark potentials

    start: int
    goal: int
    budget: float  # with its tolerance
    bound: float  # no key from here up can matter
    pruned: bool  # something was left out for that
    haste: float  # the heuristic's price for each unit of length
    heuristic_cap: float
    keeps_parity: bool  # the way is one walk, so every second diagonal of it is dear
    best: float
    best_tie: float
    best_end: int  # a state or a label; -1 if there is none yet
    fault: int
    effort: int
    low_level: int  # a box that holds every position where the route may end
    high_level: int
    low_row: int
    high_row: int
    low_col: int
    high_col: int

    # The moves from one state.
    move_state: Int32s
    move_via: Int32s
    move_cost: Float64s
    move_danger: Float64s
    move_count: int
    # The steps of one move.
    step_cell: Int32s
    step_note: Int32s
    step_price: Float64s
    # A way, as the state that each move ends in and how it is made, from `path_first` to the end of the planes.
    path_state: Int32s
    path_via: Int32s
    path_first: int
    # Cells to be followed and, for each of them and each parity, the cheapest way to read them up to there.
    drawn_cell: Int32s
    drawn_cost: Float64s
    drawn_from: Int32s
    drawn_via: Int32s
    # Routes, as records of 24 bytes: running cost and danger as floats, then cell and note. Both planes view them.
    trail_floats: Float64s
    trail_ints: Int32s
    trail_size: int
    trail_cost: float  # of the move being written
    trail_danger: float
    trail_held: float
    # Cells with a number each, such as an area.
    found_cell: Int32s
    found_cost: Float64s
    found_moves: Int32s
    found_size: int
