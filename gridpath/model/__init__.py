"""What users describe: rules, terrain, worlds and movers. Nothing here searches."""

from .creatures import Creature
from .errors import (
    FileAccessError,
    FileFormatError,
    GridpathError,
    InvalidTypeError,
    InvalidValueError,
    LimitError,
    MissingExtraError,
    UnknownNameError,
)
from .mover import Mover, Teleport
from .presets import PLAIN, SQUARES, TERIOCK
from .ranges import Range
from .rules import DC, Mode, Rules
from .terrain import LEGEND, Terrain
from .world import World

__all__ = [
    "DC",
    "LEGEND",
    "PLAIN",
    "SQUARES",
    "TERIOCK",
    "Creature",
    "FileAccessError",
    "FileFormatError",
    "GridpathError",
    "InvalidTypeError",
    "InvalidValueError",
    "LimitError",
    "MissingExtraError",
    "Mode",
    "Mover",
    "Range",
    "Rules",
    "Teleport",
    "Terrain",
    "UnknownNameError",
    "World",
]
