"""Defines `grade start`, which gives a student their folder from the class's handout."""

from pathlib import Path
from textwrap import fill

import click

from .strict import StrictCommand


@click.command("start", cls=StrictCommand)
@click.argument("handout", type=click.Path(path_type=Path))
@click.option("--id", required=True, metavar="ID", help="Your student number, login or email.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to fill. By default, a new one here.",
)
def command(handout: Path, id: str, out: Path | None) -> None:
    """Take your own sheet and starters out of handout.zip."""
    from ridgemark.course.handout.start import start
    from ridgemark.graders.report import printable

    title, folder, written, kept = start(handout, id, out)
    notes = [f"Wrote {', '.join(written)}." if written else "No file was missing."]
    if kept:
        notes.append(f"Left as you have them: {', '.join(kept)}.")
    notes += [
        f"You will be graded on your own sheet, so check that {id.strip()} is your id.",
        "Open sheet.html in a browser. Write your answers in submit.py or submit.ipynb, and check "
        "them in that folder with: grade submit.py",
    ]
    click.echo(printable(f"{title}: your folder is {folder}", 10_000))
    for note in notes:
        click.echo(fill(printable(note, 10_000), 80))
