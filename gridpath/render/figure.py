"""Paints a sheet, its rulers and its key on matplotlib axes."""

from typing import Any

import numpy as np

from gridpath.model.checking import flag
from gridpath.model.errors import InvalidTypeError, require
from gridpath.render import palette
from gridpath.render.backdrop import art_of_levels
from gridpath.render.key import Key
from gridpath.render.scene import Scene
from gridpath.render.sheet import Label, Lines, Mark, Numbers, Polygons, Sheet, Tile
from gridpath.render.subject import gather

RASTER_SIZE = 1024
TEXT_POINTS = 8  # of the rulers and the key
KEY_TEXT_PIXELS = 24  # enough for a swatch to show its texture
KEY_LABEL = "gridpath key"
AS_TYPED = {"parse_math": False, "usetex": False}  # or a "$" in a name would start a formula


def plot(
    thing: object,
    *overlays: object,
    ax: Any = None,
    window: object = None,
    labels: bool = True,
    numbers: bool = False,
    art: Any = None,
) -> Any:
    """Draw on the matplotlib axes `ax`, or on those of a new figure, and return them.

    The arguments are those of `to_png`. x is the column and y the row, as in `imshow`, so `ax.plot(col, row, "o")`
    marks a cell. With several levels that holds for the first, and the others stand beside it. A shifted hexagon lies
    half a column or row further on.

    Needs the `plot` extra. Raises `GridpathError` as `draw` does.
    """
    labels = flag(labels, "labels")
    if ax is not None and not isinstance(ax, _matplotlib("axes").Axes):
        raise InvalidTypeError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}.")
    subject = gather((thing, *overlays))
    scene = Scene(subject, subject.box(window))
    sheet = Sheet(scene, RASTER_SIZE, art_of_levels(art, subject.world), flag(numbers, "numbers"))
    if ax is None:
        _, ax = _matplotlib("pyplot").subplots(figsize=(10, 6), layout="compressed")

    origin = scene.box.low[:0:-1] - sheet.first / sheet.spacing
    (left, top), (right, bottom) = origin, origin + np.array([sheet.width, sheet.height]) / sheet.spacing
    from_pixels = _matplotlib("transforms").Affine2D().scale(*1 / sheet.spacing).translate(*origin)
    points_per_pixel = min(ax.bbox.width / sheet.width, ax.bbox.height / sheet.height) * 72 / ax.figure.dpi
    _paint(ax, sheet.marks(), points_per_pixel, from_pixels + ax.transData)
    ax.set(xlim=(left, right), ylim=(bottom, top), frame_on=scene.shape[0] == 1)
    ax.set_aspect(sheet.spacing[1] / sheet.spacing[0])
    ax.fmt_xdata = ax.fmt_ydata = "{:.0f}".format
    if not labels:
        ax.set_axis_off()
        return ax
    for index, axis in enumerate((ax.xaxis, ax.yaxis)):
        ruler = sheet.ruler(index, TEXT_POINTS / points_per_pixel)
        places, texts = [origin[index] + at / sheet.spacing[index] for at, _ in ruler], [text for _, text in ruler]
        axis.set_ticks(places, texts, size=TEXT_POINTS)
    _add_key(ax, sheet, sheet.width * points_per_pixel)
    return ax


def _add_key(ax: Any, sheet: Sheet, width_in_points: float) -> None:
    """Hang the key under the map, on axes of its own that keep their size in points, as text does."""
    em, points_per_pixel, transforms = KEY_TEXT_PIXELS, TEXT_POINTS / KEY_TEXT_PIXELS, _matplotlib("transforms")
    key = Key(sheet, _length, em, top=3 * em, width=round(width_in_points / points_per_pixel))
    scale = transforms.Affine2D().scale(points_per_pixel / 72) + ax.figure.dpi_scale_trans
    under = scale + transforms.ScaledTranslation(0, 0, ax.transAxes)
    for earlier in [child for child in ax.child_axes if child.get_label() == KEY_LABEL]:
        earlier.remove()
    inset = ax.inset_axes((0, -key.bottom, key.width, key.bottom), transform=under, label=KEY_LABEL)
    _paint(inset, key.marks, points_per_pixel, inset.transData)
    inset.set(xlim=(0, key.width), ylim=(key.bottom, 0), aspect="auto", navigate=False)
    inset.set_axis_off()
    room, needed = ax.get_position(original=True), inset.bbox.height / ax.figure.bbox.height
    if ax.figure.figure.get_layout_engine() is None and room.y0 < needed < room.y1:  # nothing else will make room
        ax.set_position((room.x0, needed, room.width, room.y1 - needed))
        ax.set_in_layout(True)


def _length(text: str, size: float) -> float:
    font = _matplotlib("font_manager").FontProperties(size=size)
    return _matplotlib("textpath").text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _matplotlib(module: str) -> Any:
    return require(f"matplotlib.{module}", "plot")


def _unit(colour: Any) -> np.ndarray:
    return np.divide(colour, 255)


def _paint(ax: Any, marks: list[Mark], points_per_pixel: float, transform: Any) -> None:
    for order, mark in enumerate(marks):
        if isinstance(mark, Tile):
            (x, y), (height, width, _) = mark.at, mark.pixels.shape
            (left, top), (right, bottom) = (transform - ax.transData).transform([(x, y), (x + width, y + height)])
            ax.imshow(mark.pixels, extent=(left, right, bottom, top))
        elif isinstance(mark, Numbers):
            _add_numbers(ax, mark, points_per_pixel, transform=transform, zorder=1 + order / len(marks))
        else:  # under 2, where lines that the caller adds go
            _add(ax, mark, points_per_pixel, transform=transform, zorder=1 + order / len(marks))


def _add_numbers(ax: Any, mark: Numbers, points_per_pixel: float, **placing: Any) -> None:
    """Draw them as outlines, which is faster than a text for each, and grows with the cells when one zooms in."""
    glyphs = _matplotlib("textpath").TextPath((0, 0), mark.text, size=0.9 * mark.size, usetex=False)
    inked = glyphs.vertices[glyphs.codes != glyphs.CLOSEPOLY]
    outline = (glyphs.vertices - (inked.min(axis=0) + inked.max(axis=0)) / 2) * (1, -1)
    corners, codes = (mark.centres[:, None] + outline).reshape(-1, 2), np.tile(glyphs.codes, len(mark.centres))
    path, rim = _matplotlib("path").Path(corners, codes), 0.26 * mark.size * points_per_pixel
    for colour, width in ((palette.WHITE, rim), (palette.INK, 0)):
        look = {"color": _unit(colour), "linewidth": width, "joinstyle": "round"}
        # Kept out of the limits and the layout, since matplotlib is slow to measure curves.
        ax.add_artist(_matplotlib("patches").PathPatch(path, in_layout=False, **look, **placing))


def _add(ax: Any, mark: Lines | Polygons | Label, points_per_pixel: float, **placing: Any) -> None:
    collections, colour = _matplotlib("collections"), _unit(mark.colour)
    if isinstance(mark, Lines):
        line = {"linewidths": mark.width * points_per_pixel, "capstyle": "round", "joinstyle": "round"}
        ax.add_collection(collections.LineCollection(mark.paths, colors=[colour], **line, **placing), autolim=False)
    elif isinstance(mark, Polygons):
        edge = {"linewidths": mark.width * points_per_pixel, "edgecolors": [_unit(mark.outline)]}
        ax.add_collection(
            collections.PolyCollection(mark.corners, facecolors=[colour], **edge, **placing), autolim=False
        )
    else:
        size = max(mark.size * points_per_pixel, 4)
        text = ax.text(*mark.at, mark.text, size=size, color=colour, ha=mark.align, va="center", **AS_TYPED, **placing)
        if mark.halo:
            text.set_path_effects([_matplotlib("patheffects").withStroke(linewidth=0.3 * size, foreground="white")])
