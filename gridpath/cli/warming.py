"""The `warm-up` command."""

import typer

import gridpath as gp
from gridpath.cli.output import working


def warm_up() -> None:
    """Compile everything now, so that no later run waits for it."""
    with working("Compiling") as progress:
        gp.warm_up(progress)
    typer.echo("Everything is compiled.")
