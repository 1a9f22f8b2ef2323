"""Landmarks: the costs from and to a few far cells, whose differences bound the cost between any two.

table    the costs, and the bound that a search reads from them
mending  keeping them a bound when hops appear or get cheaper
index    measures them, and joins these to a finder
"""

from .index import Landmarks

__all__ = ["Landmarks"]
