"""The project around a map, which holds the default properties of its classes."""

import functools
import os
from pathlib import Path

from gridpath.formats.documents import Document, field, objects, parse_json
from gridpath.formats.files import read_bytes, reading
from gridpath.formats.tiled.syntax import linked_path


class Project:
    """The nearest `.tiled-project` at or above a map's folder that lists the map. It is looked for on first use."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.abspath(folder))

    def members(self, class_name: str) -> list[Document]:
        """Return the properties that a class gives to whatever has it."""
        return self._classes.get(class_name, [])

    @functools.cached_property
    def _classes(self) -> dict[str, list[Document]]:
        for folder in (self._folder, *self._folder.parents):
            for path in sorted(folder.glob("[!.]*.tiled-project")):
                with reading(path):
                    project = parse_json(read_bytes(path))
                    listed = [linked_path(folder, str(name)) for name in field(project, "folders", list, [])]
                    if any(self._folder.is_relative_to(os.path.abspath(each)) for each in listed or [folder]):
                        types = objects(project, "propertyTypes")
                        return {field(each, "name", str): objects(each, "members") for each in types}
        return {}
