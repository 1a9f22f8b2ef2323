"""Vector instructions for a *chunk*: 8 × 8 items of a plane, from `corner` on, in rows that are `cols` apart.

Its values are floats, or 16-bit whole numbers of which the greatest stands for infinity. Each function is written
plainly too. That twin says what it means, and runs when the JIT is off or bounds are checked.

    cells      where a chunk's cells and its rim are, and tests of them all at once
    settling   taking every step within one
    keys       what its neighbours are queued under
"""
