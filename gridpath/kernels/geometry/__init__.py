"""Neighbours, distance, lines, bodies and sight: the only kernels that know the shape of a cell."""
