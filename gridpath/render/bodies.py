"""The cells that large creatures cover, along routes and in areas."""

import functools
from typing import Any

import numpy as np


def spread(values: np.ndarray, span: int, combine: np.ufunc) -> np.ndarray:
    """Give the value of each position in a map to all the `span` × `span` cells of a body there, in place."""
    for lines in (values, values.swapaxes(-1, -2)):
        done = 1
        while done < span:
            shift = min(done, span - done)
            lines[..., shift:], done = combine(lines[..., shift:], lines[..., :-shift]), done + shift
    return values


def covered(results: list[Any], shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Return masks of the cells that the movers of routes or areas cover at full size, and squeezed."""
    positions: dict[tuple[bool, int], np.ndarray] = {}
    for result in results:
        cells, spans, size = result.cells, result.spans, result.mover.size
        for span in (size, size - 1):
            if (key := (span < size, span)) not in positions:
                positions[key] = np.zeros(shape, bool)
            positions[key][tuple(cells[spans == span].T)] = True
    masks = np.zeros(shape, bool), np.zeros(shape, bool)
    for (is_squeezed, span), mask in positions.items():
        masks[is_squeezed][spread(mask, span, np.logical_or)] = True
    return masks


def least_over(areas: list[Any], shape: tuple[int, ...], quantity: str) -> np.ndarray:
    """Return the least "costs" or "moves" at which any part of a body covers each cell, or `inf`."""
    by_span: dict[int, np.ndarray] = {}
    for area in areas:
        cells, spans, values = area.cells, area.spans, getattr(area, quantity)
        for span in range(int(spans.min(initial=area.mover.size)), area.mover.size + 1):
            if span not in by_span:
                by_span[span] = np.full(shape, np.inf)
            np.minimum.at(by_span[span], tuple(cells[spans == span].T), values[spans == span])
    return functools.reduce(np.minimum, (spread(values, span, np.minimum) for span, values in by_span.items()))


def middles(cells: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Return the middle of each body, which for an even span lies between cells."""
    return np.asarray(cells + (spans[:, None] - 1) * (0, 0.5, 0.5))
