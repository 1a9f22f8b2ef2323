"""What a compiled variant may take for granted. With none of these on, a kernel knows every rule."""

from ..compiler.jit import Switch

FLAT = Switch("flat")  # one level, size 1, no parity, leaps or stops, and no ties to break
BARE = Switch("bare")  # with FLAT: no creatures, danger, edges, hexagons or guide either, and the goal is one cell
AIMED = Switch("aimed")  # it looks for one route, not for the cost of every cell
CHUNKED = Switch("chunked")  # the chunk loop; without FLAT, it adds only alternating diagonals
WHOLE = Switch("whole")  # with CHUNKED: it counts in whole units
UNTYING = Switch("untying")  # with WHOLE: a survey breaks the ties among the best routes
FLOODING = Switch("flooding")  # the flood loop
LARGE = Switch("large")  # with FLOODING: it floods the stances of a large mover on one level
HOPPING = Switch("hopping")  # with FLOODING: it goes forward by any hop, and counts breath or teleports
SWATCHED = Switch("swatched")  # with FLAT: the swatch loop
LABELLED = Switch("labelled")  # the label loop
SKIPPING = Switch("skipping")  # an index lists the hops, which may be many steps long
LEADING = Switch("leading")  # an index knows a path that the search should try first
PROPOSING = Switch("proposing")  # an index gives the path, with no search
TELEPORTING = Switch("teleporting")  # with PROPOSING: in place of an index, surveys give a path with one teleport
