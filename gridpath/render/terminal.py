"""Maps as text: choosing a part and a scale that fit, the key, and the two public calls."""

import math
import shutil
from collections.abc import Iterator

import numpy as np
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments

from gridpath.model.checking import flag, instance, whole
from gridpath.model.layouts import SQUARE, layout_from
from gridpath.render import palette
from gridpath.render.canvas import Canvas, Digits, Layout, style
from gridpath.render.names import listing, number
from gridpath.render.numbers import numbering
from gridpath.render.scene import Scene
from gridpath.render.subject import Box, Subject, gather

NARROWEST, LOWEST, LARGEST = 20, 5, 10_000
DEFAULT_HEIGHT = 100  # more than a screen: scrolling is better than losing cells
MARGIN = 4  # the fewest cells round the overlays, when the map is cut down to them
LEAST_ROWS = 20  # of such a cut
MOST_NAMES = 6  # of one team, in the key

# Lines and characters for one cell, best first. Thin walls need a line and a character between cells.
PITCHES = [(1, 2), (1, 1)]
PITCHES_FOR_EDGES = [(2, 4), (2, 3), (2, 2)]
PITCH_FOR_HEXAGONS = {"r": (1, 2), "q": (2, 2)}  # half of it shifts a row or a column


def draw(
    thing: object,
    *overlays: object,
    window: object = None,
    labels: bool = True,
    numbers: bool = False,
    width: int | None = None,
    height: int = DEFAULT_HEIGHT,
) -> str:
    """Return a map, with any results laid over it, as plain text.

    Each argument is a `World`, `Route`, `Routes`, `Area`, `Areas`, `Field`, `Report`, a list of those, or an array of
    the map's shape. `None` is skipped. The first that has a world supplies the map, as that world is now.

    `window` picks a part, such as `np.s_[10:40, 0:60]`. `labels=False` leaves out the row and column numbers and the
    key. The map takes at most `width` characters (by default the terminal's) by `height` lines. One that needs more is
    cut down to the part that the overlays cover and then, if need be, shrunk; a line under it says so.

    `numbers=True` writes values in full, where there is room: those of the last shading, and each route's running
    cost or, with no overlay, the costs of the terrain.

    Raises `GridpathError` if no argument has a world, or one does not fit the map. Time is linear in the cells drawn.

    >>> from gridpath.model import World
    >>> print(draw(World.from_text("..~~\\n.#~^")))
      0 1 2 3
    0 . . ~~~~
    1 . ##~~^^
    # wall  ~ water  . floor  ^ danger
    """
    width = max(shutil.get_terminal_size().columns, NARROWEST) if width is None else width
    labels, numbers = flag(labels, "labels"), flag(numbers, "numbers")
    canvas = _canvas(gather((thing, *overlays)), window, labels, numbers, width, height, half_blocks=False)
    key = ["".join(segment.text for segment in line) for line in _key(canvas, width, numbers)] if labels else []
    return "\n".join(canvas.lines() + key)


def show(
    thing: object,
    *overlays: object,
    window: object = None,
    labels: bool = True,
    numbers: bool = False,
    width: int | None = None,
    height: int = DEFAULT_HEIGHT,
    console: Console | None = None,
) -> None:
    """Print what `draw` returns, in colour if the output is a terminal. `console` is a rich console to print to."""
    console = Console() if console is None else instance(console, Console, "console")
    width = max(console.width, NARROWEST) if width is None else width
    coloured = console.color_system is not None and not console.no_color
    half_blocks = coloured and not console.options.ascii_only
    labels, numbers = flag(labels, "labels"), flag(numbers, "numbers")
    canvas = _canvas(gather((thing, *overlays)), window, labels, numbers, width, height, half_blocks=half_blocks)
    lines = list(canvas.segments()) if coloured else [[Segment(line)] for line in canvas.lines()]
    lines += _key(canvas, width, numbers) if labels else []
    console.print(Segments(segment for line in lines for segment in (*line, Segment.line())), crop=False)


def _canvas(
    subject: Subject, window: object, labels: bool, numbers: bool, width: int, height: int, *, half_blocks: bool
) -> Canvas:
    room = whole(height, "height", LOWEST, LARGEST), whole(width, "width", NARROWEST, LARGEST)
    box = subject.box(window)
    if numbers and (canvas := _numbered_canvas(subject, box, window is None, room, labels)):
        return canvas
    has_edges = bool(subject.world.walls or subject.world.doors)
    grid, pitches, plain = subject.world.rules.grid, PITCHES_FOR_EDGES if has_edges else PITCHES, PITCHES
    if grid != SQUARE:
        plain = [PITCH_FOR_HEXAGONS[grid[-1]], PITCHES[-1]]
        pitches = PITCHES_FOR_EDGES[:1] if has_edges else plain[:1]

    def layouts(box: Box, pitches: list[tuple[int, int]]) -> Iterator[Layout]:
        shifted, has_levels = layout_from(grid, *box.low[1:].tolist()), len(subject.world.shape) == 3
        tried = (
            Layout(box, pitch, 0, room, labels, has_levels, shifted if pitch[1] > 1 else SQUARE) for pitch in pitches
        )
        return (layout for layout in tried if layout.fits())

    if window is None and not any(layouts(box, pitches)) and (focus := subject.focus()):
        least_shape = np.array([1, LEAST_ROWS, room[1] - 8]) // (1, *pitches[0])
        box = _surroundings(focus, box, least_shape, max(MARGIN, max(focus.shape[1:]) // 20))
    layout = next(layouts(box, pitches + plain), None)
    block = 1
    while layout is None:
        shrunk = Layout(box, (1, 1), block, room, labels, len(subject.world.shape) == 3)
        layout = shrunk if shrunk.fits() or block >= max(box.shape[1:]) else None
        block += 1 + block // 64
    return Canvas(Scene(subject, box), layout, half_blocks)


def _numbered_canvas(subject: Subject, box: Box, may_cut: bool, room: tuple[int, int], labels: bool) -> Canvas | None:
    """Return a canvas with room for a number in each cell, or None if there is none."""
    world, boxes = subject.world, [box]
    if may_cut and (focus := subject.focus()):
        boxes += [_surroundings(focus, box, np.ones(3, int), margin) for margin in (MARGIN, 1, 0)]
    for part in boxes:
        if math.prod(part.shape) > math.prod(room):
            continue
        scene = Scene(subject, part)
        numbers, lines = numbering(scene), 2 if world.walls or world.doors or scene.grid.endswith("q") else 1
        chars = numbers.widest + 2  # a mark before it, and a gap or a thin wall after
        pitch = lines, chars if scene.grid == SQUARE else chars + chars % 2
        layout = Layout(part, pitch, 0, room, labels, scene.has_levels, scene.grid, numbered=True)
        if layout.fits():
            return Canvas(scene, layout, False, numbers)
    return None


def _surroundings(focus: Box, bounds: Box, least_shape: np.ndarray, margin: int) -> Box:
    """Return a box within `bounds` that has `focus` in its middle, with a margin, and is at least `least_shape`."""
    shape = np.minimum(np.maximum(np.add(focus.shape, (0, 2 * margin, 2 * margin)), least_shape), bounds.shape)
    low = np.clip((focus.low + focus.high - shape) // 2, bounds.low, bounds.high - shape)
    return Box(low, low + shape)


def _key(canvas: Canvas, width: int, numbers: bool) -> list[list[Segment]]:
    scene, layout = canvas.scene, canvas.layout
    wall = "|-" if scene.grid == SQUARE else "/|\\" if scene.grid.endswith("r") else "/-\\"
    terrain = [
        _entry(look, wall if look == palette.THIN_WALL else look.glyph, canvas.half_blocks)
        for look in [*scene.terrain_key(), *(scene.edges if layout.shows_edges else ())]
        if not ((scene.heats or canvas.numbering) and look.glyph[0].isdigit())
    ]
    overlays = [_heat_entry(digits, canvas.half_blocks) for digits in canvas.digits]
    overlays += [_entry(look, look.glyph, canvas.half_blocks) for look in [*scene.steps, *scene.covers]]
    overlays += [_entry(look, look.glyph) for look in [*scene.symbols, *[palette.BLOCKER][: len(scene.blockers)]]]
    teams = [[*_entry(team.look, "@"), Segment(f": {listing(team.names, MOST_NAMES)}")] for team in scene.teams]
    notes = [
        scene.extent(),
        f"numbers: {canvas.numbering.label}" if canvas.numbering and len(canvas.numbering.texts) else "",
        "too narrow for numbers: draw a window of the map" if numbers and not canvas.numbering else "",
        f"a character covers {2 * layout.block} x {layout.block} cells" if layout.block else "",
        "too narrow to shift hexagons" if scene.grid != layout.grid and not layout.block else "",
        "too narrow to draw thin walls and doors" if scene.edges and not layout.shows_edges else "",
    ]
    groups = terrain, overlays, teams, [[Segment(f"({note})")] for note in notes if note]
    return [line for group in groups for line in _flowed(group, width)]


def _entry(look: palette.Look, glyph: str, colour_only: bool = False) -> list[Segment]:
    under = np.array(palette.FLOOR.colour)
    paper = under if look == palette.THIN_WALL else palette.blend(under, look.colour, look.opacity)
    swatch = Segment("  " if colour_only else glyph, style(look.ink, tuple(paper.tolist())))
    return [swatch, Segment(f" {look.label}")]


def _heat_entry(digits: Digits, colour_only: bool) -> list[Segment]:
    heat = digits.heat
    if colour_only:
        bar = [Segment(" ", style(palette.INK, tuple(shade))) for shade in palette.shades(heat.ramp, 10).tolist()]
        return [Segment(f"{heat.label} {number(heat.least)} "), *bar, Segment(f" {number(heat.most)}")]
    first, last = digits.of(np.array([heat.least, heat.most])).tolist()
    span = str(first) if first == last else f"{first}-{last}"
    times = "" if digits.step == 1 else f" x {number(digits.step)}"
    plus = f" {'+' if digits.first > 0 else '-'} {number(abs(digits.first) * digits.step)}" if digits.first else ""
    scale = f" (digit{times}{plus})" if times or plus else ""
    return [Segment(span, style(palette.INK, heat.ramp[1])), Segment(f" {heat.label}{scale}")]


def _flowed(entries: list[list[Segment]], width: int) -> list[list[Segment]]:
    lines: list[list[Segment]] = []
    for entry in entries:
        if lines and sum(cell_len(segment.text) for segment in lines[-1] + entry) + 2 <= width:
            lines[-1] += [Segment("  "), *entry]
        else:
            lines.append(entry)
    return lines
