"""Saved worlds: a zip of `.npy` arrays and a JSON header, with no pickle.

`world.json` has the version, the rules, the creatures, whether there is a `danger.npy`, and the names of
the `layers`, `tags` and `checks`, whose arrays are `layers_0.npy` and so on. `walls`, `windows`, `doors` and `links`
are n × 2 cells, with one value each in `doors_closed` and `links_cost`. Version 1 has no `windows`.
"""

import json
import math
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gridpath.formats.documents import Document, field, flag, objects, parse_json, whole
from gridpath.formats.edges import add_doors
from gridpath.formats.files import MAX_TEXT_BYTES, within
from gridpath.formats.legends import Legend
from gridpath.formats.npy import read_array, world_from_array
from gridpath.formats.settings import rules_as_data, rules_from_data
from gridpath.model import PLAIN, Rules, World
from gridpath.model.errors import FileFormatError, LimitError

VERSION = 2
FIRST_WITH_WINDOWS = 2
HEADER = "world.json"
GROUPS = ("layers", "tags", "checks")
MAX_PLANE_CELLS = 2**31  # in all of a world's layers, tags and checks together


def write(world: World, file: BinaryIO, suffix: str) -> None:
    with world._guard.lock:  # so that another thread's edit is saved whole or not at all
        _check_total(world.shape, sum(len(getattr(world, group)) for group in GROUPS))
        header, arrays = _header(world), _arrays(world)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(HEADER, "w") as member:
            member.write(json.dumps(header).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read(path: Path, legend: Legend, rules: Rules | None) -> World:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if HEADER not in archive.namelist():
                    return _read_plain_arrays(archive, legend, rules or PLAIN)
                if legend:
                    raise FileFormatError("a saved world holds its own terrain, so it takes no legend")
                return _read_world(archive, rules)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError) as error:
            raise FileFormatError(f"the archive is broken or cut short: {error}") from None


def _header(world: World) -> Document:
    return {
        "version": VERSION,
        "rules": rules_as_data(world.rules),
        **{group: list(getattr(world, group)) for group in GROUPS},
        "danger": bool(world.danger.any()),
        "creatures": [
            {"name": creature.name, "cell": creature.cell, "team": creature.team, "size": creature.size}
            for creature in world.creatures.values()
        ],
    }


def _arrays(world: World) -> dict[str, np.ndarray]:
    def pairs(cells: Iterable[Any]) -> np.ndarray:
        return np.array(list(cells), np.int32).reshape(-1, 2, len(world.shape))

    return {
        **{
            f"{group}_{position}": _compact(plane)
            for group in GROUPS
            for position, plane in enumerate(getattr(world, group).values())
        },
        **({"danger": _compact(world.danger)} if world.danger.any() else {}),
        "walls": pairs(world.walls),
        "windows": pairs(world.windows),
        "doors": pairs(world.doors),
        "doors_closed": np.array(list(world.doors.values()), bool),
        "links": pairs(world.links),
        "links_cost": np.array(list(world.links.values()), float),
    }


def _compact(plane: np.ndarray) -> np.ndarray:
    """Return an exact copy, in bytes if they will do, which saves and loads several times faster."""
    narrow = plane.clip(0, 255).astype(np.uint8)
    return narrow if np.array_equal(narrow, plane) else plane.copy()


def _read_world(archive: zipfile.ZipFile, rules: Rules | None) -> World:
    with within(HEADER):
        if (size := _member(archive, HEADER).file_size) > MAX_TEXT_BYTES:
            raise LimitError(f"it unpacks to {size:,} bytes, and the limit is {MAX_TEXT_BYTES:,}")
        with archive.open(HEADER) as member:
            header = parse_json(member.read(size))
        if not 1 <= (version := whole(header, "version")) <= VERSION:
            advice = "upgrade it" if version > VERSION else "the file is damaged"
            raise FileFormatError(f"the format's version is {version}, and gridpath reads 1 to {VERSION}; {advice}")
        rules = rules or rules_from_data(field(header, "rules", dict))
        members = {
            group: {
                (rules.check_tag if group == "tags" else rules.check_mode)(name): f"{group}_{position}.npy"
                for position, name in enumerate(field(header, group, list))
            }
            for group in GROUPS
        }
        creatures, has_danger = objects(header, "creatures"), flag(header, "danger")
    planes = _planes(archive, [name for group in members.values() for name in group.values()])
    layers, tags, checks = ({name: planes[member] for name, member in members[group].items()} for group in GROUPS)
    danger = _array(archive, "danger.npy") if has_danger else None
    # `place` would refuse a creature that edits have walled in, so creatures go on open ground, before the terrain.
    opened = {mode: np.ones(layer.shape, bool) for mode, layer in list(layers.items())[:1] if creatures}
    world = World(layers | opened, tags=tags, checks=checks, danger=danger, rules=rules)
    for creature in creatures:
        with within(f"{HEADER}: creatures"):
            name, cell, size = field(creature, "name"), field(creature, "cell"), field(creature, "size")
            world.place(name, cell, team=creature.get("team"), size=size, share=True)
    for mode in opened:
        world.set_cost(..., layers[mode], mode)
    _read_edges(archive, world, version)
    return world


def _read_edges(archive: zipfile.ZipFile, world: World, version: int) -> None:
    def pairs(name: str) -> np.ndarray:
        cells = _array(archive, f"{name}.npy")
        if cells.shape[1:] != (2, len(world.shape)) or cells.dtype.kind != "i":
            raise FileFormatError(f"{name}.npy must hold pairs of cells, not {cells.dtype} of shape {cells.shape}")
        return cells

    def values(name: str, cells: np.ndarray) -> np.ndarray:
        array = _array(archive, f"{name}.npy")
        if array.shape != (len(cells),):
            raise FileFormatError(f"{name}.npy must hold {len(cells)} values, but has the shape {array.shape}")
        return array

    doors, links = pairs("doors"), pairs("links")
    add_doors(world, doors, values("doors_closed", doors))
    # A door replaces a wall, so walls come second: a pair may have both.
    world.set_walls(pairs("walls"))
    if version >= FIRST_WITH_WINDOWS:
        world.set_walls(pairs("windows"), see_through=True)
    for (a, b), cost in zip(links.tolist(), values("links_cost", links).tolist(), strict=True):
        world.link(a, b, cost, both_ways=False)


def _read_plain_arrays(archive: zipfile.ZipFile, legend: Legend, rules: Rules) -> World:
    """Read what `numpy.savez` wrote: one array, as in a `.npy` file, or a layer for each mode that names one."""
    members = {name.removesuffix(".npy"): name for name in archive.namelist()}
    if len(members) == 1 and (legend or not members.keys() <= rules.modes.keys()):
        return world_from_array(_array(archive, archive.namelist()[0]), legend, rules)
    if legend or not members or not members.keys() <= rules.modes.keys():
        raise FileFormatError(
            f"this is not a saved world (it has no {HEADER}), so it must hold one array, or layers named after modes"
        )
    planes = _planes(archive, list(members.values()))
    return World({mode: planes[member] for mode, member in members.items()}, rules=rules)


def _planes(archive: zipfile.ZipFile, members: list[str]) -> dict[str, np.ndarray]:
    """Return arrays that all have the first one's shape."""
    planes: dict[str, np.ndarray] = {}
    shape = None
    for member in members:
        planes[member] = _array(archive, member, shape)
        shape = planes[member].shape
        _check_total(shape, len(members))
    return planes


def _check_total(shape: tuple[int, ...], planes: int) -> None:
    if planes * math.prod(shape) > MAX_PLANE_CELLS:
        raise LimitError(f"{planes} arrays of shape {shape} are over the limit of {MAX_PLANE_CELLS:,} cells in all")


def _array(archive: zipfile.ZipFile, name: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    with within(name):
        member = _member(archive, name)
        with archive.open(member) as file:
            array = read_array(file, member.file_size)
            if file.read(1):  # zipfile compares the checksum only once it has read to the end
                raise FileFormatError("there is more data than the array's header declares")
        if shape not in (None, array.shape):
            raise FileFormatError(f"its shape is {array.shape}, but the map's is {shape}")
        return array


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise FileFormatError("it is missing from the archive") from None
    # zipfile sets no bound on what the other methods unpack in one go.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileFormatError("it is encrypted, or compressed in a way that numpy does not write")
    return member
