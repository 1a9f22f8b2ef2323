"""Text maps: what `World.from_text` takes, in a file."""

from pathlib import Path
from typing import BinaryIO

from gridpath.formats.files import read_text
from gridpath.formats.legends import Legend
from gridpath.formats.lossless import as_characters
from gridpath.formats.starter import Entry, character_entries
from gridpath.model import LEGEND, Rules, World
from gridpath.model.legends import LEVEL_BREAK


def read(path: Path, legend: Legend, rules: Rules) -> World:
    return World.from_text(read_text(path), legend, rules=rules)


def survey(path: Path, legend: Legend, rules: Rules) -> list[Entry]:
    lines = [line for line in read_text(path).splitlines() if line.strip() != LEVEL_BREAK]
    return character_entries(lines if " " in legend else map(str.strip, lines), {**LEGEND, **legend})


def write(world: World, file: BinaryIO, suffix: str) -> None:
    file.write(f"{LEVEL_BREAK}\n".encode().join(as_characters(world, LEGEND, suffix, levels=True)))
