"""Defines `grade show`, which prints one exercise or question."""

import click

from ..strict import StrictCommand


@click.command("show", cls=StrictCommand)
@click.argument("exercise_id", metavar="ID")
@click.option("--convention", default="ng", metavar="PRESET", help="State it under this preset.")
def command(exercise_id: str, convention: str) -> None:
    """Show the statement and starter of one exercise or question."""
    from ridgemark.exercises import catalogue, notation
    from ridgemark.graders.exercise import Exercise
    from ridgemark.graders.oracles.oracle_task import OracleTask
    from ridgemark.reference import PRESETS

    from .plain_maths import readable

    course = PRESETS[click.Choice(list(PRESETS)).convert(convention, None, None)]
    exercise = catalogue.load(exercise_id)
    if isinstance(exercise, Exercise):
        statement = notation.statement(exercise, course)
        starter = notation.starter(OracleTask(exercise, course).spec)
    else:
        posed = exercise.pose(0, course)
        note = "This is a sample. Each student's sheet has a draw of its own"
        if posed.figure:
            note += ", with the figure"
        if posed.data_file:
            note += ", and a data file"
        statement, starter = f"{note}.\n\n{posed.statement}", posed.starter
    click.secho(f"{exercise.id}: {exercise.title} ({exercise.points:g} points)\n", bold=True)
    click.echo(readable(statement) + "\n")
    click.echo(starter.rstrip())
