"""The loop that settles 8 × 8 cells of a flat map at once, in vector registers.

Chunks overlap by a row and a column, so every step lies within one. The queue holds chunks, each under the least key
that has fallen on its rim since it was last settled. With WHOLE, values are 16-bit counts of one unit, in
`States.units`; otherwise they are `States.weight` itself. No parents are kept, but for hops that are no plain steps.

Without FLAT, diagonals alternate, and a chunk has a layer for each parity.

    planes    laying chunks on the map, and their values
    hops      seeds and edges, which are taken one at a time
    arrival   finding the endings in a chunk
    diving    whether breath would have changed a spread
    loop      the search
    surveys   one search after another
    untying   breaking ties by a survey
"""
