"""The shapes of objects."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from gridpath.formats.documents import Document, flag, objects
from gridpath.formats.tiled.projection import pair, rotation

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_CAPSULE_SIDES = 32  # in each of its round ends


class Form(Enum):
    POLYGON = auto()
    POLYLINE = auto()
    ELLIPSE = auto()


class Shape(NamedTuple):
    """An ellipse's points are the corners of the box around it, so every form is moved by moving its points."""

    form: Form
    points: np.ndarray


def shape_of(document: Document, pixels_to_screen: np.ndarray) -> Shape | None:
    """Return an object's shape on the screen. A point or a text has none."""
    shape = _unplaced(document)
    if shape is None:
        return None
    origin = pair(document, "x", "y") @ pixels_to_screen
    return Shape(shape.form, shape.points @ pixels_to_screen @ rotation(document) + origin)


def has_shape(document: Document) -> bool:
    if flag(document, "point", False) or document.get("text") is not None:
        return False
    return bool(document.get("polygon") or document.get("polyline") or pair(document, "width", "height").any())


def _unplaced(document: Document) -> Shape | None:
    if not has_shape(document):
        return None
    for name, form in (("polygon", Form.POLYGON), ("polyline", Form.POLYLINE)):
        if points := objects(document, name):
            return Shape(form, np.array([pair(point, "x", "y") for point in points]))
    size = pair(document, "width", "height")
    if flag(document, "capsule", False):
        return Shape(Form.POLYGON, _capsule(size))
    return Shape(Form.ELLIPSE if flag(document, "ellipse", False) and size.all() else Form.POLYGON, UNIT_SQUARE * size)


def _capsule(size: np.ndarray) -> np.ndarray:
    radius = size.min() / 2
    angles = np.linspace(0, np.pi, _CAPSULE_SIDES + 1) - (np.pi / 2 if size[0] > size[1] else 0)
    arc = radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.concatenate([size - radius + arc, radius - arc])
