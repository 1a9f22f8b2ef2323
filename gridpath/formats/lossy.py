"""Finds the pixels that were black before lossy compression lightened them."""

import functools
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridpath.model.errors import FileFormatError

_BLOCK = 8  # JPEG's errors spread no farther than this many pixels
_SPREADS = 5  # so many standard deviations of error are all but never passed
_MID_GREY, _NEAR_MID_GREY, _NEAR_WHITE = 127, np.arange(112, 144), 224


class Noise(NamedTuple):
    """The grey levels that black may have become: in a black area, and near brighter pixels."""

    flat: float
    near_edges: float


_UNSTATED = Noise(4, 80)  # for formats that do not say how coarse they are


def noise_of(picture: Any, path: Path) -> Noise | None:
    """Return the noise in an opened Pillow picture, or None if its format is lossless."""
    if tables := getattr(picture, "quantization", None):
        steps = np.array(tables[min(tables)], float)
        # Rounding to a step errs by step ÷ √12, and a pixel takes the mean of its block's squared errors.
        flat = steps[0] / (2 * _BLOCK) + 1
        return Noise(flat, flat + _SPREADS * math.sqrt((steps**2).mean() / 12))
    is_lossy_webp = picture.format == "WEBP" and b"VP8 " in path.read_bytes()
    return _UNSTATED if is_lossy_webp or "jpeg" in str(picture.info.get("compression")) else None


def was_black(levels: np.ndarray, noise: Noise) -> np.ndarray:
    """Return which pixels are within the noise of black, and nearer to it than to the brightest pixel close by."""
    brightest = levels
    for _ in range(2):  # down the columns, then along the rows
        padded = np.pad(brightest, ((_BLOCK - 1, _BLOCK - 1), (0, 0)))
        brightest = functools.reduce(
            np.maximum, (padded[top : top + len(brightest)] for top in range(2 * _BLOCK - 1))
        ).T
    if noise.near_edges > _MID_GREY and (np.isin(levels, _NEAR_MID_GREY) & (brightest > _NEAR_WHITE)).any():
        raise FileFormatError("the picture is too compressed to tell its walls from its floor; save the map as PNG")
    return (levels <= noise.flat) | ((levels <= noise.near_edges) & (levels < brightest // 2))
