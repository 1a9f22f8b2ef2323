"""Creatures with orders, walked tick after tick.

traffic ► ticking ► dispatching ► searching, errands ► ledger, companies ► kernels
"""

from .tick import Tick
from .traffic import Traffic

__all__ = ["Tick", "Traffic"]
