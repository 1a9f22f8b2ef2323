"""The names and custom properties of the things in a map."""

from dataclasses import dataclass
from typing import Any, Literal

from gridpath.formats.collision_names import means_collision
from gridpath.formats.documents import Document, field, objects
from gridpath.formats.tiled.project import Project

NO_TILE = "0"  # the legend's key for a cell that has none

Kind = Literal["layer", "tileset", "tile", "object"]

# Tiled 1.9 alone calls the type of a tile or an object its class.
_CLASS_FIELDS = {"layer": ["class"], "tileset": ["class"], "tile": ["class", "type"], "object": ["class", "type"]}


@dataclass(frozen=True)
class Labels:
    """What one thing is called, and its properties as they are spelt. `ids` are further keys for a legend."""

    kind: Kind
    name: str
    class_name: str
    properties: dict[str, Any]
    ids: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, self.class_name) if name]

    @property
    def keys(self) -> list[str]:
        """The legend's keys that stand for this thing. An object named "17" is not the tile 17."""
        names = (name for name in self.names if name != NO_TILE and not (self.kind == "object" and name.isdecimal()))
        return [*self.ids, *names]

    @property
    def has_wall_name(self) -> bool:
        return any(map(means_collision, self.names))


# A thing's own labels, and then those that it inherits: an object's tile, a tile's tileset, the layer, its groups.
Lineage = tuple[Labels, ...]


def labels_of(document: Document, kind: Kind, project: Project) -> Labels:
    name = _first_text(document, ["name"]) if kind in ("layer", "object") else ""
    class_name = _first_text(document, _CLASS_FIELDS[kind])
    defaults = _by_name(project.members(class_name)) if class_name else {}
    return Labels(kind, name, class_name, defaults | properties_of(document))


def properties_of(document: Document) -> dict[str, Any]:
    """Return the custom properties that a document gives itself."""
    properties = document.get("properties")
    return properties if isinstance(properties, dict) else _by_name(objects(document, "properties"))  # since Tiled 1.2


def bystanders(lineages: list[Lineage]) -> list[bool]:
    """Return which objects of a group are named as something else, where others are named as walls."""
    named_walls = [any(labels.has_wall_name for labels in lineage) for lineage in lineages]
    some = any(named_walls)
    return [some and not wall and bool(own.names) for wall, (own, *_) in zip(named_walls, lineages, strict=True)]


def _by_name(properties: list[Document]) -> dict[str, Any]:
    return {field(item, "name", str): item.get("value") for item in properties}


def _first_text(document: Document, fields: list[str]) -> str:
    return next((str(document[name]).strip() for name in fields if document.get(name) not in (None, "")), "")
