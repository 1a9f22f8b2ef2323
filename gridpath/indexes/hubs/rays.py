"""A table of how far each cell sees in each direction, and the scan that lists the corners in its sight."""

from collections.abc import Iterator

import numpy as np

from ...compiler.bits import quotient
from ...compiler.bundle import Bundle, Bytes, Float64s, Int32s, bundle
from ...compiler.jit import Switch, helper, inline, kernel
from ...compiler.lanes import prefetch
from ...kernels.geometry.directions import (
    EAST,
    LEVEL_DIRECTIONS,
    NORTH,
    NORTH_EAST,
    NORTH_WEST,
    SOUTH,
    SOUTH_EAST,
    SOUTH_WEST,
    STEPS,
    WEST,
)

_, ROW_STEPS, COL_STEPS = zip(*STEPS[:LEVEL_DIRECTIONS], strict=True)
# By diagonal: the axis directions on its two sides. Each of those is on the left of one.
_LEFT, _RIGHT = (WEST, EAST, NORTH, SOUTH), (NORTH, SOUTH, EAST, WEST)
_STOPS = 128  # a ray's flag: it ends at a cell of interest, not at a wall
_LONG = 127  # a ray's other bits count its steps; this many means "or more"
_UNLIMITED = 1 << 62
_LOOK_AHEAD = 6  # steps along a diagonal, each of which is in another line of the cache
_SLICE_CELLS = 1 << 21

NEAREST = Switch("nearest")  # for rays that stop at every corner


@bundle
class Rays(Bundle):
    """A straight ray stops at a corner. A diagonal one also stops where a straight ray on either side of it would."""

    cols: int
    diagonal: float  # the length of a diagonal step
    table: Bytes  # at 8 * cell + direction
    corners: Bytes  # as in `Survey`; only NEAREST reads it


@bundle
class Survey(Bundle):
    """For each cell, one bit a direction."""

    legal: Bytes  # the steps that may be taken
    corners: Bytes  # the blocked cells that make this one a corner


@bundle
class Sightings(Bundle):
    """The corners that a scan found. Each is reached by diagonal steps and then straight ones."""

    count: int
    cell: Int32s
    cost: Float64s
    vertical: Bytes  # whether the straight steps run along a column


def new_sightings(corners: int) -> Sightings:
    room = corners + 1  # a scan writes each candidate before it knows whether it counts
    return Sightings(cell=np.empty(room, np.int32), cost=np.empty(room), vertical=np.empty(room, np.uint8))


def survey_of(open_cells: np.ndarray) -> Survey:
    rows, cols = open_cells.shape
    padded = np.pad(open_cells, 1)
    beside = [
        padded[1 + down :][:rows, 1 + right :][:, :cols] for down, right in zip(ROW_STEPS, COL_STEPS, strict=True)
    ]
    legal, corners = np.zeros((2, rows, cols), np.uint8)
    for direction, ahead in enumerate(beside):
        bit, may_leave = np.uint8(1 << direction), open_cells
        if direction < NORTH:
            may_leave = open_cells & beside[_LEFT[direction]] & beside[_RIGHT[direction]]
            corners |= (may_leave & ~ahead) * bit
        legal |= (may_leave & ahead) * bit
    return Survey(legal=legal.ravel(), corners=corners.ravel())


def cast_rays(rays: Rays, survey: Survey, *, past_only: bool) -> Iterator[float]:
    """Fill the table, yielding the fraction done.

    With `past_only`, a corner stops only the straight rays that have just passed its blocked cell. Those are jump
    points: a route that takes its diagonal steps as early as it can has no reason to turn anywhere else.
    """
    cells = len(survey.legal)
    for turn, direction in enumerate(reversed(range(LEVEL_DIRECTIONS))):  # diagonal rays are made from straight ones
        behind = sum(1 << slant for slant in range(NORTH) if direction ^ 1 in (_LEFT[slant], _RIGHT[slant]))
        for done in range(0, cells, _SLICE_CELLS):
            cast_slice(rays, survey, direction, behind if past_only else 255, done, min(done + _SLICE_CELLS, cells))
            yield (turn + done / cells) / 8


@kernel
def cast_slice(rays: Rays, survey: Survey, direction: int, stop_bits: int, begin: int, end: int) -> None:
    table, stride = rays.table, _stride(rays, direction)
    for turn in range(begin, end):
        cell = len(survey.legal) - 1 - turn if stride > 0 else turn  # each ray is one step longer than the next cell's
        ray = 0
        if survey.legal[cell] >> direction & 1:
            ahead = cell + stride
            stops = survey.corners[ahead] & stop_bits
            if direction < NORTH:
                stops |= (table[8 * ahead + _LEFT[direction]] | table[8 * ahead + _RIGHT[direction]]) & _STOPS
            ray = _STOPS if stops else table[8 * ahead + direction]
            ray += ray & _LONG != _LONG
        table[8 * cell + direction] = ray


@inline
def _stride(rays: Rays, direction: int) -> int:
    return ROW_STEPS[direction] * rays.cols + COL_STEPS[direction]


@inline
def _steps_to_stop(rays: Rays, cell: int, direction: int, stride: int) -> int:
    """Return how far away a ray stops, or 0 if it meets a wall first."""
    steps, ray = 0, rays.table[8 * cell + direction]
    while ray == _STOPS | _LONG:
        steps += _LONG - 1
        ray = rays.table[8 * (cell + steps * stride) + direction]
    return steps + max(ray - _STOPS, 0)


@inline
def _note(seen: Sightings, cell: int, cost: float, direction: int, counts: bool) -> None:
    count = seen.count
    seen.cell[count], seen.cost[count], seen.vertical[count] = cell, cost, direction <= SOUTH
    seen.count = count + counts  # a branch here could not be predicted


@inline
def _look(rays: Rays, seen: Sightings, cell: int, cost: float, direction: int, stride: int, limit: int) -> int:
    """Note the corner that stops a straight ray, if it is under `limit` steps away. Return the next ray's limit."""
    steps = _steps_to_stop(rays, cell, direction, stride)
    found = (steps > 0) & (steps < limit)
    _note(seen, cell + steps * stride, cost + steps, direction, found)
    return steps if NEAREST and found else limit


@helper
def scan(rays: Rays, origin: int, seen: Sightings) -> None:
    """List the corners where the rays from a cell stop, and those from the cells on its diagonals.

    With NEAREST, list only those that it reaches with its steps in any order, never by way of another corner. That
    holds both ways or neither. Walls need no limit of their own: the first ray to get past one stops at its corner.
    """
    seen.count = 0
    for diagonal in range(NORTH):
        for steps in range(1, _LOOK_AHEAD):
            prefetch(rays.table, 8 * (origin + steps * _stride(rays, diagonal)))
    for diagonal in range(NORTH):
        left, right = _LEFT[diagonal], _RIGHT[diagonal]
        left_stride, right_stride = _stride(rays, left), _stride(rays, right)
        slant = left_stride + right_stride
        left_limit = _look(rays, seen, origin, 0.0, left, left_stride, _UNLIMITED)
        right_limit = _steps_to_stop(rays, origin, right, right_stride) if NEAREST else 0  # noted in its turn as `left`
        right_limit = right_limit if right_limit else _UNLIMITED
        cell, cost = origin, 0.0
        while True:
            steps = _steps_to_stop(rays, cell, diagonal, slant)
            if steps == 0:
                break
            cell += steps * slant
            cost += steps * rays.diagonal
            prefetch(rays.table, 8 * (cell + _LOOK_AHEAD * slant))
            if NEAREST and rays.corners[cell]:
                _note(seen, cell, cost, left, True)
                break
            left_limit = _look(rays, seen, cell, cost, left, left_stride, left_limit)
            right_limit = _look(rays, seen, cell, cost, right, right_stride, right_limit)


@inline
def offset(rays: Rays, origin: int, target: int) -> tuple[int, int]:
    """Return how many rows down and columns to the right `target` lies."""
    down = quotient(target, rays.cols) - quotient(origin, rays.cols)
    return down, target - origin - down * rays.cols


@inline
def open_distance(rays: Rays, origin: int, target: int) -> float:
    """Return the length of the shortest route if nothing were in the way."""
    down, right = offset(rays, origin, target)
    return min(abs(down), abs(right)) * rays.diagonal + abs(abs(down) - abs(right))


@inline
def bend(rays: Rays, origin: int, target: int) -> int:
    """Return the cell where a route that takes its diagonal steps first turns straight."""
    down, right = offset(rays, origin, target)
    steps = min(abs(down), abs(right))
    return origin + (steps if down > 0 else -steps) * rays.cols + (steps if right > 0 else -steps)


@helper
def is_direct(rays: Rays, origin: int, target: int) -> bool:
    """Tell whether the route that takes its diagonal steps first is legal."""
    down, right = offset(rays, origin, target)
    slanted = (SOUTH_EAST if right > 0 else SOUTH_WEST) if down > 0 else (NORTH_EAST if right > 0 else NORTH_WEST)
    straight = (SOUTH if down > 0 else NORTH) if abs(down) > abs(right) else (EAST if right > 0 else WEST)
    steps = min(abs(down), abs(right))
    turn = origin + steps * _stride(rays, slanted)
    return _is_clear(rays, origin, slanted, steps) and _is_clear(rays, turn, straight, abs(abs(down) - abs(right)))


@inline
def _is_clear(rays: Rays, cell: int, direction: int, steps: int) -> bool:
    while steps > 0:
        run = rays.table[8 * cell + direction] & _LONG
        if run == 0:
            return False
        cell += run * _stride(rays, direction)
        steps -= run
    return True
