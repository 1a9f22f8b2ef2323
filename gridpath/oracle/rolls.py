"""The dice that one move calls for."""

from collections.abc import Sequence
from itertools import groupby

from gridpath.oracle.crowd import Crowd
from gridpath.oracle.geometry import Cell
from gridpath.oracle.ground import Name
from gridpath.oracle.hops import Step

Roll = tuple[str, int | None, tuple[Cell, ...], int, Name | None]  # mode, DC, cells, move and the creature passed


def rolls_in_move(crowd: Crowd, steps: Sequence[Step], move: int) -> list[Roll]:
    """Return them by the step that first needs each: its own check, and then its tumbles by name."""
    checks = {number: step.check for number, step in enumerate(steps) if step.check}
    stretches: list[list[int]] = []
    for mode in {mode for mode, _ in checks.values()}:
        numbers = [number for number in checks if checks[number][0] == mode]
        runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
        stretches += [numbers] if mode in ("swim", "dive") else [[number for _, number in run] for _, run in runs]
    rolls: list[tuple[int, Roll]] = []
    for numbers in stretches:
        mode, dc = max(checks[number] for number in numbers)
        rolls.append((numbers[0], (mode, dc, tuple(steps[number].cell for number in numbers), move, None)))
    met = [crowd.foes_met(step) for step in steps]
    for name in sorted({name for names in met for name in names}, key=str):
        numbers = [number for number, names in enumerate(met) if name in names]
        rolls.append((numbers[0], ("tumble", None, tuple(steps[number].cell for number in numbers), move, name)))
    return [roll for _, roll in sorted(rolls, key=lambda pair: pair[0])]
