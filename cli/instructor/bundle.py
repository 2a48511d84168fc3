"""Defines `grade bundle`, which builds an autograder for a platform."""

from pathlib import Path
from typing import Any

import click

from ridgemark.graders.errors import UsageError

from ..strict import StrictCommand

_OWNERS = {"staff": "gradescope", "image": "prairielearn"}


@click.command("bundle", cls=StrictCommand)
@click.argument("platform", type=click.Choice(["gradescope", "github", "prairielearn"], False))
@click.argument("toml")
@click.option(
    "--out",
    required=True,
    metavar="PATH",
    type=click.Path(path_type=Path),
    help="A .zip file for Gradescope, and a folder for the others.",
)
@click.option(
    "--memory",
    metavar="MB",
    type=click.IntRange(512, 2**20),
    help="The platform's memory limit, if you have changed it.",
)
@click.option(
    "--seconds",
    metavar="N",
    type=click.IntRange(10, 7200),
    help="The platform's time limit, if you have changed it.",
)
@click.option(
    "--staff",
    metavar="EMAIL",
    multiple=True,
    help="Gradescope: take this person's submissions as test runs. May be repeated.",
)
@click.option("--image", metavar="NAME", help="PrairieLearn: your image with the libraries in it.")
def command(platform: str, toml: str, out: Path, **options: Any) -> None:
    """Build an autograder for Gradescope, GitHub or PrairieLearn."""
    from textwrap import fill

    from ridgemark.course.assignment.assignment import load_assignment
    from ridgemark.course.platforms import bundles
    from ridgemark.graders.report import printable

    given = {name: value for name, value in options.items() if value}
    for name in given:
        if _OWNERS.get(name, platform) != platform:
            raise UsageError(f"--{name} is only for {_OWNERS[name]}.")
    if platform != "gradescope" and (out.is_file() or out.suffix.lower() == ".zip"):
        raise UsageError(f"The {platform} bundle is a folder, so --out must name one.")
    assignment = load_assignment(toml)
    if platform == "gradescope":
        notes = bundles.build_gradescope(assignment, toml, out, **given)
    elif platform == "prairielearn":
        notes = bundles.build_prairielearn(assignment, toml, out, **given)
    else:
        notes = bundles.build_github(assignment, out, **given)
    click.echo(f"Wrote {printable(str(out))}")
    for note in notes:
        click.echo(fill(note, 80, break_on_hyphens=False))
