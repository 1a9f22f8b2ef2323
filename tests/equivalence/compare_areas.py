"""Comparisons for areas, threat maps and distances."""

import numpy as np

from equivalence.replay import assert_same_values, leg_of, legal_move, near, replay
from equivalence.ties import assert_straight_if_as_good, straight_line

ROUTES_CHECKED = 6  # in each area
MANY_TIMES = 20


def assert_area(oracle, area, best, start, budget, options):
    cells = list(area)
    assert sorted(cells) == sorted(best)
    assert area.cells.tolist() == list(map(list, cells))
    assert dict(zip(cells, area.costs.tolist(), strict=True)) == near({cell: way.cost for cell, way in best.items()})
    assert dict(zip(cells, area.moves.tolist(), strict=True)) == {cell: way.moves for cell, way in best.items()}

    def along(line):
        return oracle.reach(start, budget, along=line, **options).answer().get(line[-1])

    for cell in sorted(cells)[:: 1 + len(cells) // ROUTES_CHECKED]:
        route = area.route(cell)
        assert (route[-1], route.cost, route.danger) == (cell, near(best[cell].cost), near(best[cell].danger))
        assert len(route.checks) == best[cell].checks, f"{list(route)}"
        assert_straight_if_as_good(
            list(route), [straight_line(route[0], cell, oracle.ground.hexagons)], best[cell], along
        )
        if best[cell].moves <= 1:
            legal_move(oracle, route, start, budget, options.get("stop"), **leg_of(options))
        elif not oracle.ground.alternates:  # the route does not say where its moves reset the parity
            trail = replay(oracle, route, oracle.stand(start), several_moves=True)
            assert route.distance == near(trail.distance)


def reach(finder, oracle, start, budget=None, **options):
    best = oracle.reach(start, budget, **options).answer()
    area = finder.reach(start, budget, **options)
    assert_area(oracle, area, best, start, oracle.pace if budget is None else budget, options)


def reach_many(finder, oracle, starts, budgets, **options):
    best = [oracle.reach(start, budget, **options).answer() for start, budget in zip(starts, budgets, strict=True)]
    alone, together = (finder.reach_many(starts, budgets, workers=workers, **options) for workers in (1, 3))
    assert (alone.cells.tolist(), alone.costs.tolist()) == (together.cells.tolist(), together.costs.tolist())
    assert np.diff(alone.offsets).tolist() == list(map(len, best))
    for area, ways, start, budget in zip(alone, best, starts, budgets, strict=True):
        assert_area(oracle, area, ways, start, budget, options)


def threats(finder, oracle, starts, **options):
    masks = [oracle.mask(oracle.reach(start).answer(), **options) for start in starts]
    areas = finder.reach_many(starts)
    for area, mask in zip(areas, masks, strict=True):
        np.testing.assert_array_equal(area.mask(**options), mask)
    np.testing.assert_array_equal(areas.counts(**options), np.sum(masks, axis=0))
    many = finder.reach_many(starts * MANY_TIMES)  # these are counted in another way
    np.testing.assert_array_equal(many.counts(**options), MANY_TIMES * np.sum(masks, axis=0))


def targets(finder, oracle, start, within_cells=1, sight=True, **options):
    best = oracle.reach(start, **options).answer()
    found = finder.reach(start, **options).targets(within_cells, sight)
    expected = oracle.strikes(start, best, within_cells, sight)
    assert found.keys() == expected.keys()
    for name, cell in found.items():
        moves, cost = min((best[other].moves, best[other].cost) for other in expected[name])
        assert cell in expected[name] and (best[cell].moves, best[cell].cost) == (moves, near(cost))


def distances(finder, oracle, sources, **options):
    expected = oracle.distances(sources, **options).answer()
    assert_same_values(finder.distances(sources, **options), expected)
