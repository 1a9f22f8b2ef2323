"""A quicker way through Numba. Only this package leans on Numba's private names, and `public` can replace it.

Numba is built for any Python, and optimises each function, and makes machine code of it, with all that it calls.
Kernels are loops over numbers, with helpers eight deep. So this runs only the stages that they need, remembers what
Numba works out again and again, and optimises each kernel once, with its small helpers. Kernels share the machine code
of the large ones.
"""
