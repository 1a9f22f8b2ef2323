"""Maps, scenarios and settings in files. Each format has its own module."""

from gridpath.formats.art import Art, load_art
from gridpath.formats.encounters import Encounter, load_encounter
from gridpath.formats.maps import export, load, save, starter_legend
from gridpath.formats.scenarios import Scenarios, load_scenarios
from gridpath.formats.settings import load_legend, load_mover, load_rules

__all__ = [
    "Art",
    "Encounter",
    "Scenarios",
    "export",
    "load",
    "load_art",
    "load_encounter",
    "load_legend",
    "load_mover",
    "load_rules",
    "load_scenarios",
    "save",
    "starter_legend",
]
