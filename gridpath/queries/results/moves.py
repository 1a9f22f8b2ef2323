"""`Moves`, which `plan` and `advance` give, and cutting routes into moves and joining them."""

from itertools import pairwise

import numpy as np

from ...kernels.output.records import (
    OPENS_MOVE,
    RECORD,
    SUBMERGED,
    read_record,
)
from ...kernels.rules.breath import held_after
from .drawable import Drawable
from .route import Route
from .setting import Setting

_SIZE = RECORD.itemsize


class Moves(list[Route], Drawable):
    """A list of routes that shows itself in a notebook."""

    __slots__ = ()


def after_waiting(move: Route, budget: float) -> Route:
    """Return a move that is not the last, with the breath that is left when the next begins."""
    cost, _, held, note = read_record(move._bytes, -_SIZE)[:4]
    held = min(held_after(held, budget - cost, True), move._setting.lungs) if note & SUBMERGED else 0.0
    return Route(move._bytes, move._setting, False, held)


def split_moves(whole: Route, budget: float) -> list[Route]:
    """Return the moves of records whose running totals start again with each."""
    records, setting, notes = whole._bytes, whole._setting, whole._records["note"]
    if setting.world is not None and setting.mover.tumble:
        setting = Setting(setting.world, setting.mover, setting.source, whole[0])
    firsts = ((notes & OPENS_MOVE).nonzero()[0] * _SIZE).tolist()
    moves = [Route(records[first:end], setting, False, 0.0) for first, end in pairwise(firsts)]
    if np.count_nonzero(notes & SUBMERGED):
        moves = [after_waiting(move, budget) for move in moves]
    return [*moves, Route(records[firsts[-1] :], setting)]


def join_moves(moves: list[Route]) -> Route:
    """Return one route through the cells of consecutive moves."""
    parts = [moves[0]._records]
    cost, danger = moves[0].cost, moves[0].danger
    for move in moves[1:]:
        parts.append(move._records[1:].copy())
        parts[-1]["cost"] += cost
        parts[-1]["danger"] += danger
        cost, danger = cost + move.cost, danger + move.danger
    return Route(np.concatenate(parts).tobytes(), moves[0]._setting)
