"""The steps that a large mover makes with its smaller body, while its full block moves one cell."""

from collections.abc import Sequence

from gridpath.oracle.basics import snap
from gridpath.oracle.body import Body, Stance
from gridpath.oracle.geometry import Cell, Direction, offset
from gridpath.oracle.prices import Price


def squeezed_prices(body: Body, source: Stance, target: Stance, directions: Sequence[Direction]) -> list[Price]:
    """Return the prices of the best ways from one stance to the next. Several are equal, but for their mode or DC."""
    prices = [
        price
        for start in body.corners(source)
        for end in body.corners(target)
        if offset(start, end) in directions and (price := _price(body, source, target, start, end))
    ]

    def rank(price: Price) -> tuple[float, bool]:
        return snap(price.cost), price.check is not None

    best = min(map(rank, prices), default=None)
    return [price for price in dict.fromkeys(prices) if rank(price) == best]


def _price(body: Body, source: Stance, target: Stance, start: Cell, end: Cell) -> Price | None:
    """Return the price of the way in which the smaller body steps from `start` to `end`."""
    ground, size, direction = body.ground, body.squeezed, offset(start, end)
    door = ground.crosses(ground.doors, start, direction, size)
    price = body.price(end, size, direction, door)
    digging = price is not None and body.digs(end, size, price)
    if not ground.passes(start, direction, size, ground.rules.corners, lambda at: body.is_clear(at, size, digging)):
        return None
    if source.size < target.size:
        return body.price(target.cell, target.size, direction, door) or price
    return price
