"""A legend to start from: what a map file holds and how it is read, written as TOML."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gridpath.formats.collision_names import means_collision
from gridpath.formats.legends import BLOCKED, Legend, floor, suited
from gridpath.model import LEGEND, Rules, Terrain
from gridpath.model.errors import LimitError

MAX_KEYS = 10_000
GUESSED = "has no meaning yet, so this is a guess"
_HEADING = """\
# A value is a cost (0 is a wall), a character of a text map, or a table of costs, tags, checks and danger.
# A line that begins with # has no effect.
[legend]
"""


class Entry(NamedTuple):
    """A line of a legend. One that would change how the map is read is not `active`, and is written as a comment."""

    key: str
    terrain: Terrain
    note: str = ""
    active: bool = True


def entry_for(key: str, terrain: Terrain | None) -> Entry:
    """Return a key's entry, with a guess if the key has no terrain."""
    if terrain is not None:
        return Entry(key, terrain)
    return Entry(key, BLOCKED if key == "0" or means_collision(key) else LEGEND.get(key, floor(1)), GUESSED)


def character_entries(rows: Iterable[str], terrains: Mapping[str, Terrain]) -> list[Entry]:
    """Return an entry for each character of a map that has one a cell."""
    characters = sorted(set().union(*rows))
    check_key_count(len(characters), "characters")
    return [entry_for(character, terrains.get(character)) for character in characters]


def check_key_count(count: int, what: str) -> None:
    if count > MAX_KEYS:
        raise LimitError(f"the map has {count:,} different {what}, and a legend is listed for up to {MAX_KEYS:,}")


def as_toml(entries: list[Entry], given: Legend, rules: Rules) -> str:
    """Return the text of a legend file. It keeps the keys of `given` that `entries` lacks."""
    listed = {entry.key for entry in entries if entry.active}
    kept = [Entry(str(key), terrain, "from the legend given") for key, terrain in given.items()]
    lines = [
        f"{'' if active else '# '}{_quoted(key)} = {spelt(terrain, rules)}{f'  # {note}' if note else ''}\n"
        for key, terrain, note, active in entries + [entry for entry in kept if entry.key not in listed]
    ]
    return _HEADING + "".join(lines)


def spelt(terrain: Terrain, rules: Rules) -> str:
    """Return the shortest TOML value that stands for a terrain."""
    cost, terrain = terrain.costs.get("walk", 0), suited(terrain, rules)
    if cost not in (0, 1) and terrain == suited(floor(cost), rules):
        return _value(cost)
    for character, known in LEGEND.items():
        if terrain == suited(known, rules):
            return _quoted(character)
    extras = {"tags": sorted(terrain.tags), "checks": terrain.checks, "danger": terrain.danger}
    return _value({"costs": terrain.costs, **{name: value for name, value in extras.items() if value}})


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{key if key.isascii() and key.isalpha() else _quoted(key)} = {_value(value[key])}" for key in value)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_quoted, value))}]"
    return repr(value).removesuffix(".0")


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(mark if mark.isprintable() else f"\\U{ord(mark):08x}" for mark in escaped) + '"'
