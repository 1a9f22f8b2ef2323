"""The names in a map, and how the things that bear each are read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from gridpath.formats.legends import Words, floor, folded
from gridpath.formats.starter import Entry, spelt
from gridpath.formats.tiled.labels import NO_TILE, Labels, Lineage
from gridpath.formats.tiled.meaning import SILENT, Meaning, Reading, reading_of
from gridpath.formats.tiled.tilesets import ID_KEY
from gridpath.model import Rules
from gridpath.model.errors import FileFormatError, brief

MOST_LISTED = 30  # names of one kind, in a message
MOST_READINGS = 4  # of one name, in a comment
_KINDS = {"layer": "layers", "class": "classes", "object": "objects"}


@dataclass
class _Name:
    spelling: str
    kinds: set[str] = field(default_factory=set)
    readings: dict[Reading, None] = field(default_factory=dict)  # a set that keeps its order


class Catalogue:
    """Reads the things of a map through a legend, and remembers what it has met."""

    def __init__(self, legend: Words, rules: Rules) -> None:
        self._legend, self._rules = legend, rules
        self._names: dict[str, _Name] = {}
        self._is_matched = False

    def add(self, things: Iterable[Labels]) -> None:
        """Note names that the file has, whether or not they are on any cell."""
        for labels in things:
            self._is_matched |= any(self._legend.terrain(key) is not None for key in labels.keys)
            for kind, name in ((labels.kind, labels.name), ("class", labels.class_name)):
                if name:
                    self._names.setdefault(folded(name), _Name(name)).kinds.add(kind)

    def read(self, lineage: Lineage, has_shapes: bool = False) -> Reading:
        """Return the reading of a tile or an object that is on the map."""
        self.add(lineage)
        reading = reading_of(lineage, self._legend, self._rules, has_shapes)
        for labels in lineage:
            for name in labels.names:
                self._names[folded(name)].readings[reading] = None
        return reading

    def is_wall(self, layer: Lineage) -> bool:
        """Return whether a layer makes walls of what it holds."""
        return reading_of(layer, self._legend, self._rules).body.is_wall

    def check_matched(self, tilesets: list[str]) -> None:
        """Refuse a legend that has no bearing on the map, which would otherwise load without its walls."""
        if self._is_matched or not self._legend.keys:
            return
        found = {
            plural: [name.spelling for name in self._names.values() if kind in name.kinds]
            for kind, plural in _KINDS.items()
        }
        lists = [f"the {kind} {_listing(names)}" for kind, names in {**found, "tilesets": tilesets}.items() if names]
        raise FileFormatError(
            f"no key of the legend ({_listing(self._legend.keys)}) is in the map, which has "
            f"{'; '.join(lists) or 'no names'}. The command 'gridpath legend' prints a legend to start from"
        )

    def entries(self) -> list[Entry]:
        """Return a legend's line for each name: layers first, then classes, then objects."""
        names = sorted(self._names.values(), key=lambda name: min(map(list(_KINDS).index, name.kinds)))
        return [self._entry(name) for name in names if name.spelling != NO_TILE]

    def _entry(self, name: _Name) -> Entry:
        kinds = " and ".join(kind for kind in _KINDS if kind in name.kinds)
        if (given := self._legend.terrain(name.spelling)) is not None:
            return Entry(name.spelling, given, kinds)
        if len(name.readings) == 1 and not ID_KEY.fullmatch(name.spelling):
            (reading,) = name.readings
            if reading == Reading(Meaning.of_ground(reading.body.terrain)):
                return Entry(name.spelling, reading.body.terrain, kinds)
        ways = list(dict.fromkeys(map(self._describe, name.readings))) or ["on no cell"]
        more = ", and more" if len(ways) > MOST_READINGS else ""
        return Entry(name.spelling, floor(1), f"{kinds}, now: {', or '.join(ways[:MOST_READINGS])}{more}", active=False)

    def _describe(self, reading: Reading) -> str:
        if reading.body.is_ground:
            return spelt(reading.body.terrain, self._rules)
        if reading.shapes is not None:
            return "a wall within its collision shapes"
        return "no effect" if reading.body == SILENT else "changes the ground beneath"


def _listing(names: list[str]) -> str:
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(repr(name) if len(name) <= 80 else brief(name) for name in names[:MOST_LISTED]) + more
