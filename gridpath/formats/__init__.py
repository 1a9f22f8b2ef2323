"""Maps, scenarios and settings in files. Each format has its own module."""

from gridpath.formats.maps import export, load, save, starter_legend
from gridpath.formats.scenarios import Scenarios, load_scenarios
from gridpath.formats.settings import load_legend, load_mover, load_rules

__all__ = [
    "Scenarios",
    "export",
    "load",
    "load_legend",
    "load_mover",
    "load_rules",
    "load_scenarios",
    "save",
    "starter_legend",
]
