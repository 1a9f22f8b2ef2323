"""A colony whose workers fetch and carry through doorways while walls go up. Run it with: python examples/colony.py

Each worker has an order of its own, and `Traffic` does all the rest. With --gif FILE it writes an animation instead,
for which it needs Pillow.
"""

import argparse
import time

import numpy as np
from rich.console import Console
from rich.live import Live
from rich.text import Text

import gridpath as gp

ROOM = 13  # cells from one wall to the next
SHAPE = 3 * ROOM + 1, 6 * ROOM + 1
TICKS_A_STONE = 2
COLOURS = {
    "floor": (24, 26, 32),
    "wall": (96, 100, 112),
    "new wall": (235, 235, 240),
    "door": (120, 78, 40),
    "quarry": (30, 52, 70),
    "store": (62, 56, 28),
    "fetching": (80, 190, 255),
    "carrying": (255, 190, 50),
}
FLOOR, WALL, NEW_WALL, DOOR, QUARRY, STORE, FETCHING, CARRYING = range(len(COLOURS))


def draw_the_rooms() -> np.ndarray:
    """Return rooms joined by doorways and doors. Quarries lie in the west, and stores in the east."""
    tiles = np.full(SHAPE, FLOOR)
    tiles[:, :ROOM], tiles[:, -ROOM:] = QUARRY, STORE
    tiles[::ROOM], tiles[:, ::ROOM] = WALL, WALL
    for along in (2, 3, 10, 11):
        tiles[along::ROOM, ROOM:-1:ROOM] = tiles[ROOM:-1:ROOM, along::ROOM] = FLOOR
    tiles[6::ROOM, ROOM:-1:ROOM] = tiles[7::ROOM, ROOM:-1:ROOM] = DOOR
    return tiles


class Colony:
    def __init__(self, workers: int, seed: int) -> None:
        self.random, self.tiles = np.random.default_rng(seed), draw_the_rooms()
        rules = gp.PLAIN.variant(diagonals="equal")
        self.world = gp.World(self.tiles != WALL, tags={"door": self.tiles == DOOR}, rules=rules)
        self.finder = gp.Pathfinder(self.world, gp.Mover(speed=1, team="colony", speed_factors={"door": "half"}))
        self.traffic = gp.Traffic(self.world)
        self.names = [f"worker {number}" for number in range(workers)]
        self.laden: set[str] = set(self.names[::2])
        self.ticks = self.loads = 0
        self.stones = [(row, col) for col in range(ROOM + 6, SHAPE[1] - ROOM, ROOM) for row in range(SHAPE[0])]
        self.stones = [(row, col) for row, col in self.stones if 2 < row % ROOM < 11]
        for name, cell in zip(self.names, self.random.permutation(np.argwhere(self.tiles == FLOOR)), strict=False):
            self.world.place(name, tuple(cell), team="colony")
        self.give_jobs(self.names)

    def give_jobs(self, names: list[str]) -> None:
        quarry, store = (np.argwhere(self.tiles == kind) for kind in (QUARRY, STORE))
        goals = [self.random.choice(store if name in self.laden else quarry) for name in names]
        self.traffic.send(self.finder, names, goals)

    def build(self) -> None:
        """Lay the next stone on which nobody stands."""
        taken = {creature.cell for creature in self.world.creatures.values()}
        if stone := next((cell for cell in self.stones if cell not in taken), None):
            self.stones.remove(stone)
            self.tiles[stone] = NEW_WALL
            self.world.set_cost(stone, 0)

    def tick(self) -> None:
        self.ticks += 1
        if self.ticks % TICKS_A_STONE == 0:
            self.build()
        arrived = self.traffic.tick().arrived
        self.loads += len(self.laden.intersection(arrived))
        self.laden.symmetric_difference_update(arrived)
        self.give_jobs(list(arrived))

    def picture(self) -> np.ndarray:
        """Return the number of each cell's colour."""
        picture = self.tiles.copy()
        for name, creature in self.world.creatures.items():
            picture[creature.cell] = CARRYING if name in self.laden else FETCHING
        return picture

    def caption(self) -> str:
        return f"Tick {self.ticks}: {len(self.names)} workers have delivered {self.loads} loads."


def watch(colony: Colony, ticks: int, pause: float) -> None:
    """A character shows two cells, one above the other."""
    colours = [f"rgb({red},{green},{blue})" for red, green, blue in COLOURS.values()]
    with Live(console=Console(), auto_refresh=False, transient=True) as live:
        for _ in range(ticks):
            colony.tick()
            if live.console.is_terminal:
                picture, text = colony.picture(), Text(no_wrap=True)
                for upper, lower in zip(picture[::2], picture[1::2], strict=True):
                    for above, below in zip(upper, lower, strict=True):
                        text.append("▀", f"{colours[above]} on {colours[below]}")
                    text.append("\n")
                live.update(text.append(colony.caption()), refresh=True)
                time.sleep(pause)


def film(colony: Colony, ticks: int, path: str, scale: int = 6) -> None:
    from PIL import Image

    frames = []
    for _ in range(ticks):
        colony.tick()
        frame = Image.fromarray(colony.picture().astype(np.uint8).repeat(scale, 0).repeat(scale, 1))
        frame.putpalette([part for colour in COLOURS.values() for part in colour])
        frames.append(frame)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=80, loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=300, help="from 1 to 1,500")
    parser.add_argument("--ticks", type=int, default=400)
    parser.add_argument("--pause", type=float, default=0.04, help="seconds between ticks")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--gif", metavar="FILE", help="write an animation instead")
    arguments = parser.parse_args()
    if not 1 <= arguments.workers <= 1500 or arguments.ticks < 1 or min(arguments.pause, arguments.seed) < 0:
        parser.error("give from 1 to 1,500 workers, at least one tick, and no negative number")
    colony = Colony(arguments.workers, arguments.seed)
    if arguments.gif:
        film(colony, arguments.ticks, arguments.gif)
    else:
        watch(colony, arguments.ticks, arguments.pause)
    print(colony.caption())


if __name__ == "__main__":
    main()
