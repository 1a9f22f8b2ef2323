"""What a tile or an object says about terrain: through the legend, its properties, its names or its shapes."""

from collections import ChainMap
from dataclasses import dataclass
from typing import Any, NamedTuple

from gridpath.formats.collision_names import means_collision, means_passage
from gridpath.formats.documents import Document, flag, number
from gridpath.formats.legends import BLOCKED, Words, floor, is_open
from gridpath.formats.tiled.labels import Labels, Lineage
from gridpath.model import Rules, Terrain, checking
from gridpath.model.errors import FileFormatError

_TRUTHS = {**dict.fromkeys(("true", "yes", "1", "1.0"), True), **dict.fromkeys(("false", "no", "0", "0.0"), False)}


@dataclass(frozen=True)
class Meaning:
    """Ground replaces what is beneath it. Anything else only adds its tags and danger, and closes some modes."""

    terrain: Terrain = BLOCKED
    is_ground: bool = False
    is_wall: bool = False  # so its outline stops steps too
    closed: frozenset[str] = frozenset()

    @classmethod
    def of_ground(cls, terrain: Terrain, collides: bool = False) -> "Meaning":
        return cls(terrain, is_ground=True, is_wall=collides or not is_open(terrain) or "solid" in terrain.tags)

    def over(self, beneath: Terrain) -> Terrain:
        """Return the terrain of a cell once this is laid on it."""
        if self.is_ground:
            return self.terrain
        return Terrain(
            {mode: cost for mode, cost in beneath.costs.items() if mode not in self.closed},
            tags=beneath.tags | self.terrain.tags,
            checks=beneath.checks,
            danger=max(beneath.danger, self.terrain.danger),
        )

    def merged(self, other: "Meaning") -> "Meaning":
        """Return the overlay that does what this one and another do."""
        return Meaning(self.over(other.terrain), closed=self.closed | other.closed)


SILENT = Meaning()


class Reading(NamedTuple):
    """The meaning of a whole tile or object, and that of its tile's collision shapes if they count."""

    body: Meaning
    shapes: Meaning | None = None


def reading_of(lineage: Lineage, legend: Words, rules: Rules, has_shapes: bool = False) -> Reading:
    for labels in lineage:
        for key in labels.keys:
            if (terrain := legend.terrain(key)) is not None:
                return Reading(Meaning.of_ground(terrain))
    statements = [_statements(labels, rules) for labels in lineage]
    said = dict(ChainMap(*statements))
    collides = next((verdict for verdict in map(collision_property, lineage) if verdict is not None), None)
    is_wall = collides or _is_named_wall(lineage, statements, rules)
    shapes_count = has_shapes and collides is not False and not said.get("door")
    return Reading(_meaning(said, is_wall, rules), _meaning(said, True, rules) if shapes_count else None)


def collision_property(labels: Labels) -> bool | None:
    """Return whether a thing's own properties make it a wall, or None if they do not say."""
    verdicts = []
    for name, value in labels.properties.items():
        if (is_collision := means_collision(name)) or means_passage(name):
            if (truth := _TRUTHS.get(_folded(value))) is not None:
                verdicts.append(truth == is_collision)
            elif _folded(name) == "collides" and labels.kind != "object" and value not in (None, ""):
                flag(labels.properties, name)  # raises
    return any(verdicts) if verdicts else None


def _is_named_wall(lineage: Lineage, statements: list[Document], rules: Rules) -> bool:
    """Return whether a wall's name comes before anything that says otherwise."""
    tile_is_clear = False
    for labels, said in zip(lineage, statements, strict=True):
        if _states_ground(said, rules) or said.get("door"):
            return False
        is_clear = collision_property(labels) is False
        if labels.kind in ("tile", "tileset"):
            # Tilesets say false on every tile but their walls, and a collision layer is painted with any of them.
            tile_is_clear |= is_clear
            if labels.has_wall_name and not tile_is_clear:
                return True
        elif is_clear or labels.has_wall_name:
            return not is_clear
    return False


def _statements(labels: Labels, rules: Rules) -> Document:
    """Return the costs, tags and danger among a thing's own properties, under the names that the rules use."""
    given = {_folded(name): value for name, value in labels.properties.items() if value not in (None, "")}
    said: Document = {}
    for name in ("cost", "danger", *rules.modes, *rules.speed_factors) if given else ():
        if _folded(name) in given:
            parse = flag if name in rules.speed_factors else number if name == "danger" else _cost
            try:
                said[name] = parse(given, _folded(name))
            except FileFormatError:
                if labels.kind != "object":  # objects carry a game's own data, such as door="cellar"
                    raise
    return said


def _states_ground(said: Document, rules: Rules) -> bool:
    return "cost" in said or "walk" in said or any(said.get(mode) for mode in rules.modes)


def _meaning(said: Document, is_wall: bool, rules: Rules) -> Meaning:
    modes = {mode: said[mode] for mode in rules.modes if mode in said}
    tags, danger = [tag for tag in rules.speed_factors if said.get(tag)], said.get("danger", 0)
    if not is_wall and not _states_ground(said, rules):
        return Meaning(Terrain({}, tags=tags, danger=danger), closed=frozenset(modes)) if said else SILENT
    if is_wall:
        modes.pop("walk", None)
    # A tile that only names other ways to move, like water with `swim`, is not also floor.
    ground = 0 if is_wall else said["cost"] if "cost" in said else said.get("walk", 0)
    costs = {mode: cost for mode, cost in {**floor(ground).costs, **modes}.items() if cost and mode in rules.modes}
    return Meaning.of_ground(Terrain(costs, tags=tags, danger=danger), is_wall)


def _cost(properties: Document, name: str) -> float:
    word = _folded(properties[name])
    if word in ("true", "false", "inf"):
        return float(word == "true")
    return checking.amount(number(properties, name), repr(name))


def _folded(text: Any) -> str:
    return str(text).strip().lower()
