"""Hexagons as text, in PNG files and on matplotlib's axes."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from sketch import world

import gridpath as gp
from gridpath.render import palette

each_layout = pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])


def hexes(sketch, layout):
    return world(sketch, gp.PLAIN.variant(grid=layout))


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        ("odd-r", [". ##.", " . . ~~"]),
        ("even-r", [" . ##.", ". . ~~"]),
        ("odd-q", [".   .", "  ##", ". ##~~", "  . ~~", ""]),
    ],
)
def test_text_shifts_rows_or_columns(layout, lines):
    assert gp.draw(hexes(".#./..~", layout), labels=False).split("\n") == lines


def test_a_window_keeps_the_shifted_rows_shifted():
    assert gp.draw(hexes("../#./.#", "odd-r"), window=np.s_[1:, :], labels=False).split("\n") == [" ##.", ". ##"]


def test_text_puts_thin_walls_between_hexagons():
    cell = hexes(".../.../...", "odd-r")
    cell.set_walls([((1, 1), other) for other in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 1), (2, 2)]])
    assert gp.draw(cell, labels=False).split("\n")[1:4] == ["      / \\", "   . | . | .", "      \\ /"]


@each_layout
def test_a_png_has_hexagons(layout):
    pixels = np.array(Image.open(io.BytesIO(gp.to_png(hexes(".../.#./...", layout), labels=False))))
    rows, cols = np.nonzero((pixels == palette.WALL.colour).all(axis=-1))
    height, width = np.ptp(rows) + 1, np.ptp(cols) + 1
    assert len(rows) / (height * width) == pytest.approx(0.75, abs=0.05)
    assert (height > width) == layout.endswith("r")


@each_layout
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (8, 11), (40, 300)])
def test_every_shape_of_map_is_drawn_at_every_scale(layout, shape):
    plain = gp.World.from_text("\n".join(["," * shape[1]] * shape[0]), rules=gp.PLAIN.variant(grid=layout))
    plain.set_walls([((0, col), (0, col + 1)) for col in range(shape[1] - 1)])
    plain.set_walls([((row, 0), (row + 1, 0)) for row in range(shape[0] - 1)], see_through=True)
    for size in (64, 100, 1300):
        assert max(Image.open(io.BytesIO(gp.to_png(plain, labels=False, size=size))).size) <= size
    assert all(max(map(len, gp.draw(plain, width=width, labels=False).split("\n"))) <= width for width in (20, 30, 80))


def test_on_axes_a_shifted_hexagon_is_half_a_column_further_on():
    route = gp.Pathfinder(hexes(".../.../...", "odd-r")).route((0, 0), (1, 0))
    ax = gp.plot(route, ax=Figure().subplots())
    [trail, _] = [lines for lines in ax.collections if len(lines.get_paths()) and len(lines.get_paths()[0]) == 2]
    points = (trail.get_transform() - ax.transData).transform(trail.get_paths()[0].vertices)
    np.testing.assert_allclose(points, [(0, 0), (0.5, 1)], atol=1e-9)
