"""Pictures of worlds and results: as text, as PNG and on matplotlib axes.

`subject` sorts what the caller gave, `scene` turns a part of it into arrays, and `terminal` or `sheet` lays those out.
`png` and `figure` paint the same sheet and the same `key` with different libraries.
"""

from gridpath.render.figure import plot
from gridpath.render.names import listing, printable
from gridpath.render.png import notebook_png, to_png
from gridpath.render.terminal import draw, show

__all__ = ["draw", "listing", "notebook_png", "plot", "printable", "show", "to_png"]
