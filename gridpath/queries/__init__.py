"""`Pathfinder` and its results: checking arguments, picking a kernel, and wrapping what it wrote."""

from .pathfinder import Pathfinder
from .results.area import Area, Areas
from .results.field import Field
from .results.report import Report
from .results.route import Route
from .results.routes import Routes
from .teleports import TeleportResult
from .warming import warm_up

__all__ = ["Area", "Areas", "Field", "Pathfinder", "Report", "Route", "Routes", "TeleportResult", "warm_up"]
