"""Legends, rules and movers written in TOML, and rules as plain data for saved worlds."""

import inspect
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from gridpath.formats.documents import Document, field
from gridpath.formats.files import PathLike, as_path, read_text, reading, within
from gridpath.formats.legends import checked_legend
from gridpath.model import PLAIN, SQUARES, TERIOCK, Mode, Mover, Rules, Teleport, Terrain
from gridpath.model.errors import FileFormatError, unknown_name

T = TypeVar("T")

PRESETS = {"plain": PLAIN, "squares": SQUARES, "teriock": TERIOCK}
_SLIPS = {
    r'=\s*"[^"]*\\\w': "write a path with / in place of a backslash",
    r"^[^\"'\[]*=\s*\d+\s*[,:]\s*\d+\b(?!\s*=)": 'a cell or a block needs quotes, as in "3,4"',
    r"^[^\"']*=\s*(True|False)\b": "true and false are in lower case",
    r"^[^\"']*=\s*(?!true|false|inf|nan)[A-Za-z]": 'a word or a path needs quotes, as in "inn.dd2vtt"',
}
SECTIONS = {"legend", "rules", "mover"}
MOVER_KEYS = ["mov", *inspect.signature(Mover).parameters]


def load_legend(path: PathLike) -> dict[str, Terrain]:
    """Return the legend in a TOML file, or in its `[legend]` table. Errors are those of `load`.

    Each value is a character of `LEGEND`, the cost of floor, or a table of `Terrain`'s arguments.
    """
    with _section(path, "legend") as table:
        return legend_from(table)


def legend_from(table: Document) -> dict[str, Terrain]:
    for key, entry in table.items():
        if isinstance(entry, dict):
            with within(repr(key)):
                table[key] = _build(Terrain, entry)
    return checked_legend(table)


def load_rules(path: PathLike) -> Rules:
    """Return the rules in a TOML file, or in its `[rules]` table. Errors are those of `load`.

    The keys are `Rules`' arguments, as changes to `preset`: "plain" (the default), "squares" or "teriock". A table
    under `modes` changes only the arguments that it gives. TOML has no None, so write `false` for it.
    """
    with _section(path, "rules") as table:
        return rules_from(table)


def rules_from(table: Document) -> Rules:
    check_keys(table, ["preset", *_parameters(Rules)])
    name = field(table, "preset", str, "plain").lower()
    if name not in PRESETS:
        raise unknown_name("preset", name, PRESETS, f"There are: {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    changes = _with_none(table, "descend_cost")
    changes.pop("preset", None)
    changes["modes"] = _modes(table, preset.modes)
    return preset.variant(**changes)


def load_mover(path: PathLike) -> Mover:
    """Return the mover in a TOML file, or in its `[mover]` table. Errors are those of `load`.

    The keys are `Mover`'s arguments, with `teleport` as a table. `mov` may stand in for `speed`, as in
    `Mover.from_mov`.
    """
    with _section(path, "mover") as table:
        return mover_from(table)


def mover_from(table: Document) -> Mover:
    check_keys(table, MOVER_KEYS)
    if "teleport" in table:
        teleport = field(table, "teleport", dict)
        with within("teleport"):
            table = {**table, "teleport": _build(Teleport, teleport)}
    if "mov" in table and "speed" in table:
        raise FileFormatError("give either 'mov' or 'speed', not both")
    return Mover.from_mov(**table) if "mov" in table else Mover(**table)


def rules_as_data(rules: Rules) -> Document:
    """Return all of the rules as dicts, strings and numbers."""
    return {**_arguments(rules), "modes": {name: _arguments(mode) for name, mode in rules.modes.items()}}


def rules_from_data(data: Document) -> Rules:
    """Undo `rules_as_data`."""
    return _build(Rules, {**data, "modes": _modes(data, {})})


def read_toml(path: Path) -> Document:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise FileFormatError(f"broken TOML: {error}{_slip(str(error), text)}") from None


def _slip(message: str, text: str) -> str:
    """Name the likely mistake in the line of a parser's message, for those who have not written TOML before."""
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1 if number else -1][:200]
    return next((f"; {advice}" for pattern, advice in _SLIPS.items() if re.search(pattern, line)), "")


@contextmanager
def _section(path: PathLike, name: str) -> Iterator[Document]:
    """Yield the whole file, or one table of a file that is divided into `SECTIONS`."""
    path = as_path(path)
    with reading(path):
        document = read_toml(path)
        if document and document.keys() <= SECTIONS:
            if name not in document:
                raise FileFormatError(f"the file has no [{name}] table")
            document = field(document, name, dict)
        yield document


def _modes(table: Document, known: Mapping[str, Mode]) -> dict[str, Mode]:
    modes = {}
    for name, entry in field(table, "modes", dict, {}).items():
        with within(f"mode {name!r}"):
            given = _with_none(entry, "up", "down") if isinstance(entry, dict) else {"factor": entry}
            modes[name] = _build(Mode, {**_arguments(known[name]), **given} if name in known else given)
    return modes


def _with_none(table: Document, *optional: str) -> Document:
    for name in optional:
        if table.get(name) is True:
            raise FileFormatError(f"{name!r} must be a cost, or false to forbid it, not true")
    return {name: None if name in optional and value is False else value for name, value in table.items()}


def _build(kind: Callable[..., T], arguments: Document) -> T:
    check_keys(arguments, list(_parameters(kind)))
    for name, parameter in _parameters(kind).items():
        if parameter.default is parameter.empty:
            field(arguments, name)
    return kind(**arguments)


def check_keys(table: Document, known: list[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown_name("key", key, known, f"There are: {', '.join(known)}.")


def _parameters(kind: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(kind).parameters


def _arguments(description: Rules | Mode) -> Document:
    values = {name: getattr(description, name) for name in _parameters(type(description))}
    return {name: dict(value) if isinstance(value, Mapping) else value for name, value in values.items()}
