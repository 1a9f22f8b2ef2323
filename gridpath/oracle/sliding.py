"""What stops a body that is pushed or falls: only hard things do."""

from gridpath.oracle.geometry import DOWN, Cell, Direction, add, block
from gridpath.oracle.ground import Ground

LANDING_LAYERS = ("walk", "crawl", "swim")


def way_is_open(ground: Ground, cell: Cell, direction: Direction, size: int) -> bool:
    def is_open(cell: Cell) -> bool:
        return cell not in ground.solid and cell not in ground.tagged("door")

    def is_clear(position: Cell) -> bool:
        return ground.is_room(position, size, is_open, set())

    has_room = ground.is_room(add(cell, direction), size, is_open, ground.walls_and_doors)
    return has_room and ground.passes_without_doors(cell, direction, size, ground.rules.corners, is_clear)


def is_held_up(ground: Ground, cell: Cell, size: int) -> bool:
    return not ground.admitted(*LANDING_LAYERS).isdisjoint(block(cell, size))


def fallen_through(ground: Ground, cell: Cell, size: int) -> list[Cell]:
    """Return the positions below `cell`, down to ground or water or to where the way is shut."""
    cells = []
    while len(cell) == 3 and not is_held_up(ground, cell, size) and way_is_open(ground, cell, DOWN, size):
        cell = add(cell, DOWN)
        cells.append(cell)
    return cells
