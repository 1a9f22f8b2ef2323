"""Gathering a route's checks into the rolls that a table makes."""

import copy
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ...kernels.output.records import MAY_END
from ...kernels.rules.budget import most_covered_by
from ...model import Mover
from ...model.cells import Cell, Indices, Shape, cells_of
from ...model.creatures import ANCHOR, SPAN, WHO
from ...model.store import Parts

_GOOD_FOR_A_MOVE = ("swim", "dive")


class Roll(NamedTuple):
    """One roll of the dice, in the route's `move` (counted from 0), which covers the checks at `cells`.

    `dc` is the hardest of those. A tumble has none, and names the `creature` that it passes.
    """

    mode: str
    dc: int | None
    cells: tuple[Cell, ...]
    move: int = 0
    creature: str | None = None


class Foes:
    """The creatures that a mover would have to tumble past."""

    def __init__(self, roster: Parts, shape: Shape, mover: Mover) -> None:
        who = roster[WHO]
        slots = [
            slot
            for slot, (name, team, _) in who.items()
            if name not in mover.shares and (team is None or team != mover.team)
        ]
        self._names = [who[slot][0] for slot in slots]
        self._is_alike = np.array([who[slot][1:] == (mover.team, mover.size) for slot in slots], bool)
        self._cells, self._spans = cells_of(roster[ANCHOR][slots], shape), roster[SPAN][slots]

    def near(self, cells: Indices, span: int) -> "Foes":
        """Return those in the box that holds the bodies at some cells."""
        near = copy.copy(self)
        is_kept = (
            (self._cells < cells.max(axis=0) + span) & (self._cells + self._spans[:, None] > cells.min(axis=0))
        ).all(axis=1)
        near._names = list(compress(self._names, is_kept))
        near._is_alike, near._cells, near._spans = self._is_alike[is_kept], self._cells[is_kept], self._spans[is_kept]
        return near

    def met_by(self, cell: Cell, span: int, origin: Cell) -> list[str]:
        """Return those that a body overlaps. A mover with no team is among them itself, at its `origin`."""
        gaps = self._cells - cell
        is_met = ((gaps[:, -2:] < span) & (-gaps[:, -2:] < self._spans[:, None])).all(axis=1)
        is_met[np.flatnonzero(self._is_alike & (self._cells == origin).all(axis=1))[:1]] = False
        return sorted(self._names[number] for number in np.flatnonzero(is_met & ~gaps[:, :-2].any(axis=1)))


def move_numbers(records: Any, budget: float) -> list[int]:
    """Return the move that enters each record's cell, if each goes as far as it can, and at least to the next rest."""
    costs, numbers, move, begun, rest = records["cost"].tolist(), [0], 0, 0, 0
    for end in [*np.flatnonzero(records["note"][:-1] & MAY_END)[1:].tolist(), len(records) - 1]:
        if rest > begun and costs[end] - costs[begun] > most_covered_by(budget):
            move, begun = move + 1, rest
        numbers += [move] * (end - rest)
        rest = end
    return numbers


def gather(checks: Iterable[tuple[int, Roll]], moves: Sequence[int]) -> tuple[Roll, ...]:
    """Merge rolls of one cell each, given with the numbers of their records, in the order in which they are made."""
    groups: list[list[Roll]] = []
    latest: dict[Hashable, tuple[int, list[Roll]]] = {}
    for step, check in checks:
        key = moves[step], check.mode, check.creature
        last_step, group = latest.get(key, (step, []))
        if not group or not (last_step == step - 1 or check.creature is not None or check.mode in _GOOD_FOR_A_MOVE):
            groups.append(group := [])
        group.append(check._replace(move=moves[step]) if not group else check)
        latest[key] = step, group
    return tuple(
        group[0]._replace(dc=max(it.dc or 0 for it in group) or None, cells=tuple(it.cells[0] for it in group))
        for group in groups
    )
