"""Defines `grade new`, which writes a course folder to start from."""

import shlex
from pathlib import Path

import click

from ridgemark.course.authoring import scaffold

from ..strict import StrictCommand


@click.command("new", cls=StrictCommand)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--from",
    "start",
    metavar="NAME",
    help=f"Start from a ready-made assignment: {', '.join(scaffold.ready_made())}.",
)
@click.option(
    "--solution",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Make the assignment and a starter from your solution, a script or notebook. It is run.",
)
def command(folder: Path, start: str | None, solution: Path | None) -> None:
    """Write a working course folder to edit. Nothing is overwritten."""
    from ridgemark.graders.report import printable

    if start and solution:
        raise click.UsageError("Give --from or --solution, not both.")
    if solution:
        from ridgemark.course.authoring.from_solution import write_from_solution
        from ridgemark.course.authoring.summary import summary

        click.echo(printable(f"Running {solution.name}, and checking what comes of it…"), err=True)
        outcome = write_from_solution(folder, solution)
        written, lines = outcome.written, summary(outcome, folder)
    else:
        written = scaffold.write_course(folder, start)
        lines = [f"Wrote {', '.join(written)} in {folder}."]
    if scaffold.GITIGNORE not in written:
        lines.append("Add the line .*.secret to the .gitignore that is there.")
    files = f"{scaffold.ASSIGNMENT} --roster {scaffold.ROSTER}"
    lines += [
        "",
        f"Edit {scaffold.ASSIGNMENT} and put your class in {scaffold.ROSTER}, or try them as is:",
        f"  cd {shlex.quote(str(folder))}",
        f"  grade sheets {files} --out sheets",
        "Hand out the folders in sheets/students. When the work is in:",
        f"  grade class {scaffold.ASSIGNMENT} submissions --roster {scaffold.ROSTER} --out grades",
    ]
    for line in lines:
        click.echo(printable(line, 10_000))
