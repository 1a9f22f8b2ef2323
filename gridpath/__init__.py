"""Tells game monsters where to go and where they can reach.

>>> import gridpath as gp
>>> list(gp.Pathfinder([[1, 0, 1], [1, 1, 1]]).route((0, 0), (0, 2)))
[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
"""

import importlib
from typing import TYPE_CHECKING, Any

from .model import (
    DC,
    LEGEND,
    PLAIN,
    SQUARES,
    TERIOCK,
    Creature,
    FileAccessError,
    FileFormatError,
    GridpathError,
    InvalidTypeError,
    InvalidValueError,
    LimitError,
    MissingExtraError,
    Mode,
    Mover,
    Range,
    Rules,
    Teleport,
    Terrain,
    UnknownNameError,
    World,
)

if TYPE_CHECKING:
    from .formats import (
        Art,
        Encounter,
        Scenarios,
        export,
        load,
        load_art,
        load_encounter,
        load_legend,
        load_mover,
        load_rules,
        load_scenarios,
    )
    from .oracle import to_networkx
    from .queries import Area, Areas, Field, Pathfinder, Report, Route, Routes, TeleportResult, warm_up
    from .render import draw, plot, show, to_png
    from .traffic import Tick, Traffic

# Imported on first use, so that `import gridpath` pays for neither Numba nor the optional libraries.
_LAZY = {
    "formats": (
        "Art", "Encounter", "Scenarios",
        "export", "load", "load_art", "load_encounter", "load_legend", "load_mover", "load_rules", "load_scenarios",
    ),
    "oracle": ("to_networkx",),
    "queries": ("Area", "Areas", "Field", "Pathfinder", "Report", "Route", "Routes", "TeleportResult", "warm_up"),
    "render": ("draw", "plot", "show", "to_png"),
    "traffic": ("Tick", "Traffic"),
}  # fmt: skip

__all__ = [
    "DC", "LEGEND", "PLAIN", "SQUARES", "TERIOCK",
    "Area", "Areas", "Art", "Creature", "Encounter", "Field", "FileAccessError", "FileFormatError", "GridpathError",
    "InvalidTypeError", "InvalidValueError", "LimitError", "MissingExtraError", "Mode", "Mover", "Pathfinder", "Range",
    "Report", "Route", "Routes", "Rules", "Scenarios", "Teleport", "TeleportResult", "Terrain", "Tick", "Traffic",
    "UnknownNameError", "World",
    "draw", "export", "load", "load_art", "load_encounter", "load_legend", "load_mover", "load_rules", "load_scenarios",
    "plot", "show", "to_networkx", "to_png", "warm_up",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for package, names in _LAZY.items():
        if name in names:
            value = globals()[name] = getattr(importlib.import_module(f".{package}", __name__), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
