"""The geometry of textures and shapes. x runs right and y down."""

from collections.abc import Callable

import numpy as np

_SAMPLES = 4  # along each side of a pixel, to smooth the edges


def _spots(x: np.ndarray, y: np.ndarray, *spots: tuple[float, float, float]) -> np.ndarray:
    return np.any([np.hypot(x - across, y - down) < radius for across, down, radius in spots], axis=0)


# Where the ink is in a cell that spans -0.5 to 0.5.
_TEXTURES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "waves": lambda x, y: abs((y + 0.05 * np.sin(4 * np.pi * x)) % 0.5 - 0.25) < 0.022,
    "bubbles": lambda x, y: _spots(x, y, (-0.2, 0.2, 0.09), (0.18, -0.02, 0.07), (-0.06, -0.26, 0.05)),
    "rungs": lambda x, y: (abs(x) < 0.28) & ((abs(x) > 0.22) | (abs(y % 0.25 - 0.125) < 0.028)),
    "arch": lambda x, y: (abs(np.hypot(x, np.minimum(y - 0.05, 0)) - 0.25) < 0.04) & (y < 0.3),
    "grains": lambda x, y: _spots(x % 0.5, y % 0.5, (0.12, 0.12, 0.04), (0.37, 0.37, 0.04)),
    "drop": lambda x, y: (abs(x % 0.5 - 0.25) < 0.022) & (abs(y - 0.2 * np.sign(x)) < 0.16),
    "stones": lambda x, y: _spots(x, y, (-0.22, -0.16, 0.09), (0.2, -0.22, 0.06), (0.14, 0.2, 0.1), (-0.2, 0.24, 0.05)),
    "corners": lambda x, y: abs(x) + abs(y) > 0.62,
    "planks": lambda x, y: (np.maximum(abs(x), abs(y)) > 0.42) | (abs(abs(x) - 0.15) < 0.02),
    "stripes": lambda x, y: (x + y) % 0.5 < 0.11,
    "tufts": lambda x, y: (abs(y - 1.6 * abs(x) + 0.2) < 0.07) & (y < 0.2),
    "lattice": lambda x, y: np.minimum(abs(x % 0.5 - 0.25), abs(y % 0.5 - 0.25)) < 0.02,
    "cross": lambda x, y: (abs(abs(x) - abs(y)) < 0.05) & (abs(x) < 0.25),
    "jaws": lambda x, y: (np.minimum(abs(x), abs(y)) > 0.24) & (abs(x) + abs(y) < 0.72),
    "dot": lambda x, y: _spots(x, y, (0, 0, 0.13)),
    # What stands between two cells lies along the x axis.
    "bar": lambda x, y: abs(y) < 0.075,
    "slab": lambda x, y: abs(y) < 0.15,
    "panes": lambda x, y: (abs(y) < 0.19) & ((abs(y) > 0.11) | (abs(x) > 0.43)),
    "posts": lambda x, y: (abs(y) < 0.15) & (abs(x) > 0.3),
}


def texture(name: str, pixels: int, turn: float = 0, width: float = 1, height: float = 1) -> np.ndarray:
    """Return the share of each pixel of a cell that the texture covers, as a pixels × pixels array.

    It is scaled to a share of its `width` and `height`, and then turned clockwise by an angle.
    """
    along = (np.arange(pixels * _SAMPLES) + 0.5) / (pixels * _SAMPLES) - 0.5
    x, y = np.meshgrid(along, along)
    x, y = (x * np.cos(turn) + y * np.sin(turn)) / width, (y * np.cos(turn) - x * np.sin(turn)) / height
    inked = _TEXTURES[name](x, y) & (abs(x) < 0.5)
    return inked.reshape(pixels, _SAMPLES, pixels, _SAMPLES).mean(axis=(1, 3), dtype=np.float32)


def _polygon(radii: list[float], turn: float = 0) -> np.ndarray:
    """Return corners at equal angles. The first points up, or is `turn` of the way on to the second."""
    angles = (np.arange(len(radii)) + turn) * 2 * np.pi / len(radii)
    return np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.array(radii)[:, None]


# Outlines about the origin that look as large as a circle of radius 1.
SHAPES = {
    "circle": _polygon([1] * 32),
    "square": _polygon([1.25] * 4, 0.5),
    "diamond": _polygon([1.3] * 4),
    "up": _polygon([1.35] * 3),
    "down": _polygon([1.35] * 3, 0.5),
    "pentagon": _polygon([1.12] * 5),
    "hexagon": _polygon([1.1] * 6),
    "burst": _polygon([1.2, 0.92] * 8),
    "star": _polygon([1.45, 0.68] * 5),
    "plus": _polygon([1.3, 1.3, 0.55] * 4, -0.5),
    "cross": _polygon([1.3, 1.3, 0.55] * 4, 1),
}
