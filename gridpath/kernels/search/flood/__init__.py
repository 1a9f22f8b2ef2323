"""The loop for maps whose prices are small multiples of one unit, and whose steps are all equally long.

A step pays for the cell that it enters, so the first neighbour to be settled offers the best way in: a cell's first
touch is final, and nothing needs comparing.

With LARGE, what is called a cell here is a state, and a squeeze pays in the same way.

With HOPPING, a cell may also be reached by a dearer slope or another hop, so it is final only when its first entry
comes due. Each entry has a *reserve*, which is one more than the teleports or the units of breath that it has left, and
a cell is touched and settled again by an entry that has more than any before it.

    entries     the buckets, and what is written when a cell is touched or recorded
    touching    finding the neighbours that are new
    reserves    breath and teleports, as a reserve
    settling    with HOPPING: entries that have come due, and their hops
    loop        the search
"""
