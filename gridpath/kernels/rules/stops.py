"""Cells whose entry ends a move."""

from ...compiler.jit import inline
from ..ask import Ask
from ..geometry.bodies import body_cell, body_size
from ..grid import Grid
from ..switches import FLAT
from ..work import Work
from .crowd import is_blocked


@inline
def is_stop(grid: Grid, ask: Ask, body: tuple[int, int]) -> bool:
    if not FLAT and len(ask.moves.stop):
        count, width = body_size(grid, body[0], body[1])
        for number in range(count):
            if ask.moves.stop[body_cell(grid, body[0], width, number)]:
                return True
    return False


@inline
def may_pass(grid: Grid, work: Work, ask: Ask, body: tuple[int, int]) -> bool:
    """Return whether a move may enter a body's cells and go on."""
    return not (is_blocked(grid, work, ask, body) or is_stop(grid, ask, body))
