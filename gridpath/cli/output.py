"""What commands print. Results go to standard output; errors and progress go to standard error."""

import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

import gridpath as gp
from gridpath.cli import parsing
from gridpath.formats import Encounter
from gridpath.formats.art import checked_box
from gridpath.model.errors import require
from gridpath.render import printable

SEARCHING = "Searching (the first run compiles)"


class ExitCode(IntEnum):
    BAD_INPUT = 1
    BAD_USAGE = 2
    NO_ROUTE = 3
    MISMATCH = 4


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Output")


AsJson = Annotated[bool, _option("--json", None, "Print the result as JSON.")]


@dataclass
class Output:
    as_json: AsJson = False
    png: Annotated[Path | None, _option("--png", "FILE", "Write the picture to a PNG file, not to the terminal.")] = (
        None
    )
    window: Annotated[str | None, _option("--window", "ROWS,COLS", "Draw only a part, such as 10:40,0:60.")] = None
    numbers: Annotated[bool, _option("--numbers", None, "Write the costs on their cells.")] = False
    art: Annotated[
        list[Path] | None,
        _option("--art", "FILE", "A picture to draw the PNG over; one for each level. Default: the map's own."),
    ] = None
    art_box: Annotated[
        str | None, _option("--art-box", "L,T,R,B", "The art's pixels at the map's left, top, right and bottom.")
    ] = None
    no_art: Annotated[bool, _option("--no-art", None, "Leave the map's own art out of the PNG.")] = False

    def __post_init__(self) -> None:
        # Checked before the search, which may be long.
        self._window = None if self.window is None else parsing.window(self.window)
        if self.png is not None and self.png.suffix.lower() != ".png":
            raise typer.BadParameter(f"{str(self.png)!r} does not end in .png.", param_hint="--png")
        if self.png is not None:
            require("PIL.Image", "images")
        if (self.art or self.art_box) and (self.png is None or self.no_art):
            raise typer.BadParameter(
                "it needs --png, without --no-art.", param_hint="--art" if self.art else "--art-box"
            )
        self._box = (
            None if self.art_box is None else checked_box(parsing.numbers(self.art_box, "--art-box"), "--art-box")
        )

    def report(self, encounter: Encounter, things: list[Any], summary: list[str], data: Callable[[], object]) -> None:
        """Draw `things`, then print the lines of `summary` or, with --json, only what `data` returns."""
        if self.png is not None:
            self._write_png(self.png, encounter, things)
        if self.as_json:
            print_json(data())
            return
        if self.png is None:
            gp.show(things, window=self._window, numbers=self.numbers)
        for line in summary:
            say(line)

    def _write_png(self, png: Path, encounter: Encounter, things: list[Any]) -> None:
        arts = [*encounter.art_paths, *(self.art or ())]
        for what, source in [("map", encounter.map_path), *(("map's art", art) for art in arts)]:
            if source and source.exists() and png.exists() and png.samefile(source):
                raise typer.BadParameter(f"it would overwrite the {what}.", param_hint="--png")
        if self.art:
            encounter = replace(encounter, art_paths=tuple(self.art), art_box=None)
        encounter = replace(encounter, art_box=self._box or encounter.art_box)
        with reading_pictures("Drawing"):
            art = None if self.no_art else encounter.art
            if self._box and art is None:
                raise typer.BadParameter("the map has no art; give it --art.", param_hint="--art-box")
            gp.to_png(things, path=png, window=self._window, numbers=self.numbers, art=art)


def say(line: str) -> None:
    typer.echo(printable(line))


def complain(message: str) -> None:
    typer.echo(f"gridpath: {printable(message)}", err=True)


def print_json(data: object) -> None:
    typer.echo(json.dumps(data, allow_nan=False, default=_listed))


def _listed(array: np.ndarray) -> object:
    """JSON has no infinity, so that becomes null."""
    return np.where(np.isfinite(array), array, np.array(None)).tolist()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def working(activity: str) -> Iterator[Callable[[float], None]]:
    """Show a progress bar on a terminal. It pulses until the function yielded is given the fraction that is done."""
    if not sys.stderr.isatty():
        yield lambda fraction: None
        return
    text = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), text, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(printable(activity), total=None)
        yield lambda fraction: bar.update(task, total=1, completed=fraction)


@contextmanager
def reading_pictures(activity: str) -> Iterator[None]:
    """Show progress, and keep Pillow's remarks on large pictures and odd metadata off the terminal."""
    with working(activity), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


def table_of_files(headings: list[str]) -> Table:
    """Return an empty table whose rows are a file's name and some figures."""
    columns = (Column(heading, justify="right", no_wrap=True) for heading in headings)
    name = Column("file", overflow="fold")
    return Table(name, *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
