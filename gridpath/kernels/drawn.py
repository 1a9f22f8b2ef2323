"""Paths that are given, not searched for: the straight line between two cells, and a path that a user drew."""

from ..compiler.jit import helper, inline, kernel
from .crowd import identify, is_blocked, lift
from .grid import INF, TIE, Grid, coordinates, direction_towards, side_at, sign, steps_from
from .moves import add_special_moves, direction_between, is_stop, step_move, unfold
from .tracing import prepend
from .trail import run_via, write_trail
from .work import FULL_PATH, GENERAL, Ask, Work


@inline
def draw_line(grid: Grid, work: Work, goal: int) -> int:
    """Draw the straight line of cells from the start, and return its steps, or FULL_PATH.

    Outside the general variant it goes straight into the path, and the first illegal step ends it, returning 0.
    """
    level, row, col = coordinates(grid, work.start)
    to_level, to_row, to_col = coordinates(grid, goal)
    levels, rows, cols = abs(to_level - level), abs(to_row - row), abs(to_col - col)
    diagonal = grid.length[0] > 0
    count = max(levels, max(rows, cols)) if diagonal else levels + rows + cols
    if count >= len(work.path_via):
        return FULL_PATH
    work.path_first = len(work.path_via) - count
    work.trail_cost = 0.0
    cell = work.drawn_cell[0] = work.start
    level_lag = row_lag = col_lag = 0  # how far each axis is behind the true line, in cells times `count`
    for step in range(count):
        level_lag, row_lag, col_lag = level_lag + levels, row_lag + rows, col_lag + cols
        if diagonal:
            on_level, on_row, on_col = int(2 * level_lag > count), int(2 * row_lag > count), int(2 * col_lag > count)
        else:
            on_col = int(col_lag >= row_lag and col_lag >= level_lag)
            on_row = int(not on_col and row_lag >= level_lag)
            on_level = 1 - on_col - on_row
        level_lag, row_lag, col_lag = level_lag - on_level * count, row_lag - on_row * count, col_lag - on_col * count
        direction = direction_towards(
            grid, on_level * sign(to_level - level), on_row * sign(to_row - row), on_col * sign(to_col - col)
        )
        if GENERAL:
            cell += grid.offset[direction]
            work.drawn_cell[step + 1] = cell
        elif (grid.exits[cell] >> direction) & 1:
            cell += grid.offset[direction]
            work.trail_cost += grid.length[direction] * grid.price[cell]
            work.path_via[work.path_first + step] = run_via(direction, 1)
        else:
            return 0
    return count


@inline
def _offer(work: Work, source: int, target: int, via: int, cost: float, wins_ties: bool) -> None:
    total = work.drawn_cost[source] + cost
    if (total - TIE * total if wins_ties else total + TIE * total) < work.drawn_cost[target]:
        work.drawn_cost[target], work.drawn_from[target], work.drawn_via[target] = total, source, via


@helper
def follow(grid: Grid, work: Work, ask: Ask, steps: int) -> int:
    """Read the drawn cells as the cheapest run of moves, into the path. Return how many steps can be taken.

    A reading is numbered twice its place in the drawing, plus its parity.
    """
    work.drawn_cost[ask.odd], work.drawn_cost[1 - ask.odd] = 0.0, INF
    reached = 0
    for place in range(steps):
        cell = work.drawn_cell[place]
        if place > reached:
            break
        if place and (
            is_blocked(grid, work, ask, cell, side_at(grid, cell)) or is_stop(grid, ask, cell, side_at(grid, cell))
        ):
            continue
        for odd in range(2):
            reading = 2 * place + odd
            if work.drawn_cost[reading] == INF:
                continue
            work.move_count = 0
            if grid.has_special:
                add_special_moves(grid, work, ask, cell, odd, False)
            direction = direction_between(grid, cell, work.drawn_cell[place + 1])
            for move in range(-1, work.move_count):
                if move >= 0:
                    target, via, cost = work.move_state[move], work.move_via[move], work.move_cost[move]
                    count = unfold(grid, work, ask, cell + odd * grid.cells, target, via)
                    matched = 0
                    while (
                        matched < min(count, steps - place)
                        and work.step_cell[matched] == work.drawn_cell[place + matched + 1]
                    ):
                        matched += 1
                    if matched < count:
                        continue
                    end_odd = int(target >= grid.cells)
                elif direction >= 0 and (steps_from(grid, cell, False) >> direction) & 1:
                    _, end_odd, cost = step_move(grid, cell, odd, direction, False)
                    via, count = direction << 3, 1
                else:
                    continue
                end = work.drawn_cell[place + count]
                if not is_blocked(grid, work, ask, end, side_at(grid, end)):
                    while reached < place + count:
                        reached += 1
                        work.drawn_cost[2 * reached] = work.drawn_cost[2 * reached + 1] = INF
                    _offer(work, reading, 2 * (place + count) + end_odd, via, cost, move < 0)
    if reached == steps:
        reading = 2 * steps + int(work.drawn_cost[2 * steps + 1] < work.drawn_cost[2 * steps])
        work.path_first = len(work.path_via)
        while reading > 1:
            prepend(work, work.drawn_cell[reading >> 1] + (reading & 1) * grid.cells, work.drawn_via[reading])
            reading = work.drawn_from[reading]
    return reached


@kernel
def measure(grid: Grid, work: Work, ask: Ask) -> int:
    """Write the trail of the cells `ask.starts`. If a step is illegal, return 0 and leave its number in `best_end`."""
    steps = len(ask.starts) - 1
    if steps >= len(work.path_via):
        return FULL_PATH
    for place in range(steps + 1):
        work.drawn_cell[place] = ask.starts[place]
    work.start, work.budget = ask.starts[0], INF
    work.trail_size = work.fault = 0
    slot = identify(ask, work.start, ask.mover_slot)
    lift(grid, work, ask, slot, 1)
    work.best_end = follow(grid, work, ask, steps)
    status = work.fault
    if not status and work.best_end == steps:
        status = write_trail(grid, work, ask)
    lift(grid, work, ask, slot, -1)
    return status
