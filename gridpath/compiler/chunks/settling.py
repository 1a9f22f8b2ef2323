"""Taking every step within a chunk, in sweeps along its rows and columns, until nothing falls."""

import functools
from typing import Any

from ..bits import shift_up
from ..bundle import Bytes, Float64s
from ..intrinsics import vectorised
from ..vectors import (
    DOUBLE,
    LONG,
    SHORT,
    Vector,
    either,
    fixed_point,
    joined,
    load,
    transposed,
)
from .cells import (
    ACROSS,
    DOWN,
    INF,
    LAST,
    NE,
    NW,
    RIM,
    SE,
    SIDE,
    SW,
    UNREACHED,
    E,
    N,
    S,
    W,
    bit_on_rim,
    cell_in_chunk,
    load_rows,
    row_starts,
)

MOST_WHOLE = UNREACHED - 512  # no step from a whole number up to this can overflow
OVERFLOWED = 1  # as the bits of a rim, on which a corner has two places, this means nothing else
# By direction of a sweep and by lane that a step comes from: the direction of that neighbour, along rows and columns.
_SOURCES = {
    1: {-1: (NW, NW), 0: (N, W), 1: (NE, SW)},
    -1: {-1: (SW, NE), 0: (S, E), 1: (SE, SE)},
}
_ROW, _COLUMN, _OFFSETS = 0, 1, (0, -1, 1)
# Lines and directions. Each step waits for the one before it, so the two sweeps take turns.
_SWEEPS = [turn for line in range(1, SIDE) for turn in ((line, 1), (LAST - line, -1))]


def _both_ways(rows: list[Vector]) -> list[Vector]:
    """Put each column beside the row of its number, so that one sweep goes both down and across."""
    return [joined(pair) for pair in zip(rows, transposed(rows), strict=True)]


def _from_lane(line: Vector, offset: int) -> Vector:
    lanes = [lane + offset if 0 <= (lane & LAST) + offset < SIDE else line.lanes for lane in range(line.lanes)]
    return line.pick(lanes, line.like(0)) if offset else line


def _step_costs(
    builder: Any, backward: Any, masks: list[Vector], prices: dict[int, list[Vector]], axes: tuple[int, ...]
) -> list[Vector]:
    """Return what each step of the sweeps costs, in their order. One that is not legal costs infinity.

    `prices` is by the lane that a step comes from. Each eight lanes are a row or a column, as `axes` says.
    """

    def cost(line: int, sweep: int, offset: int, backward: bool) -> Vector:
        price = _from_lane(prices[offset][line - sweep], offset) if backward else prices[offset][line]
        bits = [(0 <= lane + offset < SIDE) << _SOURCES[sweep][offset][axis] for axis in axes for lane in range(SIDE)]
        return masks[line].has(bits).choose(price, price.infinity)

    def costs(backward: bool) -> list[Vector]:
        return [cost(line, sweep, offset, backward) for line, sweep in _SWEEPS for offset in prices]

    return either(builder, backward, lambda: costs(True), lambda: costs(False))


def _swept(layers: list[list[Vector]], costs: list[Vector]) -> list[list[Vector]]:
    layers, steps, offsets = [list(lines) for lines in layers], iter(costs), _OFFSETS[: len(costs) // len(_SWEEPS)]
    for line, sweep in _SWEEPS:
        for offset in offsets:
            cost = next(steps)
            for layer, lines in enumerate(layers):
                weight = _from_lane(layers[~layer if offset else layer][line - sweep], offset) + cost
                lines[line] = lines[line].least(weight + cost if offset and layer < len(layers) - 1 else weight)
    return layers


def _settle_whole(builder: Any, rows: list[Vector], masks: list[Vector], prices: list[Vector], backward: Any) -> Any:
    """A register has room for a row and a column. Return the rim as it was, and the rows and the rim as they are."""
    packed = _both_ways([mask | price.cast(SHORT) << 8 for mask, price in zip(masks, prices, strict=True)])
    prices = [line >> 8 for line in packed]
    masks = [price.equals(0).choose(line.like(0), line) for price, line in zip(prices, packed, strict=True)]
    costs = _step_costs(builder, backward, masks, dict.fromkeys(_OFFSETS, prices), (_ROW, _COLUMN))

    def step(lines: list[Vector]) -> list[Vector]:
        return [
            line.least(other.pick([*range(SIDE, 2 * SIDE), *range(SIDE)]))
            for layer in _swept(_layers(lines), costs)
            for line, other in zip(layer, transposed(layer), strict=True)
        ]

    def rim(lines: list[Vector]) -> Vector:
        return joined([line for layer in _layers(lines) for line in layer[::LAST]])

    before = [line for layer in _layers(rows) for line in _both_ways(layer)]
    after = fixed_point(builder, before, step, Vector.differs)
    return rim(before), [line.split(SIDE)[0] for line in after], rim(after)


def _layers(lines: list[Vector]) -> list[list[Vector]]:
    return [lines[first : first + SIDE] for first in range(0, len(lines), SIDE)]


def _settle_floats(
    builder: Any, rows: list[Vector], masks: list[Vector], prices: list[Vector], backward: Any, *terms: Any
) -> Any:
    """There are no registers to spare, so columns take their turn after the rows, and leave the diagonals to them."""
    diagonal, dangers, caution, slack = terms
    wide = [mask.cast(LONG) for mask in masks]
    turned = [mask.cast(LONG) for mask in transposed(masks)]
    plain = [*prices, *(price * diagonal for price in prices)]

    def with_danger() -> list[Vector]:
        return [price + danger * caution for price, danger in zip(plain, 2 * dangers(), strict=True)]

    weights = either(builder, builder.fcmp_ordered("!=", caution, DOUBLE(0)), with_danger, lambda: plain)
    straight, slanted, across = weights[:SIDE], weights[SIDE:], transposed(weights[:SIDE])

    def unless_closed(masks: list[Vector], prices: list[Vector]) -> list[Vector]:
        """Going forward, such a cell's own price is enough."""
        closed = (price.equals(INF).choose(mask.like(0), mask) for price, mask in zip(prices, masks, strict=True))
        return either(builder, backward, lambda: list(closed), lambda: masks)

    down = _step_costs(builder, backward, unless_closed(wide, prices), {0: straight, -1: slanted, 1: slanted}, (_ROW,))
    along = _step_costs(builder, backward, unless_closed(turned, across), {0: across}, (_COLUMN,))

    def step(lines: list[Vector]) -> list[Vector]:
        return transposed(*_swept([transposed(*_swept([lines], down))], along))

    after = fixed_point(builder, rows, step, lambda new, old: new + slack < old)
    return joined(_both_ways(rows)[::LAST]), after, joined(_both_ways(after)[::LAST])


def _emit_settle(builder: Any, values: Any, firsts: Any, rim: Any, corner: Any, cols: Any, *terrain: Any) -> Any:
    masks, barred, prices, diagonal, dangers, caution, backward, slack = terrain
    layers = (builder.extract_value(firsts, layer) for layer in range(firsts.type.count))
    starts = [start for first in layers for start in row_starts(builder, first, cols)]
    rows = [load(builder, values, start, SIDE) for start in starts]
    prices, masks = (load_rows(builder, plane, corner, cols) for plane in (prices, masks))
    masks, is_whole = [row.cast(SHORT) for row in masks], rows[0].item == SHORT

    def unbarred(row: int) -> Vector:
        bits = masks[row].like(builder.trunc(builder.lshr(barred, LONG(SIDE * row)), SHORT))
        return bits.has([1 << lane for lane in range(SIDE)]).choose(bits.like(0), masks[row])

    has_barred = builder.icmp_unsigned("!=", barred, LONG(0))
    legal = either(builder, has_barred, lambda: [unbarred(row) for row in range(SIDE)], lambda: masks)
    if is_whole:
        old, rows, new = _settle_whole(builder, rows, legal, prices, backward)
    else:
        terms = diagonal, lambda: load_rows(builder, dangers, corner, cols), caution, slack
        old, rows, new = _settle_floats(builder, rows, legal, prices, backward, *terms)
    for row, start in zip(rows, starts, strict=True):
        row.store(values, start)
    has_fallen = new.differs(old) if is_whole else new + slack < old
    has_fallen.choose(new, new.infinity).store(rim, LONG(0))
    if is_whole:
        highest = functools.reduce(Vector.greatest, (row.wrapped_sum(1) for row in rows))
        return builder.select((highest.like(MOST_WHOLE + 1) < highest).any(), LONG(OVERFLOWED), has_fallen.bits())
    return has_fallen.bits()


@vectorised(lambda builder, is_whole, *operands: _emit_settle(builder, *operands))
def settle(
    is_whole: object,
    values: Any,
    firsts: tuple[int, ...],
    rim: Any,
    corner: int,
    cols: int,
    masks: Bytes,
    barred: int,
    prices: Any,
    diagonal: float,
    dangers: Float64s,
    caution: float,
    backward: bool,
    slack: float,
) -> int:
    """Lower a chunk's values by the steps within it, until none falls by more than `slack`.

    A cell's mask has the directions that its value may come from, unless it has no price or its bit is `barred`. A step
    weighs its length × price + caution × danger, of the cell that takes the value or, backward, gives it.

    `firsts` has the chunk's corner in each layer of `values`. Whole numbers may have two, and then a diagonal step
    leads from one to the other, and is twice as long into the first.

    `rim` gets the values that fell there, and infinity for the rest. Return a bit for each of those, or OVERFLOWED.
    """
    unreached, has_fallen, fallen, last = UNREACHED if is_whole else INF, True, 0, len(firsts) - 1
    for place in range(RIM * len(firsts)):
        rim[place] = values[cell_in_chunk(firsts[place // RIM], cols, bit_on_rim(place))]
    while has_fallen:
        has_fallen = False
        for state in range(SIDE * SIDE * len(firsts)):
            layer, bit = state >> 6, state & 63
            cell, own = cell_in_chunk(corner, cols, bit), cell_in_chunk(firsts[layer], cols, bit)
            if is_whole and MOST_WHOLE < values[own] < UNREACHED:
                fallen = OVERFLOWED
            for direction in range(8 if 0 < prices[cell] < INF and not (barred >> bit) & 1 else 0):
                down, across = DOWN[direction], ACROSS[direction]
                if (masks[cell] >> direction) & 1 and 0 <= (bit >> 3) + down < SIDE and 0 <= (bit & 7) + across < SIDE:
                    gap, is_diagonal = down * cols + across, direction < N
                    paid = cell + gap if backward else cell
                    weight = float(prices[paid]) * (diagonal + (layer < last) if is_diagonal else 1.0)
                    weight += caution * dangers[paid] if caution else 0.0
                    weight += values[cell_in_chunk(firsts[last - layer if is_diagonal else layer], cols, bit) + gap]
                    if weight < values[own]:
                        has_fallen |= weight + slack < values[own]
                        values[own] = weight
    for place in range(0 if fallen else RIM * len(firsts)):
        value = values[cell_in_chunk(firsts[place // RIM], cols, bit_on_rim(place))]
        is_new = value + slack < rim[place]
        rim[place], fallen = value if is_new else unreached, fallen | shift_up(int(is_new), place)
    return fallen
