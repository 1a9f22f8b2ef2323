"""Joins the commands into one program, and turns errors into one line and an exit code."""

from collections.abc import Sequence
from importlib import metadata
from typing import Annotated

import typer

import gridpath as gp
from gridpath.cli import areas, maps, routes, scenarios, warming
from gridpath.cli.groups import with_groups
from gridpath.cli.output import ExitCode, complain
from gridpath.cli.wording import for_command_line

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
SEARCHES = routes.route, routes.plan, routes.measure, areas.reach, areas.field
for command in (maps.show, *SEARCHES, maps.legend, maps.convert, scenarios.scenarios):
    app.command()(with_groups(command))
app.command()(warming.warm_up)


@app.callback(invoke_without_command=True)
def gridpath(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find where monsters can go on a map file, and draw it.

    A cell is ROW,COL or LEVEL,ROW,COL, counted from 0. Examples:

      gridpath show examples/keep.txt
      gridpath route examples/keep.txt 16,3 6,16
      gridpath plan examples/inn.toml snik bard
      gridpath route --help

    Exit codes: 1 bad input, 2 bad usage, 3 no route, 4 a scenario differs.
    """
    if version:
        typer.echo(f"gridpath {metadata.version('gridpath')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit(ExitCode.BAD_USAGE)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line on `arguments`, or on those of the process, and return the exit code."""
    try:
        code = typer.main.get_command(app).main(arguments, prog_name="gridpath", standalone_mode=False)
    except typer.TyperException as error:
        complain(error.format_message())
        return ExitCode.BAD_USAGE
    except (gp.GridpathError, OSError, UnicodeEncodeError) as error:  # the last two: the output cannot be written
        complain(for_command_line(str(error), about_a_file=isinstance(error, gp.FileFormatError | OSError)))
        return ExitCode.BAD_INPUT
    return int(code or 0)
