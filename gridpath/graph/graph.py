"""A world's terrain, priced for one mover."""

import functools
import math
import operator
from typing import Any

import numpy as np

from ..compiler.jit import in_python
from ..kernels.geometry.boxes import box_of, boxes_around, grow, overlap, whole
from ..kernels.geometry.directions import STEPS, cut_diagonals
from ..kernels.geometry.open_steps import mark_cut_corners, mark_open_steps
from ..kernels.geometry.tables import direction_numbers, lay_out
from ..kernels.grid import CELL_FLAGS, STRICT, Box
from ..kernels.rules.budget import most_covered_by
from ..model import Mover, Rules
from ..model.cells import Shape
from ..model.ground import DOORS, LINKS, WALL, WALLS, Ground
from ..model.layouts import check_size
from ..model.limits import MAX_LEAP_CELLS
from ..model.mover import check_vocabulary
from ..model.terrain import DANGER
from .edges import make_room, set_link
from .price_list import LAYER_FLAGS, BlankPriceList
from .pricing import SPECIAL, describe_cells, price_bare_layer, price_positions
from .squeezes import mark_squeezes, new_squeezes
from .steps import mark_steps
from .takeoffs import LOOKAHEAD, mark_takeoffs

Makeup = tuple[tuple[Any, ...], bool]  # the keys of a world's priced planes, and whether it has thin walls or doors


def _makeup(ground: Ground) -> Makeup:
    parts = ground.parts
    return tuple([key for key in parts if type(key) is tuple and key != DANGER]), bool(parts[WALLS] or parts[DOORS])


class Blueprint:
    """All that a graph's rules, mover, shape and makeup decide, so that building another like it is only pricing."""

    def __init__(self, rules: Rules, mover: Mover, shape: Shape, makeup: Makeup) -> None:
        check_vocabulary(mover, rules)
        check_size(rules.grid, mover.size)
        keys, self.has_walls = self.makeup = makeup
        layers, tags = ([name for kind, name in keys if kind == wanted] for wanted in ("layer", "tag"))
        self.blank = BlankPriceList(rules, mover, layers, tags)
        prices, grid = self.blank.prices, lay_out(shape, rules.diagonals, rules.corners, mover.size, rules.grid)
        walk, flat = rules.modes.get("walk"), grid.levels == 1
        self.has_leaps = prices.can_move and bool(prices.leaping or (prices.leaping_up and not flat))
        self.has_water = "underwater" in tags
        self.is_plain = flat and mover.size == 1 and not self.has_leaps
        self.has_open_steps = self.is_plain and prices.can_move and not self.has_walls and not prices.has_solid_tag
        self.is_bare = self.has_open_steps and len(keys) == 1 and prices.ordinary == 1
        if prices.can_move and self.blank.floor_price < math.inf:
            grid.drop_levels = int(min(most_covered_by(mover.max_drop) / rules.cell_size, grid.levels - 1))
            grid.drop_price, grid.drop_mode = self.blank.floor_price, self.blank.floor_mode
        self.has_odd_steps = self.has_walls or grid.drop_levels > 0 or (not flat and bool(prices.digging))
        descends = rules.descend_cost is not None and prices.can_move and prices.flying and not flat
        grid.pace, grid.longest_leap = mover.pace, MAX_LEAP_CELLS
        grid.has_floors = not flat and walk is not None and walk.up is None and walk.down is None
        grid.descend_cost = rules.descend_cost if descends else math.inf  # type: ignore[assignment]
        grid.sinks_freely = bool(descends) or grid.drop_levels > 0
        grid.has_special = bool(descends) or self.has_leaps or (mover.size > 1 and prices.can_move)
        has_level_squeezes = flat and not (self.has_walls and prices.passes_doors)
        # Edges aside, every hop is one step at the price of the state that it enters.
        self.pays_to_enter = not (descends or self.has_leaps) and (mover.size == 1 or has_level_squeezes)
        grid.link_floor = grid.link_rate = math.inf
        self.is_flat = self.is_plain and not grid.alternating
        self.has_checks = any(kind == "check" for kind, _ in keys)
        if self.is_bare:
            grid.cuts_corners = False  # every closed cell is solid
            grid.bare_note, grid.bare_flags = int(prices.mode[0]), LAYER_FLAGS.get(layers[0], 0) & CELL_FLAGS
            self.bare_scale = float(prices.scale[0] / prices.factor[0])
        self.grid, self.everything = grid, whole(grid)


_blueprint = functools.lru_cache(maxsize=256)(Blueprint)


_PATCHES_KEPT = 32
# What a search's heuristic knows of the whole map, and so what may change its choice among equal routes.
BOUNDS = ("cheapest", "low_price", "bargains", "other_floor", "link_floor", "link_rate")
_bounds = operator.attrgetter(*BOUNDS, "has_edges")


class Graph:
    """The grid of one world and mover. Building it is patching the whole map. The caller holds the world's lock.

    A graph that is only `for_sight` has no windows.
    """

    def __init__(self, ground: Ground, rules: Rules, mover: Mover, for_sight: bool = False) -> None:
        self._ground, self._for_sight = ground, for_sight
        self.revision = 0  # counts the changes to steps and prices
        self.version = ground.version
        self._patches: list[tuple[int, list[Box]]] = []  # the version before each, and its boxes; see `is_as_it_was`
        self.blueprint = blueprint = _blueprint(rules, mover, ground.shape, _makeup(ground))
        self.grid = grid = blueprint.grid.but()
        self.has_danger = False
        if blueprint.has_open_steps:  # such steps go both ways, so a position's exits are its entries
            grid.exits = grid.entries = np.empty(grid.cells, np.uint8)
        if blueprint.is_bare:
            grid.price = np.empty(grid.cells)
            self._layer = ground.parts[blueprint.makeup[0][0]]
        else:
            self._allocate()
        self._price(blueprint.everything, blueprint.everything)
        self._mark_steps(blueprint.everything)
        for pair in ground.parts[LINKS]:
            self._set_link(pair, may_exist=False)

    def follow(self) -> tuple[list[Box], list[Any]] | None:
        """Patch the steps and prices after the world's edits. Return None if the grid has to be built anew.

        Otherwise return the boxes in which they may have changed, and the indices of the cells whose danger may have.
        """
        changes = self._ground.changes_since(self.version)
        keys, has_walls = _makeup(self._ground)
        if changes is None or keys != self.blueprint.makeup[0] or has_walls > self.blueprint.has_walls:
            return None
        grid, edited, linked, endangered = self.grid, [], [], []
        bounds = _bounds(grid)
        for change in changes:
            if type(change) is not tuple:
                edited.append(change)
            elif change[0] == DANGER:
                endangered.append(change[1])
            elif change[0] == LINKS:
                self._set_link(change[1], may_exist=True)
                linked += [box_of(grid, end) for end in change[1]]
            elif self.blueprint.has_walls:
                self._set_barrier(change[1])
                edited += change[1]
        boxes = boxes_around(grid, edited)
        bodies = boxes if grid.size == 1 else [grow(grid, box, grid.size - 1, 0, 0) for box in boxes]
        for box in boxes[1:] if grid.size > 1 else ():  # a body may cover cells of several boxes
            describe_cells.variant(*self._switches)(grid, self._prices, box)
        for box, body in zip(boxes, bodies, strict=True):
            self._price(box, body)
        margin = grid.size + 1 if grid.drop_levels else 1  # so that both ends of a drop are within
        around = [grow(grid, body, margin, margin, grid.drop_levels + 1) for body in bodies]
        for box in around:
            self._mark_steps(box)
        is_local = not (linked or endangered) and bounds == _bounds(grid)
        self._patches = [*self._patches[-_PATCHES_KEPT:], (self.version, around)] if is_local else []
        self.version, self.revision = self._ground.version, self.revision + bool(around or linked)
        return around + linked, edited + endangered

    def is_as_it_was(self, version: int, cell: int, budget: float) -> bool:
        """Return True only if a search from a cell, within a budget, meets nothing that has changed since a version."""
        grid = self.grid
        rate = min(grid.cheapest, grid.link_rate) if grid.has_edges else grid.cheapest
        margin = int(min(budget / rate, grid.cells)) + grid.size + 2 if rate else grid.cells
        near = grow(grid, box_of(grid, cell), margin, margin, grid.levels)
        for before, boxes in reversed(self._patches):
            if any(overlap(near, box) for box in boxes):
                return False
            if before == version:
                return True
        return version == self.version

    def has_strict_corners(self) -> bool:
        """Return whether every diagonal step on a flat map has both cells beside it open."""
        grid = self.grid
        if not grid.cuts_corners:
            return grid.corners == STRICT
        exits: Any = np.asarray(grid.exits)[np.asarray(grid.price) < math.inf]
        return not np.any(in_python(cut_diagonals)(exits))

    def sum_danger(self, own: Ground, indices: list[Any] | None) -> None:
        """Make the grid's danger the world's plus a finder's `own`, at some indices or everywhere."""
        planes = [store.parts[DANGER] for store in (self._ground, own) if DANGER in store.parts]
        if planes and (indices is None or not self.has_danger):
            self.grid.danger = sum(planes, np.zeros(self.grid.cells))
            self.has_danger = True
        elif planes:
            for index in indices or ():
                self.grid.danger[index] = sum(plane[index] for plane in planes)

    def _allocate(self) -> None:
        grid, blueprint, cells = self.grid, self.blueprint, self.grid.cells
        self._prices = blueprint.blank.over(self._ground)
        self._switches = () if blueprint.is_plain else (SPECIAL,)
        kinds = 1 if grid.levels == 1 else 3
        grid.price, grid.notes = np.empty(kinds * cells), np.empty(kinds * cells, np.int32)
        grid.flags = np.zeros(cells, np.uint32)
        if not blueprint.has_open_steps:
            grid.exits, grid.entries = np.zeros(cells, np.uint8), np.zeros(cells, np.uint8)
        if grid.levels > 1:
            grid.exits_3d, grid.entries_3d = np.zeros(cells, np.uint32), np.zeros(cells, np.uint32)
        if grid.size > 1:
            grid.squeezes = new_squeezes(grid, blueprint.has_walls and self._prices.passes_doors)
        if blueprint.has_leaps:
            runs = min(kinds, 2)
            grid.leap_price, grid.leap_notes = np.empty(runs * cells), np.empty(runs * cells, np.int32)
            grid.leap_exits, grid.takeoffs = np.zeros(cells, np.uint32), np.zeros(cells, np.uint32)
        if blueprint.has_walls:
            parts = self._ground.parts
            grid.walls = self._barrier_plane([pair for pair in parts[WALLS] if self._is_shut(WALLS, pair)])
            grid.doors = self._barrier_plane([pair for pair, closed in parts[DOORS].items() if closed])

    def _price(self, cells: Box, positions: Box) -> None:
        if self.blueprint.is_bare:
            price_bare_layer(self.grid, self._layer, self.blueprint.bare_scale, cells)
            return
        describe_cells.variant(*self._switches)(self.grid, self._prices, cells)
        price_positions.variant(*self._switches)(self.grid, self._prices, positions)

    def _mark_steps(self, box: Box) -> None:
        grid = self.grid
        if self.blueprint.has_open_steps:
            mark_open_steps(grid, box)
            if grid.cuts_corners:
                mark_cut_corners(grid, box)
        elif self._prices.can_move:
            done = 0
            while done >= 0:
                if self.blueprint.has_odd_steps or grid.has_edges:
                    make_room(grid, len(STEPS) + 1)
                    grid.has_edges = True
                done = mark_steps(grid, self._prices, box, done)
            self._note_edges()
            if grid.size > 1:
                mark_squeezes(grid, grow(grid, box, 2, 2, 0))
            if self.blueprint.has_leaps:
                mark_takeoffs(grid, grow(grid, box, LOOKAHEAD, LOOKAHEAD, LOOKAHEAD))

    def _set_link(self, pair: tuple[int, int], may_exist: bool) -> None:
        if self.grid.pace:
            make_room(self.grid, 1)
            set_link(self.grid, *pair, self._ground.parts[LINKS].get(pair, -1.0), may_exist)
            self._note_edges()

    def _note_edges(self) -> None:
        """A map whose last link is gone, or whose doors nobody can open, searches as if it never had them."""
        grid = self.grid
        grid.has_edges = "edges" in vars(grid) and grid.edges.count > 0
        grid.has_special = grid.has_edges or self.blueprint.grid.has_special

    def _is_shut(self, table: str, pair: tuple[int, int]) -> bool:
        entry = self._ground.parts[table].get(pair)
        return bool(entry == WALL if self._for_sight else entry)

    def _barrier_plane(self, pairs: list[tuple[int, int]]) -> Any:
        plane = np.zeros(self.grid.cells, np.uint32)
        low, high = np.array(pairs, np.int64).reshape(-1, 2).T
        directions = direction_numbers(self.grid, low, high)
        np.bitwise_or.at(plane, low, (1 << directions).astype(np.uint32))
        np.bitwise_or.at(plane, high, (1 << (directions ^ 1)).astype(np.uint32))
        return plane

    def _set_barrier(self, pair: tuple[int, int]) -> None:
        direction = int(direction_numbers(self.grid, *pair))
        for plane, table in ((self.grid.walls, WALLS), (self.grid.doors, DOORS)):
            for index, bit in zip(pair, (direction, direction ^ 1), strict=True):
                plane[index] = int(plane[index]) & ~(1 << bit) | self._is_shut(table, pair) << bit
