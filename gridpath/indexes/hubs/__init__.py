"""Prepared shortest routes on a flat map of open and blocked cells, where a diagonal step may not cut a corner.

A route only has to bend at a *corner*: an open cell that a blocked one touches diagonally and on neither side. So the
nodes of this `hierarchy` are the corners alone, which makes it quick to build.

    rays      how far each cell sees in eight directions, and so which corners a route from it may turn at first
    graph     joins corners that see each other (a subgoal graph)
    tables    sorts each corner's links by the way that a route arrives there
    building  runs these stages in slices, and gives up on a map that would outgrow them
    query     looks from both ends for corners, and lets the hierarchy join them
    baseline  tells whether an edit has opened a shorter way
    index     joins all this to a finder
"""

from .index import Hubs

__all__ = ["Hubs"]
