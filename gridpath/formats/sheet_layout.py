"""Finds the grid in a spreadsheet's text, among titles, headings, margins and notes."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gridpath.model.errors import FileFormatError, brief

SEPARATOR = "\0"  # no text file has one
_DELIMITERS = "\t;|,"  # the comma is last, because it may be a decimal mark
_DECLARATION = re.compile(r'"?sep=([^"\w])"?\W*', re.IGNORECASE)

# What a failed formula shows, in any language, and the marks that R and databases write for a missing value.
_ERROR_VALUE = re.compile(r"#[¡¿]?[\w/.]+[!?]|#[^\W\d]/[^\W\d]|#NV|#GETTING_DATA|Err:\d+|N/?A|NULL")
_COLUMN_NAME = re.compile(r"[A-Z]{1,3}|[a-z]|\D+\d+")  # as in A, B, C or col1, col2
_FEWEST_NUMBERED_COLUMNS = 4  # 0,1,2 is as likely a row of the map


class Row(NamedTuple):
    """A line's cells, without the empty ones at its ends. They are kept joined, which takes a tenth of the memory."""

    line: int
    indent: int
    width: int
    text: str

    def cells(self) -> list[str]:
        return self.text.split(SEPARATOR)

    def first(self) -> str:
        return self.text.partition(SEPARATOR)[0]

    def place(self, position: int) -> str:
        return f"line {self.line}, column {self.indent + position + 1}"


def find_delimiter(lines: list[str]) -> str:
    """Return the delimiter that the file declares, as for Excel, or else that of its middle line, which is no title."""
    if declared := _DECLARATION.fullmatch(lines[0]):
        return declared[1]
    delimited = [text for line in lines if (text := line.strip()) and any(mark in text for mark in _DELIMITERS)]
    filled = [text for text in delimited if text.strip(_DELIMITERS + " ")] or delimited
    if not filled:
        return " "
    return next(mark for mark in _DELIMITERS if mark in filled[len(filled) // 2])


def grid_rows(lines: list[str], delimiter: str, is_value: Callable[[str], bool], *, of_words: bool) -> list[Row]:
    """Return the rows of the map: at least one, all of one width.

    `is_value` says whether a text could be a cell. In a map `of_words`, a row of other words is no proof of headings.
    """

    def is_caption(row: Row) -> bool:
        if is_value(row.first()):
            return False
        cells = [text for cell in row.cells() if (text := cell.strip())]
        if any(map(_ERROR_VALUE.fullmatch, cells)):
            return False
        # A row like x,x,x or #,%,~ is more likely walls than words, and must not vanish.
        return any(map(str.isalpha, row.text)) and len(set(cells)) == len(cells) and not any(map(is_value, cells))

    rows = list(filled_rows(lines, delimiter))
    start = next((position for position, row in enumerate(rows) if not is_caption(row)), None)
    if start is None:
        raise FileFormatError("no line holds a row of numbers, or of the legend's keys")
    heading = rows[start - 1] if start else None
    rows = rows[start:]
    _check_for_error_values(rows[0], is_value)
    if of_words and heading is not None and _is_as_wide(heading, rows[0]) and not names_columns(heading.cells()):
        raise FileFormatError(
            f"line {heading.line}, which begins with {brief(heading.first())}, is as wide as the map but has no key of "
            "the legend; delete the row or, if it is data, add its words to the legend"
        )
    while is_caption(rows[-1]) and rows[-1].width < rows[0].width:
        rows.pop()
    if len(rows) > 1 and _leaves_a_corner(rows[0], rows[1]) and _count_up(rows[0].cells()):
        heading = rows.pop(0)
    if heading is not None:
        rows = _without_row_labels(heading, rows, is_value)
    elif numbers_columns(rows[0].cells()):
        raise FileFormatError(
            f"line {rows[0].line} counts 0, 1, 2, 3 and so on, like the column numbers that pandas writes; "
            "delete the row or, if it is data, put a title above it"
        )
    _check_aligned(rows)
    return rows


def numbers_columns(cells: list[str]) -> bool:
    """Return whether a first row could as well be column numbers as a row of the map."""
    return len(cells) >= _FEWEST_NUMBERED_COLUMNS and cells[0].strip() == "0" and _count_up(cells)


def names_columns(cells: list[str]) -> bool:
    """Return whether a row is plainly the headings of columns."""
    return len(set(cells)) == len(cells) and all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in cells)


def filled_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Yield every row that holds anything."""
    if _DECLARATION.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            joined = SEPARATOR.join(cells)
            if text := joined.strip(SEPARATOR + " \t\xa0"):
                indent = joined.count(SEPARATOR, 0, joined.index(text[0]))
                yield Row(line, indent, text.count(SEPARATOR) + 1, text)
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileFormatError(f"line {line}: {error}; is a quotation mark left open?") from None


def _check_for_error_values(row: Row, is_value: Callable[[str], bool]) -> None:
    for position, cell in enumerate(row.cells()):
        if _ERROR_VALUE.fullmatch(cell.strip()) and not is_value(cell):
            raise FileFormatError(
                f"{row.place(position)}: {brief(cell.strip())} is an error value, so the row is neither a title nor "
                "part of the map; delete the row or, if it is data, correct its cells"
            )


def _is_as_wide(heading: Row, row: Row) -> bool:
    return (heading.indent, heading.width) == (row.indent, row.width) and row.width > 1


def _leaves_a_corner(heading: Row, row: Row) -> bool:
    """Return whether `heading` is above all of `row` but its first cell, as it is when rows have labels."""
    return (heading.indent, heading.width) == (row.indent + 1, row.width - 1)


def _count_up(cells: list[str]) -> bool:
    texts = [cell.strip() for cell in cells]
    return any(texts == [str(first + step) for step in range(len(texts))] for first in (0, 1))


def _without_row_labels(heading: Row, rows: list[Row], is_value: Callable[[str], bool]) -> list[Row]:
    labels = [row.first() for row in rows]
    if _leaves_a_corner(heading, rows[0]):
        if not _count_up(labels) and (len(set(labels)) < len(labels) or any(map(is_value, labels))):
            raise FileFormatError(
                f"line {heading.line}, column {heading.indent} is empty, as if the column below it held row labels, "
                "but those are neither names nor a count from 0 or 1; fill that cell, or delete the labels"
            )
        _check_aligned(rows)
        return [Row(row.line, row.indent + 1, row.width - 1, row.text.partition(SEPARATOR)[2]) for row in rows]
    if heading.width == rows[0].width > 1 and len(rows) > 2 and _count_up(labels):
        raise FileFormatError(
            f"{heading.place(0)}: the column under this heading counts the rows, so it may not be part of the map; "
            "clear that heading if it holds row numbers, or delete the line of headings if it holds cells"
        )
    return rows


def _check_aligned(rows: list[Row]) -> None:
    first = rows[0]
    for row in rows:
        if (row.indent, row.width) != (first.indent, first.width):
            raise FileFormatError(
                f"line {row.line}, which begins with {brief(row.first())}, fills columns {row.indent + 1} to "
                f"{row.indent + row.width}, but line {first.line} fills {first.indent + 1} to "
                f"{first.indent + first.width}; give every cell a value (0 is a wall), and remove what is not map"
            )
