"""What a kernel is asked. Kernels only read these, so threads share them; Python changes a copy, with `but`."""

from ..compiler.bundle import Bundle, Bytes, Float64s, Int32s, Int64s, bundle

ANYONE, NOBODY = -1, -2  # as the slot of the mover: whoever stands at the start, or no creature
FROM_SEEDS = 2**31 - 1  # as the start of a spread
AT_CELL, NEAR_CELL, AT_MARKS, AT_SEEDS, DOWNHILL = range(5)  # the kinds of goal
USUAL_SHAPE, SQUARE, DIAMOND, CIRCLE, STEPS = range(5)  # of a range
EXACT_MARK, RANGED_MARK = 1, 2  # in `Work.goal_marks`


@bundle
class Batch(Bundle):
    """Trips. A *place* is a cell, or the complement of a creature's slot."""

    starts: Int32s  # places
    goals: Int32s  # places, for routes
    budgets: Float64s  # if there is one, it serves all


@bundle
class Seeds(Bundle):
    """Where a spread begins."""

    cells: Int32s
    values: Float64s  # if there is one, it serves all
    least: float
    by_cell: Float64s  # the same as a plane, or empty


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
    foes: int  # how many cells they cover, counting overlaps


@bundle
class Goal(Bundle):
    """Where a route may end.

    AT_CELL is the trip's goal, or in range of it if that is a creature; NEAR_CELL is in range of it. AT_MARKS is on one
    of `exact` or in range of one of `ranged`. AT_SEEDS adds a seed's value. DOWNHILL is anywhere, as low on the guide
    as can be, and best of all at a seed.
    """

    kind: int
    exact: Int32s
    ranged: Int32s
    anchors: Int32s  # for each of `ranged`, the body that it is part of; empty if that cannot matter
    spans: Int32s
    within: int  # nothing in range is further along an axis. For the usual shape, it is the range
    shape: int
    least: float  # these two have their tolerance
    most: float
    needs_sight: bool
    headings: Int32s  # a few cells, of which the nearest to the ending is what the route should make straight for
    must_be_dry: bool  # for DOWNHILL, short of a seed


@bundle
class Guide(Bundle):
    """Lower bounds on what is still to come, by state. Either plane may be empty."""

    costs: Float64s
    weights: Float64s  # of (weight + stretch × cost) ÷ (1 + stretch), seeds' values included
    stretch: float


@bundle
class Breath(Bundle):
    lungs: float  # what consecutive wet steps may cost; inf if that cannot matter
    held: float  # how much of that is spent at the start
    is_waived: bool  # labels track it, to see whether it matters, but are not held to it
    dive_costs: Float64s  # by state: no step from air into water is made for less; see `dominance.choose_home`
    band_width: float
    most_labels: int  # past this many, give up on bands so narrow; 0 for never


@bundle
class Moves(Bundle):
    most: int
    limits_spending: bool  # the budget is a limit of its own, not a bound on what is minimised
    stop: Bytes  # cells that end a move, or empty
    per_danger: float  # how many moves a unit of danger counts for


@bundle
class Teleports(Bundle):
    uses: int  # -1 for any number
    range: float  # in cells
    cost: float
    needs_sight: bool


@bundle
class Units(Bundle):
    """Prices as small whole multiples of one unit, for the loops that count."""

    plane: Bytes  # laid out as `Grid.price` is, with `LINE_LANES` to spare
    unit: float
    dear_slopes: int  # how many prices of a step up or down are above that of a level step to the same cell


@bundle
class Ask(Bundle):
    has_crowd: bool
    has_claims: bool  # `Work.stakes` may put creatures on empty cells
    crowd: Crowd
    blockers: int  # the stakes of those who cannot be passed
    mover: int  # its slot
    caution: float
    breaks_ties: bool  # by danger, and then by hitches
    backward: bool  # costs to the seeds, not from them
    odd: int  # the parity at the start
    breath: Breath
    moves: Moves
    teleports: Teleports
    goal: Goal
    guide: Guide
    seeds: Seeds
    units: Units
    regions: Bundle  # of the two indexes that the strategy names; only their own hooks read them
    index: Bundle
