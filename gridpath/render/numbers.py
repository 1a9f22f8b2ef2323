"""Costs written on their cells."""

from dataclasses import dataclass

import numpy as np

from gridpath.render.scene import Scene


@dataclass(frozen=True)
class Numbering:
    label: str  # what the numbers are, for the key
    places: np.ndarray  # (level, row, col) in the scene; between cells on a large creature's route
    texts: np.ndarray
    marked: np.ndarray  # whether a route or a symbol is at each place too

    @property
    def widest(self) -> int:
        return int(np.char.str_len(self.texts).max(initial=1))


def numbering(scene: Scene) -> Numbering:
    """Return the top shading's values and the running costs of routes or, with no overlay, the costs of the terrain."""
    values, labels = np.full(scene.shape, np.nan), []
    if scene.heats:
        heat = scene.heats[-1]
        values[heat.shown], labels = heat.numbers, [heat.numbers_label]
    elif not (scene.route_count or scene.covers or len(scene.blockers)):
        values, labels = scene.ground.costs(), ["terrain's cost"]
    marks = np.concatenate([np.zeros((0, 3)), *scene.steps.values(), *scene.symbols.values()])
    on_routes, running = scene.running_costs
    offsets, marked = np.zeros((*scene.shape, 3), np.float16), np.zeros(scene.shape, bool)
    marked[tuple(marks.astype(int).T)] = True
    if len(running):
        cells = tuple(on_routes.astype(int).T)
        values[cells], offsets[cells] = running, on_routes % 1
        labels.append("cost so far")
    for team in scene.teams:
        for (level, row, col), span in zip(team.cells.tolist(), team.spans.tolist(), strict=True):
            values[level, max(row, 0) : row + span, max(col, 0) : col + span] = np.nan
    shown = np.isfinite(values)
    distinct, positions = np.unique(values[shown], return_inverse=True)
    texts = np.array([_written(value) for value in distinct.tolist()], str)[positions]
    return Numbering(" and ".join(labels), np.argwhere(shown) + offsets[shown], texts, marked[shown])


def _written(value: float) -> str:
    if abs(value) < 1 or abs(value) >= 1e6:
        return f"{value + 0.0:.2g}"
    return f"{value:.1f}".removesuffix(".0") if abs(value) < 1000 else f"{value:.0f}"
