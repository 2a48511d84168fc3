"""Defines `grade kit`, which builds the student edition."""

from pathlib import Path

import click

from ..strict import StrictCommand


@click.command("kit", cls=StrictCommand)
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write the wheel into.",
)
def command(out: Path) -> None:
    """Build the student edition, a wheel with no solutions in it."""
    from ridgemark.course.wheel import build_wheel
    from ridgemark.graders.report import printable

    wheel = build_wheel(out, student=True)
    click.echo(f"Wrote {printable(str(wheel))}\nStudents install it with: pip install {wheel.name}")
