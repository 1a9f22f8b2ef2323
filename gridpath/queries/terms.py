"""Checking the arguments that several queries share, into the question."""

from typing import Any

import numpy as np

from ..kernels.ask import Ask
from ..model import checking, planes
from .runtime.session import Session

ENDLESS_MOVES = 1 << 30


def check_budget(budget: Any, default: float) -> float:
    return default if budget is None else checking.allowance(budget, "budget")


def continued(session: Session, ask: Ask, odd_diagonal: Any, breath_left: Any) -> Ask:
    """Return a question that goes on from an earlier leg."""
    if checking.flag(odd_diagonal, "odd_diagonal") and session.grid.alternating:
        ask = ask.but(odd=1)
    if breath_left is not None:
        held = session.engine.setting.held_at(checking.allowance(breath_left, "breath_left"))
        ask = ask.but(breath=ask.breath.but(held=held))
    return ask


def stopping_at(session: Session, ask: Ask, stop: Any) -> Ask:
    if stop is None:
        return ask
    return ask.but(moves=ask.moves.but(stop=planes.mask(stop, session.engine.shape, "stop").astype(np.uint8)))


def in_moves(ask: Ask, most: int) -> Ask:
    """Return a question about several moves. Breath is waived until it turns out to matter."""
    if most == 1:
        return ask
    return ask.but(moves=ask.moves.but(most=most, limits_spending=True), breath=ask.breath.but(is_waived=True))
