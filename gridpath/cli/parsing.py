"""Turns the words of a command line into values. The library checks what they mean."""

import typer

import gridpath as gp
from gridpath.formats.places import block_in, cell_in

Place = tuple[int, ...] | str


def place(text: str, world: gp.World) -> Place:
    """Return a placed creature's name, or the cell written as "3,4" or "(3, 4)"."""
    if text in world.creatures:
        return text
    if cell := cell_in(text):
        return cell
    if world.creatures and "," not in text:
        return text  # the library's error suggests the nearest name
    raise typer.BadParameter(
        f"{text!r} is not a cell; write {'LEVEL,' * (len(world.shape) - 2)}ROW,COL in whole numbers."
    )


def window(text: str) -> tuple[slice, ...]:
    """Return the slices written as "10:40,0:60". A lone number is one level, row or column."""
    if (block := block_in(text)) is None:
        raise typer.BadParameter(
            f"{text!r} is not ROWS,COLS or LEVELS,ROWS,COLS, as in 10:40,0:60.", param_hint="--window"
        )
    return block


def number_or_word(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def numbers(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not numbers with commas between.", param_hint=option) from None


def assignments(texts: list[str] | None, option: str) -> dict[str, float | str]:
    """Return the mapping written as "swim=60", "fly=30"."""
    values = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not (name and value):
            raise typer.BadParameter(f"{text!r} is not NAME=VALUE.", param_hint=option)
        values[name] = number_or_word(value)
    return values
