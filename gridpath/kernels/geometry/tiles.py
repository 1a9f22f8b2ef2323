"""Listing all that many cells have in range, 64 of them at a time.

A word holds a *tile* of 8 × 8 sources, a byte for each row. A ray of one shape is tested from all of them at once, by
the words that hold the map as it lies so far from each. The map is read in *strips*, narrow enough for a word a row.
"""

from ...compiler.bits import lowest_bit, shift_down, shift_up, without_lowest_bit
from ...compiler.bundle import Bundle, Int32s, Int64s, bundle
from ...compiler.jit import helper, inline
from ..grid import OPAQUE, Grid, flags_at
from ..work import Found
from .hexagons import is_shifted

TILE, WORD = 8, 64
LONGEST_REACH = 16  # past this, a circuit takes longer to wire than it is likely to save
NO_SOURCES, SOURCES = 0, 1  # the words after the map's: an empty one, the unshifted sources, and the shifted ones
PLANES_WITH_WALLS = 5
_ROW = (1 << TILE) - 1
_EVEN_ROWS, _EVEN_COLUMNS = 0x00FF00FF00FF00FF, 0x5555555555555555


@bundle
class Circuit(Bundle):
    """See `rays`. A place in the range is numbered column by column, and each column has TILE - 1 places to spare."""

    reach: int
    planes: int  # of the map that it reads: the open cells, and then the open sides in four directions
    inputs: int  # how many words those fill
    gates: Int32s  # three words for each: it gives the first and either of the others
    ends: Int32s  # by place: the words that hold the unshifted and the shifted sources that have it in range


@bundle
class Strip(Bundle):
    """Bit 0 of row 0 is the cell `reach` above and to the left of the strip's first."""

    sources: Int64s  # by row; all 0 between uses, as is `lit`
    clear: Int64s  # by row and then by plane
    lit: Int64s
    words: Int64s


@inline
def side_of_plane(plane: int) -> int:
    """Return a direction. Of each two opposite ones, one has a plane."""
    return 2 * plane - 1


@inline
def strip_width(circuit: Circuit) -> int:
    return (WORD - 2 * circuit.reach) & -TILE


@inline
def add_source(circuit: Circuit, strip: Strip, down: int, across: int) -> None:
    """Add the cell so far from the strip's first, unless it belongs to another strip."""
    if 0 <= across < strip_width(circuit):
        strip.sources[down] |= shift_up(1, across)


@helper
def _run_tile(circuit: Circuit, strip: Strip, top: int, left: int, sources: int, shifted: int) -> None:
    words, gates, ends, clear, lit = strip.words, circuit.gates, circuit.ends, strip.clear, strip.lit
    span, tall, inputs, planes = 2 * circuit.reach + 1, 2 * circuit.reach + TILE, circuit.inputs, circuit.planes
    for plane in range(planes):
        for col in range(span):
            word, first = 0, (plane * span + col) * tall
            for row in range(tall):
                entering = shift_down(clear[(top + row) * planes + plane], left + col)
                word = shift_down(word, TILE) | shift_up(entering, WORD - TILE)
                words[first + row] = word
    words[inputs + NO_SOURCES] = 0
    words[inputs + SOURCES], words[inputs + SOURCES + 1] = sources & ~shifted, sources & shifted
    for gate in range(len(gates) // 3):
        either = words[gates[3 * gate + 1]] | words[gates[3 * gate + 2]]
        words[inputs + SOURCES + 2 + gate] = words[gates[3 * gate]] & either
    for col in range(span):
        word = 0
        for row in range(tall):
            place = 2 * (col * tall + row)
            word = shift_down(word, TILE) | words[ends[place]] | words[ends[place + 1]]
            lit[top + row] |= shift_up(word & _ROW, left + col)


@inline
def _shifted_in_tile(grid: Grid, row: int, col: int) -> int:
    if not grid.is_hexagonal:
        return 0
    even = _EVEN_ROWS if grid.halves_cols else _EVEN_COLUMNS
    return even if is_shifted(grid, row, col) else ~even


@inline
def _read_row(grid: Grid, plane: int, cells: range) -> int:
    """Return a bit for each of some cells, which is set if it is open in a plane."""
    word = bit = 0
    if plane:
        for cell in cells:
            word |= shift_up(~(grid.walls[cell] | grid.doors[cell]) >> side_of_plane(plane) & 1, bit)
            bit += 1
    else:
        for cell in cells:
            word |= shift_up(int(flags_at(grid, cell) & OPAQUE == 0), bit)
            bit += 1
    return word


@helper
def list_strip(
    grid: Grid, found: Found, circuit: Circuit, strip: Strip, corner: tuple[int, int], size: tuple[int, int]
) -> None:
    """Add to the found cells, which have room, all that a strip's sources have in range."""
    (top, left), (height, width), reach = corner, size, circuit.reach
    first, last = max(left - reach, 0), min(left + width + reach, grid.cols)
    for down in range(height + 2 * reach):
        start = (top - reach + down) * grid.cols
        for plane in range(circuit.planes):
            word = _read_row(grid, plane, range(start + first, start + last)) if 0 <= start < grid.cells else 0
            strip.clear[down * circuit.planes + plane] = shift_up(word, first - left + reach)
    for down in range(0, height, TILE):
        for across in range(0, width, TILE):
            sources = 0
            for row in range(TILE):
                sources |= shift_up(shift_down(strip.sources[down + row], across) & _ROW, TILE * row)
            if sources:
                _run_tile(circuit, strip, down, across, sources, _shifted_in_tile(grid, top, left))
    on_map, count = shift_up(shift_down(-1, WORD - last + first), first - left + reach), found.count
    for down in range(height + 2 * reach):
        start = (top - reach + down) * grid.cols
        word = strip.lit[down] & on_map if 0 <= start < grid.cells else 0
        strip.lit[down] = strip.sources[down] = 0
        while word:
            cell = start + left - reach + lowest_bit(word)
            word = without_lowest_bit(word)
            found.cell[count] = cell
            count += 1 - found.is_listed[cell]
            found.is_listed[cell] = 1
    found.count = count
