"""Paints a sheet, its rulers and its key with Pillow."""

import io
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gridpath.formats.files import PathLike, as_path, replacing
from gridpath.model.checking import flag, whole
from gridpath.model.errors import MissingExtraError, require
from gridpath.render import palette
from gridpath.render.backdrop import art_of_levels
from gridpath.render.key import Key
from gridpath.render.scene import Scene
from gridpath.render.sheet import Label, Lines, Mark, Numbers, Polygons, Sheet, Tile
from gridpath.render.subject import gather

SMALLEST, DEFAULT_SIZE, LARGEST = 64, 2048, 8192
NOTEBOOK_SIZE = 800
SIGNATURE = b"\x89PNG\r\n\x1a\n"
MOST_SMOOTHED_PIXELS = 3_000_000  # Pillow's shapes are jagged, so a picture up to this is drawn doubled, then halved
SYSTEM_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf")  # Pillow's own has little beyond ASCII
ANCHORS = {"left": "lm", "center": "mm", "right": "rm"}


class Png(bytes):
    """The bytes of a PNG file, which a notebook shows as the picture."""

    __slots__ = ()

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<PNG of {len(self):,} bytes>"


def to_png(
    thing: object,
    *overlays: object,
    path: PathLike | None = None,
    window: object = None,
    labels: bool = True,
    numbers: bool = False,
    art: Any = None,
    size: int = DEFAULT_SIZE,
) -> bytes:
    """Return a picture as the bytes of a PNG file, and write them to `path` if that is given.

    The arguments are those of `draw`. The cells take at most `size` pixels along the longer side, and 32 pixels each,
    or 72 with `art` or `numbers`; a map with more cells than that is shrunk. The rulers and the key come on top.

    `art` is a picture of the whole map to draw over: anything that `load_art` takes or gives. For a map with levels it
    is a list, with `None` for a level that has none.

    Needs the `images` extra. Raises `GridpathError` as `draw` does, and `FileAccessError` if `path` cannot be
    written or holds something other than a PNG. The old file is then untouched.
    """
    subject = gather((thing, *overlays))
    size, numbers = whole(size, "size", SMALLEST, LARGEST), flag(numbers, "numbers")
    sheet = Sheet(Scene(subject, subject.box(window)), size, art_of_levels(art, subject.world), numbers)
    buffer = io.BytesIO()
    _image(sheet, flag(labels, "labels")).save(buffer, "PNG", compress_level=3)
    if path is not None:
        _write(as_path(path), buffer.getvalue())
    return Png(buffer.getvalue())


def _write(path: Path, picture: bytes) -> None:
    with replacing(path) as file:
        if path.exists():
            with path.open("rb") as old:
                if not SIGNATURE.startswith(old.read(len(SIGNATURE))):
                    raise OSError("it holds something other than a PNG, which would be lost; choose another name")
        file.write(picture)


def notebook_png(thing: object) -> bytes | None:
    """Return a PNG for a notebook, or `None`, which makes it show text, without Pillow or a world to draw on."""
    if all(getattr(item, "world", item) is None for item in (thing if isinstance(thing, list) else [thing])):
        return None
    try:
        return to_png(thing, size=NOTEBOOK_SIZE)
    except MissingExtraError:
        return None


def _pillow(module: str) -> Any:
    return require(f"PIL.{module}", "images")


@lru_cache(maxsize=64)
def _font(size: int, beyond_ascii: bool) -> Any:
    """Return a font, or `None` if one beyond ASCII is wanted and there is none."""
    if not beyond_ascii:
        return _pillow("ImageFont").load_default(size)
    for name in SYSTEM_FONTS:
        with suppress(OSError):
            return _pillow("ImageFont").truetype(name, size)
    return None


def _typeset(text: str, size: float) -> tuple[str, Any]:
    pixels = max(round(size), 1)
    font = _font(pixels, not text.isascii())
    return (text, font) if font else (text.encode("ascii", "backslashreplace").decode(), _font(pixels, False))


def _length(text: str, size: float) -> float:
    text, font = _typeset(text, size)
    return font.getlength(text)


def _image(sheet: Sheet, labels: bool) -> Any:
    em, marks = sheet.text_size, sheet.marks()
    left, top, right, bottom = 0, 2 * em if sheet.scene.has_levels else em * labels, sheet.width, sheet.height
    if labels:
        rows, cols, small = sheet.ruler(1, em), sheet.ruler(0, em), 0.85 * em
        key = Key(sheet, _length, em, top=bottom + 2 * em, width=right)
        marks += [Label(text, (-0.4 * em, y), small, palette.FAINT_INK, "right") for y, text in rows]
        marks += [Label(text, (x, bottom + 0.8 * em), small, palette.FAINT_INK) for x, text in cols]
        marks += key.marks
        left = round(max((_length(text, small) for _, text in rows), default=0)) + em
        right, bottom = key.width + em, key.bottom + em // 2
    zoom = 2 if (left + right) * (top + bottom) <= MOST_SMOOTHED_PIXELS else 1
    image = _pillow("Image").new("RGB", ((left + right) * zoom, (top + bottom) * zoom), "white")
    pen = _pillow("ImageDraw").Draw(image)
    for mark in marks:
        _paint(image, pen, mark, np.array([left, top]), zoom)
    return image.reduce(zoom)


def _stamp(text: str, size: int) -> Any:
    """Return a number as a picture, since pasting that is faster than typesetting it again."""
    text, font = _typeset(text, size)
    stamp = _pillow("Image").new("RGBA", (round(font.getlength(text)) + size, 2 * size), (*palette.WHITE, 0))
    middle, halo = (stamp.width / 2, size), max(round(0.13 * size), 1)
    _pillow("ImageDraw").Draw(stamp).text(middle, text, palette.INK, font, "mm", stroke_width=halo, stroke_fill="white")
    return stamp


def _paint(image: Any, pen: Any, mark: Mark, origin: np.ndarray, zoom: int) -> None:
    def flat(points: Any) -> list[float]:
        return ((points + origin) * zoom - 0.5).ravel().tolist()  # Pillow counts from the middle of a pixel

    if isinstance(mark, Tile):
        tile = _pillow("Image").fromarray(mark.pixels)
        tile = tile.resize((tile.width * zoom, tile.height * zoom), _pillow("Image").Resampling.NEAREST)
        image.paste(tile, tuple(((mark.at + origin) * zoom).tolist()))
    elif isinstance(mark, Lines):
        width = max(round(mark.width * zoom), 1)
        for path in mark.paths:
            pen.line(flat(path), mark.colour, width, joint="curve")
    elif isinstance(mark, Polygons):
        # A wide `outline=` costs a mask of the whole image for each polygon, so a larger polygon goes underneath.
        middles = mark.corners.mean(axis=1, keepdims=True)
        spokes = mark.corners - middles
        growth = mark.width / 2 / np.linalg.norm(spokes, axis=2).mean(axis=1)[:, None, None] * 1.2
        for outer, inner in zip(middles + spokes * (1 + growth), middles + spokes * (1 - growth), strict=True):
            pen.polygon(flat(outer), mark.outline)
            pen.polygon(flat(inner), mark.colour)
    elif isinstance(mark, Numbers):
        stamp = _stamp(mark.text, round(mark.size * zoom))
        for corner in np.rint((mark.centres + origin) * zoom - np.divide(stamp.size, 2)).astype(int).tolist():
            image.paste(stamp, tuple(corner), stamp)
    else:
        text, font = _typeset(mark.text, mark.size * zoom)
        halo = round(0.16 * mark.size * zoom) if mark.halo else 0
        pen.text(flat(mark.at), text, mark.colour, font, ANCHORS[mark.align], stroke_width=halo, stroke_fill="white")
