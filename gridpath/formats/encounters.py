"""Encounters: a TOML file that names a map, changes it, and places creatures with their movers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gridpath.formats import maps, settings
from gridpath.formats.art import Art, Edges, checked_box, load_art, own_art
from gridpath.formats.documents import Document, field
from gridpath.formats.files import PathLike, as_path, reading, within
from gridpath.formats.legends import Legend, checked_legend
from gridpath.formats.patches import lay_patch, open_doors
from gridpath.formats.places import read_cell
from gridpath.model import PLAIN, Mover, Rules, World, checking
from gridpath.model.errors import FileFormatError, InvalidValueError, brief, unknown_name
from gridpath.model.layouts import check_size
from gridpath.model.mover import check_vocabulary

SUFFIX = ".toml"
KEYS = ["map", "art", "art_box", "rules", "legend", "open_doors", "terrain", "movers", "creatures"]
PLACING_KEYS = ["at", "mover", "share"]  # of a creature; its others are its mover's


@dataclass(frozen=True, eq=False)
class Encounter:
    """A world with its creatures placed. `movers` has the mover of each, and those of `[movers]`, by name."""

    world: World
    movers: Mapping[str, Mover]
    map_path: Path
    art_paths: tuple[Path | None, ...] = ()  # one for each level, or none to use the map's own
    art_box: Edges | None = None

    @cached_property
    def art(self) -> list[Art | None] | None:
        """The `art` for `to_png` and `plot`, read when first asked for. None if there is none."""
        if sources := self.art_paths or [own for own in [own_art(self.map_path)] if own]:
            return [None if source is None else load_art(source, self.art_box) for source in sources]
        return None


class Basis(NamedTuple):
    """What an encounter's map is loaded with."""

    map_path: Path
    legend: Legend
    rules: Rules | None


def load_encounter(
    path: PathLike, legend: Mapping[Any, Any] | PathLike | None = None, *, rules: Rules | None = None
) -> Encounter:
    """Return the encounter in a TOML file. `legend` is laid over the file's own, and `rules` replace its own.

    Paths in the file start from its folder. Errors are those of `load`, and name the key.
    """
    path, given = as_path(path), _given_legend(legend)
    checking.optional(rules, "rules", lambda value, what: checking.instance(value, Rules, what))
    with reading(path):
        document = _document(path)
        basis = _basis(path, document, given, rules)
        with within("map"):
            world = maps.load(basis.map_path, basis.legend, rules=basis.rules)
        for number, patch in enumerate(_patches(document), 1):
            with within(f"[[terrain]] number {number}"):
                lay_patch(world, patch, basis.legend)
        with within("open_doors"):
            open_doors(world, document.get("open_doors", []))
        movers = _populate(world, _tables(document, "movers"), _tables(document, "creatures"))
        box = checking.optional(document.get("art_box"), "art_box", checked_box)
        return Encounter(world, movers, basis.map_path, _art_paths(path, document, world), box)


def starter_legend(path: Path, legend: PathLike | None = None, *, rules: Rules | None = None) -> str:
    """Return `maps.starter_legend` for an encounter's map, which need not load as it is."""
    given = _given_legend(legend)
    with reading(path):
        basis = _basis(path, _document(path), given, rules)
        with within("map"):
            return maps.starter_legend(basis.map_path, basis.legend, rules=basis.rules or PLAIN)


def _given_legend(legend: Any) -> Legend:
    return settings.load_legend(legend) if isinstance(legend, str | os.PathLike) else checked_legend(legend)


def _document(path: Path) -> Document:
    if path.suffix.lower() in maps.FORMATS:
        raise FileFormatError("a map is read by load; an encounter is a TOML file that names one")
    document = settings.read_toml(path)
    settings.check_keys(document, KEYS)
    tables = [*_tables(document, "movers").values(), *_tables(document, "creatures").values(), *_patches(document)]
    for table in [*tables, document.get("rules")]:
        if isinstance(table, dict) and (strays := sorted(table.keys() & KEYS)):
            raise FileFormatError(f"{strays[0]!r} is under a [heading]; move it above the first one")
    if "map" not in document:
        raise FileFormatError("'map' is missing; an encounter begins with a line like map = \"inn.dd2vtt\"")
    return document


def _basis(path: Path, document: Document, legend: Legend, rules: Rules | None) -> Basis:
    with within("legend"):
        own = document.get("legend", {})
        own = settings.legend_from(own) if isinstance(own, dict) else settings.load_legend(_beside(path, own))
    with within("rules"):
        own_rules = _rules(path, document["rules"]) if "rules" in document else None
    with within("map"):
        return Basis(_beside(path, document["map"]), {**own, **legend}, rules or own_rules)


def _rules(path: Path, rules: Any) -> Rules:
    if isinstance(rules, dict):
        return settings.rules_from(rules)
    file = _beside(path, rules)
    return settings.load_rules(file) if file.suffix else settings.rules_from({"preset": rules})


def _beside(path: Path, name: Any) -> Path:
    if not isinstance(name, str) or not name.strip():
        raise FileFormatError(f"it must be a name in quotes, not {brief(name)}")
    return path.parent / as_path(name.replace("\\", "/"))  # so that a file from Windows is read anywhere


def _art_paths(path: Path, document: Document, world: World) -> tuple[Path | None, ...]:
    names, levels = document.get("art", []), (1, *world.shape)[-3]
    with within("art"):
        paths = tuple(None if name == "" else _beside(path, name) for name in _listed(names))
        if paths and len(paths) != levels:
            raise FileFormatError(f"give one picture for each level: the map has {levels}, not {len(paths)}")
    return paths


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _patches(document: Document) -> list[Document]:
    patches = _listed(document.get("terrain", []))
    if not all(isinstance(patch, dict) for patch in patches):
        raise FileFormatError("'terrain' must be tables, each under the heading [[terrain]]")
    return patches


def _tables(document: Document, key: str) -> dict[str, Document]:
    tables = document.get(key, {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise FileFormatError(f"{key!r} must have a table for each name, under a heading like [{key}.ogre]")
    return tables


def _populate(world: World, kinds: dict[str, Document], creatures: dict[str, Document]) -> dict[str, Mover]:
    """Place the creatures, and return every mover. One that a saved world has keeps what its table does not give."""
    saved = dict(world.creatures)
    movers = {name: Mover(size=creature.size, team=creature.team) for name, creature in saved.items()}
    for name, table in kinds.items():
        with within(f"movers.{name}"):
            movers[name] = _mover(table, world.rules)
    creatures = {name: {} for name in saved if name in kinds} | creatures
    for name in creatures.keys() & saved.keys():
        world.remove(name)
    for name, table in creatures.items():
        with within(f"creatures.{name}"):
            settings.check_keys(table, [*PLACING_KEYS, *settings.MOVER_KEYS])
            kind = field(table, "mover", str, name)
            if "mover" in table and kind not in kinds:
                raise unknown_name("mover", kind, kinds, f"Describe it under [movers.{kind}].")
            known = {"size": saved[name].size, "team": saved[name].team} if name in saved else {}
            own = {key: value for key, value in table.items() if key not in PLACING_KEYS}
            movers[name] = _mover(known | _changed(kinds.get(kind, {}), own), world.rules)
            at = list(saved[name].cell) if name in saved and "at" not in table else field(table, "at")
            share = checking.flag(table.get("share", name in saved and saved[name].crowded), "share")
            _place(world, name, at, movers[name], share)
    return movers


def _mover(table: Document, rules: Rules) -> Mover:
    mover = settings.mover_from(table)
    check_vocabulary(mover, rules)
    check_size(rules.grid, mover.size)
    return mover


def _changed(kind: Document, changes: Document) -> Document:
    """A table such as `mode_speeds` changes only the entries that it names."""
    paces = {"speed", "mov"} if changes.keys() & {"speed", "mov"} else set()
    merged = {key: value for key, value in kind.items() if key not in paces}
    for key, value in changes.items():
        are_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if are_tables else value
    return merged


def _place(world: World, name: str, at: Any, mover: Mover, share: bool) -> None:
    with within("at"):
        try:
            world.place(name, read_cell(at, world.shape), team=mover.team, size=mover.size, share=share)
        except InvalidValueError as error:
            raise FileFormatError(str(error).replace("Pass share=True", "Give it share = true")) from None
