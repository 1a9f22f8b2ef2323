"""Reads either of Tiled's syntaxes into one shape: that of its JSON format."""

import re
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from gridpath.formats.documents import Document, parse_json
from gridpath.formats.files import as_path, read_bytes
from gridpath.model.errors import FileFormatError

_LAYER_TYPES = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup"}
_SINGLE_CHILDREN = {"tileset": ("tileoffset", "grid"), "tile": ("objectgroup",), "template": ("tileset", "object")}
_PLAIN_TILES = re.compile(rb'(<data>|<chunk [^<>]*>)((?:\s*+<tile(?: gid="[0-9]++")? ?/>)++\s*+)(?=</)')
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789>\n"))


def read_document(path: Path) -> Document:
    """Return a map, a tileset or a template. Its "type" says which, except in old JSON files."""
    data = read_bytes(path)
    if path.suffix.lower() in (".json", ".tmj", ".tsj", ".tj"):
        return parse_json(data)
    try:
        root = ElementTree.fromstring(_PLAIN_TILES.sub(_as_list, data).lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:  # the last two are for unknown encodings
        raise FileFormatError(f"broken XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # some old files declare a namespace
    return {**_convert(root), "type": root.tag}


def linked_path(folder: Path, source: str) -> Path:
    """Return the file that a document in `folder` names, even if it was written on Windows."""
    return folder / as_path(source.replace("\\", "/"))


def _as_list(match: re.Match[bytes]) -> bytes:
    """Rewrite a layer that has an element per cell as a list of numbers, which parses many times faster."""
    numbers = match[2].replace(b"<tile", b"0").translate(bytes.maketrans(b">", b","), _NOT_DIGITS)
    return match[1] + numbers


def _convert(element: ElementTree.Element) -> Document:
    document: Document = dict(element.attrib)
    lists: defaultdict[str, list[Document]] = defaultdict(list)
    if element.tag == "map":
        lists["layers"] = []
    for child in element:
        tag = child.tag
        if tag in _SINGLE_CHILDREN.get(element.tag, ()):
            document[tag] = _convert(child)
        elif tag in _LAYER_TYPES:
            lists["layers"].append({**_convert(child), "type": _LAYER_TYPES[tag]})
        elif tag in ("tileset", "tile", "object"):
            lists[f"{tag}s"].append(_convert(child))
        elif tag == "properties":
            lists[tag] += [{"value": each.text, **each.attrib} for each in child.iterfind("property")]
        elif tag in ("polygon", "polyline"):
            lists[tag] = [_point(text) for text in child.get("points", "").split()]
        elif tag in ("ellipse", "capsule", "point", "text"):
            document[tag] = True
        elif tag == "image":
            document.update(imagewidth=child.get("width"), imageheight=child.get("height"))
        elif tag == "data":
            document.update(child.attrib, data=_tile_data(child))
            lists["chunks"] = [{**chunk.attrib, "data": _tile_data(chunk)} for chunk in child.iterfind("chunk")]
    return document | lists


def _point(text: str) -> Document:
    x, _, y = text.partition(",")
    return {"x": x, "y": y}


def _tile_data(element: ElementTree.Element) -> str:
    if tiles := element.findall("tile"):
        return ",".join(tile.get("gid", "0") for tile in tiles)
    return element.text or ""
