"""The options that describe a map's rules and a mover."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import gridpath as gp
from gridpath import formats
from gridpath.cli import parsing
from gridpath.cli.output import reading_pictures
from gridpath.formats import encounters
from gridpath.model.errors import unknown_name

PRESETS = {"plain": gp.PLAIN, "squares": gp.SQUARES, "teriock": gp.TERIOCK}

MapFile = Annotated[
    Path,
    typer.Argument(
        metavar="MAP", help="An encounter, or a text, spreadsheet, image, Tiled, Universal VTT, Moving AI or numpy map."
    ),
]
PLACE_HELP = "ROW,COL or LEVEL,ROW,COL, or a creature's name."


def _map_option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Map and rules")


def _mover_option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Mover")


def _range_option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Range")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _encounter(path: Path, legend: Any, rules: gp.Rules | None) -> formats.Encounter:
    if path.suffix.lower() == encounters.SUFFIX:
        return formats.load_encounter(path, legend, rules=rules)
    return formats.Encounter(gp.load(path, legend, rules=rules), {}, path)


@dataclass
class MapOptions:
    legend: Annotated[
        Path | None, _map_option("--legend", "TOML", "What the map's characters, colours or tiles mean.")
    ] = None
    rules: Annotated[
        str | None,
        _map_option("--rules", "NAME|TOML", "plain, squares, teriock or a file. Default: the map's own, or plain."),
    ] = None
    grid: Annotated[
        str | None, _map_option("--grid", "LAYOUT", "square, or hexagons: odd-r, even-r, odd-q or even-q.")
    ] = None
    diagonals: Annotated[
        str | None, _map_option("--diagonals", "RULE", "none, equal, exact, alternating, or a length from 1 to 2.")
    ] = None
    corners: Annotated[str | None, _map_option("--corners", "RULE", "strict, solid, loose or ignore.")] = None

    def load(self, path: Path) -> gp.World:
        return self.encounter(path).world

    def encounter(self, path: Path) -> formats.Encounter:
        """Return what is in an encounter's file, or a bare map as an encounter with no movers."""
        legend = None if self.legend is None else gp.load_legend(self.legend)
        rules = self._named_rules()
        diagonals = None if self.diagonals is None else parsing.number_or_word(self.diagonals)
        with reading_pictures("Reading the map"):
            if changes := _given(grid=self.grid, diagonals=diagonals, corners=self.corners):
                rules = (rules or _encounter(path, legend, None).world.rules).variant(**changes)
            return _encounter(path, legend, rules)

    def starter_legend(self, path: Path) -> str:
        rules = self._named_rules()
        with reading_pictures("Reading the map"):
            if path.suffix.lower() == encounters.SUFFIX:
                return encounters.starter_legend(path, self.legend, rules=rules)
            return formats.starter_legend(path, self.legend, rules=rules or gp.PLAIN)

    def _named_rules(self) -> gp.Rules | None:
        if self.rules is None:
            return None
        if self.rules.lower() in PRESETS:
            return PRESETS[self.rules.lower()]
        if not (Path(self.rules).suffix or Path(self.rules).exists()):
            raise typer.BadParameter(f"{self.rules!r} is not {', '.join(PRESETS)} or a file.", param_hint="--rules")
        return gp.load_rules(self.rules)


@dataclass
class RangeOptions:
    within_cells: Annotated[
        float | None, _range_option("--within-cells", "K", "What is this near, and in sight, is in range.")
    ] = None
    least: Annotated[float | None, _range_option("--least", "K", "What is nearer than this is not.")] = None
    shape: Annotated[str | None, _range_option("--shape", "SHAPE", "square, diamond, circle or steps.")] = None
    no_sight: Annotated[bool, typer.Option("--no-sight", help="Walls do not matter.", rich_help_panel="Range")] = False

    def arguments(self) -> dict[str, Any]:
        """Return `within_cells` and `sight`, as the queries take them."""
        within: Any = self.within_cells
        if details := _given(least=self.least, shape=self.shape):
            if within is None:
                raise typer.BadParameter("it needs --within-cells too.", param_hint=f"--{next(iter(details))}")
            within = gp.Range(within, **details)
        return {"within_cells": within, "sight": not self.no_sight}


@dataclass
class MoverOptions:
    mover: Annotated[
        str | None,
        _mover_option("--mover", "NAME|TOML", "An encounter's mover, or a file. The other options change it."),
    ] = None
    speed: Annotated[float | None, _mover_option("--speed", "N", "The budget of one move. Default: 30.")] = None
    mode_speeds: Annotated[
        list[str] | None, _mover_option("--mode-speed", "MODE=N", "A mode's own speed: swim=60. Repeatable.")
    ] = None
    factors: Annotated[
        list[str] | None,
        _mover_option("--factor", "NAME=N", "A mode's or tag's speed factor: door=half. Repeatable."),
    ] = None
    modes: Annotated[list[str] | None, _mover_option("--mode", "MODE", "Use only these modes. Repeatable.")] = None
    conditions: Annotated[list[str] | None, _mover_option("--condition", "NAME", "Such as hidden. Repeatable.")] = None
    size: Annotated[int | None, _mover_option("--size", "CELLS", "The side of its body.")] = None
    team: Annotated[str | None, _mover_option("--team", "NAME", "Whose creatures it may pass.")] = None
    caution: Annotated[float | None, _mover_option("--caution", "N", "The weight of danger; 0 ignores it.")] = None
    max_drop: Annotated[float | None, _mover_option("--max-drop", "N", "How far it will drop from an edge.")] = None

    def of(self, encounter: formats.Encounter, start: parsing.Place | None = None) -> gp.Mover:
        """Return the mover. A creature at `start` supplies its own, or at least a size and team, if none is given."""
        world = encounter.world
        if isinstance(start, str):
            creature: gp.Creature | None = world.creatures[start]
        else:
            creature = next((each for each in world.creatures.values() if each.cell == start), None)
        base = self._named(encounter) or (creature and encounter.movers.get(creature.name)) or gp.Mover()
        arguments = {name: getattr(base, name) for name in inspect.signature(gp.Mover).parameters}
        if creature:
            arguments["size"] = creature.size if base.size == 1 else base.size
            arguments["team"] = creature.team if base.team is None else base.team
        arguments |= _given(
            speed=self.speed,
            modes=self.modes,
            size=self.size,
            team=self._team(world),
            caution=self.caution,
            max_drop=self.max_drop,
        )
        arguments["mode_speeds"] = {**base.mode_speeds, **parsing.assignments(self.mode_speeds, "--mode-speed")}
        arguments["speed_factors"] = {**base.speed_factors, **parsing.assignments(self.factors, "--factor")}
        arguments["conditions"] = {*base.conditions, *(self.conditions or ())}
        return gp.Mover(**arguments)

    def _named(self, encounter: formats.Encounter) -> gp.Mover | None:
        if self.mover is None:
            return None
        if self.mover in encounter.movers:
            return encounter.movers[self.mover]
        if encounter.movers and not (Path(self.mover).suffix or Path(self.mover).exists()):
            raise unknown_name("mover", self.mover, encounter.movers, "Name one of the encounter's, or a TOML file.")
        return gp.load_mover(self.mover)

    def _team(self, world: gp.World) -> str | int | None:
        """A world's teams may be numbers, and the command line has only text."""
        teams = (creature.team for creature in world.creatures.values() if creature.team is not None)
        return None if self.team is None else next((team for team in teams if str(team) == self.team), self.team)
