"""The cells that shapes cover, and the steps that their outlines cross.

Points are `(row, col)`, with a cell's centre at its index plus ½. All the shapes of a call are worked on at once, in
time proportional to the rows and columns of the map that their edges pass.
"""

import math
from typing import NamedTuple

import numpy as np

from gridpath.formats.crossings import crossed_steps, step_cells
from gridpath.formats.tiled.shapes import Form, Shape
from gridpath.model.errors import LimitError

MAX_EDGE_ROWS = 2**23
_DECIMALS = 7  # a quarter turn leaves an edge slightly askew
_ON_EDGE = 1e-6

# A step along an axis that touches an outline is stopped, as a centre that touches one is covered. A diagonal step
# that only grazes a corner is left to the corner rule, as it is beside a wall tile. So outlines are grown for the one
# and shrunk for the other, each by more than the margins of `crossed_steps`.
_GROWTH, _SHRINKAGE = 2e-4, 2e-3

_Runs = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # owner, row, least and greatest column, as floats


class Spans(NamedTuple):
    """Runs of flat cell indices, in the order of `owners`, which are positions in the list of shapes."""

    owners: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    def cells(self, which: slice | np.ndarray = slice(None)) -> np.ndarray:
        """Return the flat index of each cell in some of the runs, once."""
        order = np.argsort(self.starts[which])
        starts, stops = self.starts[which][order], np.maximum.accumulate(self.stops[which][order])
        starts[1:] = np.maximum(starts[1:], stops[:-1])
        return ranges(starts, stops - starts)[1]


def covered_spans(shapes: list[Shape], size: tuple[int, int]) -> Spans:
    """Return the cells of a map of `size` whose centres are in a shape or on its edge. A polyline covers none."""
    runs = [*_polygon_runs(shapes, size[0]), _ellipse_runs(shapes, size[0])]
    owners, rows, least, greatest = map(np.concatenate, zip(*runs, strict=True))
    starts = np.ceil(least - _ON_EDGE).clip(0, size[1]).astype(np.int64)
    stops = (np.floor(greatest + _ON_EDGE) + 1).clip(0, size[1]).astype(np.int64)
    kept = np.flatnonzero(starts < stops)
    kept = kept[np.argsort(owners[kept], kind="stable")]
    return Spans(owners[kept], (rows * size[1] + starts)[kept], (rows * size[1] + stops)[kept])


def outline_steps(shapes: list[Shape], size: tuple[int, int], has_corners: bool = True) -> np.ndarray:
    """Return the steps that cross an outline or a polyline, as n × 2 cells."""
    lines = [np.stack([points[:-1], points[1:]], axis=1) for form, points in shapes if form is Form.POLYLINE]
    rings = [_ring(shape) for shape in shapes if shape.form is not Form.POLYLINE]
    owners, edges = _edges(rings)
    long_enough = (edges[:, 0] != edges[:, 1]).any(axis=1)
    owners, edges = owners[long_enough], edges[long_enough]
    outward = _outward(owners, edges)
    steps = []
    for margin, diagonal in ((_GROWTH, False), (-_SHRINKAGE if has_corners else _GROWTH, True)):
        keys = crossed_steps(np.concatenate([edges + margin * outward, *lines]), size)
        crossed = step_cells(np.unique(keys), size)
        steps.append(crossed[(crossed[:, 0] != crossed[:, 1]).all(axis=1) == diagonal])
    return np.concatenate(steps)


def clear_of(steps: np.ndarray, covered: np.ndarray, width: int) -> np.ndarray:
    """Return the steps that have neither end among some flat indices."""
    return steps[~np.isin(steps @ (width, 1), covered).any(axis=1)]


def on_map(cells: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """Return those of n cells, or of n steps, that are wholly on a map of `size`."""
    return cells[((cells >= 0) & (cells < size)).all(axis=tuple(range(1, cells.ndim)))]


def _polygon_runs(shapes: list[Shape], height: int) -> tuple[_Runs, _Runs]:
    """Return the runs along the polygons' edges, and those inside them by the even-odd rule."""
    positions = _positions(shapes, Form.POLYGON)
    owners, edges = _edges([shapes[position].points for position in positions])
    (row_a, col_a), (row_b, col_b) = np.round(edges - 0.5, _DECIMALS).transpose(1, 2, 0)
    bottom, is_level = np.maximum(row_a, row_b), row_a == row_b
    edge, rows = _rows_between(np.minimum(row_a, row_b), bottom, height)
    slope = (col_b - col_a) / np.where(is_level, 1, row_b - row_a)
    cols = col_a[edge] + (rows - row_a[edge]) * slope[edge]
    far_cols = np.where(is_level[edge], col_b[edge], cols)
    owners = positions[owners[edge]]
    # Leaving out each edge's lowest point makes every row cross a polygon an even number of times.
    crossings = np.flatnonzero(rows < bottom[edge])
    crossings = crossings[np.lexsort((cols[crossings], rows[crossings], owners[crossings]))]
    entering, leaving = crossings[::2], crossings[1::2]
    along = owners, rows, np.minimum(cols, far_cols), np.maximum(cols, far_cols)
    return along, (owners[entering], rows[entering], cols[entering], cols[leaving])


def _ellipse_runs(shapes: list[Shape], height: int) -> _Runs:
    positions = _positions(shapes, Form.ELLIPSE)
    centre, first, second = _axes(np.array([shapes[position].points for position in positions]).reshape(-1, 4, 2))
    centre = centre - 0.5
    reach = np.maximum(np.hypot(first[:, 0], second[:, 0]), _ON_EDGE)  # from the centre to the top
    lean = (first[:, 0] * first[:, 1] + second[:, 0] * second[:, 1]) / reach
    widest = np.abs(_cross(first, second)) / reach
    owner, rows = _rows_between(centre[:, 0] - reach - _ON_EDGE, centre[:, 0] + reach + _ON_EDGE, height)
    share = ((rows - centre[owner, 0]) / reach[owner]).clip(-1, 1)
    middle, half = centre[owner, 1] + share * lean[owner], widest[owner] * np.sqrt(1 - share**2)
    return positions[owner], rows, middle - half, middle + half


def _ring(shape: Shape) -> np.ndarray:
    """Return a closed shape's corners. An ellipse gets enough to stay within about a thousandth of a cell."""
    if shape.form is Form.POLYGON:
        return shape.points
    centre, first, second = _axes(shape.points)
    radius = max(math.hypot(*first), math.hypot(*second))
    angles = np.linspace(0, 2 * np.pi, 4 * min(math.ceil(16 * math.sqrt(radius)) + 1, 256), endpoint=False)
    return centre + np.outer(np.cos(angles), first) + np.outer(np.sin(angles), second)


def _axes(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the centre of each ellipse, and the two half axes."""
    a, b, c, d = np.moveaxis(corners, -2, 0)
    return (a + c) / 2, (b - a) / 2, (d - a) / 2


def _edges(rings: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return each edge's position among the rings, and its two ends."""
    owners = np.repeat(np.arange(len(rings)), np.array([len(ring) for ring in rings], np.int64))
    points = np.concatenate([np.zeros((0, 2)), *rings])
    return owners, np.stack([points, points[_following(owners)]], axis=1)


def _following(owners: np.ndarray) -> np.ndarray:
    """Return the position of the next item round each ring."""
    following = np.arange(1, len(owners) + 1)
    last = np.flatnonzero(np.diff(owners, append=-1))
    following[last] = np.searchsorted(owners, owners[last])
    return following


def _outward(owners: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Return the direction in which each end of each edge moves as its ring grows."""
    along = edges[:, 1] - edges[:, 0]
    winding = np.sign(np.bincount(owners, _cross(edges[:, 0], along)))[owners]
    normals = along[:, ::-1] * (1, -1) * (winding / np.maximum(np.hypot(*along.T), _ON_EDGE))[:, None]
    following = _following(owners)
    at_ends = normals + normals[following]
    at_starts = np.empty_like(at_ends)
    at_starts[following] = at_ends
    return np.stack([at_starts, at_ends], axis=1)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _positions(shapes: list[Shape], form: Form) -> np.ndarray:
    return np.flatnonzero([shape.form is form for shape in shapes])


def _rows_between(top: np.ndarray, bottom: np.ndarray, height: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each row of the map from a `top` to its `bottom`, after the position of that pair."""
    first, stop = np.ceil(top).clip(0, height).astype(np.int64), (np.floor(bottom) + 1).clip(0, height).astype(np.int64)
    if (stop - first).sum() > MAX_EDGE_ROWS:
        raise LimitError(f"the edges of the shapes pass more than the limit of {MAX_EDGE_ROWS:,} rows in all")
    return ranges(first, stop - first)


def ranges(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return all the numbers of many ranges, after the position of the range that each is from."""
    owner = np.repeat(np.arange(len(starts)), counts)
    return owner, np.arange(len(owner)) + (starts + counts - np.cumsum(counts))[owner]
