"""Legends for files, whose keys each format reads in its own way."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gridpath.model import LEGEND, Rules, Terrain, World, checking
from gridpath.model.errors import FileFormatError, InvalidValueError, brief

Legend = dict[Any, Terrain]

BLOCKED = LEGEND["#"]


def floor(cost: float) -> Terrain:
    """Return floor of some cost, like the digits of `LEGEND`. A cost of 0 is a wall."""
    return Terrain({**LEGEND["."].costs, "walk": cost, "crawl": cost}) if 0 < cost < np.inf else BLOCKED


def is_open(terrain: Terrain) -> bool:
    """Return whether some mode may enter a terrain."""
    return any(0 < cost < np.inf for cost in terrain.costs.values())


def folded(word: str) -> str:
    """Return the form in which legends compare words. A single character keeps its case."""
    word = word.strip()
    return word.casefold() if len(word) > 1 else word


class Words:
    """A legend whose keys are text. A key spelt exactly as in the file comes before one in another letter case."""

    def __init__(self, legend: Legend) -> None:
        self._exact = {str(key).strip(): terrain for key, terrain in legend.items()}
        self.keys = list(self._exact)
        self._spellings: dict[str, list[str]] = {}
        for key in self.keys:
            self._spellings.setdefault(folded(key), []).append(key)

    def terrain(self, word: str) -> Terrain | None:
        """Return what a word of the file stands for, or None."""
        if (word := word.strip()) in self._exact:
            return self._exact[word]
        keys = self._spellings.get(folded(word), [])
        if any(self._exact[key] != self._exact[keys[0]] for key in keys[1:]):
            raise FileFormatError(
                f"{brief(word)} could be the legend's {' or '.join(map(brief, keys))}; give it an entry of its own"
            )
        return self._exact[keys[0]] if keys else None


def checked_legend(legend: Any) -> Legend:
    """Return a legend whose values are all `Terrain`. None is an empty one."""
    return {key: _terrain(key, entry) for key, entry in checking.mapping(legend, "legend").items()}


def suited(terrain: Terrain, rules: Rules) -> Terrain:
    """Return a terrain as it is, except that plain floor sheds the modes that the rules lack, as `LEGEND`'s does."""
    if terrain != floor(terrain.costs.get("walk", 0)):
        return terrain
    return Terrain({mode: cost for mode, cost in terrain.costs.items() if mode in rules.modes})


def whole_number(key: Any) -> int | None:
    """Return the integer that a key stands for, if any. TOML keys and spreadsheet cells can only spell one."""
    try:
        number = float(key)
        return int(key if isinstance(key, numbers.Integral) else number) if number.is_integer() else None
    except (TypeError, ValueError, OverflowError):
        return None


def distinct(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the different codes, sorted, and each cell's position among them."""
    values, _ = np.unique(codes, return_counts=True)  # asking for counts makes numpy sort, which beats its hashing
    return values, np.searchsorted(values, codes)  # with few values, much faster than return_inverse


def world_from_palette(positions: np.ndarray, palette: Sequence[Terrain], rules: Rules) -> World:
    """Return the world whose cells are positions in `palette`."""
    return World.from_terrain(positions, dict(enumerate(palette)), rules=rules)


def world_from_codes(
    codes: np.ndarray, legend: Mapping[int, Terrain], rules: Rules, describe: Callable[[int, tuple[int, ...]], str]
) -> World:
    """Return the world whose cells are keys of `legend`. `describe(code, cell)` words one that is missing."""
    values, positions = distinct(codes)
    palette = []
    for position, code in enumerate(map(np.generic.item, values)):
        if code not in legend:
            cell = tuple(map(int, np.unravel_index((positions == position).argmax(), codes.shape)))
            raise FileFormatError(f"{describe(code, cell)} is not in the legend")
        palette.append(legend[code])
    return world_from_palette(positions, palette, rules)


def _terrain(key: Any, entry: Any) -> Terrain:
    if isinstance(entry, Terrain):
        return entry
    if isinstance(entry, str) and entry in LEGEND:
        return LEGEND[entry]
    if isinstance(entry, numbers.Real):
        return floor(checking.allowance(entry, f"the legend's cost for {brief(key)}"))
    raise InvalidValueError(
        f"the legend gives {brief(key)} the meaning {brief(entry)}; "
        f"use a terrain, a cost, or one of the characters {' '.join(LEGEND)}"
    )
