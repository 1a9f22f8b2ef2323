"""`Moves`: what `plan` and `advance` give."""

from .drawable import Drawable
from .route import Route


class Moves(list[Route], Drawable):
    """A list of routes that shows itself in a notebook."""

    __slots__ = ()
