"""How far an attack or a lamp reaches."""

from . import checking
from .errors import InvalidValueError, unknown_name
from .frozen import Frozen

SHAPES = ("square", "diamond", "circle", "steps")
HEXAGON_SHAPES = ("circle", "steps")


class Range(Frozen):
    """From `least` to `most` cells away, for any argument named `within_cells`.

    `shape` says how far apart two cells are: "square" is the largest gap along an axis, "diamond" the sum of the gaps,
    "circle" the straight line, and "steps" a walk over open ground by the rules' diagonals. `None` is "steps" on
    hexagons and where there are no diagonals, and otherwise "square". Bodies are as far apart as their nearest cells.

    >>> import gridpath as gp
    >>> gp.World([[1] * 5] * 2).visible((0, 0), gp.Range(3, least=2, shape="diamond")).astype(int).tolist()
    [[0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]
    """

    most: float
    least: float
    shape: str | None

    def __init__(self, most: float, *, least: float = 0, shape: str | None = None) -> None:
        if shape is not None and (not isinstance(shape, str) or shape not in SHAPES):
            raise unknown_name("shape", shape, SHAPES, f"A range's shape is one of: {', '.join(SHAPES)}.")
        self._freeze(most=checking.allowance(most, "most"), least=checking.amount(least, "least"), shape=shape)
        if self.least > self.most:
            raise InvalidValueError(
                f"least is {self.least:g}, which is above most, {self.most:g}: nothing is in range."
            )
