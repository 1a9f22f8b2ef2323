"""The map, and every way to edit it."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Set
from enum import Enum
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checking, planes
from .cells import Cell, Shape, cell_of, check_shape, index_of, indices_of, neighbour_pairs, neighbours
from .checking import Team
from .creatures import Creature, Creatures, Roster
from .errors import InvalidValueError
from .ground import DOORS, LINKS, WALL, WALLS, WINDOW, Ground
from .guard import Guard
from .layouts import check_levels, check_size
from .legends import planes_from_ids, planes_from_text, terrain_of
from .limits import MAX_SIZE
from .packing import pack, unpack
from .presets import PLAIN
from .ranges import Range
from .rules import Rules
from .store import Parts
from .terrain import DANGER, PlaneKey, Terrain, plane_values
from .views import Edges, Planes, plane_view


class World:
    """A map: one cost layer per mode, tags, checks, danger, thin walls, doors, links and creatures.

    `layers` is one array, the walk layer, or `{mode: array}`. In a layer, 0, `inf` and `False` close a cell to that
    mode. `tags` is `{name: mask}`, `checks` is `{mode: array of DCs}` and `danger` is an array. All are copied.

    In the edits, `where` is a cell, a list of cells, slices (`np.s_[2:5, :]`), a boolean mask or `...`. The value is
    one number, one for each cell named, or a whole map of them. An edit takes time in proportion to the cells named,
    finders follow it by themselves, and one that raises, even by Ctrl-C, is whole or not made.
    """

    def __init__(
        self,
        layers: ArrayLike | Mapping[str, ArrayLike],
        *,
        tags: Mapping[str, ArrayLike] | None = None,
        checks: Mapping[str, ArrayLike] | None = None,
        danger: ArrayLike | None = None,
        rules: Rules = PLAIN,
    ) -> None:
        checking.instance(rules, Rules, "rules")
        by_mode = layers if type(layers) is not np.ndarray and isinstance(layers, Mapping) else {"walk": layers}
        shape: Shape = ()
        parts: Parts = {}
        for mode, layer in by_mode.items():
            what = f"The {rules.check_mode(mode)} layer"
            array = planes.numbers(layer, what)
            shape = shape or check_shape(array.shape, what)
            parts["layer", mode] = planes.plane("layer", array, shape, what)
        if not parts:
            raise InvalidValueError("layers is empty; a world needs at least one.")
        for tag, mask in checking.mapping(tags, "tags").items():
            parts["tag", tag] = planes.plane("tag", mask, shape, f"The tag {rules.check_tag(tag)}")
        for mode, dcs in checking.mapping(checks, "checks").items():
            parts["check", mode] = planes.plane("check", dcs, shape, f"The {rules.check_mode(mode)} check")
        if danger is not None:
            parts[DANGER] = planes.plane("danger", danger, shape, "danger")
        self._adopt(rules, shape, parts)

    @classmethod
    def from_text(
        cls, text: str, legend: Mapping[str, Terrain | str] | None = None, *, rules: Rules = PLAIN
    ) -> "World":
        """Return the world drawn in `text`, one character a cell. A line `---` parts levels, lowest first.

        `legend` is merged over `LEGEND`. Blank lines and indentation are ignored, unless the legend gives the space
        a meaning.

        >>> World.from_text('''
        ...     ..3
        ...     .#.
        ... ''').layers["walk"].tolist()
        [[1.0, 1.0, 3.0], [1.0, 0.0, 1.0]]
        """
        return cls._from_parts(rules, *planes_from_text(text, legend, checking.instance(rules, Rules, "rules")))

    @classmethod
    def from_terrain(cls, ids: ArrayLike, legend: Mapping[int, Terrain | str], *, rules: Rules = PLAIN) -> "World":
        """Return the world whose cells have the terrain that `legend` gives to each integer in `ids`."""
        return cls._from_parts(rules, *planes_from_ids(ids, legend, checking.instance(rules, Rules, "rules")))

    @classmethod
    def _from_parts(cls, rules: Rules, shape: Shape, ground: Parts, roster: Parts | None = None) -> "World":
        world = cls.__new__(cls)
        world._adopt(rules, shape, ground, roster)
        return world

    def _adopt(self, rules: Rules, shape: Shape, ground: Parts, roster: Parts | None = None) -> None:
        check_levels(rules.grid, shape)
        self._rules = rules
        self._ground = Ground(shape, ground)
        self._roster = Roster(self._ground, roster)
        self._guard = Guard()
        self._onlooker: Any = None  # what `sight` keeps between calls

    @property
    def shape(self) -> Shape:
        """`(rows, cols)` or `(levels, rows, cols)`."""
        return self._ground.shape

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def layers(self) -> Mapping[str, NDArray[np.float64]]:
        """The read-only cost layer of each mode."""
        return Planes(self._ground, "layer", self._rules.check_mode)

    @property
    def tags(self) -> Mapping[str, NDArray[np.bool_]]:
        """The read-only mask of each tag."""
        return Planes(self._ground, "tag", self._rules.check_tag)

    @property
    def checks(self) -> Mapping[str, NDArray[np.uint8]]:
        """The read-only difficulty classes of each mode; 0 is no check."""
        return Planes(self._ground, "check", self._rules.check_mode)

    @property
    def danger(self) -> NDArray[np.float64]:
        """The read-only danger of each cell."""
        return plane_view(self._ground, DANGER)

    @property
    def walls(self) -> Set[tuple[Cell, Cell]]:
        """The pairs of cells with a thin wall between them, windows included."""
        return Edges(self._ground, WALLS).keys()

    @property
    def windows(self) -> Set[tuple[Cell, Cell]]:
        """Those of `walls` that can be seen through."""
        return Edges(self._ground, WALLS, only=WINDOW).keys()

    @property
    def doors(self) -> Mapping[tuple[Cell, Cell], bool]:
        """Whether the door between each pair of cells is closed."""
        return Edges(self._ground, DOORS)

    @property
    def links(self) -> Mapping[tuple[Cell, Cell], float]:
        """The cost of each link, by `(from, to)`."""
        return Edges(self._ground, LINKS)

    @property
    def creatures(self) -> Mapping[str, Creature]:
        """The placed creatures, by name."""
        return Creatures(self._roster, self._guard)

    def set_cost(self, where: Any, cost: ArrayLike, mode: str | None = None) -> None:
        """Set the cost of cells in one layer. `mode` may be left out only if the world has one layer."""
        if mode is None:
            mode, *others = self._ground.planes("layer")
            if others:
                raise InvalidValueError(f"Say which mode's cost to set: this world has {', '.join([mode, *others])}.")
        self._set_plane(("layer", self._rules.check_mode(mode)), where, cost, f"The {mode} cost")

    def set_tag(self, where: Any, name: str, on: ArrayLike = True) -> None:
        """Put a tag on cells, or take it off."""
        self._set_plane(("tag", self._rules.check_tag(name)), where, on, "on")

    def set_check(self, where: Any, dc: ArrayLike, mode: str) -> None:
        """Set the difficulty class of entering cells in one mode; 0 is no check."""
        self._set_plane(("check", self._rules.check_mode(mode)), where, dc, f"The {mode} check")

    def set_danger(self, where: Any, danger: ArrayLike) -> None:
        """Set the danger of cells, for every finder."""
        self._set_plane(DANGER, where, danger, "danger")

    def set_terrain(self, where: Any, terrain: Terrain | str) -> None:
        """Replace all the costs, tags, checks and danger of cells, by a `Terrain` or a character of `LEGEND`.

        Thin walls, doors and links stay.
        """
        indices, _ = planes.select(where, self.shape)
        values = plane_values(terrain_of(terrain), self._rules)
        with self._guard.lock:
            others = {key: 0 for key in self._ground.parts if type(key) is tuple}
            self._edit(self._write_planes, indices, others | values)

    def set_wall(self, a: Cell, b: Cell, on: bool = True, *, see_through: bool = False) -> None:
        """Put a thin wall between two neighbours, diagonal ones too, or take it away.

        With `see_through` it is a window, bars or a portcullis: `sight` passes it, and nothing else does.
        """
        pair, wall = neighbours(a, b, self.shape, self._rules.grid), _wall(on, see_through)
        self._edit(self._write_edges, [(WALLS, pair, wall)])

    def set_walls(
        self, pairs: ArrayLike | Iterable[tuple[Cell, Cell]], on: bool = True, *, see_through: bool = False
    ) -> None:
        """Do `set_wall` for many pairs of neighbours at once: an n × 2 × ndim array, or a collection of `(a, b)`.

        >>> world = World([[1, 1], [1, 1]])
        >>> world.set_walls([((0, 0), (0, 1)), ((1, 1), (1, 0))])
        >>> sorted(world.walls)
        [((0, 0), (0, 1)), ((1, 0), (1, 1))]
        """
        ends, wall = neighbour_pairs(pairs, self.shape, self._rules.grid), _wall(on, see_through)
        self._edit(self._write_walls, ends, wall)

    def set_door(self, a: Cell, b: Cell, closed: bool = True) -> None:
        """Put a door between two neighbours, in place of any wall, or open or close it. Closed, it tags the step."""
        self._rules.check_tag("door")
        pair, closed = neighbours(a, b, self.shape, self._rules.grid), checking.flag(closed, "closed")
        self._edit(self._write_edges, [(DOORS, pair, closed), (WALLS, pair, None)])

    def link(self, a: Cell, b: Cell, cost: float, *, both_ways: bool = True) -> None:
        """Join two cells, as stairs or a portal do, at a fixed cost of 0 or more."""
        source, target = index_of(a, self.shape), index_of(b, self.shape)
        cost, both_ways = checking.amount(cost, "cost"), checking.flag(both_ways, "both_ways")
        if source == target:
            raise InvalidValueError(f"A link needs two cells, but both ends are {cell_of(source, self.shape)}.")
        self._edit(
            self._write_edges, [(LINKS, (source, target), cost), (LINKS, (target, source), cost)][: 1 + both_ways]
        )

    def unlink(self, a: Cell, b: Cell) -> None:
        """Remove the links between two cells, both ways, if there are any."""
        pair = index_of(a, self.shape), index_of(b, self.shape)
        self._edit(self._write_edges, [(LINKS, pair, None), (LINKS, pair[::-1], None)])

    def place(self, name: str, cell: Cell, *, team: Team | Enum = None, size: int = 1, share: bool = False) -> None:
        """Add a creature. It is an error if the name is taken, it does not fit, or it overlaps one without `share`."""
        name, anchor, team = checking.name(name, "name"), index_of(cell, self.shape), checking.team(team)
        size, share = checking.whole(size, "size", 1, MAX_SIZE), checking.flag(share, "share")
        check_size(self._rules.grid, size)
        self._edit(self._roster.place, name, anchor, team, size, share)

    def move(self, name: str, cell: Cell, *, share: bool = False) -> None:
        """Put a placed creature on another cell, with the checks of `place`. No route is needed."""
        anchor, share = index_of(cell, self._ground.shape), checking.flag(share, "share")
        self._edit(self._roster.move, name, anchor, share)

    def move_many(self, names: Iterable[str], cells: ArrayLike, *, share: bool = False) -> None:
        """Move many creatures at once, so that one may take a cell that another leaves. All move, or none."""
        names = [names] if isinstance(names, str) else checking.collection(names, "names")
        anchors, share = indices_of(cells, self.shape), checking.flag(share, "share")
        if len(names) != len(anchors):
            raise InvalidValueError(f"There are {len(names)} names but {len(anchors)} cells.")
        self._edit(self._roster.move_many, names, anchors, share)

    def remove(self, name: str) -> None:
        """Take a creature off the map."""
        self._edit(self._roster.remove, name)

    def sight(self, a: Cell | str, b: Cell | str) -> bool:
        """Return whether two cells, or creatures' own cells, see each other. It is symmetric and ignores creatures."""
        return _sight().sight(self, a, b)

    def visible(self, place: Cell | str, within_cells: float | Range = math.inf) -> NDArray[np.bool_]:
        """Return a new map of what a cell, or a creature's own cell, sees within a range.

        It holds each cell in range that `sight` reaches. It also holds each that stops sight and touches an open one of
        those, with no thin wall between, so that all of a room's walls are lit.

        >>> World.from_text("..#..").visible((0, 0)).tolist()
        [[True, True, True, False, False]]
        """
        return _sight().visible(self, place, within_cells)

    def save(self, path: str | PathLike[str]) -> None:
        """Write everything in the world to an `.npz` file that `gridpath.load` reads. A failure keeps the old file."""
        from gridpath.formats import save

        save(self, path)

    def _repr_png_(self) -> bytes | None:
        from gridpath.render import notebook_png

        return notebook_png(self)

    def __repr__(self) -> str:
        return f"<World {self.shape}, layers: {', '.join(self.layers)}; creatures: {len(self.creatures)}>"

    def __getstate__(self) -> tuple[Rules, Shape, Parts, Parts]:
        with self._guard.lock:
            return self._rules, self.shape, pack(self._ground.parts), pack(self._roster.parts_in_order())

    def __setstate__(self, state: tuple[Rules, Shape, Parts, Parts]) -> None:
        rules, shape, ground, roster = state
        self._adopt(rules, shape, unpack(ground), unpack(roster))

    def _edit(self, change: Callable[..., None], *arguments: Any) -> None:
        self._guard.edit((self._ground, self._roster), change, *arguments)

    def _set_plane(self, key: PlaneKey, where: Any, values: Any, what: str) -> None:
        indices, checked = planes.read_edit(key[0], where, values, self.shape, what)
        self._edit(self._write_planes, indices, {key: checked})

    def _write_planes(self, indices: planes.Selection, values: Mapping[PlaneKey, Any]) -> None:
        changed = self._ground.edit(indices, values)
        if changed is not None:
            self._roster.refit(changed)

    def _write_edges(self, entries: list[tuple[str, tuple[int, int], Any]]) -> None:
        for table, pair, value in entries:
            self._ground.set_edge(table, pair, value)
        self._roster.refit(np.array(entries[0][1]))

    def _write_walls(self, ends: NDArray[np.int64], wall: int | None) -> None:
        self._ground.set_edges(WALLS, ends, wall)
        self._roster.refit(ends.reshape(-1))


@functools.cache
def _sight() -> Any:
    """An import statement would take as long as a sight line, every time."""
    import gridpath.queries.sight

    return gridpath.queries.sight


def _wall(on: Any, see_through: Any) -> int | None:
    kind = WINDOW if checking.flag(see_through, "see_through") else WALL
    return kind if checking.flag(on, "on") else None
