"""Pictures with one pixel per cell: colours through a legend, or grey levels as speeds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from gridpath.formats.files import check_shape
from gridpath.formats.legends import Legend, distinct, floor, world_from_codes
from gridpath.formats.lossy import Noise, noise_of, was_black
from gridpath.formats.starter import Entry, check_key_count, entry_for
from gridpath.model import Rules, Terrain, World
from gridpath.model.errors import FileFormatError, GridpathError, LimitError, require

# Pillow goes by a file's contents, and some of its other readers start outside programs.
PILLOW_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "TIFF", "WEBP", "PPM")
TRANSPARENT = 1 << 24  # one more than any 0xRRGGBB
GREY = 0x010101
_TOO_DEEP = "a picture may have 8 bits a channel, or 16-bit greys without a legend; save it with 8, or as .npy"


class _Picture(NamedTuple):
    """Decoded pixels, upright, and the grey levels by which compression may have lightened black."""

    pixels: np.ndarray  # rows × columns × RGBA, or rows × columns of deep greys
    noise: Noise | None

    @property
    def is_deep(self) -> bool:
        return self.pixels.ndim == 2

    def colours(self) -> np.ndarray:
        """Return each pixel as 0xRRGGBB, or `TRANSPARENT`."""
        if self.is_deep:
            raise FileFormatError(_TOO_DEEP)
        packed = self.pixels.view(">u4")[..., 0].astype(np.uint32)  # as one big-endian number, 0xRRGGBBAA
        return np.where(packed & 0xFF, packed >> 8, TRANSPARENT)

    def grey_costs(self) -> np.ndarray:
        levels = self.pixels if self.is_deep else self.pixels[..., 0]
        white = 0xFFFF if self.is_deep else 0xFF
        if levels.dtype.kind == "f" or levels.min() < 0 or levels.max() > white:
            raise FileFormatError(_TOO_DEEP)
        is_black = levels == 0 if self.noise is None else was_black(levels, self.noise)
        return np.divide(white, levels, out=np.zeros(levels.shape), where=~is_black)


def read(path: Path, legend: Legend, rules: Rules) -> World:
    picture = _open(path)
    if legend:
        return world_from_codes(picture.colours(), _by_colour(legend), rules, _describe)
    if not picture.is_deep:
        colours = picture.colours()
        if not (is_grey := _are_grey(colours)).all():
            cell = np.unravel_index(is_grey.argmin(), is_grey.shape)
            raise FileFormatError(f"{_describe(int(colours[cell]), cell)} is not a grey; give a legend of the colours")
    return World(picture.grey_costs(), rules=rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    picture = _open(path)
    colours, positions = distinct(picture.colours())
    check_key_count(len(colours), "colours")
    terrains = _by_colour(legend)
    if not legend:
        costs = np.full(len(colours), np.inf)
        np.minimum.at(costs, positions, picture.grey_costs())  # a grey that is a wall anywhere is listed as one
        is_grey = _are_grey(colours)
        terrains = dict(zip(colours[is_grey].tolist(), map(floor, costs[is_grey].tolist()), strict=True))
    return [entry_for(_name(colour), terrains.get(colour)) for colour in colours.tolist()]


@contextmanager
def decoding(file: BinaryIO) -> Iterator[Any]:
    """Yield the Pillow image in a file. Damage that is met inside is raised as `FileFormatError`."""
    require("PIL.Image", "images")
    from PIL import Image  # spelt out, so that a tool that freezes a program finds it

    # Pillow's warnings are left alone: the filters belong to the program, and are shared by all its threads.
    try:
        opened = Image.open(file, formats=PILLOW_FORMATS)
        check_shape((opened.height, opened.width))
        yield opened
    except (GridpathError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise LimitError(str(error)) from None
    except Image.UnidentifiedImageError:
        raise FileFormatError(f"the file is not a picture in one of {', '.join(PILLOW_FORMATS)}") from None
    except Exception as error:  # Pillow's decoders report damage with many built-in types
        raise FileFormatError(f"the picture is broken: {error}") from None


def upright(opened: Any) -> Any:
    from PIL import ImageOps

    return ImageOps.exif_transpose(opened)


def _open(path: Path) -> _Picture:
    with path.open("rb") as file, decoding(file) as opened:
        if getattr(opened, "is_animated", False) and opened.format != "MPO":  # MPO: a JPEG with a preview
            raise FileFormatError("the picture has several frames; save the one that is the map")
        noise, turned = noise_of(opened, path), upright(opened)
        return _Picture(np.asarray(turned if turned.mode[0] in "IF" else turned.convert("RGBA")), noise)


def _are_grey(colours: np.ndarray) -> np.ndarray:
    return colours == (colours & 0xFF) * GREY


def _by_colour(legend: Legend) -> dict[int, Terrain]:
    return {_colour(key): terrain for key, terrain in legend.items()}


def _colour(key: Any) -> int:
    """Return the 0xRRGGBB that a legend's key stands for."""
    from PIL import ImageColor

    channels = key
    if isinstance(key, str):
        if key.lower() == "transparent":
            return TRANSPARENT
        try:
            channels = int(key) if key.isdecimal() else ImageColor.getrgb(key)
        except ValueError:
            pass
    if isinstance(channels, int | np.integer):
        channels = (channels,) * 3
    if isinstance(channels, tuple) and len(channels) == 3 and all(channel in range(256) for channel in channels):
        return int.from_bytes(map(int, channels))
    raise FileFormatError(
        f"the legend's key {key!r} is not a colour; "
        "write '#rrggbb', a CSS name, (r, g, b), a grey level or 'transparent'"
    )


def _name(colour: int) -> str:
    return "transparent" if colour == TRANSPARENT else f"#{colour:06x}"


def _describe(colour: int, cell: tuple[Any, ...]) -> str:
    return f"pixel x {cell[1]}, y {cell[0]}: the colour {_name(colour)!r}"
