"""Routes, plans and what is in their way, as sentences and as data for JSON."""

import math
import re
from itertools import groupby
from typing import Any

import numpy as np

import gridpath as gp
from gridpath.cli.output import counted
from gridpath.render import listing

MOST_LISTED = 12  # runs of a mode, checks or cells, in one line


def written(cell: tuple[int, ...]) -> str:
    return ",".join(map(str, cell))


def route_lines(route: "gp.Route", budget: float | None = None) -> list[str]:
    """`budget` is that of one move, for the rolls that are made once in each."""
    runs = [f"{mode} {len(list(steps))}" for mode, steps in groupby(route.modes)]
    rolls = route.rolls(budget)
    squeezed_into = route.cells[1:][route.spans[1:] < route.mover.size]
    squeezes = [written(cell) for cell in dict.fromkeys(map(tuple, squeezed_into))]
    lines = [
        f"{written(route[0])} to {written(route[-1])} costs {route.cost:g} in {counted(len(route) - 1, 'step')}"
        + (f": {listing(runs, MOST_LISTED)}." if runs else ".")
    ]
    lines += [f"Distance: {route.distance:g}."] if not math.isclose(route.distance, route.cost) else []
    lines += [f"Falls {route.drop:g}."] if route.drop else []
    lines += [f"Squeezed at {listing(squeezes, MOST_LISTED)}."] if squeezes else []
    lines += [f"Danger: {route.danger:g}."] if route.danger else []
    lines += [f"Out of breath by {-route.breath_left:g} seconds."] if route.breath_left < 0 else []
    named = [_roll(roll, rolls[-1].move > 0) for roll in rolls]
    return lines + ([f"Rolls: {listing(named, MOST_LISTED)}."] if rolls else [])


def _roll(roll: Any, with_move: bool) -> str:
    what = roll.mode + (f" DC {roll.dc}" if roll.dc else f" past {roll.creature}" if roll.creature else "")
    first, last = written(roll.cells[0]), written(roll.cells[-1])
    where = f"at {first}" if len(roll.cells) == 1 else f"once for {first} to {last}"
    return f"{what} {where}{f' in move {roll.move + 1}' * with_move}"


def route_data(route: "gp.Route | None", budget: float | None = None) -> dict[str, Any]:
    if route is None:
        return {"complete": False, "cost": None, "cells": []}
    return {
        "complete": bool(route.complete),
        "cost": route.cost,
        "cells": route.cells,
        "costs": route.costs,
        "modes": list(route.modes),
        "spans": route.spans,
        "distance": route.distance,
        "drop": route.drop,
        "danger": route.danger,
        "checks": [{"cell": cell, "mode": mode, "dc": dc} for cell, mode, dc in route.checks],
        "rolls": [roll._asdict() for roll in route.rolls(budget)],
        "crowded": bool(route.crowded),
        "breath_left": route.breath_left if math.isfinite(route.breath_left) else None,
    }


def plan_lines(start: str, goal: str, moves: list["gp.Route"]) -> list[str]:
    if not moves:
        return [f"{start} to {goal} takes no move: it is there already."]
    lines = [f"{start} to {goal} takes {counted(len(moves), 'move')}, and costs {sum(move.cost for move in moves):g}."]
    for number, move in enumerate(moves, 1):
        first, *rest = route_lines(move, math.inf)
        lines += [f"Move {number}: {first}", *(f"  {line}" for line in rest)]
    return lines


def why_no_moves(route: "gp.Route", budget: float) -> str:
    """Say why a route that exists gives no plan."""
    reason = f"there is a route, but it cannot be made in moves of {budget:g}"
    prices = np.diff(route.costs)
    if prices.max(initial=0) > budget:
        return f"{reason}: its step to {written(route[int(prices.argmax()) + 1])} costs {prices.max():g}."
    return f"{reason} that each end where a move may."


def plan_data(moves: list["gp.Route"]) -> dict[str, Any]:
    return {
        "complete": True,
        "cost": sum((move.cost for move in moves), 0.0),
        "moves": [route_data(move, math.inf) for move in moves],
    }


def reason(report: "gp.Report") -> str:
    """Return the end of a report's sentence, with its cells as the command line takes them."""
    return re.sub(r"\((\d+(?:, \d+)+)\)", lambda cell: cell[1].replace(" ", ""), str(report).partition(": ")[2])


def blockers_data(report: "gp.Report") -> dict[str, Any]:
    return {"blockers": [{"kind": kind, "where": where} for kind, where in report.blockers]}
