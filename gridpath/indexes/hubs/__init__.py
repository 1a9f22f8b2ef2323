"""Prepared shortest routes on a flat map of open and blocked cells, where a diagonal step may not cut a corner.

A route only has to bend at a *corner*: an open cell that a blocked one touches diagonally and on neither side.

    rays         how far each cell sees in eight directions, and so which corners a route from it may turn at first
    graph        joins corners that see each other (a subgoal graph)
    contraction  on a map with many corners, bypasses the minor ones with shortcuts, until a small *core* is left
    hubs         gives each corner of the core a list of *hubs*, such that any two share one on a shortest route
    forest       finds out by sampling which hubs serve the most routes, and so keeps those lists short
    trails       remembers the cells behind each edge and each list entry
    tables       what is kept of all this
    building     runs these stages in slices, and gives up on a map that would outgrow them
    query        looks from both ends for corners, climbs from those to the core, and picks the best shared hub
    index        joins all this to a finder
"""

from .index import Hubs

__all__ = ["Hubs"]
