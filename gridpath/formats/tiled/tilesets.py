"""The tilesets of a map, which turn global tile ids into tiles."""

import bisect
import dataclasses
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gridpath.formats.documents import Document, field, objects, whole
from gridpath.formats.files import reading, within
from gridpath.formats.legends import folded
from gridpath.formats.tiled.labels import Labels, labels_of
from gridpath.formats.tiled.project import Project
from gridpath.formats.tiled.syntax import linked_path, read_document
from gridpath.formats.tiled.tile_data import ID_BITS
from gridpath.formats.tiled.tiles import Tile, collision_shapes
from gridpath.model.errors import FileFormatError, LimitError

MAX_DESCRIBED_TILES = 1_000_000  # a small map may name one large tileset many times
ID_KEY = re.compile(r"(?:(.*):)?([0-9]{1,9})")  # a legend's key such as "17" or "dungeon:16"


class Tileset:
    """One tileset, whose tiles are numbered from 0. `described` has those with anything of their own."""

    def __init__(self, document: Document, project: Project) -> None:
        self._document, self._project = document, project
        self.name = str(document.get("name") or "")
        self.count = whole(document, "tilecount", 0) or ID_BITS  # old files do not count their tiles
        self.labels = labels_of(document, "tileset", project)
        self.described = {whole(tile, "id"): tile for tile in _tiles(document)}

    def tile_labels(self, local_id: int) -> Labels:
        return labels_of(self.described.get(local_id, {}), "tile", self._project)

    def tile(self, local_id: int, global_id: int | None = None) -> Tile:
        ids = (f"{self.name}:{local_id}",) if global_id is None else (str(global_id), f"{self.name}:{local_id}")
        document = self.described.get(local_id, {})
        lineage = dataclasses.replace(self.tile_labels(local_id), ids=ids), self.labels
        return Tile(lineage, collision_shapes(document, self._project), document, self._document)


class Tilesets:
    """All the tilesets of a map. A tile is *singular* if its tileset describes it or the legend has its id."""

    def __init__(self, document: Document, folder: Path, project: Project, legend_keys: Iterable[str]) -> None:
        self._project = project
        self._files: dict[str, Tileset] = {}
        self._tiles: dict[int, Tile] = {}
        self._sets = {0: Tileset({"tilecount": 1}, project)}  # by first id; 0 is the empty cell
        singular: set[int] = set()
        for position, entry in enumerate(objects(document, "tilesets"), 1):
            with within(f"tileset {position}"):
                first = whole(entry, "firstgid")
                if first < 1 or first in self._sets:
                    raise FileFormatError(f"'firstgid' must be 1 or more and differ from the others, not {first}")
                tileset = self._sets[first] = self._open(entry, folder)
                singular.update(first + local_id for local_id in tileset.described)
                if len(singular) > MAX_DESCRIBED_TILES:
                    raise LimitError(f"the tilesets describe more than the limit of {MAX_DESCRIBED_TILES:,} tiles")
        self._firsts = sorted(self._sets)
        self._listed = [tile_id for key in legend_keys for tile_id in self._ids_for(key)]
        self._singular = np.array([*sorted(singular.union(self._listed)), 2**62])  # the last keeps searches in range

    @property
    def names(self) -> list[str]:
        return [tileset.name for tileset in self._sets.values() if tileset.name]

    def labels(self) -> Iterator[Labels]:
        """Yield the labels of every tileset, and of its singular tiles, used or not."""
        for tileset in dict.fromkeys(self._sets.values()):
            yield tileset.labels
            yield from map(tileset.tile_labels, tileset.described)
        for tile_id in self._listed:
            first = self._first_of(tile_id)
            if tile_id - first < self._sets[first].count:
                yield self.tile(tile_id).lineage[0]

    def representatives(self, ids: np.ndarray) -> np.ndarray:
        """Return for each global id one that is read alike: one for all the plain tiles of a set, or -1 for no tile."""
        firsts = np.array(self._firsts)
        stops = firsts + [self._sets[first].count for first in self._firsts]
        owners = np.searchsorted(firsts, ids, side="right") - 1
        is_singular = self._singular[np.searchsorted(self._singular, ids)] == ids
        is_plain = ~is_singular & (ids < stops[owners])
        plain = np.zeros(len(firsts), np.int64)
        plain[owners[is_plain]] = ids[is_plain]
        return np.where(is_singular, ids, np.where(is_plain, plain[owners], -1))

    def tile(self, global_id: int) -> Tile:
        if global_id not in self._tiles:
            first = self._first_of(global_id)
            self._tiles[global_id] = self._sets[first].tile(global_id - first, global_id)
        return self._tiles[global_id]

    def borrowed_tile(self, entry: Document, folder: Path, tile_id: int) -> Tile:
        """Return the tile of a template, which numbers the tiles of its tileset in its own way."""
        tileset, local_id = self._open(entry, folder), tile_id - whole(entry, "firstgid", 1)
        first = next((first for first, each in self._sets.items() if each is tileset), None)
        return tileset.tile(local_id) if first is None else self.tile(first + local_id)

    def _first_of(self, global_id: int) -> int:
        return self._firsts[bisect.bisect_right(self._firsts, global_id) - 1]

    def _open(self, entry: Document, folder: Path) -> Tileset:
        if not (source := field(entry, "source", str, "")):
            return Tileset(entry, self._project)
        path = linked_path(folder, source)
        with reading(path):
            if (key := os.path.realpath(path)) not in self._files:
                document = read_document(path)
                if document.get("type", "tileset") != "tileset":
                    raise FileFormatError("this is not a Tiled tileset")
                self._files[key] = Tileset(document, self._project)
        return self._files[key]

    def _ids_for(self, key: str) -> list[int]:
        if not (match := ID_KEY.fullmatch(key)):
            return []
        name, local_id = match[1], int(match[2])
        if name is None:
            return [local_id]
        return [
            first + local_id
            for first, tileset in self._sets.items()
            if first and folded(f"{tileset.name}:{local_id}") == folded(key)
        ]


def _tiles(tileset: Document) -> list[Document]:
    if not isinstance(tileset.get("tiles"), dict) and "tileproperties" not in tileset:
        return objects(tileset, "tiles")
    # Before Tiled 1.2, JSON kept tiles and their properties in two objects, keyed by id.
    tiles, properties = field(tileset, "tiles", dict, {}), field(tileset, "tileproperties", dict, {})
    return [
        {**field(tiles, key, dict, {}), "id": key, "properties": field(properties, key, dict, {})}
        for key in {**tiles, **properties}
    ]
