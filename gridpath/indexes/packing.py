"""Bundles as plain data, for pickles."""

from typing import Any

import numpy as np

from ..compiler.bundle import Bundle

Packed = tuple[type[Bundle], dict[str, Any]]


def pack_bundle(whole: Bundle, seen: dict[int, Packed] | None = None) -> Packed:
    """A bundle that is held twice is packed once."""
    seen = {} if seen is None else seen
    if id(whole) not in seen:
        fields: dict[str, Any] = {}
        for name in type(whole).__annotations__:
            value = getattr(whole, name)
            if isinstance(value, Bundle):
                fields[name] = pack_bundle(value, seen)
            elif isinstance(value, np.ndarray | int | float):
                fields[name] = np.asarray(value) if isinstance(value, np.ndarray) else value
        seen[id(whole)] = type(whole), fields
    return seen[id(whole)]


def unpack_bundle(packed: Packed, seen: dict[int, Bundle] | None = None) -> Any:
    seen = {} if seen is None else seen
    if id(packed) not in seen:
        kind, fields = packed
        whole = seen[id(packed)] = kind()
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                value = np.require(value, requirements=["C", "A", "W"]).view(
                    value.dtype.type
                )  # it may come in a read-only buffer
            setattr(whole, name, unpack_bundle(value, seen) if isinstance(value, tuple) else value)
    return seen[id(packed)]
