"""`scenarios --together`: walking a scenario's agents all at once."""

import math
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import typer
from rich.console import Console
from rich.text import Text

import gridpath as gp
from gridpath.cli.output import SEARCHING, ExitCode, counted, print_json, say, table_of_files, working
from gridpath.render import printable

FOUR_WAY = gp.PLAIN.variant(diagonals="none")
QUIET_TICKS = 20  # after so many in which nobody moves, nobody will
TICKS_FOR_EACH_AGENT = 20  # beyond the longest route, before it gives up


@dataclass(frozen=True)
class Walk:
    file: str
    agents: int
    arrived: int
    ticks: int  # until the last step
    delay: float | None  # the ticks until each was home for good, over its shortest length; of those that arrived
    seconds: float


def walk_together(files: list[Path], problems: list["gp.Scenarios"], agents: int, prepare: bool, as_json: bool) -> None:
    for file, problem in zip(files, problems, strict=True):
        if agents > len(problem):
            raise gp.InvalidValueError(f"{file} has only {counted(len(problem), 'agent')}, not {agents:,}.")
    with working(SEARCHING):
        for file, problem in zip(files, problems, strict=True):
            _walk(file, problem, agents, prepare)  # untimed and whole, as only a jam compiles or loads some kernels
        walks = [_walk(file, problem, agents, prepare) for file, problem in zip(files, problems, strict=True)]
    if as_json:
        print_json({"files": [asdict(walk) for walk in walks]})
    else:
        _print_report(walks)
    if any(walk.arrived < walk.agents for walk in walks):
        raise typer.Exit(ExitCode.NO_ROUTE)


def _walk(file: Path, problem: "gp.Scenarios", agents: int, prepare: bool) -> Walk:
    world, names = gp.load(problem.map_path, rules=FOUR_WAY), [f"agent {number + 1}" for number in range(agents)]
    finder = gp.Pathfinder(world, gp.Mover(1, team="all"))
    starts, goals = problem.starts[:agents], problem.goals[:agents]
    shortest = dict(zip(names, finder.routes(starts, goals).costs.tolist(), strict=True))
    for name, start in zip(names, starts.tolist(), strict=True):
        world.place(name, tuple(start), team="all")
    if prepare:
        finder.prepare()
    most_ticks = max(filter(math.isfinite, shortest.values()), default=0) + TICKS_FOR_EACH_AGENT * agents
    traffic, last_steps, ticks, last_step, began = gp.Traffic(world), dict.fromkeys(names, 0), 0, 0, time.perf_counter()
    traffic.send(finder, names, goals)
    while ticks < min(most_ticks, last_step + QUIET_TICKS):
        ticks += 1
        if moved := traffic.tick().moved:
            last_step = ticks
            last_steps.update(dict.fromkeys(moved, ticks))
        elif all(traffic.status(name) == "arrived" for name in names):
            break
    seconds, home = time.perf_counter() - began, [name for name in names if traffic.status(name) == "arrived"]
    length = sum(shortest[name] for name in home)
    delay = sum(last_steps[name] for name in home) / length if length else None
    return Walk(str(file), agents, len(home), last_step, delay, seconds)


def _print_report(walks: list[Walk]) -> None:
    table = table_of_files(["agents", "arrived", "ticks", "delay", "total ms"])
    for walk in walks:
        table.add_row(
            Text(printable(Path(walk.file).name)),
            f"{walk.agents:,}",
            Text(f"{walk.arrived:,}", "bold red" if walk.arrived < walk.agents else ""),
            f"{walk.ticks:,}",
            "" if walk.delay is None else f"{walk.delay:.2f}×",
            f"{walk.seconds * 1000:,.1f}",
        )
    Console().print(table)
    say(f"{sum(walk.arrived for walk in walks):,} of {counted(sum(walk.agents for walk in walks), 'agent')} arrived.")
