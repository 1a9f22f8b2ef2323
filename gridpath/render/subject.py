"""Sorts the things that a caller asks to draw into one world, routes, and values to shade cells by."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gridpath.model import Mover, World
from gridpath.model.errors import InvalidTypeError, InvalidValueError, brief
from gridpath.render import bodies, palette

MOST_LEVELS = 32  # that are drawn unless a window asks for more


@dataclass(frozen=True)
class Box:
    """Cells from `low` up to, but without, `high`. Both are (level, row, col), on a flat map too."""

    low: np.ndarray
    high: np.ndarray

    @property
    def shape(self) -> tuple[int, int, int]:
        levels, rows, cols = (self.high - self.low).tolist()
        return levels, rows, cols

    def cut(self, array: np.ndarray) -> np.ndarray:
        """Return this part of a map-shaped array, with three axes."""
        return (array if array.ndim == 3 else array[None])[tuple(map(slice, self.low, self.high))]

    def holds(self, cells: np.ndarray) -> np.ndarray:
        return np.asarray(((cells >= self.low) & (cells < self.high)).all(axis=-1))


def with_level(cells: np.ndarray) -> np.ndarray:
    """Return cells, listed along the last axis, as (level, row, col)."""
    return cells if cells.shape[-1] == 3 else np.insert(cells, 0, 0, axis=-1)


@dataclass(frozen=True)
class Shading:
    label: str
    values: np.ndarray
    shown: np.ndarray  # the mask of cells that have a value
    ramp: palette.Ramp
    costs: np.ndarray | None = None  # to write on the cells, if `values` are not those


@dataclass
class Subject:
    world: World
    routes: list[Any] = field(default_factory=list)
    shadings: list[Shading] = field(default_factory=list)
    covers: dict[palette.Look, np.ndarray] = field(default_factory=dict)  # masks of bodies, and of what was searched
    starts: list[tuple[Any, int]] = field(default_factory=list)  # a cell and a span, where no route marks it
    goals: list[tuple[Any, int]] = field(default_factory=list)
    blockers: list[tuple[Any, Any]] = field(default_factory=list)  # each is between two cells, or on one given twice
    modes: set[str] = field(default_factory=set)  # that the movers are known to use

    def cover(self, look: palette.Look, mask: np.ndarray) -> None:
        self.covers[look] = self.covers.get(look, False) | mask

    @property
    def whole(self) -> Box:
        return Box(np.zeros(3, int), np.array((1, *self.world.shape)[-3:]))

    def box(self, window: object) -> Box:
        """Return the cells that `window` names. Without one, that is the map, but for levels beyond `MOST_LEVELS`."""
        if window is not None:
            return self._window(window)
        whole = self.whole
        if whole.shape[0] <= MOST_LEVELS:
            return whole
        lowest = min((self.focus() or whole).low[0], whole.shape[0] - MOST_LEVELS)
        return Box(np.array([lowest, 0, 0]), np.array([lowest + MOST_LEVELS, *whole.shape[1:]]))

    def focus(self) -> Box | None:
        """Return the least box that holds every overlay, or `None` if they cover no cell."""
        cells = [with_level(np.asarray(route.cells)) for route in self.routes]
        places = [*(cell for cell, _ in self.starts + self.goals), *(cell for pair in self.blockers for cell in pair)]
        cells += [with_level(np.array(places))] if places else []
        for mask in [*(shading.shown for shading in self.shadings), *self.covers.values()]:
            shown = self.whole.cut(mask)
            used = [np.flatnonzero(shown.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
            if used[0].size:
                cells.append(np.array([along[[0, -1]] for along in used]).T)
        if not cells:
            return None
        covered = np.concatenate(cells).astype(int)
        return Box(covered.min(axis=0), covered.max(axis=0) + 1)

    def _window(self, window: object) -> Box:
        parts = window if isinstance(window, tuple) else ()
        if not (2 <= len(parts) <= len(self.world.shape) and all(map(_is_plain_slice, parts))):
            raise InvalidTypeError(
                "window must be slices of rows and columns, such as np.s_[10:40, 0:60], "
                f"after a slice of levels if the map has them; got {brief(window)}."
            )
        parts = (slice(None), *parts)[-3:]
        low, high, _ = np.array([part.indices(side) for part, side in zip(parts, self.whole.shape, strict=True)]).T
        if (low >= high).any():
            raise InvalidValueError(f"The window holds no cell of this map, whose shape is {self.world.shape}.")
        return Box(low, high)


def _is_plain_slice(part: object) -> bool:
    return (
        isinstance(part, slice)
        and part.step in (None, 1)
        and all(end is None or isinstance(end, int | np.integer) for end in (part.start, part.stop))
    )


def gather(things: Sequence[object]) -> Subject:
    """Return what `things` ask to draw. The first of them that has a world supplies the map."""
    items = list(_unpacked(things))
    owners = [item if isinstance(item, World) else getattr(item, "world", None) for item in items]
    worlds = [world for world in owners if isinstance(world, World)]
    if not worlds:
        kind = type(items[0]).__name__ if items else "None"
        raise InvalidTypeError(f"There is no map to draw this {kind} on: give the World first, as in draw(world, it).")
    subject = Subject(worlds[0])
    for world in worlds:
        _check_shape(subject, world.shape, "a result from a map")
    for item in items:
        if isinstance(item, np.ndarray):
            _check_shape(subject, item.shape, "an array")
    _add_overlays(subject, [item for item in items if not isinstance(item, World)])
    if large := [route for route in subject.routes if route.mover.size > 1]:
        full, squeezed = bodies.covered(large, subject.world.shape)
        subject.cover(palette.BODY, full & ~squeezed)
        subject.cover(palette.SQUEEZED, squeezed)
    return subject


def _unpacked(things: Sequence[object]) -> Iterator[object]:
    for thing in things:
        yield from (item for item in (thing if isinstance(thing, list) else [thing]) if item is not None)


def _check_shape(subject: Subject, shape: tuple[int, ...], what: str) -> None:
    if tuple(shape) != tuple(subject.world.shape):
        raise InvalidValueError(f"Cannot draw {what} of shape {shape} on a map of shape {subject.world.shape}.")


def _add_overlays(subject: Subject, overlays: list[Any]) -> None:
    areas = []
    for overlay in overlays:
        if isinstance(overlay, np.ndarray):
            subject.shadings.append(_array_shading(overlay))
            continue
        from gridpath import queries  # not sooner, so that drawing a bare map does not load Numba

        if isinstance(mover := getattr(overlay, "mover", None), Mover):
            subject.modes.update(mover.modes or (mode for mode, speed in mover.mode_speeds.items() if speed))
        if isinstance(overlay, queries.Route):
            _check_route(subject, overlay)
            subject.routes.append(overlay)
        elif isinstance(overlay, queries.Routes):
            _add_overlays(subject, [route for route in overlay if route is not None])
        elif isinstance(overlay, queries.Area):
            areas.append(overlay)
        elif isinstance(overlay, queries.Areas):
            counts = overlay.counts() if overlay.mover.size == 1 else overlay.counts(within_cells=0, sight=False)
            subject.shadings.append(_array_shading(counts, "in reach of"))
        elif isinstance(overlay, queries.Report):
            _add_report(subject, overlay)
        elif isinstance(overlay, queries.Field):
            subject.shadings.append(_array_shading(overlay.values, "field"))
        elif isinstance(overlay, str | os.PathLike):
            raise InvalidTypeError(
                "Cannot draw a file's name: read a map with gp.load, or write a picture with to_png(..., path=...)."
            )
        else:
            raise InvalidTypeError(
                f"Cannot draw a {type(overlay).__name__}: "
                "give a World, Route, Routes, Area, Areas, Field, Report, a list of those, or a map-shaped array."
            )
    if areas:
        _add_areas(subject, areas)


def _add_report(subject: Subject, report: Any) -> None:
    subject.cover(palette.SEARCHED, report.searched)
    if report.route is None:
        subject.starts.append((report.start, 1))
    else:
        _add_overlays(subject, [report.route])
    if report.route is None or not report.route.complete:
        subject.goals.append((report.goal, 1))
    creatures = subject.world.creatures
    for kind, where in report.blockers:
        if kind == "creature":
            subject.blockers += [(creatures[where].cell,) * 2] if where in creatures else []
        elif isinstance(where, tuple):
            subject.blockers.append(where if isinstance(where[0], tuple) else (where, where))


def _check_route(subject: Subject, route: Any) -> None:
    """An unpickled route has no world to compare, so look at its cells."""
    shape = subject.world.shape
    if route.world is None and (route.cells.shape[1] != len(shape) or (route.cells >= shape).any()):
        raise InvalidValueError(f"The route from {route[0]} to {route[-1]} does not lie on a map of shape {shape}.")


def _array_shading(array: np.ndarray, label: str | None = None) -> Shading:
    values = np.asarray(array)
    if values.dtype.kind == "f":
        return Shading(label or "value", values, np.isfinite(values), palette.COST_RAMP)
    if values.dtype.kind in "biu":
        return Shading(
            label or ("marked" if values.dtype == bool else "count"), values, values != 0, palette.COUNT_RAMP
        )
    raise InvalidTypeError(f"Cannot draw an array of {values.dtype}: it must hold numbers or booleans.")


def _add_areas(subject: Subject, areas: list[Any]) -> None:
    """Shade by the least cost or, where more than one move was allowed, by the fewest moves."""
    shape = subject.world.shape
    shading = _array_shading(bodies.least_over(areas, shape, "costs"), "cost")
    if any(area.moves.max(initial=0) > 1 for area in areas):
        shading = replace(shading, label="moves", values=bodies.least_over(areas, shape, "moves"), costs=shading.values)
    subject.shadings.append(shading)
    for area in areas:
        spans = area.spans[area.moves == 0]  # a teleport's targets leave the start out
        subject.starts.append((area.start, int(spans[0]) if len(spans) else 1))
    if large := [area for area in areas if area.mover.size > 1]:
        full, squeezed = bodies.covered(large, shape)
        subject.cover(palette.SQUEEZED, squeezed & ~full)
