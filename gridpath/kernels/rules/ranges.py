"""Having a goal in range."""

from ...compiler.jit import helper
from ..ask import RANGED_MARK, Ask
from ..geometry.bodies import body_cell, body_size
from ..geometry.cells import line_count, line_of, window
from ..geometry.ranges import in_range, whole_of
from ..grid import Grid
from ..work import Work


@helper
def has_block_in_range(grid: Grid, work: Work, ask: Ask, body: tuple[int, int], anchor: int, span: int) -> bool:
    count, width = body_size(grid, anchor, span)
    for number in range(count):
        cell = body_cell(grid, anchor, width, number)
        if in_range(grid, work.meter, ask.goal, body, cell, (anchor, span), ask.goal.needs_sight):
            return True
    return False


@helper
def has_mark_in_range(grid: Grid, work: Work, ask: Ask, body: tuple[int, int]) -> bool:
    """Look for a ranged goal through their list or through the cells around, whichever are fewer."""
    goal, (position, side) = ask.goal, body
    box = window(grid, position, goal.within, goal.within + side - 1, goal.within)
    if len(goal.anchors) or len(goal.ranged) <= line_count(box) * (box[5] - box[4]):
        for number in range(len(goal.ranged)):
            cell = goal.ranged[number]
            if in_range(grid, work.meter, goal, body, cell, whole_of(goal, number, cell), goal.needs_sight):
                return True
        return False
    for line in range(line_count(box)):
        work.meter.effort += box[5] - box[4]
        for cell in line_of(grid, box, line):
            if work.goal_marks[cell] & RANGED_MARK:
                if in_range(grid, work.meter, goal, body, cell, (cell, 1), goal.needs_sight):
                    return True
    return False
