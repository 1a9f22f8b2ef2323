"""Routes, plans and what is in their way, as sentences and as data for JSON."""

import math
import re
from itertools import groupby
from typing import Any

import gridpath as gp
from gridpath.cli.output import counted
from gridpath.render import listing

MOST_LISTED = 12  # runs of a mode, checks or cells, in one line


def written(cell: tuple[int, ...]) -> str:
    return ",".join(map(str, cell))


def route_lines(route: "gp.Route") -> list[str]:
    runs = [f"{mode} {len(list(steps))}" for mode, steps in groupby(route.modes)]
    checks = [f"{mode}{'' if dc is None else f' DC {dc}'} at {written(cell)}" for cell, mode, dc in route.checks]
    squeezes = [written(cell) for cell in dict.fromkeys(map(tuple, route.cells[route.spans < route.mover.size]))]
    lines = [
        f"{written(route[0])} to {written(route[-1])} costs {route.cost:g} in {counted(len(route) - 1, 'step')}"
        + (f": {listing(runs, MOST_LISTED)}." if runs else ".")
    ]
    lines += [f"Squeezed at {listing(squeezes, MOST_LISTED)}."] if squeezes else []
    lines += [f"Danger: {route.danger:g}."] if route.danger else []
    lines += [f"Out of breath by {-route.breath_left:g} seconds."] if route.breath_left < 0 else []
    return lines + ([f"Checks: {listing(checks, MOST_LISTED)}."] if checks else [])


def route_data(route: "gp.Route | None") -> dict[str, Any]:
    if route is None:
        return {"complete": False, "cost": None, "cells": []}
    return {
        "complete": bool(route.complete),
        "cost": route.cost,
        "cells": route.cells,
        "costs": route.costs,
        "modes": list(route.modes),
        "spans": route.spans,
        "danger": route.danger,
        "checks": [{"cell": cell, "mode": mode, "dc": dc} for cell, mode, dc in route.checks],
        "crowded": bool(route.crowded),
        "breath_left": route.breath_left if math.isfinite(route.breath_left) else None,
    }


def plan_lines(start: str, goal: str, moves: list["gp.Route"]) -> list[str]:
    if not moves:
        return [f"{start} to {goal} takes no move: it is there already."]
    lines = [f"{start} to {goal} takes {counted(len(moves), 'move')}, and costs {sum(move.cost for move in moves):g}."]
    for number, move in enumerate(moves, 1):
        first, *rest = route_lines(move)
        lines += [f"Move {number}: {first}", *(f"  {line}" for line in rest)]
    return lines


def plan_data(moves: list["gp.Route"]) -> dict[str, Any]:
    return {"complete": True, "cost": sum((move.cost for move in moves), 0.0), "moves": list(map(route_data, moves))}


def reason(report: "gp.Report") -> str:
    """Return the end of a report's sentence, with its cells as the command line takes them."""
    return re.sub(r"\((\d+(?:, \d+)+)\)", lambda cell: cell[1].replace(" ", ""), str(report).partition(": ")[2])


def blockers_data(report: "gp.Report") -> dict[str, Any]:
    return {"blockers": [{"kind": kind, "where": where} for kind, where in report.blockers]}
