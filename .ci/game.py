"""The game that `.ci/freeze` freezes: it loads a map and walks round a wall."""

import sys

import gridpath as gp

route = gp.Pathfinder(gp.load(sys.argv[1])).route((0, 0), (0, 2))
if list(route) != [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]:
    sys.exit(f"The frozen game found a wrong route: {list(route)}")
