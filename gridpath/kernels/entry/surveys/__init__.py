"""Routes that the chunk loop finds in several searches, though it knows nothing of ties or teleports.

A *survey* looks for no ending. It settles every cell that could lie on a route below a bound, and the path is chosen
from their weights afterwards. A survey that would be long, or that cannot serve, returns NEEDS_SEARCH.

    searching     one search after another, on the same chunks
    untying       the least danger and the fewest hitches, among the best routes
    teleporting   the best place for one teleport
    proposing     where they join `find_routes`
"""
