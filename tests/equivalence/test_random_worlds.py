"""Every query on small worlds that combine the rules, and the searches on the bare maps that have fast paths."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from equivalence.compare import COMPARISONS, ask_about
from equivalence.scenes import bare_scenes, seeded, tabletop_scenes

NEEDS = {
    "teleports": ["teleports"],
    "advance": ["creatures"],
    "field_steps": ["creatures"],
    "sight": ["walls"],
    "threats": ["walls"],
    "visible": ["walls"],
    "targets": ["creatures"],
    "chase": ["creatures"],
    "pack_chase": ["creatures"],
}
FAST_QUERIES = [
    "route",
    "nearest",
    "routes",
    "cost_table",
    "reach",
    "reach_many",
    "distances",
    "field",
    "field_route",
    "field_step",
    "chase",
]


each_grid = pytest.mark.parametrize("hexagons", [False, True], ids=["squares", "hexagons"])


@each_grid
@pytest.mark.parametrize("query", COMPARISONS)
@given(data=st.data(), rng=seeded)
def test_on_worlds_that_combine_the_rules(query, hexagons, data, rng):
    ask_about(data.draw(tabletop_scenes(*NEEDS.get(query, []), hexagons=hexagons)), query, rng, times=3)


@pytest.mark.parametrize(
    ("query", "features"),
    [
        *[(query, "large walls") for query in ("route", "plan", "reach", "field", "measure", "following")],
        *[(query, "checks creatures") for query in ("route", "plan", "reach", "field_route")],
        *[("chase", f"creatures {feature}") for feature in ("large", "breath", "danger", "rubble")],
        *[(query, "drops") for query in ("route", "plan", "reach", "field", "measure", "waypoints", "chase")],
        *[(query, "drops large") for query in ("route", "field")],
        *[(query, "drops creatures") for query in ("route", "advance")],
        ("route", "drops breath"),
        ("targets", "creatures large"),
        ("push", "cliffs air"),
        ("teleports", "teleports air walls"),
        ("flee", "danger air"),
    ],
)
@given(data=st.data(), rng=seeded)
def test_where_a_rule_matters_most(query, features, data, rng):
    ask_about(data.draw(tabletop_scenes(*features.split())), query, rng, times=3)


@pytest.mark.parametrize("query", ["route", "field", "measure"])
@given(scene=tabletop_scenes("leaps", "air", "walls", hexagons=True), rng=seeded)
def test_leaps_over_hexagons(query, scene, rng):
    ask_about(scene, query, rng, times=3)


@each_grid
@pytest.mark.parametrize("query", FAST_QUERIES)
@given(data=st.data(), rng=seeded, options=st.booleans())
def test_on_one_bare_layer(query, hexagons, data, rng, options):
    ask_about(data.draw(bare_scenes(hexagons=hexagons)), query, rng, times=3, options=options)


@pytest.mark.parametrize("query", ["route", "nearest", "routes", "cost_table", "plan"])
@given(
    scene=tabletop_scenes()
    | tabletop_scenes("drops")
    | bare_scenes()
    | tabletop_scenes(hexagons=True)
    | bare_scenes(hexagons=True),
    rng=seeded,
    options=st.booleans(),
)
def test_after_thorough_preparation(query, scene, rng, options):
    ask_about(replace(scene, thorough=True), query, rng, times=3, options=options)
