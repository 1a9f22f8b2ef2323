"""Jump point search, on a flat map where most open cells have one price.

Of all the equally short routes, only those that take their diagonals first are followed. Such a route runs straight on
until a wall's end makes it fork, and a run is found 64 cells at a time in a plane of bits.

A *blemish* is an open cell with another price, danger, a foe, a thin wall, a door, a link's end or a step across a
pit's corner. Cells beside one are *rough*: runs stop there, and every step from them is tried.

    tables   the planes, and marking them
    scan     listing the hops from a cell
    index    joins these to a finder
"""

from .index import Jumps
from .tables import nudged_diagonal

__all__ = ["Jumps", "nudged_diagonal"]
