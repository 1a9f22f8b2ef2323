"""Everything to be drawn in one box of a map, as arrays. Cells here count from the box's corner: (level, row, col)."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any

import numpy as np

from gridpath.model import World
from gridpath.model.layouts import SQUARE, layout_from
from gridpath.render import bodies, palette, terrain
from gridpath.render.names import short_name
from gridpath.render.palette import Look
from gridpath.render.subject import Box, Shading, Subject, with_level

MOST_TEAMS = 8  # the rest share one look


@dataclass(frozen=True)
class Heat:
    """A shading, cut to the box."""

    label: str
    ramp: palette.Ramp
    shown: np.ndarray
    values: np.ndarray  # of the shown cells only
    least: float
    most: float
    numbers: np.ndarray  # to write on the shown cells
    numbers_label: str

    def colours(self) -> np.ndarray:
        # Halved, because the span of two finite floats may not be finite.
        along = (self.values / 2 - self.least / 2) / (self.most / 2 - self.least / 2 or 1)
        return palette.shades(self.ramp, 256).take((along * 255).astype(np.uint8), axis=0)


@dataclass(frozen=True)
class Team:
    look: Look
    names: list[str]
    cells: np.ndarray
    spans: np.ndarray


class Scene:
    def __init__(self, subject: Subject, box: Box) -> None:
        world = subject.world
        self.box, self.shape = box, box.shape
        self.world_shape, self.has_levels = subject.whole.shape, len(world.shape) == 3
        self.grid = layout_from(world.rules.grid, *box.low[1:].tolist())
        modes = subject.modes.union(*(route.modes for route in subject.routes))
        self.ground, self._over_ground = terrain.planes(world, box, modes)
        self.planes = [self.ground, *self._over_ground]
        self.covers = {look: part for look, mask in subject.covers.items() if (part := box.cut(mask)).any()}
        self.heats = [heat for heat in map(self._heat, subject.shadings) if heat]
        self.teams = self._teams(world.creatures.values())
        self.route_count = len(subject.routes)
        # Routes and symbols are at the middle of a body, so those of a large creature may lie between cells.
        # For each mode, the unbroken runs of cells that routes take in it, each on one level.
        self.trails: dict[Look, list[np.ndarray]] = {}
        # For each mode, the cells that routes enter in it.
        self.steps: dict[Look, np.ndarray] = {}
        # Cells that bear a symbol, lowest first.
        self.symbols: dict[Look, np.ndarray] = {}
        # Where routes go, and what they have cost by then.
        self.running_costs = np.zeros((0, 3)), np.zeros(0)
        # The middle and the span of each large body at the end of a route.
        self.large_ends = np.zeros((0, 3)), np.zeros(0)

        links = self._pairs(world.links)
        self._add_symbols(palette.LINK, links.reshape(-1, 3))
        self.links = self._inside(links)
        self._add_routes(subject.routes)
        for look, places in ((palette.START, subject.starts), (palette.END, subject.goals)):
            if places:
                cells, spans = map(np.array, zip(*places, strict=True))
                self._add_unless_taken(look, with_level(cells), spans)
        self.blockers = self._inside(self._pairs(subject.blockers))
        # Thin walls and doors, each as its level and twice its (row, col): an odd number lies between two cells.
        self.edges = self._edges(world)

    def colours(self, *, with_edges: bool, art: palette.Colour | None = None) -> np.ndarray:
        """Return each cell's colour, or what it makes of `art` of one colour.

        `with_edges` darkens cells beside thin walls, for when those cannot be drawn.
        """
        shades = np.array([look.colour for look in self.ground.looks], np.uint8)
        if art is not None:
            opacities = [[palette.GROUND_OVER_ART * (look != palette.FLOOR)] for look in self.ground.looks]
            shades = palette.blend(np.array(art), shades, np.array(opacities))
        colours = shades.take(self.ground.kinds, axis=0)
        for plane in self._over_ground:
            for kind, look in plane.used():
                where = plane.kinds == kind
                colours[where] = palette.blend(colours[where], look.colour, look.opacity)
        flat, opacity = colours.reshape(-1, 3), palette.RAMP_OPACITY if art is None else palette.RAMP_OPACITY_OVER_ART
        for heat in self.heats:
            indexes = np.flatnonzero(heat.shown)
            flat[indexes] = palette.blend(flat.take(indexes, axis=0), heat.colours(), opacity)
        for look, where in self.covers.items():
            colours[where] = palette.blend(colours[where], look.colour, look.opacity)
        if with_edges:
            for look, places in self.edges.items():
                beside = tuple((places // (1, 2, 2)).T)
                colours[beside] = palette.blend(colours[beside], look.colour, 0.6)
        return colours

    def terrain_key(self) -> list[Look]:
        """Return the terrain in view, with one entry for all grades of dearer floor."""
        looks = [look for plane in self.planes for _, look in plane.used()]
        key = []
        for _, alike in groupby(looks, lambda look: (look.label, look.figure)):
            grades = list(alike)
            first, last = grades[0], grades[-1]
            key.append(first if first == last else replace(last, glyph=f"{first.glyph}-{last.glyph}"))
        return key

    def extent(self) -> str:
        """Say which part of the map this is, or return "" if it is the whole."""
        parts = [
            f"{axis} {low}-{high - 1}"
            for axis, low, high, side in zip(
                ("levels", "rows", "columns"), self.box.low, self.box.high, self.world_shape, strict=True
            )
            if high - low < side
        ]
        sides = " x ".join(map(str, self.world_shape[0 if self.has_levels else 1 :]))
        return f"{', '.join(parts)} of {sides}" if parts else ""

    def _heat(self, shading: Shading) -> Heat | None:
        # Threat ranges cover walls too, but a tinted wall would pass for floor.
        shown = self.box.cut(shading.shown) & (self.ground.kinds != terrain.NOTHING)
        values = self.box.cut(shading.values)[shown].astype(float)
        if not values.size:
            return None
        numbers = (values, shading.label) if shading.costs is None else (self.box.cut(shading.costs)[shown], "cost")
        return Heat(shading.label, shading.ramp, shown, values, float(values.min()), float(values.max()), *numbers)

    def _teams(self, creatures: Iterable[Any]) -> list[Team]:
        # Looks go by the order in the whole world, so that a team keeps its look in every window.
        turns: dict[object, int] = {}
        members: dict[int, list[Any]] = {}
        for creature in creatures:
            members.setdefault(min(turns.setdefault(creature.team, len(turns)), MOST_TEAMS), []).append(creature)
        teams = []
        for turn, team in members.items():
            cells = with_level(np.array([creature.cell for creature in team]))
            spans = np.array([creature.span for creature in team])
            # A large creature is in view if any of it is.
            last_cells = cells + (spans[:, None] - 1) * (0, 1, 1)
            seen = np.flatnonzero(((last_cells >= self.box.low) & (cells < self.box.high)).all(axis=1))
            if seen.size:
                label = "no team" if team[0].team is None else short_name(team[0].team)
                look = palette.team_look("other teams" if turn == MOST_TEAMS else label, turn)
                names = [short_name(team[member].name) for member in seen]
                teams.append(Team(look, names, cells[seen] - self.box.low, spans[seen]))
        return teams

    def _add_routes(self, routes: list[Any]) -> None:
        if not routes:
            return
        cells = with_level(np.concatenate([route.cells for route in routes])).astype(int)
        lasts = np.cumsum([len(route) for route in routes]) - 1
        firsts = np.append(0, lasts[:-1] + 1)
        origins = np.delete(np.arange(len(cells)), lasts)  # step i goes from cells[origins[i]] to the next cell
        names = list(dict.fromkeys(chain.from_iterable(route.modes for route in routes)))
        numbers = {name: index for index, name in enumerate(names)}
        modes = np.fromiter(map(numbers.get, chain.from_iterable(route.modes for route in routes)), int, len(origins))
        spans = np.concatenate([route.spans for route in routes])
        places = bodies.middles(cells, spans)
        seen, local = self.box.holds(places), places - self.box.low
        rises = cells[origins + 1, 0] - cells[origins, 0]

        for mode, look in enumerate(palette.mode_looks(names)):
            entering = (modes == mode) & seen[origins + 1]
            if entering.any():
                self.steps[look] = local[origins[entering] + 1]
                drawn = origins[entering & seen[origins] & (rises == 0)]
                runs = np.split(drawn, np.flatnonzero(np.diff(drawn) != 1) + 1)
                self.trails[look] = [local[run[0] : run[-1] + 2] for run in runs if run.size]
        entered, large = origins[seen[origins + 1]] + 1, lasts[seen[lasts] & (spans[lasts] > 1)]
        self.running_costs = local[entered], np.concatenate([route.costs for route in routes])[entered]
        self.large_ends = local[large], spans[large]
        self._add_symbols(palette.UP, places[origins[rises > 0]])
        self._add_symbols(palette.DOWN, places[origins[rises < 0]])
        # A move of a plan stops short, and the next sets out from there.
        goes_on = np.array([not route.complete for route in routes])
        goes_on &= np.append((cells[lasts[:-1]] == cells[firsts[1:]]).all(axis=1), False)
        starts = firsts[~np.roll(goes_on, 1)]
        self._add_unless_taken(palette.START, cells[starts], spans[starts])
        self._add_symbols(palette.REST, places[lasts[goes_on]])
        self._add_symbols(palette.END, places[lasts[~goes_on]])

    def _add_unless_taken(self, look: Look, cells: np.ndarray, spans: np.ndarray) -> None:
        """A creature that stands on a start or a goal marks it well enough."""
        taken = np.concatenate([cells[:0], *(team.cells + self.box.low for team in self.teams)])
        own, taken = (np.ravel_multi_index(tuple(part.T), self.world_shape) for part in (cells, taken))
        self._add_symbols(look, bodies.middles(cells, spans)[~np.isin(own, taken)])

    def _add_symbols(self, look: Look, cells: np.ndarray) -> None:
        seen = cells[self.box.holds(cells)] - self.box.low
        if seen.size:
            self.symbols[look] = np.concatenate([self.symbols.get(look, seen[:0]), seen])

    def _pairs(self, pairs: Collection[Any]) -> np.ndarray:
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(pairs)), int)
        return with_level(numbers.reshape(-1, 2, 3 if self.has_levels else 2))

    def _inside(self, pairs: np.ndarray) -> np.ndarray:
        return pairs[self.box.holds(pairs).all(axis=1)] - self.box.low

    def _edges(self, world: World) -> dict[Look, np.ndarray]:
        walls, windows = world.walls, world.windows
        doors = {pair: closed for pair, closed in world.doors.items() if pair not in walls}
        places = {}
        for look, pairs in (
            (palette.OPEN_DOOR, [pair for pair, closed in doors.items() if not closed]),
            (palette.CLOSED_DOOR, [pair for pair, closed in doors.items() if closed]),
            (palette.WINDOW, windows),
            (palette.THIN_WALL, set(walls) - set(windows) if windows else walls),
        ):
            ends = self._pairs(pairs)
            level = ends[:, 0, 0] == ends[:, 1, 0]
            self._add_symbols(palette.OVERHEAD[look], ends[~level, 0])
            places[look] = self._inside(ends[level]).sum(axis=1) // (2, 1, 1)
        if self.grid != SQUARE:
            return {look: found for look, found in places.items() if found.size}

        # A wall that was drawn as a line also cuts the diagonal steps across it. Marking those would only add clutter.
        strides = np.array([4 * self.shape[1] * self.shape[2], 2 * self.shape[2], 1])
        everything = np.concatenate(list(places.values()))
        tips = [
            everything[(everything[:, 1:] % 2 == parity).all(axis=1)] @ strides + sign * along
            for parity, along in (((1, 0), strides[2]), ((0, 1), strides[1]))
            for sign in (-1, 1)
        ]
        shown = {look: found[~np.isin(found @ strides, np.concatenate(tips))] for look, found in places.items()}
        return {look: found for look, found in shown.items() if found.size}


def shrink(colours: np.ndarray, side: int) -> np.ndarray:
    """Return the mean colour of each side × side block of every level. Blocks at the far edges may be smaller."""
    for axis in (1, 2):
        lines = np.moveaxis(colours, axis, 0)
        whole = len(lines) // side * side
        means = [lines[:whole].reshape(-1, side, *lines.shape[1:]).mean(axis=1, dtype=np.float32)]
        if whole < len(lines):
            means.append(lines[whole:].mean(axis=0, keepdims=True, dtype=np.float32))
        colours = np.moveaxis(np.concatenate(means), 0, axis)
    return np.rint(colours).astype(np.uint8)


def ticks(first: int, count: int, least_gap: float) -> range:
    """Return round numbers among `count` rows or columns from `first`, at least `least_gap` apart."""
    gap = next(gap for power in range(19) for digit in (1, 2, 5) if (gap := digit * 10**power) >= least_gap)
    return range(-(-first // gap) * gap, first + count, gap)
