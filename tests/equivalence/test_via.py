"""Routes by way of places, on random worlds, against the oracle."""

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

import gridpath as gp
from equivalence.questions import Asker
from equivalence.replay import assert_reports, leg_of, near, replay
from equivalence.scenes import bare_scenes, call_text, seeded, tabletop_scenes
from gridpath.oracle import Oracle
from gridpath.oracle.touring import route_via

fewer_examples = settings(max_examples=settings().max_examples // 2)  # the oracle counts every leg's states


def compare(scene, rng, times=4):
    finder, compared = scene.finder(), 0
    oracle = Oracle.of(finder, 20_000)
    for _ in range(times):
        asker = Asker(rng, oracle)
        question = asker.route() | {"via": asker._some(asker._goal, 3)}
        question.pop("closest", None)
        if question.get("budget"):
            question["budget"] *= 3
        note(call_text("route", **question))
        try:
            best = route_via(oracle, **question)
        except gp.GridpathError:  # too many states to count, or a start on a creature that is not the mover
            continue
        found, compared = finder.route(**question), compared + 1
        assert (found is None) == (best is None), f"{found and list(found)} but the best is {best}"
        if found:
            assert_reports(found, replay(oracle, found, oracle.stand(question["start"], **leg_of(question))))
            assert (found.cost, found.danger) == (near(best.cost, best.weight), near(best.danger)), list(found)
            assert len(found.checks) == best.checks
            ahead = list(found)
            for place in question["via"]:
                passes = [number for number, cell in enumerate(ahead) if cell in oracle.targets(place)]
                ahead = ahead[passes[0] :]
    assume(compared)


@pytest.mark.parametrize("feature", ["breath", "teleports", "large", "creatures", "danger", "leaps"])
@fewer_examples
@given(data=st.data(), rng=seeded)
def test_on_worlds_that_combine_the_rules(feature, data, rng):
    compare(data.draw(tabletop_scenes(feature)), rng)


@given(scene=tabletop_scenes(hexagons=True), rng=seeded)
def test_on_hexagons(scene, rng):
    compare(scene, rng)


@given(scene=bare_scenes(), rng=seeded)
def test_with_alternating_diagonals(scene, rng):
    scene.variant["diagonals"] = "alternating"
    compare(scene, rng)
