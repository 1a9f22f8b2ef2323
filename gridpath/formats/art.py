"""A map's own picture, which results are drawn over."""

import io
import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gridpath.formats import image, uvtt
from gridpath.formats.files import as_path, reading, within
from gridpath.model import checking
from gridpath.model.errors import FileFormatError, InvalidTypeError, InvalidValueError, brief, require

Edges = tuple[float, float, float, float]
FURTHEST_EDGE = 1e9


@dataclass(frozen=True, eq=False)
class Art:
    """A decoded picture, and where a map lies in it. `load_art` makes one."""

    image: Any  # Pillow's, in RGB
    box: Edges | None = None  # the map's left, top, right and bottom in pixels; None for the whole picture
    shape: tuple[int, int] | None = None  # the rows and columns that it was made for, if its file says

    def __repr__(self) -> str:
        return f"<Art of {self.image.width} x {self.image.height} pixels>"


def load_art(source: Any, box: Any = None) -> Art:
    """Return a picture to draw over, for the `art` of `to_png` and `plot`.

    `source` is the path of a picture or of a Universal VTT map, a Pillow image, or an array of bytes that is height ×
    width, with 3 or 4 channels or none. The map fills the picture, unless `box` gives the pixels at which its left,
    top, right and bottom edges lie. What is transparent is white.

    Needs the `images` extra. A file's errors are those of `load`.
    """
    edges = checking.optional(box, "box", checked_box)
    art = source if isinstance(source, Art) else _read(source)
    return art if edges is None else replace(art, box=edges, shape=None)


def own_art(path: os.PathLike[str]) -> Art | None:
    """Return the picture inside a map file, or None if it holds none."""
    path = as_path(path)
    if path.suffix.lower() not in uvtt.SUFFIXES:
        return None
    with reading(path):
        data, sides = uvtt.read_picture(path)
        if not data:
            return None
        with within("image"):
            picture = _decoded(io.BytesIO(data))
    rows, cols = uvtt.shape_of(sides)  # a last row or column may be only partly in the picture
    return Art(picture, (0, 0, picture.width * cols / sides[1], picture.height * rows / sides[0]), (rows, cols))


def checked_box(box: Any, what: str) -> Edges:
    edges = [checking.real(edge, f"Each edge of {what}") for edge in checking.collection(box, what)]
    if len(edges) != 4 or max(map(abs, edges)) > FURTHEST_EDGE or min(edges[2] - edges[0], edges[3] - edges[1]) < 1:
        raise InvalidValueError(
            f"{what} is {brief(box)}; it must be the pixels of the map's left, top, right and bottom, in that order."
        )
    left, top, right, bottom = edges
    return left, top, right, bottom


def _read(source: Any) -> Art:
    if not isinstance(source, str | os.PathLike):
        return Art(_opaque(_as_image(source)))
    path = as_path(source)
    if art := own_art(path):
        return art
    with reading(path):
        if path.suffix.lower() in uvtt.SUFFIXES:
            raise FileFormatError("the map has no picture in it, as its 'image' is empty")
        with path.open("rb") as file:
            return Art(_decoded(file))


def _as_image(source: Any) -> Any:
    pillow = require("PIL.Image", "images")
    if isinstance(source, np.ndarray):
        if source.dtype != np.uint8 or source.ndim < 2 or source.shape[2:] not in ((), (3,), (4,)):
            raise InvalidValueError(
                "art must be an array of uint8 that is height x width, with 3 or 4 channels or none, "
                f"not one of {source.dtype} with the shape {source.shape}."
            )
        source = pillow.fromarray(source)
    if not isinstance(source, pillow.Image):
        raise InvalidTypeError(f"art must be a file's path, a Pillow image or an array, not {brief(source)}.")
    if not source.width * source.height:
        raise InvalidValueError("art is a picture with no pixels.")
    return source


def _decoded(file: Any) -> Any:
    with image.decoding(file) as opened:
        return _opaque(image.upright(opened))


def _opaque(picture: Any) -> Any:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit greys, not scale them
        picture = picture.convert("I").point(lambda level: level / 257)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper, picture = require("PIL.Image", "images").new("RGB", picture.size, "white"), picture.convert("RGBA")
    paper.paste(picture, mask=picture)
    return paper
