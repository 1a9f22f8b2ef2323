"""Puts one random question to the engine and the oracle."""

from hypothesis import assume, event, note

import gridpath as gp
from equivalence import (
    compare_areas,
    compare_chases,
    compare_fields,
    compare_packs,
    compare_routes,
    compare_special,
    compare_waypoints,
)
from equivalence.questions import Asker
from equivalence.scenes import call_text
from gridpath.oracle import Oracle
from gridpath.queries.runtime.session import Session

MAX_EDGES = 25_000  # about a third of a second for the oracle

_MODULES = (
    compare_routes,
    compare_areas,
    compare_fields,
    compare_packs,
    compare_chases,
    compare_special,
    compare_waypoints,
)
COMPARISONS = {
    name: next(getattr(module, name) for module in _MODULES if hasattr(module, name))
    for name in vars(Asker)
    if not name.startswith("_")
}


def compare(name, finder, oracle, arguments):
    """Run one comparison, and return whether it got as far as comparing answers."""
    try:
        COMPARISONS[name](finder, oracle, **arguments)
    except gp.GridpathError as error:
        if not _raised_by_oracle(error):
            raise
        return False  # too many states to count, or a start on a creature that is not the mover
    return True


def compare_in(scene, name, finder, oracle, arguments):
    """Like `compare`, for a test that has no Hypothesis to show its scene."""
    try:
        compare(name, finder, oracle, arguments)
    except AssertionError as error:
        error.add_note(f"{scene}\n{call_text(name, **arguments)}")
        raise


def outcomes_of(strategy, monkeypatch):
    """Return a list that gets the outcome of the first trip of each call that a session makes to a strategy."""
    outcomes, run = [], Session.run

    def noting(session, kernel, *arguments):
        status = run(session, kernel, *arguments)
        if kernel is strategy.compiled:
            outcomes.append(session.space.outcome[0])
        return status

    monkeypatch.setattr(Session, "run", noting)
    return outcomes


def _raised_by_oracle(error):
    traceback = error.__traceback__
    while traceback.tb_next:
        traceback = traceback.tb_next
    return traceback.tb_frame.f_globals["__name__"].startswith("gridpath.oracle")


def ask(name, finder, oracle, rng, options=True):
    arguments = getattr(Asker(rng, oracle, options), name)()
    note(call_text(name, **arguments))
    compared = compare(name, finder, oracle, arguments)
    event("compared" if compared else "refused by the oracle")
    return compared


def ask_about(scene, name, rng, times, options=True, max_edges=MAX_EDGES):
    finder = scene.finder()
    oracle = Oracle.of(finder, max_edges)
    compared = [ask(name, finder, oracle, rng, options) for _ in range(times)]
    assume(any(compared))  # Hypothesis fails a test that mostly compares nothing
