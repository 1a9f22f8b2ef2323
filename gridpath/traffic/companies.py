"""What many orders have in common: a finder, and what counts as arriving."""

from typing import NamedTuple

from ..kernels.ask import Ask
from ..queries import Field, Pathfinder
from ..queries.goals import Range
from ..queries.runtime.session import Session
from .kernels.state import Company


class Terms(NamedTuple):
    finder: Pathfinder
    reach: Range
    field: Field | None

    def ask(self, session: Session) -> Ask:
        """Return the question that these orders put to a search."""
        walking = session.asks.walking
        return self.reach.aimed(walking) if self.field is None else self.field._descent.guided(walking)


def line_up(terms: list[Terms], sessions: dict[Pathfinder, Session]) -> Company:
    """Return the first of a list of companies, for kernels."""
    following = None
    for each in reversed(terms):
        session = sessions[each.finder]
        company = Company(grid=session.grid, work=session.work, ask=each.ask(session).but(has_crowd=False))
        company.is_down_a_field, company.tumbles = each.field is not None, each.finder.mover.tumble
        if following is not None:
            company.next = following
        following = company
    assert following is not None
    return following
