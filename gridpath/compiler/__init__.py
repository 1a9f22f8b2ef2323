"""Turns the kernels into machine code. It is the only package that imports Numba or llvmlite."""
