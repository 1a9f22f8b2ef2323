"""Maps that cross the 64-cell words of the engine's bit planes."""

from hypothesis import given, settings
from hypothesis import strategies as st

from equivalence.compare import ask_about
from equivalence.scenes import bare_scene, cost_ranges, seeded

WIDE_SHAPES = [(5, 140), (140, 5), (3, 64), (63, 4), (18, 66), (66, 18), (30, 30)]


@settings(max_examples=max(settings().max_examples // 3, 1))
@given(shape=st.sampled_from(WIDE_SHAPES), cost_range=st.just("uniform") | cost_ranges, rng=seeded, data=st.data())
def test_routes_on_wide_bare_maps(shape, cost_range, rng, data):
    scene = data.draw(st.just(bare_scene(rng, shape, cost_range)))
    ask_about(scene, "route", rng, times=8, options=False)
