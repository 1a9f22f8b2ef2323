"""The names by which map makers say that something is in the way."""

import functools
import re

_WALL = re.compile(r"(?:wall|obstacle|blocked|solid)s?")
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
# A direction is a word of its own, or follows "collide" at once. So "collisiongroup" does not end in "up".
_ONE_SIDED = re.compile(
    r"(?:colli(?:des?|ders?|sions?|dable|ding))?(?:up|down|left|right|top|bottom|north|south|east|west)+"
)


@functools.lru_cache(maxsize=1024)
def means_collision(name: str) -> bool:
    """Return whether a name plainly marks a wall.

    >>> [means_collision(name) for name in ("Walls", "ge_collide", "wallpaper", "noCollision", "collideUp")]
    [True, True, False, False, False]
    """
    plain = name.strip().lower()
    if plain.startswith("no") or not ("colli" in plain or _WALL.fullmatch(plain)):
        return False
    last_word = _WORD_BREAK.sub(" ", name).split()[-1]
    return not _ONE_SIDED.fullmatch(last_word.lower())


def means_passage(name: str) -> bool:
    """Return whether a property of this name marks a wall by being false."""
    return name.strip().lower() in ("walkable", "passable")
