"""Maps of the Tiled editor, in XML and JSON."""

from gridpath.formats.tiled.reader import read, survey

__all__ = ["read", "survey"]
