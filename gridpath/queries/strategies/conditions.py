"""What the fastest loops need of a question and its map."""

import math

from ...compiler.chunks.cells import SIDE
from ...kernels.ask import Ask, Teleports
from ...kernels.rules.budget import most_covered_by
from ...kernels.rules.teleports import SHORT_RANGE
from ...kernels.search.swatch import MOST_RADIUS, MOST_UNITS
from ..runtime.session import Session


def has_room_for_chunks(session: Session, _: Ask) -> bool:
    grid = session.grid
    return session.graph.blueprint.is_plain and min(grid.rows, grid.cols) >= SIDE


def adds_only_parity(session: Session, ask: Ask) -> bool:
    """Return whether alternating diagonals are all that a question has beyond those on a flat map."""
    is_simple = session.grid.alternating and not (ask.breaks_ties or len(ask.moves.stop))
    return is_simple and has_room_for_chunks(session, ask)


def adds_only_ties(session: Session, ask: Ask) -> bool:
    return ask.breaks_ties and _suits_a_survey(session, ask)


def adds_only_a_teleport(session: Session, ask: Ask) -> bool:
    is_simple = ask.teleports.uses == 1 and is_short(ask.teleports) and not ask.breaks_ties
    return is_simple and session.graph.blueprint.has_open_steps and _suits_a_survey(session, ask)


def _suits_a_survey(session: Session, ask: Ask) -> bool:
    is_one_walk = not (session.grid.has_edges or ask.moves.limits_spending or len(ask.moves.stop))
    return is_one_walk and session.graph.blueprint.is_flat and has_room_for_chunks(session, ask)


def is_short(teleports: Teleports) -> bool:
    return most_covered_by(teleports.range) < SHORT_RANGE + 1


def fits_a_swatch(session: Session, ask: Ask, budget: float) -> bool:
    """Return whether `SWATCH` lists the areas that `WHOLE_CHUNKS` would."""
    grid = session.grid
    is_near = budget <= min(MOST_RADIUS * grid.cheapest, (MOST_UNITS - 1) * ask.units.unit)
    return is_near and not (grid.has_special or ask.has_claims or ask.breath.lungs < math.inf)
