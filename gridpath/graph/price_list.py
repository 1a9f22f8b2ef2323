"""A mover's factors, speeds and limits under some rules, worked out once into tables."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..compiler.bundle import Bundle, Float64s, Int64s, ListOfBytes, ListOfFloat64s, bundle
from ..kernels.grid import DOOR, FLOORED, GROUND, NO_TELEPORT, OPAQUE, OPEN_AIR, SOLID, TIGHT, WET
from ..model import LimitError, Mover, Rules
from ..model.ground import Ground

TIGHT_TAG, DOOR_TAG = 1, 2  # the first two tags are always there, since a step can add them to any cell's
HATCH = 1 << 20  # beside the cell flags, in `layer_flags`: a cell of this layer has no floor

_TAG_FLAGS = {
    "solid": SOLID | OPAQUE,
    "opaque": OPAQUE,
    "door": DOOR | OPAQUE,
    "underwater": WET,
    "tight": TIGHT,
    "no_teleport": NO_TELEPORT,
}
LAYER_FLAGS = {"walk": GROUND | FLOORED, "crawl": GROUND | FLOORED, "swim": GROUND | OPEN_AIR, "climb": HATCH}
LAYER_FLAGS |= dict.fromkeys(("fly", "leap", "dive"), OPEN_AIR)
_WIDEST_SPREAD = 1e150  # of the factors on one step, so that no price overflows
_NO_PLANE = np.zeros(0, np.uint8)


@bundle
class PriceList(Bundle):
    """The *usable* modes are those that the mover may use and that have a layer, numbered in the rules' order."""

    layers: ListOfFloat64s  # by usable mode
    checks: ListOfBytes  # an empty plane means no checks
    mode: Int64s
    factor: Float64s  # the mode's, times the conditions'
    scale: Float64s  # cell size × pace ÷ mode speed
    extra: Float64s  # by 3 × usable mode + the kind of step; inf where it cannot
    max_dc: Float64s
    tag_factor: Float64s  # by usable mode × the number of tags + tag

    # Sets of usable modes, as bits.
    ordinary: int
    taking_off: int
    climbing: int
    flying: int
    digging: int
    leaping: int
    leaping_up: int
    dig_mode: int

    tags: ListOfBytes
    tag_flags: Int64s
    every_layer: ListOfFloat64s
    layer_flags: Int64s
    passes_doors: bool
    has_solid_tag: bool
    can_move: bool


class BlankPriceList:
    """The price list for the layers and tags that a world has, waiting for that world's planes."""

    def __init__(self, rules: Rules, mover: Mover, layers: list[str], tags: list[str]) -> None:
        opened = [mode for mode in rules.modes if _mode_factor(rules, mover, mode)]
        self.usable = [mode for mode in opened if _layer_of(mode) in layers]
        self._layers = layers
        self._tags = ["tight", "door", *(tag for tag in tags if tag not in ("tight", "door"))]
        tag_factors = [[_tag_factor(rules, mover, mode, tag) for tag in self._tags] for mode in self.usable]
        factors = [_mode_factor(rules, mover, mode) for mode in self.usable]
        scales = [rules.cell_size * _pace_ratio(mover, mode) for mode in self.usable]
        for mode, row, factor, scale in zip(self.usable, tag_factors, factors, scales, strict=True):
            if (
                not math.prod(max(each, 1 / each) for each in (*row, factor, scale or math.inf) if each)
                < _WIDEST_SPREAD
            ):
                raise LimitError(f"The factors and speeds of {mode} multiply past the limit of {_WIDEST_SPREAD:g}.")
        modes = list(rules.modes)
        on_floor = [
            (rules.cell_size * _pace_ratio(mover, mode) / _mode_factor(rules, mover, mode), modes.index(mode))
            for mode in opened
            if mode in ("walk", "crawl")
        ]
        self.floor_price, self.floor_mode = min(on_floor, default=(math.inf, 0))  # of a step onto plain floor
        extras = [(0, rules.modes[mode].up, rules.modes[mode].down) for mode in self.usable]
        self.prices = PriceList(
            mode=np.array([modes.index(mode) for mode in self.usable], np.int64),
            factor=np.array(factors, np.float64),
            scale=np.array(scales, np.float64),
            extra=np.array([math.inf if extra is None else extra for three in extras for extra in three], np.float64),
            max_dc=np.array([mover.max_dc.get(mode, math.inf) for mode in self.usable], np.float64),
            tag_factor=np.array(tag_factors, np.float64).reshape(-1),
            ordinary=self._set(lambda mode: mode not in ("leap", "leap_up")),
            taking_off=self._set(lambda mode: mode in ("walk", "crawl", "climb")),
            climbing=self._set(lambda mode: mode == "climb"),
            flying=self._set(lambda mode: mode == "fly"),
            digging=self._set(lambda mode: mode == "dig"),
            leaping=self._set(lambda mode: mode == "leap"),
            leaping_up=self._set(lambda mode: mode == "leap_up"),
            dig_mode=modes.index("dig") if "dig" in modes else -1,
            tag_flags=np.array([_TAG_FLAGS.get(tag, 0) for tag in self._tags], np.int64),
            layer_flags=np.array([LAYER_FLAGS.get(layer, 0) for layer in layers], np.int64),
            passes_doors=any(_tag_factor(rules, mover, mode, "door") for mode in opened if _layer_of(mode) != "leap"),
            has_solid_tag="solid" in tags,
            can_move=mover.pace > 0,
        )

    def over(self, ground: Ground) -> PriceList:
        """Return the price list, reading the planes of a world."""

        def plane(kind: str, name: str) -> Any:
            return ground.parts.get((kind, name), _NO_PLANE).view(np.uint8)

        prices = self.prices.but()
        prices.layers = [ground.parts["layer", _layer_of(mode)] for mode in self.usable]
        prices.checks = [plane("check", mode) for mode in self.usable]
        prices.tags = [plane("tag", tag) for tag in self._tags]
        prices.every_layer = [ground.parts["layer", layer] for layer in self._layers]
        return prices

    def _set(self, includes: Callable[[str], bool]) -> int:
        return sum(1 << number for number, mode in enumerate(self.usable) if includes(mode))


def _layer_of(mode: str) -> str:
    return "leap" if mode == "leap_up" else mode


def _mode_factor(rules: Rules, mover: Mover, mode: str) -> float:
    """Return a mode's own factor times those of the mover's conditions, or 0 if the mover cannot use it."""
    listed = mode in mover.mode_speeds
    if (mover.modes is not None and mode not in mover.modes) or not _pace_ratio(mover, mode):
        return 0.0
    default = rules.modes[mode].factor
    if listed or (mover.modes is not None and not default):
        default = 1.0
    conditions = (_tag_factor(rules, mover, mode, condition) for condition in sorted(mover.conditions))
    return mover.speed_factors.get(mode, default) * math.prod(conditions)


def _pace_ratio(mover: Mover, mode: str) -> float:
    """Return pace ÷ the mode's speed, or 0 if it has none. A mover with no pace at all still has places to be."""
    if mode in mover.mode_speeds:
        return mover.pace / mover.mode_speeds[mode] if mover.mode_speeds[mode] else 0.0
    return 1.0 if mover.speed or not mover.pace else 0.0


def _tag_factor(rules: Rules, mover: Mover, mode: str, tag: str) -> float:
    for factors in (rules.modes[mode].speed_factors, mover.speed_factors, rules.speed_factors):
        if tag in factors:
            return factors[tag]
    return 1.0
