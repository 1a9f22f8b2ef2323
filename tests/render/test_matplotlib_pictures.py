import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import gridpath as gp
from gridpath.render import palette


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure()).figure.subplots()


def colour_at(ax, row, col):
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transData.transform((col, row))
    return pytest.approx(tuple(image[int(len(image) - y), int(x), :3].tolist()), abs=2)


def key_texts(ax):
    (key,) = ax.child_axes
    return [text.get_text() for text in key.texts]


@pytest.mark.parametrize("window", [None, np.s_[1:, 2:]])
def test_x_is_the_column_and_y_the_row(ax, window):
    route = gp.Pathfinder(gp.World.from_text(".....\n...#.\n.....")).route((2, 0), (2, 4))
    assert gp.plot(route, ax=ax, window=window) is ax
    assert colour_at(ax, 1, 3) == palette.WALL.colour
    assert colour_at(ax, 1, 4) == palette.FLOOR.colour
    assert colour_at(ax, 2, 3) == palette.mode_looks(["walk"])[0].colour


def test_names_are_neither_formulas_nor_hidden(ax):
    room = gp.World(np.ones((2, 2, 2)))
    room.place(r"$\broken{$", (0, 0, 0), team=r"_$\broken{$")
    gp.plot(room, ax=ax).figure.canvas.draw()
    assert key_texts(ax) == ["floor", r"_$\broken{$"]
    assert {r"$\broken{$", "level 0", "level 1"} <= {text.get_text() for text in ax.texts}


def test_a_field_gets_a_colour_bar_on_a_new_figure():
    ax = gp.plot(gp.Pathfinder(np.ones((1, 8))).field([(0, 0)]))
    pyplot.close(ax.figure)
    assert {"field  0", "7"} <= set(key_texts(ax))


def test_the_key_is_on_the_figure_under_the_map_and_replaces_an_earlier_one(ax):
    gp.plot(gp.World([[0]]), ax=ax)
    gp.plot(gp.World(np.ones((9, 9))), np.eye(9), ax=ax).figure.canvas.draw()
    (key,) = ax.child_axes
    assert (key.bbox.y0, key.bbox.y1) == pytest.approx((0, ax.bbox.y0), abs=1)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 8.5), (8.5, -0.5))


def test_a_window_is_drawn_and_named(ax):
    room = gp.World([[1, 1]])
    room.set_wall((0, 0), (0, 1), see_through=True)
    gp.plot(room, ax=ax)
    assert key_texts(ax) == ["floor", "window"]
    assert colour_at(ax, 0, 0.65) == palette.WINDOW.colour


def test_refuses_what_is_not_one_axes(ax):
    with pytest.raises(gp.InvalidTypeError, match="Figure"):
        gp.plot(gp.World([[1]]), ax=ax.figure)


def test_without_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(gp.MissingExtraError, match=r"\.\[plot\]"):
        gp.plot(gp.World([[1]]))
