"""The least key on each side and corner of a chunk's rim."""

from typing import Any

from ..bundle import Float64s
from ..intrinsics import vectorised
from ..jit import inline
from ..vectors import DOUBLE, LONG, SHORT, Vector, either, joined, load, repeated
from .cells import INF, LAST, NE, NW, RIM, SE, SIDE, SW, UNREACHED, N, bit_on_rim


def _emit_keys(builder: Any, _: Any, rim: Any, keys: Any, unit: Any, rate: Any, second: Any, *frame: Any) -> Any:
    sides = load(builder, rim, LONG(0), RIM)
    if sides.item == SHORT:
        sides = sides.equals(UNREACHED).choose(repeated(builder, DOUBLE(INF), RIM), sides.cast(DOUBLE) * unit)

    def gaps(first: Any, last: Any) -> Vector:
        low, high = (repeated(builder, builder.sitofp(end, DOUBLE), SIDE) for end in (first, last))
        places = low.like(list(range(SIDE)))
        return (low - places).greatest(places - high).greatest(low.like(0))

    def aimed() -> list[Vector]:
        down, across = gaps(*frame[:2]), gaps(*frame[2:])
        along = joined([across, down, across, down])
        beside = down.pick([lane for lane in (0, SIDE, LAST, SIDE + LAST) for _ in range(SIDE)], across)
        return [sides + (along.greatest(beside) + along.least(beside) * second) * rate]

    [sides] = either(builder, builder.fcmp_ordered("!=", rate, DOUBLE(0)), aimed, lambda: [sides])
    corners, least = sides.pick([0, 2 * SIDE + LAST, LAST, 2 * SIDE]), sides
    for width in (4, 2, 1):
        firsts = [2 * width * side + lane for side in range(4) for lane in range(width)]
        least = least.pick(firsts).least(least.pick([lane + width for lane in firsts]))
    joined([corners, least.pick([0, 2, 1, 3])]).store(keys, LONG(0))
    return LONG(0)


@vectorised(_emit_keys)
def find_keys(
    is_whole: object,
    rim: Any,
    keys: Float64s,
    unit: float,
    rate: float,
    second: float,
    top: int,
    bottom: int,
    left: int,
    right: int,
) -> int:
    """Give each of the eight directions the least key on that side or corner of the rim.

    A key is a value in units, plus `rate` times the distance to a frame, whose bounds count from the chunk's corner.
    """
    for direction in range(8):
        keys[direction] = INF
    for place in range(RIM):
        row, col = bit_on_rim(place) >> 3, bit_on_rim(place) & LAST
        down, across = max(max(top - row, row - bottom), 0), max(max(left - col, col - right), 0)
        if not (is_whole and rim[place] == UNREACHED):
            note_key(keys, place, rim[place] * unit + (max(down, across) + min(down, across) * second) * rate)
    return 0


@inline
def note_key(keys: Float64s, place: int, key: float) -> None:
    """Lower the keys of the directions that a place on the rim faces."""
    side = N + (place >> 4) + 2 * ((place >> 3) & 1)
    keys[side] = min(keys[side], key)
    if not place & SIDE and (place + 1) & LAST < 2:
        corner = (NW, NE, SW, SE)[(place >> 3) + (place & 1)]
        keys[corner] = min(keys[corner], key)
