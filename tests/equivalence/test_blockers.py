"""`explain` on small random worlds with much in the way, against a search of every set of things."""

import contextlib
import math

import pytest
from hypothesis import assume, event, given, note, settings

import gridpath as gp
from equivalence.questions import Asker
from equivalence.scenes import COST_RANGES, FEATURES, HEXAGONS, any_cell, call_text, seeded, tabletop_scene
from gridpath.oracle import Oracle
from gridpath.oracle.blocking import Blocking, tally

MOST_SETS = 80
fewer_examples = settings(max_examples=settings().max_examples // 4)  # each is hundreds of the oracle's searches


def obstructed_scene(rng, feature):
    grid = rng.choice(HEXAGONS) if feature == "hexagons" else "square"
    features = sorted({feature, *rng.sample(FEATURES, rng.randint(1, 5))} & set(FEATURES))
    shape = rng.choice([(1, 7), (2, 5), (3, 4), (3, 4), (4, 4)])
    if feature in ("levels", "descents", "drops"):
        shape = rng.choice([(2, 1, 4), (3, 1, 3), (2, 2, 3)])
    elif "large" in features:
        shape = rng.choice([(2, 6), (3, 5), (4, 5)])
    scene = tabletop_scene(rng, shape, rng.choice(list(COST_RANGES)), features, grid)
    if rng.random() < 0.7:
        scene.mover["speed_factors"].pop("door", None)
    if feature == "drops" and rng.random() < 0.5:
        scene.mover["modes"] = ["walk", *rng.sample(["crawl", "swim", "leap"], 1)]
    if feature == "checks":
        scene.mover["max_dc"] = dict.fromkeys(gp.PLAIN.modes, 0)
    for _ in range(rng.randint(0, 4)):
        scene.edits.append(("set_terrain", (any_cell(rng, shape), rng.choice("##++_")), {}))
    return scene


def blocked_question(rng, finder, feature):
    for _ in range(30):
        asker = Asker(rng, Oracle.of(finder))
        question = asker.route()
        question.pop("closest", None)
        if feature == "via":
            question["via"] = asker._some(asker._goal, 2)
        if feature == "ranges":
            question["within_cells"] = asker._within()
        with contextlib.suppress(gp.InvalidValueError):  # a start on a creature that is not the mover
            if finder.route(**question) is None and (
                rng.random() < 0.2 or not question.get("budget", math.inf) < math.inf
            ):
                return question
    return None


def compare(scene, rng, feature, most_sets=MOST_SETS):
    finder = scene.finder()
    question = blocked_question(rng, finder, feature)
    assume(question)
    note(f"{scene!r}\nfinder.{call_text('explain', **question)}")
    report, blocking = finder.explain(**question), Blocking(finder.world, finder.mover, **question)
    note(report.blockers)
    assert report.route is None
    try:
        assert not report.blockers or blocking.has_route(report.blockers)
        for kind, amount in report.blockers:
            if kind in ("budget", "breath") and amount < math.inf:
                assert not blocking.has_route([*report.blockers, (kind, amount * (1 - 1e-6))])
        if not report.blockers:
            assert not blocking.has_route(blocking.things())
        if report.fewest:
            assert blocking.better_than(tally(report.blockers) if report.blockers else None, most_sets) is None
        event("compared" if report.fewest else "not known to be fewest")
    except gp.LimitError:
        event("compared in part")
    return report


@pytest.mark.parametrize(
    "feature",
    [
        *["doors", "walls", "thin doors", "creatures", "checks", "large", "breath", "leaps", "links", "teleports"],
        *["earth", "descents", "drops", "levels", "hexagons", "ranges", "via"],
    ],
)
@fewer_examples
@given(rng=seeded)
def test_no_better_set_gives_a_route(feature, rng):
    compare(obstructed_scene(rng, feature), rng, feature)
